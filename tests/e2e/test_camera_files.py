"""Real photographs and a real video, through the real networks."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests import factories
from tests.conftest import need
from tests.uploads import names, picture, put, stored
from vehicle_gui.demo.drawing.scene import random_scene
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.services import health
from vehicle_gui.services.ingest import scan
from vehicle_gui.vision.images import jpeg

COMMAND = [sys.executable, "-c", "from vehicle_gui.cli.app import main; main()"]


@pytest.fixture
def clear_photograph(data):
    """Its path and plate."""
    with (data / "gate/labels.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["plate_source"] == "public"]
    row = max((row for row in rows if int(row["y"]) > 1.5 * int(row["w"])), key=lambda row: int(row["w"]))
    return data / "gate" / row["file"], plate_key(row["plate"])


def test_images_are_read_alike_however_they_were_saved(site, clear_photograph):
    camera, image, sideways = factories.add_camera(site), Image.open(clear_photograph[0]), Image.Exif()
    sideways[0x0112] = 6
    forms = {
        "卡口 é/30[M][0@0][0].JPG": factories.encoded(image, quality=95),
        "sideways.jpg": factories.encoded(image.rotate(90, expand=True), quality=95, exif=sideways),
        "grey.jpeg": factories.encoded(image.convert("L"), quality=95, progressive=True),
        "trailer.jpg": factories.encoded(image, quality=95) + b"\0vendor data",
        "deep.png": factories.encoded(
            Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 257), "PNG"
        ),
        "alpha-png.jpg": factories.encoded(image.convert("RGBA"), "PNG"),
        "plain.bmp": factories.encoded(image, "BMP"),
        "web.webp": factories.encoded(image, "WEBP", quality=95),
        "scan.tif": factories.encoded(image, "TIFF"),
    }
    for name, content in forms.items():
        put(camera, name, content)
        put(camera, f"cut/{name}", content[: len(content) * 3 // 4])
    scan(site)
    read = [one for one in stored(site) if plate_key(one.plate or "") == clear_photograph[1]]
    assert names(read) == names(health.problems(site)) == sorted(Path(name).name for name in forms)
    assert all("cut" in Path(one.file).parts for one in health.problems(site))


def test_inspect_answers_for_each_image_and_stores_nothing(run_cli, site, clear_photograph, tmp_path):
    path, plate = clear_photograph
    outcome = run_cli("inspect", "--json", tmp_path / "missing.jpg", path, code=1)
    missing, found = outcome.rows
    assert (missing["vehicles"], found["file"], stored(site)) == ([], str(path), [])
    assert "missing.jpg: It cannot be opened" in outcome.err
    vehicle = found["vehicles"][0]
    assert (plate_key(vehicle["plate"]), vehicle["view"], vehicle["make_model"]) == (plate, "front", None)
    assert vehicle["plate"] in run_cli("inspect", path).out


def test_the_toll_booth_video_gives_three_passages(site, data):
    shutil.copy(data / "toll.mp4", factories.add_camera(site).folder)
    scan(site)
    sightings = stored(site)
    assert len({one.passage_id or -one.id for one in sightings}) == 3
    assert len({one.plate for one in sightings if one.plate and not one.doubtful}) >= 2


@pytest.mark.skipif(sys.platform != "linux", reason="caps the process's memory")
def test_files_past_the_limits_are_refused_within_a_cap_on_memory_and_time(site):
    camera = factories.add_camera(site)
    small = picture()
    size_at = small.index(b"\xff\xc0") + 5
    put(camera, "gigapixel.jpg", small[:size_at] + (60_000).to_bytes(2) * 2 + small[size_at + 4 :])
    for name in ("huge.png", "event.json"):
        with put(camera, name, b"").open("r+b") as file:
            file.truncate(4_000_000_000)
    put(camera, "event.jpg", jpeg(random_scene(1).image))
    capped = ["prlimit", "--data=1500000000", "--cpu=60", *COMMAND]
    subprocess.run([*capped, "scan", "--site", site.folder], check=True)
    assert names(health.problems(site)) == ["event.json", "gigapixel.jpg", "huge.png"]
    assert all("the limit is" in one.reason for one in health.problems(site))
    assert set(names(stored(site))) == {"event.jpg"}


def test_a_default_run_opens_no_network_connection(site, tmp_path):
    """Traces system calls, so that it also covers native libraries, their threads and child processes."""
    if not shutil.which("strace"):
        need("strace")
    camera = factories.add_camera(site)
    for seed in (1, 2):
        put(camera, f"{seed}.jpg", jpeg(random_scene(seed).image))
    put(camera, "broken.mp4", b"\1")

    def internet_sockets(*command):
        trace = tmp_path / "trace"
        subprocess.run(
            ["strace", "-f", "--seccomp-bpf", "-e", "trace=socket", "-o", trace, *command], check=True
        )
        return [line for line in trace.read_text().splitlines() if "AF_INET" in line]

    assert internet_sockets(sys.executable, "-c", "import socket; socket.socket().close()")
    assert internet_sockets(*COMMAND, "scan", "--site", site.folder) == []
    assert stored(site)
