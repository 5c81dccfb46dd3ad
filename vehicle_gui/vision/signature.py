"""Describes a face three ways: its edges, its colours, and by a small network."""

from dataclasses import replace

import cv2
import numpy as np

from vehicle_gui.domain.signature import Signature
from vehicle_gui.domain.verifier import HogSettings
from vehicle_gui.vision.face import Face, shown
from vehicle_gui.vision.hog import hog
from vehicle_gui.vision.networks import run

NETWORK_SIZE = (192, 120)
COLOUR_BINS = (4, 5, 5)
# Most paint is nearly grey, so the bins of Lab's a and b are narrowest there.
_LAB_BINS = np.stack(
    [
        np.digitize(np.arange(256), edges)
        for edges in ((50, 110, 180), (112, 124, 133, 145), (112, 124, 133, 145))
    ],
    1,
).astype(np.uint8)[:, None]


def describe(face: Face) -> Signature:
    small = cv2.resize(face.image, NETWORK_SIZE, interpolation=cv2.INTER_LINEAR)
    features = run("face", small)[0]
    return Signature(hog(face.image), colour_histogram(face.image), features.ravel())


def with_hog(signature: Signature, face: np.ndarray, settings: HogSettings) -> Signature:
    """The signature, ready for a verifier whose HOG has these settings."""
    return replace(signature, other_hogs={settings: hog(face, settings)})


def colour_histogram(face: np.ndarray) -> np.ndarray:
    """Square roots of the shares of a Lab histogram; all zero if the face has no colour at all."""
    small, seen = face[::4, ::4], shown(face)[::4, ::4]
    if np.ptp(small, axis=2).max() <= 4:
        return np.zeros(np.prod(COLOUR_BINS), np.float32)
    binned = cv2.LUT(cv2.cvtColor(small, cv2.COLOR_BGR2Lab), _LAB_BINS)
    ranges = [end for count in COLOUR_BINS for end in (0, count)]
    counts = cv2.calcHist([binned], [0, 1, 2], np.ascontiguousarray(seen), COLOUR_BINS, ranges).ravel()
    return np.sqrt(counts / max(counts.sum(), 1))
