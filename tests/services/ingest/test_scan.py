import errno
import os
import shutil
import sys
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests import factories
from tests.uploads import LONG_AGO, names, picture, put, stored
from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services import cases, health
from vehicle_gui.services.cameras import update_camera
from vehicle_gui.services.ingest import one_pass, outcomes, scan
from vehicle_gui.sources import limits
from vehicle_gui.store import frames
from vehicle_gui.store.camera_locks import camera_locks
from vehicle_gui.store.tables.files import uploads


def test_a_scan_stores_new_frames_once_and_opens_their_case(any_site, analysed):
    camera = factories.add_camera(any_site)
    put(camera, "20260314-081530_0001.jpg", picture(vehicle=1), modified=None)
    put(camera, "2026/03/15/20260315-090000_0002.JPG", picture(vehicle=2), modified=None)
    put(camera, "road.jpg", picture(vehicle=None))
    put(camera, "empty.jpg", b"")
    for ignored in ("Thumbs.db", "._road.jpg", "@eaDir/road.jpg", "a.jpg.part"):
        put(camera, ignored, b"\1")
    first, second = scan(any_site), scan(any_site)
    assert (first.frames, first.sightings, first.problems, first.cases) == (3, 2, 1, 1)
    assert (second.frames, second.problems, len(analysed)) == (0, 0, 3)
    assert [case.plate for case in cases.open_cases(any_site)] == ["AB12CDE"]
    one = stored(any_site)[0]
    assert (one.time, one.time_source) == (datetime(2026, 3, 14, 8, 15, 30, tzinfo=UTC), "name")
    assert any_site.kept.read(one.frame_sha256) == picture(vehicle=1)
    (figures,) = health.camera_health(any_site)
    assert (figures.frames, figures.sightings, figures.read_rate, figures.problems) == (3, 2, 1, 1)
    assert (figures.status, figures.backlog, sum(figures.frames_per_hour)) == ("idle", 0, 1)
    assert health.retry(any_site) == 1
    assert scan(any_site).problems == 1


def test_an_upload_that_is_finished_later_is_read_once_when_whole(site, camera):
    whole = picture()
    for part in (b"", whole[:-40]):
        put(camera, "late.jpg", part)
        scan(site)
        assert (names(health.problems(site)), stored(site)) == (["late.jpg"], [])
    put(camera, "late.jpg", whole)
    scan(site)
    assert (health.problems(site), names(stored(site))) == ([], ["late.jpg"])


def test_a_copy_that_gets_its_size_first_is_read_though_its_time_stays(site, camera, monkeypatch):
    monkeypatch.setattr(outcomes, "CLOCK_STEP", timedelta(hours=1))
    now = time.time()
    for content in (picture()[:-40] + bytes(40), picture()):
        assert stored(site) == []
        put(camera, "late.jpg", content, modified=now)
        scan(site)
    assert (health.problems(site), names(stored(site))) == ([], ["late.jpg"])


def test_each_picture_under_one_name_is_a_new_frame(site, camera):
    for n in range(3):
        put(camera, "latest.jpg", picture(mark=n), modified=LONG_AGO + n)
        scan(site)
    assert [one.time.timestamp() - LONG_AGO for one in stored(site)] == [0, 1, 2]


def test_copies_under_other_names_are_one_sighting(site, camera, analysed):
    for name in ("a.jpg", "b.jpg", "c.jpg"):
        put(camera, name, picture())
    assert scan(site).duplicates == 2
    put(camera, "backup/20270101-000000.jpg", picture())
    scan(site)
    assert [(Path(one.file).name, one.time.year) for one in stored(site)] == [("a.jpg", 2026)]
    assert len(analysed) == 1


def test_every_copy_of_a_broken_file_is_named(site, camera, analysed):
    for n in range(20):
        put(camera, f"20260314-0815{n:02}.jpg", picture()[:-40])
    assert scan(site).problems == 20
    assert len(analysed) == 1


@pytest.mark.parametrize(("leaves_a_mount_point", "files"), [(False, 1000), (True, 10)])
def test_a_share_that_vanishes_is_offline_and_nothing_is_read_twice(
    site, camera, analysed, leaves_a_mount_point, files
):
    put(camera, "day/0.jpg", picture())
    scan(site)
    away = shutil.move(camera.folder, camera.folder + "-away")
    if leaves_a_mount_point:
        os.mkdir(camera.folder)
    assert "offline" in scan(site).offline["gate"]
    assert health.camera_health(site)[0].status == "offline"
    shutil.rmtree(camera.folder, ignore_errors=True)
    shutil.move(away, camera.folder)
    for n in range(1, files + 1):
        put(camera, f"day/{n}.jpg", picture(vehicle=None, mark=n))
    summary = scan(site)
    assert (summary.frames, summary.duplicates, summary.offline, len(analysed)) == (files, 0, {}, files + 1)
    assert health.camera_health(site)[0].status == "idle"


