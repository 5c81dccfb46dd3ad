"""How well each model is named on vehicles left out of training, and the faces behind each figure."""

from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.reports.plots import Plot
from vehicle_gui.services import sightings
from vehicle_gui.services.make_model.evaluation import Evaluation, ModelScore
from vehicle_gui.services.make_model.faces import Origin, stored_faces
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.inks import inks
from vehicle_gui.ui.models.confusion import ConfusionMatrix
from vehicle_gui.ui.models.rename_dialog import RenameDialog
from vehicle_gui.ui.models.untaught import untaught
from vehicle_gui.ui.sightings.label_dialog import LabelDialog
from vehicle_gui.ui.tiles import TileList, write_caption
from vehicle_gui.ui.widgets import (
    Card,
    Column,
    Figure,
    OrEmpty,
    RowTable,
    button,
    column,
    crop_image,
    format_confidence,
    label,
    paint_picture,
    panel,
    row,
)

MOST_FACES = 200
TILE = QSize(164, 122)


class _Face(NamedTuple):
    origin: Origin
    image: QImage
    said: str
    confidence: str
    right: bool


def _draw_face(painter: QPainter, tile: QRectF, face: _Face) -> None:
    said = painter.fontMetrics().elidedText(face.said, Qt.TextElideMode.ElideRight, int(tile.width()) - 42)
    above = write_caption(painter, tile, said, face.confidence, "muted" if face.right else "danger")
    paint_picture(painter, above, face.image)


