"""Sightings, passages and signatures, each read once in a transaction."""

from collections.abc import Iterable, Sequence

import numpy as np

from vehicle_gui.domain.cases import Passage
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.domain.signature import Signature
from vehicle_gui.rules.grouping import same_view_only
from vehicle_gui.rules.passages import comparable, in_order
from vehicle_gui.services.calibrate import ActiveVerifier
from vehicle_gui.store import sightings
from vehicle_gui.store.database import Connection
from vehicle_gui.store.passages import PassageRow


class Faces:
    def __init__(self, c: Connection, active: ActiveVerifier) -> None:
        self.c, self.active = c, active
        self._sightings: dict[int, Sighting] = {}
        self._signatures: dict[int, Signature] = {}

    def sightings(self, ids: Iterable[int]) -> dict[int, Sighting]:
        ids = set(ids)
        if missing := ids - self._sightings.keys():
            self._sightings |= {found.id: found for found in sightings.by_ids(self.c, missing)}
        return {wanted: self._sightings[wanted] for wanted in ids & self._sightings.keys()}

    def passages(self, rows: Iterable[PassageRow]) -> list[Passage]:
        """Oldest first, and each once."""
        unique = {row.id: row for row in rows}.values()
        best = self.sightings(row.best_id for row in unique)
        return sorted(
            (row.passage(best[row.best_id]) for row in unique), key=lambda passage: in_order(passage.best)
        )

    def signatures(self, ids: Iterable[int]) -> dict[int, Signature]:
        ids = set(ids)
        if missing := ids - self._signatures.keys():
            self._signatures |= self.active.signatures(self.c, missing)
        return {wanted: self._signatures[wanted] for wanted in ids & self._signatures.keys()}

    def judgeable(self, passages: Iterable[Passage]) -> list[Passage]:
        """Those whose best face can be compared."""
        clear = [passage for passage in passages if comparable(passage.best)]
        described = self.signatures(passage.best.id for passage in clear)
        return [passage for passage in clear if passage.best.id in described]

    def scores(self, key: str, a: Sequence[Passage], b: Sequence[Passage]) -> np.ndarray:
        """(len(a), len(b)) for judgeable passages, by a verifier that never trained on the plate `key`.

        NaN where a front meets a rear.
        """
        if not (a and b):
            return np.empty((len(a), len(b)))
        left = [self._signatures[passage.best.id] for passage in a]
        right = left if b is a else [self._signatures[passage.best.id] for passage in b]
        views = ([passage.best.detection.view for passage in side] for side in (a, b))
        return same_view_only(self.active.for_plate(key).scores(left, right), *views)
