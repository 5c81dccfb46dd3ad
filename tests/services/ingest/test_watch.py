import os
import shutil
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests import factories
from tests.uploads import LONG_AGO, eventually, picture, put, stored, watching
from vehicle_gui.domain.health import ScanSummary
from vehicle_gui.domain.progress import SILENT
from vehicle_gui.services import alerts, calibrate, camera_alerts, cases, health
from vehicle_gui.services.cameras import update_camera
from vehicle_gui.services.ingest import scan, writer
from vehicle_gui.services.ingest.backlog import Backlog
from vehicle_gui.services.ingest.intake import start_intake
from vehicle_gui.services.watch import active_folders, lookout, loop
from vehicle_gui.sources import limits
from vehicle_gui.store import camera_states
from vehicle_gui.store.camera_locks import camera_locks


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(lookout, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(lookout, "SWEEP_PAUSE", 3600)  # what is found, is found without a sweep
    monkeypatch.setattr(loop, "RECOVERY_SECONDS", 0.1)
    monkeypatch.setattr(loop, "_MUSTER_SECONDS", 0.1)


def status(site):
    return health.camera_health(site)[0].status


def alert_kinds(site):
    return [alert.kind for alert in alerts.open_alerts(site)]


def test_a_new_file_in_a_new_folder_becomes_a_case(any_site, analysed):
    with watching(any_site) as news:
        camera = factories.add_camera(any_site)
        put(camera, "2026/03/14/20260314-080000.jpg", picture(vehicle=1))
        eventually(lambda: stored(any_site))
        assert scan(any_site).held == ["gate"]
        put(camera, "2026/03/15/20260315-080000.jpg", picture(vehicle=2), modified=None)
        eventually(lambda: cases.open_cases(any_site))
        assert status(any_site) == "watched"
    assert (sum(one.frames for one in news), len(analysed)) == (2, 2)
    assert (status(any_site), alert_kinds(any_site)) == ("idle", [])


def test_a_slow_upload_is_read_once_and_is_no_problem_meanwhile(site, camera, monkeypatch):
    monkeypatch.setattr(writer, "GRACE", timedelta(hours=1))
    put(camera, "first.jpg", picture(mark=1))
    with watching(site) as news:
        eventually(lambda: stored(site))
        put(camera, "slow.jpg", picture()[:-40], modified=None)
        eventually(lambda: any(one.problems for one in news))
        assert health.problems(site) == []
        put(camera, "slow.jpg", picture(), modified=None)
        eventually(lambda: len(stored(site)) == 2)
        for n in (2, 3):
            put(camera, "slow.jpg", picture(mark=n), modified=None)
            eventually(lambda n=n: len(stored(site)) == n + 1)


def test_a_share_that_comes_back_is_caught_up(site, camera, analysed):
    put(camera, "0.jpg", picture())
    with watching(site) as news:
        eventually(lambda: stored(site))
        away = replace(camera, folder=shutil.move(camera.folder, camera.folder + "-away"))
        eventually(lambda: status(site) == "offline" and news[-1].offline)
        for n in range(1, 30):
            put(away, f"day/{n}.jpg", picture(mark=n))
        shutil.move(away.folder, camera.folder)
        eventually(lambda: len(stored(site)) == 30)
        assert (status(site), len(analysed)) == ("watched", 30)


def test_a_watch_notices_a_retry_and_a_pause(site, camera, analysed):
    put(camera, "20260314-080000.jpg", picture()[:-40])
    with watching(site):
        eventually(lambda: health.problems(site))
        assert health.retry(site, camera.id, health.problems(site)[0].file) == 1
        eventually(lambda: len(analysed) == 2)
        update_camera(site, replace(camera, paused=True))
        locks = camera_locks(site.db, site.folder)
        eventually(lambda: locks.hold(camera.id))
        locks.close()


def test_a_watch_outlasts_a_full_disk_with_one_alert(site, camera, monkeypatch, analysed):
    usage, free = shutil.disk_usage(site.folder), [0]
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=free[0]))
    put(camera, "a.jpg", picture())
    with watching(site) as news:
        eventually(lambda: len(analysed) >= 3)
        assert "is full" in news[-1].failure
        free[0] = usage.free
        eventually(lambda: stored(site) and not news[-1].failure)
    assert (alert_kinds(site), health.problems(site), len(stored(site))) == (["watching"], [], 1)


def test_a_watch_that_was_killed_is_reported_once(site, camera):
    with site.db.write() as c:
        camera_states.update(c, camera.id, heartbeat=datetime.now(UTC) - timedelta(hours=1))
    camera_alerts.check_cameras(site)
    with watching(site):
        eventually(lambda: status(site) == "watched")
    (alert,) = alerts.open_alerts(site)
    assert alert.text.startswith("Watching stopped without warning")


@pytest.mark.parametrize(("seconds", "kinds"), [(5, []), (90, ["offline"])])
def test_only_a_lasting_outage_raises_an_alert(site, camera, seconds, kinds):
    since = datetime.now(UTC) - timedelta(seconds=seconds)
    with site.db.write() as c:
        camera_states.update(c, camera.id, offline_reason="Gone.", offline_since=since)
    camera_alerts.check_cameras(site)
    assert alert_kinds(site) == kinds


