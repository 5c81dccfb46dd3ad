"""Fits a classifier to named faces, and measures it on vehicles that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.learn.boe.coded_svm import CodedSvm, code_matrix, fit_coded_svm
from vehicle_gui.learn.boe.expressions import fit_dictionary
from vehicle_gui.learn.boe.open_set import OTHER, PRIOR, Examples, Namer, fit_namer
from vehicle_gui.vision.face import BLANK, FACE_SIZE, HEIGHT, PLATE_CENTRE, WIDTH
from vehicle_gui.vision.make_model.classifier import FOLDS, Classifier, face_image
from vehicle_gui.vision.make_model.features import Encoder, Look, counts, look_at

# Few faces are multiplied by distorted copies, up to this many in all.
MOST_COPIES, ENOUGH_ROWS = 3, 1600
LEAST_AXES, MOST_AXES = 450, 768
# A registry row is not learnt from when its vehicle scores this much higher as another class.
DISPUTED = 0.3


@dataclass(frozen=True, eq=False)
class Lesson:
    """One face to learn from."""

    jpeg: bytes
    network: np.ndarray
    name: str | None  # None: known to be of no taught model
    vehicle: int
    make: str | None = None  # only a registry teaches makes
    registered: bool = False


@dataclass(frozen=True, eq=False)
class Trained:
    classifier: Classifier
    used: np.ndarray  # the indexes of the lessons that were learnt from
    # For each of those, from a model that never saw its vehicle: its choice, and its confidences.
    chosen: np.ndarray
    confidences: np.ndarray


def train(lessons: Sequence[Lesson], recipe: Recipe, progress: Progress = SILENT) -> Trained:
    if len({lesson.name for lesson in lessons} - {None}) < 2:
        raise UserError("At least two makes and models must be taught.")
    copies = int(np.clip(ENOUGH_ROWS // len(lessons) - 1, 0, MOST_COPIES)) if recipe.coding == "ridge" else 0
    source = np.tile(np.arange(len(lessons)), copies + 1)
    dice, looks = np.random.default_rng(0), []
    for row, lesson in enumerate(lessons[at] for at in source):
        progress.step("Describing faces", row, len(source))
        face = face_image(lesson.jpeg)
        looks.append(look_at(face if row < len(lessons) else distorted(face, dice), lesson.network, recipe))
    progress.step("Learning expressions")
    encoder, rows = fit_encoder(looks, recipe, len({lesson.name for lesson in lessons}))
    progress.step("Learning makes and models")
    vehicles = np.array([lesson.vehicle for lesson in lessons], np.int64)
    _, vehicle, faces = np.unique(vehicles, return_inverse=True, return_counts=True)
    weights = (1 / np.sqrt(faces[vehicle] * (copies + 1))).astype(np.float32)
    examples = Examples(rows, weights[source], vehicles[source], np.arange(len(source)) < len(lessons))
    registered = np.array([lesson.registered for lesson in lessons])[source]
    names, labels = _numbered([lessons[at].name for at in source])
    makes, make_labels = _numbered([lessons[at].make for at in source])
    if len(disputed := _disputed(examples, labels, make_labels, registered)):
        examples = examples.without(disputed)
        source, registered, labels, make_labels = (
            np.delete(a, disputed) for a in (source, registered, labels, make_labels)
        )
    progress.check()
    models, confidences = fit_namer(examples, labels)
    chosen = confidences.argmax(1)
    svms: tuple[CodedSvm, ...] = ()
    if recipe.coding != "ridge":
        svms = _fit_svms(examples, labels, code_matrix(recipe.coding, len(names)), progress)
        for fold, svm in enumerate(svms[:FOLDS]):
            inside = examples.vehicles % FOLDS == fold
            chosen[inside] = svm.posteriors(examples.rows[inside]).argmax(1)
    by_make = fit_namer(examples, make_labels)[0] if len(makes) > 1 else None
    classifier = Classifier(encoder, names, models, makes if by_make else (), by_make, registered, svms)
    return Trained(classifier, source[examples.real], chosen, confidences)


def fit_encoder(looks: Sequence[Look], recipe: Recipe, classes: int) -> tuple[Encoder, np.ndarray]:
    """The encoder, and the looks as it encodes them."""
    from scipy.linalg import eigh

    step = sum(len(look.descriptors) for look in looks) // 200_000 + 1
    descriptors = np.concatenate([look.descriptors[::step] for look in looks])
    if len(descriptors) < 2:
        raise UserError("The faces show no detail to learn from.")
    dictionary = fit_dictionary(descriptors, recipe.words, recipe.neighbours, recipe.distance)
    nothing = np.zeros(0, np.float32)
    encoder = Encoder(recipe, dictionary, nothing, nothing, nothing)
    if not recipe.regions:
        histograms = np.concatenate([counts(look, dictionary, recipe) for look in looks])
        spread = histograms.std(0)
        encoder = replace(
            encoder, mean=histograms.mean(0), spread=np.where(spread > 0, spread, np.float32(1))
        )
    long = np.stack([encoder.long(look) for look in looks])
    # The axes that span the training faces: linear classifiers lose little by seeing only these.
    count = min(len(long), int(np.clip(2.5 * classes, LEAST_AXES, MOST_AXES)))
    variances, mixes = (found[..., -count:] for found in eigh(long @ long.T, driver="evd"))
    kept = variances > 1e-4
    axes = (mixes[:, kept] / np.sqrt(variances[kept])).T @ long
    return replace(encoder, axes=axes), mixes[:, kept] * np.sqrt(variances[kept])


def distorted(face: np.ndarray, dice: np.random.Generator) -> np.ndarray:
    """The face as it might be seen from a little aside, or cut a little differently."""
    x, y = np.meshgrid((np.arange(16) + 0.5) * WIDTH / 16, (np.arange(10) + 0.5) * HEIGHT / 10)
    x, y = x - PLATE_CENTRE[0], y - PLATE_CENTRE[1]
    depth = x**2 / 330 + 0.6 * np.maximum(-y - 25, 0)  # the wings and the bonnet lie behind the plate
    zoom, tall, slant, turn, yaw, pitch, left, up = dice.normal(0, (0.06, 0.06, 0.03, 0.02, 0.12, 0.12, 3, 3))
    across = np.exp(zoom) * (x + slant * y) + yaw * depth + left
    down = np.exp(zoom) * (np.exp(tall) * y + turn * x) + pitch * depth + up
    grid = cv2.resize((np.dstack([across, down]) + PLATE_CENTRE).astype(np.float32), FACE_SIZE)
    return cv2.remap(face, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR, borderValue=(BLANK,) * 3)


def _numbered(names: Sequence[str | None]) -> tuple[tuple[str, ...], np.ndarray]:
    classes = sorted({name for name in names if name}, key=lambda name: (name.casefold(), name))
    numbers = {name: number for number, name in enumerate(classes)}
    return tuple(classes), np.array([numbers[name] if name else OTHER for name in names])


def _disputed(
    examples: Examples, models: np.ndarray, makes: np.ndarray, registered: np.ndarray
) -> np.ndarray:
    """The rows of plates that plainly are not what the registry says. No class loses its last vehicle."""
    dropped = np.zeros(len(models), bool)
    levels = [Namer(examples, labels, PRIOR) for labels in (models, makes) if labels.max() > 0]
    for vehicle in np.unique(examples.vehicles[registered]):
        own = registered & (examples.vehicles == vehicle)
        rows = np.flatnonzero(own)
        if not all(level.labels[rows[0]] in level.labels[~dropped & ~own] for level in levels):
            continue
        for level in levels:
            scores, label = level.scores(examples.rows[rows], rows).mean(0), level.labels[rows[0]]
            if label != OTHER and scores.max() - scores[label] > DISPUTED:
                dropped |= own
    return np.flatnonzero(dropped)


def _fit_svms(
    examples: Examples, labels: np.ndarray, code: np.ndarray, progress: Progress
) -> tuple[CodedSvm, ...]:
    svms = []
    for fold in range(FOLDS + 1):  # no vehicle is in the last fold
        progress.step("Training SVMs", fold, FOLDS + 1)
        used = (labels != OTHER) & (examples.vehicles % FOLDS != fold)
        svms.append(fit_coded_svm(examples.rows[used], labels[used], code, progress))
    return tuple(svms)
