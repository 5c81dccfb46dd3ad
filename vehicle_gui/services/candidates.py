"""Fits a verifier version to a sample and measures it. Nothing here touches a site."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, get_args

import numpy as np

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.signature import Signature
from vehicle_gui.domain.vehicles import Vehicle
from vehicle_gui.domain.verifier import Method, Parameters, Target
from vehicle_gui.learn.archive import unpack
from vehicle_gui.learn.calibration import Calibration, fit_calibration, fold_of
from vehicle_gui.learn.thresholds import Evidence
from vehicle_gui.learn.verifier import Verifier
from vehicle_gui.rules import grouping
from vehicle_gui.services.sample import Sample, load_signatures, retaken

if TYPE_CHECKING:
    from vehicle_gui.store.database import Connection

CANDIDATE = -1  # the version of one that is not installed
LEAST_PLATES = 10  # seen twice from one side
KEPT_SCORES = 20_000  # of each kind, evenly by rank
# Groups of a plate's faces that score below this are two vehicles, and are not taught as one.
STRANGERS = 0.25
METHODS: tuple[Method, ...] = get_args(Method)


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
    with (files("vehicle_gui.resources") / "calibration.npz").open("rb") as file, np.load(file) as saved:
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
    fitted = fit_calibration(sample.signatures, sample.keys, start, parameters, progress, _vehicles(sample))
    return measured(sample, fitted)


def measured(sample: Sample, calibration: Calibration) -> ActiveVerifier:
    """The same models, with their scale and their evidence taken from this sample."""
    _require_plates(sample)
    evidence = _evidence(sample, calibration)
    # The median passes over clones, and the floor keeps a useless verifier's scale finite.
    typical = {method: max(float(np.median(scores)), 0.1) for method, scores in evidence.genuine.items()}
    genuine, impostor, gaps = (
        {method: (scores / typical[method]).astype(np.float32) for method, scores in kind.items()}
        for kind in (evidence.genuine, evidence.impostor, evidence.gaps)
    )
    scaled = calibration.with_gains(
        {name: gain / typical[name] for name, gain in calibration.general.gains.items()}
    )
    evidence = replace(evidence, genuine=genuine, impostor=impostor, gaps=gaps)
    return ActiveVerifier(CANDIDATE, scaled, evidence, len(set(sample.keys)), len(sample.keys))


def _require_plates(sample: Sample) -> None:
    if (found := repeat_plates(sample)) < LEAST_PLATES:
        raise UserError(
            f"Calibration needs {LEAST_PLATES} plates that were seen clearly twice; there are {found}."
        )


def _groups(labels: Iterable[object]) -> Iterator[list[int]]:
    places = defaultdict(list)
    for at, label in enumerate(labels):
        places[label].append(at)
    return iter(places.values())


def _vehicles(sample: Sample) -> np.ndarray:
    """A label for each face: one for each side of a plate, and another for a clone not yet settled."""
    shipped, labels = shipped_verifier().general, np.zeros(len(sample.keys), int)
    vectors = shipped.part_vectors(sample.signatures)
    for rows in _groups(zip(sample.keys, sample.views, strict=True)):
        groups = [tuple(range(len(rows)))]
        if len(rows) > 1 and sample.keys[rows[0]] not in sample.vouched:
            its = {name: part[rows] for name, part in vectors.items()}
            groups = grouping.vehicles(grouping.joins(shipped.between(its, its)), len(rows), STRANGERS)
        for group in groups:
            labels[[rows[at] for at in group]] = rows[group[0]]
    return labels


def _evidence(sample: Sample, calibration: Calibration) -> Evidence:
    genuine, impostor, gaps = (dict[str, list]({method: [] for method in METHODS}) for _ in range(3))
    vouched = []
    for rows in _groups(map(fold_of, sample.keys)):
        keys, views = (np.array([column[at] for at in rows]) for column in (sample.keys, sample.views))
        verifier = calibration.for_plate(keys[0])
        vectors = verifier.part_vectors([sample.signatures[at] for at in rows])
        pairs, one_plate = np.triu(views[:, None] == views, 1), keys[:, None] == keys
        repeats = [np.ix_(its, its) for its in _groups(keys) if pairs[np.ix_(its, its)].any()]
        vouched += [keys[block[0].item(0)] in sample.vouched for block in repeats]
        for method in METHODS:
            scores = grouping.same_view_only(verifier.between(vectors, vectors, method), views.tolist())
            genuine[method].append(scores[pairs & one_plate])
            impostor[method].append(scores[pairs & ~one_plate])
            gaps[method].append([grouping.gap_score(scores[block]) for block in repeats])
    for method in METHODS:
        impostor[method] += [
            calibration.for_plate(key).scores([a], [b], method)[0] for key, _, _, a, b in sample.clones
        ]
    return Evidence(
        {method: _thinned(scores) for method, scores in genuine.items()},
        {method: _thinned(scores) for method, scores in impostor.items()},
        {method: np.concatenate(scores) for method, scores in gaps.items()},
        np.array(vouched),
        sample.plates_per_day,
    )


def _thinned(scores: list[np.ndarray]) -> np.ndarray:
    ordered = np.sort(np.concatenate(scores))
    return ordered[np.linspace(0, len(ordered) - 1, min(len(ordered), KEPT_SCORES)).round().astype(int)]
