"""How soon the window is ready, how long it stalls, and how much memory it takes.

    python -m benchmarks.window SITE [--frames 300] [--seconds 4]

Opens the real window on SITE in a fresh process, on the display if there is one. A timer asks to run
every 2 ms, and a stall is the time between two of its turns. It adds a camera of drawn frames to the
site and calibrates it, so give it a site made for benchmarks.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

TICK_MS = 2
SCROLL_PIXELS_A_SECOND = 3000
WHILE_SCANNING = ("Sightings", "Cameras", "Review", "Overview")  # each is shown for a share of the frames


class Phase(NamedTuple):
    name: str
    seconds: float
    stall_ms: float  # the longest
    own_ms: float  # the most processor time that the GUI thread spent between two turns
    peak_mb: float  # of the process, so far


def measure(site: Path, frames: int = 300, seconds: float = 4) -> list[Phase]:
    """The first phase, "Ready", runs from the launch until the first page shows its content."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as preferences:
        draw_frames(Path(folder), frames)
        screen = {} if os.environ.get("DISPLAY") else {"QT_QPA_PLATFORM": "offscreen"}
        order = json.dumps([str(site), folder, seconds, time.time()])
        lines = subprocess.check_output(
            [sys.executable, "-c", f"from benchmarks.window import operate; operate(*{order})"],
            env=os.environ | screen | {"XDG_DATA_HOME": preferences},
        )
    return [Phase(*json.loads(line)) for line in lines.splitlines()]


def draw_frames(folder: Path, count: int) -> None:
    from vehicle_gui.demo.drawing.scene import random_scene
    from vehicle_gui.vision.images import jpeg

    pictures = [jpeg(random_scene(seed).image) for seed in range(min(count, 40))]
    for number in range(count):
        path = folder / f"{number:05}.jpg"
        # Bytes after the picture's end make each file a frame of its own.
        path.write_bytes(pictures[number % len(pictures)] + f"{folder} {number}".encode())
        os.utime(path, (time.time() - 600 * (count - number),) * 2)


class Stalls:
    def __init__(self, started: float) -> None:
        self._begin(started)

    def _begin(self, started: float) -> None:
        self._started, self._last = started, (time.perf_counter(), time.thread_time())
        self._longest = self._own = 0.0

    @property
    def seconds(self) -> float:
        return time.time() - self._started

    def tick(self) -> None:
        before, self._last = self._last, (time.perf_counter(), time.thread_time())
        self._longest = max(self._longest, self._last[0] - before[0])
        self._own = max(self._own, self._last[1] - before[1])

    def end_phase(self, name: str) -> None:
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        print(
            json.dumps(Phase(name, self.seconds, 1e3 * self._longest, 1e3 * self._own, peak / 1e6)),
            flush=True,
        )
        self._begin(time.time())


def wait(condition: Callable[[], object]) -> Iterator[None]:
    """Until it has held for a few turns: a paint may ask for more."""
    held = 0
    while held < 3:
        yield
        held = held + 1 if condition() else 0


def script(window, folder: Path, seconds: float, stalls: Stalls) -> Iterator[None]:
    """What an operator does. Each yield gives the window a turn."""
    from vehicle_gui.services.cameras import add_camera, remove_camera

    site, jobs = window.context.site, window.context.jobs

    def visit(*names: str) -> Iterator[None]:
        for name in names:
            window.show_page(name)
            yield from wait(jobs.idle)
            stalls.end_phase(f"Opening {name}")

    def train(progress) -> None:
        from vehicle_gui.services.calibrate import calibrate

        calibrate(site, progress)

    yield from wait(lambda: window.current_page() and jobs.idle())
    stalls.end_phase("Ready")

    yield from visit("Cameras", "Lists", "Audit", "Overview", "Sightings")
    gallery = window.current_page().gallery
    while stalls.seconds < seconds:
        gallery.verticalScrollBar().setValue(round(stalls.seconds * SCROLL_PIXELS_A_SECOND))
        yield
    gallery.scrollToTop()
    stalls.end_phase("Scrolling")

    added, summaries, frames = [], [], len(os.listdir(folder))
    window.watcher.reported.connect(summaries.append)
    jobs.query(lambda: add_camera(site, folder.name, folder, time_zone="UTC"), added.append)
    for number, name in enumerate(WHILE_SCANNING, 1):
        window.show_page(name)
        due = frames * number / len(WHILE_SCANNING)
        yield from wait(lambda due=due: sum(one.frames + one.problems for one in summaries) >= due)
    stalls.end_phase("Scanning")

    jobs.start("Calibrating", train)
    yield from wait(jobs.idle)
    stalls.end_phase("Training")

    yield from visit("Models", "Tuning")
    remove_camera(site, added[0].id)


def operate(site: str, folder: str, seconds: float, launched: float) -> None:
    """Runs in the fresh process, and prints each phase as JSON."""
    from PySide6.QtCore import Qt, QTimer

    from vehicle_gui.ui import app
    from vehicle_gui.ui.main_window import MainWindow

    qt, failures = app.application(), []
    timer = QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)

    def begin() -> None:
        window = next(one for one in qt.topLevelWidgets() if isinstance(one, MainWindow))
        window.context.error_raised.connect(failures.append)
        stalls, ended = Stalls(launched), object()
        steps = script(window, Path(folder), seconds, stalls)

        def turn() -> None:
            stalls.tick()
            if failures or next(steps, ended) is ended:
                timer.stop()
                window.close()

        timer.timeout.connect(turn)
        timer.start()

    QTimer.singleShot(0, begin)
    app.run(Path(site), "benchmark")
    if failures:
        sys.exit(f"The window says: {failures[0]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("site", type=Path)
    parser.add_argument("--frames", type=int, default=300, help="how many to scan")
    parser.add_argument("--seconds", type=float, default=4, help="how long to scroll")
    options = parser.parse_args()
    print(f"{'':<20}{'seconds':>8}{'longest stall, ms':>19}{'own work, ms':>14}{'peak memory, MB':>17}")
    for phase in measure(options.site, options.frames, options.seconds):
        print("{:<20}{:>8.2f}{:>19.0f}{:>14.0f}{:>17.0f}".format(*phase))


if __name__ == "__main__":
    main()
