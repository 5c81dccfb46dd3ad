from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tests import factories
from tests.uploads import LONG_AGO, picture, pretend_analysis, put
from vehicle_gui.domain.errors import UserError
from vehicle_gui.services import cameras


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "lane").mkdir(parents=True)
    return tmp_path / "in"


def test_a_camera_is_added_edited_removed_and_added_again_with_its_history(run_cli, folder):
    run_cli("camera", "add", "gate", folder, "--time-zone", "Asia/Tokyo", "--position", "-33.9,18.4")
    run_cli(
        "camera",
        "edit",
        "gate",
        "--rename",
        "north",
        "--pause",
        "--ignore-zone",
        "0,0,0.5,0.1",
        "--position",
        "",
    )
    (row,) = run_cli("camera", "list", "--json").rows
    assert (row["name"], row["status"], row["time_zone"], row["position"]) == (
        "north",
        "paused",
        "Asia/Tokyo",
        None,
    )
    assert row["vision"]["ignore_zones"] == [[0, 0, 0.5, 0.1]]
    run_cli("camera", "remove", "north")
    assert "No cameras" in run_cli("camera", "list").err
    run_cli("camera", "add", "north", folder)
    assert [one["id"] for one in run_cli("camera", "list", "--json").rows] == [row["id"]]
    actions = {entry["action"] for entry in run_cli("audit", "--json").rows}
    assert {"camera add", "camera edit", "camera remove"} <= actions


@pytest.mark.parametrize(
    ("name", "place", "options", "complaint"),
    [
        ("yard", "missing", [], "does not exist"),
        ("yard", "in/lane", [], "already reads"),
        ("gate", "other", [], "already a camera"),
        (" ", "other", [], "needs a name"),
        ("yard", "other", ["--time-zone", "CEST"], "not a time zone"),
        ("yard", "other", ["--position", "152,4"], "latitude"),
        ("yard", "other", ["--position", "nan,4"], "latitude"),
        ("yard", "other", ["--position", "north"], "takes numbers"),
        ("yard", "other", ["--template", "{date}"], "not a field"),
        ("yard", "other", ["--ignore-zone", "0,0,640,80"], "from 0 to 1"),
    ],
)
def test_a_bad_camera_gets_one_sentence(run_cli, folder, name, place, options, complaint):
    (folder.parent / "other").mkdir()
    run_cli("camera", "add", "gate", folder)
    refusal = run_cli("camera", "add", name, folder.parent / place, *options, code=1).err
    assert complaint in refusal and refusal.count("\n") == 1
    assert len(run_cli("camera", "list", "--json").rows) == 1


def test_scan_names_an_offline_camera_and_it_can_still_be_edited(run_cli, folder):
    run_cli("camera", "add", "gate", folder / "lane")
    (folder / "lane").rmdir()
    assert "is offline" in run_cli("scan").err
    run_cli("camera", "edit", "gate", "--pause")
    assert "offline" not in run_cli("scan").err


def test_the_preview_shows_the_newest_files_as_they_would_be_stored(site):
    camera = factories.add_camera(site)
    put(camera, "old/IMG_0007.JPG", picture())
    put(camera, "today/AB12CDE 14032026 091530.jpg", picture())
    first, second = cameras.preview_names(
        camera.folder, "{plate} {DD}{MM}{YYYY} {hh}{mm}{ss}", "Europe/Paris"
    )
    assert (first.preset, first.time, first.plate) == (
        "Template",
        datetime(2026, 3, 14, 8, 15, 30, tzinfo=UTC),
        "AB12CDE",
    )
    assert (second.preset, second.time_source) == (None, "file")
    with pytest.raises(UserError, match="brace"):
        cameras.preview_names(camera.folder, "{pla")


def test_the_sample_picture_is_the_newest_readable_one_else_a_kept_frame(site, run_cli):
    camera = factories.add_camera(site)
    assert cameras.sample_picture(site, camera) is None
    kept = site.kept.read(factories.add_sighting(site).frame_sha256)
    put(camera, "a.jpg", picture())
    put(camera, "b.jpg", picture()[:-40], LONG_AGO + 1)
    assert cameras.sample_picture(site, camera) == picture()
    assert cameras.sample_picture(site, replace(camera, folder=camera.folder + "-gone")) == kept
    assert "search" not in {entry["action"] for entry in run_cli("audit", "--json").rows}


def test_scan_says_when_frames_have_only_their_files_time(run_cli, site, monkeypatch):
    monkeypatch.setattr("vehicle_gui.services.analysis.analyse", pretend_analysis)
    camera = factories.add_camera(site)
    put(camera, "20260314-081530.jpg", picture(mark=1))
    assert "no time" not in run_cli("scan").err
    put(camera, "0007.jpg", picture(mark=2))
    assert "no time but their file's: 1." in run_cli("scan").err
