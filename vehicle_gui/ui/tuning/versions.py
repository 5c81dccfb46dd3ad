"""The verifier's versions, any of which can be put back in force."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.verifier import Version
from vehicle_gui.services.tuning.measurement import percent
from vehicle_gui.ui.widgets import Column, ElidedLabel, RowTable, button, column, confirm, format_time, row


class Versions(QWidget):
    restore_wanted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        columns = [
            Column(self.tr("Version"), self._name, 104, colour=lambda v: "good" if v.active else None),
            Column(self.tr("Made"), lambda v: format_time(v.time, seconds=False) if v.time else "–", 146),
            Column(self.tr("Why"), lambda v: v.why),
            Column(self.tr("Plates"), lambda v: f"{v.plates:,}", 70, right=True),
            Column(self.tr("Faces"), lambda v: f"{v.faces:,}", 70, right=True),
            Column(self.tr("Equal error"), self._error, 100, right=True),
            Column(
                self.tr("Settings"),
                lambda v: self.tr("r {0.r}, α {0.alpha:g}, β {0.beta:g}").format(v.parameters),
                150,
            ),
        ]
        self.table = RowTable(self.tr("Versions"), columns, key=lambda v: v.version)
        self.restore = button(self.tr("Restore…"), self._confirm, "history")
        note = ElidedLabel(self.tr("A new calibration takes over only when it measures no worse."), "caption")
        self.setLayout(column((self.table, 1), row((note, 1), self.restore)))
        self.table.current_changed.connect(self._enable)
        self.table.row_activated.connect(self._confirm)
        self._enable()

    def set_versions(self, versions: list[Version]) -> None:
        self.table.set_rows(sorted(versions, key=lambda v: -v.version))
        self._enable()

    def _name(self, version: Version) -> str:
        return self.tr("{0} · in force").format(version.version) if version.active else str(version.version)

    def _error(self, version: Version) -> str:
        return "–" if version.equal_error_rate is None else percent(version.equal_error_rate)

    def _enable(self) -> None:
        chosen = self.table.current()
        self.restore.setEnabled(chosen is not None and not chosen.active)

    def _confirm(self) -> None:
        if self.restore.isEnabled():
            number = self.table.current().version
            confirm(
                self,
                self.tr("Restore version {0}?").format(number),
                self.tr("Repeat plates are judged again, so cases may open or close. You can undo this."),
                self.tr("Restore"),
                lambda: self.restore_wanted.emit(number),
            )
