"""The misread guard: an odd vehicle that belongs to a plate one character away, or to a longer one."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vehicle_gui.domain.cases import Finding, Passage
from vehicle_gui.domain.plates import ALPHABET, plate_key

OWNERS_PASSAGES = 12  # the newest of each plate that is one character away
LONGEST_PART = 6  # characters
_CHARACTERS = set(plate_key(ALPHABET))


def keys_one_away(key: str) -> set[str]:
    """Every key with one character dropped, changed or added."""
    cuts = [(key[:index], key[index:]) for index in range(len(key) + 1)]
    dropped = {head + tail[1:] for head, tail in cuts}
    added = {head + character + tail for head, tail in cuts for character in _CHARACTERS}
    changed = {head + character + tail[1:] for head, tail in cuts for character in _CHARACTERS}
    return (dropped | added | changed) - {key}


def may_be_part(key: str) -> bool:
    """Whether a barrier arm or the frame's edge may have hidden several characters of this plate."""
    return len(key) <= LONGEST_PART


def unlike_all(scores: np.ndarray, threshold: float) -> bool:
    """Whether a face was compared with others, and passes for none of them. NaN is no comparison."""
    return bool(np.isfinite(scores).any() and not (scores >= threshold).any())


def best_match(scores: Mapping[int, np.ndarray], threshold: float) -> int | None:
    """The id of the plate that an odd vehicle passes for.

    `scores` holds, by plate id, its passages (rows) against that plate's (columns). A misread is rarer
    than the right read, so a plate with fewer passages to compare is not the owner.
    """
    means = {
        plate_id: float(np.nanmean(block))
        for plate_id, block in scores.items()
        if np.isfinite(block).any(0).sum() >= min(len(block), OWNERS_PASSAGES // 2)
    }
    owner = max(means, key=means.__getitem__, default=None)
    return owner if owner is not None and means[owner] >= threshold else None


def misread_or_altered(finding: Finding, odd: int, plate_id: int) -> Finding:
    """A sure read stays in the queue, since tape turns a 3 into an 8. `odd` is its sighting's id."""
    others = (sighting for sighting in finding.sightings if sighting != odd)
    return replace(finding, sightings=(*others, odd), misread_of=plate_id)


def proposed_correction(usual: Passage, odd: Passage, plate_id: int) -> Finding:
    """A doubtful read accuses nobody."""
    text = "The plate was hard to read, and the vehicle is not the one that usually wears it."
    return Finding("appearance", (usual.best.id, odd.best.id), 0.0, text, misread_of=plate_id)
