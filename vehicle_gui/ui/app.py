"""Starts Qt, and shows one site after another until the operator quits."""

import logging
import signal
import sys
from pathlib import Path
from types import TracebackType
from typing import cast

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from vehicle_gui.domain.errors import UserError
from vehicle_gui.services.logs import logging_to
from vehicle_gui.services.site import Site, open_site
from vehicle_gui.ui import draws_offscreen, has_display, theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.jobs import explain
from vehicle_gui.ui.main_window import MainWindow
from vehicle_gui.ui.preferences import Preferences
from vehicle_gui.ui.runtime import fit_for_a_window

log = logging.getLogger(__name__)

LEAST_POINT_SIZE = 10


def application() -> QApplication:
    """The one QApplication, in the window's font and theme."""
    if not has_display() and not draws_offscreen():
        raise UserError("There is no display for the window. `vehicle-gui --help` lists the commands.")
    app = cast(QApplication, QApplication.instance() or QApplication(["vehicle-gui"]))
    app.setApplicationName("vehicle-gui")
    app.setDesktopFileName("vehicle-gui")
    app.setWindowIcon(theme.logo())
    app.setQuitOnLastWindowClosed(False)
    font = app.font()
    font.setPointSizeF(max(font.pointSizeF(), LEAST_POINT_SIZE))
    app.setFont(font)
    theme.apply(Preferences.load().theme)
    return app


def run(folder: Path | None, operator: str | None = None) -> int:
    application()
    try:
        while True:
            with fit_for_a_window(), open_site(folder, operator) as site, logging_to(site.folder):
                window = _show(site, ask_name=operator is None)
            if window.next_site is None:
                return 0
            folder, operator = window.next_site, site.operator
    except UserError as error:
        # Started from an icon, there is no terminal to read.
        if not (sys.stderr and sys.stderr.isatty()) and has_display():
            box = QMessageBox(QMessageBox.Icon.Critical, "vehicle-gui", str(error))
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.exec()
        raise


def _show(site: Site, ask_name: bool) -> MainWindow:
    """Returns once the window has closed and its work has stopped."""
    context = Context(site)
    window = MainWindow(context)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        log.error("Unexpected error in the window", exc_info=(kind, error, trace))
        context.show_error(explain(error))

    hook, sys.excepthook = sys.excepthook, report
    stops = (signal.SIGINT, signal.SIGTERM)
    handlers = [signal.signal(stop, lambda *_: QTimer.singleShot(0, window.close)) for stop in stops]
    try:
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        window.show()
        window.start_shift(ask_name)
        loop.exec()
    finally:
        for stop, handler in zip(stops, handlers, strict=True):
            signal.signal(stop, handler)
        sys.excepthook = hook
        context.jobs.close()
        window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return window
