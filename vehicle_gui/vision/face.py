"""Cuts the face out of a frame: aligned on the plate, with the plate blanked."""

from dataclasses import dataclass

import cv2
import numpy as np

from vehicle_gui.domain.geometry import Box, Corners
from vehicle_gui.domain.vehicles import Detection
from vehicle_gui.vision.plate_crops import SQUARE, rectified

FACE_SIZE = WIDTH, HEIGHT = 256, 160
BLANK = 128  # the grey of the plate, and of whatever lies outside the frame
PLATE_CENTRE = np.array([128.0, 112.0])
PLATE_WIDTHS = 3.5  # across a face whose plate has one row
# Squatter plates are narrower, but have much the same area in every country; so area sets their scale.
ONE_ROW_ASPECT = 3.3
# Without a plate the cut is too loose to accuse anyone by.
PLATELESS_QUALITY = 0.5
# The lamps, grille and badge tell vehicles apart; the corners show mostly road and bonnet.
_TELLING = np.outer(np.hanning(52)[2:42], np.hanning(80)[8:72])


@dataclass(frozen=True, eq=False)
class Face:
    image: np.ndarray  # BGR, of FACE_SIZE
    quality: float  # 0 to 1


def cut_face(image: np.ndarray, detection: Detection) -> Face:
    corners = detection.plate_corners
    to_frame = plate_alignment(corners) if corners else _box_alignment(detection.face_box)
    return warp_face(image, to_frame, corners, 1.0 if corners else PLATELESS_QUALITY)


def whole_face(image: np.ndarray, plate_corners: Corners | None) -> Face:
    """For a picture that is already a face."""
    height, width = image.shape[:2]
    return warp_face(image, np.array([[width / WIDTH, 0, 0], [0, height / HEIGHT, 0]]), plate_corners)


def plate_alignment(corners: Corners) -> np.ndarray:
    """The (2, 3) map from a face's pixels to the frame's."""
    top_left, top_right, bottom_right, bottom_left = points = np.array(corners, float)
    across = (top_right - top_left + bottom_right - bottom_left) / 2
    down = (bottom_left - top_left + bottom_right - top_right) / 2
    width, height = max(np.hypot(*across), 1.0), max(np.hypot(*down), 1.0)
    # A plate's short sides show the slant of an oblique view, but too roughly to follow all the way.
    down = down / height + np.array([-across[1], across[0]]) / width
    scale = PLATE_WIDTHS / WIDTH * max(width, np.sqrt(ONE_ROW_ASPECT * width * height))
    axes = scale * np.column_stack([across / width, down / max(np.hypot(*down), 1e-6)])
    return np.column_stack([axes, points.mean(0) - axes @ PLATE_CENTRE])


def _box_alignment(box: Box) -> np.ndarray:
    scale = max(box.w, 1.0) / WIDTH
    return np.array([[scale, 0, box.x], [0, scale, box.y + 0.75 * box.h - scale * PLATE_CENTRE[1]]])


def warp_face(image: np.ndarray, to_frame: np.ndarray, plate: Corners | None, trust: float = 1.0) -> Face:
    face = rectified(image, (SQUARE + 0.5) * FACE_SIZE @ to_frame[:, :2].T + to_frame[:, 2], FACE_SIZE)
    if plate:
        to_face = cv2.invertAffineTransform(to_frame)
        points = np.array(plate) @ to_face[:, :2].T + to_face[:, 2]
        # The margin takes in the plate's holder and the corners' error.
        first, last = np.rint([points.min(0) - (7, 5), points.max(0) + np.array([7, 5])]).astype(int).tolist()
        cv2.rectangle(face, first, last, (BLANK,) * 3, cv2.FILLED)
    return Face(face, trust * _quality(face, WIDTH * abs(np.linalg.det(to_frame[:, :2])) ** 0.5))


def shown(face: np.ndarray) -> np.ndarray:
    """1 where a face shows the vehicle, 0 on and beside its blanks. It may be grey, or have been a JPEG."""
    grey = cv2.inRange(face, (BLANK - 3,) * 4, (BLANK + 3,) * 4)
    blank = cv2.dilate(cv2.erode(grey, np.ones((9, 9), np.uint8)), np.ones((15, 15), np.uint8))
    return (blank == 0).astype(np.uint8)


def _quality(face: np.ndarray, source_width: float) -> float:
    """The share of the face that is in the frame and shows detail, marked down if it has few pixels."""
    grey = cv2.resize(cv2.cvtColor(face, cv2.COLOR_BGR2GRAY), (64, 40), interpolation=cv2.INTER_AREA)
    seen = shown(face)[2::4, 2::4]
    cover = np.vdot(seen, _TELLING) / _TELLING.sum() / 0.85
    edges = np.sort(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))[seen > 0])
    detail = edges[int(0.85 * len(edges))] if len(edges) else 0
    return float(
        min(cover, 1) * np.interp(detail, (6, 30), (0, 1)) * np.interp(source_width, (40, 130), (0, 1))
    )
