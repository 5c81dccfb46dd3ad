"""Stores outcomes in batches. An upload is marked as seen in the transaction that holds its frames."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.health import ScanSummary
from vehicle_gui.domain.sightings import NewFrame
from vehicle_gui.rules import clock
from vehicle_gui.services.ingest.outcomes import Outcome
from vehicle_gui.services.ingest.survey import place_of
from vehicle_gui.services.site import Site
from vehicle_gui.store import camera_states, frames, uploads
from vehicle_gui.store.amendments import amend_frame
from vehicle_gui.store.database import Connection
from vehicle_gui.store.uploads import TRY_AGAIN, Seen

# An upload that a watch saw arrive is no problem yet if it is finished within this time.
GRACE = timedelta(seconds=15)


def write(site: Site, outcomes: list[Outcome], summary: ScanSummary) -> set[int]:
    """Returns the ids of the plates in those frames that a watch saw arrive."""
    if not outcomes:
        return set()
    counted = ScanSummary()
    try:
        with site.db.write(durable=False) as c:
            urgent = _store(c, site, outcomes, counted)
    except (UserError, OSError):
        raise
    except Exception as error:
        # One frame that the database refuses must not hold up the others.
        if len(outcomes) == 1:
            if not outcomes[0].pictures:
                raise
            outcomes[0].pictures = []
            outcomes[0].fail(error)
        return set().union(*(write(site, [outcome], summary) for outcome in outcomes))
    summary.frames += counted.frames
    summary.sightings += counted.sightings
    summary.duplicates += counted.duplicates
    summary.untimed += counted.untimed
    summary.problems += counted.problems
    return urgent


def _store(c: Connection, site: Site, outcomes: list[Outcome], counted: ScanSummary) -> set[int]:
    samples: dict[int, list[clock.Sample]] = defaultdict(list)
    arrivals, done = [], {}
    for outcome in outcomes:
        upload, role = outcome.upload, outcome.role
        for picture in outcome.pictures:
            frame, analysis = picture.frame, picture.analysis
            if analysis and (frame_id := frames.add_frame(c, frame, analysis, outcome.camera_read)):
                site.kept.keep(c, picture.data, frame.sha256)
                counted.frames += 1
                counted.untimed += frame.time_source == "file"
                counted.sightings += len(analysis.vehicles)
                role = upload.name.role if analysis.vehicles else role
                samples[frame.camera_id] += _clock_samples(outcome, frame)
            elif not (frame_id := amend_frame(c, frame, outcome.camera_read)):
                counted.duplicates += 1
            if outcome.arrived and frame_id:
                arrivals.append(frame_id)
        if outcome.finished:
            done[place_of(upload)] = outcome, Seen(upload.stamp if outcome.final else TRY_AGAIN, role)
    now = datetime.now(UTC)
    uploads.record(c, {place: seen for place, (_, seen) in done.items()})
    for place, (outcome, _) in done.items():
        if outcome.problem:
            listed_from = outcome.arrived + GRACE if outcome.arrived else now
            uploads.add_problem(c, place, *outcome.problem, listed_from)
            counted.problems += 1
    for camera_id, new in samples.items():
        kept = clock.latest_samples([*camera_states.get(c, camera_id).clock_samples, *new])
        camera_states.update(
            c, camera_id, last_upload=now, clock_samples=kept, clock_offset=clock.offset(kept)
        )
    return frames.plates_in(c, arrivals)


def _clock_samples(outcome: Outcome, frame: NewFrame) -> list[clock.Sample]:
    """One, if the frame tells how its camera's clock runs."""
    if frame.time_source == "file" or frame.time_ambiguous or outcome.upload.is_video:
        return []
    arrived = (outcome.arrived or outcome.upload.modified).timestamp()
    return [(arrived, frame.time.timestamp() - arrived)]
