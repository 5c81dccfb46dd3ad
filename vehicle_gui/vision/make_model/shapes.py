"""What a small network sees in a face, whatever its paint and light. `training/shapes.py` makes it."""

from dataclasses import dataclass

import cv2
import numpy as np

from vehicle_gui.vision.keypoints import unit_rows
from vehicle_gui.vision.networks import run

SIZE = WIDTH, HEIGHT = 192, 120
# The network sees each half of the face with a little of the other, the right one in a mirror.
HALF_WIDTH = 108
PATCH = 6  # pixels between the places that have a descriptor

_LOGARITHM = (255 * np.log1p(np.arange(256) / 6) / np.log1p(255 / 6)).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Shapes:
    cells: np.ndarray  # the shapes in each part of the face, both halves summed
    patches: np.ndarray  # (2 halves, rows, columns, values)

    def at(self, points: np.ndarray) -> np.ndarray:
        """A descriptor of length 1 for each (x, y), the same as for its mirror image."""
        x, y = points.astype(np.intp).T
        rows = self.patches[x // (WIDTH // 2), y // PATCH, np.minimum(x, WIDTH - 1 - x) // PATCH]
        return unit_rows(rows)


def one_in_each_patch(points: np.ndarray) -> np.ndarray:
    """Or a meshed grille, or text burnt into the frame, would have more votes than all the rest."""
    x, y = points.astype(np.intp).T // PATCH
    return points[np.unique(y * WIDTH + x, return_index=True)[1]]


def lifted(grey: np.ndarray) -> np.ndarray:
    """On a logarithmic scale a black car shows as much detail as a white one."""
    return cv2.LUT(grey, _LOGARITHM)


def shapes_of(light: np.ndarray, seen: np.ndarray) -> Shapes:
    """`light` is a `lifted` face of SIZE; `seen` is 0 on its blanks and 1 elsewhere."""
    return Shapes(*run("shapes", cv2.merge([light, seen])))
