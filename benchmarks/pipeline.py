"""Frames per second of a whole `scan`, as a ratio to RapidOCR on the same frames in the same run.

    VEHICLE_GUI_DATA=... python -m benchmarks.pipeline [--frames 650] [SIZE ...]

Gate photographs are scaled to each size and scanned into a new site. The time runs from the start of the
process to its end, so it takes in start-up, calibration and cases. Larger sizes use fewer frames.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

from PIL import Image, ImageOps

from tests.uploads import stored
from training.photographs import data_folder, photographs
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.services.cameras import add_camera
from vehicle_gui.services.site import open_site
from vehicle_gui.sources.video import Video

# Width, height, and the share of --frames that is used.
SIZES = {"720p": (1280, 720, 1), "1080p": (1920, 1080, 1 / 2), "9MP": (4096, 2160, 1 / 4)}
PEER_FRAMES = 10


def timed_scan(folder: Path) -> tuple[float, list]:
    """Seconds, and the sightings."""
    with open_site(folder.with_name(f"{folder.name}-site")) as site:
        add_camera(site, "camera", folder, time_zone="UTC")
        started = time.perf_counter()
        subprocess.run(
            [Path(sys.executable).with_name("vehicle-gui"), "scan", "--site", site.folder],
            check=True,
            stderr=subprocess.DEVNULL,
        )
        return time.perf_counter() - started, stored(site)


def peer_rate(paths: list[Path]) -> float:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    peer = RapidOCR(params={"Global.log_level": "error"})
    peer(paths[0])
    started = time.perf_counter()
    for path in paths:
        peer(path)
    return len(paths) / (time.perf_counter() - started)


def pictures(size: str, frames: int, folder: Path) -> str:
    width, height, share = SIZES[size]
    plates = {}
    gate = [one for split in ("test", "train") for one in photographs(split) if one.collection == "gate"]
    for source, row in ((one.path, one.rows[0]) for one in gate[: round(frames * share)]):
        name = f"{datetime.fromisoformat(row['time']):%Y%m%d-%H%M%S}_{row['file']}"
        ImageOps.pad(Image.open(source), (width, height), color="gray").save(folder / name, quality=95)
        plates[name] = plate_key(row["plate"])
    theirs = peer_rate(sorted(folder.iterdir())[:: max(1, len(plates) // PEER_FRAMES)])
    seconds, sightings = timed_scan(folder)
    right = len({(Path(one.file).name, plate_key(one.plate or "")) for one in sightings} & plates.items())
    ours = len(plates) / seconds
    figures = f"{ours:.1f} | {theirs:.2f} | {ours / theirs:.1f} | {right / len(plates):.0%}"
    return f"| {size} | {len(plates)} | {figures} |"


def video(folder: Path) -> str:
    seconds = Video(str(shutil.copy(data_folder() / "toll.mp4", folder))).seconds
    taken, sightings = timed_scan(folder)
    passages = len({one.passage_id or -one.id for one in sightings})
    return f"\nVideo: {seconds:.0f} s of 720p in {taken:.1f} s, {passages} passages"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sizes", nargs="*", metavar="SIZE", help=f"{', '.join(SIZES)} or video; else all")
    parser.add_argument("--frames", type=int, default=650)
    options = parser.parse_args()
    print("| Size | Frames | Frames/s | RapidOCR | Ratio | Plates right |\n|---|---|---|---|---|---|")
    for size in options.sizes or [*SIZES, "video"]:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "camera")
            folder.mkdir()
            print(video(folder) if size == "video" else pictures(size, options.frames, folder), flush=True)


if __name__ == "__main__":
    main()
