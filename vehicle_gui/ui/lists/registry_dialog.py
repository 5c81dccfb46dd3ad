"""A registry file's first rows as they would be imported, and the choice of its columns."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.registry import RegistryImport
from vehicle_gui.services.registry_import import Preview, PreviewRow, preview
from vehicle_gui.sources.tables import WORKBOOKS
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import (
    Column,
    Dialog,
    ElidedLabel,
    EmptyState,
    OrEmpty,
    RowTable,
    choice,
    column,
    format_time,
    label,
    row,
    select,
    set_options,
    set_role,
)

ENCODINGS = ("UTF-8", "UTF-16", *(f"Windows-{page}" for page in range(1250, 1259)), "GB18030", "Big5")


def _cell(place: int, cells: list[str]) -> str:
    return cells[place] if place < len(cells) else ""


class RegistryDialog(Dialog):
    chosen = Signal(object, object)  # the columns, and the encoding or None

    def __init__(self, parent: QWidget, context: Context, path: Path, in_force: RegistryImport | None):
        super().__init__(parent, tr("Import a registry"), tr("Import"))
        self.resize(940, 600)
        self._context, self._path = context, path
        self._columns: dict[str, str | None] = {}  # the operator's own choices; the others go by name
        titles = {
            "plate": self.tr("Plate"),
            "make": self.tr("Make"),
            "model": self.tr("Model"),
            "colour": self.tr("Colour"),
        }
        self.fields = {name: choice(title, []) for name, title in titles.items()}
        for name, field in self.fields.items():
            field.activated.connect(lambda _, name=name: self._choose(name))
        encodings = [(self.tr("Automatic"), None), *((name, name) for name in ENCODINGS)]
        self.encoding = choice(self.tr("Text encoding"), encodings, self._read_anew)
        self.encoding.setEnabled(path.suffix.lower() not in WORKBOOKS)
        choices = []
        for field in (*self.fields.values(), self.encoding):
            field.setMinimumWidth(120)
            choices.append((column(label(field.accessibleName(), "muted"), field, spacing=2), 1))
        columns = [
            Column(self.tr("Line"), lambda one: one.line, 60, right=True, colour=lambda _: "muted"),
            Column(titles["plate"], lambda one: one.plate, 120),
            Column(titles["make"], lambda one: one.kind and one.kind.make, 140),
            Column(titles["model"], lambda one: one.kind and one.kind.model, 150),
            Column(titles["colour"], lambda one: one.kind and one.kind.colour, 110),
            Column(self.tr("Left out because"), lambda one: one.problem, colour=lambda _: "warning"),
        ]
        self.table = RowTable(self.tr("The first rows, as they would be imported"), columns)
        self.rows = OrEmpty(self.table, EmptyState("table-column", self.tr("Reading…")))
        self.file_table = RowTable(self.tr("The first rows, as they are in the file"), [])
        self.rows.addWidget(self.file_table)
        self.remark = label(wrap=True)
        how = self.tr("Columns are matched by name. Check the rows below, and choose any that is wrong.")
        self.body.addLayout(column(ElidedLabel(path.name, "heading"), label(how, "muted", wrap=True)))
        self.body.addLayout(row(*choices, spacing=theme.GAP))
        self.body.addWidget(self.rows, 1)
        self.body.addWidget(self.remark)
        if in_force:
            text = self.tr("It replaces the {n:,} plates imported {time}, once all of it has been read.")
            when = format_time(in_force.time, seconds=False)
            self.body.addWidget(label(text.format(n=in_force.plates, time=when), "muted", wrap=True))
        self.rows.set_empty(True)
        self.fields["plate"].setFocus()
        self._read()

    def accept(self) -> None:
        self.chosen.emit(dict(self._columns), self.encoding.currentData())
        super().accept()

    def _choose(self, name: str) -> None:
        self._columns[name] = self.fields[name].currentData()
        self._read()

    def _read_anew(self) -> None:
        """Another encoding may give other columns."""
        self._columns.clear()
        self._read()

    def _read(self) -> None:
        self.action_button.setEnabled(False)
        path, columns, encoding = self._path, dict(self._columns), self.encoding.currentData()
        self._context.jobs.query(
            lambda: preview(path, columns, encoding), self._show, self, "preview", self._refuse
        )

    def _show(self, found: Preview) -> None:
        offered = [
            (cell or self.tr("Column {n}").format(n=number), str(number))
            for number, cell in enumerate(found.header, 1)
        ]
        for name, field in self.fields.items():
            set_options(field, [(self.tr("None"), None), *offered])
            select(field, str(found.columns[name] + 1) if name in found.columns else None)
        if found.problem:
            self._show_file([title for title, _ in offered], found.cells, found.problem)
        elif not found.rows:
            self._refuse(self.tr("The file has only a header."))
        else:
            self._show_rows(found.rows)

    def _show_file(self, titles: list[str], rows: list[list[str]], problem: str) -> None:
        """Seeing the cells, the operator can tell which column is which."""
        columns = [Column(title, partial(_cell, place), 150) for place, title in enumerate(titles)]
        self.file_table.set_columns(columns, rows)
        self.rows.setCurrentWidget(self.file_table)
        self.remark.setText(problem)
        set_role(self.remark, "warning")

    def _show_rows(self, rows: list[PreviewRow]) -> None:
        usable = sum(one.problem is None for one in rows)
        self.table.set_rows(rows)
        self.rows.set_empty(False)
        self.remark.setText(
            self.tr("{usable} of these {n} rows can be used.").format(usable=usable, n=len(rows))
        )
        set_role(self.remark, "good" if usable == len(rows) else "warning")
        self.action_button.setEnabled(True)

    def _refuse(self, why: str) -> None:
        self.rows.empty.set_text(self.tr("This file cannot be imported"), why)
        self.rows.set_empty(True)
        self.remark.clear()
