"""Hosts the tabs, and runs the training."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QTabWidget, QWidget

from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.services.make_model.active import current_recipe
from vehicle_gui.services.make_model.evaluation import Evaluation, evaluation
from vehicle_gui.services.make_model.faces import Origin
from vehicle_gui.services.make_model.schedule import training_due
from vehicle_gui.services.site import Site
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.models.groups import GroupsTab
from vehicle_gui.ui.page import Page
from vehicle_gui.ui.widgets import (
    Dialog,
    button,
    choose_folder,
    column,
    format_count,
    format_time,
    label,
    panel,
)

GROUPS, ACCURACY, CLASSIFIER, KEY_REGIONS = range(4)


def _load(site: Site) -> tuple[Evaluation | None, Recipe, bool]:
    return evaluation(site), current_recipe(site), training_due(site)


class ModelsPage(Page):
    def __init__(self, context: Context):
        super().__init__(context)
        self.evaluation: Evaluation | None = None
        self.recipe = Recipe()
        self._built: dict[int, QWidget] = {}
        self._loaded = self._training = self._teachable = False
        self.due = label(self.tr("There is more to learn"), "chip-accent")
        self.due.hide()
        self.folder_button = button(self.tr("Teach from a folder…"), self._choose_folder, "folder-outline")
        self.train_button = button(self.tr("Train now"), self.train, "school-outline")
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(self.tr("Models"))
        titles = self.tr("Name groups"), self.tr("Accuracy"), self.tr("Classifier"), self.tr("Key regions")
        for title in titles:
            self.tabs.addTab(panel(column(theme.TIGHT)), title)
        self.add_header(self.tr("Models"), self.due, self.folder_button, self.train_button)
        self.body.addWidget(self.tabs, 1)
        self.tabs.currentChanged.connect(self._show_tab)
        self._enable()
        self.refresh_on(context.models_changed)
        self.add_shortcut("Ctrl+T", self.tr("Train now"), self.train_button.click)

    def refresh(self) -> None:
        site = self.context.site
        self.context.jobs.query(lambda: _load(site), self._show_site, owner=self, key="load")

    def tab(self, index: int) -> QWidget:
        """Each is built when it is first shown, which keeps the page quick to open."""
        if index not in self._built:
            self._built[index] = self._build(index)
            if (holder := self.tabs.widget(index)) and (layout := holder.layout()):
                layout.addWidget(self._built[index])
                self._built[index].show()
        return self._built[index]

    def train(self, recipe: Recipe | None = None) -> None:
        def work(site: Site, progress: Progress) -> str:
            from vehicle_gui.services.make_model.retrain import retrain

            retrain(site, progress, recipe)
            return ""

        self._start(work)

    def teach(self, folder: Path, cropped: bool) -> None:
        wording = self.tr("{count} could not be used, such as {file}: {reason}")
        nouns = self.tr("picture"), self.tr("pictures")

        def work(site: Site, progress: Progress) -> str:
            from vehicle_gui.services.make_model.folder import teach_folder

            if not (unused := teach_folder(site, folder, cropped, progress=progress).unused):
                return ""
            path, reason = unused[0]
            count = format_count(len(unused), *nouns)
            return wording.format(count=count, file=path.relative_to(folder), reason=reason)

        self._start(work)

    def _build(self, index: int) -> QWidget:
        if index == GROUPS:
            return GroupsTab(self.context)
        if index == ACCURACY:
            from vehicle_gui.ui.models.accuracy import AccuracyTab

            accuracy = AccuracyTab(self.context)
            accuracy.face_opened.connect(self._explain)
            return accuracy
        if index == CLASSIFIER:
            from vehicle_gui.ui.models.classifier import ClassifierTab

            classifier = ClassifierTab(self.context)
            classifier.form.retrain_wanted.connect(self.train)
            return classifier
        from vehicle_gui.ui.heatmaps.key_regions import KeyRegionsPanel

        return KeyRegionsPanel(self.context)

    def _show_site(self, loaded: tuple[Evaluation | None, Recipe, bool]) -> None:
        measured, self.recipe, due = loaded
        if not (measured and self.evaluation and measured.version == self.evaluation.version):
            self.evaluation = measured
        self._teachable = bool(due or measured)
        self.due.setVisible(due)
        self._enable()
        if measured is None:
            self.subtitle.setText(self.tr("No make or model has been taught yet"))
        else:
            text = self.tr("{models} makes and models, trained {time}")
            time = format_time(measured.time, seconds=False)
            self.subtitle.setText(text.format(models=len(measured.names), time=time))
        first, self._loaded = not self._loaded, True
        if first and measured and not self._built:
            self.tabs.setCurrentIndex(ACCURACY)
        self._show_tab()

    def _show_tab(self) -> None:
        tab = self.tab(self.tabs.currentIndex())
        if hasattr(tab, "show_model"):
            tab.show_model(self.evaluation, self.recipe)

    def _explain(self, origin: Origin) -> None:
        self.tabs.setCurrentIndex(CLASSIFIER)
        if hasattr(tab := self.tab(CLASSIFIER), "show_face"):
            tab.show_face(origin)

    def _choose_folder(self) -> None:
        choose_folder(self, self.tr("A folder with one subfolder for each make and model"), self._ask_how)

    def _ask_how(self, folder: Path) -> None:
        dialog = Dialog(self, self.tr("Teach from a folder"), self.tr("Teach"))
        text = self.tr(
            "Each subfolder of {folder} names a make and model, and the largest vehicle in each of its"
            " pictures is learnt from. The site keeps the faces, so the folder is not needed again."
        )
        cropped = QCheckBox(self.tr("Each picture is already cut to a face"))
        dialog.body.addLayout(
            column(label(text.format(folder=folder), wrap=True), cropped, spacing=theme.GAP)
        )
        dialog.accepted.connect(lambda: self.teach(folder, cropped.isChecked()))
        dialog.open()

    def _start(self, work: Callable[[Site, Progress], str]) -> None:
        """`work` returns what the operator should be warned of."""
        context = self.context

        def run(progress: Progress) -> str:
            from vehicle_gui.services.cases import update_cases

            warning = work(context.site, progress)
            update_cases(context.site, progress)
            return warning

        def trained(warning: str) -> None:
            context.notify(self.tr("Trained, and every sighting is named again."))
            if warning:
                context.show_error(warning)

        def ended() -> None:
            self._training = False
            self._enable()
            for changed in context.models_changed, context.sightings_changed, context.cases_changed:
                changed.emit()

        if not self._training:
            self._training = True
            self._enable()
            context.jobs.start(self.tr("Teaching make and model"), run, trained, owner=self, on_end=ended)

    def _enable(self) -> None:
        self.train_button.setEnabled(self._teachable and not self._training)
        self.folder_button.setEnabled(not self._training)
