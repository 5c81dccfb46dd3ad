"""Cards, headline figures, and what an empty page says."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets.layouts import STRETCH, Item, column, panel, row
from vehicle_gui.ui.widgets.text import ElidedLabel, label

TEXT_WIDTH = 520  # a longer line is hard to read


class Card(QFrame):
    """A titled surface. Add to `body`."""

    def __init__(self, title: str = "", *items: Item):
        super().__init__()
        self.setProperty("role", "card")
        self.title = ElidedLabel(title, "heading")
        self.header = row((self.title, 1))
        self.body = column(self.header, *items, spacing=theme.TIGHT + 2)
        self.body.setContentsMargins(theme.GAP, theme.GAP, theme.GAP, theme.GAP)
        self.setLayout(self.body)
        self.title.setVisible(bool(title))

    def add_controls(self, *controls: QWidget) -> None:
        """Beside the title, which keeps its place while they are hidden."""
        for control in controls:
            self.header.addWidget(control)
        self.title.setMinimumHeight(self.fontMetrics().height() + 15)


class Figure(QWidget):
    """A large number under its name, with an optional note."""

    def __init__(self, name: str):
        super().__init__()
        self.value = ElidedLabel("–", "figure")
        self.note = ElidedLabel(role="caption")
        self.setLayout(column(ElidedLabel(name, "muted"), self.value, self.note, STRETCH, spacing=0))
        self.note.hide()

    def set_value(self, value: str, note: str = "") -> None:
        self.value.setText(value)
        self.note.setText(note)
        self.note.setVisible(bool(note))


class Glyph(QWidget):
    """An icon that follows the theme and the screen's scale."""

    def __init__(self, icon: str, colour: str = "muted", size: int = 20):
        super().__init__()
        self.setFixedSize(QSize(size, size))
        self.set_icon(icon, colour)

    def set_icon(self, icon: str, colour: str) -> None:
        self._icon = theme.icon(icon, colour)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


class Logo(Glyph):
    def __init__(self, size: int):
        super().__init__("car", size=size)
        self._icon = theme.logo()


class EmptyState(QWidget):
    """Says why there is nothing here, and what to do next."""

    def __init__(self, icon: str, title: str, text: str = "", *buttons: QWidget):
        super().__init__()
        self.title = label(title, "heading", wrap=True)
        self.text = label(text, "muted", wrap=True)
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = panel(
            column(
                STRETCH,
                row(STRETCH, Glyph(icon, size=48), STRETCH),
                self.title,
                self.text,
                theme.TIGHT,
                row(STRETCH, *buttons, STRETCH),
                STRETCH,
            )
        )
        middle.setMaximumWidth(TEXT_WIDTH)
        self.setLayout(row(STRETCH, (middle, 16), STRETCH))

    def set_text(self, title: str, text: str = "") -> None:
        self.title.setText(title)
        self.text.setText(text)


class OrEmpty(QStackedWidget):
    """Shows `content`, or `empty` in its place."""

    def __init__(self, content: QWidget, empty: EmptyState):
        super().__init__()
        self.empty = empty
        self.addWidget(content)
        self.addWidget(empty)

    def set_empty(self, is_empty: bool) -> None:
        self.setCurrentIndex(int(is_empty))
