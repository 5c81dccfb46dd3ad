"""The window: rail, banners, pages and status bar, and the ways from one page to another."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QMimeData, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QDialog, QMainWindow, QSplitter, QStackedWidget

from vehicle_gui.demo import is_demo
from vehicle_gui.services.overview import Pulse
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.lists.importing import TABLE_SUFFIXES
from vehicle_gui.ui.page import Page
from vehicle_gui.ui.preferences import Preferences, put_first, window_settings
from vehicle_gui.ui.settings.dialog import SettingsDialog, SiteSettings
from vehicle_gui.ui.shell.banners import AlertBanner, Banner, Toast
from vehicle_gui.ui.shell.menus import add_menus
from vehicle_gui.ui.shell.monitor import Monitor
from vehicle_gui.ui.shell.operator import OperatorDialog
from vehicle_gui.ui.shell.pages import import_pages, page_class
from vehicle_gui.ui.shell.rail import Rail
from vehicle_gui.ui.shell.status_bar import StatusBar
from vehicle_gui.ui.shell.watcher import Watcher
from vehicle_gui.ui.sightings.look_alikes import LookAlikesDialog
from vehicle_gui.ui.widgets import button, column, confirm, panel, row

FIRST_SIZE = (1366, 768)
SETTLED_MS = 1500  # the first page has loaded by then


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, context: Context):
        super().__init__()
        self.context = context
        self.next_site: Path | None = None  # opened once this window has closed
        self.setWindowTitle(f"{context.site.folder.name} – vehicle-gui")
        self.setAcceptDrops(True)
        self._pages: dict[str, Page] = {}
        self.watcher = Watcher(context, self)
        self.monitor = Monitor(context, self)
        self.rail = Rail()
        self.stack = QStackedWidget()
        self.alerts = AlertBanner(context)
        self.error = Banner("danger", "alert-circle-outline", self.tr("Dismiss"))
        resume = button(self.tr("Start watching"), self.watcher.start)
        self.stopped = Banner("warning", "eye-off-outline", self.tr("Acknowledge"), resume)
        self.toast = Toast(self)
        self.status = StatusBar(context, self.watcher, self.ask_operator)
        self.setStatusBar(self.status)
        pages = column(self.alerts, self.stopped, self.error, (self.stack, 1), spacing=0)
        self.setCentralWidget(panel(row(self.rail, (pages, 1), spacing=0)))
        add_menus(self)
        self._connect()
        self._restore_geometry()

    def _connect(self) -> None:
        context = self.context
        context.error_raised.connect(self.error.show_text)
        context.notified.connect(self.toast.show_text)
        context.page_requested.connect(self.show_page)
        context.site_requested.connect(self.open_site)
        context.case_requested.connect(lambda case: self.show_page("Review").show_case(case))
        context.sighting_requested.connect(lambda one: self.show_page("Sightings").show_sighting(one))
        context.plate_requested.connect(lambda plate: self.show_page("Sightings").show_plate(plate))
        context.vehicle_requested.connect(self.find_vehicle)
        context.settings_requested.connect(self.open_settings)
        context.camera_requested.connect(lambda: self.show_page("Cameras").add_camera())
        self.rail.chosen.connect(self.show_page)
        self.monitor.beat.connect(self._show_pulse)
        self.watcher.stopped.connect(self.stopped.show_text)
        self.watcher.started.connect(self.stopped.hide)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    def start_shift(self, ask_name: bool) -> None:
        """Start watching, and ask who is at the desk, as far as the settings say so."""
        preferences = Preferences.load()
        preferences.sites = put_first(preferences.sites, str(self.context.site.folder))
        preferences.save()
        if preferences.watch_at_start:
            self.watcher.start()
        QTimer.singleShot(SETTLED_MS, self, self._import_pages)

        def ask(pulse: Pulse) -> None:
            # A first run and the demo have no shift to start.
            if pulse.cameras and not is_demo(self.context.site.folder):
                self.ask_operator()

        if ask_name and preferences.ask_name:
            self.monitor.once(ask)

    def _import_pages(self) -> None:
        """A page that fails says so when it is opened."""
        self.context.jobs.start("", import_pages, key="pages", on_error=lambda _: None)

    def ask_operator(self) -> None:
        dialog = OperatorDialog(self, self.context.site)
        dialog.accepted.connect(self.status.show_operator)
        dialog.open()

    def show_page(self, name: str) -> Any:
        """Makes the page if this is its first showing, and returns it."""
        if name not in self._pages:
            page = self._pages[name] = page_class(name)(self.context)
            saved = window_settings()
            for key, splitter in self._splitters(name):
                splitter.restoreState(saved.value(key, QByteArray(), QByteArray))  # type: ignore[arg-type]
            self.stack.addWidget(page)
        page = self._pages[name]
        self.rail.select(name)
        self.stack.setCurrentWidget(page)
        page.first_focus.setFocus()
        return page

    def current_page(self) -> Page | None:
        return self._pages.get(self.rail.current)

    def find_vehicle(self, source: int | Path) -> None:
        """From a sighting's id, or a photograph."""
        LookAlikesDialog(self, self.context, source).open()

    def open_site(self, folder: Path) -> None:
        self.next_site = folder
        self.close()

    def set_theme(self, mode: theme.Mode) -> None:
        theme.apply(mode)
        self.context.theme_changed.emit()

    def open_settings(self) -> None:
        site = self.context.site

        def show(settings: SiteSettings) -> None:
            dialog = SettingsDialog(self, self.context, settings)
            dialog.theme_chosen.connect(self.set_theme)
            dialog.open()

        self.context.jobs.query(lambda: SiteSettings.read(site), show, owner=self, key="settings")

    def dismiss_banner(self) -> None:
        for banner in (self.alerts, self.stopped, self.error):
            if banner.isVisible():
                banner.dismiss()
                break

    def refresh(self) -> None:
        self.monitor.read()
        if page := self.current_page():
            page.refresh()

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = _dropped(event.mimeData())
        if folders := [path for path in paths if path.is_dir()]:
            self.show_page("Cameras").add_folders(folders)
        elif paths and paths[0].suffix.lower() in TABLE_SUFFIXES:
            self.show_page("Lists").import_registry(paths[0])
        elif paths:
            self.find_vehicle(paths[0])

    def quit(self) -> None:
        """At the operator's word. Work that would be cut short, such as a backup, is named first."""
        unfinished = [job.title for job in self.context.jobs.shown() if not job.endless and not job.cancelled]
        if unfinished:
            text = self.tr("This has not finished, and would be stopped:") + "\n•  ".join(["", *unfinished])
            confirm(self, self.tr("Quit now?"), text, self.tr("Quit"), self._close_soon, danger=True)
        else:
            self._close_soon()

    def _close_soon(self) -> None:
        QTimer.singleShot(0, self, self.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():  # the title bar's button
            event.ignore()
            self.quit()
            return
        for dialog in self.findChildren(QDialog):
            dialog.close()
        self.save_layout()
        self.monitor.stop()
        self.context.jobs.close(wait_ms=0)
        super().closeEvent(event)
        self.closed.emit()

    def save_layout(self) -> None:
        saved = window_settings()
        saved.setValue("geometry", self.saveGeometry())
        if self.rail.current:
            saved.setValue("page", self.rail.current)
        for name in self._pages:
            for key, splitter in self._splitters(name):
                saved.setValue(key, splitter.saveState())

    def _splitters(self, page: str) -> list[tuple[str, QSplitter]]:
        found = self._pages[page].findChildren(QSplitter)
        return [(f"{page}/{one.objectName()}", one) for one in found if one.objectName()]

    def _restore_geometry(self) -> None:
        if not self.restoreGeometry(window_settings().value("geometry", QByteArray(), QByteArray)):  # type: ignore[arg-type]
            room = self.screen().availableSize()
            self.resize(min(FIRST_SIZE[0], room.width()), min(FIRST_SIZE[1], room.height()))

    def _show_pulse(self, pulse: Pulse) -> None:
        self.rail.show_open_cases(pulse.cases.queue)
        self.alerts.set_alerts(pulse.alerts)
        self.status.show_pulse(pulse)
        if not self._pages:
            last = str(window_settings().value("page"))
            usual = last if last in self.rail.buttons and not is_demo(self.context.site.folder) else "Review"
            self.show_page(usual if pulse.newest_sighting else "Overview")

    def _follow_system(self) -> None:
        self.set_theme(Preferences.load().theme)


def _dropped(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
