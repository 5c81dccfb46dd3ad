"""What importing either list has in common: choosing the table, and saying which rows were left out."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from vehicle_gui.sources.tables import WORKBOOKS
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import Column, Dialog, RowTable, choose_file, format_count, label

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)


def choose_table(parent: QWidget, title: str, on_chosen: Callable[[Path], object]) -> None:
    patterns = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
    choose_file(parent, title, tr("Tables ({patterns});;All files (*)").format(patterns=patterns), on_chosen)


class LeftOutDialog(Dialog):
    """`reasons` may list only the first of `count` rows."""

    def __init__(self, parent: QWidget, imported: str, reasons: Sequence[str], count: int):
        super().__init__(parent, tr("Rows that were left out"))
        self.resize(760, 460)
        rows = format_count(count, self.tr("row"), self.tr("rows"))
        text = self.tr("{rows} could not be used.").format(rows=rows)
        if count > len(reasons):
            text += " " + self.tr("These are the first {n:,}.").format(n=len(reasons))
        self.summary = label(text, "warning", wrap=True)
        self.table = RowTable(self.windowTitle(), [Column("", str)])
        self.table.horizontalHeader().hide()
        self.table.set_rows(reasons)
        self.body.addWidget(label(imported, "heading", wrap=True))
        self.body.addWidget(self.summary)
        self.body.addWidget(self.table, 1)
