from dataclasses import asdict

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QTextDocument

from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets import Column, FrameView, PlateView, RowTable, tooltip
from vehicle_gui.ui.widgets.plates import DOUBT


def luminance(name):
    channels = [
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(name).getRgbF()[:3]
    ]
    return sum(weight * channel for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks(colours):
    named = asdict(colours)
    states = ("accent", "good", "warning", "danger")
    pairs = [(ink, paper) for ink in ("text", "muted", *states) for paper in ("window", "surface")]
    for ink, paper in [*pairs, *((state, f"{state}_soft") for state in states), ("on_accent", "accent")]:
        low, high = sorted(luminance(named[name]) for name in (ink, paper))
        assert (high + 0.05) / (low + 0.05) >= 4.5, (ink, paper)


def test_a_tooltip_shows_markup_as_text(qapp):
    document = QTextDocument()
    document.setHtml(tooltip("<b>Gate</b> & <img src=x>"))
    assert document.toPlainText() == "<b>Gate</b> & <img src=x>"


def test_only_the_doubtful_character_is_marked(context, qtbot):
    def marked(confidences):
        view = PlateView(40)
        qtbot.addWidget(view)
        view.set_plate("AB12", confidences)
        view.resize(view.sizeHint())
        image = view.grab().toImage()
        return [x / image.width() for x in range(image.width()) if image.pixelColor(x, 6) == QColor(DOUBT)]

    assert marked((0.99,) * 4) == []
    assert 0.65 < min(marked((0.99, 0.99, 0.99, 0.4))) < 0.8


def test_zoom_keeps_the_point_under_the_pointer_and_moves_a_linked_view(show, qtbot):
    view, linked = show(FrameView()), FrameView()
    view.set_image(QImage(1280, 660, QImage.Format.Format_RGB32))
    view.view_changed.connect(linked.set_view)
    qtbot.mouseDClick(view, Qt.MouseButton.LeftButton, pos=QPoint(900, 200))
    assert view.to_widget().map(QPointF(900, 200)).toPoint() == QPoint(900, 200)
    assert (linked.zoom, linked.centre) == (3, view.centre)
    qtbot.keyClick(view, "0")
    assert view.zoom == 1


def test_a_table_keeps_its_selection_when_rows_move(show):
    table = show(RowTable("Things", [Column("Name", str)]))
    table.set_rows(["a", "b"])
    table.selectRow(1)
    table.set_rows(["c", "a", "b"])
    assert table.current() == "b"
    table.set_rows(["c"])
    assert table.current() is None
