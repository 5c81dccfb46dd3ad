"""How fast the Tuning page follows a drag, and how long Apply takes to show what would change.

    python -m benchmarks.tuning "$(python -m benchmarks.scale_sites 1000000)"

Shows the real page, on the display if there is one, and applies nothing. A frame is one move of the
mouse with all the painting that it causes. Any site of `scale_sites` gives the page a million pairs.
"""

import argparse
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget
from sklearn.metrics import det_curve

from vehicle_gui.domain.verifier import Target
from vehicle_gui.services import sightings
from vehicle_gui.services.site import open_site
from vehicle_gui.services.tuning import apply
from vehicle_gui.ui import app, has_display
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.garbage import GarbageCollector
from vehicle_gui.ui.tuning.page import TuningPage

FRAMES = 200


class Paints(QObject):
    """Counts them, to show that no frame was skipped."""

    count = 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.count += event.type() == QEvent.Type.Paint
        return False


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Milliseconds by the clock, and of this thread's processor time."""
    clock, processor = time.perf_counter(), time.thread_time()
    work()
    return 1000 * (time.perf_counter() - clock), 1000 * (time.thread_time() - processor)


def settle(page: TuningPage) -> None:
    for _ in range(3):
        while QApplication.processEvents() or not (page.context.jobs.idle() and page.plot_row.drawn):
            time.sleep(0.002)


def drag(plot: QWidget) -> np.ndarray:
    def move(share: float) -> None:
        point = QPointF(share * plot.width(), share * plot.height())
        held = Qt.MouseButton.NoButton, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(plot, QMouseEvent(QEvent.Type.MouseMove, point, point, *held))
        for _ in range(2):  # a scene asks for its paint one turn later
            QApplication.processEvents()

    sweep = 0.55 + 0.35 * np.sin(np.linspace(0, 4 * np.pi, FRAMES))
    return np.array([timed(lambda share=share: move(share)) for share in sweep])


def report_drags(page: TuningPage) -> None:
    print(f"\n{'Dragging on':<34}{'frames/s':>9}{'slowest 1%, ms':>16}{'processor, ms':>15}{'painted':>9}")
    runs = [(type(plot).__name__, plot, page.close_calls) for plot in page.plot_row.plots]
    for name, plot, tab in [*runs, ("RatePlot, with the breakdown", page.plot_row.plots[1], page.breakdown)]:
        page.tabs.setCurrentWidget(tab)
        settle(page)
        paints = Paints()
        page.plot_row.plots[0].viewport().installEventFilter(paints)
        clock, processor = drag(plot.viewport()).T
        times = f"{1000 / clock.mean():>9.0f}{np.percentile(clock, 99):>16.1f}{processor.mean():>15.1f}"
        print(f"{name:<34}{times}{paints.count / FRAMES:>9.0%}")
    pairs = page.draft.shown.measurement.pairs
    clock, processor = timed(lambda: det_curve(pairs.genuine, pairs.scores["all"]))
    print(f"{'scikit-learn det_curve, no drawing':<34}{1000 / clock:>9.0f}{'':>16}{processor:>15.1f}")


def report_previews(page: TuningPage) -> None:
    print(f"\n{'Preview of':<34}{'ms':>9}{'cases changed':>16}{'processor, ms':>15}")
    gaps, previews = page.draft.shown.measurement.pairs.gaps["all"], []
    for name, threshold in (
        ("a threshold that flags nothing", -1.0),
        ("one that flags 5% of plates", float(np.quantile(gaps, 0.05))),
        ("one that flags every plate", 9.0),
    ):
        preview = partial(apply.preview, page.context.site, Target("threshold", threshold))
        clock, processor = timed(lambda preview=preview: previews.append(preview()))
        changed = len(previews[-1].would_open) + len(previews[-1].would_close)
        print(f"{name:<34}{clock:>9.0f}{changed:>16,}{processor:>15.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("site", type=Path)
    folder = parser.parse_args().site
    if not has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app.application()
    collector = GarbageCollector()
    with open_site(folder, "benchmark") as site:
        page = TuningPage(Context(site))
        page.resize(1284, 690)
        clock, _ = timed(lambda: (page.show(), settle(page)))
        pairs = len(page.draft.shown.measurement.pairs.genuine)
        print(f"{sightings.count(site):,} sightings, {pairs:,} pairs, shown in {clock / 1000:.2f} s")
        report_drags(page)
        report_previews(page)
        page.context.jobs.close()
    collector.stop()


if __name__ == "__main__":
    main()
