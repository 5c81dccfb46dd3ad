"""What a site without cameras shows: try the demo, or add a camera folder."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.jobs import Job
from vehicle_gui.ui.settings import sites
from vehicle_gui.ui.widgets import STRETCH, Card, Glyph, Logo, button, column, label, row, show_progress

CARD_WIDTH = 340


class Welcome(QWidget):
    def __init__(self, context: Context):
        super().__init__()
        self._context = context
        self._demo: Job | None = None
        self.demo_button = button(self.tr("Try the demo"), self._try_demo)
        self.add_button = button(
            self.tr("Add a camera folder…"), context.camera_requested.emit, role="primary"
        )
        self.stage, self.bar = label(" ", "muted"), QProgressBar()
        self.bar.setAccessibleName(self.tr("Progress of the demo"))
        self.bar.setFixedWidth(CARD_WIDTH)
        room = self.bar.sizePolicy()
        room.setRetainSizeWhenHidden(True)
        self.bar.setSizePolicy(room)
        demo = _offer(
            "play-circle-outline",
            self.tr("See it work first"),
            self.tr(
                "Synthetic traffic from three cameras, with a few clones to catch. It opens as its own site."
            ),
            self.demo_button,
        )
        own = _offer(
            "cctv",
            self.tr("Start with your cameras"),
            self.tr(
                "Choose the folder that a camera uploads to, or drop it on this window. It is only ever read."
            ),
            self.add_button,
        )
        title = label(self.tr("Find plates that are worn by two vehicles"), "title")
        about = label(self.tr("It learns from your own traffic, and works offline."), "muted")
        for line in (title, about, self.stage):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(
                STRETCH,
                row(STRETCH, Logo(72), STRETCH),
                theme.TIGHT,
                title,
                about,
                theme.MARGIN,
                row(STRETCH, demo, own, STRETCH, spacing=theme.MARGIN),
                theme.GAP,
                self.stage,
                row(STRETCH, self.bar, STRETCH),
                STRETCH,
            )
        )
        self.bar.hide()
        context.jobs.changed.connect(self._show_demo)

    def _try_demo(self) -> None:
        self._demo = sites.try_demo(self._context)
        self._show_demo()

    def _show_demo(self) -> None:
        job = self._demo if self._demo and self._demo.running else None
        self.demo_button.setEnabled(job is None)
        self.bar.setVisible(job is not None)
        self.stage.setText(job.stage or job.title if job else " ")
        if job:
            show_progress(self.bar, job.done, job.total)


def _offer(icon: str, title: str, text: str, action: QWidget) -> Card:
    card = Card(
        "", Glyph(icon, "accent", 32), label(title, "heading"), label(text, "muted", wrap=True), theme.TIGHT
    )
    card.body.addStretch()
    card.body.addWidget(action)
    card.body.setContentsMargins(*[theme.MARGIN + 4] * 4)
    card.setFixedSize(CARD_WIDTH, max(220, 13 * card.fontMetrics().height()))
    return card
