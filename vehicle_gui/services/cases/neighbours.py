"""Looks for the plate that an odd vehicle really wears, one character away."""

from collections.abc import Collection, Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from vehicle_gui.domain.cases import Passage
from vehicle_gui.rules import misread
from vehicle_gui.rules.appearance import mean_score
from vehicle_gui.services.cases.faces import Faces
from vehicle_gui.store import passages, plate_gaps, plates
from vehicle_gui.store.database import Connection

_HISTORY = 12  # passages of the other plate


class Neighbours:
    """The recent passages of every plate one character away from `key`."""

    def __init__(self, faces: Faces, key: str) -> None:
        self._faces = faces
        # There are too many characters outside the Latin alphabet to list, such as China's provinces.
        patterns = [f"{key[:i]}_{key[i + 1 :]}" for i, character in enumerate(key) if not character.isascii()]
        near = plates.by_ids(faces.c, plate_gaps.plates_near(faces.c, misread.keys_one_away(key), patterns))
        self._histories = {
            plate: faces.judgeable(
                p for p in faces.passages(passages.newest(faces.c, plate.id, _HISTORY)) if not p.doubtful
            )
            for plate in sorted(near.values(), key=lambda plate: plate.key)
            if plate.key != key
        }

    def owner(self, odd: Sequence[Passage]) -> int | None:
        """The id of the plate whose vehicle these passages show, if there is one."""
        scores = {
            plate.id: mean_score(self._faces.scores(plate.key, odd, history))
            for plate, history in self._histories.items()
        }
        compared = {plate_id: score for plate_id, score in scores.items() if score is not None}
        return misread.best_match(compared, self._faces.active.threshold)


def odd_plates_near(c: Connection, keys: Collection[str]) -> set[int]:
    """The plates whose odd vehicle may be explained by new passages of `keys`."""
    odd = plate_gaps.odd_plates(c) if keys else {}
    return {
        plate_id
        for key in keys
        for _, distance, plate_id in process.extract(
            key, odd, scorer=Levenshtein.distance, score_cutoff=1, limit=None
        )
        if distance == 1
    }
