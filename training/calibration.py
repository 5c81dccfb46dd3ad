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
from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.signature import COMPARABLE, Signature
from vehicle_gui.domain.verifier import PAPER_HOG, Parameters
from vehicle_gui.learn.archive import pack
from vehicle_gui.learn.calibration import AXES, FOLDS, Calibration, fit_bases, fold_of
from vehicle_gui.learn.verifier import Verifier, raw_vectors
from vehicle_gui.learn.whitening import Scatter, Space
from vehicle_gui.services.candidates import measured
from vehicle_gui.services.sample import Sample
from vehicle_gui.vision.detector import detect
from vehicle_gui.vision.face import Face, cut_face
from vehicle_gui.vision.signature import describe

DRAWN_VISITS, BASES_FACES = 4, 2400
SETS_WITH_VISITS = ("gate", "street")


def real_visits(faces: list[TrainFace]) -> list[tuple[TrainFace, Signature]]:
    """The clearest face of each visit, cut as the app cuts it."""
    best: dict[tuple[str, str], tuple[TrainFace, Face]] = {}
    for face in (face for face in faces if face.collection in SETS_WITH_VISITS):
        image, plate = cv2.imread(face.path), Box.around(face.corners)
        for found in detect(image):
            if found.plate_box and found.plate_box.iou(plate) > 0.5:
                cut, visit = cut_face(image, found), (face.vehicle, face.visit)
                if cut.quality >= (best[visit][1].quality if visit in best else COMPARABLE):
                    best[visit] = face, cut
    return [(face, describe(cut)) for face, cut in best.values()]


def generic_verifier(signatures: list[Signature], labels: np.ndarray, bases=None) -> tuple[Verifier, Scatter]:
    """The verifier, and the scatter of the HOGs."""
    raw = raw_vectors(signatures, PAPER_HOG)
    scatters = {name: Scatter.of(rows[rows.any(1)], labels[rows.any(1)]) for name, rows in raw.items()}
    shuffled = np.argsort(np.random.default_rng(0).permutation(labels.max() + 1)[labels], kind="stable")
    bases = bases or fit_bases(raw["wnmf"][shuffled], labels[shuffled], Parameters(), most=BASES_FACES)
    maps = {
        name: Space.of(scatter, AXES[name], bases.projection if name == "wnmf" else None).whitening()
        for name, scatter in scatters.items()
    }
    return Verifier(PAPER_HOG, bases, maps, {"all": 1.0, "wnmf": 1.0}), scatters["wnmf"]


def halved(arrays: dict) -> dict:
    return {
        name: array.astype(np.float16) if np.ndim(array) == 2 else array for name, array in arrays.items()
    }


def write(
    real: list[tuple[TrainFace, Signature]], drawn: list[tuple[TrainFace, Signature]], folder: Path
) -> None:
    faces, signatures = zip(*real, *drawn, strict=True)
    labels = np.unique([face.vehicle for face in faces], return_inverse=True)[1]
    general, hog_scatter = generic_verifier(list(signatures), labels)
    # The scale and the threshold come from real visits, scored by whitenings that never saw them.
    keys = [face.vehicle.split()[0] for face in faces]
    others = [np.flatnonzero([fold_of(key) != fold for key in keys]) for fold in range(FOLDS)]
    folds = [
        generic_verifier([signatures[at] for at in rows], labels[rows], general.bases)[0] for rows in others
    ]
    sample = Sample(signatures[: len(real)], keys[: len(real)], [face.vehicle.split()[1] for face, _ in real])
    found = measured(sample, Calibration(tuple(folds), general, Parameters()))
    arrays, meta = pack(replace(found.calibration, folds=(found.general,) * FOLDS), found.evidence)
    text = json.dumps(meta | {"plates": len(set(keys)), "faces": len(faces)}).encode()
    np.savez_compressed(folder / "calibration.npz", **halved(arrays), meta=np.frombuffer(text, np.uint8))
    np.savez_compressed(folder / "hog-scatter.npz", **halved(asdict(hog_scatter)))
    print(f"Equal error rate {found.evidence.equal_error_rate:.1%}, threshold {found.threshold:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without", nargs="*", default=[], help="sets to leave out")
    parser.add_argument("--out", type=Path, default=Path("resources"))
    options = parser.parse_args()
    cv2.setNumThreads(1)
    faces, dice = train_faces(tuple(options.without)), Random(0)
    drawn = [
        (face, describe(Face(another_visit(face, dice, 0.7), 1)))
        for face in faces
        for _ in range(DRAWN_VISITS)
    ]
    write(real_visits(faces), drawn, options.out)


if __name__ == "__main__":
    main()
