"""Many frames under every trouble at once: is anything lost or doubled, and does memory grow?

    python -m benchmarks.soak [--frames 50000] [--kills 20]

A real `scan --watch` runs in a process of its own, and is killed at random moments in the first half.
Meanwhile one upload in fifty is cut short and finished later, and the camera's folder comes and goes.
The second half runs in one process, whose memory is sampled.

The frames are 64 x 36 pixels and state their vehicle in a comment, which stands in for the networks
(see tests/uploads.py). Polling, decoding, storing, calibration and cases are the product's own.
"""

import argparse
import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, deque
from itertools import groupby
from pathlib import Path
from statistics import median

import psutil

from tests import factories
from tests.uploads import PRETEND, picture, put, stored
from vehicle_gui.domain.cameras import Camera
from vehicle_gui.services import health
from vehicle_gui.services.site import Site, open_site
from vehicle_gui.store import sightings

VEHICLES = 250
BURST = 10  # frames of one passage
AHEAD = 1000  # frames that the camera may be ahead of the scanner
FRAMES_PER_OUTAGE = 2500
STALLED_SECONDS = 300


def frame(n: int) -> tuple[str, int]:
    """Its name, and its vehicle."""
    passage, shot = divmod(n, BURST)
    return (
        f"{factories.at(minutes=2 * passage, seconds=shot):%Y/%m/%d/%H/%Y%m%d-%H%M%S}.jpg",
        passage % VEHICLES,
    )


def upload(n: int) -> tuple[str, bytes]:
    name, vehicle = frame(n)
    return name, picture(factories.plate_name(vehicle), vehicle, n)


class ShakyCamera:
    def __init__(self, camera: Camera, dice: random.Random) -> None:
        self._camera, self._dice = camera, dice
        self._unfinished: deque[tuple[float, int]] = deque()
        self._written = self.cut_short = self.outages = 0

    def upload_until(self, end: int) -> None:
        while self._unfinished and time.monotonic() > self._unfinished[0][0]:
            put(self._camera, *upload(self._unfinished.popleft()[1]), modified=None)
        for n in range(self._written, end):
            name, content = upload(n)
            if self._dice.random() < 0.02:
                self._unfinished.append((time.monotonic() + 6, n))
                content = content[: self._dice.randrange(len(content) - 20)]
                self.cut_short += 1
            put(self._camera, name, content, modified=None)
            if n % FRAMES_PER_OUTAGE == FRAMES_PER_OUTAGE // 2:
                self._vanish()
        self._written = max(self._written, end)

    def _vanish(self) -> None:
        away = self._camera.folder + "-away"
        os.rename(self._camera.folder, away)
        time.sleep(self._dice.uniform(0.05, 1))
        os.rename(away, self._camera.folder)
        self.outages += 1


def soak(site: Site, frames: int, kills: int) -> list[tuple[int, float]]:
    """Returns the megabytes that the last process used, with the sightings stored by then."""
    dice = random.Random(0)
    camera = ShakyCamera(factories.add_camera(site), dice)
    command = [sys.executable, *PRETEND, "scan", "--watch", "--site", str(site.folder)]
    kill_at = sorted((dice.randrange(frames // 2) for _ in range(kills)), reverse=True)
    process, moved_at = psutil.Popen(command, stderr=subprocess.DEVNULL), time.monotonic()
    done, memory = 0, []
    try:
        while done < frames and time.monotonic() - moved_at < STALLED_SECONDS:
            camera.upload_until(min(frames, done + AHEAD))
            time.sleep(dice.uniform(0.05, 0.5))
            before, done = done, count(site)
            if done == before:
                continue
            moved_at = time.monotonic()
            if not kill_at:
                memory.append((done, process.memory_info().rss / 1e6))
            elif done > kill_at[-1]:
                kill_at.pop()
                process.kill()
                process.wait()
                process, done = psutil.Popen(command, stderr=subprocess.DEVNULL), count(site)
        time.sleep(3)  # for any double to show
    finally:
        process.terminate()
        process.wait()
    print(f"{kills - len(kill_at)} kills, {camera.outages} outages, {camera.cut_short:,} uploads cut short")
    return memory


def count(site: Site) -> int:
    with site.db.read() as c:
        return sightings.count(c)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--frames", type=int, default=50_000)
    parser.add_argument("--kills", type=int, default=20)
    options, started = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as folder, open_site(Path(folder, "site")) as site:
        memory = soak(site, options.frames, options.kills)
        found = Counter((Path(one.file).name, one.plate) for one in stored(site))
        problems = len(health.problems(site))
    expected = Counter(
        (Path(name).name, factories.plate_name(vehicle))
        for name, vehicle in map(frame, range(options.frames))
    )
    lost, doubled = (expected - found).total(), (found - expected).total()
    print(f"{found.total():,} sightings: {lost} lost, {doubled} doubled, {problems} problems left")
    print("| Frames | Median MB | Most MB |\n|---|---|---|")
    for tenth, samples in groupby(memory, lambda sample: math.ceil(10 * sample[0] / options.frames)):
        sizes = [size for _, size in samples]
        print(f"| to {tenth * options.frames // 10:,} | {median(sizes):.0f} | {max(sizes):.0f} |")
    print(f"Took {time.monotonic() - started:.0f} s")
    sys.exit(bool(lost or doubled or problems))


if __name__ == "__main__":
    main()
