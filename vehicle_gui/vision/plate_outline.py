"""A second, close look at a plate that the detector saw from afar."""

from dataclasses import dataclass

import numpy as np

from vehicle_gui.vision.networks import chance, run
from vehicle_gui.vision.plate_crops import SQUARE, context_crop, in_frame

# The network gives eight corner moves, in this share of the plate's width and height, then the
# logits of: it is a plate; it has two rows; something hides part of its text.
CORNER_UNIT = np.array([0.1, 0.2])
MOST_LOOKS, SETTLED = 3, 0.35  # it looks again until no corner moves further than this, in those units


@dataclass(frozen=True)
class Outline:
    corners: np.ndarray  # (4, 2)
    confidence: float
    two_rows: bool
    covered: bool


def outline(image: np.ndarray, corners: np.ndarray) -> Outline:
    for _ in range(MOST_LOOKS):
        answer = run("outliner", context_crop(image, corners))[0]
        corners = in_frame(corners, SQUARE + np.clip(answer[:8].reshape(4, 2) * CORNER_UNIT, -0.4, 0.4))
        if np.abs(answer[:8]).max() < SETTLED:
            break
    is_plate, two_rows, covered = chance(answer[8:])
    return Outline(corners, float(is_plate), bool(two_rows > 0.5), bool(covered > 0.5))
