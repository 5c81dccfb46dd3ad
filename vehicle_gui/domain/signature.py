"""The vectors kept for a face."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from vehicle_gui.domain.verifier import PAPER_HOG, HogSettings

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
    # HOGs at other settings than the paper's. Never stored: they are taken from the face when needed.
    other_hogs: dict[HogSettings, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in "hog", "colour", "network":
            object.__setattr__(self, name, np.asarray(getattr(self, name), "<f2").astype(np.float32))

    def hog_at(self, settings: HogSettings) -> np.ndarray:
        return self.hog if settings == PAPER_HOG else self.other_hogs[settings]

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
