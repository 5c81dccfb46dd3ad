"""Training pictures of one plate and its surroundings, real or drawn onto a real vehicle."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from training.augment import tilt
from training.drawn_plates import any_colour, draw_plate, lettering, mount, paint_out, stamp
from training.labels import PhotoLabel
from training.scenes import photograph
from vehicle_gui.vision.plate_crops import SQUARE, in_frame, plate_size


@dataclass
class Patch:
    image: np.ndarray
    corners: np.ndarray
    text: str | None  # None where it is not known, empty where there is none
    two_rows: bool
    is_plate: bool = True
    covered: bool = False
    drawn: bool = False


def cut_patch(photo: PhotoLabel, dice: Random, drawn_share: float, other_share: float) -> Patch:
    """`other_share` of the patches show something other than a plate."""
    vehicle, source = dice.choice([v for v in photo.vehicles if v.corners]), photograph(photo.path)
    corners, other = np.array(vehicle.corners), dice.random() < other_share
    drawn = not other and not vehicle.covered and dice.random() < drawn_share
    width, height = plate_size(corners)
    elsewhere = other and dice.random() < 0.8
    if elsewhere:
        spot = np.array([dice.uniform(0.1, 0.9), dice.uniform(0.05, 0.98)]) * source.shape[1::-1]
        elsewhere = not any(
            np.all(np.abs(spot - np.mean(v.corners, 0)) < 1.2 * np.ptp(v.corners, axis=0))
            for v in photo.vehicles
            if v.corners
        )
        corners = corners + elsewhere * (spot - corners.mean(0))
    # From the smallest plate that can be read to more than the networks look at.
    scale = np.exp(dice.uniform(np.log(27), np.log(80))) / np.sqrt(width * height)
    scale = scale if drawn else min(max(scale, 36 / np.sqrt(width * height)), 1.2)
    side = int(np.sqrt(width * height) * scale * 4)
    size = np.array([side, side * 3 // 4])
    linear = tilt(dice)
    origin = np.maximum(corners.mean(0) - 0.6 * side / scale, 0).astype(int)
    around = source[
        origin[1] : origin[1] + int(1.2 * side / scale), origin[0] : origin[0] + int(1.2 * side / scale)
    ]
    around = cv2.resize(
        around, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    )
    corners = (corners - origin) * scale @ linear.T
    shift = size / 2 - corners.mean(0)
    image = cv2.warpAffine(around, np.column_stack([linear, shift]), size, borderValue=(128, 128, 128))
    patch = Patch(
        image, corners + shift, "" if photo.collection == "fronts" else vehicle.text, vehicle.two_rows
    )
    if vehicle.covered:  # its label spells characters that the picture does not show
        patch.text, patch.covered = None, True
    if drawn:
        plate = draw_plate(dice)
        patch = Patch(image, mount(image, plate, patch.corners, dice), plate.text, plate.two_rows, drawn=True)
        patch.image = cv2.GaussianBlur(image, (5, 5), dice.uniform(0.3, 0.8))
    elif other:
        if not elsewhere:
            paint_out(image, patch.corners)
        patch.text, patch.is_plate = "", False
        if dice.random() < 0.3:
            sides = np.concatenate([patch.corners.min(0) / size, patch.corners.max(0) / size])
            stamp(image, lettering(dice), sides, dice.choice(((255,) * 3, (0,) * 3, any_colour(dice))))
            patch.text = None
    return patch


def cover(patch: Patch, dice: Random) -> None:
    """Lays a barrier arm or the frame's edge over the plate, or only beside it."""
    hides, mirror, shown = dice.random() < 0.65, (dice.choice((-1, 1)), dice.choice((-1, 1))), SQUARE
    if dice.random() < 0.7:
        inner = -dice.uniform(0.0, 0.36) if hides else -dice.uniform(0.52, 0.7)
        top, bottom = -dice.uniform(0.1, 1.2), dice.uniform(0.3, 1.2)
        bar = np.array([[-2, top], [inner, top], [inner + dice.uniform(-0.02, 0.02), bottom], [-2, bottom]])
        # A detector takes what is left for the whole plate, so the outliner starts from that.
        shown = np.column_stack([mirror[0] * np.maximum(mirror[0] * SQUARE[:, 0], inner), SQUARE[:, 1]])
    else:
        inner = dice.uniform(-0.1, 0.1) if hides else dice.uniform(0.42, 0.8)
        end = dice.choice((2, dice.random() - 0.2))
        bar = np.array([[-2, inner], [end, inner], [end, inner + 0.9], [-2, inner + 0.9]])
    colour = dice.choice(((128,) * 3, (240,) * 3, (dice.randint(170, 255),) * 3, (20,) * 3, any_colour(dice)))
    points = in_frame(patch.corners, bar * mirror).round().astype(np.int32)
    cv2.fillConvexPoly(patch.image, points, colour, cv2.LINE_AA)
    if dice.random() < 0.5:  # an arm's end cap and shadow look much like a plate's own rim
        shade, thickness = (dice.randint(0, 70),) * 3, plate_size(patch.corners)[0] * dice.uniform(0.02, 0.07)
        cv2.polylines(patch.image, [points[1 : dice.choice((3, 4))]], False, shade, round(thickness) + 1)
    patch.corners, patch.covered = in_frame(patch.corners, shown), hides or patch.covered


def jittered(corners: np.ndarray, dice: Random, spread: float) -> np.ndarray:
    """Corners as a detector would find them: off by about `spread` of the plate's width."""
    normal = np.array([dice.gauss(0, spread) for _ in range(6)])
    error = np.array([[1 + 1.4 * normal[0], 1.0 * normal[1]], [3.0 * normal[2], 1 + 2.0 * normal[3]]])
    return in_frame(corners, SQUARE @ error.T + normal[4:] * (0.9, 1.6))
