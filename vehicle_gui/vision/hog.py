"""The WNMF paper's histogram of oriented gradients: one histogram for each overlapping block."""

from functools import cache

import cv2
import numpy as np

from vehicle_gui.domain.verifier import PAPER_HOG, HogSettings
from vehicle_gui.vision.face import shown


@cache
def _pooling(settings: HogSettings, pixels: int) -> np.ndarray:
    """(blocks, pixels): each block's weights along one side. They taper, so a shift changes little."""
    centres = np.arange(settings.blocks) * (settings.block - settings.overlap) + settings.block / 2
    places = (np.arange(pixels) + 0.5) * settings.size / pixels
    weights = np.maximum(0, 1 - np.abs(places - centres[:, None]) / (0.7 * settings.block))
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


def hog(face: np.ndarray, settings: HogSettings = PAPER_HOG) -> np.ndarray:
    """Block rows x block columns x orientations, flat and not negative. Orientations span 360°."""
    # Gradients span two of the paper's N pixels: as telling as one, and a quarter of the work.
    size, bins = (settings.size // 2,) * 2, settings.orientations
    grey = cv2.resize(cv2.cvtColor(face, cv2.COLOR_BGR2GRAY), size, interpolation=cv2.INTER_AREA)
    seen = cv2.resize(shown(face), size, interpolation=cv2.INTER_NEAREST).astype(np.float32)
    light = np.sqrt(grey, dtype=np.float32)
    strength, angle = cv2.cartToPolar(*(cv2.Sobel(light, -1, x, 1 - x, ksize=1) for x in (1, 0)))
    place = angle.ravel() * np.float32(bins / (2 * np.pi))
    lower = place.astype(np.intp)
    strength = (strength * seen).ravel()
    upper_share = strength * (place - lower)
    votes, pixel = np.zeros((bins, place.size), np.float32), np.arange(place.size)
    votes[lower % bins, pixel] = strength - upper_share
    votes[(lower + 1) % bins, pixel] = upper_share
    pooling = _pooling(settings, size[0])
    blocks = (pooling @ votes.reshape(bins, *size) @ pooling.T).transpose(1, 2, 0)
    # One contrast for the whole face: block by block, reflections would weigh as much as the grille.
    contrast = blocks.mean() / max(seen.mean(), 0.01)
    return 0.5 * np.sqrt(blocks / (contrast + 0.01)).ravel()
