"""Fits a verifier version to a sample and measures it. Nothing here touches a site."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import TYPE_CHECKING

import numpy as np
from threadpoolctl import threadpool_limits

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.signature import Signature
from vehicle_gui.domain.vehicles import Vehicle
from vehicle_gui.domain.verifier import Method, Parameters, Target
from vehicle_gui.learn.archive import unpack
from vehicle_gui.learn.calibration import Calibration, fit_calibration
from vehicle_gui.learn.thresholds import Evidence
from vehicle_gui.learn.verifier import Verifier
from vehicle_gui.rules import grouping
from vehicle_gui.services.pairs import METHODS, groups, scored_pairs
from vehicle_gui.services.sample import Sample, load_signatures, retaken

if TYPE_CHECKING:
    from vehicle_gui.store.database import Connection

CANDIDATE = -1  # the version of one that is not installed
LEAST_PLATES = 10  # seen twice from one side
KEPT_SCORES = 20_000  # of each kind, evenly by rank
# Groups of a plate's faces that score below this are two vehicles, and are not taught as one.
STRANGERS = 0.25


@dataclass(frozen=True, eq=False)
class ActiveVerifier:
    """One version, with the operator's target."""

    version: int
    calibration: Calibration
    evidence: Evidence
    plates: int  # that it was measured on
    faces: int
    target: Target = field(default_factory=Target)

    @cached_property
    def threshold(self) -> float:
        return self.threshold_for(self.target)

    def threshold_for(self, target: Target, method: Method = "all") -> float:
        return round(self.evidence.threshold(target, method), 6)  # the same on every machine of a site

    @property
    def parameters(self) -> Parameters:
        return self.calibration.parameters

    @property
    def general(self) -> Verifier:
        return self.calibration.general

    def for_plate(self, key: str) -> Verifier:
        """A verifier that never trained on this plate."""
        return self.calibration.for_plate(key)

    def signatures(self, c: Connection, ids: Iterable[int]) -> dict[int, Signature]:
        """Of stored sightings, ready to be scored by this version."""
        return load_signatures(c, ids, self.parameters.hog)

    def signature_of(self, vehicle: Vehicle) -> Signature:
        """Of a vehicle that is not stored, ready to be scored by this version."""
        return retaken(vehicle.signature, vehicle.face_jpeg, self.parameters.hog)


@cache
def shipped_verifier() -> ActiveVerifier:
    """Version 0, which serves a site until it has plates of its own to learn from."""
    return read_shipped(files("vehicle_gui.resources"))


def read_shipped(folder: Traversable) -> ActiveVerifier:
    with (folder / "calibration.npz").open("rb") as file, np.load(file) as saved:
        arrays = dict(saved)
    meta = json.loads(arrays.pop("meta").tobytes())
    return ActiveVerifier(0, *unpack(arrays, meta), meta["plates"], meta["faces"])


def repeat_plates(sample: Sample) -> int:
    return len(
        {key for (key, _), faces in Counter(zip(sample.keys, sample.views, strict=True)).items() if faces > 1}
    )


def fit_candidate(
    sample: Sample, start: Calibration, parameters: Parameters | None = None, progress: Progress = SILENT
) -> ActiveVerifier:
    """Refits the whitening of `start`, or with `parameters` its bases too."""
    _require_plates(sample)
    # Thousands of small products: beside a scan, threads that wait for each other make them six times slower.
    with threadpool_limits(1):
        labels = _vehicles(sample)
        fitted = fit_calibration(sample.signatures, sample.keys, start, parameters, progress, labels)
        return measured(sample, fitted)


def measured(sample: Sample, calibration: Calibration) -> ActiveVerifier:
    """The same models, with their scale and their evidence taken from this sample."""
    _require_plates(sample)
    plain = _evidence(sample, calibration.with_gains(dict.fromkeys(METHODS, 1.0)))
    # The median passes over clones, and the floor keeps a useless verifier's scale finite.
    gains = {method: 1 / max(float(np.median(scores)), 0.1) for method, scores in plain.genuine.items()}
    genuine, impostor, gaps = (
        {method: (gains[method] * scores).astype(np.float32) for method, scores in kind.items()}
        for kind in (plain.genuine, plain.impostor, plain.gaps)
    )
    evidence = replace(plain, genuine=genuine, impostor=impostor, gaps=gaps)
    plates, faces = len(set(sample.keys)), len(sample.keys)
    return ActiveVerifier(CANDIDATE, calibration.with_gains(gains), evidence, plates, faces)


def _require_plates(sample: Sample) -> None:
    if (found := repeat_plates(sample)) < LEAST_PLATES:
        raise UserError(
            f"Calibration needs {LEAST_PLATES} plates that were seen clearly twice; there are {found}."
        )


def _vehicles(sample: Sample) -> np.ndarray:
    """A label for each face: one for each side of a plate, and another for a clone not yet settled."""
    shipped, labels = shipped_verifier().general, np.zeros(len(sample.keys), int)
    vectors = shipped.part_vectors(sample.signatures)
    for rows in groups(zip(sample.keys, sample.views, strict=True)):
        found = [tuple(range(len(rows)))]
        if len(rows) > 1 and sample.keys[rows[0]] not in sample.vouched:
            its = {name: part[rows] for name, part in vectors.items()}
            found = grouping.vehicles(grouping.joins(shipped.between(its, its)), len(rows), STRANGERS)
        for group in found:
            labels[[rows[at] for at in group]] = rows[group[0]]
    return labels


def _evidence(sample: Sample, calibration: Calibration) -> Evidence:
    pairs = scored_pairs(sample, calibration)
    genuine, impostor = dict[str, np.ndarray](), dict[str, np.ndarray]()
    for method, scores in pairs.scores.items():
        clones = [
            calibration.for_plate(clone.key).scores(clone.signatures[:1], clone.signatures[1:], method)[0]
            for clone in sample.clones
        ]
        genuine[method] = _thinned(scores[pairs.genuine])
        impostor[method] = _thinned(np.concatenate([scores[~pairs.genuine], *clones]))
    vouched = np.array([key in sample.vouched for key in pairs.repeats])
    return Evidence(genuine, impostor, dict(pairs.gaps.items()), vouched, sample.plates_per_day)


def _thinned(scores: np.ndarray) -> np.ndarray:
    ranks = np.linspace(0, len(scores) - 1, min(len(scores), KEPT_SCORES))
    return np.sort(scores)[ranks.round().astype(int)]
