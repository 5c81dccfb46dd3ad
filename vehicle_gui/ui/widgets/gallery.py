"""A gallery of faces. Only those in view are read and decoded."""

from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.services.sightings import face_jpegs
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.widgets.pictures import crop_image, paint_picture
from vehicle_gui.ui.widgets.plates import paint_plate, plate_confidences
from vehicle_gui.ui.widgets.tables import Column, Index, RowModel
from vehicle_gui.ui.widgets.wording import format_short_time, format_time, make_model_text

CACHED_FACES = 400
FACE_SHAPE = 0.62  # height over width
PADDING, SPACE, PLATE_HEIGHT = 7, 4, 22


def _describe(sighting: Sighting) -> str:
    parts = sighting.plate, make_model_text(sighting), sighting.camera, format_time(sighting.time)
    return "\n".join(filter(None, parts))


class FaceGallery(QListView):
    """Each face with its plate, make and model, camera and time.

    `note` may give a short text for a sighting, drawn on its face: a score, say.
    """

    current_changed = Signal(object)  # a Sighting, or None
    sighting_activated = Signal(object)  # Enter, or a double click

    def __init__(self, context: Context, name: str = "", tile_width: int = 180, multiple: bool = False):
        super().__init__(uniformItemSizes=True)
        self.setMouseTracking(True)
        self.setAccessibleName(name or self.tr("Faces"))
        self.setProperty("role", "gallery")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if multiple:
            self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.context = context
        self.note: Callable[[Sighting], str] = lambda sighting: ""
        self.source = RowModel([Column("", _describe)], self)
        self.setModel(self.source)
        self.setItemDelegate(_Tile(self))
        self._tile_width = tile_width
        self._faces: OrderedDict[int, QImage] = OrderedDict()
        self._wanted: set[int] = set()
        self._loading = False
        self._load_timer = QTimer(self, singleShot=True, interval=0)
        self._load_timer.timeout.connect(self._load)
        self._fit_tiles()
        self.selectionModel().currentChanged.connect(self._announce)
        self.activated.connect(self._activate)

    @property
    def sightings(self) -> list[Sighting]:
        return self.source.rows

    def set_sightings(self, sightings: Sequence[Sighting], more: bool = False) -> None:
        """The current sighting stays current if it is still there."""
        before = self.current()
        self.source.set_rows(sightings, more)
        if before and not self.select(before.id):
            self.current_changed.emit(None)

    def replace_sightings(self, fresh: Mapping[int, Sighting]) -> None:
        """Bring those that are shown up to date, in place."""
        self.sightings[:] = [fresh.get(sighting.id, sighting) for sighting in self.sightings]
        self.viewport().update()

    def select(self, sighting_id: int) -> bool:
        for place, sighting in enumerate(self.sightings):
            if sighting.id == sighting_id:
                self.setCurrentIndex(self.source.index(place, 0))
                return True
        return False

    def current(self) -> Sighting | None:
        index = self.currentIndex()
        return self.sightings[index.row()] if index.isValid() else None

    def selected(self) -> list[Sighting]:
        return [self.sightings[index.row()] for index in self.selectedIndexes()]

    def face(self, sighting_id: int) -> QImage | None:
        """The face if it has been loaded; otherwise it is asked for."""
        if sighting_id in self._faces:
            self._faces.move_to_end(sighting_id)
            return self._faces[sighting_id]
        self._wanted.add(sighting_id)
        self._load_timer.start()
        return None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tiles()
        super().resizeEvent(event)

    def _fit_tiles(self) -> None:
        """Widen the tiles to fill each row. The scroll bar's room is always kept, so they do not jump."""
        room = self.width() - self.verticalScrollBar().sizeHint().width() - 2
        width = room // max(1, round(room / self._tile_width)) if self.isWrapping() else self._tile_width
        width = min(width, round(self._tile_width * 1.4))
        face = (width - 2 * (PADDING + SPACE)) * FACE_SHAPE
        text = PLATE_HEIGHT + 2 * self.fontMetrics().height() + 3 * SPACE
        self.setGridSize(QSize(width, round(face + text + 2 * (PADDING + SPACE))))
        self.verticalScrollBar().setSingleStep(30)

    def _load(self) -> None:
        if self._loading:
            return
        self._loading = True
        site, ids, self._wanted = self.context.site, self._wanted, set()

        def read() -> dict[int, QImage]:
            found = face_jpegs(site, ids)
            return {each: crop_image(found.get(each)) for each in ids}

        def failed(text: str) -> None:
            self._show_faces(dict.fromkeys(ids, QImage()))
            self.context.show_error(text)

        self.context.jobs.query(read, self._show_faces, owner=self, key="faces", on_error=failed)

    def _show_faces(self, faces: dict[int, QImage]) -> None:
        self._faces.update(faces)
        while len(self._faces) > CACHED_FACES:
            self._faces.popitem(last=False)
        # The next paint asks again for what is in view by then.
        self._loading, self._wanted = False, set()
        self._load_timer.stop()
        self.viewport().update()

    def _announce(self) -> None:
        self.current_changed.emit(self.current())

    def _activate(self, index: QModelIndex) -> None:
        self.sighting_activated.emit(self.sightings[index.row()])


