"""Fits verifiers to a site's own plates, so that no plate is scored by a model that has seen it.

A model that trained on a cloned plate has learnt the clone as the same vehicle. So plates fall into
folds, and each fold is scored by a verifier fitted on the others.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import numpy as np

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.signature import Signature
from vehicle_gui.domain.verifier import PAPER_HOG, Parameters
from vehicle_gui.learn.verifier import Bases, Verifier, raw_vectors
from vehicle_gui.learn.whitening import Scatter, Space, unit

FOLDS = 4
AXES = {"wnmf": 160, "colour": 40, "network": 160}
BASES_FACES = 600  # the paper's m
# The colour floor before a site has shown its light, what that belief is worth in pairs, and its limit.
USUAL_FLOOR, PRIOR_PAIRS, HIGHEST_FLOOR = 0.2, 10, 0.7


def fold_of(key: str) -> int:
    return zlib.crc32(key.encode()) % FOLDS


@dataclass(frozen=True, eq=False)
class Calibration:
    folds: tuple[Verifier, ...]
    general: Verifier  # fitted on every plate: for search, and for faces that are not the site's
    parameters: Parameters

    def for_plate(self, key: str) -> Verifier:
        return self.folds[fold_of(key)]

    def with_gains(self, gains: dict[str, float]) -> "Calibration":
        *folds, general = (replace(verifier, gains=gains) for verifier in (*self.folds, self.general))
        return Calibration(tuple(folds), general, self.parameters)


def fit_calibration(
    signatures: Sequence[Signature],
    keys: Sequence[str],
    start: Calibration,
    parameters: Parameters | None = None,
    progress: Progress = SILENT,
    vehicles: np.ndarray | None = None,
) -> Calibration:
    """Refits the whitening inside the bases of `start`, or with `parameters` the bases too.

    keys : each face's plate
    vehicles : a label for each face, where a plate is not one vehicle seen from one side
    """
    chosen = parameters or start.parameters
    raw = raw_vectors(signatures, chosen.hog)
    labels = np.asarray(keys) if vehicles is None else vehicles
    folds, fitted = np.array([fold_of(key) for key in keys]), []
    for fold, earlier in enumerate((*start.folds, start.general)):
        progress.step("Calibrating", fold, FOLDS + 1)
        taught, spaces = folds != fold, {name: whitening.space for name, whitening in earlier.maps.items()}
        bases = earlier.bases
        if parameters:
            hogs, owners = raw["wnmf"][taught], labels[taught]
            bases = fit_bases(hogs, owners, parameters, replace(SILENT, cancelled=progress.cancelled))
            prior = generic_hog_scatter() if parameters.hog == PAPER_HOG else Scatter.of(hogs, owners)
            spaces["wnmf"] = Space.of(prior, AXES["wnmf"], bases.projection)
        usable = {name: taught & rows.any(1) for name, rows in raw.items()}
        maps = {name: spaces[name].whitening(raw[name][use], labels[use]) for name, use in usable.items()}
        floor = colour_floor(raw["colour"][usable["colour"]], labels[usable["colour"]])
        fitted.append(Verifier(chosen.hog, bases, maps, earlier.gains, floor))
    return Calibration(tuple(fitted[:-1]), fitted[-1], chosen)


def colour_floor(histograms: np.ndarray, labels: np.ndarray) -> float:
    """Well below the overlap of successive visits: high under steady light, low under changing lamps."""
    order = np.argsort(labels, kind="stable")
    rows, owners = unit(histograms[order]), labels[order]
    overlaps = (rows[1:] * rows[:-1]).sum(1)[owners[1:] == owners[:-1]]
    if not len(overlaps):
        return USUAL_FLOOR
    low, typical = np.quantile(overlaps, (0.1, 0.5))
    own = min(low - 2 * (typical - low), HIGHEST_FLOOR)
    return float(USUAL_FLOOR + (own - USUAL_FLOOR) * len(overlaps) / (len(overlaps) + PRIOR_PAIRS))


def fit_bases(
    hogs: np.ndarray,
    labels: np.ndarray,
    parameters: Parameters,
    progress: Progress = SILENT,
    most: int = BASES_FACES,
) -> Bases:
    from vehicle_gui.learn.wnmf import WNMF

    if len(np.unique(labels)) < 2:
        raise UserError("There are too few plates to fit new bases on.")
    model = WNMF(parameters.r, alpha=parameters.alpha, beta=parameters.beta, norm=parameters.norm)
    model.fit(hogs[:most], labels[:most], progress)
    if not model.weights_.any():
        raise UserError(f"With α = {parameters.alpha:g} no basis keeps any weight. Choose a smaller α.")
    return Bases(model.components_, model.weights_, model.projection_, np.array(model.loss_curve_))


@cache
def generic_hog_scatter() -> Scatter:
    """Of the faces behind the shipped calibration, so that new bases need not start from nothing."""
    with (files("vehicle_gui.resources") / "hog-scatter.npz").open("rb") as file, np.load(file) as saved:
        mean, within, between = (saved[name].astype(np.float32) for name in ("mean", "within", "between"))
        return Scatter(mean, within, between, int(saved["visits"]), int(saved["vehicles"]))
