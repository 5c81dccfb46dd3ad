"""Brings cases up to date with the sightings, and previews a new threshold.

The rules need numpy and the verifier, so they are imported on use: listing cases needs neither.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from vehicle_gui.domain.cases import CaseFilter
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.services.site import Site
from vehicle_gui.store import cases, passages, plate_gaps, plates
from vehicle_gui.store.database import batches
from vehicle_gui.store.plate_gaps import PlateGap

if TYPE_CHECKING:
    from vehicle_gui.services.calibrate import ActiveVerifier
    from vehicle_gui.services.cases.basis import Basis

# Plates to a transaction: few enough that a verdict never waits long for its turn.
BATCH = 40
STAGE = "Checking plates"


def update_cases(
    site: Site, progress: Progress = SILENT, sweep: int | None = None, close_cases: bool = False
) -> int:
    """Judge the marked plates, then those last judged by an older verifier. Returns how many cases changed.

    `sweep` bounds the second kind, so that a watcher soon gets back to new frames. A new verifier
    version closes no case, unless an operator chose it: say so with `close_cases`.
    """
    from vehicle_gui.services import look_alikes
    from vehicle_gui.services.cases.basis import current_basis, finish_closing

    basis = current_basis(site, close_cases)
    with site.db.read() as c:
        marked, stale = plates.pending_count(c), plate_gaps.count_stale(c, basis.number)
    stale = stale if sweep is None else min(stale, sweep)
    total, done, changed = marked + stale, 0, 0
    while True:
        with site.db.read() as c:
            ids = [plate.id for plate in plates.pending(c, BATCH)]
            if not ids and stale > 0:
                ids = plate_gaps.stale(c, basis.number, min(BATCH, stale))
                stale -= len(ids)
        if not ids:
            break
        progress.step(STAGE, done, max(total, done + len(ids)))
        changed += _judge(site, basis, ids)
        done += len(ids)
    if basis.closing:
        finish_closing(site)
    look_alikes.index_new_faces(site, progress)
    return changed


def update_plates(site: Site, plate_ids: Collection[int]) -> None:
    """Judge these plates now, ahead of any backlog."""
    from vehicle_gui.services.cases.basis import current_basis

    basis = current_basis(site)
    for batch in batches(plate_ids, BATCH):
        _judge(site, basis, batch)


def _judge(site: Site, basis: Basis, plate_ids: Sequence[int]) -> int:
    from vehicle_gui.services.cases.judge import Judge
    from vehicle_gui.services.cases.neighbours import odd_plates_near
    from vehicle_gui.services.cases.passages import assign_passages

    with site.db.write(durable=False) as c:
        batch = plates.by_ids(c, plate_ids)
        for plate in batch.values():
            plates.clear(c, plate.id, plate.pending)
        grown, spare = assign_passages(c, batch.keys())
        changed = Judge(site, c, basis, list(batch.values())).run()
        plates.mark(c, odd_plates_near(c, [batch[plate_id].key for plate_id in grown]) - batch.keys())
    # Apart, since a deleted file does not come back when a transaction fails.
    for hashes in batches(spare):
        with site.db.write(durable=False) as c:
            site.kept.release(c, passages.spare_frames(c, hashes))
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
    from vehicle_gui.services.cases.judge import looks_of, plate_files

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