class AccuracyTab(QWidget):
    face_opened = Signal(object)  # an Origin

    def __init__(self, context: Context):
        super().__init__()
        self.context = context
        self.evaluation: Evaluation | None = None
        self.figures = [Figure(name) for name in (self.tr("Right"), self.tr("Wrong"), self.tr("Unknown"))]
        columns = [
            Column(self.tr("Make and model"), lambda score: score.name),
            Column(self.tr("Vehicles"), lambda score: score.vehicles, 82, right=True),
            Column(self.tr("Right"), lambda score: f"{score.right:.0%}", 62, right=True),
            Column(
                self.tr("Wrong"),
                lambda score: f"{score.wrong:.0%}",
                70,
                right=True,
                colour=lambda score: "danger" if score.wrong else "muted",
            ),
        ]
        self.table = RowTable(self.tr("Accuracy of each model"), columns, key=lambda score: score.name)
        self.matrix, self.roc = ConfusionMatrix(), Plot(inks())
        self.faces = TileList(self.tr("Faces"), lambda face: f"{face.said} {face.confidence}", _draw_face)
        self.faces.setGridSize(TILE)
        self.faces.setWrapping(False)
        self.faces.setFixedHeight(TILE.height() + 16)
        self.rename_button = button(self.tr("Rename…"), self._rename, role="quiet")
        self.correct_button = button(self.tr("Correct…"), self._correct, role="quiet")
        self.explain_button = button(self.tr("Keypoints"), self._explain, role="quiet")

        models = Card(self.tr("On vehicles left out of training"), row(*self.figures), (self.table, 1))
        models.add_controls(self.rename_button)
        models.setFixedWidth(420)
        key = label(
            self.tr("Rows: taught. Columns: said; ? is unknown. Click a cell to see its faces."),
            "caption",
            True,
        )
        plots = row(
            (Card(self.tr("Confusion"), (self.matrix, 1), key), 5),
            (Card(self.tr("ROC"), (self.roc, 1)), 3),
            spacing=theme.GAP,
        )
        self.faces_card = Card(" ", self.faces)
        self.faces_card.add_controls(self.correct_button, self.explain_button)
        right = column((plots, 1), self.faces_card, spacing=theme.GAP)
        self.content = OrEmpty(panel(row(models, (right, 1), spacing=theme.GAP)), untaught(context))
        self.content.set_empty(True)
        self.setLayout(column(self.content))

        self.table.current_changed.connect(self._choose_model)
        self.matrix.picked.connect(self._choose_cell)
        self.faces.selectionModel().currentChanged.connect(self._enable)
        self.faces.activated.connect(self._explain)
        context.theme_changed.connect(self._draw_roc)

    def show_model(self, evaluation: Evaluation | None, recipe: Recipe) -> None:
        if evaluation is self.evaluation:
            return
        self.evaluation = evaluation
        self.content.set_empty(evaluation is None)
        if evaluation:
            overall = evaluation.score()
            for figure, share in zip(
                self.figures, (overall.right, overall.wrong, overall.unknown), strict=True
            ):
                figure.set_value(f"{share:.1%}", self.tr("{0:,} faces").format(round(share * overall.faces)))
            self.matrix.set_counts(list(evaluation.names), evaluation.confusion)
            self.table.set_rows(evaluation.scores)
            if self.table.current() is None:
                self.table.selectRow(min(evaluation.scores, key=lambda score: score.right).index)

    def _choose_model(self, score: ModelScore | None) -> None:
        if score:
            self.matrix.mark(score.index)
            self._show_faces(score.index, None, self.tr("{name}, misses first").format(name=score.name))
            self._draw_roc()

    def _choose_cell(self, truth: int, said: int) -> None:
        self.table.selectRow(truth)
        self.matrix.mark(truth, said)
        self._show_faces(truth, said, self.matrix.describe(truth, said))

    def _show_faces(self, truth: int, said: int | None, title: str) -> None:
        site, measured = self.context.site, self.evaluation
        assert measured
        names, unknown = [*measured.names, self.tr("Unknown")], len(measured.names)

        def load() -> list[_Face]:
            places = {measured.origins[at]: at for at in measured.faces(truth, said)[:MOST_FACES]}
            stored = stored_faces(site, places)
            return [
                _Face(
                    origin,
                    crop_image(stored[origin]),
                    names[measured.said[at]],
                    format_confidence(measured.confidences[at].max()) if measured.said[at] < unknown else "",
                    measured.said[at] == truth,
                )
                for origin, at in places.items()
                if origin in stored
            ]

        def show(faces: list[_Face]) -> None:
            self.faces_card.title.setText(title)
            self.faces.source.set_rows(faces)
            self.faces.setCurrentIndex(self.faces.source.index(0, 0))
            self._enable()

        self.context.jobs.query(load, show, owner=self, key="faces")

    def _draw_roc(self) -> None:
        if self.evaluation is None or (score := self.table.current()) is None:
            return
        roc = self.roc
        roc.inks = inks()
        key = [("━", roc.inks.genuine, self.tr("This model")), ("━", roc.inks.muted, self.tr("All"))]
        roc.begin(self.tr("Other faces given the name"), self.tr("Its faces given the name"), key)
        roc.rule("left", {at: f"{at:.0%}" for at in (0, 0.25, 0.5, 0.75, 1)})
        # A square-root scale spreads the few false names, where the curves differ.
        roc.rule("bottom", {at**0.5: f"{at:.0%}" for at in (0, 0.02, 0.1, 0.4, 1)})
        for index, ink in (None, roc.inks.muted), (score.index, roc.inks.genuine):
            false, true = self.evaluation.roc(index)
            roc.line(false**0.5, true, ink)
        roc.setRange(xRange=(0, 1.05), yRange=(0, 1), padding=0.04)

    def _current(self) -> _Face | None:
        index: QModelIndex = self.faces.currentIndex()
        return self.faces.source.rows[index.row()] if index.isValid() else None

    def _enable(self) -> None:
        face = self._current()
        self.explain_button.setEnabled(face is not None)
        self.correct_button.setEnabled(face is not None and not face.origin.folder)

    def _explain(self) -> None:
        if face := self._current():
            self.face_opened.emit(face.origin)

    def _correct(self) -> None:
        if face := self._current():
            context, wanted = self.context, face.origin.id
            context.jobs.query(
                lambda: sightings.get(context.site, wanted),
                lambda sighting: LabelDialog(self, context, sighting).open(),
                owner=self,
            )

    def _rename(self) -> None:
        if self.evaluation and (score := self.table.current()):
            RenameDialog(self, self.context, score.name, self.evaluation.names).open()
