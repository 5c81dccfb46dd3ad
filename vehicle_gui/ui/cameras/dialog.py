"""Adds or edits a camera."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from zoneinfo import available_timezones

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLineEdit, QTabWidget, QWidget

from vehicle_gui.domain.cameras import Camera, VisionSettings
from vehicle_gui.domain.errors import UserError
from vehicle_gui.services import cameras
from vehicle_gui.ui import theme
from vehicle_gui.ui.cameras.tabs import FormatsTab, NamesTab, ZonesTab
from vehicle_gui.ui.cameras.zones import camera_picture
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import (
    Dialog,
    Picture,
    button,
    choose_folder,
    column,
    form,
    label,
    panel,
    row,
    suggest,
    typed_choice,
)


class CameraDialog(Dialog):
    """Without a `camera` it adds one, starting from `folder`."""

    def __init__(
        self, parent: QWidget, context: Context, camera: Camera | None = None, folder: Path | None = None
    ):
        title, action = (tr("Edit camera"), tr("Save")) if camera else (tr("Add a camera"), tr("Add camera"))
        super().__init__(parent, title, action)
        self.resize(860, 580)
        self._context = context
        self._camera = camera = camera or Camera(0, folder.name if folder else "", str(folder or ""), "")
        self.name, self.folder = QLineEdit(camera.name), QLineEdit(camera.folder)
        self.folder.setAccessibleName(self.tr("Folder"))
        self.time_zone = typed_choice(camera.time_zone)
        position = ", ".join(map(str, camera.position or ()))
        self.position = QLineEdit(
            position, placeholderText=self.tr("Optional: latitude, longitude, such as 52.3702, 4.8952")
        )
        self.picture = Picture(self.tr("The camera's newest picture"))
        fields = form(
            (self.tr("Name"), self.name),
            (self.tr("Folder"), row((self.folder, 1), button(self.tr("Browse…"), self._browse))),
            (self.tr("Time zone"), self.time_zone),
            (self.tr("Position"), self.position),
        )
        about = self.tr(
            "The folder and its subfolders are only ever read. The time zone is that of the camera's clock."
            " With positions, a plate that is at two cameras too quickly is flagged."
        )
        self.names = NamesTab(
            context, camera.name_template, lambda: (self.folder.text(), self.time_zone.currentText())
        )
        self.formats = FormatsTab(camera.vision.plate_formats)
        self.zones = ZonesTab(camera.vision.ignore_zones)
        self.tabs = QTabWidget()
        general = column(fields, label(about, "caption", wrap=True), (self.picture, 1), spacing=theme.GAP)
        self.tabs.addTab(panel(general), self.tr("Camera"))
        self.tabs.addTab(self.names, self.tr("File names"))
        self.tabs.addTab(self.formats, self.tr("Plate formats"))
        self.tabs.addTab(self.zones, self.tr("Ignore zones"))
        self.body.addWidget(self.tabs)
        self.tabs.currentChanged.connect(self._preview_names)
        self.folder.editingFinished.connect(self._load_picture)
        self.name.setFocus()
        self.name.selectAll()
        self._load_picture()
        context.jobs.query(_time_zones, self._offer_zones, owner=self, key="zones")

    def accept(self) -> None:
        site = self._context.site
        try:
            camera = self._edited()
        except UserError as error:
            self.show_problem(str(error))
            return

        def write() -> None:
            if camera.id:
                cameras.update_camera(site, camera)
            else:
                details = ("time_zone", "position", "name_template", "vision")
                cameras.add_camera(
                    site, camera.name, camera.folder, **{key: getattr(camera, key) for key in details}
                )

        self.save(self._context, write, self._context.cameras_changed.emit)

    def _edited(self) -> Camera:
        return replace(
            self._camera,
            name=self.name.text(),
            folder=self.folder.text(),
            time_zone=self.time_zone.currentText().strip(),
            position=self._position(),
            name_template=self.names.template.text(),
            vision=VisionSettings(self.formats.formats(), tuple(self.zones.editor.zones)),
        )

    def _position(self) -> tuple[float, float] | None:
        if not (numbers := self.position.text().replace(",", " ").split()):
            return None
        try:
            latitude, longitude = map(float, numbers)
        except ValueError:
            raise UserError(self.tr("Write the position as two numbers, such as 52.3702, 4.8952.")) from None
        return latitude, longitude

    def _offer_zones(self, found: tuple[list[str], str]) -> None:
        names, local = found
        self.time_zone.setEditText(self.time_zone.currentText() or local)
        suggest(self.time_zone, names)

    def _browse(self) -> None:
        choose_folder(self, self.tr("Choose the folder that the camera uploads to"), self._use_folder)

    def _use_folder(self, folder: Path) -> None:
        self.folder.setText(str(folder))
        self.name.setText(self.name.text() or folder.name)
        self._load_picture()

    def _preview_names(self) -> None:
        if self.tabs.currentWidget() is self.names:
            self.names.preview()

    def _load_picture(self) -> None:
        camera = replace(self._camera, folder=self.folder.text(), time_zone="UTC")
        read = partial(cameras.sample_picture, self._context.site, camera)

        def show(image: QImage) -> None:
            self.picture.set_image(image, self.tr("No picture in this folder yet. An empty folder is fine."))
            self.zones.show_picture(image)

        self._context.jobs.query(lambda: camera_picture(read), show, owner=self, key="picture")


def _time_zones() -> tuple[list[str], str]:
    """Every name, and this computer's if it has one."""
    names = sorted(available_timezones())
    try:
        return names, cameras.local_time_zone()
    except UserError:
        return names, ""
