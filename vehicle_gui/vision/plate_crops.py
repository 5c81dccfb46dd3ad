"""Cuts a plate out of a frame, rectified, in the forms that the networks were trained on."""

import cv2
import numpy as np

from vehicle_gui.vision.images import halved

SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
CONTEXT_SIZE, CONTEXT_REACH = (96, 48), (1.5, 2.0)
LINE_SIZE, LINE_REACH = (160, 48), (1.06, 1.08)


def plate_size(corners: np.ndarray) -> tuple[float, float]:
    along, down = (corners[[1, 3]] + corners[2] - corners[0] - corners[[3, 1]]) / 2
    return float(np.hypot(*along)), float(np.hypot(*down))


def in_frame(corners: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Where points of the unit `SQUARE` lie, if the square is the plate at `corners`."""
    warp = cv2.getPerspectiveTransform(SQUARE.astype(np.float32), corners.astype(np.float32))
    return cv2.perspectiveTransform(points[None], warp)[0]


def rectified(image: np.ndarray, corners: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """The quadrilateral at `corners` as an upright picture; grey where it leaves the frame."""
    width, height = plate_size(corners)
    # A warp only samples, so a large source is first averaged down to about the size wanted.
    excess = min(width / size[0], height / size[1])
    if excess >= 1.5:
        left, top = np.maximum(corners.min(0) - 2 * excess, 0).astype(int)
        right, bottom = np.maximum(corners.max(0) + 2 * excess, 0).astype(int)
        if (part := image[top:bottom, left:right]).size:
            image, corners = part, corners - (left, top)
        while excess >= 1.5 and min(image.shape[:2]) >= 2:
            image, corners, excess = halved(image), corners / 2, excess / 2
    to_frame = cv2.getPerspectiveTransform(
        ((SQUARE + 0.5) * size - 0.5).astype(np.float32), (corners - 0.5).astype(np.float32)
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, to_frame, size, flags=flags, borderValue=(128, 128, 128))


def stretched(crop: np.ndarray) -> np.ndarray:
    """Fills the range of brightness, so that night and glare look like day."""
    return cv2.normalize(crop, np.empty_like(crop), 0, 255, cv2.NORM_MINMAX)


def context_crop(image: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The plate with its surroundings, for finding its exact corners."""
    return stretched(rectified(image, in_frame(corners, SQUARE * CONTEXT_REACH), CONTEXT_SIZE))


def line_crop(image: np.ndarray, corners: np.ndarray, two_rows: bool) -> np.ndarray:
    """The plate's text as one line: two rows are laid side by side."""
    whole = SQUARE * LINE_REACH
    if not two_rows:
        return stretched(rectified(image, in_frame(corners, whole), LINE_SIZE))
    # The halves overlap, since the rows seldom part exactly in the middle.
    halves = [in_frame(corners, whole * (1, 0.56) + (0, shift)) for shift in (-0.23, 0.23)]
    return stretched(
        np.hstack([rectified(image, half, (LINE_SIZE[0] // 2, LINE_SIZE[1])) for half in halves])
    )


def portrait(image: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """The plate in its own proportions, for an operator to read."""
    width, height = plate_size(corners)
    aspect = float(np.clip(width / max(height, 1.0), 1, 6))
    size = round(100 * aspect**0.5), round(100 / aspect**0.5)
    return rectified(image, in_frame(corners, SQUARE * (1.1, 1.2)), size)
