"""The light and dark colours, the spacing and the icons that every page shares."""

from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from string import Template
from typing import Literal, cast

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

Mode = Literal["system", "light", "dark"]

MARGIN = 16  # around a page
GAP = 12  # between cards, and inside one
TIGHT = 6  # between things that belong together
RADIUS = 8


@dataclass(frozen=True)
class Colours:
    dark: bool
    window: str  # behind the cards
    surface: str  # cards, lists and fields
    well: str  # behind pictures
    hover: str
    border: str
    outline: str  # of fields and buttons
    text: str
    muted: str
    accent: str
    on_accent: str
    accent_soft: str  # behind a selection
    focus: str  # around the list that has the keyboard
    good: str
    good_soft: str
    warning: str
    warning_soft: str
    danger: str
    danger_soft: str
    series: tuple[str, ...]  # for plots and vehicles A, B, C; apart for colour-blind eyes too


LIGHT = Colours(
    dark=False,
    window="#f3f5f8",
    surface="#ffffff",
    well="#e8ecf1",
    hover="#edf1f6",
    border="#dde2e9",
    outline="#c3cbd6",
    text="#1a212b",
    muted="#596575",
    accent="#1c62d1",
    on_accent="#ffffff",
    accent_soft="#e1ecfd",
    focus="#8fb3ec",
    good="#14713f",
    good_soft="#dff3e6",
    warning="#8a5300",
    warning_soft="#fdf0d3",
    danger="#b9261c",
    danger_soft="#fde5e2",
    series=("#0072b2", "#d55e00", "#008a65", "#b0558a", "#8a6d00", "#596575"),
)
DARK = Colours(
    dark=True,
    window="#13171d",
    surface="#1c222a",
    well="#0e1116",
    hover="#262e38",
    border="#2b333e",
    outline="#424d5c",
    text="#e6eaf0",
    muted="#9ba7b7",
    accent="#6fa8ff",
    on_accent="#0b1626",
    accent_soft="#203552",
    focus="#41669f",
    good="#62d193",
    good_soft="#183527",
    warning="#f0b955",
    warning_soft="#3b2f14",
    danger="#ff8d83",
    danger_soft="#44211f",
    series=("#56b4e9", "#f0a030", "#35c79c", "#e08fbc", "#e6da55", "#9ba7b7"),
)

_current = LIGHT
# Icons keep these objects and read them when they paint, so they follow a change of theme.
_icon_colours: dict[str, QColor] = {}


def colours() -> Colours:
    """Read this when painting; a copy goes stale at `Context.theme_changed`."""
    return _current


def apply(mode: Mode) -> None:
    """Dress the whole application."""
    global _current
    app = cast(QApplication, QApplication.instance())
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    wanted = DARK if mode == "dark" or (mode == "system" and system_is_dark) else LIGHT
    if wanted is _current and app.styleSheet():
        return
    if not app.styleSheet():
        app.setStyle("Fusion")
    _current = wanted
    for role, colour in _icon_colours.items():
        colour.setRgba(QColor(getattr(wanted, role)).rgba())
    app.setPalette(_palette(wanted))
    app.setStyleSheet(_style_sheet(wanted))


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """A Material Design icon such as "magnify", in the field of `Colours` that is named."""
    shade, faded = (
        _icon_colours.setdefault(role, QColor(getattr(_current, role))) for role in (colour, "outline")
    )
    return cast(QIcon, qtawesome.icon(f"mdi6.{name}", color=shade, color_disabled=faded))


def logo() -> QIcon:
    return QIcon(str(files("vehicle_gui.resources") / "icon.svg"))


def _style_sheet(c: Colours) -> str:
    folder = files("vehicle_gui.resources") / "window"
    size = QApplication.font().pointSizeF()
    return Template((folder / "style.qss").read_text("utf-8")).substitute(
        asdict(c),
        images=str(folder).replace("\\", "/"),
        tick="tick-dark" if c.dark else "tick-light",
        small=f"{size * 0.92:.1f}pt",
        heading=f"{size * 1.12:.1f}pt",
        title=f"{size * 1.6:.1f}pt",
    )


def _palette(c: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.surface), QColor(c.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), c.text),
        ((role.Base, role.Button, role.ToolTipBase), c.surface),
        ((role.AlternateBase,), c.hover),
        ((role.PlaceholderText,), c.muted),
        ((role.Highlight, role.Accent, role.Link), c.accent),
        ((role.HighlightedText,), c.on_accent),
        ((role.Mid,), c.outline),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.muted))
    return palette
