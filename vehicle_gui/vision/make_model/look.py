"""All that the classifier takes from a face's pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.vision.face import BLANK, FACE_SIZE, PLATE_CENTRE, shown
from vehicle_gui.vision.keypoints import cell_histograms, describe_points, detect
from vehicle_gui.vision.make_model import shapes


@dataclass(frozen=True)
class Framing:
    """A zoom about the plate, then a move down by some of the face's pixels."""

    zoom: float = 1.0
    down: float = 0.0

    def matrix(self, size: tuple[int, int]) -> np.ndarray:
        """The (2, 3) map from a face's pixels to those of its cut at `size`."""
        (x, y), scale = (PLATE_CENTRE - 0.5) * (1 - self.zoom), size[0] / FACE_SIZE[0]
        zoom, centred = scale * self.zoom, (scale - 1) / 2
        return np.array([[zoom, 0, scale * x + centred], [0, zoom, scale * (y + self.down) + centred]])

    def cut(self, grey: np.ndarray, size: tuple[int, int]) -> np.ndarray:
        return cv2.warpAffine(grey, self.matrix(size), size, borderValue=(BLANK,))


WHOLE = Framing()
# The lamps, grille and bumper, for sites where a face takes in much of the background.
CLOSE_UP = Framing(1.35, -20)


@dataclass(frozen=True, eq=False)
class Look:
    points: np.ndarray  # (n, 2) in the face's pixels
    places: np.ndarray  # (n, 2) from 0 to 1, over the part of the face that is divided into regions
    descriptors: np.ndarray  # (n, values)
    others: dict[str, np.ndarray]  # what is joined to the expressions


def look_at(jpeg: bytes, recipe: Recipe, framing: Framing = WHOLE) -> Look:
    """Faces are always judged as they are stored, so naming one again gives the same answer."""
    face = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert face is not None
    others = {}
    if recipe.regions or recipe.joined:
        grey = framing.cut(face, shapes.SIZE)
        light, seen = shapes.lifted(grey), shown(grey)
        found = shapes.shapes_of(light, seen)
        others = {"shapes": found.cells, "shading": _shading(light, seen)} if recipe.joined else {}
    if recipe.regions:
        size, points = shapes.SIZE, shapes.one_in_each_patch(_keypoints(light, seen, recipe))
        descriptors, places = found.at(points), (points + 0.5) / size
        places[:, 0] = 1 - np.abs(2 * places[:, 0] - 1)
    else:
        grey = framing.cut(face, FACE_SIZE)
        size, points = FACE_SIZE, _keypoints(grey, seen := shown(grey), recipe)
        descriptors, places = describe_points(cell_histograms(grey, seen), points), points / size
    to_cut = framing.matrix(size)
    return Look((points - to_cut[:, 2]) / to_cut[0, 0], places, descriptors, others)


def _keypoints(grey: np.ndarray, seen: np.ndarray, recipe: Recipe) -> np.ndarray:
    """The blank over the plate has the sharpest corners of all, and says nothing of the vehicle."""
    points = detect(grey, recipe.detector, sensitive=recipe.regions)
    return points[seen[points[:, 1].astype(int), points[:, 0].astype(int)] > 0]


def _shading(light: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """What is lighter or darker than its surroundings, which edges do not tell; both halves summed."""
    light, seen = (
        cv2.resize(one, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA).astype(np.float32)
        for one in (light, seen)
    )
    relief = (light - _blurred(light * seen, 1.5) / (_blurred(seen, 1.5) + 1e-3)) * seen
    relief /= np.sqrt(_blurred(np.square(relief), 3)) + 3
    return (relief + relief[:, ::-1])[:, : relief.shape[1] // 2].ravel()


def _blurred(values: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(values, (0, 0), sigma)
