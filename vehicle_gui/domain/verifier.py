"""What an operator can set on the verifier, and the record of each calibration."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Self, get_args

from vehicle_gui.domain.errors import UserError

Method = Literal["all", "wnmf"]
TargetKind = Literal["false-alarms", "equal-error", "best-separation", "cases-per-day", "threshold"]
MAX_HOG_LENGTH = 4000


def _check(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise UserError(f"{name} must be from {least:g} to {most:g}, not {value:g}.")


@dataclass(frozen=True)
class HogSettings:
    """The paper's N, M, T and t."""

    size: int = 256
    block: int = 32
    overlap: int = 8
    orientations: int = 8

    def __post_init__(self) -> None:
        _check("The HOG's face size N", self.size, 32, 512)
        _check("The HOG's block size M", self.block, 4, self.size)
        _check("The HOG's overlap T", self.overlap, 0, self.block - 1)
        _check("The HOG's number of orientations t", self.orientations, 2, 36)
        _check("The HOG's length, blocks times orientations,", self.length, 2, MAX_HOG_LENGTH)

    @property
    def blocks(self) -> int:
        """Along each side: the square root of Eq. 1."""
        return (self.size - self.block) // (self.block - self.overlap) + 1

    @property
    def length(self) -> int:
        return self.blocks**2 * self.orientations


PAPER_HOG = HogSettings()


@dataclass(frozen=True)
class Parameters:
    """What the WNMF bases are fitted with. `norm` is that of the penalty on their weights."""

    r: int = 320
    alpha: float = 0.1
    beta: float = 1.0
    norm: int = 2
    hog: HogSettings = PAPER_HOG

    def __post_init__(self) -> None:
        _check("The number of bases r", self.r, 2, self.hog.length)
        _check("α", self.alpha, 0, 1000)
        _check("β", self.beta, 0, 1000)
        _check("The norm", self.norm, 1, 2)

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`."""
        fields: dict[str, Any] = values | {"hog": HogSettings(**values["hog"])}
        return cls(**fields)


@dataclass(frozen=True)
class Target:
    """The operator's wish, which each version turns into a threshold.

    `value` is a share of repeat plates, a number of cases a day, or a threshold; the other kinds ignore it.
    """

    kind: TargetKind = "false-alarms"
    value: float = 0.01

    def __post_init__(self) -> None:
        if self.kind not in get_args(TargetKind):
            raise UserError(f"The target must be one of {', '.join(get_args(TargetKind))}, not {self.kind}.")
        limits = {"false-alarms": (0.0001, 0.5), "cases-per-day": (0.001, 1e6), "threshold": (-100, 100)}
        if self.kind in limits:
            _check(f"The target for {self.kind}", self.value, *limits[self.kind])


@dataclass(frozen=True)
class Version:
    """One calibration. Version 0 is the shipped one."""

    version: int
    time: datetime | None
    why: str
    plates: int
    faces: int
    equal_error_rate: float | None  # cross-fitted, on the sample that it was fitted to
    parameters: Parameters
    active: bool
