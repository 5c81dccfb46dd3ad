"""The site's cameras: how each is doing, and adding, editing, pausing and removing them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from vehicle_gui.domain.health import CameraHealth
from vehicle_gui.services import cameras, health
from vehicle_gui.ui import theme
from vehicle_gui.ui.cameras.detail import CameraCard, ProblemsCard
from vehicle_gui.ui.cameras.dialog import CameraDialog
from vehicle_gui.ui.cameras.table import CameraTable
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.page import Page
from vehicle_gui.ui.widgets import (
    EmptyState,
    OrEmpty,
    button,
    choose_folder,
    confirm,
    format_count,
    label,
    panel,
    row,
    show_progress,
    splitter,
)

COUNTING_MS = 1500  # counting takes processor time from the scan that it shows
AGEING_MS = 15_000  # "2 min ago" goes stale, and another computer may be scanning


class CamerasPage(Page):
    def __init__(self, context: Context):
        super().__init__(context)
        self.stage, self.bar = label(role="muted"), QProgressBar()
        self.bar.setFixedWidth(180)
        self.bar.setAccessibleName(self.tr("Progress of the scan"))
        self.progress = panel(row(self.stage, self.bar, theme.GAP))
        add = self.tr("Add a camera folder…")
        self.add_button = button(
            add, self.add_camera, "plus", "primary", self.tr("Or drop a folder on the window.")
        )
        self.add_header(self.tr("Cameras"), self.progress, self.add_button)
        self.progress.hide()
        self.table = CameraTable()
        self.pause_button = button(self.tr("Pause"), self.toggle_pause, "pause")
        edit = button(self.tr("Edit…"), self.edit_camera, "pencil-outline")
        remove = button(self.tr("Remove…"), self.remove_camera, "trash-can-outline", "danger")
        self.card = CameraCard(context, edit, self.pause_button, remove)
        self.problems = ProblemsCard(context)
        below = splitter("chosen", (self.card, 740), (self.problems, 500))
        how = self.tr(
            "Add the folder that a camera uploads to, or drop it on this window. It is only ever read."
        )
        self.content = OrEmpty(
            splitter("cameras", (self.table, 260), (below, 340), vertical=True),
            EmptyState(
                "cctv", self.tr("No cameras yet"), how, button(add, self.add_camera, "plus", "primary")
            ),
        )
        self.body.addWidget(self.content, 1)
        self.first_focus = self.table
        self.table.current_changed.connect(self._show_current)
        self.table.row_activated.connect(self.edit_camera)
        self.add_shortcut("E", self.tr("Edit the camera"), self.edit_camera)
        self.add_shortcut("P", self.tr("Pause or resume the camera"), self.toggle_pause)
        self.add_shortcut("R", self.tr("Retry its problem files"), self.problems.retry)
        self.add_shortcut("Del", self.tr("Remove the camera"), self.remove_camera)
        context.scan_changed.connect(self._show_scan)
        ageing = QTimer(self, interval=AGEING_MS)
        ageing.start()
        self.refresh_on(
            context.cameras_changed, context.sightings_changed, ageing.timeout, every_ms=COUNTING_MS
        )

    def refresh(self) -> None:
        site = self.context.site
        self.context.jobs.query(lambda: health.camera_health(site), self._show, owner=self, key="health")

    def add_camera(self) -> None:
        title = self.tr("Choose the folder that the camera uploads to")
        choose_folder(self, title, lambda folder: self.add_folders([folder]))

    def add_folders(self, folders: Sequence[Path]) -> None:
        """One dialog after another, until one is cancelled."""
        if folders:
            dialog = CameraDialog(self, self.context, folder=folders[0])
            dialog.accepted.connect(self.refresh)
            dialog.accepted.connect(lambda: self.add_folders(folders[1:]))
            dialog.open()

    def edit_camera(self) -> None:
        if chosen := self.table.current():
            dialog = CameraDialog(self, self.context, chosen.camera)
            dialog.accepted.connect(self.refresh)
            dialog.open()

    def toggle_pause(self) -> None:
        if chosen := self.table.current():
            site, camera = self.context.site, replace(chosen.camera, paused=not chosen.camera.paused)
            self.context.jobs.query(lambda: cameras.update_camera(site, camera), self._changed, owner=self)

    def remove_camera(self) -> None:
        if chosen := self.table.current():
            site, camera = self.context.site, chosen.camera
            confirm(
                self,
                self.tr("Remove {camera}?").format(camera=camera.name),
                self.tr(
                    "Its folder is no longer read. Its sightings and cases stay, and so does the folder."
                ),
                self.tr("Remove"),
                lambda: self.context.jobs.query(
                    lambda: cameras.remove_camera(site, camera.id), self._changed, self
                ),
                danger=True,
            )

    def _changed(self, _: object) -> None:
        self.context.cameras_changed.emit()
        self.refresh()

    def _show(self, found: list[CameraHealth]) -> None:
        known = {one.camera.id for one in self.table.rows}
        self.table.set_rows(found)
        added = [place for place, one in enumerate(found) if one.camera.id not in known]
        if found and (added or self.table.current() is None):
            self.table.selectRow(added[0] if added else 0)
        self.content.set_empty(not found)
        self.add_button.setVisible(bool(found))
        counts = (
            format_count(len(found), self.tr("camera"), self.tr("cameras")),
            format_count(sum(one.frames for one in found), self.tr("frame"), self.tr("frames")),
            format_count(sum(one.sightings for one in found), self.tr("sighting"), self.tr("sightings")),
        )
        self.subtitle.setText(" · ".join(counts) if found else "")

    def _show_current(self, chosen: CameraHealth | None) -> None:
        if chosen:
            self.card.show_camera(chosen)
            self.problems.show_camera(chosen.camera)
            self.pause_button.setText(self.tr("Resume") if chosen.camera.paused else self.tr("Pause"))
            self.pause_button.setIcon(theme.icon("play" if chosen.camera.paused else "pause"))

    def _show_scan(self, stage: str, done: int, total: int) -> None:
        self.progress.setVisible(done < total)
        self.stage.setText(
            self.tr("{stage}: {done:,} of {total:,}").format(stage=stage, done=done, total=total)
        )
        show_progress(self.bar, done, total)
