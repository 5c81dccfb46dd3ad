"""Looks for the plate that an odd vehicle really wears."""

from collections.abc import Collection, Sequence
from itertools import compress

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from vehicle_gui.domain.cases import Passage
from vehicle_gui.rules import misread
from vehicle_gui.services.cases.faces import Faces
from vehicle_gui.store import passages, plate_gaps
from vehicle_gui.store.database import Connection

_MOST_LONGER = 20


class Neighbours:
    """The recent passages of every plate that `key` may be a misread of."""

    def __init__(self, faces: Faces, key: str) -> None:
        self._faces = faces
        plates = plate_gaps.plates_with(faces.c, misread.keys_one_away(key))
        if misread.may_be_part(key):
            plates |= plate_gaps.plates_around(faces.c, key, _MOST_LONGER)
        self._histories = {}
        for plate_id, near in plates.items():
            newest = faces.passages(passages.newest(faces.c, plate_id, misread.OWNERS_PASSAGES))
            self._histories[plate_id] = near, faces.judgeable(one for one in newest if not one.doubtful)

    def owner(self, odd: Sequence[Passage]) -> int | None:
        """The id of the plate whose vehicle these passages show, if there is one."""
        if not odd:
            return None
        scores = {
            plate_id: self._faces.scores(key, odd, history)
            for plate_id, (key, history) in self._histories.items()
        }
        return misread.best_match(scores, self._faces.active.threshold)


def odd_plates_near(c: Connection, keys: Collection[str]) -> set[int]:
    """The plates whose odd vehicle may be explained by new passages of `keys`."""
    odd = plate_gaps.odd_plates(c) if keys else {}
    if not odd:
        return set()
    distances = process.cdist(list(odd.values()), list(keys), scorer=Levenshtein.distance, score_cutoff=1)
    parts = {part for key in keys for cut in range(1, len(key)) for part in (key[:cut], key[cut:])}
    cut_off = {plate_id for plate_id, key in odd.items() if key in parts and misread.may_be_part(key)}
    return cut_off.union(compress(odd, (distances == 1).any(1)))
