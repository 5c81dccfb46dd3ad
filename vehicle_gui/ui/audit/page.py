"""The audit log: who did what, and when. It can be read and exported, never changed."""

from pathlib import Path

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
    format_time,
    row,
    save_file,
    search_field,
    set_options,
)

PAGE = 200


class AuditPage(Page):
    def __init__(self, context: Context):
        super().__init__(context)
        self.wanted = AuditFilter()
        self.export_button = button(self.tr("Export CSV…"), self._ask_export, "tray-arrow-down")
        self.add_header(self.tr("Audit"), self.export_button)
        self.subtitle.setText(self.tr("Who did what, and when. Entries cannot be changed."))
        self.plate = search_field(self.tr("Plate"), self.tr("Plate"), self.refresh)
        self.plate.setFixedWidth(220)
        self.user = choice(self.tr("Operator"), [], self.refresh)
        self.action = choice(self.tr("Action"), [], self.refresh)
        self.period = PeriodChoice(self.refresh)
        self._offer([], [])
        columns = [
            Column(self.tr("Time"), lambda entry: format_time(entry.time), 185),
            Column(self.tr("Operator"), lambda entry: entry.user, 130),
            Column(self.tr("Action"), lambda entry: entry.action, 140),
            Column(self.tr("Plate"), lambda entry: entry.plate, 110),
            Column(self.tr("Detail"), audit.describe),
            Column(self.tr("Note"), lambda entry: entry.note, 220),
        ]
        self.table = RowTable(self.tr("Audit log"), columns, key=lambda entry: entry.id)
        nothing = self.tr("Verdicts, corrections, searches, exports and changes of settings are listed here.")
        self.results = OrEmpty(self.table, EmptyState("history", self.tr("No entries"), nothing))
        self.body.addLayout(row(self.plate, self.user, self.action, self.period, STRETCH))
        self.body.addWidget(self.results, 1)
        self.setFocusProxy(self.table)
        self.table.source.more_wanted.connect(self._load_more)
        self.table.row_activated.connect(lambda entry: entry.plate and context.show_plate(entry.plate))
        self.add_shortcut("Ctrl+E", self.tr("Export these entries as CSV"), self._ask_export)

    def refresh(self) -> None:
        site = self.context.site
        chosen = self.user.currentData(), self.action.currentData(), self.plate.text().strip()
        wanted = self.wanted = AuditFilter(*chosen, *self.period.period())
        self.context.jobs.query(lambda: audit.entries(site, wanted, limit=PAGE), self._show, self, "page")
        self.context.jobs.query(
            lambda: (audit.users(site), audit.actions(site)),
            lambda found: self._offer(*found),
            self,
            "choices",
        )

    def export(self, path: Path) -> None:
        site, wanted = self.context.site, self.wanted

        def done(count: int) -> None:
            self.context.notify(self.tr("Exported {n:,} entries to {file}.").format(n=count, file=path.name))
            self.refresh()

        title = self.tr("Exporting the audit log")
        self.context.jobs.start(title, lambda _: audit.export_audit(site, wanted, path), done, owner=self)

    def _offer(self, users: list[str], actions: list[str]) -> None:
        set_options(self.user, [(self.tr("All operators"), None), *((name, name) for name in users)])
        set_options(self.action, [(self.tr("All actions"), None), *((name, name) for name in actions)])

    def _show(self, entries: list[AuditEntry]) -> None:
        self.table.set_rows(entries, more=len(entries) == PAGE)
        self.results.set_empty(not entries)
        self.export_button.setEnabled(bool(entries))

    def _load_more(self) -> None:
        site, wanted, last = self.context.site, self.wanted, self.table.rows[-1]

        def show(entries: list[AuditEntry]) -> None:
            if wanted is self.wanted and self.table.rows[-1:] == [last]:
                self.table.source.append_rows(entries, more=len(entries) == PAGE)

        self.context.jobs.query(lambda: audit.entries(site, wanted, last, PAGE), show, self, "more")

    def _ask_export(self) -> None:
        save_file(self, self.tr("Export these entries"), "audit.csv", self.export)
