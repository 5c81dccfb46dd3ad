"""The demo, drawn and scanned once, through the shipped networks."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from vehicle_gui.demo import UPLOADS, is_demo, sample_site
from vehicle_gui.demo.drawing.cars import DESIGNS
from vehicle_gui.demo.traffic import plan_traffic
from vehicle_gui.domain.errors import CancelledError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services import cameras
from vehicle_gui.services.site import site_folder

TRAFFIC = plan_traffic()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """`vehicle-gui demo`, as a new user without a display runs it."""
    home = tmp_path_factory.mktemp("home")
    hidden = "VEHICLE_GUI_SITE", "DISPLAY", "WAYLAND_DISPLAY"
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment |= {"XDG_DATA_HOME": str(home), "QT_QPA_PLATFORM": "offscreen"}
    program = shutil.which("vehicle-gui", path=Path(sys.executable).parent)

    def run(*words):
        done = subprocess.run([program, *words], env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done

    def ask(*words):
        return [json.loads(line) for line in run(*words, "--json", "--site", folder).stdout.splitlines()]

    folder = home / "vehicle-gui" / "demo"
    first = run("demo")
    return SimpleNamespace(folder=folder, first=first, run=run, ask=ask, cases=ask("cases"))


def test_prints_its_cases_and_how_to_open_the_window(demo):
    assert [plate for plate in TRAFFIC.planted if plate not in demo.first.stdout] == []
    assert "synthetic" in demo.first.stderr
    assert "opens these cases in the window" in demo.first.stderr


def test_stays_out_of_the_users_own_site(demo):
    assert is_demo(demo.folder)
    assert list(demo.folder.parent.iterdir()) == [demo.folder]
    assert sample_site.demo_folder() != site_folder()


def test_every_fraud_has_its_case_and_nobody_else_has_one(demo):
    reasons = {case["plate"]: case["reasons"] for case in demo.cases}
    assert reasons.keys() == TRAFFIC.planted.keys()
    assert {
        plate: reasons[plate] for plate, why in TRAFFIC.planted.items() if why not in reasons[plate]
    } == {}


def test_learns_its_makes_from_its_registry(demo):
    names = {one["make_model"].casefold() for one in demo.ask("sightings") if one["make_model"]}
    makes = {design.make.casefold() for design in DESIGNS}  # given alone where the model is unsure
    assert names - makes == {f"{design.make} {design.model}".casefold() for design in DESIGNS}


def test_a_second_run_keeps_verdicts_and_adds_nothing(demo):
    sightings, settled = len(demo.ask("sightings")), demo.cases[0]["id"]
    demo.run("review", str(settled), "legitimate", "--site", demo.folder)
    assert {case["id"] for case in demo.ask("demo")} == {case["id"] for case in demo.cases} - {settled}
    assert len(demo.ask("sightings")) == sightings


@pytest.mark.parametrize("removed", [False, True])
def test_refuses_a_site_that_has_had_a_camera(site, run_cli, tmp_path, removed):
    (tmp_path / "gate").mkdir()
    cameras.add_camera(site, "gate", tmp_path / "gate", time_zone="UTC")
    if removed:
        run_cli("camera", "remove", "gate")
    assert "is in use" in run_cli("demo", code=1).err
    assert not (site.folder / UPLOADS).exists()


def test_a_demo_stopped_while_drawing_leaves_no_half_site(site):
    with pytest.raises(CancelledError):
        sample_site.build_demo(site.folder, Progress(cancelled=lambda: True))
    assert not is_demo(site.folder)
    assert cameras.list_cameras(site) == []
