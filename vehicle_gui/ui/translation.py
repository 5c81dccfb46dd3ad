"""`tr` for where there is no QObject yet: in functions, and before a constructor has run."""

from PySide6.QtCore import QCoreApplication


def tr(text: str) -> str:
    return QCoreApplication.translate("", text)
