"""The WNMF paper's comparison of methods, all on the same real pairs.

    python -m benchmarks.verifier [--set gate] [--left-out FOLDER] [--plot FILE.png]

Each method learns from the set's `train` rows. It is scored on every pair of visits by the `test`
vehicles, one face to a visit, fronts with fronts and rears with rears.
"""

import argparse
import csv
import warnings
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from sklearn.decomposition import NMF, PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.manifold import TSNE
from sklearn.metrics import pairwise_distances
from sklearn.pipeline import make_pipeline

from benchmarks.vision import vehicle_of
from training.photographs import data_folder, photographs
from vehicle_gui.domain.vehicles import Vehicle
from vehicle_gui.domain.verifier import PAPER_HOG
from vehicle_gui.learn.rates import ErrorCurve
from vehicle_gui.learn.verifier import raw_vectors
from vehicle_gui.learn.whitening import unit
from vehicle_gui.learn.wnmf import WNMF
from vehicle_gui.rules.passages import comparable
from vehicle_gui.services.candidates import fit_candidate, read_shipped, shipped_verifier
from vehicle_gui.services.sample import Sample
from vehicle_gui.vision.analyse import analyse_frame
from vehicle_gui.vision.face import shown
from vehicle_gui.vision.images import decode

Visits = list[tuple[str, Vehicle]]  # with their labelled plates
BASES = 320
SIFT_RATIO, SIFT_REACH = 0.8, 24  # Lowe's test, and how many pixels apart two matched points may lie


def visits(collection: str, split: str) -> Visits:
    """The clearest face of each visit, if it can be compared."""
    found = []
    for photo in photographs(split):
        if photo.collection == collection:
            row, vehicles = photo.rows[0], analyse_frame(photo.path.read_bytes()).vehicles
            if (vehicle := vehicle_of(row, vehicles)) and comparable(vehicle):
                found.append((row["plate"], row["visit"], vehicle))
    found.sort(key=lambda one: one[2].quality)
    return list({(plate, visit): (plate, vehicle) for plate, visit, vehicle in found}.values())


def cosines(rows: np.ndarray) -> np.ndarray:
    return unit(rows) @ unit(rows).T


def sift_matches(faces: list[np.ndarray]) -> np.ndarray:
    """The share of two faces' keypoints that match in about the same place."""
    found = [cv2.SIFT.create().detectAndCompute(face, shown(face)) for face in faces]
    places = [np.array([point.pt for point in points]) for points, _ in found]
    shares, matcher = np.zeros((len(faces), len(faces))), cv2.BFMatcher()
    for a, b in zip(*np.triu_indices(len(faces), 1), strict=True):
        if min(len(places[a]), len(places[b])) >= 2:
            nearest = matcher.knnMatch(found[a][1], found[b][1], 2)
            sure = [one for one, other in nearest if one.distance < SIFT_RATIO * other.distance]
            moves = places[a][[one.queryIdx for one in sure]] - places[b][[one.trainIdx for one in sure]]
            shares[a, b] = (np.hypot(*moves.T) < SIFT_REACH).sum() / np.sqrt(len(places[a]) * len(places[b]))
    return shares


def papers_methods(train: Visits, test: Visits) -> Iterator[tuple[str, np.ndarray]]:
    taught, raw = (raw_vectors([one.signature for _, one in side], PAPER_HOG) for side in (train, test))
    plates, hogs = [plate for plate, _ in train], raw["wnmf"]
    yield "HOG", cosines(hogs)
    nmf = {"n_components": BASES, "init": "random", "max_iter": 50, "random_state": 0}
    for name, model in {
        "PCA": PCA(0.95),
        "LDA": make_pipeline(PCA(0.95), LinearDiscriminantAnalysis(solver="eigen", shrinkage=0.3)),
        "NMF": NMF(**nmf),
        "Sparse NMF": NMF(**nmf, alpha_W=1e-4, l1_ratio=1),
        "Discriminant NMF": WNMF(BASES, alpha=0),
        "WNMF": WNMF(BASES),
    }.items():
        yield name, cosines(model.fit(taught["wnmf"], plates).transform(hogs))
    # t-SNE cannot place a new face, so it is given the test faces themselves.
    yield "t-SNE", -pairwise_distances(TSNE(perplexity=10, random_state=0).fit_transform(hogs))
    yield "Colour histogram", cosines(raw["colour"])
    yield "SIFT matching", sift_matches([decode(one.face_jpeg) for _, one in test])
    yield "Network features", cosines(raw["network"])


