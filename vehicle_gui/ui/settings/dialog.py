"""Settings: this computer's preferences, and the site's rules and storage."""

from dataclasses import dataclass, replace
from typing import Self

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLayout, QSpinBox, QTabWidget, QWidget

from vehicle_gui.domain.progress import Progress
from vehicle_gui.services import retention
from vehicle_gui.services.cases import ReviewSettings, set_review_settings
from vehicle_gui.services.retention import RetentionPreview, StorageSettings, Usage
from vehicle_gui.services.site import Site
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.preferences import Preferences
from vehicle_gui.ui.settings import sites
from vehicle_gui.ui.settings.erase import EraseDialog
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import (
    STRETCH,
    Dialog,
    button,
    choice,
    column,
    confirm,
    form,
    format_bytes,
    label,
    panel,
    row,
    select,
)

SUGGESTED_DAYS = 90


@dataclass(frozen=True)
class SiteSettings:
    review: ReviewSettings
    storage: StorageSettings
    usage: Usage

    @classmethod
    def read(cls, site: Site) -> Self:
        return cls(site.settings(ReviewSettings), site.settings(StorageSettings), retention.usage(site))


class SettingsDialog(Dialog):
    theme_chosen = Signal(str)

    def __init__(self, parent: QWidget, context: Context, saved: SiteSettings):
        super().__init__(parent, tr("Settings"), tr("Save"))
        self.setMinimumWidth(620)
        self._context, self._saved = context, saved
        self.tabs = QTabWidget()
        self.tabs.addTab(panel(self._desk_tab(Preferences.load())), self.tr("This desk"))
        self.tabs.addTab(panel(self._cases_tab(saved.review)), self.tr("Cases"))
        self.tabs.addTab(panel(self._storage_tab(saved.storage, saved.usage)), self.tr("Storage and privacy"))
        self.body.addWidget(self.tabs)
        self.tabs.setFocus()

    def _desk_tab(self, preferences: Preferences) -> QLayout:
        themes = [
            (self.tr("As the system"), "system"),
            (self.tr("Light"), "light"),
            (self.tr("Dark"), "dark"),
        ]
        self.theme = choice(self.tr("Theme"), themes)
        select(self.theme, preferences.theme)
        self.switches = {
            "watch_at_start": QCheckBox(self.tr("Watch the cameras as soon as the window opens")),
            "ask_name": QCheckBox(self.tr("Ask for the operator's name when the window opens")),
            "notifications": QCheckBox(self.tr("Notify the desktop of a watchlist hit or a confirmed clone")),
        }
        for name, switch in self.switches.items():
            switch.setChecked(getattr(preferences, name))
        return column(
            form((self.tr("Theme"), self.theme)), *self.switches.values(), STRETCH, spacing=theme.GAP
        )

    def _cases_tab(self, review: ReviewSettings) -> QLayout:
        """The fields, with their limits and explanations, are the settings' own."""
        self.review: dict[str, QSpinBox] = {}
        rows = []
        for name, field in ReviewSettings.model_json_schema()["properties"].items():
            box = self.review[name] = QSpinBox(minimum=field["minimum"], maximum=field["maximum"])
            box.setValue(getattr(review, name))
            box.setAccessibleName(field["title"])
            box.setFixedWidth(110)
            text = column(
                label(field["title"], "strong"), label(field["description"], "muted", wrap=True), spacing=2
            )
            rows.append(row((text, 1), box, spacing=theme.MARGIN))
        return column(*rows, STRETCH, spacing=theme.MARGIN)

    def _storage_tab(self, storage: StorageSettings, usage: Usage) -> QLayout:
        self.expire = QCheckBox(self.tr("Delete sightings older than"))
        self.days = QSpinBox(minimum=1, maximum=36_500, suffix=self.tr(" days"))
        self.days.setEnabled(False)
        self.days.setAccessibleName(self.tr("Retention period"))
        self.days.setValue(storage.retention_days or SUGGESTED_DAYS)
        self.expire.toggled.connect(self.days.setEnabled)
        self.expire.setChecked(storage.retention_days is not None)
        self.budget = QDoubleSpinBox(decimals=2, maximum=1_000_000, suffix=self.tr(" GB"))
        self.budget.setAccessibleName(self.tr("Disk for kept frames"))
        self.budget.setValue(storage.frame_budget_gb)
        for field in (self.days, self.budget):
            field.setFixedWidth(160)
        self._shown_budget = self.budget.value()
        stays = self.tr("Those of open or confirmed cases stay. Camera folders are never touched.")
        used = self.tr(
            "{n:,} frames take {frames}, the database {database} and its backups {backups}; {free} is free."
            " Over the budget, the oldest frames that no case shows give way. Their faces and plates stay."
        ).format(
            n=usage.frames,
            frames=format_bytes(usage.frame_bytes),
            database=format_bytes(usage.database_bytes),
            backups=format_bytes(usage.backup_bytes),
            free=format_bytes(usage.free_bytes),
        )
        daily = self.tr(
            "The database is backed up daily in the site's folder. Keep a copy on another disk too."
        )
        return column(
            row(self.expire, STRETCH, self.days),
            label(stays, "muted", wrap=True),
            theme.GAP,
            row(label(self.tr("Disk for kept frames")), STRETCH, self.budget),
            label(used, "muted", wrap=True),
            theme.GAP,
            row(
                button(self.tr("Back up to a folder…"), lambda: sites.back_up(self, self._context)),
                STRETCH,
                button(
                    self.tr("Erase a plate…"), lambda: EraseDialog(self, self._context).open(), role="danger"
                ),
            ),
            label(daily, "muted", wrap=True),
            STRETCH,
        )

    def accept(self) -> None:
        """Nothing that deletes is saved before the operator has seen what would go."""
        site, before = self._context.site, self._saved.storage
        days = self.days.value() if self.expire.isChecked() else None
        untouched = self.budget.value() == self._shown_budget  # the field rounds
        budget = before.frame_budget_gb if untouched else self.budget.value()
        storage = StorageSettings(retention_days=days, frame_budget_gb=budget)
        if days and days != before.retention_days:
            self._context.jobs.query(
                lambda: retention.preview(site, days),
                lambda going: self._confirm(storage, going),
                self,
                "preview",
            )
        else:
            self._confirm(storage, None)

    def _confirm(self, storage: StorageSettings, going: RetentionPreview | None) -> None:
        losses = []
        if going:
            text = self.tr(
                "What is older than {days} days goes now, and the rest as it reaches that age.\n"
                "•  Sightings: {sightings:,}\n•  Kept frames: {frames:,} ({size})\n"
                "•  Old sightings that stay for their cases: {protected:,}"
            )
            losses.append(
                text.format(**vars(going), size=format_bytes(going.bytes), days=storage.retention_days)
            )
        excess = self._saved.usage.frame_bytes - round(storage.frame_budget_gb * retention.GB)
        if excess > 0 and storage.frame_budget_gb < self._saved.storage.frame_budget_gb:
            losses.append(
                self.tr("Up to {size} of the oldest kept frames go.").format(size=format_bytes(excess))
            )
        if losses:
            title, text = self.tr("Delete for good?"), "\n\n".join(losses)
            confirm(self, title, text, self.tr("Save and delete"), lambda: self._save(storage), danger=True)
        else:
            self._save(storage)

    def _save(self, storage: StorageSettings) -> None:
        context, site, saved = self._context, self._context.site, self._saved
        switches = {name: switch.isChecked() for name, switch in self.switches.items()}
        replace(Preferences.load(), theme=self.theme.currentData(), **switches).save()  # type: ignore[arg-type]
        self.theme_chosen.emit(self.theme.currentData())
        review = ReviewSettings(**{name: box.value() for name, box in self.review.items()})

        def write() -> None:
            if review != saved.review:
                set_review_settings(site, review)
            if storage != saved.storage:
                retention.set_storage(site, storage)

        def tidy(progress: Progress) -> None:
            retention.apply_retention(site, progress)
            retention.trim_frames(site, progress)

        def follow_up() -> None:
            context.cases_changed.emit()
            if storage != saved.storage:
                context.jobs.start(tr("Tidying storage"), tidy, on_end=context.sightings_deleted.emit)

        self.save(context, write, follow_up)
