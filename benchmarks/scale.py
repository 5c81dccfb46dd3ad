"""Times the app's features on sites of 10,000, 100,000 and 1,000,000 sightings.

    VEHICLE_GUI_DATA=... python -m benchmarks.scale [SIZE ...] [--only window commands ...] [--cache DIR]

The first run builds the sites (see scale_sites.py), which take 23 GB. Times are medians. Each search asks
for another plate, so that none is answered from what the last one read.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from PIL import Image, ImageOps

from benchmarks.scale_sites import (
    A_DAY,
    BUSY_PLATE,
    BUSY_VEHICLE,
    CACHE,
    MODELS,
    gate_photographs,
    large_site,
    put_off_chores,
)
from benchmarks.window import measure as measure_window
from tests import factories
from vehicle_gui.domain.sightings import Sighting, SightingFilter
from vehicle_gui.domain.verifier import Target
from vehicle_gui.services import cases, look_alikes, retention, sightings
from vehicle_gui.services.analysis import analyse_file
from vehicle_gui.services.calibrate import active_verifier
from vehicle_gui.services.cameras import add_camera, remove_camera
from vehicle_gui.services.cluster import one_thread_each
from vehicle_gui.services.ingest import scan
from vehicle_gui.services.search import search
from vehicle_gui.services.site import Site, open_site
from vehicle_gui.services.tuning.apply import preview

SIZES = (10_000, 100_000, 1_000_000)
FRAMES = 300
Rows = Iterator[tuple[str, str, str]]  # what was measured, the aim, the figure

clock: Callable[[], float] = time.perf_counter


def processor_time() -> float:
    return time.process_time() + sum(os.times()[2:4])


def seconds(work: Callable[[], object]) -> float:
    started = clock()
    work()
    return clock() - started


def typical(work: Callable, inputs: Iterable[object]) -> float:
    return median(seconds(partial(work, one)) for one in inputs)


def shown(taken: float) -> str:
    return f"{1000 * taken:.{int(taken < 0.01)}f} ms" if taken < 1 else f"{taken:.{int(taken < 100)}f} s"


def spread_out(site: Site, count: int) -> list[Sighting]:
    """Sightings with a plate, from all over the site's history."""
    total = sightings.count(site)
    found = sightings.by_ids(site, range(1, total, total // (4 * count)))
    usable = [one for one in found if one.plate not in (None, BUSY_PLATE)]
    return usable[:: len(usable) // count][:count]


def run(site: Site, *words: object) -> None:
    program = Path(sys.executable).with_name("vehicle-gui")
    done = subprocess.run([program, "--site", site.folder, *map(str, words)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{words} failed: {done.stderr or done.stdout}")


def window(site: Site, scratch: Path) -> Rows:
    phases = {phase.name: phase for phase in measure_window(site.folder)}
    stall = max(phases[name].stall_ms for name in ("Scanning", "Training", "Scrolling"))
    yield "Window ready", "2 s", shown(phases["Ready"].seconds)
    yield "Longest stall while scanning, training or scrolling", "50 ms", f"{stall:.0f} ms"
    yield "Memory while scanning, window open", "1 GB", f"{phases['Scanning'].peak_mb / 1000:.2f} GB"
    for name, phase in phases.items():
        if name.startswith("Opening"):
            yield name, "", shown(phase.seconds)


def commands(site: Site, scratch: Path) -> Rows:
    for words, aim in ("--help", "0.3 s"), ("cases", "1 s"):
        yield f"`{words}`", aim, shown(typical(partial(run, site), [words] * 3))
    case = cases.open_cases(site, 1)[0]
    for name, words in {
        "sightings --plate": [case.plate],
        "show": [case.id],
        "report": [case.id, scratch / "case.pdf"],
        "review": [case.id, "unclear"],
        "undo": [case.id],
        "audit": [],
        "storage": [],
        "retention --preview": [30],
        "evaluate": [],
    }.items():
        yield f"`{name}`", "", shown(seconds(partial(run, site, *name.split(), *words)))


def searches(site: Site, scratch: Path) -> Rows:
    some = spread_out(site, 15)

    def timed(wanted: Callable[[Sighting], SightingFilter]) -> float:
        return typical(partial(search, site), map(wanted, some))

    yield "Plate search, exact", "20 ms", shown(timed(lambda one: SightingFilter(one.plate)))
    yield (
        "Plate search, one character off",
        "200 ms",
        shown(timed(lambda one: SightingFilter(one.plate, one_off=True))),
    )
    patterns = (lambda plate: f"{plate[:2]}*", lambda plate: f"*{plate[2:5]}*", lambda plate: f"?{plate[1]}*")
    slowest = max(timed(lambda one, cut=cut: SightingFilter(cut(one.plate))) for cut in patterns)
    yield "Plate search, wildcards", "200 ms", shown(slowest)
    narrow = timed(
        lambda one: SightingFilter(camera_id=one.camera_id, make_model=one.make_model, colour="red")
    )
    yield "Search by camera, model and colour", "", shown(narrow)
    yield (
        "Find this vehicle",
        "300 ms",
        shown(typical(partial(look_alikes.of_sighting, site), (one.id for one in some[:5]))),
    )
    threshold = active_verifier(site).threshold
    targets = (Target("threshold", threshold + step) for step in (-0.3, 0.3, 0.6))
    yield "Preview of a new threshold", "1 s", shown(typical(partial(preview, site), targets))


def passages(site: Site, scratch: Path) -> Rows:
    """Storing a sighting and judging its plate. The work grows until a plate has 20 passages."""
    hours = iter(range(1000))

    def passes(plate: str, vehicle: int) -> float:
        when = datetime.now(UTC) + timedelta(hours=2 * next(hours))
        made = factories.make_vehicle(
            plate, vehicle, when.toordinal() + when.hour, make_model=MODELS[vehicle % len(MODELS)]
        )
        return seconds(
            lambda: (factories.add_frame(site, [made], when, "road 1", keep=False), cases.update_cases(site))
        )

    with one_thread_each():  # as in a watch
        few = [passes("FEW0001", BUSY_VEHICLE + 1) for _ in range(40)]
        busy = [passes(BUSY_PLATE, BUSY_VEHICLE) for _ in range(10)]
    yield "A new passage of a plate that has 5", "", shown(median(few[2:9]))
    yield "A new passage of a plate that has 35", "", shown(median(few[30:]))
    yield f"A new passage of a plate that has {A_DAY:,}", "as fast", shown(median(busy))


def scanning(site: Site, scratch: Path) -> Rows:
    folder = scratch / "camera"
    folder.mkdir()
    for number, path in enumerate(gate_photographs(FRAMES)):
        name = f"{datetime.now(UTC) - timedelta(minutes=10 * number):%Y%m%d-%H%M%S}.jpg"
        ImageOps.pad(Image.open(path), (1280, 720), color="gray").save(folder / name, quality=95)

    def timed(where: Site) -> float:
        camera = add_camera(where, scratch.name, folder, time_zone="UTC")
        taken = seconds(partial(scan, where))
        remove_camera(where, camera.id)
        return taken

    def timed_empty(name: str) -> float:
        with open_site(scratch / name) as empty:
            put_off_chores(empty)
            return timed(empty)

    analyse_file(site, folder / name)  # loads the networks
    before, large, after = timed_empty("before"), timed(site), timed_empty("after")
    yield "Scan rate, against an empty site's", "90%", f"{(before + after) / 2 / large:.0%}"


def disk(site: Site, scratch: Path) -> Rows:
    each = retention.usage(site).database_bytes / sightings.count(site)
    yield "Disk per sighting, kept frames and backups aside", "25 KB", f"{each / 1000:.1f} KB"


def chores(site: Site, scratch: Path) -> Rows:
    """Each goes through the whole database, and needs free disk of twice its size."""
    for words in ["doctor"], ["backup"], ["erase", "NOBODY1", "--yes"]:
        put_off_chores(site)
        yield f"`{words[0]}`", "", shown(seconds(partial(run, site, *words)))
    put_off_chores(site)


PARTS = {part.__name__: part for part in (commands, searches, passages, scanning, disk, window, chores)}


def main() -> None:
    global clock
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sizes", nargs="*", type=int, default=SIZES, metavar="SIZE")
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=list(PARTS)[:-1], help="else all but chores"
    )
    parser.add_argument("--cache", type=Path, default=CACHE, help=f"where the sites are kept; else {CACHE}")
    parser.add_argument("--processor-time", action="store_true", help="for a machine that is not quiet")
    options = parser.parse_args()
    clock = processor_time if options.processor_time else clock
    compileall.compile_dir("vehicle_gui", quiet=1)  # as an install does
    table: dict[tuple[str, str], list[str]] = {}
    for size in options.sizes:
        with large_site(size, options.cache) as site, tempfile.TemporaryDirectory() as scratch:
            for part in options.only:
                for name, aim, figure in PARTS[part](site, Path(scratch)):
                    print(f"{size:,}: {name}: {figure}", file=sys.stderr)
                    table.setdefault((name, aim), []).append(figure)
    print(f"| Sightings | {' | '.join(f'{size:,}' for size in options.sizes)} | Aim |")
    print("|---" * (len(options.sizes) + 2) + "|")
    for (name, aim), figures in table.items():
        print(f"| {name} | {' | '.join(figures)} | {aim} |")


if __name__ == "__main__":
    main()
