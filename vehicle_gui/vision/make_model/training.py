"""Fits a classifier to named faces, and measures it on vehicles that it has not seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.learn.boe.coded_svm import CodedSvm, code_matrix, fit_coded_svm
from vehicle_gui.learn.boe.expressions import fit_dictionary
from vehicle_gui.learn.boe.open_set import OTHER, Examples, Namer, fit_namer
from vehicle_gui.vision.make_model.classifier import FOLDS, Classifier
from vehicle_gui.vision.make_model.features import Encoder, counts
from vehicle_gui.vision.make_model.framing import best_framing
from vehicle_gui.vision.make_model.look import WHOLE, Look, look_at

LEAST_AXES, MOST_AXES = 640, 1024
MOST_DESCRIPTORS = 200_000
# A registry row is not learnt from where its vehicle scores this much higher as another class.
DISPUTED = 0.45
NEW_MAKES = 0.5  # the share of untaught models whose make is taken to be untaught too
# Where a registry's vehicles are few, a model's only other car may be cut larger or smaller.
# So some faces of each are also learnt at other sizes.
ZOOMS, ZOOMED_FACES, FEW_LESSONS = (0.85, 1.18), 2, 1000


@dataclass(frozen=True, eq=False)
class Lesson:
    """One face to learn from."""

    jpeg: bytes
    name: str | None  # None: known to be of no taught model
    vehicle: int
    make: str | None = None  # given if, and only if, the name comes from a registry


@dataclass(frozen=True, eq=False)
class Trained:
    classifier: Classifier
    used: np.ndarray  # the indexes of the lessons that were learnt from
    # For each of those, from a model that never saw its vehicle: its choice, and its confidences.
    chosen: np.ndarray
    confidences: np.ndarray


def train(lessons: Sequence[Lesson], recipe: Recipe, progress: Progress = SILENT) -> Trained:
    names, labels = _numbered([lesson.name for lesson in lessons])
    makes, make_labels = _numbered([lesson.make for lesson in lessons])
    if len(names) < 2:
        raise UserError("At least two makes and models must be taught.")
    code = None if recipe.coding == "ridge" else code_matrix(recipe.coding, len(names))
    faces, vehicles = [one.jpeg for one in lessons], np.array([one.vehicle for one in lessons], np.int64)
    progress.step("Framing faces")
    framing = best_framing(faces, labels, vehicles) if recipe.joined else WHOLE
    cuts = [(at, 1.0) for at in range(len(lessons))] + _zoomed(lessons)
    labels, make_labels, vehicles = (its[[at for at, _ in cuts]] for its in (labels, make_labels, vehicles))
    looks = []
    for done, (at, zoom) in enumerate(cuts):
        progress.step("Describing faces", done, len(cuts))
        looks.append(look_at(faces[at], recipe, replace(framing, zoom=zoom * framing.zoom)))
    progress.step("Learning expressions")
    encoder, rows = fit_encoder(looks, recipe, len(names), progress)
    encoder = replace(encoder, framing=framing)

    progress.step("Learning makes and models")
    registered = make_labels != OTHER
    used = np.flatnonzero(~_disputed(Examples(rows, vehicles), labels, make_labels))
    examples, genuine = Examples(rows[used], vehicles[used]), used < len(lessons)
    progress.check()
    models, confidences = fit_namer(examples, labels[used], genuine.sum())
    chosen, svms = confidences.argmax(1), tuple[CodedSvm, ...]()
    if code is not None:
        svms = _fit_svms(examples, labels[used], code, progress)
        for fold, svm in enumerate(svms[:FOLDS]):
            inside = examples.vehicles % FOLDS == fold
            chosen[inside] = svm.posteriors(examples.rows[inside]).argmax(1)
    by_make = None
    if len(makes) > 1:
        # A folder's or an operator's name does not say what make it is.
        (own,) = np.nonzero(registered[used])
        by_make = fit_namer(examples.among(own), make_labels[used][own], genuine[own].sum(), NEW_MAKES)[0]
    classifier = Classifier(encoder, names, models, makes if by_make else (), by_make, registered[used], svms)
    return Trained(classifier, used[genuine], chosen[genuine], confidences[genuine])


def _zoomed(lessons: Sequence[Lesson]) -> list[tuple[int, float]]:
    """The index of each copy's lesson, and its zoom."""
    copies, faces = [], Counter[int]()
    for at, lesson in enumerate(lessons if len(lessons) <= FEW_LESSONS else ()):
        faces[lesson.vehicle] += 1
        if lesson.make and faces[lesson.vehicle] <= ZOOMED_FACES:
            copies += [(at, zoom) for zoom in ZOOMS]
    return copies


