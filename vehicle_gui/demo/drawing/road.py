"""An empty two-lane road, with its kerbs, verges and posts."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vehicle_gui.demo.drawing.canvas import HEIGHT, WIDTH, Lens, clouds, fill, oval, stroke

LANE = 2.5
# The ground is drawn from above, then seen through the lens.
_LEFT, _RIGHT, _NEAR, _FAR = -9.0, 9.0, -3.0, 24.0
_SCALE = 36  # pixels per metre


@lru_cache(maxsize=8)
def empty_road(lens: Lens, seed: int, kerbs: tuple[float, float]) -> np.ndarray:
    """Do not draw on the result: it is shared."""
    rng = np.random.default_rng(seed)
    ground = _ground(seed, kerbs)
    patch = np.array([(-1, 0, 0), (1, 0, 0), (1, 4, 0), (-1, 4, 0)], float)
    matrix = cv2.getPerspectiveTransform(_from_above(patch[:, :2]), lens.project(patch).astype(np.float32))
    image = cv2.warpPerspective(ground, matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)
    grit = cv2.cvtColor(1 + 0.05 * clouds(rng, WIDTH, HEIGHT, 1.7), cv2.COLOR_GRAY2BGR)
    image = cv2.multiply(image, grit, dtype=cv2.CV_8U)
    for x in (kerbs[0] - 0.45, kerbs[1] + 0.45):
        for y in np.arange(12.0, -1, -2.2) + rng.uniform(0, 1):
            foot, band, neck, top, shadow = lens.project(
                np.array([(x, y, 0), (x, y, 0.62), (x, y, 0.72), (x, y, 0.85), (x + 0.3, y + 0.3, 0)])
            )
            width = max(2, round((foot[1] - top[1]) / 10))
            stroke(image, np.stack([foot, shadow]), (70, 72, 72), width // 2)
            stroke(image, np.stack([foot, top]), (46, 44, 42), width)
            stroke(image, np.stack([foot, top]) - (width / 5, 0), (84, 80, 76), max(1, width // 4))
            stroke(image, np.stack([band, neck]), (190, 196, 200), width - 1)
    return image


def _from_above(points: ArrayLike) -> np.ndarray:
    return ((np.asarray(points) - (_LEFT, _NEAR)) * _SCALE).astype(np.float32)


@lru_cache(maxsize=16)
def _ground(seed: int, kerbs: tuple[float, float]) -> np.ndarray:
    rng = np.random.default_rng(seed)
    width, height = round((_RIGHT - _LEFT) * _SCALE), round((_FAR - _NEAR) * _SCALE)
    tar = rng.uniform(84, 128) + rng.uniform(-1, 3) * np.array([1, 0, -1])
    ground = np.full((height, width, 3), tar, np.uint8)

    def strip(left: float, right: float, colour: ArrayLike, near: float = _NEAR, far: float = _FAR) -> None:
        corners = _from_above([(left, near), (right, near), (right, far), (left, far)])
        fill(ground, corners, tuple(np.asarray(colour, float)))

    for _ in range(5):
        x, y = rng.uniform(*kerbs), rng.uniform(-1, 12)
        strip(x, x + rng.uniform(0.4, 1.2), tar * rng.uniform(0.85, 1.08), y, y + rng.uniform(0.6, 3))
        crack = np.cumsum(rng.normal((0, 0.1), 0.08, (20, 2)), axis=0) + np.array([rng.uniform(*kerbs), y])
        stroke(ground, _from_above(crack), tuple(tar * 0.74), 1)
    fill(ground, _from_above(oval(rng.uniform(*kerbs), rng.uniform(0, 5), 0.3, 0.3)), tuple(tar * 0.62))
    for x in np.arange(kerbs[0] + LANE + 0.3, kerbs[1] - 1, LANE):
        for y in np.arange(_NEAR, _FAR, 3.5):
            strip(x - 0.05, x + 0.05, (205, 208, 208), y, y + 2)
    line = (70, 180, 205) if rng.random() < 0.5 else (200, 204, 204)
    for kerb, out in zip(kerbs, (-1, 1), strict=True):
        strip(kerb - out * 0.3, kerb - out * 0.22, line)
        strip(kerb, out * 9, (58, 98, 82))
        strip(kerb - out * 0.04, kerb + out * 1.4, tar * 0.55)
        for y in np.arange(_NEAR, _FAR, 0.6):
            strip(kerb + out * 0.03, kerb + out * 0.15, np.full(3, rng.uniform(160, 185)), y, y + 0.56)
            for slab in (0.2, 0.8):
                colour = np.array([132, 142, 150]) * rng.uniform(0.92, 1.08)
                strip(kerb + out * slab, kerb + out * (slab + 0.56), colour, y, y + 0.55)
    wear = 1 + 0.04 * clouds(rng, width, height, 40) + 0.03 * clouds(rng, width, height, 5)
    tracks = cv2.resize(clouds(rng, width, 8, 12), (width, height))
    leaves = clouds(rng, width, height, 110) + 0.4 * clouds(rng, width, height, 9)
    light = (wear + 0.04 * tracks) * (1 - 0.3 * np.clip((leaves - 0.7) * 3, 0, 1))
    return cv2.multiply(ground, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR), dtype=cv2.CV_8U)
