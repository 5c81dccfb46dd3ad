"""Keypoints by KAZE, FAST, BRISK or SURF, and a 36-value HOG at each."""

import threading
from functools import cache

import cv2
import numpy as np

BINS = 9
CELL = 8  # pixels; a descriptor is the 2 x 2 cells that meet at its keypoint
STEP = 2  # cells are summed from squares of this many pixels

_made = threading.local()  # OpenCV's detectors are slow to make, and not safe to share


def detect(grey: np.ndarray, detector: str, sensitive: bool = False) -> np.ndarray:
    """(n, 2) x and y. `sensitive` also finds the faint corners of a dark car."""
    if detector == "surf":
        return _surf(grey, 20 if sensitive else 100)
    name = f"{detector}{sensitive}"
    if not hasattr(_made, name):
        make = {
            "fast": lambda: cv2.FastFeatureDetector.create(8 if sensitive else 20),
            "kaze": lambda: cv2.KAZE.create(threshold=0.0002 if sensitive else 0.001, upright=True),
            "brisk": lambda: cv2.BRISK.create(12 if sensitive else 30),
        }
        setattr(_made, name, make[detector]())
    found = getattr(_made, name).detect(grey)
    return np.asarray(cv2.KeyPoint.convert(found), np.float32).reshape(-1, 2)


def _surf(grey: np.ndarray, threshold: float) -> np.ndarray:
    """SURF's detector: peaks, in place and scale, of a box-filter determinant of the Hessian.

    OpenCV's wheels leave SURF out.
    """
    margin = 30
    sums = cv2.integral(np.pad(grey, margin, "symmetric")).astype(np.float64)
    height, width = grey.shape

    def box(top: int, left: int, rows: int, columns: int) -> np.ndarray:
        def corner(y: int, x: int) -> np.ndarray:
            return sums[margin + y : margin + y + height, margin + x : margin + x + width]

        bottom, right = top + rows, left + columns
        return corner(bottom, right) - corner(top, right) - corner(bottom, left) + corner(top, left)

    def response(size: int) -> np.ndarray:
        lobe, half = size // 3, size // 2
        wide = 2 * lobe - 1
        xx = box(1 - lobe, -half, wide, size) - 3 * box(1 - lobe, -(lobe // 2), wide, lobe)
        yy = box(-half, 1 - lobe, size, wide) - 3 * box(-(lobe // 2), 1 - lobe, lobe, wide)
        xy = (
            box(-lobe, -lobe, lobe, lobe)
            + box(1, 1, lobe, lobe)
            - box(-lobe, 1, lobe, lobe)
            - box(1, -lobe, lobe, lobe)
        )
        return ((xx * yy - (0.9 * xy) ** 2) / size**4).astype(np.float32)

    scales = np.stack([response(size) for size in (9, 15, 21, 27, 39, 51)])
    nearby = np.stack([cv2.dilate(scale, np.ones((3, 3), np.uint8)) for scale in scales])
    highest = np.maximum.reduce([nearby[:-2], nearby[1:-1], nearby[2:]])
    _, y, x = np.nonzero((scales[1:-1] == highest) & (highest > threshold))
    return np.column_stack([x, y]).astype(np.float32)


def cell_histograms(grey: np.ndarray, shown: np.ndarray | None = None) -> np.ndarray:
    """(rows + 1, columns + 1, 9): the orientations in the cell centred on every second pixel."""
    height, width = grey.shape
    across, down = (cv2.Sobel(grey, cv2.CV_32F, x, 1 - x, ksize=1) for x in (1, 0))
    strength, angle = cv2.cartToPolar(across, down)
    if shown is not None:
        strength *= shown
    # Bin 0 is centred on 0 degrees; a gradient votes for the two nearest bins.
    place = angle.ravel() * np.float32(BINS / np.pi)
    lower = place.astype(np.intp)
    upper_share = strength.ravel() * (place - lower.astype(np.float32))
    rows, columns = height // STEP + 1, width // STEP + 1
    square = _squares(height, width)
    votes = np.bincount(square + _BIN[lower], strength.ravel() - upper_share, rows * columns * BINS)
    votes += np.bincount(square + _BIN[lower + 1], upper_share, rows * columns * BINS)
    squares = votes.astype(np.float32).reshape(rows, columns, BINS)
    return cv2.boxFilter(squares, -1, (CELL // STEP,) * 2, normalize=False, borderType=cv2.BORDER_CONSTANT)


_BIN = np.arange(2 * BINS + 2) % BINS


@cache
def _squares(height: int, width: int) -> np.ndarray:
    y, x = np.mgrid[:height, :width] // STEP
    return ((y * (width // STEP + 1) + x) * BINS).ravel()


def describe_points(cells: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(n, 36) unit vectors, clipped as Dalal and Triggs do."""
    reach = CELL // STEP // 2
    x, y = np.rint(points / STEP).astype(np.intp).T
    rows = np.clip(y[:, None] + [-reach, -reach, reach, reach], 0, cells.shape[0] - 1)
    columns = np.clip(x[:, None] + [-reach, reach, -reach, reach], 0, cells.shape[1] - 1)
    blocks = cells[rows, columns].reshape(len(points), 4 * BINS)
    return unit_rows(np.minimum(unit_rows(blocks), 0.3))


def unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.sqrt(np.einsum("ij,ij->i", rows, rows) + np.float32(1e-6))[:, None]
