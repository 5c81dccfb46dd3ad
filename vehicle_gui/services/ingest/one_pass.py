"""One scan: every new file of every camera, then the cases."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing

from vehicle_gui.domain.health import ScanSummary
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.services.cameras import list_cameras
from vehicle_gui.services.ingest.backlog import FULL, Backlog
from vehicle_gui.services.ingest.survey import Survey
from vehicle_gui.services.site import Site
from vehicle_gui.sources.uploads import Upload
from vehicle_gui.store import camera_states
from vehicle_gui.store.camera_locks import CameraLocks, camera_locks

log = logging.getLogger(__name__)

_ROUND_SECONDS = 10.0


def scan(site: Site, progress: Progress = SILENT, scheduler: str | None = None) -> ScanSummary:
    """With `scheduler`, the address of a Dask scheduler, the frames are analysed on its cluster.

    A scan that is cancelled or killed keeps what it has stored, and the next one goes on from there.
    """
    from vehicle_gui.services import calibrate, camera_alerts, cases, make_model, upkeep

    summary, started = ScanSummary(), time.monotonic()
    with closing(camera_locks(site.db, site.folder)) as locks, upkeep.alongside(site):
        surveys = []
        for camera in list_cameras(site):
            if not camera.paused and locks.hold(camera.id):
                surveys.append(Survey(site, camera))
            elif not camera.paused:
                summary.held.append(camera.name)
        _take_in(site, surveys, locks, summary, progress, scheduler)
        summary.offline = {one.camera.name: one.offline or "" for one in surveys if not one.online()}
    summary.seconds = time.monotonic() - started
    calibrate.calibrate_if_due(site, progress)
    make_model.train_if_due(site, progress)
    summary.cases = cases.update_cases(site, progress)
    camera_alerts.check_cameras(site)
    upkeep.upkeep(site, progress)
    log.info("Scanned %d frames in %.1f s; %d problems", summary.frames, summary.seconds, summary.problems)
    return summary


def _new_uploads(surveys: list[Survey]) -> Iterator[list[Upload]]:
    """Folder by folder, in the order of their names."""
    for survey in surveys:
        if survey.online():
            survey.start_walk()
            while survey.to_walk:
                if visited := survey.visit(survey.to_walk.pop()):
                    survey.to_walk += reversed(visited[0].subfolders)
                    yield visited[1]
            survey.end_walk()


def _take_in(
    site: Site,
    surveys: list[Survey],
    locks: CameraLocks,
    summary: ScanSummary,
    progress: Progress,
    scheduler: str | None,
) -> None:
    backlog, folders = Backlog(), _new_uploads(surveys)

    ours = {survey.camera.id for survey in surveys}

    def fill() -> None:
        while len(backlog) < FULL and not progress.cancelled() and (found := next(folders, None)) is not None:
            backlog.add(upload for upload in found if upload.camera.id in ours)
            progress.report("Looking for new files", len(backlog), 0)
        with site.db.write(durable=False) as c:
            for survey in surveys:
                camera_states.update(c, survey.camera.id, backlog=backlog.of_camera(survey.camera.id))
        progress.check()

    fill()
    if not (backlog or scheduler):
        return
    # Only now is it worth loading the libraries of analysis.
    from vehicle_gui.services.ingest.intake import start_intake
    from vehicle_gui.services.make_model import active_classifier

    with start_intake(site, backlog, progress, scheduler) as intake:
        while intake.left:
            intake.round(_ROUND_SECONDS, active_classifier(site), summary)
            wanted = {camera.id for camera in list_cameras(site) if not camera.paused}
            for camera_id in [one for one in ours if one not in wanted or not locks.hold(one)]:
                ours.remove(camera_id)
                intake.drop(camera_id)
            fill()
