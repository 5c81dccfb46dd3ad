"""Passages, the findings that rules draw from them, cases, verdicts and alerts."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, Self, get_args

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.sightings import Sighting

FindingKind = Literal["appearance", "make-model", "registry", "travel", "watchlist"]
VerdictKind = Literal["clone", "same-vehicle", "misread", "legitimate", "unclear"]
# `proposed`: a doubtful read that is probably another plate. It accuses nobody and is not queued.
# `withdrawn`: its evidence went away before anyone settled it.
CaseStatus = Literal["open", "proposed", "settled", "withdrawn"]
Route = tuple[int, int, date]  # two camera ids, the lower first, and a day

FINDING_KINDS: tuple[FindingKind, ...] = get_args(FindingKind)
VERDICT_KINDS: tuple[VerdictKind, ...] = get_args(VerdictKind)
# These say what a vehicle is, so a verdict on one holds for the vehicle's later passages too.
# The others are about one event.
VEHICLE_FINDINGS: frozenset[FindingKind] = frozenset({"appearance", "make-model", "registry"})


def vehicle_letter(vehicle: int) -> str:
    """Vehicles are numbered from 0 and shown as A, B, C."""
    return chr(ord("A") + vehicle % 26) * (vehicle // 26 + 1)


def vehicle_number(letter: str) -> int:
    for vehicle in range(26 * len(letter)):
        if vehicle_letter(vehicle) == letter.upper():
            return vehicle
    raise UserError(f'"{letter}" names no vehicle. Use a letter, such as A or B.')


@dataclass(frozen=True)
class Passage:
    """The sightings of one vehicle passing, or standing at, one camera."""

    id: int  # the lowest id among its sightings
    best: Sighting  # the clearest face; it stands for the passage
    start: datetime
    end: datetime
    count: int = 1
    doubtful: bool = False  # none of its sightings has a sure read

    @classmethod
    def of(cls, sighting: Sighting) -> Self:
        return cls(sighting.id, sighting, sighting.time, sighting.time, 1, sighting.doubtful)


@dataclass(frozen=True)
class Finding:
    """One reason for suspicion."""

    kind: FindingKind
    sightings: tuple[int, ...]  # the one or two that show it best
    strength: float  # 0 to 1, orders the queue: 0.5 is barely enough, 0.9 is plain to see
    text: str  # one plain sentence, without plate text
    score: float | None = None  # for `appearance`: the gap score, and what it was judged by
    threshold: float | None = None
    version: int | None = None
    misread_of: int | None = None  # the id of a look-alike plate whose vehicle the last sighting shows


def telling_sightings(findings: Iterable[Finding]) -> list[int]:
    """The ids of the sightings that the findings rest on, the most telling pair first."""
    pairs_first = sorted(
        findings, key=lambda f: (not f.misread_of, f.kind != "appearance", -len(f.sightings))
    )
    return list(dict.fromkeys(sighting for finding in pairs_first for sighting in finding.sightings))


@dataclass(frozen=True)
class Case:
    """A plate has one case. New evidence opens it again, and its verdicts add up."""

    id: int
    plate_id: int
    plate: str
    status: CaseStatus
    strength: float
    time: datetime  # of the newest evidence
    reasons: tuple[FindingKind, ...]  # strongest first
    sightings: tuple[int, ...]  # the most telling pair first
    maybe_misread: bool = False
    waiting: bool = False  # open, but weaker than its day's quota
    verdict: VerdictKind | None = None  # the last that stands
    taken_by: str | None = None


@dataclass(frozen=True)
class CaseFilter:
    """`open` is the `queue` and the `waiting` list together."""

    status: Literal["open", "queue", "waiting", "proposed", "settled"] = "open"
    finding: FindingKind | None = None
    camera_id: int | None = None
    since: datetime | None = None
    until: datetime | None = None


@dataclass(frozen=True)
class CaseCounts:
    queue: int
    waiting: int
    proposed: int
    settled: int


@dataclass(frozen=True)
class Citation:
    """A sighting that was shown, and the vehicle it was shown as; None if it could not be compared."""

    sighting_id: int
    vehicle: int | None


@dataclass(frozen=True)
class Verdict:
    id: int
    case_id: int
    kind: VerdictKind
    operator: str
    time: datetime
    note: str
    findings: tuple[Finding, ...]
    citations: tuple[Citation, ...]
    false_vehicle: int | None = None  # of a clone; None when it is not known
    corrected: bool = False  # a misread whose sightings went to another plate
    undone: bool = False

    @property
    def description(self) -> str:
        name = self.kind.replace("-", " ")
        if self.kind == "clone":
            known = self.false_vehicle is not None
            false = (
                f"vehicle {vehicle_letter(self.false_vehicle or 0)} is false"
                if known
                else "false vehicle not known"
            )
            return f"{name}, {false}"
        return f"{name}, plate corrected" if self.corrected else name


@dataclass(frozen=True)
class Lessons:
    """What verdicts teach calibration. Pairs are of sighting ids."""

    left_out: frozenset[int]  # ids of plates that are not one vehicle
    same: tuple[tuple[int, int], ...]
    different: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Alert:
    id: int
    kind: str
    text: str  # starts with the plate, if it is about one
    time: datetime
    case_id: int | None


@dataclass(frozen=True)
class WatchlistEntry:
    plate_id: int
    plate: str
    reason: str
    expires: datetime | None
    added: datetime
    added_by: str
