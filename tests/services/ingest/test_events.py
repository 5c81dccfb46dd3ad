"""Companion images, sidecars, times and limits, from the folder to the sighting."""

import json
import os
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import permutations

import pytest
from PIL import ExifTags, Image

from tests import factories
from tests.uploads import LONG_AGO, names, picture, put, stored
from vehicle_gui.services import cases, health
from vehicle_gui.services.cameras import update_camera
from vehicle_gui.services.ingest import scan
from vehicle_gui.sources import limits
from vehicle_gui.store import passages
from vehicle_gui.store.sightings import correct_plate

EVENT = "20260314081530123_AB12CDE"
AXIS_SIDECAR = json.dumps({"plateUTF8": "AB12CDF", "capture_timestamp": "1773476130123"})
TAKEN = datetime(2026, 3, 14, 8, 15, 30, 123000, tzinfo=UTC)


def test_companions_that_come_together_are_one_sighting(site, camera):
    hikvision = [f"{EVENT}_{kind}.jpg" for kind in ("VEHICLE_DETECTION", "PLATE", "BACKGROUND")]
    axis = ["44/20260314091530_123456roi_AB12CDE_1001.jpg", "44/20260314091530_123456lp_AB12CDE_1002.jpg"]
    for name in hikvision + axis:
        put(camera, name, picture(mark=name))
    scan(site)
    assert names(stored(site)) == [hikvision[0], axis[0][3:]]
    assert {one.camera_read for one in stored(site)} == {"AB12CDE"}
    assert health.problems(site) == []


@pytest.mark.parametrize("order", list(permutations(["VEHICLE_DETECTION", "PLATE", "BACKGROUND"])))
def test_companions_are_one_sighting_in_any_order(site, camera, order):
    for kind in order:
        put(camera, f"{EVENT}_{kind}.jpg", picture(mark=kind))
        scan(site)
        assert bool(health.problems(site)) == (kind == order[0] == "PLATE")
    assert [(one.plate, one.time) for one in stored(site)] == [("AB12CDE", TAKEN)]


@pytest.mark.parametrize("lanes", ["12", "1 2", "2 1"])
def test_two_lanes_in_the_same_millisecond_are_two_sightings(site, camera, lanes):
    for together in lanes.split():
        for lane in together:
            put(camera, f"{lane}_20260314081530123_noPlate_VEHICLE_DETECTION.jpg", picture(None, int(lane)))
        scan(site)
    assert [name[0] for name in names(stored(site))] == ["1", "2"]


def test_cars_without_a_plate_never_pair(site, camera):
    markers = ["noPlate", "NOPLATE", "unknown", "Unlicensed", "none", "NULL", "--", "无车牌", ""] * 2
    for n, marker in enumerate(markers):
        put(camera, f"20260314{n:02}1530123_{marker}_VEHICLE_DETECTION.jpg", picture(None, n))
    scan(site)
    assert [(one.plate, one.camera_read) for one in stored(site)] == [(None, None)] * len(markers)
    assert cases.open_cases(site) == []


@pytest.mark.parametrize("late", [False, True])
def test_a_sidecar_gives_the_time_and_puts_another_read_in_doubt(site, camera, analysed, late):
    put(camera, "event.jpg", picture("AB12CDE"))
    if late:
        scan(site)
    put(camera, "event.JSON", AXIS_SIDECAR)
    scan(site)
    (one,) = stored(site)
    assert (one.time, one.time_source, len(analysed)) == (TAKEN, "sidecar", 1)
    assert (one.plate, one.camera_read, one.doubtful) == ("AB12CDE", "AB12CDF", True)


def test_a_late_sidecar_withdraws_the_case_that_it_puts_in_doubt(any_site, analysed):
    camera = factories.add_camera(any_site)
    put(camera, "20260301-080000.jpg", picture(vehicle=1), modified=None)
    put(camera, "event.jpg", picture(vehicle=2))
    scan(any_site)
    assert len(cases.open_cases(any_site)) == 1
    put(camera, "event.json", AXIS_SIDECAR)
    scan(any_site)
    assert cases.open_cases(any_site) == []


def test_a_late_sidecar_does_not_undo_an_operators_correction(site, camera):
    put(camera, "event.jpg", picture("AB12CDE"))
    scan(site)
    with site.db.write() as c:
        passages.dissolve(c, [stored(site)[0].id])
        correct_plate(c, [stored(site)[0].id], "XY34FGH")
    put(camera, "event.json", AXIS_SIDECAR)
    scan(site)
    assert [(one.plate, one.camera_read, one.doubtful) for one in stored(site)] == [
        ("XY34FGH", "AB12CDF", False)
    ]


def test_recycling_a_sidecar_or_touching_a_file_changes_no_sighting(site, camera):
    put(camera, "event.jpg", picture())
    put(camera, "plain.jpg", picture("XY34FGH", 2))
    sidecar = put(camera, "event.json", AXIS_SIDECAR)
    scan(site)
    before = stored(site)
    sidecar.unlink()
    put(camera, "plain.jpg", picture("XY34FGH", 2), LONG_AGO + 999)
    scan(site)
    assert stored(site) == before


