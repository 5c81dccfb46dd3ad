"""Stores outcomes in batches. An upload is marked as seen in the transaction that holds its frames."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.health import ScanSummary
from vehicle_gui.rules import clock
from vehicle_gui.services.ingest.outcomes import Outcome
from vehicle_gui.services.ingest.survey import place_of
from vehicle_gui.services.site import Site
from vehicle_gui.store import camera_states, frames, uploads
from vehicle_gui.store.database import Connection
from vehicle_gui.store.uploads import TRY_AGAIN, Seen

# An upload that a watch saw arrive is no problem yet if it is finished within this time.
GRACE = timedelta(seconds=15)


def write(site: Site, outcomes: list[Outcome], summary: ScanSummary) -> None:
    if not outcomes:
        return
    counted = ScanSummary()
    try:
        with site.db.write(durable=False) as c:
            _store(c, site, outcomes, counted)
    except (UserError, OSError):
        raise
    except Exception as error:
        # One frame that the database refuses must not hold up the others.
        if len(outcomes) == 1:
            if not outcomes[0].pictures:
                raise
            outcomes[0].pictures = []
            outcomes[0].fail(error)
        for outcome in outcomes:
            write(site, [outcome], summary)
        return
    summary.frames += counted.frames
    summary.sightings += counted.sightings
    summary.duplicates += counted.duplicates
    summary.problems += counted.problems


def _store(c: Connection, site: Site, outcomes: list[Outcome], counted: ScanSummary) -> None:
    now = datetime.now(UTC)
    samples: dict[int, list[clock.Sample]] = defaultdict(list)
    done = {}
    for outcome in outcomes:
        upload, picture_key = outcome.upload, outcome.picture_key
        for picture in outcome.pictures:
            frame, analysis = picture.frame, picture.analysis
            if analysis and frames.add_frame(c, frame, analysis, outcome.camera_read):
                site.kept.keep(c, picture.data, frame.sha256)
                counted.frames += 1
                counted.sightings += len(analysis.vehicles)
                picture_key = upload.picture_key if analysis.vehicles else picture_key
                arrived = (outcome.arrived or upload.modified).timestamp()
                telling = frame.time_source != "file" and not frame.time_ambiguous and not upload.is_video
                samples[frame.camera_id] += [(arrived, frame.time.timestamp() - arrived)] if telling else []
            elif not frames.amend_frame(c, frame, outcome.camera_read):
                counted.duplicates += 1
        if outcome.finished:
            done[place_of(upload)] = outcome, Seen(upload.stamp if outcome.final else TRY_AGAIN, picture_key)
    uploads.record(c, {place: seen for place, (_, seen) in done.items()})
    for place, (outcome, _) in done.items():
        if outcome.problem:
            uploads.add_problem(
                c, place, *outcome.problem, outcome.arrived + GRACE if outcome.arrived else now
            )
            counted.problems += 1
    for camera_id, new in samples.items():
        kept = clock.latest_samples([*camera_states.get(c, camera_id).clock_samples, *new])
        camera_states.update(
            c, camera_id, last_upload=now, clock_samples=kept, clock_offset=clock.offset(kept)
        )
