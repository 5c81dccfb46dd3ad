"""The Review page's keys."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from vehicle_gui.ui.review.verdict_bar import KEYS
from vehicle_gui.ui.review.wording import verdict_names

if TYPE_CHECKING:
    from vehicle_gui.ui.review.page import ReviewPage


def add_keys(page: ReviewPage) -> None:
    view, pair, bar = page.view, page.view.pair, page.verdicts
    for key, description, action in (
        ("1", page.tr("Clone: the left one is false"), bar.sides[0].click),
        ("2", page.tr("Clone: the right one is false"), bar.sides[1].click),
        *((key, verdict_names()[kind], bar.buttons[kind].click) for kind, key in KEYS.items()),
        ("Ctrl+Z", page.tr("Undo the verdict"), page.undo),
    ):
        # A key that is held down must not settle, or reopen, the whole queue.
        page.add_shortcut(key, description, action).setAutoRepeat(False)
    for key, description, action in (
        ("N", page.tr("Write a note for the verdict"), bar.note.setFocus),
        ("J", page.tr("Next case"), partial(page.step, 1)),
        ("K", page.tr("Previous case"), partial(page.step, -1)),
        ("F", page.tr("Faces or full frames"), pair.frames.toggle),
        ("B", page.tr("Blink between the two"), pair.blink.toggle),
        ("W", page.tr("Swipe between the two"), pair.swipe.toggle),
        ("H", page.tr("Heatmap on or off"), pair.heat.toggle),
        ("]", page.tr("Brighter"), partial(pair.brighten, 1)),
        ("[", page.tr("Darker"), partial(pair.brighten, -1)),
        ("+", page.tr("Zoom in"), partial(pair.zoom, 1)),
        ("-", page.tr("Zoom out"), partial(pair.zoom, -1)),
        ("0", page.tr("Fit the pictures"), partial(pair.zoom, 0)),
        (",", page.tr("Another passage on the left"), partial(view.step, 0, 1)),
        (".", page.tr("Another passage on the right"), partial(view.step, 1, 1)),
        ("Shift+V", page.tr("Find the left vehicle"), partial(pair.find_vehicle, 0)),
        ("V", page.tr("Find the right vehicle"), partial(pair.find_vehicle, 1)),
        ("P", page.tr("Save the evidence report"), partial(page.save_report, "pdf")),
    ):
        page.add_shortcut(key, description, action)
