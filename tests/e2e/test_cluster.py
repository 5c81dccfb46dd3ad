"""A scan on a real Dask scheduler with two worker processes, on loopback."""

import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests import factories
from tests.uploads import NamesByColour, put, stored
from vehicle_gui.demo.drawing.scene import random_scene
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.services import health, make_model
from vehicle_gui.services.cameras import add_camera
from vehicle_gui.services.ingest import intake, scan
from vehicle_gui.services.site import open_site
from vehicle_gui.vision.images import jpeg

distributed = pytest.importorskip("distributed")
WORKER = [
    "-m",
    "distributed.cli.dask_worker",
    "--nthreads=1",
    "--no-nanny",
    "--no-dashboard",
    "--host=127.0.0.1",
]


@pytest.fixture
def cluster():
    """The scheduler's address, and its workers' processes."""
    with ExitStack() as stack:
        local = distributed.LocalCluster(
            n_workers=0, host="127.0.0.1", dashboard_address=None, processes=True
        )
        address = stack.enter_context(local).scheduler_address
        processes = [
            stack.enter_context(subprocess.Popen([sys.executable, *WORKER, address])) for _ in range(2)
        ]
        for process in processes:
            stack.callback(process.kill)
        local.wait_for_workers(2, timeout=300)
        yield address, processes


def findings(site):
    return sorted(
        (Path(one.file).name, one.plate or "", one.detection.box, one.make_model) for one in stored(site)
    )


def test_a_cluster_that_loses_a_worker_gives_a_local_scans_sightings(site, tmp_path, cluster, monkeypatch):
    address, processes = cluster
    camera = factories.add_camera(site)
    for seed in range(12):
        put(camera, f"20260314-08{seed:02}00.jpg", jpeg(random_scene(seed).image))
    put(camera, "20260314-090000.jpg", b"<html>")
    killed_at = []

    def kill_one(stage, done, total):
        if stage == "Reading frames" and done >= 3 and not killed_at:
            killed_at.append(done)
            processes[0].kill()

    monkeypatch.setattr(intake, "_BATCH_SECONDS", 0)
    monkeypatch.setattr(make_model, "active_classifier", lambda site: NamesByColour())
    scan(site, Progress(kill_one), address)
    assert killed_at[0] < 12 and processes[0].wait() != 0
    with open_site(tmp_path / "local") as local:
        add_camera(local, "gate", camera.folder, time_zone="UTC")
        scan(local)
        assert findings(site) == findings(local)
        assert findings(site) and all(named for *_, named in findings(site))
        assert [one.reason for one in health.problems(site)] == [one.reason for one in health.problems(local)]


def test_a_scheduler_that_does_not_answer_is_named(site, monkeypatch):
    monkeypatch.setattr("vehicle_gui.services.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(UserError, match="No Dask scheduler answers"):
            scan(site, scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")
