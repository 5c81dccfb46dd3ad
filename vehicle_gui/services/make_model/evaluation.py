"""How well the classifier names vehicles that it was not trained on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from vehicle_gui.learn.boe.open_set import NAMED_FROM, OTHER
from vehicle_gui.services.make_model.faces import Origin
from vehicle_gui.services.site import Site
from vehicle_gui.store import classifiers

if TYPE_CHECKING:
    from vehicle_gui.vision.make_model.training import Trained


@dataclass(frozen=True)
class ModelScore:
    index: int
    name: str
    vehicles: int
    faces: int
    right: float  # shares of its faces
    wrong: float
    unknown: float


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Every taught face, as named by a classifier that never saw its vehicle.

    In `truth` and `said`, the index after the last name stands for "none of them".
    """

    version: int
    time: datetime
    names: Sequence[str]
    origins: Sequence[Origin]
    vehicles: np.ndarray
    truth: np.ndarray
    said: np.ndarray
    confidences: np.ndarray  # (faces, names)

    @cached_property
    def confusion(self) -> np.ndarray:
        """Counts of faces, by truth and by answer."""
        size = len(self.names) + 1
        return np.bincount(self.truth * size + self.said, minlength=size**2).reshape(size, size)

    def score(self, index: int | None = None) -> ModelScore:
        """Of one model, or of all."""
        own = self.truth < len(self.names) if index is None else self.truth == index
        right, unknown = self.said[own] == self.truth[own], self.said[own] == len(self.names)
        return ModelScore(
            index or 0,
            "" if index is None else self.names[index],
            len(np.unique(self.vehicles[own])),
            int(own.sum()),
            *(float(some.mean()) for some in (right, ~right & ~unknown, unknown)),
        )

    @cached_property
    def scores(self) -> list[ModelScore]:
        return [self.score(index) for index in range(len(self.names))]

    def faces(self, truth: int, said: int | None = None) -> list[int]:
        """The places of the faces in one cell of the confusion matrix, or one row with its misses first."""
        places = np.flatnonzero((self.truth == truth) & (said is None or self.said == said))
        return places[np.argsort(self.said[places] == truth, kind="stable")].tolist()

    def roc(self, index: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """False and true positive rates of one model against the rest, or of all pooled."""
        columns = np.arange(len(self.names)) if index is None else np.array([index])
        own, confidences = self.truth[:, None] == columns, self.confidences[:, columns]
        positive, negative = np.sort(confidences[own]), np.sort(confidences[~own])
        cuts = np.unique(np.concatenate([positive, negative[-200:], [0, np.inf]]))[::-1]
        false, true = (1 - np.searchsorted(side, cuts) / len(side) for side in (negative, positive))
        return false, true


def held_out_arrays(trained: Trained, origins: Sequence[Origin]) -> dict[str, np.ndarray]:
    """What is saved beside the classifier for `evaluation`."""
    return {
        "held_out_origins": np.array(origins, np.int64)[trained.used],
        "held_out_chosen": trained.chosen,
        "held_out_confidences": trained.confidences.astype(np.float32),
    }


def evaluation(site: Site) -> Evaluation | None:
    """None on an untaught site."""
    with site.db.read() as c:
        version = classifiers.latest(c)
    if version is None or version.file is None:
        return None
    arrays, meta = site.models.load(version.file)
    names = meta["names"]
    chosen, confidences = arrays["held_out_chosen"], arrays["held_out_confidences"]
    # Zoomed copies follow the faces that were taught.
    truth, vehicles = (arrays[name][: len(chosen)] for name in ("models_labels", "vehicles"))
    named = confidences[np.arange(len(chosen)), chosen] >= NAMED_FROM
    return Evaluation(
        version.id,
        version.time,
        names,
        [Origin(at, bool(folder)) for at, folder in arrays["held_out_origins"].tolist()],
        vehicles,
        np.where(truth == OTHER, len(names), truth),
        np.where(named, chosen, len(names)),
        confidences,
    )
