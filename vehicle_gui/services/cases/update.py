"""Brings cases up to date with the sightings, and previews a new threshold.

The rules need numpy and the verifier, so they are imported on use: listing cases needs neither.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from vehicle_gui.domain.cases import CaseFilter
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.services.site import Site
from vehicle_gui.store import cases, passages, plate_gaps, plates
from vehicle_gui.store.database import batches
from vehicle_gui.store.plate_gaps import PlateGap

if TYPE_CHECKING:
    from vehicle_gui.services.calibrate import ActiveVerifier

# Plates to a transaction: few enough that a verdict never waits long for its turn.
BATCH = 40
MOST_SIGHTINGS = 1000
# A city has too many plates to judge again before a scan may end.
SWEEP = 1000
STAGE = "Checking plates"


def update_cases(site: Site, progress: Progress = SILENT, close_cases: bool = False) -> int:
    """Judge the marked plates, then those last judged by an older verifier. Returns how many cases changed.

    A new verifier version closes no case, unless an operator chose it: say so with `close_cases`.
    Without that, one call takes only SWEEP of the second kind, and leaves the rest to later calls.
    """
    from vehicle_gui.services import look_alikes
    from vehicle_gui.services.cases.basis import current_basis, finish_closing

    basis = current_basis(site, close_cases)
    with site.db.read() as c:
        stale = plate_gaps.stale(c, basis.number, None if close_cases else SWEEP)
        total = plates.pending_count(c) + len(stale)
    sweep, done, changed = batches(stale, BATCH), 0, 0
    while ids := _next_marked(site) or next(sweep, []):
        progress.step(STAGE, done, max(total, done + len(ids)))
        changed += _judge(site, ids)
        done += len(ids)
    if basis.closing:
        finish_closing(site)
    look_alikes.index_new_faces(site, progress, leave=100)
    return changed


def update_plates(site: Site, plate_ids: Collection[int]) -> int:
    """Judge these plates now, ahead of any backlog. Returns how many cases changed."""
    return sum(_judge(site, batch) for batch in batches(plate_ids, BATCH))


def _next_marked(site: Site) -> list[int]:
    """A plate is marked once for each new sighting, so a backlog's commuters go in smaller batches."""
    with site.db.read() as c:
        marked = plates.pending(c, BATCH)
    before = accumulate((plate.pending for plate in marked), initial=0)
    return [plate.id for plate, marks in zip(marked, before, strict=False) if marks < MOST_SIGHTINGS]


def _judge(site: Site, plate_ids: Sequence[int]) -> int:
    from vehicle_gui.services.cases.basis import current_basis
    from vehicle_gui.services.cases.judge import Judge
    from vehicle_gui.services.cases.neighbours import odd_plates_near
    from vehicle_gui.services.cases.passages import assign_passages

    with site.db.write(durable=False) as c:
        # Read in this transaction: another desk may have changed the threshold and marked these very plates.
        basis = current_basis(site)
        batch = plates.by_ids(c, plate_ids)
        plates.clear(c, plate_ids)
        fresh, spare = assign_passages(c, batch.keys())
        # Before the cases change: a frame that one showed until now may still be on an operator's screen.
        spare = passages.spare_frames(c, spare)
        changed = Judge(site, c, basis, list(batch.values()), {passage.id for passage in fresh}).run()
        grown = {batch[passage.best.plate_id or 0].key for passage in fresh}
        plates.mark(c, odd_plates_near(c, grown) - batch.keys())
    if spare:  # apart, since a deleted file does not come back when a transaction fails
        with site.db.write(durable=False) as c:
            site.kept.release(c, passages.spare_frames(c, spare))
    return changed


def preview_threshold(
    site: Site, threshold: float, verifier: ActiveVerifier | None = None, progress: Progress = SILENT
) -> tuple[list[PlateGap], list[PlateGap]]:
    """The plates whose cases this threshold would open, and those whose cases it would close.

    With a `verifier` that is not the active one, every repeat plate is scored again, which takes a while.
    """
    if verifier is None:
        with site.db.read() as c:
            flagged, unflagged = plate_gaps.would_open(c, threshold), plate_gaps.open_on_appearance(c)
        return flagged, [found for found in unflagged if found.gap is None or found.gap >= threshold]
    gaps = _rescored(site, verifier, threshold, progress)
    with site.db.read() as c:
        already_open = {case.plate_id for case in cases.listed(c, CaseFilter(), 0, None)}
        new = plates.by_ids(c, gaps.keys() - already_open).values()
        closed = [found for found in plate_gaps.open_on_appearance(c) if found.plate_id not in gaps]
    opened = [PlateGap(plate.id, plate.text, gaps[plate.id], None) for plate in new]
    return sorted(opened, key=lambda found: gaps[found.plate_id]), closed


def _rescored(site: Site, verifier: ActiveVerifier, threshold: float, progress: Progress) -> dict[int, float]:
    from vehicle_gui.services.cases.faces import Faces
    from vehicle_gui.services.cases.plate_file import looks_of, plate_files

    gaps = {}
    with site.db.read() as c:
        repeats = plate_gaps.repeat_plates(c)
        for index, ids in enumerate(batches(repeats, BATCH)):
            progress.step(STAGE, index * BATCH, len(repeats))
            faces = Faces(c, verifier)
            for file in plate_files(faces, list(plates.by_ids(c, ids).values())):
                gap = looks_of(faces, file).gap
                if gap is not None and gap < threshold:
                    gaps[file.plate.id] = gap
    return gaps