def test_a_broken_sidecar_is_named_and_its_picture_is_still_read(site, camera):
    put(camera, "event.jpg", picture())
    put(camera, "event.json", AXIS_SIDECAR[:20])
    scan(site)
    assert (names(stored(site)), names(health.problems(site))) == (["event.jpg"], ["event.json"])
    put(camera, "event.json", AXIS_SIDECAR)
    scan(site)
    assert (stored(site)[0].time, health.problems(site)) == (TAKEN, [])


def test_plate_recognizers_day_log_gives_the_read_whenever_its_row_comes(site, camera):
    file = "camera-1_screenshots/26-03-14/09-15-30.123000.jpg"
    put(camera, file, picture())
    put(camera, "camera-1_26-03-14.csv", b"\xff\xfe")
    scan(site)
    assert names(health.problems(site)) == ["camera-1_26-03-14.csv"]
    put(
        camera,
        "camera-1_26-03-14.csv",
        f"timestamp,plate,score,file\n{TAKEN},ab12cde,0.9,/user-data/{file}\n",
    )
    scan(site)
    assert [(one.camera_read, one.time, one.doubtful) for one in stored(site)] == [("AB12CDE", TAKEN, False)]
    assert health.problems(site) == []


def test_an_unknown_name_takes_its_time_from_exif_else_from_the_file(site, camera):
    update_camera(site, replace(camera, time_zone="Asia/Tokyo"))
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2026:03:14 17:15:30"
    put(camera, "IMG_0007.JPG", picture(exif=exif))
    put(camera, "IMG_0008.JPG", picture(mark=8))
    scan(site)
    found = [(one.time, one.time_source, one.camera_read) for one in stored(site)]
    assert found == [(TAKEN.replace(microsecond=0), "exif", None), (factories.START, "file", None)]


def test_correcting_the_time_zone_corrects_the_files_that_are_still_there(site, camera, analysed):
    put(camera, f"{EVENT}_VEHICLE_DETECTION.jpg", picture())
    scan(site)
    update_camera(site, replace(camera, time_zone="Europe/Amsterdam"))
    scan(site)
    assert ([one.time for one in stored(site)], len(analysed)) == ([TAKEN - timedelta(hours=1)], 1)


@pytest.fixture
def far_apart(site, analysed):
    """Two cameras about 20 minutes' drive from each other."""
    places = {"north": (52.3, 5.0), "south": (52.0, 5.0)}
    return [
        factories.add_camera(site, name, position=at, time_zone="Europe/London")
        for name, at in places.items()
    ]


def travel_cases(site):
    scan(site)
    return [case.plate for case in cases.open_cases(site) if "travel" in case.reasons]


@pytest.mark.parametrize(("night", "flagged"), [("20261024", ["AB12CDE"]), ("20261025", [])])
def test_the_hour_that_occurs_twice_grounds_no_travel_finding(site, far_apart, night, flagged):
    for camera, clock in zip(far_apart, ("013000", "013100"), strict=True):
        put(camera, f"{night}-{clock}.jpg", picture(mark=clock), modified=None)
    assert travel_cases(site) == flagged
    assert {one.time_ambiguous for one in stored(site)} == {not flagged}


@pytest.mark.parametrize("minutes", [60, 10, -10, -60])
def test_a_wrong_clock_shows_a_warning_and_grounds_no_travel_finding(site, far_apart, minutes):
    north, south = far_apart
    for n in range(6):
        for camera, arrived, off in ((north, n * 300, 0), (south, n * 300 - minutes * 60 + 30, minutes * 60)):
            stated = datetime.fromtimestamp(LONG_AGO + arrived + off, UTC)
            put(
                camera,
                f"{stated:%Y%m%d-%H%M%S}.jpg",
                picture(factories.plate_name(n), n),
                LONG_AGO + arrived + 1,
            )
    assert travel_cases(site) == []
    assert [one.clock_warning for one in health.camera_health(site)] == [False, True]
    assert health.clock_offsets(site)[south.id] == pytest.approx(minutes * 60, abs=2)


def test_a_copied_archive_is_no_wrong_clock(site, camera):
    for n in range(30):
        put(camera, f"20200314-08{n:02}00.jpg", picture(vehicle=None, mark=n), modified=time.time() + 5 * n)
    scan(site)
    assert health.clock_offsets(site) == {}


def test_files_past_a_limit_or_of_a_foreign_kind_are_refused_unread(site, camera, analysed):
    os.truncate(put(camera, "huge.jpg", picture(mark=1)), limits.IMAGE_BYTES + 100_000)
    put(camera, "fine.jpg", picture())
    os.truncate(put(camera, "fine.xml", "<a>"), limits.SIDECAR_BYTES + 100_000)
    put(camera, "phone.HEIC", b"\1")
    scan(site)
    assert {os.path.basename(one.file): one.reason for one in health.problems(site)} == {
        "huge.jpg": "The file has 400.1 MB; the limit is 400 MB.",
        "fine.xml": "The file has 10.1 MB; the limit is 10 MB.",
        "phone.HEIC": ".heic files cannot be read. Set the camera to JPEG or MP4.",
    }
    assert analysed == [picture()]
