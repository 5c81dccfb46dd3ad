"""The misread guard: an odd vehicle that belongs to a plate one character away."""

import string
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vehicle_gui.domain.cases import Finding, Passage

# Keys hold no O or I.
_CHARACTERS = string.digits + string.ascii_uppercase.replace("O", "").replace("I", "")


def keys_one_away(key: str) -> set[str]:
    """Every key with one character dropped, or with one Latin letter or digit changed or added."""
    cuts = [(key[:index], key[index:]) for index in range(len(key) + 1)]
    dropped = {head + tail[1:] for head, tail in cuts}
    added = {head + character + tail for head, tail in cuts for character in _CHARACTERS}
    changed = {head + character + tail[1:] for head, tail in cuts for character in _CHARACTERS}
    return (dropped | added | changed) - {key}


def unlike_all(scores: np.ndarray, threshold: float) -> bool:
    """Whether a face was compared with others, and passes for none of them. NaN is no comparison."""
    return bool(np.isfinite(scores).any() and not (scores >= threshold).any())


def best_match(scores: Mapping[int, float], threshold: float) -> int | None:
    """Of the odd vehicle's scores against other plates, by plate id, the plate that it passes for."""
    plate_id = max(scores, key=lambda found: scores[found], default=None)
    return plate_id if plate_id is not None and scores[plate_id] >= threshold else None


def misread_or_altered(finding: Finding, odd_first: bool, plate_id: int) -> Finding:
    """A sure read stays in the queue, since tape turns a 3 into an 8, but behind the plain clones."""
    sightings = finding.sightings[::-1] if odd_first else finding.sightings
    return replace(finding, sightings=sightings, strength=min(finding.strength, 0.5), misread_of=plate_id)


def proposed_correction(usual: Passage, odd: Passage, plate_id: int) -> Finding:
    """A doubtful read accuses nobody."""
    text = "The plate was hard to read, and the vehicle is not the one that usually wears it."
    return Finding("appearance", (usual.best.id, odd.best.id), 0.0, text, misread_of=plate_id)
