"""The Review page."""

from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.cases import Case, CaseCounts, CaseFilter, VerdictKind
from vehicle_gui.services import cameras, cases
from vehicle_gui.services.review import Correction
from vehicle_gui.services.site import Site
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.page import Page
from vehicle_gui.ui.review.case_view import CaseView
from vehicle_gui.ui.review.desk import Desk
from vehicle_gui.ui.review.keys import add_keys
from vehicle_gui.ui.review.loading import LoadedCase
from vehicle_gui.ui.review.misread import MisreadDialog
from vehicle_gui.ui.review.no_case import NoCase
from vehicle_gui.ui.review.queue import CaseList, Filters
from vehicle_gui.ui.review.verdict_bar import VerdictBar
from vehicle_gui.ui.widgets import (
    button,
    column,
    confirm,
    export_csv,
    format_count,
    panel,
    row,
    save_file,
)

PAGE_OF_CASES = 300
# Other desks' verdicts, and a scanner in another process, send no signal.
POLL_MS = 3000


class Listing(NamedTuple):
    cases: list[Case]
    counts: CaseCounts
    cameras: list[Camera]
    on_show: Case | None  # as it is now


def _listing(site: Site, wanted: CaseFilter, limit: int, case_id: int | None) -> Listing:
    found, counts = cases.list_cases(site, wanted, limit), cases.case_counts(site, wanted)
    return Listing(
        found, counts, cameras.list_cameras(site), cases.find_case(site, case_id) if case_id else None
    )