def our_methods(train: Visits, test: Visits, left_out: Path | None) -> Iterator[tuple[str, np.ndarray]]:
    plates, seen = zip(*train, strict=True)
    sample = Sample([one.signature for one in seen], plates, [one.detection.view for one in seen])
    shipped, faces = shipped_verifier(), [one.signature for _, one in test]
    site = fit_candidate(sample, shipped.calibration).general
    yield "Network features, calibrated", cosines(site.part_vectors(faces)["network"])
    yield "WNMF, calibrated (`--method wnmf`)", site.scores(faces, faces, "wnmf")
    if left_out:
        yield "Whole verifier, empty site, set left out", read_shipped(left_out).general.scores(faces, faces)
    yield "Whole verifier, empty site", shipped.general.scores(faces, faces)
    yield "Whole verifier, calibrated", site.scores(faces, faces)


def looks(collection: str) -> dict[str, tuple[str, str]]:
    """Each plate's model and colour, where the set has a registry that knows both."""
    if not (path := data_folder() / collection / "registry.csv").exists():
        return {}
    with path.open(encoding="utf-8") as file:
        return {r["plate"]: (r["model"], r["colour"]) for r in csv.DictReader(file) if all(r.values())}


def plot(curves: dict[str, ErrorCurve], path: Path) -> None:
    """FRR against FAR, as the paper draws them but on logarithmic axes."""
    import pyqtgraph as pg

    from vehicle_gui.reports.offscreen import ensure_application

    ensure_application()
    pg.setConfigOptions(background="w", foreground="k", antialias=True)
    view = pg.PlotWidget(labels={"bottom": "Missed clones (FAR), %", "left": "False alarms (FRR), %"})
    view.addLegend(offset=(-10, 10), brush="w")
    for number, (name, curve) in enumerate(curves.items()):
        rates = (np.maximum(100 * rate(curve.genuine), 0.1) for rate in (curve.far, curve.frr))
        pen = pg.mkPen(pg.intColor(number, len(curves), maxValue=200), width=2)
        view.plot(*rates, pen=pen, name=name.replace("`", ""))
    view.setLogMode(True, True)
    view.resize(1100, 750)
    view.grab().save(str(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="gate", choices=("gate", "street"))
    parser.add_argument("--left-out", type=Path, help="the folder of a calibration fitted without the set")
    parser.add_argument("--plot", type=Path, help="draw the curves into this picture")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    train, test = visits(options.set, "train"), visits(options.set, "test")

    def alike(values: list) -> np.ndarray:
        numbers = np.array([values.index(value) for value in values])
        return numbers[:, None] == numbers

    known, plates = looks(options.set), [plate for plate, _ in test]
    pairs = np.triu(alike([one.detection.view for _, one in test]), 1)
    genuine, impostor = pairs & alike(plates), pairs & ~alike(plates)
    twins = impostor & alike([known.get(plate, plate) for plate in plates])
    print(f"{len(set(plates))} vehicles, {genuine.sum()} genuine pairs, {impostor.sum()} impostor pairs,")
    print(f"of which {twins.sum()} are twins.\n")
    print("| Method | EER | EER without twins | Twins missed at the EER |\n|---|---|---|---|")
    curves = {}
    for name, scores in (*papers_methods(train, test), *our_methods(train, test, options.left_out)):
        curves[name] = curve = ErrorCurve(scores[genuine], scores[impostor])
        apart = ErrorCurve(scores[genuine], scores[impostor & ~twins]).equal_error_rate
        missed = f"{np.mean(scores[twins] >= curve.equal_error_threshold):.0%}" if twins.any() else ""
        print(f"| {name} | {curve.equal_error_rate:.1%} | {apart:.1%} | {missed} |")
    if options.plot:
        plot(curves, options.plot)


if __name__ == "__main__":
    main()
