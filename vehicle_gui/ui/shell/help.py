"""The shortcut sheet and About."""

from importlib import metadata
from math import ceil

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QLayout, QMainWindow, QVBoxLayout, QWidget

from vehicle_gui.services.logs import log_file
from vehicle_gui.services.site import Site
from vehicle_gui.ui import theme
from vehicle_gui.ui.page import Page
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import STRETCH, Dialog, Logo, column, form, label, row

MOST_LINES = 21  # of a column that fits a laptop


class ShortcutSheet(Dialog):
    def __init__(self, window: QMainWindow, page: Page | None):
        super().__init__(window, tr("Keyboard shortcuts"))
        actions = [action for action in window.findChildren(QAction) if not action.shortcut().isEmpty()]
        everywhere = [(one.shortcut().toString(), one.iconText().rstrip("…")) for one in actions]
        groups = [(self.tr("Everywhere"), everywhere)]
        if page and page.shortcuts():
            groups.insert(0, (page.accessibleName(), page.shortcuts()))
        self.body.addLayout(row(*(_keys(title, keys) for title, keys in groups), spacing=2 * theme.MARGIN))
        if layout := self.layout():
            layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)


def _keys(title: str, keys: list[tuple[str, str]]) -> QVBoxLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(theme.GAP)
    grid.setVerticalSpacing(4)
    lines = ceil(len(keys) / ceil(len(keys) / MOST_LINES))
    for number, (sequence, description) in enumerate(keys):
        part, line = divmod(number, lines)
        native = QKeySequence(sequence).toString(QKeySequence.SequenceFormat.NativeText)
        grid.addWidget(label(native or sequence, "key"), line, 2 * part)
        grid.addWidget(label(description), line, 2 * part + 1)
    return column(label(title, "heading"), grid, STRETCH)


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget, site: Site):
        super().__init__(parent, tr("About vehicle-gui"))
        self.setMinimumWidth(560)
        release = self.tr("Release {number}").format(number=metadata.version("vehicle-gui"))
        what = self.tr(
            "Finds number plates that are worn by two different vehicles. It works offline."
            " A case is a reason to look, not proof: a person gives every verdict."
        )
        terms = self.tr("Apache License 2.0. Built with Qt {qt}, used under the LGPL.").format(qt=qVersion())
        places = {self.tr("Site"): site.folder, self.tr("Log"): log_file(site.folder)}
        paths = [(name, label(str(path), wrap=True)) for name, path in places.items()]
        for _, path in paths:
            path.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.body.addLayout(
            row(Logo(56), theme.TIGHT, column(label("vehicle-gui", "title"), label(release, "muted")))
        )
        self.body.addWidget(label(what, wrap=True))
        self.body.addLayout(form(*paths))
        self.body.addWidget(label(terms, "caption", wrap=True))
