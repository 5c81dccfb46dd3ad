"""The menu bar, and with it the keys that work on every page."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from vehicle_gui.ui.preferences import Preferences
from vehicle_gui.ui.settings import sites
from vehicle_gui.ui.settings.erase import EraseDialog
from vehicle_gui.ui.shell.help import AboutDialog, ShortcutSheet
from vehicle_gui.ui.shell.pages import page_list
from vehicle_gui.ui.sightings.look_alikes import choose_photograph

if TYPE_CHECKING:
    from vehicle_gui.ui.main_window import MainWindow

# A text, its keys and what it does; None draws a line.
Entry = tuple[str, str, Callable[[], object]] | QMenu | None


def add_menus(window: MainWindow) -> None:
    tr, context, page = window.tr, window.context, window.show_page
    recent = QMenu(tr("Open &recent site"), window)
    for folder in Preferences.load().sites:
        if folder != str(context.site.folder):
            _add(
                recent,
                (folder.replace("&", "&&"), "", partial(sites.open_folder, window, context, Path(folder))),
            )
    recent.setEnabled(not recent.isEmpty())
    menus: dict[str, list[Entry]] = {
        tr("&Site"): [
            (tr("&Add a camera folder…"), "Ctrl+N", context.camera_requested.emit),
            (tr("Start or stop &watching"), "Ctrl+Shift+W", window.watcher.toggle),
            None,
            (tr("&Open another site…"), "Ctrl+O", lambda: sites.choose_site(window, context)),
            recent,
            (tr("Try the &demo"), "", lambda: sites.try_demo(context)),
            None,
            (tr("&Back up to a folder…"), "", lambda: sites.back_up(window, context)),
            (tr("Res&tore a backup…"), "", lambda: sites.restore(window, context)),
            (tr("&Erase a plate…"), "", lambda: EraseDialog(window, context).open()),
            None,
            (tr("&Change operator…"), "Ctrl+Shift+O", window.ask_operator),
            (tr("&Settings…"), "Ctrl+,", context.settings_requested.emit),
            (tr("&Quit"), "Ctrl+Q", window.quit),
        ],
        tr("&Find"): [
            (tr("Search for a &plate"), "Ctrl+F", lambda: page("Sightings").start_search()),
            (tr("Find by p&hotograph…"), "Ctrl+Shift+F", lambda: choose_photograph(window, context)),
        ],
        tr("&View"): [
            *(
                (title, f"Ctrl+{number}", partial(page, name))
                for number, (name, title, _, _) in enumerate(page_list(), 1)
            ),
            None,
            (tr("Ac&knowledge the alert"), "Ctrl+K", window.dismiss_banner),
            (tr("Re&fresh"), "F5", window.refresh),
            (tr("F&ull screen"), "F11", window.toggle_full_screen),
        ],
        tr("&Help"): [
            (tr("&Keyboard shortcuts"), "F1", lambda: ShortcutSheet(window, window.current_page()).open()),
            (tr("&About vehicle-gui"), "", lambda: AboutDialog(window, context.site).open()),
        ],
    }
    for title, entries in menus.items():
        menu = window.menuBar().addMenu(title)
        for entry in entries:
            _add(menu, entry)


def _add(menu: QMenu, entry: Entry) -> None:
    if entry is None:
        menu.addSeparator()
    elif isinstance(entry, QMenu):
        menu.addMenu(entry)
    else:
        text, keys, act = entry
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: act())
