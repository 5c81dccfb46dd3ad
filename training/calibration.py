"""Fits the shipped calibration, with the shipped detector and face network.

    python -m training.calibration
    python -m training.calibration --without gate --out elsewhere    # to measure a site never seen

Few of our vehicles were photographed twice, so drawn visits stand in for most of the second ones.
"""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path
from random import Random

import cv2
import numpy as np

from training.faces import TrainFace, another_visit, train_faces
from vehicle_gui.domain.signature import Signature
from vehicle_gui.domain.verifier import PAPER_HOG, Parameters
from vehicle_gui.learn.archive import pack
from vehicle_gui.learn.calibration import AXES, FOLDS, USUAL_FLOOR, Calibration, fit_bases, fold_of
from vehicle_gui.learn.verifier import Bases, Vectors, Verifier, raw_vectors
from vehicle_gui.learn.whitening import Scatter, Space
from vehicle_gui.services.candidates import ActiveVerifier, measured
from vehicle_gui.services.sample import Sample
from vehicle_gui.vision.face import Face
from vehicle_gui.vision.signature import describe

DRAWN_VISITS, DRAWN_REACH, BASES_FACES = 4, 0.7, 2400
SETS_WITH_VISITS = ("gate", "street")

Described = list[tuple[TrainFace, Signature]]


def real_visits(faces: list[TrainFace]) -> Described:
    """The clearest face of each visit."""
    ranked = sorted(faces, key=lambda face: face.cut.quality)
    best = {(face.vehicle, face.visit): face for face in ranked if face.collection in SETS_WITH_VISITS}
    return [(face, describe(face.cut)) for face in best.values()]


def drawn_visits(faces: list[TrainFace]) -> Described:
    dice = Random(0)
    return [
        (face, describe(Face(another_visit(face, dice, DRAWN_REACH), 1)))
        for face in faces
        for _ in range(DRAWN_VISITS)
    ]


def generic_verifier(raw: Vectors, labels: np.ndarray, bases: Bases, taught: np.ndarray) -> Verifier:
    maps = {}
    for name, rows in raw.items():
        scatter = Scatter.of(rows[usable := taught & rows.any(1)], labels[usable])
        maps[name] = Space.of(scatter, AXES[name], bases.projection if name == "wnmf" else None).whitening()
    return Verifier(PAPER_HOG, bases, maps, {"all": 1.0, "wnmf": 1.0}, USUAL_FLOOR)


def fit(real: Described, drawn: Described) -> tuple[ActiveVerifier, Scatter]:
    """Version 0, and the scatter of the HOGs."""
    faces, signatures = zip(*real, *drawn, strict=True)
    raw, plates = raw_vectors(signatures, PAPER_HOG), [face.plate for face in faces]
    labels = np.unique([" ".join(face.vehicle) for face in faces], return_inverse=True)[1]
    shuffled = np.argsort(np.random.default_rng(0).permutation(labels.max() + 1)[labels], kind="stable")
    bases = fit_bases(raw["wnmf"][shuffled], labels[shuffled], Parameters(), most=BASES_FACES)
    # The scale and the threshold come from real visits, scored by whitenings that never saw them.
    folds = np.array([fold_of(plate) for plate in plates])
    *by_fold, general = (generic_verifier(raw, labels, bases, folds != fold) for fold in range(FOLDS + 1))
    sample = Sample(signatures[: len(real)], plates[: len(real)], [face.view for face, _ in real])
    found = measured(sample, Calibration(tuple(by_fold), general, Parameters()))
    # To a user's site every plate here is a stranger, so one verifier serves all of its folds.
    calibration = replace(found.calibration, folds=(found.general,) * FOLDS)
    return replace(found, calibration=calibration, version=0), Scatter.of(raw["wnmf"], labels)


def write(shipped: ActiveVerifier, hog_scatter: Scatter, folder: Path) -> None:
    arrays, meta = pack(shipped.calibration, shipped.evidence)
    folder.mkdir(parents=True, exist_ok=True)
    text = json.dumps(meta | {"plates": shipped.plates, "faces": shipped.faces}).encode()
    save_halved(folder / "calibration.npz", arrays | {"meta": np.frombuffer(text, np.uint8)})
    save_halved(folder / "hog-scatter.npz", asdict(hog_scatter))
    print(f"Equal error rate {shipped.evidence.equal_error_rate:.1%}, threshold {shipped.threshold:.2f}")


def save_halved(path: Path, arrays: dict) -> None:
    halved = {name: one.astype(np.float16) if np.ndim(one) == 2 else one for name, one in arrays.items()}
    np.savez_compressed(path, **halved)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without", nargs="*", default=[], help="sets to leave out")
    parser.add_argument("--out", type=Path, default=Path("resources"))
    options = parser.parse_args()
    cv2.setNumThreads(1)
    faces = train_faces(options.without)
    write(*fit(real_visits(faces), drawn_visits(faces)), options.out)


if __name__ == "__main__":
    main()
