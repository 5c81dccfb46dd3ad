"""One face's keypoints and histogram of expressions, beside the classifier's parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.reports.plots import Plot
from vehicle_gui.services.make_model.evaluation import Evaluation
from vehicle_gui.services.make_model.faces import Origin
from vehicle_gui.services.site import Site
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.inks import inks
from vehicle_gui.ui.models.recipe_form import RecipeForm
from vehicle_gui.ui.models.untaught import untaught
from vehicle_gui.ui.widgets import (
    STRETCH,
    Card,
    Figure,
    OrEmpty,
    Picture,
    column,
    crop_image,
    format_confidence,
    icon_button,
    panel,
    row,
)

if TYPE_CHECKING:
    from vehicle_gui.services.make_model.explain import Explanation

ZOOM = 3


def _load(site: Site, origin: Origin) -> tuple[Explanation, QImage] | None:
    from vehicle_gui.services.make_model.explain import explain

    if (explanation := explain(site, origin)) is None:
        return None
    image = crop_image(explanation.jpeg).convertToFormat(QImage.Format.Format_RGB32)
    image = image.scaledToWidth(ZOOM * image.width(), Qt.TransformationMode.SmoothTransformation)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("black"), 1))
        painter.setBrush(QColor("#ffd43b"))
        for x, y in (ZOOM * (explanation.points + 0.5)).tolist():
            painter.drawEllipse(QPointF(x, y), 3.5, 3.5)
    return explanation, image


class ClassifierTab(QWidget):
    def __init__(self, context: Context):
        super().__init__()
        self.context = context
        self.evaluation: Evaluation | None = None
        self.explanation: Explanation | None = None
        self._place = 0
        self.form = RecipeForm()
        self.form.setFixedWidth(330)
        self.picture, self.histogram = Picture(self.tr("Keypoints"), 384, 240), Plot(inks())
        self.answers = [Figure(name) for name in (self.tr("Likeliest"), self.tr("Second"), self.tr("Third"))]
        answers = panel(column(*self.answers, STRETCH, spacing=theme.GAP))
        answers.setFixedWidth(240)
        self.face_card = Card(" ", (row((self.picture, 1), answers, spacing=theme.MARGIN), 1))
        self.previous = icon_button(
            "chevron-left", self.tr("Previous face"), lambda: self._go(self._place - 1)
        )
        self.next = icon_button("chevron-right", self.tr("Next face"), lambda: self._go(self._place + 1))
        self.face_card.add_controls(self.previous, self.next)
        histogram = Card(self.tr("Histogram of expressions"), (self.histogram, 1))
        left = column((self.face_card, 3), (histogram, 2), spacing=theme.GAP)
        self.content = OrEmpty(panel(row((left, 1), self.form, spacing=theme.GAP)), untaught(context))
        self.content.set_empty(True)
        self.setLayout(column(self.content))
        context.theme_changed.connect(self._draw)

    def show_model(self, evaluation: Evaluation | None, recipe: Recipe) -> None:
        if evaluation is not self.evaluation:
            self.evaluation = evaluation
            self.content.set_empty(evaluation is None)
            self.form.set_recipe(recipe)
            self._go(self._place)

    def show_face(self, origin: Origin) -> None:
        if self.evaluation and origin in self.evaluation.origins:
            self._go(self.evaluation.origins.index(origin))

    def _go(self, place: int) -> None:
        if self.evaluation:
            self._place = place % len(self.evaluation.origins)
            site, origin = self.context.site, self.evaluation.origins[self._place]
            self.context.jobs.query(lambda: _load(site, origin), self._show, owner=self, key="face")

    def _show(self, loaded: tuple[Explanation, QImage] | None) -> None:
        self.explanation, image = loaded or (None, None)
        self.picture.set_image(image, self.tr("This face is no longer kept."))
        points, top = (self.explanation.points, self.explanation.answer.top) if self.explanation else ((), ())
        self.face_card.title.setText(self.tr("A taught face, with its {0:,} keypoints").format(len(points)))
        top = top[:1] + tuple(other for other in top[1:] if other[1] >= 0.005)
        for place, figure in enumerate(self.answers):
            figure.setVisible(place < len(top))
            if place < len(top):
                figure.set_value(format_confidence(top[place][1]), top[place][0])
        self._draw()

    def _draw(self) -> None:
        plot = self.histogram
        plot.inks = inks()
        plot.begin(self.tr("Expression"), self.tr("Keypoints"))
        if self.explanation:
            counts = self.explanation.histogram.astype(float)
            ink = plot.inks.genuine
            plot.addItem(pg.BarGraphItem(x=range(len(counts)), height=counts, width=0.6, brush=ink, pen=ink))
            plot.setRange(xRange=(0, len(counts)), yRange=(0, max(counts.max(), 1)), padding=0.01)
