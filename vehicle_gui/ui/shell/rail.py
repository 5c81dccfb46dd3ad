"""The column of page buttons on the left."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QToolButton

from vehicle_gui.ui import theme
from vehicle_gui.ui.shell.pages import page_list
from vehicle_gui.ui.widgets import STRETCH, column, label


class Rail(QFrame):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("rail")
        self.setAccessibleName(self.tr("Pages"))
        self.current = ""
        self.buttons: dict[str, QToolButton] = {}
        self._icons: dict[str, str] = {}
        group = QButtonGroup(self)
        width = max(self.fontMetrics().horizontalAdvance(title) for _, title, _, _ in page_list()) + 10
        for number, (name, title, icon, purpose) in enumerate(page_list(), 1):
            button = QToolButton()
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setIconSize(QSize(24, 24))
            button.setText(title)
            button.setIcon(theme.icon(icon, "muted"))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setToolTip(f"{purpose} (Ctrl+{number})")
            button.setAccessibleName(title)
            button.setFixedWidth(width)
            button.clicked.connect(lambda _=False, name=name: self.chosen.emit(name))
            group.addButton(button)
            self.buttons[name], self._icons[name] = button, icon
        *upper, lowest = self.buttons.values()
        layout = column(*upper, STRETCH, lowest, spacing=2)
        layout.setContentsMargins(theme.TIGHT, theme.GAP, theme.TIGHT, theme.TIGHT)
        self.setLayout(layout)
        self.badge = label()
        self.badge.setObjectName("badge")
        self.badge.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.badge.setParent(self.buttons["Review"])
        self.badge.hide()

    def select(self, name: str) -> None:
        self.current = name
        self.buttons[name].setChecked(True)
        for each, button in self.buttons.items():
            button.setIcon(theme.icon(self._icons[each], "accent" if each == name else "muted"))

    def show_open_cases(self, count: int) -> None:
        review = self.buttons["Review"]
        review.setAccessibleDescription(self.tr("{n} open cases").format(n=count))
        self.badge.setText(str(count) if count < 100 else "99+")
        self.badge.setVisible(count > 0)
        self.badge.adjustSize()
        self.badge.move(min(review.width() // 2 + 10, review.width() - self.badge.width()), 2)
