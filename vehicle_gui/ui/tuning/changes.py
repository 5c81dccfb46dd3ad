"""What Apply would do to the cases, shown before it does it."""

from PySide6.QtWidgets import QWidget

from vehicle_gui.services.tuning.apply import Preview
from vehicle_gui.services.tuning.measurement import percent
from vehicle_gui.services.tuning.study import Trial
from vehicle_gui.ui import theme
from vehicle_gui.ui.widgets import Column, Dialog, RowTable, column, label, row


class ApplyDialog(Dialog):
    def __init__(self, parent: QWidget, preview: Preview, in_force: Trial | None, retrained: Trial | None):
        super().__init__(parent, parent.tr("Apply tuning"), parent.tr("Apply"))
        self.setMinimumWidth(620)
        heading = (
            self.tr("Use the retrained verifier, with a threshold of {1:.3f}?")
            if retrained
            else self.tr("Move the threshold from {0:.3f} to {1:.3f}?")
        )
        self.body.addWidget(label(heading.format(preview.before, preview.threshold), "heading"))
        if in_force and retrained:
            old, new = (trial.measurement.curve.equal_error_rate for trial in (in_force, retrained))
            words = self.tr(
                "With r {0.r}, α {0.alpha:g} and β {0.beta:g}, the equal error is {1}, against {2} now."
            )
            words = words.format(retrained.verifier.parameters, percent(new), percent(old))
            self.body.addWidget(label(words, "warning" if new > old else ""))
        columns = [
            Column(self.tr("Plate"), lambda found: found.plate, plate=True),
            Column(
                self.tr("Likeness"), lambda found: "–" if found.gap is None else f"{found.gap:.3f}", 96, True
            ),
        ]
        self.opening = RowTable(self.tr("Cases that would open"), columns)
        self.closing = RowTable(self.tr("Cases that would close"), columns)
        sides = row(spacing=theme.GAP)
        for table, rows in (self.opening, preview.would_open), (self.closing, preview.would_close):
            table.set_rows(rows)
            sides.addLayout(column(label(f"{table.accessibleName()}: {len(rows):,}", "strong"), table))
        if preview.would_open or preview.would_close:
            self.body.addLayout(sides, 1)
        else:
            self.body.addWidget(label(self.tr("No case would open or close now.")))
        if preview.rough:
            words = self.tr("Many plates still wait to be judged, so the outcome may differ.")
            self.body.addWidget(label(words, "warning", wrap=True))
        note = self.tr("Verdicts stay as they are, and so do cases with another finding. You can undo this.")
        self.body.addWidget(label(note, "muted", wrap=True))
