"""What an idle watch costs over a large archive, and how soon a new file is a case.

    python -m benchmarks.watch [--files 500000] [--cameras 1] [--seconds 60]

The archive is empty files in a folder per hour, entered in the database as already read. The real
`scan --watch` is measured from five seconds after it starts, so its first sweep is counted. Then
drawn cars whose plates are on the watchlist are put into the newest folder, and into new folders.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from tests import factories
from tests.uploads import eventually, put
from vehicle_gui.demo.drawing.scene import random_scene
from vehicle_gui.domain.cameras import Camera
from vehicle_gui.services import cases, health, watchlist
from vehicle_gui.services.ingest.survey import Survey, place_of
from vehicle_gui.services.site import Site, open_site
from vehicle_gui.services.watch.lookout import SWEEP_SHARE
from vehicle_gui.store import uploads
from vehicle_gui.vision.analyse import analyse_image
from vehicle_gui.vision.images import jpeg

PER_FOLDER = 250
TRIES = 8


def build_archive(site: Site, camera: Camera, files: int) -> float:
    """Returns the processor seconds of one look at every folder."""
    survey, looking = Survey(site, camera), 0.0
    for hour in range(files // PER_FOLDER):
        start = factories.at(hour)
        stem = f"{start:%Y/%m/%d/%H/%Y%m%d%H}"
        first, *others = (
            f"{stem}{n // 5:02}{n % 5:02}000_AB12CDE_VEHICLE_DETECTION.jpg" for n in range(PER_FOLDER)
        )
        original = put(camera, first, b"", start.timestamp())
        for name in others:
            os.link(original, os.path.join(camera.folder, name))
        os.utime(original.parent, (start.timestamp(),) * 2)
        started = time.process_time()
        _, found = survey.visit(str(original.parent))
        looking += time.process_time() - started
        with site.db.write(durable=False) as c:
            uploads.record(c, {place_of(one): uploads.Seen(one.stamp) for one in found})
    return looking


def readable_scenes() -> list[tuple[str, bytes]]:
    found = []
    for seed in range(200):
        image = random_scene(seed).image
        reads = [vehicle.plate for vehicle in analyse_image(image).vehicles]
        if len(reads) == 1 and reads[0] and min(reads[0].confidences) > 0.95 and not reads[0].doubtful:
            found.append((reads[0].text, jpeg(image, 95)))
        if len(found) == TRIES:
            break
    return found


def seconds_to_a_case(site: Site, camera: Camera, name: str, plate: str, content: bytes) -> float:
    watchlist.add(site, plate)
    before, started = len(cases.open_cases(site)), time.monotonic()
    put(camera, name, content, modified=None)
    eventually(lambda: len(cases.open_cases(site)) > before)
    return time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--files", type=int, default=500_000)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--cameras", type=int, default=1, help="that share the files")
    options, scenes = parser.parse_args(), readable_scenes()
    with tempfile.TemporaryDirectory() as folder, open_site(Path(folder, "site")) as site:
        cameras = [factories.add_camera(site, f"camera {n}") for n in range(options.cameras)]
        camera, each = cameras[0], options.files // len(cameras)
        sweep = sum(build_archive(site, one, each) for one in cameras)
        command = [Path(sys.executable).with_name("vehicle-gui"), "scan", "--watch", "--site", site.folder]
        with psutil.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                eventually(lambda: health.camera_health(site)[0].status == "watched")
                time.sleep(5)
                process.cpu_percent()
                time.sleep(options.seconds)
                share, megabytes = process.cpu_percent(), process.memory_info().rss / 1e6
                newest = f"{factories.at(each // PER_FOLDER - 1):%Y/%m/%d/%H}"
                waits = [
                    seconds_to_a_case(
                        site, camera, f"{f'2030/01/{n:02}/00' if n % 2 else newest}/{n}.jpg", *scene
                    )
                    for n, scene in enumerate(scenes)
                ]
            finally:
                process.terminate()
    print(f"Idle over {options.files:,} files: {share:.1f}% of a core, {megabytes:.0f} MB")
    print(f"Slowest sweep: {sweep:.0f} s of a core, so {sweep / SWEEP_SHARE / 60:.0f} minutes")
    print(f"New file to case, {len(waits)} tries: median {median(waits):.2f} s, longest {max(waits):.2f} s")


if __name__ == "__main__":
    main()