class ReviewPage(Page):
    def __init__(self, context: Context):
        super().__init__(context)
        self.desk = Desk(context, self)
        self.filters, self.queue = Filters(), CaseList()
        self.view, self.verdicts = CaseView(context), VerdictBar()
        self._limit, self._notes, self._noted = PAGE_OF_CASES, dict[int, str](), 0
        self.empty = NoCase(context)
        self._case = panel(column((self.view, 1), self.verdicts, spacing=theme.GAP))
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._case)

        menu, self._export = QMenu(self), button(self.tr("Export"), icon="export-variant")
        self._reports = [
            menu.addAction(self.tr("Evidence report (PDF)…"), partial(self.save_report, "pdf")),
            menu.addAction(self.tr("Report and original frames (ZIP)…"), partial(self.save_report, "zip")),
        ]
        menu.addAction(self.tr("This list (CSV)…"), self._save_list)
        self._export.setMenu(menu)
        self.add_header(self.tr("Review"), self.filters, self._export)
        self._lists = panel(column(self.filters.lists, (self.queue, 1)))
        self._lists.setFixedWidth(208)
        self.body.addLayout(row(self._lists, (self._stack, 1), spacing=theme.GAP), 1)
        self.first_focus = self.queue

        self.filters.changed.connect(self._filter)
        self.queue.chosen.connect(self.desk.go_to)
        self.queue.source.more_wanted.connect(self._list_more)
        self.desk.case_shown.connect(self._show)
        # At once, or a list that was read before the verdict would bring its case back.
        self.desk.verdict_ended.connect(self.refresh)
        self.desk.note_returned.connect(self._notes.__setitem__)
        self.view.pair_changed.connect(self._show_choices)
        self.verdicts.chosen.connect(self.give)
        self.verdicts.false_side.connect(self._name_false)
        self.verdicts.undo.clicked.connect(self.undo)
        self.verdicts.note.finished.connect(self.queue.setFocus)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self.refresh)
        self.refresh_on(context.cases_changed, context.cameras_changed)
        add_keys(self)

    def show_case(self, case_id: int) -> None:
        self.desk.go_to(case_id)

    def refresh(self) -> None:
        read = partial(_listing, self.context.site, self.filters.wanted(), self._limit, self.desk.case_id)
        self.context.jobs.query(read, self._list, owner=self, key="list")

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._poll.start()
        self.desk.resume()
        self.queue.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._poll.stop()
        self.desk.leave()

    def _filter(self) -> None:
        self._limit = PAGE_OF_CASES
        self.desk.go_to(None)
        self.refresh()

    def _list_more(self) -> None:
        self._limit += PAGE_OF_CASES
        self.refresh()

    def _list(self, listing: Listing) -> None:
        desk, counts = self.desk, listing.counts
        listed = [case for case in listing.cases if case.id not in desk.saving]
        self.queue.operator = self.context.site.operator
        self.queue.set_cases(listed, desk.case_id, more=len(listing.cases) == self._limit)
        self.filters.set_counts(counts)
        self.filters.set_cameras(listing.cameras)
        waiting = (
            self.tr(", and {count:,} weaker waiting").format(count=counts.waiting) if counts.waiting else ""
        )
        self.subtitle.setText(
            format_count(counts.queue, self.tr("case to settle"), self.tr("cases to settle")) + waiting
        )
        self.empty.explain(self.filters, counts, taken=bool(listed))
        self._show_as_new(not (listing.cameras or self.filters.narrowed() or any(astuple(counts))))
        now = listing.on_show
        if desk.case_id is None and listed:
            self._go_to_free(0)
        elif now and desk.loaded and now.id == desk.case_id and now.id not in desk.saving:
            # New evidence does not change the pictures under the operator's eyes; a change of status does.
            if now.status != desk.loaded.evidence.case.status:
                desk.go_to(now.id)
            self.view.show_taken(now.taken_by if self.queue.taken(now) else None)
        self._look_ahead()

    def _show_as_new(self, is_new: bool) -> None:
        """A site without cameras or cases has nothing to list or filter."""
        self.empty.set_new_site(is_new)
        for part in self.subtitle, self.filters, self._export, self._lists:
            part.setVisible(not is_new)

    def _show(self) -> None:
        desk, note = self.desk, self.verdicts.note
        self.queue.mark(desk.case_id)
        # A note belongs to the case that it was typed for.
        if note.text():
            self._notes[self._noted] = note.text()
        self._noted = desk.case_id or 0
        note.setText(self._notes.pop(self._noted, ""))
        if desk.loaded:
            self.view.show_case(desk.loaded)
        if desk.loaded or desk.case_id is None:
            self._stack.setCurrentWidget(self._case if desk.loaded else self.empty)
        self._show_choices()
        self._look_ahead()

    def _show_choices(self) -> None:
        self.verdicts.show_case(self.desk.can_settle, self.view.pair.stops)
        self.verdicts.undo.setEnabled(self.desk.can_undo)
        for action in self._reports:
            action.setEnabled(self.desk.loaded is not None)

    def _look_ahead(self) -> None:
        place = self.queue.place_of(self.desk.case_id) or 0
        free = [
            case for case in self.queue.cases if case.id != self.desk.case_id and not self.queue.taken(case)
        ]
        self.desk.load_ahead(free[max(0, place - 1) : place + 2])

    def _go_to_free(self, place: int) -> None:
        """To the first case from `place` on that nobody else has taken, else to the nearest before it."""
        listed = self.queue.cases
        free = (
            case.id for case in (*listed[place:], *reversed(listed[:place])) if not self.queue.taken(case)
        )
        self.desk.go_to(next(free, None))

    def step(self, steps: int) -> None:
        place = self.queue.place_of(self.desk.case_id)
        place = 0 if place is None else place + steps
        if 0 <= place < len(self.queue.cases):
            self.desk.go_to(self.queue.cases[place].id)

    def give(self, kind: VerdictKind) -> None:
        if not (self.desk.loaded and self._may_settle()):
            return
        if kind == "misread" and self.view.pair.stops:
            dialog = MisreadDialog(self, self.desk.loaded, self.view.pair.stops)
            dialog.corrected.connect(partial(self._settle, self.desk.loaded, kind, None))
            dialog.open()
        else:
            self._settle(self.desk.loaded, kind)

    def _name_false(self, side: int) -> None:
        if self.desk.loaded and self._may_settle():
            self._settle(self.desk.loaded, "clone", self.view.pair.stops[side].vehicle)

    def _may_settle(self) -> bool:
        if self.desk.can_settle and not self.desk.looked_at:
            self.context.notify(self.tr("This case had only just come up, so it is still open."))
        return self.desk.can_settle and self.desk.looked_at

    def undo(self) -> None:
        if verdict := self.desk.others_verdict:
            title = self.tr("Undo the verdict of {name}?").format(name=verdict.operator)
            text = self.tr("It was “{verdict}”. The case opens again, and the audit log keeps both steps.")
            undo = partial(self.desk.undo_verdict, verdict)
            confirm(self, title, text.format(verdict=verdict.description), self.tr("Undo"), undo, danger=True)
        else:
            self.desk.undo()

    def _settle(
        self,
        loaded: LoadedCase,
        kind: VerdictKind,
        false_vehicle: int | None = None,
        correction: Correction | None = None,
    ) -> None:
        case_id = loaded.evidence.case.id
        self.desk.settle(loaded, kind, self.verdicts.note.text(), false_vehicle, correction)
        self.verdicts.note.clear()
        place = self.queue.place_of(case_id) or 0
        self.queue.set_cases([case for case in self.queue.cases if case.id != case_id], None)
        self._go_to_free(place)
        self.queue.setFocus()

    def save_report(self, kind: str) -> None:
        if self.desk.loaded is None:
            return
        site, case_id = self.context.site, self.desk.loaded.evidence.case.id

        def write(path: Path) -> None:
            from vehicle_gui.reports.case_report import write_report

            write_report(site, case_id, path)

        def chosen(path: Path) -> None:
            saved = self.tr("Saved {name}.").format(name=path.name)
            title = self.tr("Writing the report")
            self.context.jobs.start(title, lambda _: write(path), lambda _: self.context.notify(saved))

        save_file(self, self.tr("Save the evidence report"), f"case-{case_id}.{kind}", chosen)

    def _save_list(self) -> None:
        site, wanted = self.context.site, self.filters.wanted()
        export_csv(self, self.context, "cases.csv", lambda path, _: cases.export_cases(site, wanted, path))
