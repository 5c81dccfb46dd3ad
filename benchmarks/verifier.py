"""The WNMF paper's comparison of methods, all on the same real pairs.

    python -m benchmarks.verifier [--set gate] [--left-out FOLDER] [--plot FILE.png]

Each method learns from the set's `train` rows. It is scored on every pair of visits by the `test`
vehicles, one face to a visit, fronts with fronts and rears with rears.
"""

import argparse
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
from training.photographs import data_folder, photographs, registry_rows
from vehicle_gui.domain.vehicles import Vehicle
from vehicle_gui.domain.verifier import PAPER_HOG
from vehicle_gui.learn.rates import ErrorCurve
from vehicle_gui.learn.verifier import raw_vectors
from vehicle_gui.learn.whitening import unit
from vehicle_gui.learn.wnmf import WNMF
from vehicle_gui.rules.passages import comparable
from vehicle_gui.services.candidates import ActiveVerifier, fit_candidate, read_shipped, shipped_verifier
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


def our_methods(
    train: Visits, test: Visits, left_out: ActiveVerifier | None
) -> Iterator[tuple[str, np.ndarray]]:
    plates, seen = zip(*train, strict=True)
    sample = Sample([one.signature for one in seen], plates, [one.detection.view for one in seen])
    shipped, faces = shipped_verifier(), [one.signature for _, one in test]
    site = fit_candidate(sample, shipped.calibration).general
    yield "Network features, calibrated", cosines(site.part_vectors(faces)["network"])
    yield "WNMF, calibrated (`--method wnmf`)", site.scores(faces, faces, "wnmf")
    if left_out:
        yield "Whole verifier, empty site, set left out", left_out.general.scores(faces, faces)
    yield "Whole verifier, empty site", shipped.general.scores(faces, faces)
    yield "Whole verifier, calibrated", site.scores(faces, faces)


def looks(collection: str) -> dict[str, tuple[str, str]]:
    """Each plate's model and colour, where the set has a registry that knows both."""
    rows = registry_rows(data_folder() / collection)
    return {r["plate"]: (r["model"], r["colour"]) for r in rows if all(r.values())}


def _alike(values: list) -> np.ndarray:
    numbers = np.array([values.index(value) for value in values])
    return numbers[:, None] == numbers


def table(scored: Visits, methods: list[tuple[str, np.ndarray]], collection: str) -> dict[str, ErrorCurve]:
    known, plates = looks(collection), [plate for plate, _ in scored]
    pairs = np.triu(_alike([one.detection.view for _, one in scored]), 1)
    genuine, impostor = pairs & _alike(plates), pairs & ~_alike(plates)
    twins = impostor & _alike([known.get(plate, plate) for plate in plates])
    print(f"\n{len(set(plates))} vehicles: {genuine.sum()} genuine pairs, {impostor.sum()} impostor pairs,")
    print(f"of which {twins.sum()} are twins.\n")
    print("| Method | EER | EER without twins | Twins missed at the EER |\n|---|---|---|---|")
    curves = {}
    for name, scores in methods:
        curves[name] = curve = ErrorCurve(scores[genuine], scores[impostor])
        apart = ErrorCurve(scores[genuine], scores[impostor & ~twins]).equal_error_rate
        missed = np.sum(scores[twins] >= curve.equal_error_threshold)
        print(f"| {name} | {curve.equal_error_rate:.1%} | {apart:.1%} | {missed} of {twins.sum()} |")
    return curves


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
    for side in "bottom", "left":
        view.getAxis(side).setTicks(
            [[(np.log10(rate), f"{rate:g}") for rate in (0.1, 0.3, 1, 3, 10, 30, 100)]]
        )
    view.setXRange(-1, 3.2)  # leaves room for the legend
    view.resize(1300, 750)
    view.grab().save(str(path))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", default="gate", choices=("gate", "street"))
    parser.add_argument("--left-out", type=Path, help="the folder of a calibration fitted without the set")
    parser.add_argument("--plot", type=Path, help="draw the curves into this picture")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    warnings.filterwarnings("ignore", "Only one sample")  # LDA, of a vehicle that was seen once
    train, test = visits(options.set, "train"), visits(options.set, "test")
    left_out = options.left_out and read_shipped(options.left_out)

    curves = table(test, [*papers_methods(train, test), *our_methods(train, test, left_out)], options.set)
    if options.plot:
        plot(curves, options.plot)
    if left_out:  # which has seen none of the set, so that the train vehicles can be scored too
        faces = [one.signature for _, one in train + test]
        (curve,) = table(
            train + test, [("Set left out", left_out.general.scores(faces, faces))], options.set
        ).values()
        far, frr = curve.far(left_out.threshold), curve.frr(left_out.threshold)
        print(
            f"\nAt its own threshold it misses {far:.1%} of impostors and rejects {frr:.1%} of genuine pairs."
        )


if __name__ == "__main__":
    main()
