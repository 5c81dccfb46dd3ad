"""The chosen camera: its picture, its settings, and its problem files."""

import os
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from vehicle_gui.domain.cameras import Camera
from vehicle_gui.domain.health import CameraHealth, Problem
from vehicle_gui.services import health
from vehicle_gui.services.overview import latest_picture
from vehicle_gui.ui import theme
from vehicle_gui.ui.cameras.table import clock_text
from vehicle_gui.ui.cameras.zones import ZoneView, camera_picture
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import (
    STRETCH,
    Card,
    Column,
    ElidedLabel,
    EmptyState,
    OrEmpty,
    RowTable,
    button,
    column,
    form,
    format_count,
    label,
    row,
)

MOST_PROBLEMS = 500


class CameraCard(Card):
    def __init__(self, context: Context, *buttons: QWidget):
        super().__init__(" ")
        self._context = context
        self._pictured: tuple[int, str, int] | None = None
        self.add_controls(*buttons)
        self.view = ZoneView(self.tr("The camera's picture, with its ignore zones"))
        self.folder = ElidedLabel(mode=Qt.TextElideMode.ElideMiddle)
        self.time_zone, self.position, self.names, self.formats, self.zones = (
            ElidedLabel() for _ in range(5)
        )
        self.trouble = label(role="danger", wrap=True)
        facts = form(
            (self.tr("Folder"), self.folder),
            (self.tr("Time zone"), self.time_zone),
            (self.tr("Position"), self.position),
            (self.tr("File names"), self.names),
            (self.tr("Plate formats"), self.formats),
            (self.tr("Ignore zones"), self.zones),
        )
        self.body.addLayout(
            row((self.view, 1), (column(STRETCH, self.trouble, facts, STRETCH), 1), spacing=theme.GAP), 1
        )

    def show_camera(self, state: CameraHealth) -> None:
        camera, none = state.camera, self.tr("None")
        self.title.setText(camera.name)
        self.folder.setText(camera.folder)
        self.time_zone.setText(camera.time_zone)
        self.position.setText(", ".join(f"{degrees:.4f}" for degrees in camera.position or ()) or none)
        self.names.setText(camera.name_template or self.tr("Recognised automatically"))
        self.formats.setText(", ".join(camera.vision.plate_formats) or self.tr("Any"))
        self.zones.setText(str(len(camera.vision.ignore_zones) or none))
        self.view.set_zones(camera.vision.ignore_zones)
        troubles = [state.offline_reason] if state.offline_reason else []
        if state.clock_warning:
            text = self.tr("Its clock is {off}. Check it, and the time zone.")
            troubles.append(text.format(off=clock_text(state)))
        self.trouble.setText(" ".join(troubles))
        self.trouble.setVisible(bool(troubles))
        before, self._pictured = self._pictured, (camera.id, camera.folder, state.sightings)
        if before != self._pictured:
            if before and before[0] != camera.id:
                self.view.set_image(None)
            read = partial(latest_picture, self._context.site, camera)
            self._context.jobs.query(lambda: camera_picture(read), self._show, self, "picture")

    def _show(self, image: QImage) -> None:
        self.view.set_image(image, placeholder=self.tr("No picture yet"), keep_view=True)


class ProblemsCard(Card):
    def __init__(self, context: Context):
        super().__init__(tr("Problem files"))
        self._context = context
        self._camera: Camera | None = None
        self.retry_button = button(self.tr("Retry all"), self.retry, "refresh")
        self.add_controls(self.retry_button)
        self.retry_button.hide()
        columns = [
            Column(self.tr("File"), lambda problem: os.path.basename(problem.file), 170),
            Column(self.tr("Reason"), lambda problem: problem.reason),
        ]
        self.table = RowTable(self.tr("Problem files; Enter retries one"), columns, key=lambda one: one.file)
        self.table.wrap_rows()
        self.table.row_activated.connect(self.retry)
        self.list = OrEmpty(self.table, EmptyState("file-check-outline", self.tr("No problem files")))
        self.body.addWidget(self.list, 1)

    def show_camera(self, camera: Camera) -> None:
        self._camera, site = camera, self._context.site
        self._context.jobs.query(
            lambda: health.problems(site, camera.id, MOST_PROBLEMS), self._show, self, "list"
        )

    def retry(self, problem: Problem | None = None) -> None:
        context, camera = self._context, self._camera

        def done(count: int) -> None:
            files = format_count(count, self.tr("file"), self.tr("files"))
            context.notify(self.tr("{files} will be read again.").format(files=files))
            context.cameras_changed.emit()

        if camera:
            file = problem.file if problem else None
            context.jobs.query(lambda: health.retry(context.site, camera.id, file), done, owner=self)

    def _show(self, problems: list[Problem]) -> None:
        if problems != self.table.rows:
            self.table.set_rows(problems)
        self.list.set_empty(not problems)
        self.retry_button.setVisible(bool(problems))
