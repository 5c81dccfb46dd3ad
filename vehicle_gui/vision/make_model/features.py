"""From a face to the vector that names it: its bag of expressions, joined by its edges and shading."""

from dataclasses import dataclass

import cv2
import numpy as np

from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.learn.boe.expressions import Dictionary
from vehicle_gui.vision.face import FACE_SIZE, shown
from vehicle_gui.vision.keypoints import BINS, MIRRORED_BINS, cell_histograms, describe_points, detect

GRID = (5, 3)  # rows and columns over half a face; the other half is mirrored onto it
MOST_KEYPOINTS = 700
# Of the joined vector's squared length.
SHARES = {"expressions": 0.3, "edges": 0.5, "shading": 0.2}

# From a face to its lamps, grille and bumper, for sites where it takes in much of the background.
CLOSE_UP = np.array([[1.35, 0, -44.8], [0, 1.35, -59.2]])

_LOGARITHM = (255 * np.log1p(np.arange(256) / 6) / np.log1p(255 / 6)).astype(np.uint8)
_MIRRORED = (np.array([[1], [0], [3], [2]]) * BINS + MIRRORED_BINS).ravel()


@dataclass(frozen=True, eq=False)
class Look:
    """All that is taken from a face's pixels."""

    points: np.ndarray  # (n, 2) in pixels
    places: np.ndarray  # (n, 2) from 0 to 1, over the part of the face that the grid covers
    descriptors: np.ndarray  # (n, 36)
    others: dict[str, np.ndarray]  # what is joined to the expressions; see SHARES


def look_at(jpeg: bytes, recipe: Recipe, close: bool = False) -> Look:
    """Faces are always judged as they are stored, so naming one again gives the same answer."""
    face = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert face is not None
    if close:
        face = cv2.warpAffine(face, CLOSE_UP, FACE_SIZE)
    grey, seen = cv2.cvtColor(face, cv2.COLOR_BGR2GRAY), shown(face)
    if recipe.regions:
        grey = cv2.LUT(grey, _LOGARITHM)  # so that a black car shows as much detail as a white one
    points = detect(grey, recipe.detector, sensitive=recipe.regions)
    # The blank over the plate has the sharpest corners of all, and says nothing of the vehicle.
    points = points[seen[points[:, 1].astype(int), points[:, 0].astype(int)] > 0]
    cells = cell_histograms(grey, seen)
    points = points[:MOST_KEYPOINTS] if recipe.regions else points
    descriptors, places = describe_points(cells, points), points / np.array(grey.shape[::-1], np.float32)
    if recipe.regions:
        right = places[:, 0] > 0.5
        descriptors[right] = descriptors[right][:, _MIRRORED]
        places[:, 0] = 1 - np.abs(2 * places[:, 0] - 1)
        descriptors = np.sqrt(descriptors.clip(0))
    others = {"edges": _edges(cells), "shading": _shading(grey, seen)} if recipe.joined else {}
    if close:
        points = (points - CLOSE_UP[:, 2]) / CLOSE_UP[0, 0]
    return Look(points, places, descriptors, others)


def _edges(cells: np.ndarray) -> np.ndarray:
    """Which way the edges run in every 8 x 8 pixels, whatever their contrast; both halves summed."""
    cells = cells[2::4, 2::4]
    contrast = np.sqrt(_blurred(np.square(cells).sum(2), 1.5)) + 100
    edges = np.sqrt(cells.clip(0) / contrast[..., None])
    edges -= edges.mean(2, keepdims=True)
    half = edges.shape[1] // 2
    return (edges[:, :half] + edges[:, : half - 1 : -1][..., MIRRORED_BINS]).ravel()


def _shading(grey: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """What is lighter or darker than its surroundings, which edges do not tell; both halves summed."""
    light, seen = (
        cv2.resize(one, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA) for one in (grey, seen)
    )
    light, seen = light.astype(np.float32), seen.astype(np.float32)
    relief = (light - _blurred(light * seen, 1.5) / (_blurred(seen, 1.5) + 1e-3)) * seen
    relief /= np.sqrt(_blurred(np.square(relief), 3)) + 3
    return (relief + relief[:, ::-1])[:, : relief.shape[1] // 2].ravel()


def _blurred(values: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(values, (0, 0), sigma)


def counts(look: Look, dictionary: Dictionary, recipe: Recipe) -> np.ndarray:
    """(regions, expressions)."""
    return dictionary.histogram(look.descriptors, look.places, GRID if recipe.regions else (1, 1))


def vector(look: Look, histogram: np.ndarray, recipe: Recipe) -> np.ndarray:
    """Of length 1."""
    if not recipe.joined:
        return unit(histogram)
    parts = {"expressions": histogram} | look.others
    return np.concatenate([unit(part) * np.float32(SHARES[name] ** 0.5) for name, part in parts.items()])


def unit(values: np.ndarray) -> np.ndarray:
    return (values / max(float(np.linalg.norm(values)), 1e-6)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Encoder:
    """Looks to short vectors with the same dot products as the long ones."""

    recipe: Recipe
    dictionary: Dictionary
    # Standardise the counts, as the paper does; unused when they are on a square-root scale.
    mean: np.ndarray
    spread: np.ndarray
    axes: np.ndarray  # (short, long)
    close: bool = False  # faces are seen in close-up

    def look(self, jpeg: bytes) -> Look:
        return look_at(jpeg, self.recipe, self.close)

    def long(self, look: Look) -> np.ndarray:
        histogram = counts(look, self.dictionary, self.recipe).ravel()
        scaled = np.sqrt(histogram) if self.recipe.regions else (histogram - self.mean) / self.spread
        return vector(look, scaled, self.recipe)

    def short(self, look: Look) -> np.ndarray:
        return self.axes @ self.long(look)
