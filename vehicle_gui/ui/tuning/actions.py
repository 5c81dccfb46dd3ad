"""The buttons at the head of the page: apply, undo, discard and export."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QMenu, QWidget

from vehicle_gui.domain.progress import Progress
from vehicle_gui.reports.tuning_files import grid_picture, png, rates_picture
from vehicle_gui.services.tuning import apply, tables
from vehicle_gui.ui.tuning.advanced import GridSearch
from vehicle_gui.ui.tuning.changes import ApplyDialog
from vehicle_gui.ui.tuning.draft import Draft
from vehicle_gui.ui.widgets import button, save_file


class Actions(QObject):
    def __init__(self, page: QWidget, draft: Draft, search: GridSearch):
        super().__init__(page)
        self._page, self._draft, self._search, self.context = page, draft, search, draft.context
        self._busy = False
        self.undo = button(self.tr("Undo"), self._undo, "undo", "quiet", self.tr("Take back the last Apply."))
        self.export = button(self.tr("Export"), icon="export-variant")
        self.discard = button(self.tr("Discard"), draft.discard, tip=self.tr("Back to what is in force."))
        self.apply = button(self.tr("Apply…"), self._preview, "check", "primary")
        self.buttons = self.undo, self.export, self.discard, self.apply

        menu = QMenu(self.export)
        self.export.setMenu(menu)
        self.exports = {
            name: menu.addAction(title)
            for name, title in (
                ("rates.png", self.tr("Plots as PNG…")),
                ("rates.csv", self.tr("Their numbers as CSV…")),
                ("search.png", self.tr("Search as PNG…")),
                ("search.csv", self.tr("Its numbers as CSV…")),
            )
        }
        for name, action in self.exports.items():
            action.triggered.connect(lambda _=False, name=name: self._choose_file(name))
        menu.aboutToShow.connect(self._enable)
        draft.threshold_changed.connect(self._enable)
        draft.retraining_changed.connect(self._enable)
        self._enable()

    def restore(self, version: int) -> None:
        self._change(
            self.tr("Restoring"), lambda progress: apply.restore(self.context.site, version, progress)
        )

    def _enable(self) -> None:
        draft = self._draft
        self.undo.setEnabled(draft.can_undo and not (self._busy or draft.spent))
        self.export.setEnabled(draft.shown is not None)
        self.discard.setEnabled(draft.changed and not self._busy)
        self.apply.setEnabled(draft.changed and not (self._busy or draft.retraining or draft.problem))
        for name in "search.png", "search.csv":
            self.exports[name].setEnabled(bool(self._search.errors))

    def _set_busy(self, busy: bool) -> None:
        self._busy = busy
        self._enable()

    def _preview(self) -> None:
        draft, site = self._draft, self.context.site
        target, in_force, retrained = draft.target, draft.in_force, draft.retrained
        verifier = retrained.verifier if retrained else None

        def ask(preview: apply.Preview) -> None:
            dialog = ApplyDialog(self._page, preview, in_force, retrained)
            dialog.accepted.connect(
                lambda: self._change(
                    self.tr("Applying"), lambda progress: apply.apply(site, target, verifier, progress)
                )
            )
            dialog.open()

        self._set_busy(True)
        self.context.jobs.start(
            self.tr("Finding what would change"),
            lambda progress: apply.preview(site, target, verifier, progress),
            ask,
            owner=self,
            on_end=lambda: self._set_busy(False),
        )

    def _undo(self) -> None:
        self._change(self.tr("Undoing"), lambda progress: apply.undo(self.context.site, progress))

    def _change(self, title: str, work: Callable[[Progress], float]) -> None:
        """`work` returns the threshold that it put in force."""

        def done(threshold: float) -> None:
            self._draft.spent = True
            self.context.notify(self.tr("The threshold is now {0:.3f}.").format(threshold))

        def ended() -> None:  # a job that was cancelled midway has changed things too
            self._set_busy(False)
            self._draft.load()
            self.context.cases_changed.emit()

        self._set_busy(True)
        self.context.jobs.start(title, work, done, owner=self, on_end=ended)

    def _choose_file(self, name: str) -> None:
        save_file(self._page, self.tr("Export"), name, lambda path: self._save(name, path))

    def _save(self, name: str, path: Path) -> None:
        site, content = self.context.site, self._content(name)
        self.context.jobs.query(
            lambda: tables.export(site, path, png(content) if isinstance(content, QImage) else content),
            lambda _: self.context.notify(self.tr("Saved {0}").format(path.name)),
            owner=self,
        )

    def _content(self, name: str) -> QImage | Sequence[tables.Row]:
        curves, search = self._draft.curves, self._search
        if curves and name == "rates.png":
            return rates_picture(*curves, self._draft.threshold)
        if curves and name == "rates.csv":
            return tables.curve_rows(*curves)
        return (
            grid_picture(search.cells, search.errors)
            if name == "search.png"
            else tables.search_rows(search.errors)
        )
