"""The case's evidence in sentences, and what made up the pair's score."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel

from vehicle_gui.services.evidence import PairScore
from vehicle_gui.services.sentences import Sentence, score_sentence
from vehicle_gui.ui import theme
from vehicle_gui.ui.heatmaps.legend import HeatLegend, PartsBar
from vehicle_gui.ui.widgets import STRETCH, Card, column, label, panel, row, scrolled, set_role


class Lines(QGridLayout):
    """Sentences, each under its topic or beside it. Labels are reused, since making them is slow."""

    def __init__(self, stacked: bool):
        super().__init__()
        self.setHorizontalSpacing(theme.TIGHT + 2)
        self.setVerticalSpacing(4)
        self.setContentsMargins(0, 0, 0, 0)
        self.setColumnStretch(0 if stacked else 1, 1)
        self._stacked = stacked
        self._labels: list[tuple[QLabel, QLabel]] = []

    def write(self, sentences: Sequence[Sentence]) -> None:
        while len(self._labels) < len(sentences):
            self._add_line()
        for (topic, text), sentence in zip(self._labels, sentences, strict=False):
            topic.setText(sentence.topic)
            text.setText(sentence.text)
            if self._stacked:
                set_role(topic, "chip-accent" if sentence.topic == "Verdict" else "chip-warning")
        for place, labels in enumerate(self._labels):
            for one in labels:
                one.setVisible(place < len(sentences))

    def _add_line(self) -> None:
        topic, text = label(role="chip" if self._stacked else "muted"), label(wrap=True)
        text.setMinimumWidth(1)  # one long word in a note must not widen the card
        line = 2 * len(self._labels)
        self.addWidget(topic, line, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        if self._stacked:
            text.setContentsMargins(0, 0, 0, theme.TIGHT)
            self.addWidget(text, line + 1, 0)
        else:
            self.addWidget(text, line, 1)
        self._labels.append((topic, text))


class Reasons(Card):
    def __init__(self) -> None:
        findings, facts, advice = Lines(stacked=True), Lines(stacked=False), label(role="caption", wrap=True)
        words = scrolled(column(findings, facts, advice, STRETCH))
        words.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the arrow keys can scroll it
        score, parts = label(wrap=True), PartsBar()
        compared = panel(column(score, parts, row(HeatLegend(), STRETCH)))
        super().__init__("", (words, 1), compared)
        words.setAccessibleName(self.tr("Evidence"))
        self._findings, self._facts, self._advice, self._words = findings, facts, advice, words
        self._compared, self.score, self.parts = compared, score, parts
        self.sentences: Sequence[Sentence] = ()

    def write(self, sentences: Sequence[Sentence], advice: str) -> None:
        self.sentences = sentences
        self._findings.write([sentence for sentence in sentences if sentence.finding])
        self._facts.write([sentence for sentence in sentences if not sentence.finding])
        self._advice.setText(advice)
        self._words.verticalScrollBar().setValue(0)

    def show_score(self, compared: PairScore | None) -> None:
        self._compared.setVisible(compared is not None)
        if compared:
            self.score.setText(score_sentence(compared).text)
            self.parts.set_parts(compared.parts)
