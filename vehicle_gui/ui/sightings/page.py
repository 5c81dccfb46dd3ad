"""Every face seen, newest first, with a search above and one sighting in full beside."""

from dataclasses import replace
from functools import partial

from vehicle_gui.domain.sightings import Sighting, SightingFilter
from vehicle_gui.services import search, sightings
from vehicle_gui.services.cameras import list_cameras
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.lists.watchlist_dialog import WatchlistDialog
from vehicle_gui.ui.page import Page
from vehicle_gui.ui.sightings.detail import SightingDetail
from vehicle_gui.ui.sightings.filters import FilterBar
from vehicle_gui.ui.sightings.label_dialog import LabelDialog
from vehicle_gui.ui.sightings.look_alikes import choose_photograph
from vehicle_gui.ui.widgets import (
    EmptyState,
    FaceGallery,
    OrEmpty,
    button,
    export_csv,
    format_count,
    icon_button,
    select,
    splitter,
)

PAGE = 120


class SightingsPage(Page):
    def __init__(self, context: Context):
        super().__init__(context)
        self.wanted = SightingFilter()
        self._searching = False
        self._more = False
        self._pinned = False  # on a sighting that the operator came here to see
        self.newer_button = button(self.tr("Show new sightings"), self._show_newest, "arrow-up", "quiet")
        self.export_button = button(self.tr("Export CSV…"), self._ask_export, "tray-arrow-down")
        photograph = button(
            self.tr("Find by photograph…"),
            lambda: choose_photograph(self, context),
            "image-search-outline",
            tip=self.tr("Or drop a photograph on the window."),
        )
        self.add_header(self.tr("Sightings"), self.newer_button, photograph, self.export_button)
        self.newer_button.hide()
        self.filters = FilterBar(self.search)
        self.gallery = FaceGallery(context, self.tr("Sightings"))
        self.plate_button = button(
            self.tr("Same plate"), self._same_plate, tip=self.tr("All its sightings (P)")
        )
        self.list_button = icon_button("bell-plus-outline", self.tr("Add to the watchlist (W)"), self._list)
        self.detail = SightingDetail(
            context,
            button(
                self.tr("Find this vehicle"),
                self._find,
                "car-search-outline",
                tip=self.tr("Under other plates (F)"),
            ),
            self.plate_button,
            self.list_button,
            icon_button("tag-edit-outline", self.tr("Correct make and model (M)"), self.correct_label),
        )
        self.cameras_button = button(self.tr("Go to Cameras"), lambda: context.show_page("Cameras"))
        self.results = OrEmpty(
            splitter("gallery", (self.gallery, 800), (self.detail, 440)),
            EmptyState("car-outline", "", "", self.cameras_button),
        )
        self.body.addWidget(self.filters)
        self.body.addWidget(self.results, 1)
        self.first_focus = self.gallery
        self.gallery.current_changed.connect(self._show_current)
        self.gallery.source.more_wanted.connect(self._load_more)
        self.add_shortcut("F", self.tr("Find this vehicle under other plates"), self._find)
        self.add_shortcut("P", self.tr("All sightings of this plate"), self._same_plate)
        self.add_shortcut("W", self.tr("Add this plate to the watchlist"), self._list)
        self.add_shortcut("M", self.tr("Correct make and model"), self.correct_label)
        self.add_shortcut("Ctrl+E", self.tr("Export the search as CSV"), self._ask_export)
        context.sightings_deleted.connect(self._show_newest)
        self.refresh_on(context.sightings_changed, context.models_changed)

    def start_search(self) -> None:
        self.filters.plate.setFocus()
        self.filters.plate.selectAll()

    def show_plate(self, plate: str) -> None:
        self._only(plate)
        self.search()

    def show_sighting(self, sighting_id: int) -> None:
        """Among the other sightings of its plate."""
        site = self.context.site

        def show(sighting: Sighting) -> None:
            self._only(sighting.plate or "")
            self.search(sighting)

        self.context.jobs.query(lambda: sightings.get(site, sighting_id), show, owner=self, key="sighting")

    def search(self, first: Sighting | None = None) -> None:
        """A search that the operator asked for; the audit log records it."""
        site, wanted = self.context.site, self.filters.wanted()
        self._searching = True

        def show(found: list[Sighting]) -> None:
            self.wanted, self._searching = wanted, False
            self._show(found, first)
            self.gallery.scrollToTop()
            if shown := first or next(iter(found), None):
                self.gallery.select(shown.id)

        def fail(text: str) -> None:
            self._searching = False
            self.context.show_error(text)

        self.context.jobs.query(lambda: search.search(site, wanted, limit=PAGE), show, self, "page", fail)

    def refresh(self) -> None:
        site, wanted, current = self.context.site, self.wanted, self.gallery.current()
        self.context.jobs.query(
            lambda: (list_cameras(site, removed=True), search.make_models(site)),
            lambda choices: self.filters.set_choices(*choices),
            owner=self,
            key="choices",
        )
        if self._searching:
            return

        def read() -> tuple[list[Sighting], list[Sighting]]:
            still = sightings.by_ids(site, [current.id] if current else [])
            return search.search(site, wanted, limit=PAGE, record=False), still

        def show(found: tuple[list[Sighting], list[Sighting]]) -> None:
            if wanted is self.wanted:
                self._update(*found, erased=current is not None and not found[1])

        self.context.jobs.query(read, show, owner=self, key="refresh")

    def correct_label(self) -> None:
        if sighting := self.gallery.current():
            self._pinned = True
            LabelDialog(self, self.context, sighting).open()

    def _only(self, plate: str) -> None:
        self.filters.clear()
        self.filters.plate.setText(plate)
        if plate:
            select(self.filters.match, "exact")

    def _show(self, found: list[Sighting], first: Sighting | None = None) -> None:
        self._more, self._pinned = len(found) == PAGE, first is not None
        missing = [first] if first and first.id not in {one.id for one in found} else []
        self.gallery.set_sightings(missing + found, self._more)
        if found and self.gallery.current() is None:
            self.gallery.select(found[0].id)
        self.newer_button.hide()
        self._describe()

    def _update(self, newest: list[Sighting], current: list[Sighting], erased: bool) -> None:
        """Follow the traffic while the newest is selected; otherwise nothing may move."""
        at_top = self.gallery.verticalScrollBar().value() == 0 and self.gallery.currentIndex().row() <= 0
        if erased or (at_top and not self._pinned) or not self.gallery.sightings:
            if newest != self.gallery.sightings:
                self._show(newest)
                if newest:
                    self.gallery.select(newest[0].id)
            self._describe()
            return
        fresh = {one.id: one for one in newest + current}
        known = {one.id for one in self.gallery.sightings}
        self.gallery.replace_sightings(fresh)
        self.newer_button.setVisible(any(one.id not in known for one in newest))
        self._show_current(self.gallery.current())

    def _show_newest(self) -> None:
        self.gallery.set_sightings([])
        self.refresh()

    def _load_more(self) -> None:
        site, wanted, last = self.context.site, self.wanted, self.gallery.sightings[-1]

        def show(found: list[Sighting]) -> None:
            shown = self.gallery.sightings
            if wanted is self.wanted and shown and shown[-1].id == last.id:
                self._more = len(found) == PAGE
                self.gallery.source.append_rows(found, self._more)
                self._describe()

        self.context.jobs.query(lambda: search.search(site, wanted, last, PAGE), show, owner=self, key="more")

    def _narrowed(self) -> bool:
        return replace(self.wanted, look_alikes=True, one_off=False) != SightingFilter()

    def _describe(self) -> None:
        count = len(self.gallery.sightings)
        text = format_count(count, self.tr("sighting"), self.tr("sightings"))
        self.subtitle.setText(
            self.tr("The newest {n:,}; scroll for more").format(n=count) if self._more else text
        )
        self.results.set_empty(count == 0)
        self.export_button.setEnabled(count > 0)
        self.cameras_button.setVisible(not self._narrowed())
        if self._narrowed():
            advice = self.tr("Use ? for one unknown character and * for several, or choose One off.")
            self.results.empty.set_text(self.tr("Nothing matches"), advice if self.wanted.plate else "")
        else:
            advice = self.tr("Faces appear here as soon as a camera's folder has pictures of vehicles.")
            self.results.empty.set_text(self.tr("No sightings yet"), advice)

    def _show_current(self, sighting: Sighting | None) -> None:
        if sighting:
            self.detail.show_sighting(sighting)
            self.plate_button.setEnabled(sighting.plate is not None)
            self.list_button.setEnabled(sighting.plate is not None)

    def _find(self) -> None:
        if sighting := self.gallery.current():
            self.context.find_vehicle(sighting.id)

    def _same_plate(self) -> None:
        sighting = self.gallery.current()
        if sighting and sighting.plate:
            self.show_sighting(sighting.id)

    def _list(self) -> None:
        sighting = self.gallery.current()
        if sighting and sighting.plate:
            WatchlistDialog(self, self.context, plate=sighting.plate).open()

    def _ask_export(self) -> None:
        write = partial(search.export_sightings, self.context.site, self.wanted)
        export_csv(self, self.context, "sightings.csv", write)