@pytest.mark.parametrize(("lull", "kinds"), [(1, ["silent"]), (14, [])])
def test_silence_is_judged_by_the_cameras_habits(site, camera, lull, kinds):
    now = datetime.now(UTC)
    for hours in range(5, 50, lull):
        factories.add_frame(site, [], now - timedelta(hours=hours), camera, keep=False)
    with site.db.write() as c:
        camera_states.update(c, camera.id, heartbeat=now, last_upload=now - timedelta(hours=5))
    camera_alerts.check_cameras(site)
    assert alert_kinds(site) == kinds


def drained(backlog):
    return [os.path.basename(waiting.upload.path) for waiting in iter(backlog.pop, None)]


def polled(site, camera):
    backlog = Backlog()
    one = lookout.Lookout(site, camera, backlog)

    def poll():
        one.poll()
        while one.survey.to_walk:
            one.poll()
        one.poll()
        return backlog

    return poll, one


def test_new_files_go_ahead_of_a_backlog(site, camera):
    for n in range(5):
        put(camera, f"old-{n}.jpg", picture(mark=n))
    poll, _ = polled(site, camera)
    poll()
    put(camera, "new.jpg", picture(mark="new"), modified=None)
    assert drained(poll()) == ["new.jpg", *(f"old-{n}.jpg" for n in range(5))]


def test_a_file_is_found_on_a_share_whose_folders_never_change_their_time(site, camera, monkeypatch):
    monkeypatch.setattr(lookout, "ACTIVE_SHARE", 1e9)
    os.utime(camera.folder, (LONG_AGO, LONG_AGO))
    poll, _ = polled(site, camera)
    poll()
    put(camera, "new.jpg", picture())
    os.utime(camera.folder, (LONG_AGO, LONG_AGO))
    assert drained(poll()) == ["new.jpg"]


def test_old_folders_are_left_to_the_sweep(site, camera, monkeypatch):
    monkeypatch.setattr(active_folders, "MOST_FOLDERS", 4)
    for day in range(1, 10):
        folder = put(camera, f"03/{day}/a.jpg", picture(vehicle=None, mark=day), LONG_AGO + day).parent
        os.utime(folder, (LONG_AGO + day,) * 2)
    scan(site)
    poll, one = polled(site, camera)
    assert drained(poll()) == []
    put(camera, "03/1/forgotten.jpg", picture(mark=1))
    put(camera, "03/9/today.jpg", picture(mark=2))
    put(camera, "04/1/next-month.jpg", picture(mark=3))
    assert sorted(drained(poll())) == ["next-month.jpg", "today.jpg"]
    one.survey.start_walk()
    assert "forgotten.jpg" in drained(poll())


def test_a_file_that_was_missed_while_the_share_blinked_is_found_again_at_once(site, camera):
    put(camera, "day/a.jpg", picture())
    poll, _ = polled(site, camera)
    backlog = poll()
    with start_intake(site, backlog, SILENT, None) as intake:
        away = shutil.move(camera.folder, camera.folder + "-away")
        intake.round(60, None, ScanSummary())
        shutil.move(away, camera.folder)
    assert (health.problems(site), drained(poll())) == ([], ["a.jpg"])


def test_a_video_is_left_alone_while_it_may_still_be_recorded(site, camera, monkeypatch):
    monkeypatch.setattr(active_folders, "VIDEO_QUIET", 3600)
    poll, _ = polled(site, camera)
    poll()
    put(camera, "clip.mkv", b"\1", modified=None)
    put(camera, "clip.jpg", picture(), modified=None)
    assert drained(poll()) == ["clip.jpg"]
    monkeypatch.setattr(active_folders, "VIDEO_QUIET", 0)
    put(camera, "clip.mkv", b"\1\1", modified=None)
    assert "clip.mkv" in drained(poll())


def test_a_new_file_becomes_a_case_while_the_site_is_busy_learning(site, camera, monkeypatch):
    learning = threading.Event()

    def calibrate_for_ever(site, progress):
        learning.set()
        eventually(progress.cancelled, 300)

    monkeypatch.setattr(calibrate, "calibrate_if_due", calibrate_for_ever)
    put(camera, "20260314-080000.jpg", picture(vehicle=1))
    with watching(site) as news:
        eventually(learning.is_set)
        put(camera, "20260315-080000.jpg", picture(vehicle=2), modified=None)
        eventually(lambda: any(one.cases for one in news))
    assert [case.plate for case in cases.open_cases(site)] == ["AB12CDE"]


def test_a_companion_that_comes_while_its_event_is_being_read_is_no_second_sighting(
    site, camera, monkeypatch
):
    poll, _ = polled(site, camera)
    put(camera, "20260314081530123_AB12CDE_BACKGROUND.jpg", picture(mark=1))
    backlog, read = poll(), limits.read_within

    def read_as_the_companion_arrives(path, limit):
        monkeypatch.setattr(limits, "read_within", read)
        put(camera, "20260314081530123_AB12CDE_VEHICLE_DETECTION.jpg", picture(mark=2), modified=None)
        assert len(poll()) == 1
        return read(path, limit)

    monkeypatch.setattr(limits, "read_within", read_as_the_companion_arrives)
    with start_intake(site, backlog, SILENT, None) as intake:
        while intake.left:
            intake.round(60, None, ScanSummary())
    assert (len(stored(site)), health.problems(site)) == (1, [])
