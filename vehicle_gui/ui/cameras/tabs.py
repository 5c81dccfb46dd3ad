"""The camera dialog's tabs for file names, plate formats and ignore zones."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.plate_formats import PRESETS
from vehicle_gui.services.cameras import TEMPLATE_FIELDS, NamePreview, preview_names
from vehicle_gui.ui import theme
from vehicle_gui.ui.cameras.zones import ZoneEditor
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.widgets import (
    STRETCH,
    Card,
    Column,
    RowTable,
    button,
    column,
    form,
    format_time,
    label,
    row,
    set_role,
    time_source_text,
    tooltip,
)

TYPING_MS = 250
COUNTRIES_ACROSS = 4


class NamesTab(QWidget):
    """`place` gives the folder and time zone as they now stand in the dialog."""

    def __init__(self, context: Context, template: str | None, place: Callable[[], tuple[str, str]]):
        super().__init__()
        self._context, self._place = context, place
        self.template = QLineEdit(
            template or "", placeholderText=self.tr("Empty: common cameras' names are recognised")
        )
        fields = self.tr("Such as {example}. Fields: {fields}, and * for anything.").format(
            example="{YYYY}{MM}{DD}-{hh}{mm}{ss}_{plate}_*", fields=" ".join(TEMPLATE_FIELDS)
        )
        columns = [
            Column(self.tr("Newest files"), lambda one: one.file),
            Column(self.tr("Read as"), lambda one: one.preset or "–", 120),
            Column(self.tr("Time"), lambda one: format_time(one.time), 175),
            Column(
                self.tr("Taken from"),
                lambda one: time_source_text(one.time_source),
                105,
                colour=lambda one: "warning" if one.time_source == "file" else None,
            ),
            Column(self.tr("Plate"), lambda one: one.plate or "–", 95),
        ]
        self.table = RowTable(self.tr("Preview of the file names"), columns)
        self.table.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.remark = label(wrap=True)
        top = form((self.tr("Name template"), self.template))
        self.setLayout(column(top, label(fields, "caption", wrap=True), (self.table, 1), self.remark))
        self._timer = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._timer.timeout.connect(self.preview)
        self.template.textChanged.connect(lambda: self._timer.start())

    def preview(self) -> None:
        (folder, zone), template = self._place(), self.template.text()
        self._context.jobs.query(
            lambda: preview_names(folder, template, zone), self._show, self, "names", self._fail
        )

    def _show(self, previews: list[NamePreview]) -> None:
        self.table.set_rows(previews)
        if not previews:
            self._say(self.tr("The folder has no pictures yet."), "muted")
        elif self.template.text().strip() and all(one.preset != "Template" for one in previews):
            self._say(self.tr("The template fits none of these names."), "warning")
        elif any(one.time_source == "file" for one in previews):
            self._say(
                self.tr("A file's own time changes when it is copied, so it grounds no travel finding."),
                "warning",
            )
        else:
            self._say(self.tr("Times are shown in this computer's time zone."), "muted")

    def _fail(self, text: str) -> None:
        self.table.set_rows([])
        self._say(text, "danger")

    def _say(self, text: str, role: str) -> None:
        self.remark.setText(text)
        set_role(self.remark, role)


class FormatsTab(QWidget):
    def __init__(self, formats: Sequence[str]):
        super().__init__()
        self.countries = {name: QCheckBox(name) for name in PRESETS}
        chosen = {text.casefold() for text in formats}
        grid = QGridLayout()
        grid.setVerticalSpacing(theme.GAP)
        for number, (name, box) in enumerate(self.countries.items()):
            box.setToolTip(tooltip(", ".join(PRESETS[name])))
            box.setChecked(name.casefold() in chosen)
            grid.addWidget(box, *divmod(number, COUNTRIES_ACROSS))
        presets = {name.casefold() for name in PRESETS}
        own = ", ".join(text for text in formats if text.casefold() not in presets)
        self.patterns = QLineEdit(own, placeholderText="LLDD LLL, DDD LLL?")
        why = self.tr(
            "Tick the countries whose plates pass this camera. That settles O or 0, I or 1 and the like."
        )
        how = self.tr(
            "L is a letter, D a digit, X either, and ? makes the one before optional. Commas part patterns."
        )
        own_patterns = form((self.tr("Other patterns"), self.patterns))
        patterns = column(own_patterns, label(how, "caption", wrap=True))
        self.setLayout(column(label(why, wrap=True), Card("", grid), patterns, STRETCH, spacing=theme.GAP))

    def formats(self) -> tuple[str, ...]:
        ticked = [name for name, box in self.countries.items() if box.isChecked()]
        return (*ticked, *filter(None, map(str.strip, self.patterns.text().split(","))))


class ZonesTab(QWidget):
    def __init__(self, zones: Sequence[Box]):
        super().__init__()
        self.editor = ZoneEditor()
        self.editor.set_zones(zones)
        self.add_button = button(self.tr("Add a zone"), self.editor.add_zone, "plus")
        self.remove_button = button(self.tr("Remove"), self.editor.remove_zone, "close")
        why = self.tr(
            "Drag over a car park or a poster. Vehicles there are ignored in frames taken in from now on."
        )
        keys = self.tr("Arrows move a zone, Shift+arrows size it, Space picks the next.")
        tools = row(self.add_button, self.remove_button, theme.TIGHT, (label(keys, "caption", wrap=True), 1))
        self.setLayout(column(label(why, wrap=True), (self.editor, 1), tools))
        self.editor.changed.connect(self._enable)
        self._enable()

    def show_picture(self, image: QImage) -> None:
        self.editor.set_image(
            image, placeholder=self.tr("Zones can be drawn once the camera's folder has a picture.")
        )
        self._enable()

    def _enable(self) -> None:
        self.add_button.setEnabled(not self.editor.image.isNull())
        self.remove_button.setEnabled(self.editor.chosen is not None)
