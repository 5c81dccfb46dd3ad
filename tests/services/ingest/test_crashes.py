import hashlib
import subprocess
import sys

import pytest

from tests import factories
from tests.uploads import PRETEND, eventually, names, picture, pretend_analysis, put, stored
from vehicle_gui.services import analysis, health
from vehicle_gui.services.ingest import crashes, scan


@pytest.fixture
def camera(site, monkeypatch):
    monkeypatch.setattr(analysis, "analyse", pretend_analysis)
    return factories.add_camera(site)


def start_scan(site):
    return subprocess.Popen([sys.executable, *PRETEND, "scan", "--site", site.folder])


def left_by_a_kill(site, camera, data):
    (site.folder / "reading").mkdir(exist_ok=True)
    (site.folder / "reading" / f"{camera.id}-{hashlib.sha256(data).hexdigest()}").touch()


def test_a_file_that_crashes_the_process_stops_nothing_after_a_restart(site, camera):
    for name in "abc":
        put(camera, f"{name}.jpg", picture(mark=name, trouble="crash" if name == "b" else None))
    assert start_scan(site).wait() == 70
    scan(site)
    assert names(stored(site)) == ["a.jpg", "c.jpg"]
    (problem,) = health.problems(site)
    assert problem.file.endswith("b.jpg") and "crashes" in problem.reason


def test_a_file_that_hung_until_it_was_killed_is_given_up_and_its_scanners_lock_is_free(
    site, camera, monkeypatch
):
    put(camera, "hangs.jpg", picture(trouble="hang"))
    with start_scan(site) as process:
        try:
            eventually(lambda: list(site.folder.glob("reading/*")))
            assert scan(site).held == ["gate"]
        finally:
            process.kill()
    monkeypatch.setattr(crashes, "PATIENCE", 0.2)
    scan(site)
    assert "took more than" in health.problems(site)[0].reason


def test_a_good_file_that_was_open_during_a_kill_is_not_blamed(site, camera):
    put(camera, "good.jpg", picture())
    left_by_a_kill(site, camera, picture())
    scan(site)
    assert (names(stored(site)), health.problems(site)) == (["good.jpg"], [])
    assert list(site.folder.glob("reading/*")) == []
