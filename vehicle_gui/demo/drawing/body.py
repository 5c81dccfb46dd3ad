"""A car's shell: rings of equal height, stacked from sill to roof and painted by what they reflect."""

import cv2
import numpy as np

from vehicle_gui.demo.drawing.canvas import blend, bounds, clouds, fill
from vehicle_gui.demo.drawing.cars import Design

SILL, LENGTH = 0.2, 4.2
# Rings of `Shell`, by number.
BONNET_EDGE, SCUTTLE, SCREEN_TOP = 5, 9, 12
_ACROSS = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 17))


class Shell:
    def __init__(self, design: Design) -> None:
        edge, roof, nose = design.bonnet, design.roof, design.nose
        belt = edge + 0.2
        # Height, front, back, share of the full width, and how far the corners sweep back.
        self._rings = np.array(
            [
                (SILL, 0.07, LENGTH, 0.96, 0.36),
                (SILL + 0.08, 0.02, LENGTH, 0.99, 0.38),
                (edge * 0.56, 0.00, LENGTH, 1.00, 0.40),
                (edge * 0.72, 0.02, LENGTH, 1.00, 0.40),
                (edge - 0.07, 0.06, LENGTH, 0.995, 0.42),
                (edge, 0.13, LENGTH, 0.985, 0.44),
                (edge + 0.06, 0.28, LENGTH, 0.97, 0.46),
                (edge + 0.12, nose * 0.52, LENGTH, 0.95, 0.46),
                (edge + 0.17, nose * 0.80, LENGTH, 0.925, 0.42),
                (belt, nose, LENGTH, 0.90, 0.36),
                (belt * 0.7 + roof * 0.3, nose + 0.22, LENGTH - 0.2, 0.85, 0.32),
                (belt * 0.4 + roof * 0.6, nose + 0.46, LENGTH - 0.4, 0.79, 0.28),
                (roof - 0.06, nose + 0.70, LENGTH - 0.6, 0.73, 0.24),
                (roof - 0.02, nose + 0.90, LENGTH - 0.7, 0.67, 0.22),
                (roof, nose + 1.20, LENGTH - 0.8, 0.52, 0.20),
                (roof + 0.015, nose + 1.60, LENGTH - 1.0, 0.02, 0.05),
            ]
        )
        self.half_width = design.half_width

    def _ring(self, ring: np.ndarray | float) -> list[np.ndarray]:
        numbers = np.arange(len(self._rings))
        return [np.asarray(np.interp(ring, numbers, column)) for column in self._rings.T]

    def ring_at(self, height: np.ndarray | float) -> np.ndarray:
        return np.asarray(np.interp(height, self._rings[:, 0], np.arange(len(self._rings))))

    def front(self, ring: np.ndarray | float, across: np.ndarray | float) -> np.ndarray:
        """Points on the side that faces forward. `across` runs from -1 to 1."""
        z, front, _, width, sweep = self._ring(ring)
        y = front + sweep * (1 - (1 - np.abs(across) ** 2.6) ** 0.5)
        return np.stack(np.broadcast_arrays(across * width * self.half_width, y, z), -1)

    def flank(self, ring: np.ndarray, along: np.ndarray, side: int) -> np.ndarray:
        """Points on the left (-1) or right (1) side. `along` runs from 0 to 1."""
        z, front, back, width, sweep = self._ring(ring)
        y = front + sweep + along * (back - front - sweep)
        return np.stack(np.broadcast_arrays(side * width * self.half_width, y, z), -1)

    def mesh(self) -> np.ndarray:
        """(rings, points, 3), from the left rear round the nose to the right rear."""
        steps = np.arange(0, len(self._rings) - 0.9, 0.5)[:, None]
        along = np.array([1.0, 0.5, 0.1])
        parts = self.flank(steps, along, -1), self.front(steps, _ACROSS), self.flank(steps, along[::-1], 1)
        return np.concatenate(parts, axis=1)


def paint_shell(
    image: np.ndarray, mesh: np.ndarray, pixels: np.ndarray, paint: np.ndarray, rng: np.random.Generator
) -> None:
    """`pixels` is the projected mesh."""
    left, top, right, bottom = bounds(image, pixels, 4)
    size = right - left, bottom - top
    if min(size) < 8:
        return
    local = pixels - (left, top)
    normals = np.cross(mesh[1:, 1:] - mesh[:-1, :-1], mesh[1:, :-1] - mesh[:-1, 1:])
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    # Where each facet looks on the paint's chart: across, and from straight up to down.
    chart = np.stack([128 + 120 * normals[..., 0], 81 * np.arccos(normals[..., 2])], -1)
    quads = np.stack([local[:-1, :-1], local[:-1, 1:], local[1:, 1:], local[1:, :-1]], 2)
    first, second = quads[..., 2, :] - quads[..., 0, :], quads[..., 3, :] - quads[..., 1, :]
    facing = first[..., 0] * second[..., 1] < first[..., 1] * second[..., 0]

    small = size[0] // 3, size[1] // 3
    looks = np.zeros((small[1], small[0], 3), np.float32)
    shrunk = np.round(quads[facing] * small / size).astype(np.int32)
    for quad, (u, v) in zip(shrunk, chart[facing].tolist(), strict=True):
        cv2.fillConvexPoly(looks, quad, (u, v, 1))
    smooth = cv2.GaussianBlur(looks, (0, 0), 2.0)
    where = smooth[..., :2] / (smooth[..., 2:] + 1e-6)
    where[..., 0] += 5 * clouds(rng, *small, 22)
    where[..., 1] += 1.6 * clouds(rng, *small, 12)
    shaded = cv2.remap(_chart(paint, rng), where / 4, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload]

    mask = np.zeros(size[::-1], np.uint8)
    for ring in range(0, len(local) - 2, 2):
        fill(mask, cv2.convexHull(local[ring : ring + 3].reshape(-1, 2).astype(np.float32))[:, 0], (255,))
    blend(image[top:bottom, left:right], cv2.resize(shaded, size), mask)


def _chart(paint: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The colour of glossy paint for each way that it can face."""
    across, down = np.meshgrid(np.linspace(-1, 1, 64), np.linspace(0, np.pi, 64))
    sun = rng.uniform(-0.7, 0.7)
    diffuse = 0.70 + 0.30 * np.cos(down) + 0.13 * sun * across - 0.20 * across**4
    skyline = 1.05 + 0.13 * clouds(rng, 64, 64, 5) - 0.35 * across**2
    sky = 1 / (1 + np.exp((down - skyline) * 14)) * (0.75 + 0.3 * clouds(rng, 64, 64, 4))
    glint = np.exp(-(((across - sun) / 0.25) ** 2) - ((down - 0.62) / 0.13) ** 2)
    mirror = (0.21 * sky + 0.4 * glint).clip(0, 1)[..., None]
    return np.clip(paint * diffuse[..., None] * (1 - mirror) + mirror * (255, 240, 228), 0, 255).astype(
        np.uint8
    )
