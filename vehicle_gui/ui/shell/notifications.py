"""Desktop notifications, for an operator who is working in another program."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QSystemTrayIcon, QWidget

from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets import Card, label

SHOWN_MS = 15_000


class Notifier(QObject):
    """Through the system tray; on a desktop without one, a small window above all others."""

    def __init__(self, owner: QWidget):
        super().__init__(owner)
        self._owner = owner
        self._tray: QSystemTrayIcon | None = None
        self.popup: _Popup | None = None

    def show(self, title: str, text: str) -> None:
        window = self._owner.window()
        QApplication.alert(window)
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self.popup = self.popup or _Popup(window)
            self.popup.show_text(title, text)
            return
        if self._tray is None:
            self._tray = QSystemTrayIcon(window.windowIcon(), self)
            self._tray.messageClicked.connect(window.activateWindow)
            self._tray.activated.connect(window.activateWindow)
            self._tray.show()
        # Some desktops read a notification as markup.
        self._tray.showMessage(title, text.replace("<", "‹"), QSystemTrayIcon.MessageIcon.Warning, SHOWN_MS)


class _Popup(Card):
    def __init__(self, window: QWidget):
        text = label(wrap=True)
        super().__init__(" ", text)
        self.text, self._window = text, window
        self.setParent(window, Qt.WindowType.ToolTip | Qt.WindowType.WindowStaysOnTopHint)
        self.setFixedWidth(380)
        self._timer = QTimer(self, singleShot=True, interval=SHOWN_MS)
        self._timer.timeout.connect(self.hide)

    def show_text(self, title: str, text: str) -> None:
        self.title.setText(title)
        self.text.setText(text)
        self.adjustSize()
        corner = self._window.screen().availableGeometry().bottomRight()
        self.move(corner.x() - self.width() - theme.MARGIN, corner.y() - self.height() - 3 * theme.MARGIN)
        self.show()
        self._timer.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()
        self._window.activateWindow()
