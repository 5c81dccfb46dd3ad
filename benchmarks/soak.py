"""Many frames under every trouble at once: is anything lost or doubled, and does memory grow?

    python -m benchmarks.soak [--frames 50000] [--kills 20]

A real `scan --watch` runs in a process of its own, and is killed at random moments in the first half.
Meanwhile one upload in fifty is cut short and finished later, and the camera's folder comes and goes.
The second half runs in one process, whose memory is sampled.

The frames are 64 x 36 pixels and state their vehicle in a comment, which stands in for the networks
(see tests/uploads.py). Polling, decoding, storing, calibration and cases are the product's own.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import median

import psutil

from tests import factories
from tests.uploads import PRETEND, picture, put, stored
from vehicle_gui.services import health
from vehicle_gui.services.site import Site, open_site
from vehicle_gui.store import sightings

VEHICLES = 250
AHEAD = 600  # frames that the camera may be ahead of the scanner


def frame(n: int) -> tuple[str, str, bytes]:
    """Its name, plate and content."""
    plate = factories.plate_name(n % VEHICLES)
    return (
        f"{factories.at(seconds=10 * n):%Y/%m/%d/%H/%Y%m%d-%H%M%S}.jpg",
        plate,
        picture(plate, n % VEHICLES, n),
    )


def count(site: Site) -> int:
    with site.db.read() as c:
        return sightings.count(c)


def soak(site: Site, frames: int, kills: int) -> list[float]:
    """Returns the megabytes that the last process used as it went."""
    camera, dice = factories.add_camera(site), random.Random(0)
    away = replace(camera, folder=camera.folder + "-away")
    command = [sys.executable, *PRETEND, "scan", "--watch", "--site", str(site.folder)]
    kill_at = sorted((dice.randrange(frames // 2) for _ in range(kills)), reverse=True)
    written, cut_short, outages, memory = 0, [], 0, []
    process, moved_at, done = subprocess.Popen(command, stderr=subprocess.DEVNULL), time.monotonic(), 0
    done_at_start = 0
    try:
        while done < frames and time.monotonic() - moved_at < 180:
            time.sleep(dice.uniform(0.05, 0.3))
            before, done = done, count(site)
            moved_at = time.monotonic() if done > before else moved_at
            if kill_at and done > max(kill_at[-1], done_at_start):
                kill_at.pop()
                process.kill()
                process.wait()
                process, done_at_start = subprocess.Popen(command, stderr=subprocess.DEVNULL), count(site)
            elif not kill_at and done > max(before, 0.6 * frames):
                memory.append(psutil.Process(process.pid).memory_info().rss / 1e6)
            if written < frames and done > before and dice.random() < 0.04:
                os.rename(camera.folder, away.folder)
                outages += 1
                time.sleep(dice.uniform(0.05, 1))
                os.rename(away.folder, camera.folder)
            while cut_short and time.monotonic() > cut_short[0][0]:
                put(camera, *cut_short.pop(0)[1:], modified=None)
            while written < min(frames, done + AHEAD + len(cut_short)):
                name, _, content = frame(written)
                if dice.random() < 0.02:
                    cut_short.append((time.monotonic() + 6, name, content))
                    content = content[: dice.randrange(len(content) - 20)]
                put(camera, name, content, modified=None)
                written += 1
        time.sleep(3)  # for any double to show
    finally:
        process.terminate()
        process.wait()
    print(f"{kills - len(kill_at)} kills, {outages} outages of the folder")
    return memory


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
    expected = Counter((Path(name).name, plate) for name, plate, _ in map(frame, range(options.frames)))
    lost, doubled = (expected - found).total(), (found - expected).total()
    print(f"{found.total():,} sightings: {lost} lost, {doubled} doubled, {problems} problems left")
    quarter = max(1, len(memory) // 4)
    medians = [f"{median(memory[at : at + quarter]):.0f}" for at in range(0, len(memory), quarter)][:4]
    print(f"Memory over the last 40% of the frames, by quarter: {', '.join(medians)} MB")
    print(f"Took {time.monotonic() - started:.0f} s")
    sys.exit(bool(lost or doubled or problems))


if __name__ == "__main__":
    main()
