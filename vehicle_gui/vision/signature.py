"""Describes a face three ways: its edges, its colours, and by a small network."""

from dataclasses import replace

import cv2
import numpy as np

from vehicle_gui.domain.signature import Signature
from vehicle_gui.domain.verifier import HogSettings
from vehicle_gui.vision.face import HEIGHT, WIDTH, Face, shown
from vehicle_gui.vision.hog import hog
from vehicle_gui.vision.networks import run

NETWORK_SIZE = (192, 120)
_STEP = 4  # between the pixels whose colours are counted


def _soft_bins(*centres: int) -> np.ndarray:
    """(256, bins): a value is shared between the two nearest centres, so that light moves it smoothly."""
    return np.stack(
        [np.interp(range(256), centres, one) for one in np.eye(len(centres))], 1, dtype=np.float32
    )


_LIGHTNESS = _soft_bins(10, 80, 160, 245)
_TINT = _soft_bins(100, 120, 128, 136, 156)  # Lab's a and b: most paint is nearly grey
# Paint is likeliest above the plate; the corners show road.
_PAINT = np.outer(
    np.exp(-0.5 * ((np.arange(0, HEIGHT, _STEP) - 44) / 52) ** 2),
    np.exp(-0.5 * ((np.arange(0, WIDTH, _STEP) - 128) / 60) ** 2),
).astype(np.float32)


def describe(face: Face) -> Signature:
    features, seen = run("face", cv2.resize(face.image, NETWORK_SIZE))[0], shown(face.image)
    return Signature(hog(face.image, seen), colour_histogram(face.image, seen), features)


def with_hog(signature: Signature, face: np.ndarray, settings: HogSettings) -> Signature:
    """The signature, ready for a verifier whose HOG has these settings."""
    return replace(signature, other_hogs={settings: hog(face, shown(face), settings)})


def colour_histogram(face: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Square roots of the shares of a Lab histogram; all zero if the face has no colour at all."""
    lab = cv2.cvtColor(face[::_STEP, ::_STEP], cv2.COLOR_BGR2Lab)
    lightness, a, b = lab.reshape(-1, 3).T.astype(np.intp)
    tints = (_TINT.take(a, 0)[:, :, None] * _TINT.take(b, 0)[:, None]).reshape(len(a), -1)
    weights = (_PAINT * seen[::_STEP, ::_STEP]).reshape(-1, 1)
    counts = ((_LIGHTNESS.take(lightness, 0) * weights).T @ tints).ravel()
    coloured = min(a.min(), b.min()) < 126 or max(a.max(), b.max()) > 130
    return np.sqrt(counts / max(counts.sum(), 1)) * coloured
