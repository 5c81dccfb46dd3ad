"""Traces a verifier's vectors back to places on the face."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from vehicle_gui.domain.signature import NETWORK_CELLS, Signature
from vehicle_gui.domain.verifier import HogSettings
from vehicle_gui.learn.verifier import Verifier
from vehicle_gui.learn.whitening import Whitening

HEAT_SHAPE = (40, 64)  # rows and columns over the face


def _spreading(centres: NDArray, places: int) -> NDArray:
    """(places, cells): shares each cell's value among the places around its centre (0 to 1)."""
    distance = (np.arange(places)[:, None] + 0.5) / places - centres
    near = np.exp(-0.5 * (distance * len(centres) / 0.55) ** 2)
    return near / near.sum(axis=1, keepdims=True)


def over_face(hogs: NDArray, settings: HogSettings) -> NDArray:
    """(..., n) -> (..., *HEAT_SHAPE): orientations summed, and each block put where it was taken."""
    side = settings.blocks
    blocks = hogs.reshape(*hogs.shape[:-1], side, side, -1).sum(axis=-1)
    centres = (np.arange(side) * (settings.block - settings.overlap) + settings.block / 2) / settings.size
    down, across = (_spreading(centres, places) for places in HEAT_SHAPE)
    return down @ blocks @ across.T


def shares(whitening: Whitening, first: NDArray, second: NDArray) -> NDArray:
    """(pairs, n): each feature's share of 1 − cosine between the whitened vectors. A row sums to just that.

    The map from HOG to whitened code runs through the bases, so this hands each basis its share of the
    disagreement and projects it back. A feature on which the faces agree gets none.
    """
    a, b = ((features - whitening.mean) @ whitening.matrix for features in (first, second))
    length_a, length_b = (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12 for vectors in (a, b))
    return (first - second) * ((a / length_a - b / length_b) @ whitening.matrix.T) / (length_a + length_b)


def wnmf_disagreement(verifier: Verifier, first: Sequence[Signature], second: Sequence[Signature]) -> NDArray:
    """Where the WNMF codes of the pairs differ on average. The map's mean is about 1 − cosine."""
    lost = shares(verifier.maps["wnmf"], verifier.hogs(first), verifier.hogs(second)).mean(axis=0)
    return over_face(lost, verifier.hog) * verifier.hog.blocks**2


def disagreement(verifier: Verifier, a: Signature, b: Signature) -> NDArray:
    """Where two faces differ. The map's mean is about what edges and network take off a perfect score.

    Colour is a histogram of the whole face, and so has no place.
    """
    edges = np.maximum(wnmf_disagreement(verifier, [a], [b]), 0)
    cells = shares(verifier.maps["network"], a.network[None], b.network[None])
    cells = np.maximum(cells.reshape(*NETWORK_CELLS, -1).sum(axis=-1), 0) * np.prod(NETWORK_CELLS)
    down, across = (
        _spreading((np.arange(count) + 0.5) / count, places)
        for count, places in zip(NETWORK_CELLS, HEAT_SHAPE, strict=True)
    )
    lost = verifier.weights["wnmf"] * edges + verifier.weights["network"] * (down @ cells @ across.T)
    return verifier.gains["all"] * lost
