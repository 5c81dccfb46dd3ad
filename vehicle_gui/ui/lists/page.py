"""The two lists that plates are checked against, side by side."""

from pathlib import Path

from vehicle_gui.ui.context import Context
from vehicle_gui.ui.lists.registry import RegistryCard
from vehicle_gui.ui.lists.watchlist import WatchlistCard
from vehicle_gui.ui.page import Page
from vehicle_gui.ui.widgets import splitter


class ListsPage(Page):
    def __init__(self, context: Context):
        super().__init__(context)
        self.add_header(self.tr("Lists"))
        self.subtitle.setText(self.tr("Every plate that passes is checked against both."))
        self.watchlist, self.registry = WatchlistCard(context), RegistryCard(context)
        self.body.addWidget(splitter("lists", (self.watchlist, 800), (self.registry, 440)), 1)
        self.first_focus = self.watchlist.table
        self.add_shortcut("A", self.tr("Add a plate to the watchlist"), self.watchlist.add)
        self.add_shortcut("E", self.tr("Edit the watchlist entry"), self.watchlist.edit)
        self.add_shortcut("P", self.tr("All sightings of this plate"), self.watchlist.show_sightings)
        self.add_shortcut("Del", self.tr("Take the selected plates off the watchlist"), self.watchlist.remove)
        self.add_shortcut("Ctrl+E", self.tr("Export the watchlist as CSV"), self.watchlist.ask_export)
        self.refresh_on(context.cases_changed, context.models_changed)

    def refresh(self) -> None:
        self.watchlist.refresh()
        self.registry.refresh()

    def import_registry(self, path: Path) -> None:
        self.registry.preview(path)
