"""Make and model: the paper's tables on `fronts`, accuracy on `gate`, and speed.

    python -m benchmarks.make_model [detector] [words] [neighbours] [coding] [split] [unknown] [gate] [speed]

Without a name, all are printed. The paper's tables are means over random splits of the pictures, and
give each face the likeliest taught name, as the paper does.
"""

import csv
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache

import cv2
import numpy as np
from sklearn.model_selection import GroupKFold, StratifiedKFold, StratifiedShuffleSplit
from threadpoolctl import threadpool_limits

from benchmarks.vision import vehicle_of
from training.photographs import Row, data_folder
from vehicle_gui.domain.recipe import PRESETS, Recipe
from vehicle_gui.domain.signature import COMPARABLE
from vehicle_gui.domain.vehicles import Vehicle
from vehicle_gui.learn.boe.coded_svm import code_matrix, fit_coded_svm
from vehicle_gui.learn.boe.open_set import Examples, Namer
from vehicle_gui.vision.analyse import analyse_frame
from vehicle_gui.vision.images import decode, jpeg
from vehicle_gui.vision.make_model.classifier import Classifier, vehicle_id
from vehicle_gui.vision.make_model.estimator import BagOfExpressions
from vehicle_gui.vision.make_model.look import CLOSE_UP, Look, look_at
from vehicle_gui.vision.make_model.training import Lesson, fit_encoder, train

SPLITS = 2
PAPERS = ("kaze", "fast", "brisk", "surf")
CODINGS = ("one-vs-all", "all-pairs", "sparse-random")


def rows_of(table: str) -> list[Row]:
    with (data_folder() / table).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@cache
def seen(collection: str) -> list[tuple[Row, Vehicle]]:
    found = (
        (
            row,
            vehicle_of(row, analyse_frame((data_folder() / collection / row["file"]).read_bytes()).vehicles),
        )
        for row in rows_of(f"{collection}/labels.csv")
    )
    return [(row, vehicle) for row, vehicle in found if vehicle]


def fronts() -> tuple[np.ndarray, np.ndarray]:
    pairs = seen("fronts")
    return np.array([vehicle.face_jpeg for _, vehicle in pairs], object), np.array(
        [row["make_model"] for row, _ in pairs]
    )


@cache
def looks(recipe: Recipe) -> list[Look]:
    """All recipes see the faces in close-up, which is about how the paper's are cut."""
    return [look_at(one, recipe, CLOSE_UP) for one in fronts()[0]]


@lru_cache(maxsize=64)
def encoded(recipe: Recipe, tested: float) -> list[tuple[np.ndarray, ...]]:
    """For each split: the training rows and labels, and the tested rows and labels."""
    labels = np.unique(fronts()[1], return_inverse=True)[1]
    described = looks(Recipe(recipe.detector, regions=recipe.regions, joined=recipe.joined))
    splits = []
    for taught, test in StratifiedShuffleSplit(SPLITS, test_size=tested, random_state=0).split(
        labels, labels
    ):
        encoder, rows = fit_encoder([described[at] for at in taught], recipe, labels.max() + 1)
        splits.append(
            (rows, labels[taught], np.stack([encoder.short(described[at]) for at in test]), labels[test])
        )
    return splits


def right(recipe: Recipe, tested: float = 0.2) -> str:
    shares = []
    for rows, labels, asked, truth in encoded(replace(recipe, coding="ridge"), tested):
        if recipe.coding == "ridge":
            scores = Namer(Examples(rows, np.arange(len(rows))), labels).scores(asked)
        else:
            scores = fit_coded_svm(rows, labels, code_matrix(recipe.coding, labels.max() + 1)).posteriors(
                asked
            )
        shares.append(np.mean(scores.argmax(1) == truth))
    return f"{np.mean(shares):.1%}"


def table(header: Sequence[object], lines: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(map(str, header))} |\n|{'---|' * len(header)}")
    for line in lines:
        print(f"| {' | '.join(map(str, line))} |", flush=True)


def detector() -> None:
    recipes = PRESETS | {"default, expressions alone": Recipe(joined=False)}
    table(["Preset", "Words", "Right"], ([name, one.words, right(one)] for name, one in recipes.items()))


def words() -> None:
    sizes = 100, 350, 1000, 3000
    lines = ([name, *(right(replace(PRESETS[name], words=size)) for size in sizes)] for name in PAPERS)
    table(["Words", *sizes], lines)


def neighbours() -> None:
    recipes = {"kaze": PRESETS["kaze"], "default, expressions alone": Recipe(joined=False)}
    lines = ([name, *(right(replace(one, neighbours=n)) for n in range(6))] for name, one in recipes.items())
    table(["N", *range(6)], lines)


