"""How soon the window is ready, how long it stalls, and how much memory it takes.

    python -m benchmarks.window SITE [--frames 300] [--seconds 5]

Opens the real window on SITE in a fresh process, on the display if there is one. A timer asks to run
every 2 ms, and a stall is the time between two of its turns. It adds a camera of drawn frames to the
site and calibrates it, so give it a site made for benchmarks.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

TICK_MS = 2
SCROLL_PIXELS_A_SECOND = 3000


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
    """The longest gap between turns, and the most processor time that the GUI thread spent in one."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.started = time.perf_counter()
        self.last = self.started, time.thread_time()
        self.longest = self.busiest = 0.0

    def tick(self) -> None:
        before, self.last = self.last, (time.perf_counter(), time.thread_time())
        self.longest = max(self.longest, self.last[0] - before[0])
        self.busiest = max(self.busiest, self.last[1] - before[1])

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    def report(self, what: str) -> None:
        print(
            f"{what:<22}{self.seconds:>9.2f}{1000 * self.longest:>20.0f}{1000 * self.busiest:>18.0f}",
            flush=True,
        )
        self.reset()


def wait(condition: Callable[[], object]) -> Iterator[None]:
    """Until it has held for a few turns: a paint may ask for more."""
    held = 0
    while held < 3:
        yield
        held = held + 1 if condition() else 0


def script(window, options: argparse.Namespace, stalls: Stalls) -> Iterator[None]:
    """What an operator does. Each yield gives the window a turn."""
    from vehicle_gui.services.calibrate import calibrate
    from vehicle_gui.services.cameras import add_camera, remove_camera

    site, jobs = window.context.site, window.context.jobs
    yield from wait(lambda: window.current_page() and jobs.idle())
    seconds, processor = time.time() - options.launched, time.process_time()
    print(f"Ready, with {window.rail.current} loaded: {seconds:.2f} s ({processor:.2f} s of processor)\n")
    print(f"{'':<22}{'seconds':>9}{'longest stall, ms':>20}{'of processor, ms':>18}")
    stalls.reset()

    page = window.show_page("Sightings")
    yield from wait(jobs.idle)
    stalls.report("Opening Sightings")
    while stalls.seconds < options.seconds:
        page.gallery.verticalScrollBar().setValue(round(stalls.seconds * SCROLL_PIXELS_A_SECOND))
        yield
    stalls.report("Scrolling")

    page.gallery.scrollToTop()
    added, summaries = [], []
    window.watcher.reported.connect(summaries.append)
    jobs.query(lambda: add_camera(site, options.folder.name, options.folder, time_zone="UTC"), added.append)
    yield from wait(lambda: sum(one.frames + one.problems for one in summaries) >= options.frames)
    stalls.report("Scanning")

    jobs.start("Calibrating", lambda progress: calibrate(site, progress))
    yield from wait(jobs.idle)
    stalls.report("Training")
    print(f"{'':<22}(peak memory so far: {peak_memory() / 1e6:,.0f} MB)")

    for name in ("Cameras", "Audit", "Overview", "Lists", "Models", "Tuning"):
        window.show_page(name)
        yield from wait(jobs.idle)
        stalls.report(f"Opening {name}")
    remove_camera(site, added[0].id)


def peak_memory() -> int:
    """In bytes, of this process."""
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure(options: argparse.Namespace) -> None:
    from PySide6.QtCore import Qt, QTimer

    from vehicle_gui.ui import app
    from vehicle_gui.ui.main_window import MainWindow

    qt, stalls, ended = app.application(), Stalls(), object()
    timer = QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)

    def begin() -> None:
        window = next(one for one in qt.topLevelWidgets() if isinstance(one, MainWindow))
        window.context.error_raised.connect(lambda text: print(f"The window says: {text}"))
        steps = script(window, options, stalls)

        def turn() -> None:
            stalls.tick()
            if next(steps, ended) is ended:
                timer.stop()
                window.close()

        timer.timeout.connect(turn)
        timer.start()

    QTimer.singleShot(0, begin)
    app.run(options.site, "benchmark")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("site", type=Path)
    parser.add_argument("--frames", type=int, default=300, help="how many to scan")
    parser.add_argument("--seconds", type=float, default=5, help="how long to scroll")
    parser.add_argument("--folder", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--launched", type=float, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.launched:
        measure(options)
        return
    with tempfile.TemporaryDirectory() as frames, tempfile.TemporaryDirectory() as preferences:
        draw_frames(Path(frames), options.frames)
        screen = {} if os.environ.get("DISPLAY") else {"QT_QPA_PLATFORM": "offscreen"}
        child = [sys.executable, "-m", "benchmarks.window", *sys.argv[1:], "--folder", frames]
        environment = os.environ | screen | {"XDG_DATA_HOME": preferences}
        subprocess.run([*child, "--launched", str(time.time())], env=environment, check=True)


if __name__ == "__main__":
    main()
