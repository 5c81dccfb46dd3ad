"""Dialogs. They open without blocking and answer through callbacks."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QWidget
from shiboken6 import isValid

from vehicle_gui.domain.progress import Progress
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets.controls import button
from vehicle_gui.ui.widgets.layouts import column, row
from vehicle_gui.ui.widgets.text import label, shortened
from vehicle_gui.ui.widgets.wording import format_count


class Dialog(QDialog):
    """Put the content in `body` and call `open()`. Override `accept` to check and save.

    Without an `action` there is only a Close button. The dialog is deleted when it closes.
    """

    def __init__(self, parent: QWidget, title: str, action: str = "", danger: bool = False):
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self.body = column(spacing=theme.GAP)
        self.problem = label(role="danger", wrap=True)
        self.buttons = QDialogButtonBox()
        self.cancel_button = button(self.tr("Cancel") if action else self.tr("Close"), self.reject)
        self.buttons.addButton(self.cancel_button, QDialogButtonBox.ButtonRole.RejectRole)
        self.action_button = button(action, self.accept, role="danger" if danger else "primary")
        if action:
            self.buttons.addButton(self.action_button, QDialogButtonBox.ButtonRole.AcceptRole)
            (self.cancel_button if danger else self.action_button).setDefault(True)
        layout = column((self.body, 1), row((self.problem, 1), self.buttons), spacing=theme.MARGIN)
        layout.setContentsMargins(*[theme.MARGIN + 4] * 4)
        self.setLayout(layout)

    def save(self, context: Context, write: Callable[[], object], then: Callable[[], object]) -> None:
        """Run `write` on a worker. Call `then` and close if it works; show why if it does not."""

        def saved(_: object) -> None:
            then()
            if isValid(self):
                QDialog.accept(self)

        def failed(text: str) -> None:
            (self.show_problem if isValid(self) else context.show_error)(text)

        if self.action_button.isEnabled():
            self.action_button.setEnabled(False)
            context.jobs.query(write, saved, on_error=failed)

    def show_problem(self, text: str) -> None:
        self.problem.setText(shortened(text))
        self.action_button.setEnabled(True)


def confirm(
    parent: QWidget, title: str, text: str, action: str, on_yes: Callable[[], object], danger: bool = False
) -> Dialog:
    dialog = Dialog(parent, title, action, danger)
    dialog.body.addWidget(label(title, "heading", wrap=True))
    dialog.body.addWidget(label(text, wrap=True))
    dialog.accepted.connect(on_yes)
    dialog.open()
    return dialog


def choose_folder(parent: QWidget, title: str, on_chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, "", on_chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def choose_file(parent: QWidget, title: str, kinds: str, on_chosen: Callable[[Path], object]) -> None:
    """`kinds` is a Qt name filter, such as "Tables (*.csv *.xlsx)"."""
    dialog = _file_dialog(parent, title, kinds, on_chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def save_file(parent: QWidget, title: str, name: str, on_chosen: Callable[[Path], object]) -> None:
    """Suggests `name`, and adds its suffix to a name that has none."""
    suffix = Path(name).suffix
    dialog = _file_dialog(parent, title, f"{suffix[1:].upper()} (*{suffix})", on_chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.open()


def export_csv(parent: QWidget, context: Context, name: str, write: Callable[[Path, Progress], int]) -> None:
    """Ask where to save a list, then have a job `write` it. That returns the number of rows."""

    def start(path: Path) -> None:
        def done(count: int) -> None:
            rows = format_count(count, tr("row"), tr("rows"))
            context.notify(tr("Exported {rows} to {file}.").format(rows=rows, file=path.name))

        title = tr("Exporting {file}").format(file=path.name)
        context.jobs.start(title, lambda progress: write(path, progress), done)

    save_file(parent, tr("Export as CSV"), name, start)


def _file_dialog(parent: QWidget, title: str, kinds: str, on_chosen: Callable[[Path], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title, "", kinds)
    dialog.resize(880, 520)  # where the desktop has no dialog of its own
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda path: on_chosen(Path(path)))
    return dialog