class _Tile(QStyledItemDelegate):
    def __init__(self, gallery: FaceGallery):
        super().__init__(gallery)
        self._gallery = gallery

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._gallery.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        sighting, colours, state = self._gallery.sightings[index.row()], theme.colours(), QStyle.StateFlag
        selected, focused = option.state & state.State_Selected, option.state & state.State_HasFocus
        edge = colours.outline if option.state & state.State_MouseOver else colours.border
        card = QRectF(option.rect).adjusted(1.5, 1.5, 1.5 - 2 * SPACE, 1.5 - 2 * SPACE)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colours.accent if selected or focused else edge), 2 if focused else 1))
        painter.setBrush(QColor(colours.accent_soft if selected else colours.surface))
        painter.drawRoundedRect(card, theme.RADIUS, theme.RADIUS)

        left, width = card.left() + PADDING, card.width() - 2 * PADDING
        face = QRectF(left, card.top() + PADDING, width, width * FACE_SHAPE)
        paint_picture(painter, face, self._gallery.face(sighting.id))
        plate = QRectF(left, face.bottom() + SPACE + 2, width, PLATE_HEIGHT)
        plate = paint_plate(painter, plate, sighting.plate, plate_confidences(sighting), sighting.doubtful)

        metrics = option.fontMetrics
        line = QRectF(left, plate.bottom() + SPACE, width, metrics.height())

        def write(start: str, end: str, colour: str) -> None:
            """`end` is kept whole; `start` gives way."""
            room = int(width) - (metrics.horizontalAdvance(end) + 2 * SPACE if end else 0)
            painter.setPen(QColor(colour))
            painter.drawText(line, 0, metrics.elidedText(start, Qt.TextElideMode.ElideRight, room))
            painter.setPen(QColor(colours.muted))
            painter.drawText(line, Qt.AlignmentFlag.AlignRight, end)
            line.translate(0, metrics.height() + 2)

        name, _, confidence = make_model_text(sighting).partition(" · ")
        write(name or (sighting.colour or "").capitalize(), confidence, colours.text)
        write(sighting.camera, format_short_time(sighting.time), colours.muted)
        rear = self.tr("Rear") if sighting.detection.view == "rear" else ""
        if note := self._gallery.note(sighting) or rear:
            tag = QRectF(
                face.left() + 4, face.top() + 4, metrics.horizontalAdvance(note) + 12, line.height() + 2
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(0, 0, 0, 175))
            painter.drawRoundedRect(tag, 4, 4)
            painter.setPen(QColor("white"))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, note)
        painter.restore()
