"""What this login on this computer prefers. The site's own settings are in its database."""

from dataclasses import asdict, dataclass, field, fields
from typing import Self

from platformdirs import user_data_path
from PySide6.QtCore import QSettings

from vehicle_gui.ui.theme import Mode

RECENT = 8


def window_settings() -> QSettings:
    path = user_data_path("vehicle-gui", appauthor=False) / "window.ini"
    return QSettings(str(path), QSettings.Format.IniFormat)


@dataclass
class Preferences:
    theme: Mode = "system"
    ask_name: bool = True
    watch_at_start: bool = True
    notifications: bool = True
    operators: list[str] = field(default_factory=list)  # newest first
    sites: list[str] = field(default_factory=list)

    @classmethod
    def load(cls) -> Self:
        saved, loaded = window_settings(), cls()
        for each in fields(cls):
            default = getattr(loaded, each.name)
            setattr(loaded, each.name, saved.value(each.name, default, type(default)))
        return loaded

    def save(self) -> None:
        saved = window_settings()
        for name, value in asdict(self).items():
            saved.setValue(name, value)


def put_first(recent: list[str], item: str) -> list[str]:
    return [item, *(other for other in recent if other != item)][:RECENT]