def fit_encoder(
    looks: Sequence[Look], recipe: Recipe, classes: int, progress: Progress = SILENT
) -> tuple[Encoder, np.ndarray]:
    """The encoder, and the looks as it encodes them."""
    from scipy.linalg import eigh

    step = sum(len(look.descriptors) for look in looks) // MOST_DESCRIPTORS + 1
    descriptors = np.concatenate([look.descriptors[::step] for look in looks])
    if len(descriptors) < 2:
        raise UserError("The faces show no detail to learn from.")
    dictionary = fit_dictionary(descriptors, recipe.words, recipe.neighbours, recipe.distance)
    nothing = np.zeros(0, np.float32)
    encoder = Encoder(recipe, dictionary, nothing, nothing, nothing)
    if not recipe.regions:
        histograms = np.concatenate([counts(look, dictionary, recipe) for look in looks])
        spread = np.where(np.ptp(histograms, axis=0) > 0, histograms.std(0), np.float32(1))
        encoder = replace(encoder, mean=histograms.mean(0), spread=spread)
    long = np.empty((len(looks), len(encoder.long(looks[0]))), np.float32)
    for row, look in zip(long, looks, strict=True):
        progress.check()
        row[:] = encoder.long(look)
    # The axes that span the training faces: linear classifiers lose little by seeing only these.
    count = int(np.clip(3 * classes, LEAST_AXES, MOST_AXES))
    variances, mixes = (found[..., -count:] for found in eigh(long @ long.T, driver="evd"))
    kept = variances > 1e-4
    axes = (mixes[:, kept] / np.sqrt(variances[kept])).T @ long
    return replace(encoder, axes=axes), mixes[:, kept] * np.sqrt(variances[kept])


def _numbered(names: Sequence[str | None]) -> tuple[tuple[str, ...], np.ndarray]:
    classes = sorted({name for name in names if name}, key=lambda name: (name.casefold(), name))
    numbers = {name: number for number, name in enumerate(classes)}
    return tuple(classes), np.array([numbers[name] if name else OTHER for name in names])


def _disputed(examples: Examples, models: np.ndarray, makes: np.ndarray) -> np.ndarray:
    """True for the faces of plates that plainly wear a wrong row. No class loses its last vehicle.

    A clone may be only some of a plate's faces. Those that are left may be of the clone too, so all go.
    """
    dropped, registered = np.zeros(len(models), bool), makes != OTHER
    levels = [Namer(examples, labels) for labels in (models, makes) if labels.max() > 0]
    for vehicle in np.unique(examples.vehicles[registered]):
        own = registered & (examples.vehicles == vehicle)
        rows = np.flatnonzero(own)
        if not all(level.labels[rows[0]] in level.labels[~dropped & ~own] for level in levels):
            continue
        # Of two look-alikes with different rows, either may be the wrong one; so the nearest is unheard.
        alike = own | (models == models[rows[0]]) & (makes == makes[rows[0]])
        nearest = np.where(alike, -1, examples.rows @ examples.rows[rows].mean(0)).argmax()
        unheard = np.flatnonzero(own | (examples.vehicles == examples.vehicles[nearest]))
        for level in levels:
            scores, label = level.scores(examples.rows[rows], unheard), level.labels[rows[0]]
            if label != OTHER and np.quantile(scores.max(1) - scores[:, label], 0.75) > DISPUTED:
                dropped |= own
    return dropped


def _fit_svms(
    examples: Examples, labels: np.ndarray, code: np.ndarray, progress: Progress
) -> tuple[CodedSvm, ...]:
    svms = []
    for fold in range(FOLDS + 1):  # no vehicle is in the last fold
        progress.step("Training SVMs", fold, FOLDS + 1)
        used = (labels != OTHER) & (examples.vehicles % FOLDS != fold)
        svms.append(fit_coded_svm(examples.rows[used], labels[used], code, progress))
    return tuple(svms)
