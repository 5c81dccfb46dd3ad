"""One case: the pair, the evidence in sentences, and the timeline."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from vehicle_gui.services.evidence import Evidence, Sentence, Stop
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.review.loading import LoadedCase
from vehicle_gui.ui.review.pair import PairView
from vehicle_gui.ui.review.timeline import Timeline
from vehicle_gui.ui.review.wording import reasons
from vehicle_gui.ui.widgets import (
    STRETCH,
    Card,
    ElidedLabel,
    PlateView,
    clear,
    column,
    format_count,
    label,
    row,
    scrolled,
    set_role,
)

if TYPE_CHECKING:
    from vehicle_gui.services.heatmaps import PairHeat


class CaseView(QWidget):
    pair_changed = Signal()

    def __init__(self, context: Context):
        super().__init__()
        self.loaded: LoadedCase | None = None
        self.plate, self.standing = PlateView(32), ElidedLabel(role="muted")
        self._chips = row()
        self.pair = PairView(context)
        self.pair.heat_changed.connect(self._show_parts)
        self.timeline = Timeline()
        self.timeline.picked.connect(self._pick)
        self._sentences = QGridLayout(horizontalSpacing=theme.GAP, verticalSpacing=3)
        self._sentences.setColumnStretch(1, 1)
        self._lines: list[tuple[QLabel, QLabel]] = []
        self.sentences: list[Sentence] = []
        self._passages = ElidedLabel(role="muted")

        heading = row(self.plate, theme.TIGHT, self._chips, (self.standing, 1), self.pair.tools)
        pictures = Card("", heading, (self.pair, 1))
        words = Card("", (scrolled(column(self._sentences, STRETCH)), 1))
        history = Card("", row(label(self.tr("Timeline"), "strong"), (self._passages, 1)), (self.timeline, 1))
        below = row((words, 11), (history, 9), spacing=theme.GAP)
        for card in words, history:
            card.setMinimumHeight(130)
            card.setMaximumHeight(230)
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(column((pictures, 7), (below, 3), spacing=theme.GAP))

    def show_case(self, loaded: LoadedCase) -> None:
        self.loaded, evidence = loaded, loaded.evidence
        case = evidence.case
        self.plate.set_plate(case.plate)
        clear(self._chips)
        for reason in reasons(case)[:3]:
            self._chips.addWidget(label(reason, "chip-warning" if case.status == "open" else "chip"))
        self.show_taken(None)
        total = format_count(evidence.passage_count, self.tr("passage"), self.tr("passages"))
        some = self.tr("{shown} of {total}").format(shown=len(evidence.timeline), total=total)
        self._passages.setText(some if evidence.passage_count > len(evidence.timeline) else total)
        self._compare(evidence.pair)

    def show_taken(self, operator: str | None) -> None:
        """Say that another operator is on this case; with None, how the case stands."""
        if self.loaded:
            evidence = self.loaded.evidence
            standing = self.tr("Case {id}. {standing}").format(
                id=evidence.case.id, standing=evidence.standing
            )
            self.standing.setText(
                self.tr("{name} is on this case.").format(name=operator) if operator else standing
            )
            set_role(self.standing, "warning" if operator else "muted")

    def step(self, side: int, steps: int) -> None:
        """Show the passage before or after on one side, passing over the one that the other side shows."""
        pair = self.pair.stops
        if self.loaded and len(pair) == 2:
            free = [stop for stop in self.loaded.evidence.timeline if stop is not pair[1 - side]]
            self._put(free[(free.index(pair[side]) + steps) % len(free)], side)

    def _pick(self, stop: Stop, other_side: bool) -> None:
        pair = self.pair.stops
        if len(pair) == 2 and stop not in pair:
            beside_its_own = stop.vehicle == pair[0].vehicle != pair[1].vehicle
            self._put(stop, 0 if beside_its_own != other_side else 1)

    def _put(self, stop: Stop, side: int) -> None:
        left, right = self.pair.stops
        self._compare((left, stop) if side else (stop, right))

    def _compare(self, stops: tuple[Stop, ...]) -> None:
        if self.loaded:
            self.timeline.show_case(self.loaded, stops)
            self.pair.show_pair(self.loaded, stops)
            self.pair_changed.emit()

    def _show_parts(self, heat: PairHeat | None) -> None:
        if self.loaded:
            self._write(self.loaded.evidence, heat)

    def _write(self, evidence: Evidence, heat: PairHeat | None) -> None:
        self.sentences = evidence.verdict_sentences() + evidence.sentences(self.pair.stops, heat)
        for place in range(len(self._lines), len(self.sentences)):
            self._lines.append((label(), label(wrap=True)))
            self._sentences.addWidget(self._lines[place][0], place, 0, Qt.AlignmentFlag.AlignTop)
            self._sentences.addWidget(self._lines[place][1], place, 1)
        for place, (topic, text) in enumerate(self._lines):
            if place < len(self.sentences):
                topic.setText(self.sentences[place].topic)
                text.setText(self.sentences[place].text)
                set_role(topic, "strong" if self.sentences[place].finding else "muted")
            topic.setVisible(place < len(self.sentences))
            text.setVisible(place < len(self.sentences))