def coding() -> None:
    lines = (
        [name, distance, *(right(replace(PRESETS[name], distance=distance, coding=one)) for one in CODINGS)]
        for name in PAPERS
        for distance in ("mahalanobis", "euclidean")
    )
    table(["Preset", "Distance", *CODINGS], lines)


def split() -> None:
    lines = ([name, *(right(one, tested) for tested in (0.4, 0.3, 0.2))] for name, one in PRESETS.items())
    table(["Split", "60-40", "70-30", "80-20"], lines)


def outcomes(said: Sequence[str | None], truth: Sequence[str]) -> list[object]:
    same, unknown = np.array(said) == np.array(truth), np.array([name is None for name in said])
    return [len(said), *(f"{some.mean():.1%}" for some in (same, ~same & ~unknown, unknown))]


def cross_validated(
    faces: np.ndarray,
    names: np.ndarray,
    vehicles: np.ndarray,
    splits: Iterable[tuple[np.ndarray, np.ndarray]],
) -> list[list[object]]:
    """What the app would say, apart for models that each split's training had and had not."""
    answers: dict[bool, list[tuple[str | None, str]]] = {True: [], False: []}
    for taught, test in splits:
        model = BagOfExpressions().fit(faces[taught], names[taught], vehicles[taught])
        for said, name in zip(model.name(faces[test]), names[test], strict=True):
            answers[name in model.classes_].append((said, name))
    titles = {True: "Taught", False: "Untaught"}
    return [[titles[taught], *outcomes(*zip(*its, strict=True))] for taught, its in answers.items() if its]


def unknown() -> None:
    faces, names = fronts()
    splits = [*StratifiedKFold(5, shuffle=True, random_state=0).split(faces, names)]
    splits += GroupKFold(5).split(faces, groups=names)
    lines = cross_validated(faces, names, np.arange(len(faces)), splits)
    table(["fronts", "Faces", "Right", "Wrong", "Unknown"], lines)


def gate() -> None:
    registry = {row["plate"]: f"{row['make']} {row['model']}" for row in rows_of("gate/registry.csv")}
    pairs = [(row["plate"], vehicle) for row, vehicle in seen("gate") if vehicle.quality >= COMPARABLE]
    plates, faces = (
        np.array([plate for plate, _ in pairs]),
        np.array([vehicle.face_jpeg for _, vehicle in pairs], object),
    )
    names = np.array([registry[plate] for plate in plates])
    lines = cross_validated(faces, names, plates, GroupKFold(10).split(faces, groups=plates))
    table(["gate, by vehicle", "Faces", "Right", "Wrong", "Unknown"], lines)


def speed() -> None:
    """Faces are named one at a time, as frames bring them. The classifiers take turns at being timed."""
    faces, names = fronts()

    def lessons(count: int, classes: int, make: str | None = None) -> list[Lesson]:
        """Enough different faces are made by shifting those that there are."""
        return [
            Lesson(
                jpeg(np.roll(decode(faces[at % len(faces)]), 3 * (at // len(faces)), 1)),
                f"{names[at % len(faces)]} {at % (classes // 25)}",
                vehicle_id(f"P{at}"),
                make,
            )
            for at in range(count)
        ]

    def seconds(work: Callable[[], object]) -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    def naming(classifier: Classifier) -> float:
        asked = range(0, len(faces), 5)
        return 1000 * seconds(lambda: [classifier.name(faces[at], f"P{at}") for at in asked]) / len(asked)

    cases = {
        "The paper's KAZE preset, 500 faces": (lessons(500, 25), PRESETS["kaze"]),
        "Default, 1,000 faces of 25 models": (lessons(1000, 25), Recipe()),
        "The same from a registry, for a plate that taught it": (lessons(1000, 25, "Ford"), Recipe()),
        "Default, 3,000 faces of 300 models": (lessons(3000, 300), Recipe()),
    }
    trained: list[Classifier] = []
    training = [seconds(lambda its=its: trained.append(train(*its).classifier)) for its in cases.values()]
    each = np.median([[naming(one) for one in trained] for _ in range(5)], axis=0)
    lines = zip(cases, np.round(training, 1), each.round(1), (each[0] / each).round(1), strict=True)
    table(["One core", "Training, s", "A face, ms", "Times KAZE's speed"], lines)


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (detector, words, neighbours, coding, split, unknown, gate, speed)
    }
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        for name in sys.argv[1:] or parts:
            parts[name]()
