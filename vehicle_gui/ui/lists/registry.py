"""The registry in force: what it holds, a look-up, and replacing or removing it."""

from pathlib import Path

from vehicle_gui.domain.registry import RegistryEntry, RegistryImport
from vehicle_gui.services import registry
from vehicle_gui.services.cases import update_cases
from vehicle_gui.services.registry_import import Columns, ImportReport, import_file
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.lists.importing import LeftOutDialog, choose_table
from vehicle_gui.ui.lists.registry_dialog import RegistryDialog
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import (
    Card,
    Column,
    ElidedLabel,
    EmptyState,
    Figure,
    OrEmpty,
    RowTable,
    button,
    column,
    confirm,
    form,
    format_count,
    format_time,
    icon_button,
    label,
    panel,
    search_field,
)


class RegistryCard(Card):
    def __init__(self, context: Context):
        super().__init__(tr("Registry"))
        self._context = context
        self.in_force: RegistryImport | None = None
        self.replace_button = button(self.tr("Replace…"), self.choose_file, "tray-arrow-up")
        self.remove_button = icon_button("trash-can-outline", self.tr("Remove the registry"), self.remove)
        self.add_controls(self.replace_button, self.remove_button)
        self.plates = Figure(self.tr("Registered plates"))
        self.file, self.time, self.unused = ElidedLabel(), ElidedLabel(), ElidedLabel()
        facts = form(
            (self.tr("File"), self.file), (self.tr("Imported"), self.time), (self.tr("Left out"), self.unused)
        )
        facts.setVerticalSpacing(3)
        self.plate = search_field(self.tr("Plate to look up"), self.tr("Look up a plate"), self.look_up)
        self.answer = label(role="strong", wrap=True)
        self.answer.hide()
        columns = [
            Column(self.tr("Make"), lambda make: make[0]),
            Column(self.tr("Plates"), lambda make: f"{make[1]:,}", 110, right=True),
        ]
        self.makes = RowTable(self.tr("Makes in the registry, commonest first"), columns)
        why = self.tr(
            "A table of plates with make, model and colour teaches the site, and catches a clone on its"
            " first passage. CSV, TSV or XLSX."
        )
        self.import_button = button(self.tr("Import a registry…"), self.choose_file, "tray-arrow-up")
        self.content = OrEmpty(
            panel(column(self.plates, facts, self.plate, self.answer, (self.makes, 1), spacing=theme.GAP)),
            EmptyState("book-open-outline", self.tr("No registry yet"), why, self.import_button),
        )
        self.body.addWidget(self.content, 1)
        self._show(None)

    def refresh(self) -> None:
        site = self._context.site
        self._context.jobs.query(lambda: registry.status(site), self._show, self, "status")

    def choose_file(self) -> None:
        choose_table(self, self.tr("Choose a registry export"), self.preview)

    def preview(self, path: Path) -> None:
        site = self._context.site

        def ask(in_force: RegistryImport | None) -> None:
            dialog = RegistryDialog(self, self._context, path, in_force)
            dialog.chosen.connect(lambda columns, encoding: self._import(path, columns, encoding))
            dialog.open()

        self._context.jobs.query(lambda: registry.status(site), ask, self, "preview")

    def look_up(self) -> None:
        site, plate = self._context.site, self.plate.text().strip()
        self.answer.hide()

        def show(entry: RegistryEntry | None) -> None:
            found = entry.description if entry else self.tr("not in the registry")
            self.answer.setText(f"{plate.upper()}: {found}")
            self.answer.show()

        if plate:
            self._context.jobs.query(lambda: registry.look_up(site, plate), show, self, "look up")

    def remove(self) -> None:
        context = self._context

        def start() -> None:
            title = self.tr("Removing the registry")
            context.jobs.start(
                title, lambda _: registry.remove(context.site), lambda _: self._changed(), owner=self
            )

        text = self.tr("Plates are no longer checked against it. Verdicts stay, and so does the file.")
        confirm(self, self.tr("Remove the registry?"), text, self.tr("Remove"), start, danger=True)

    def _import(self, path: Path, columns: Columns, encoding: str | None) -> None:
        site = self._context.site
        self._context.jobs.start(
            self.tr("Importing the registry"),
            lambda progress: import_file(site, path, columns, encoding, progress),
            self._report,
            key="import",
            owner=self,
        )

    def _report(self, report: ImportReport) -> None:
        self._changed()
        plates = format_count(report.imported.plates, self.tr("plate"), self.tr("plates"))
        imported = self.tr("The registry now holds {plates}.").format(plates=plates)
        if report.unused:
            reasons = [self.tr("Line {n}: {why}.").format(n=line, why=why) for line, why in report.unused]
            LeftOutDialog(self.window(), imported, reasons, report.imported.unused).open()
        else:
            self._context.notify(imported)

    def _changed(self) -> None:
        context = self._context
        self.answer.hide()
        self.refresh()
        context.models_changed.emit()
        context.jobs.start(
            self.tr("Checking plates against the registry"),
            lambda progress: update_cases(context.site, progress),
            on_end=context.cases_changed.emit,
        )

    def _show(self, imported: RegistryImport | None) -> None:
        self.content.set_empty(imported is None)
        self.replace_button.setVisible(imported is not None)
        self.remove_button.setVisible(imported is not None)
        if imported and imported != self.in_force:
            self.plates.set_value(f"{imported.plates:,}")
            self.file.setText(imported.file)
            self.time.setText(format_time(imported.time, seconds=False))
            self.unused.setText(format_count(imported.unused, self.tr("row"), self.tr("rows")))
            self.makes.set_rows(sorted(imported.makes.items(), key=lambda make: -make[1]))
        self.in_force = imported
