"""Unnamed faces in look-alike groups: drop the strays, and name a group once."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QShortcut, QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from vehicle_gui.domain.progress import Progress
from vehicle_gui.services.make_model.active import class_names
from vehicle_gui.services.make_model.labels import label_sightings
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.models.group_list import GroupList
from vehicle_gui.ui.widgets import (
    Card,
    EmptyState,
    FaceGallery,
    OrEmpty,
    button,
    column,
    crop_image,
    format_count,
    icon_button,
    label,
    panel,
    row,
    suggest,
    typed_choice,
)

if TYPE_CHECKING:
    from vehicle_gui.services.make_model.groups import Group

SIDE_WIDTH = 256


class GroupsTab(QWidget):
    def __init__(self, context: Context):
        super().__init__()
        self.context = context
        self._searching = False
        self.groups = GroupList()
        self.gallery = FaceGallery(context, self.tr("Faces of the group"), tile_width=170, multiple=True)
        self.name = typed_choice()
        self.name.setAccessibleName(self.tr("Make and model"))
        self.name_button = button(self.tr("Name the group"), self._name_group, "tag-outline", "primary")
        self.drop_button = button(self.tr("Drop strays"), self._drop, "close", tip=self.tr("Delete"))
        field = self.name.lineEdit() or QLineEdit()
        field.setPlaceholderText(self.tr("Make and model, such as Toyota Camry"))

        hint = self.tr("Name two or more, then train. A registry teaches without this.")
        side = Card(self.tr("Unnamed groups"), (self.groups, 1), label(hint, "caption", wrap=True))
        side.add_controls(icon_button("refresh", self.tr("Group again"), self.regroup))
        side.setFixedWidth(SIDE_WIDTH)
        actions = row(self.drop_button, theme.MARGIN, (self.name, 1), self.name_button)
        self.card = Card(" ", (self.gallery, 1), actions)
        self.card.header.addWidget(
            label(self.tr("Select any that are another model, and drop them."), "muted")
        )
        self.again = button(self.tr("Group again"), self.regroup, "refresh")
        self.lists = button(self.tr("Import a registry"), lambda: context.show_page("Lists"), "import")
        empty = EmptyState("shape-outline", "", "", self.again, self.lists)
        self.content = OrEmpty(panel(row(side, (self.card, 1), spacing=theme.GAP)), empty)
        self.setLayout(column(self.content))

        self.groups.current_changed.connect(self._show_group)
        self.gallery.sighting_activated.connect(lambda sighting: context.show_sighting(sighting.id))
        self.gallery.selectionModel().selectionChanged.connect(self._enable)
        self.name.editTextChanged.connect(self._enable)
        field.returnPressed.connect(self.name_button.click)
        QShortcut(Qt.Key.Key_Delete, self.gallery, self._drop, context=Qt.ShortcutContext.WidgetShortcut)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self.groups.rows:  # otherwise the operator's place, and dropped strays, would be lost
            self.regroup()

    def regroup(self) -> None:
        site = self.context.site

        def search(progress: Progress) -> tuple[list[Group], list[QImage], list[str]]:
            from vehicle_gui.services.make_model.groups import look_alike_groups

            groups = look_alike_groups(site, progress)
            return groups, [crop_image(group.cover) for group in groups], class_names(site)

        def found(result: tuple[list[Group], list[QImage], list[str]]) -> None:
            groups, covers, names = result
            self.name.clear()
            suggest(self.name, names)
            self.groups.covers.clear()
            self.groups.covers.update(zip((group.cover for group in groups), covers, strict=True))
            self.groups.set_groups(groups, 0)

        def ended() -> None:
            self._searching = False
            self._set_groups(self.groups.rows, 0)

        if not self._searching:
            self._searching = True
            self._set_groups([], 0)
            self.context.jobs.start(self.tr("Grouping faces"), search, found, owner=self, on_end=ended)

    def _set_groups(self, groups: list[Group], place: int) -> None:
        self.groups.set_groups(groups, place)
        self.content.set_empty(not groups)
        self.again.setVisible(not self._searching)
        self.lists.setVisible(not self._searching)
        advice = self.tr(
            "Clear fronts that have no make and model appear here in look-alike groups, to be named once."
            " A registry, or a folder with one subfolder for each model, teaches without any naming."
        )
        title = self.tr("Grouping faces…") if self._searching else self.tr("No unnamed faces")
        self.content.empty.set_text(title, "" if self._searching else advice)

    def _show_group(self, group: Group | None) -> None:
        self.gallery.set_sightings(group.sightings if group else [])
        vehicles = group.vehicles if group else 0
        self.card.title.setText(
            format_count(vehicles, self.tr("vehicle"), self.tr("vehicles that look alike"))
        )
        self._enable()

    def _enable(self) -> None:
        self.drop_button.setEnabled(bool(self.gallery.selectedIndexes()))
        self.name_button.setEnabled(bool(self.name.currentText().strip() and self.gallery.sightings))

    def _replace(self, group: Group, kept: Group | None) -> None:
        groups = [kept if one is group else one for one in self.groups.rows]
        place = self.groups.currentIndex().row()
        self._set_groups([one for one in groups if one and one.sightings], place)

    def _drop(self) -> None:
        if (group := self.groups.current()) and (strays := self.gallery.selected()):
            scrolled = self.gallery.verticalScrollBar().value()
            self._replace(group, group.without(strays))
            self.gallery.doItemsLayout()
            self.gallery.verticalScrollBar().setValue(scrolled)

    def _name_group(self) -> None:
        context, name = self.context, self.name.currentText().strip()
        if (group := self.groups.current()) is None:
            return

        def named(count: int) -> None:
            self._replace(group, None)
            if self.name.findText(name) < 0:
                self.name.addItem(name)
            self.name.setCurrentIndex(-1)
            faces = format_count(count, self.tr("face"), self.tr("faces"))
            context.notify(self.tr("Named {faces} {name}.").format(faces=faces, name=name))
            context.models_changed.emit()

        self.name_button.setEnabled(False)
        ids = [one.id for one in group.sightings]
        context.jobs.query(lambda: label_sightings(context.site, ids, name), named, owner=self)
