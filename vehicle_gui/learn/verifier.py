"""Scores how alike two faces are, from their WNMF code, their colours and the network's features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from vehicle_gui.domain.signature import Signature
from vehicle_gui.domain.verifier import HogSettings, Method
from vehicle_gui.learn.whitening import Whitening, unit

Vectors = dict[str, np.ndarray]  # for each part of the score, one row to a face

# Shape alone scores a clone of the right model nearly as the vehicle itself. So colours that overlap
# less than a site's light can explain cost this much for each unit of shortfall, up to a limit.
REPAINT_SLOPE, REPAINT_MOST = 3.5, 0.3


def raw_vectors(signatures: Sequence[Signature], hog: HogSettings) -> Vectors:
    return {
        "wnmf": np.stack([signature.hog_at(hog) for signature in signatures]),
        "colour": np.stack([signature.colour for signature in signatures]),
        "network": np.stack([signature.network for signature in signatures]),
    }


@dataclass(frozen=True, eq=False)
class Bases:
    """What a fitted `WNMF` leaves behind, heaviest basis first."""

    components: np.ndarray  # (r, n)
    weights: np.ndarray  # (r,)
    projection: np.ndarray  # (n, r)
    loss_curve: np.ndarray


@dataclass(frozen=True, eq=False)
class Verifier:
    """A score is 0 for typical strangers and 1 for two typical visits of one vehicle."""

    weights: ClassVar[dict[str, float]] = {"wnmf": 0.42, "colour": 0.08, "network": 0.5}

    hog: HogSettings
    bases: Bases
    maps: dict[str, Whitening]  # that of "wnmf" takes a HOG through its code in one step
    gains: dict[str, float]  # for each method, from the weighted cosine to the score
    colour_floor: float = 0.0  # the least overlap of one vehicle's colour histograms

    def scores(self, a: Sequence[Signature], b: Sequence[Signature], method: Method = "all") -> np.ndarray:
        """(len(a), len(b))"""
        if not (len(a) and len(b)):
            return np.empty((len(a), len(b)), np.float32)
        left = self.part_vectors(a)
        return self.between(left, left if b is a else self.part_vectors(b), method)

    def parts(self, a: Signature, b: Signature) -> dict[str, float]:
        """What each part adds to the pair's score."""
        shares = self._shares(self.part_vectors([a]), self.part_vectors([b]), "all")
        return {name: share.item() for name, share in shares.items()}

    def between(self, left: Vectors, right: Vectors, method: Method = "all") -> np.ndarray:
        """`scores`, for faces whose `part_vectors` are at hand."""
        return np.sum(list(self._shares(left, right, method).values()), axis=0)

    def _shares(self, left: Vectors, right: Vectors, method: Method) -> Vectors:
        if method == "wnmf":
            return {"wnmf": self.gains[method] * (left["wnmf"] @ right["wnmf"].T)}
        # Colour is no evidence unless both faces have some; the other parts then take its weight.
        coloured = np.outer(left["colour"].any(1), right["colour"].any(1))
        gain = self.gains[method] / (1 - np.float32(self.weights["colour"]) * ~coloured)
        shares = {name: gain * weight * (left[name] @ right[name].T) for name, weight in self.weights.items()}
        shortfall = self.colour_floor - left["histogram"] @ right["histogram"].T
        shares["colour"] -= (
            self.gains[method] * coloured * np.clip(REPAINT_SLOPE * shortfall, 0, REPAINT_MOST)
        )
        return shares

    def part_vectors(self, signatures: Sequence[Signature]) -> Vectors:
        """Whitened unit rows for each part, and the colours as they are, under "histogram"."""
        raw = raw_vectors(signatures, self.hog)
        whitened = {name: self.maps[name].transform(rows) for name, rows in raw.items()}
        return whitened | {"histogram": unit(raw["colour"])}

    def embed(self, signatures: Sequence[Signature]) -> np.ndarray:
        """Unit rows whose dot products rank like the score."""
        vectors = self.part_vectors(signatures)
        return unit(np.hstack([weight**0.5 * vectors[name] for name, weight in self.weights.items()]))

    def hogs(self, signatures: Sequence[Signature]) -> np.ndarray:
        return raw_vectors(signatures, self.hog)["wnmf"]

    def codes(self, signatures: Sequence[Signature]) -> np.ndarray:
        """(m, r): how much of each basis is in each face."""
        return self.hogs(signatures) @ self.bases.projection

    def against_vehicle(self, face: Signature, visits: Sequence[Signature], method: Method = "all") -> float:
        """Method 2: the face against a known vehicle's mean code."""
        # The mean keeps its length, so that one threshold serves a vehicle seen often and one seen once.
        seen = self.part_vectors(visits)
        mean = {name: rows.sum(0, keepdims=True) / max(rows.any(1).sum(), 1) for name, rows in seen.items()}
        return self.between(self.part_vectors([face]), mean, method).item()
