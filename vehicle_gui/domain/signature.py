"""The vectors kept for a face."""

from dataclasses import dataclass
from typing import Self

import numpy as np

# Raise this whenever the same picture would get other vectors: the face's cut, the HOG or the network.
EXTRACTOR = 1
# The least face quality that is judged. A poorer face is "not comparable", never a suspect.
COMPARABLE = 0.25
# `Signature.network` is this many rows and columns of cells over the face, each cell's channels together.
NETWORK_CELLS = (3, 4)


@dataclass(frozen=True, eq=False)
class Signature:
    """Three float32 vectors, held to the 16 bits that are stored so that storing changes no score."""

    hog: np.ndarray  # block rows x block columns x orientations, flat; zero in blocks that are hidden
    colour: np.ndarray  # all zero for a face without colour, such as one under infrared
    network: np.ndarray

    def __post_init__(self) -> None:
        for name in "hog", "colour", "network":
            object.__setattr__(self, name, np.asarray(getattr(self, name), "<f2").astype(np.float32))

    def to_bytes(self) -> bytes:
        lengths = np.array([len(self.hog), len(self.colour)], "<u2")
        return (
            lengths.tobytes() + np.concatenate([self.hog, self.colour, self.network]).astype("<f2").tobytes()
        )

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        hog, colour = np.frombuffer(data, "<u2", 2).tolist()
        values = np.frombuffer(data, "<f2", offset=4)
        return cls(values[:hog], values[hog : hog + colour], values[hog + colour :])
