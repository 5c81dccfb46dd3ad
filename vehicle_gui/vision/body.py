"""A close look at one vehicle's body: front or rear, and its colour."""

from dataclasses import dataclass

import cv2
import numpy as np

from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.vehicles import COLOURS
from vehicle_gui.vision.networks import run, shares
from vehicle_gui.vision.plate_crops import SQUARE, rectified

BODY_SIZE = 128, 96
# JPEG leaves a trace of colour in an infrared picture, and so may a caption.
COLOURLESS_SPREAD, COLOURLESS_SHARE = 3, 0.97


@dataclass(frozen=True)
class Body:
    rear_logit: float
    colour: str
    colour_confidence: float


def body_corners(face: Box) -> np.ndarray:
    """The face with the bonnet or boot above it."""
    return np.add(face.centre, (0, -0.17 * face.w)) + SQUARE * (1.15, 0.92) * face.w


def look_at_body(image: np.ndarray, face: Box) -> Body:
    """The network gives the logit of a rear view, then one for each of `COLOURS`."""
    answer = run("body", rectified(image, body_corners(face), BODY_SIZE))[0]
    colours = shares(answer[1:])
    return Body(float(answer[0]), COLOURS[colours.argmax()], float(colours.max()))


def is_colourless(thumbnail: np.ndarray) -> bool:
    """True under infrared: whatever the brightness, the tint is the same."""
    chroma = cv2.cvtColor(thumbnail, cv2.COLOR_BGR2YCrCb)[..., 1:].reshape(-1, 2).astype(np.int16)
    spread = np.abs(chroma - np.median(chroma, axis=0)).max(1)
    return bool((spread < COLOURLESS_SPREAD).mean() > COLOURLESS_SHARE)
