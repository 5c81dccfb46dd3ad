"""The watchlist: its entries, and typing, importing, exporting and removing them."""

from datetime import UTC, datetime
from pathlib import Path

from PySide6.QtWidgets import QTableView

from vehicle_gui.domain.cases import WatchlistEntry
from vehicle_gui.services import watchlist
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.lists.importing import LeftOutDialog, choose_table
from vehicle_gui.ui.lists.watchlist_dialog import WatchlistDialog
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import (
    STRETCH,
    Card,
    Column,
    EmptyState,
    OrEmpty,
    RowTable,
    button,
    confirm,
    export_csv,
    format_count,
    format_date,
    format_time,
    label,
    panel,
    row,
    search_field,
)

PAGE = 200


def _expired(entry: WatchlistEntry) -> bool:
    return entry.expires is not None and entry.expires <= datetime.now(UTC)


class WatchlistCard(Card):
    def __init__(self, context: Context):
        super().__init__(tr("Watchlist"))
        self._context = context
        self._containing = ""
        self.import_button = button(self.tr("Import…"), self._ask_import, "tray-arrow-up")
        self.export_button = button(self.tr("Export CSV…"), self.ask_export, "tray-arrow-down")
        self.add_button = button(self.tr("Add a plate…"), self.add, "plus", "primary")
        self.add_controls(self.import_button, self.export_button, self.add_button)
        self.filter = search_field(self.tr("Search the watchlist"), self.tr("Plate or reason"), self._search)
        self.filter.setFixedWidth(220)
        self.count = label(role="muted")
        self.edit_button = button(self.tr("Edit…"), self.edit, "pencil-outline")
        self.remove_button = button(self.tr("Remove…"), self.remove, "trash-can-outline", "danger")
        self.tools = panel(
            row(self.filter, theme.TIGHT, self.count, STRETCH, self.edit_button, self.remove_button)
        )
        columns = [
            Column(self.tr("Plate"), lambda one: one.plate, 135, plate=True),
            Column(self.tr("Reason"), lambda one: one.reason),
            Column(
                self.tr("Expires"), self._expiry, 115, colour=lambda one: "warning" if _expired(one) else None
            ),
            Column(self.tr("Added"), lambda one: format_time(one.added, seconds=False), 160),
            Column(self.tr("By"), lambda one: one.added_by, 90),
        ]
        self.table = RowTable(self.tr("Watchlist"), columns, key=lambda one: one.plate_id)
        self.table.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.entries = OrEmpty(self.table, EmptyState("bell-ring-outline", ""))
        self.body.addWidget(self.tools)
        self.body.addWidget(self.entries, 1)
        self.table.row_activated.connect(self.edit)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.table.source.more_wanted.connect(self._load_more)

    def refresh(self) -> None:
        site, containing, limit = self._context.site, self._containing, max(PAGE, len(self.table.rows))
        self._context.jobs.query(
            lambda: (watchlist.entries(site, containing, limit=limit), watchlist.count(site)),
            lambda found: self._show(*found, limit),
            self,
            "entries",
        )

    def add(self) -> None:
        self._open(None)

    def edit(self) -> None:
        if entry := self.table.current():
            self._open(entry)

    def show_sightings(self) -> None:
        if entry := self.table.current():
            self._context.show_plate(entry.plate)

    def remove(self) -> None:
        site, plates = self._context.site, [entry.plate for entry in self.table.selected()]
        if not plates:
            return
        which = plates[0] if len(plates) == 1 else self.tr("{n:,} plates").format(n=len(plates))
        confirm(
            self,
            self.tr("Take {plates} off the watchlist?").format(plates=which),
            self.tr("Sightings and verdicts stay."),
            self.tr("Remove"),
            lambda: self._context.jobs.query(lambda: watchlist.remove(site, *plates), self._changed, self),
            danger=True,
        )

    def import_file(self, path: Path) -> None:
        site, title = self._context.site, self.tr("Importing the watchlist")
        self._context.jobs.start(title, lambda _: watchlist.import_file(site, path), self._report, owner=self)

    def ask_export(self) -> None:
        site = self._context.site
        export_csv(
            self, self._context, "watchlist.csv", lambda path, _: watchlist.export_watchlist(site, path)
        )

    def _ask_import(self) -> None:
        choose_table(self, self.tr("Choose a table with columns plate, reason and expires"), self.import_file)

    def _report(self, imported: watchlist.Imported) -> None:
        self._changed()
        plates = format_count(imported.added, self.tr("plate"), self.tr("plates"))
        text = self.tr("Put {plates} on the watchlist.").format(plates=plates)
        if imported.problems:
            LeftOutDialog(self.window(), text, imported.problems, len(imported.problems)).open()
        else:
            self._context.notify(text)

    def _open(self, entry: WatchlistEntry | None) -> None:
        dialog = WatchlistDialog(self, self._context, entry)
        dialog.accepted.connect(self.refresh)
        dialog.open()

    def _changed(self, _: object = None) -> None:
        self.refresh()
        self._context.cases_changed.emit()

    def _search(self) -> None:
        self._containing = self.filter.text().strip()
        self.refresh()

    def _load_more(self) -> None:
        site, containing, rows = self._context.site, self._containing, self.table.rows

        def show(found: list[WatchlistEntry]) -> None:
            if rows is self.table.rows:
                self.table.source.append_rows(found, more=len(found) == PAGE)

        self._context.jobs.query(
            lambda: watchlist.entries(site, containing, len(rows), PAGE), show, self, "more"
        )

    def _show(self, found: list[WatchlistEntry], total: int, limit: int) -> None:
        if found != self.table.rows:
            self.table.set_rows(found, more=len(found) == limit)
        self.count.setText(format_count(total, self.tr("plate"), self.tr("plates")))
        self.tools.setVisible(total > 0)
        self.export_button.setEnabled(total > 0)
        self.entries.set_empty(not found)
        if total:
            self.entries.empty.set_text(self.tr("Nothing matches"))
        else:
            how = self.tr(
                "A listed plate raises an alert whenever it passes. Add one, or import a table with the"
                " columns plate, reason and expires."
            )
            self.entries.empty.set_text(self.tr("No plates on the watchlist"), how)
        self._enable()

    def _enable(self) -> None:
        selected = len(self.table.selected())
        self.edit_button.setEnabled(selected == 1)
        self.remove_button.setEnabled(selected > 0)

    def _expiry(self, entry: WatchlistEntry) -> str:
        if entry.expires is None:
            return self.tr("Never")
        return self.tr("Expired") if _expired(entry) else format_date(watchlist.last_day(entry.expires))
