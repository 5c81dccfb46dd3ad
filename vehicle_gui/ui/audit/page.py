"""The audit log: who did what, and when. It can be read and exported, never changed."""

from PySide6.QtCore import Qt

from vehicle_gui.domain.audit import AuditEntry, AuditFilter
from vehicle_gui.services import audit
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.page import Page
from vehicle_gui.ui.widgets import (
    STRETCH,
    Column,
    EmptyState,
    OrEmpty,
    PeriodChoice,
    RowTable,
    button,
    choice,
    export_csv,
    format_time,
    label,
    row,
    search_field,
    set_options,
    shortened,
)

PAGE = 200


class AuditPage(Page):
    def __init__(self, context: Context):
        super().__init__(context)
        self.wanted = AuditFilter()
        self.export_button = button(self.tr("Export CSV…"), self._ask_export, "tray-arrow-down")
        self.add_header(self.tr("Audit"), self.export_button)
        self.subtitle.setText(self.tr("Who did what, and when. Entries cannot be changed."))
        self.plate = search_field(self.tr("Plate"), self.tr("Plate"), self.search)
        self.plate.setFixedWidth(220)
        self.user = choice(self.tr("Operator"), [], self.search)
        self.action = choice(self.tr("Action"), [], self.search)
        self.period = PeriodChoice(self.search)
        self._offer([], [])
        columns = [
            Column(self.tr("Time"), lambda entry: format_time(entry.time), 185),
            Column(self.tr("Operator"), lambda entry: entry.user, 130),
            Column(self.tr("Action"), lambda entry: entry.action, 140),
            Column(self.tr("Plate"), lambda entry: entry.plate, 125, plate=True),
            Column(self.tr("Detail"), audit.describe),
            Column(self.tr("Note"), lambda entry: entry.note, 220),
        ]
        self.table = RowTable(self.tr("Audit log"), columns, key=lambda entry: entry.id)
        nothing = self.tr("Verdicts, corrections, searches, exports and changes of settings are listed here.")
        self.results = OrEmpty(self.table, EmptyState("history", self.tr("No entries"), nothing))
        self.body.addLayout(row(self.plate, self.user, self.action, self.period, STRETCH))
        self.body.addWidget(self.results, 1)
        self.in_full = label(wrap=True)
        self.in_full.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.in_full.hide()
        self.body.addWidget(self.in_full)
        self.table.current_changed.connect(self._show_in_full)
        self.first_focus = self.table
        self.table.source.more_wanted.connect(self._load_more)
        self.table.row_activated.connect(
            lambda entry: context.show_plate(entry.plate) if entry.plate else None
        )
        self.add_shortcut("Ctrl+E", self.tr("Export these entries as CSV"), self._ask_export)
        context.audit_changed.connect(self._follow)

    def search(self) -> None:
        chosen = self.user.currentData(), self.action.currentData(), self.plate.text().strip()
        self.wanted = AuditFilter(*chosen, *self.period.period())
        self.refresh()

    def refresh(self) -> None:
        site = self.context.site
        wanted = self.wanted
        self.context.jobs.query(lambda: audit.entries(site, wanted, limit=PAGE), self._show, self, "page")
        self.context.jobs.query(
            lambda: (audit.users(site), audit.actions(site)),
            lambda found: self._offer(*found),
            self,
            "choices",
        )

    def _follow(self) -> None:
        """New entries appear unless the operator is reading older ones."""
        if self.isVisible() and self.table.verticalScrollBar().value() == 0:
            self.refresh()

    def _offer(self, users: list[str], actions: list[str]) -> None:
        set_options(self.user, [(self.tr("All operators"), None), *((name, name) for name in users)])
        set_options(self.action, [(self.tr("All actions"), None), *((name, name) for name in actions)])

    def _show(self, entries: list[AuditEntry]) -> None:
        self.table.set_rows(entries, more=len(entries) == PAGE)
        self.results.set_empty(not entries)
        self.export_button.setEnabled(bool(entries))

    def _show_in_full(self, entry: AuditEntry | None) -> None:
        """The table has room for the start of a detail or a note only."""
        text = " · ".join(filter(None, [audit.describe(entry), entry.note])) if entry else ""
        self.in_full.setText(shortened(" ".join(text.split())))
        self.in_full.setVisible(bool(text))

    def _load_more(self) -> None:
        site, wanted, last = self.context.site, self.wanted, self.table.rows[-1]

        def show(entries: list[AuditEntry]) -> None:
            if wanted is self.wanted and self.table.rows[-1:] == [last]:
                self.table.source.append_rows(entries, more=len(entries) == PAGE)

        self.context.jobs.query(lambda: audit.entries(site, wanted, last, PAGE), show, self, "more")

    def _ask_export(self) -> None:
        site, wanted = self.context.site, self.wanted
        export_csv(self, self.context, "audit.csv", lambda path, _: audit.export_audit(site, wanted, path))