def test_files_that_the_camera_recycles_are_forgotten_but_their_sightings_stay(site, camera):
    put(camera, "monday/a.jpg", picture())
    put(camera, "monday/broken.jpg", b"")
    broken = put(camera, "broken.jpg", b"")
    scan(site)
    shutil.rmtree(Path(camera.folder, "monday"))
    broken.unlink()
    assert scan(site).offline == {}
    with site.db.read() as c:
        assert c.execute(uploads.select()).all() == []
    assert (health.problems(site), len(stored(site))) == ([], 1)


def test_a_folder_that_moves_is_not_read_again(site, camera):
    put(camera, "day/a.jpg", picture())
    scan(site)
    update_camera(site, replace(camera, folder=shutil.move(camera.folder, camera.folder + "-new")))
    summary = scan(site)
    assert (summary.frames, summary.duplicates) == (0, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="needs names of any bytes, pipes and links")
def test_odd_names_pipes_and_loops_of_links_stop_nothing(site, camera):
    put(camera, "卡口 é/30[M][0@0][0].jpg", picture(mark=1))
    put(camera, os.fsdecode(b"caf\xe9.jpg"), picture(mark=2))
    put(camera, os.fsdecode(b"\xff.jpg"), b"")
    os.mkfifo(Path(camera.folder, "pipe.jpg"))
    Path(camera.folder, "卡口 é", "up").symlink_to(camera.folder)
    Path(camera.folder, "nowhere.jpg").symlink_to("missing")
    Path(camera.folder, "itself.jpg").symlink_to("itself.jpg")
    assert scan(site).duplicates == 0
    assert names(stored(site)) == ["30[M][0@0][0].jpg", "caf?.jpg"]
    assert names(health.problems(site)) == ["?.jpg"]


def test_a_failure_that_may_pass_is_tried_again_by_each_scan(site, camera, monkeypatch):
    put(camera, "a.jpg", picture())
    put(camera, "b.jpg", picture(trouble="error"))

    def refuse(path, limit):
        raise PermissionError(errno.EACCES, "Permission denied", path)

    with monkeypatch.context() as patch:
        patch.setattr(limits, "read_within", refuse)
        scan(site)
    assert {one.reason for one in health.problems(site)} == {"It cannot be opened: Permission denied."}
    scan(site)
    assert (names(stored(site)), names(health.problems(site))) == (["a.jpg"], ["b.jpg"])


def test_a_frame_that_the_database_refuses_holds_up_no_other(site, camera, monkeypatch):
    for name in "abc":
        put(camera, f"{name}.jpg", picture(mark=name))
    add = frames.add_frame
    monkeypatch.setattr(
        frames,
        "add_frame",
        lambda c, f, *rest: add(c, replace(f, time=None) if "b.jpg" in f.file else f, *rest),
    )
    assert scan(site).frames == 2
    assert (names(stored(site)), names(health.problems(site))) == (["a.jpg", "c.jpg"], ["b.jpg"])


def test_a_full_disk_stops_the_scan_blames_no_file_and_loses_nothing(site, camera, monkeypatch):
    for n in range(30):
        put(camera, f"{n}.jpg", picture(mark=n))
    usage = shutil.disk_usage(site.folder)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=0))
        with pytest.raises(UserError, match="is full"):
            scan(site)
    assert health.problems(site) == []
    scan(site)
    assert len(stored(site)) == 30


def test_a_cancelled_scan_keeps_its_work_and_the_next_goes_on(site, camera, analysed):
    for n in range(200):
        put(camera, f"{n}.jpg", picture(vehicle=None, mark=n))
    with pytest.raises(CancelledError):
        scan(site, Progress(cancelled=lambda: len(analysed) >= 5))
    (figures,) = health.camera_health(site)
    assert 5 <= figures.frames == len(analysed) == 200 - figures.backlog < 200
    assert scan(site).frames == figures.backlog


def test_an_archive_larger_than_the_backlog_is_taken_in_portions(site, camera, monkeypatch):
    monkeypatch.setattr(one_pass, "FULL", 3)
    for n in range(20):
        put(camera, f"{n % 7}/{n}.jpg", picture(vehicle=None, mark=n))
    assert scan(site).frames == 20


def test_one_scanner_at_a_time_holds_a_camera(any_site, analysed):
    gate, yard = factories.add_camera(any_site), factories.add_camera(any_site, "yard")
    put(gate, "gate.jpg", picture())
    put(yard, "yard.jpg", picture())
    other = camera_locks(any_site.db, any_site.folder)
    assert other.hold(gate.id)
    assert scan(any_site).held == ["gate"]
    assert names(stored(any_site)) == ["yard.jpg"]
    other.close()
    assert scan(any_site).frames == 1


def test_a_paused_cameras_files_wait(site, camera):
    put(camera, "a.jpg", picture())
    update_camera(site, replace(camera, paused=True))
    assert scan(site).frames == 0
    update_camera(site, camera)
    assert scan(site).frames == 1
