"""Projecting, and laying textures on a picture."""

from dataclasses import dataclass
from functools import cache, cached_property
from math import cos, radians, sin

import cv2
import numpy as np
from numpy.typing import ArrayLike
from PIL import ImageFont

WIDTH, HEIGHT = 960, 640
_SUBPIXEL_BITS = 3


@dataclass(frozen=True)
class Lens:
    """A camera that looks at the origin from `distance`. Angles are degrees."""

    pitch: float
    yaw: float
    distance: float
    pixels_per_metre: float

    @cached_property
    def axes(self) -> np.ndarray:
        """Rows: right, down and forward."""
        pitch, yaw = radians(self.pitch), radians(self.yaw)
        right = np.array([cos(yaw), -sin(yaw), 0.0])
        forward = np.array([sin(yaw) * cos(pitch), cos(yaw) * cos(pitch), -sin(pitch)])
        return np.stack([right, np.cross(forward, right), forward])

    def project(self, points: np.ndarray) -> np.ndarray:
        """(..., 3) metres to (..., 2) pixels."""
        seen = points @ self.axes.T
        scale = self.pixels_per_metre * self.distance / (seen[..., 2:] + self.distance)
        return seen[..., :2] * scale + (WIDTH / 2, HEIGHT * 0.84)


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def fill(image: np.ndarray, outline: np.ndarray, colour: tuple[float, ...]) -> None:
    cv2.fillPoly(image, [_fixed(outline)], colour, cv2.LINE_AA, _SUBPIXEL_BITS)


def stroke(
    image: np.ndarray, path: np.ndarray, colour: tuple[float, ...], width: int, closed: bool = False
) -> None:
    cv2.polylines(image, [_fixed(path)], closed, colour, width, cv2.LINE_AA, _SUBPIXEL_BITS)


def _fixed(points: np.ndarray) -> np.ndarray:
    return np.round(np.asarray(points) * (1 << _SUBPIXEL_BITS)).astype(np.int32)


def rounded(corners: ArrayLike, share: float = 0.25) -> np.ndarray:
    """A polygon with its corners cut, twice over."""
    points = np.asarray(corners, float)
    for cut in (share, 0.25):
        step = np.roll(points, -1, axis=0) - points
        points = np.stack([points + cut * step, points + (1 - cut) * step], axis=1).reshape(-1, 2)
    return points


def oval(x: float, y: float, half_width: float, half_height: float, corners: int = 24) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.stack([x + half_width * np.sin(angles), y + half_height * np.cos(angles)], axis=1)


def clouds(rng: np.random.Generator, width: int, height: int, cell: float) -> np.ndarray:
    """Smooth noise of about unit size, in blobs of `cell` pixels."""
    coarse = rng.standard_normal((int(height / cell) + 2, int(width / cell) + 2), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def bounds(image: np.ndarray, points: np.ndarray, margin: int = 0) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of the points, within the image."""
    flat, size = points.reshape(-1, 2), image.shape[1::-1]
    left, top = np.clip(np.floor(flat.min(0)) - margin, 0, size).astype(int).tolist()
    right, bottom = np.clip(np.ceil(flat.max(0)) + margin, 0, size).astype(int).tolist()
    return left, top, right, bottom


def blend(image: np.ndarray, layer: np.ndarray, alpha: np.ndarray) -> None:
    weight = alpha.astype(np.float32) / 255
    image[:] = cv2.blendLinear(layer, image, weight, 1 - weight)


def lay(image: np.ndarray, texture: np.ndarray, grid: np.ndarray) -> None:
    """Lay a BGRA texture on a curved surface. `grid` (rows, columns, 2) says where even steps of it land."""
    left, top, right, bottom = bounds(image, grid, 1)
    size = right - left, bottom - top
    if min(size) < 4:
        return
    rows, columns = grid.shape[:2]
    height, width = texture.shape[:2]
    source = np.stack(np.meshgrid(np.linspace(0, width, columns), np.linspace(0, height, rows)), -1)
    centre, extent = grid.mean((0, 1)), np.ptp(grid, axis=(0, 1))

    def powers(points: np.ndarray) -> np.ndarray:
        x, y = ((points - centre) / extent).reshape(-1, 2).T
        return np.stack([x**0, x, y, x * x, x * y, y * y, x * x * x, x * x * y, (x * x) ** 2], 1)

    # A polynomial from pixels back to the texture is close enough, and far quicker than a mesh.
    fit = np.linalg.lstsq(powers(grid), source.reshape(-1, 2), rcond=None)[0]
    cells = (np.arange(48) + 0.5) / 48
    coarse = np.stack(np.meshgrid(left + cells * size[0], top + cells * size[1]), -1)
    back = cv2.resize((powers(coarse) @ fit).reshape(48, 48, 2).astype(np.float32), size)
    _blend_bgra(image[top:bottom, left:right], cv2.remap(texture, back, None, cv2.INTER_LINEAR))  # type: ignore[call-overload]


def lay_flat(image: np.ndarray, texture: np.ndarray, corners: np.ndarray) -> None:
    """Lay a BGRA texture exactly between four corners, clockwise from the top left."""
    left, top, right, bottom = bounds(image, corners, 1)
    if right > left and bottom > top:
        height, width = texture.shape[:2]
        source = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
        matrix = cv2.getPerspectiveTransform(source, (corners - (left, top) - 0.5).astype(np.float32))
        layer = cv2.warpPerspective(texture, matrix, (right - left, bottom - top))
        _blend_bgra(image[top:bottom, left:right], layer)


def _blend_bgra(image: np.ndarray, layer: np.ndarray) -> None:
    blend(image, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), layer[..., 3])
