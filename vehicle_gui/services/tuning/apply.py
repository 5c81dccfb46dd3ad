"""Puts a target, a retrained verifier or an older version in force, and takes that back."""

from dataclasses import asdict
from typing import NamedTuple

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.verifier import Target
from vehicle_gui.services import cases, versions
from vehicle_gui.services.candidates import ActiveVerifier
from vehicle_gui.services.cases.basis import current_basis
from vehicle_gui.services.site import Site
from vehicle_gui.services.versions import active_verifier
from vehicle_gui.store import plate_gaps, plates, settings
from vehicle_gui.store.plate_gaps import PlateGap

CATCH_UP = 300  # plates
_BEFORE = "before tuning"


class Preview(NamedTuple):
    before: float  # the threshold in force
    threshold: float
    would_open: list[PlateGap]
    would_close: list[PlateGap]
    rough: bool  # many plates still wait to be judged


def preview(
    site: Site, target: Target, retrained: ActiveVerifier | None = None, progress: Progress = SILENT
) -> Preview:
    """A few plates that wait to be judged are judged first. A long backlog is not waited for."""
    basis = current_basis(site)
    with site.db.read() as c:
        marked = [plate.id for plate in plates.pending(c, CATCH_UP + 1)]
        waiting = {*marked, *plate_gaps.stale(c, basis.number, CATCH_UP + 1)}
    if not (rough := len(waiting) > CATCH_UP):
        cases.update_plates(site, waiting)
    threshold = (retrained or basis.active).threshold_for(target)
    opening, closing = cases.preview_threshold(site, threshold, retrained, progress)
    return Preview(basis.active.threshold, threshold, opening, closing, rough)


def apply(
    site: Site, target: Target, retrained: ActiveVerifier | None = None, progress: Progress = SILENT
) -> float:
    """Cases follow the new threshold, which is returned. Verdicts are never touched."""
    progress.check()
    with site.db.write():
        _remember(site, with_version=retrained is not None)
        if target != versions.target(site):
            versions.set_target(site, target)
        if retrained:
            versions.install(site, retrained, "Tuned")
    return _rejudge(site, progress)


def restore(site: Site, version: int, progress: Progress = SILENT) -> float:
    with site.db.write():
        _remember(site, with_version=True)
        versions.restore(site, version)
    return _rejudge(site, progress)


def can_undo(site: Site) -> bool:
    with site.db.read() as c:
        return bool(settings.get(c, _BEFORE))


def undo(site: Site, progress: Progress = SILENT) -> float:
    """Back to before the last `apply` or `restore`, even after a restart."""
    with site.db.write() as c:
        if not (before := settings.get(c, _BEFORE)):
            raise UserError("There is no tuning to undo.")
        if before["version"] is not None:
            versions.restore(site, before["version"])
        if (target := Target(**before["target"])) != versions.target(site):
            versions.set_target(site, target)
        settings.put(c, _BEFORE, {})
    return _rejudge(site, progress)


def _rejudge(site: Site, progress: Progress) -> float:
    cases.update_cases(site, progress, close_cases=True)
    return active_verifier(site).threshold


def _remember(site: Site, with_version: bool) -> None:
    """Undoing a target alone must not throw away the calibrations made since."""
    active = active_verifier(site)
    with site.db.write() as c:
        before = {"version": active.version if with_version else None, "target": asdict(active.target)}
        settings.put(c, _BEFORE, before)
