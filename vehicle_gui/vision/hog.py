"""The WNMF paper's histogram of oriented gradients: one histogram for each overlapping block."""

from functools import cache

import cv2
import numpy as np

from vehicle_gui.domain.verifier import PAPER_HOG, HogSettings

# Gradients are taken on this share of the paper's N pixels; a face has no more rows than that.
SAMPLING = 5 / 8
# A block is scaled by its own contrast, and by this share of the face's so that a flat one stays faint.
FACE_CONTRAST = 0.1


@cache
def _pooling(settings: HogSettings, pixels: int) -> np.ndarray:
    """(blocks, pixels): each block's weights along one side. They taper, so a shift changes little."""
    centres = np.arange(settings.blocks) * (settings.block - settings.overlap) + settings.block / 2
    places = (np.arange(pixels) + 0.5) * settings.size / pixels
    weights = np.maximum(0, 1 - np.abs(places - centres[:, None]) / (0.7 * settings.block))
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


@cache
def _directions(count: int) -> np.ndarray:
    angles = np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)


def hog(face: np.ndarray, seen: np.ndarray, settings: HogSettings = PAPER_HOG) -> np.ndarray:
    """Block rows x block columns x orientations, flat and not negative. Orientations span 360°.

    Only pixels where `seen` is 1 vote.
    """
    side = round(SAMPLING * settings.size)
    grey = cv2.resize(cv2.cvtColor(face, cv2.COLOR_BGR2GRAY), (side, side))
    seen = cv2.resize(seen, (side, side), interpolation=cv2.INTER_NEAREST)
    light = np.sqrt(grey, dtype=np.float32)
    gradients = np.stack([cv2.Sobel(light, -1, x, 1 - x, ksize=1) for x in (1, 0)]).reshape(2, -1)
    energy = gradients[0] ** 2 + gradients[1] ** 2
    # A pixel votes with its squared gradient, so that a vehicle's edges outweigh its reflections. The
    # vote goes to each orientation by a power of the cosine, which narrows as there are more of them.
    cosines = _directions(settings.orientations) @ (gradients / np.sqrt(energy + 1e-6))
    votes = cv2.pow(np.maximum(cosines, 0, out=cosines), settings.orientations // 2)
    votes *= energy * seen.ravel()
    pooling = _pooling(settings, side)
    blocks = (pooling @ votes.reshape(-1, side, side) @ pooling.T).transpose(1, 2, 0)
    overall = blocks.mean() / max(cv2.mean(seen)[0], 0.01)
    contrast = (1 - FACE_CONTRAST) * blocks.mean(2, keepdims=True) + FACE_CONTRAST * overall
    return 0.5 * np.sqrt(blocks / (contrast + 0.01)).ravel()
