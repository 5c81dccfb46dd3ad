import os
from datetime import UTC, datetime, timedelta

import cv2
import numpy as np
import pytest

from tests import factories
from tests.uploads import LONG_AGO, names, picture, pretend_analysis, put, stored
from vehicle_gui.domain.health import ScanSummary
from vehicle_gui.domain.progress import SILENT
from vehicle_gui.domain.vehicles import FrameAnalysis
from vehicle_gui.services import analysis, health
from vehicle_gui.services.ingest import scan
from vehicle_gui.services.ingest.backlog import Backlog
from vehicle_gui.services.ingest.intake import start_intake
from vehicle_gui.services.ingest.survey import Survey
from vehicle_gui.sources import limits
from vehicle_gui.vision.images import decode

PLATES = {1: "AB12CDE", 2: "XY34FGH"}
NAME = "2026/03/14/Gate_00_20260314081530.avi"


def by_brightness(data, *others):
    if decode(data).shape != (64, 64, 3):
        return pretend_analysis(data, *others)
    plate = PLATES.get(round(decode(data).mean() / 100))
    return FrameAnalysis(64, 64, False, 0.5, (factories.make_vehicle(plate),) if plate else ())


@pytest.fixture
def film(tmp_path, camera, monkeypatch):
    """Ten seconds: a car in the first two, another in the last four."""
    monkeypatch.setattr(analysis, "analyse", by_brightness)
    path, dice = tmp_path / "film.avi", np.random.default_rng(0)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 64))
    for car in [1] * 20 + [0] * 40 + [2] * 40:
        writer.write(dice.integers(car * 100, car * 100 + 20, (64, 64, 3), np.uint8))
    writer.release()
    return path.read_bytes()


def test_a_video_gives_the_best_stills_of_each_vehicle_at_their_own_times(site, camera, film):
    put(camera, f"é 卡口/{NAME}", film)
    put(camera, "copy.avi", film, LONG_AGO + 10)
    scan(site)
    seconds = [(one.plate, round(one.time.timestamp() - LONG_AGO, 1)) for one in stored(site)]
    assert seconds == [("AB12CDE", t) for t in (0, 0.2, 0.4)] + [("XY34FGH", t) for t in (6, 6.2, 6.4)]
    kept = filter(None, (site.kept.read(one.frame_sha256) for one in stored(site)))
    assert [decode(still).shape for still in kept] == [(64, 64, 3)] * 2
    assert health.problems(site) == []


def test_a_video_that_is_cut_short_is_named_and_doubles_nothing_when_whole(site, camera, film):
    put(camera, NAME, film[: len(film) * 3 // 4])
    scan(site)
    assert "has not finished" in health.problems(site)[0].reason
    assert {one.plate for one in stored(site)} == {"AB12CDE"}
    put(camera, NAME, film)
    scan(site)
    assert ([one.plate for one in stored(site)], health.problems(site)) == (
        ["AB12CDE"] * 3 + ["XY34FGH"] * 3,
        [],
    )
    assert stored(site)[3].time == datetime(2026, 3, 14, 8, 15, 30, tzinfo=UTC) + timedelta(seconds=6)


def test_a_new_picture_goes_ahead_of_a_video_under_way(site, camera, film):
    put(camera, NAME, film)
    backlog, survey = Backlog(), Survey(site, camera)
    backlog.add(survey.visit(os.path.dirname(os.path.join(camera.folder, NAME)))[1])
    with start_intake(site, backlog, SILENT, None) as intake:
        while len(backlog):
            intake.round(0.001, None, ScanSummary())
        put(camera, "new.jpg", picture("NE11WWW"))
        backlog.add(survey.visit(camera.folder)[1], just_arrived=True)
        while intake.left:
            intake.round(60, None, ScanSummary())
    assert [one.plate for one in stored(site)] == ["NE11WWW"] + ["AB12CDE"] * 3 + ["XY34FGH"] * 3


def test_what_is_no_video_or_past_a_limit_is_refused(site, camera, film, monkeypatch, tmp_path):
    put(camera, "empty.mp4", b"")
    put(camera, "playlist.mp4", "ffconcat version 1.0\nfile whole.bin\n")
    put(camera, "whole.bin", film)
    scan(site)
    assert (names(health.problems(site)), stored(site)) == (["empty.mp4", "playlist.mp4"], [])
    monkeypatch.setattr(limits, "VIDEO_HOURS", 0.001)
    put(camera, "long.avi", film)
    scan(site)
    assert "longer than the limit" in health.problems(site)[0].reason
