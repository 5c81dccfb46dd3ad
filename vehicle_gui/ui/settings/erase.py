"""Erases one plate on request, after showing what would go."""

from PySide6.QtWidgets import QLineEdit, QWidget

from vehicle_gui.services.erasure import ErasurePreview, erase_plate, preview_erasure
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.translation import tr
from vehicle_gui.ui.widgets import Dialog, confirm, form, format_count, label


class EraseDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context):
        super().__init__(parent, tr("Erase a plate"), tr("Show what would go"))
        self._context = context
        self.plate = QLineEdit()
        what = self.tr(
            "Erases a plate's sightings, pictures, case and notes for good. No rescan brings them back."
            " The cameras' own folders, and backups made to other folders, are not touched."
        )
        self.body.addWidget(label(what, wrap=True))
        self.body.addLayout(form((self.tr("Plate"), self.plate)))
        self.plate.setFocus()

    def accept(self) -> None:
        site, plate = self._context.site, self.plate.text()
        self._context.jobs.query(
            lambda: preview_erasure(site, plate), self._ask, self, "preview", self.show_problem
        )

    def _ask(self, preview: ErasurePreview) -> None:
        going = [format_count(preview.sightings, self.tr("sighting"), self.tr("sightings"))]
        if preview.case:
            going.append(self.tr("its case ({status}) with any verdicts").format(status=preview.case))
        if preview.on_watchlist:
            going.append(self.tr("its watchlist entry"))
        if preview.backups:
            going.append(
                self.tr("the site's own backups ({n}), for one new backup").format(n=preview.backups)
            )
        text = self.tr("This cannot be undone. What goes:") + "".join(f"\n•  {part}" for part in going)
        title = self.tr("Erase {plate}?").format(plate=preview.plate)
        confirm(self, title, text, self.tr("Erase for good"), lambda: self._erase(preview.plate), danger=True)

    def _erase(self, plate: str) -> None:
        context, erased = self._context, self.tr("The plate is erased, with {n:,} sightings.")

        def done(count: int) -> None:
            context.notify(erased.format(n=count))
            context.sightings_deleted.emit()
            context.cases_changed.emit()

        title = self.tr("Erasing a plate")
        context.jobs.start(title, lambda progress: erase_plate(context.site, plate, progress), done)
        super().accept()
