"""Puts new sightings into passages, and finds the frames that stand for none."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

import numpy as np

from vehicle_gui.domain.cases import Passage
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.rules.passages import PARKED_GAP, Forming, comparable, form_passages, in_order
from vehicle_gui.services import calibrate
from vehicle_gui.store import passages, sightings
from vehicle_gui.store.database import Connection, batches
from vehicle_gui.store.passages import PassageRow

_SIGNATURES_AT_ONCE = 500


class Assigned(NamedTuple):
    passages: list[Passage]  # those that are new or have grown
    spare: set[str]  # the hashes of their frames that are not their best


class _Run(NamedTuple):
    """New sightings of one plate at one camera, with the stored passages that they may touch."""

    new: list[Sighting]
    ended: list[PassageRow]  # before the first new sighting, so they can only be continued
    later: list[int]  # the ids of the others, which are formed again
    members: list[int]  # the ids of those others' sightings


class _Looks:
    """By the shipped verifier: it is the same whenever a frame arrives, so the passages are too."""

    def __init__(self, c: Connection, faces: Iterable[Sighting]) -> None:
        self._shipped = calibrate.shipped_verifier()
        self._vectors: dict[int, dict[str, np.ndarray]] = {}
        for ids in batches({face.id for face in faces if comparable(face)}, _SIGNATURES_AT_ONCE):
            if described := sightings.signatures(c, ids):
                parts = self._shipped.general.part_vectors(list(described.values()))
                for at, sighting_id in enumerate(described):
                    self._vectors[sighting_id] = {name: rows[at : at + 1] for name, rows in parts.items()}

    def different(self, a: Sighting, b: Sighting) -> bool:
        if a.id not in self._vectors or b.id not in self._vectors:
            return False
        score = self._shipped.general.between(self._vectors[a.id], self._vectors[b.id]).item()
        return score < self._shipped.threshold


def assign_passages(c: Connection, plate_ids: Collection[int]) -> Assigned:
    runs = list(_runs(c, sightings.by_ids(c, passages.unassigned(c, plate_ids))))
    if not runs:
        return Assigned([], set())
    ends = (end for run in runs for row in run.ended for end in (row.best_id, row.last_id))
    stored = {one.id: one for one in sightings.by_ids(c, {*ends, *(m for run in runs for m in run.members)})}
    accompanied = (run.new for run in runs if run.ended or run.later or len(run.new) > 1)
    compared = [*stored.values(), *(sighting for new in accompanied for sighting in new)]
    looks, shared = _Looks(c, compared), passages.shared_frames(c, {one.frame_id for one in compared})

    formed, replaced, moved = list[Forming](), list[int](), dict[int, int]()
    spare: list[Sighting] = []
    for run in runs:
        earlier = [Forming(row.passage(stored[row.best_id]), stored[row.last_id]) for row in run.ended]
        again = [*run.new, *(stored[member] for member in run.members)]
        formed += form_passages(again, looks.different, shared, earlier)
        replaced += run.later
        spare += again
        for row, forming in zip(run.ended, earlier, strict=True):
            if forming.joined:
                replaced.append(row.id)
                spare.append(stored[row.best_id])
            if forming.passage.id != row.id:
                moved |= dict.fromkeys(passages.members(c, [row.id]), forming.passage.id)
    moved |= {sighting.id: forming.passage.id for forming in formed for sighting in forming.joined}
    passages.replace(c, replaced, [(forming.passage, forming.last.id) for forming in formed], moved)
    best = {forming.passage.best.id for forming in formed}
    return Assigned([one.passage for one in formed], {s.frame_sha256 for s in spare if s.id not in best})


def _runs(c: Connection, new: list[Sighting]) -> Iterator[_Run]:
    """Split where no passage could reach across, so that the passages between are left alone."""
    by_place: dict[tuple[int, int], list[Sighting]] = defaultdict(list)
    for sighting in sorted(new, key=in_order):
        by_place[sighting.plate_id or 0, sighting.camera_id].append(sighting)
    for place, its in by_place.items():
        runs: list[tuple[list[Sighting], datetime, dict[int, PassageRow]]] = []
        for burst in _bursts(its):
            since, near = _unsettled_by(c, place, burst)
            # One long passage, such as a parked vehicle's, may reach from one burst to the next.
            while runs and not runs[-1][2].keys().isdisjoint(near):
                before, earlier, rows = runs.pop()
                burst, since, near = before + burst, min(since, earlier), rows | near
            runs.append((burst, since, near))
        for run, since, near in runs:
            later = [row.id for row in near.values() if row.end >= since]
            ended = [row for row in near.values() if row.end < since]
            yield _Run(run, ended, later, passages.members(c, later))


def _unsettled_by(
    c: Connection, place: tuple[int, int], new: list[Sighting]
) -> tuple[datetime, dict[int, PassageRow]]:
    """The time from which passages must be formed again, and the stored ones that are then in reach."""
    since = new[0].time
    while True:
        near = passages.around(c, *place, since - PARKED_GAP, new[-1].time + PARKED_GAP)
        earliest = min((row.start for row in near if row.end >= since), default=since)
        if earliest >= since:
            return since, {row.id: row for row in near}
        since = earliest


def _bursts(in_time: list[Sighting]) -> Iterator[list[Sighting]]:
    burst = in_time[:1]
    for sighting in in_time[1:]:
        if sighting.time - burst[-1].time > 2 * PARKED_GAP:
            yield burst
            burst = []
        burst.append(sighting)
    yield burst
