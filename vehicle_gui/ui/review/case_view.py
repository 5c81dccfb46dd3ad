"""One case: the pair, the evidence in sentences, and the timeline."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from vehicle_gui.services.evidence import Evidence, Stop
from vehicle_gui.services.sentences import sentences, verdict_sentences
from vehicle_gui.ui import theme
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.review.loading import LoadedCase
from vehicle_gui.ui.review.pair import PairView
from vehicle_gui.ui.review.reasons import Reasons
from vehicle_gui.ui.review.timeline import Timeline
from vehicle_gui.ui.widgets import (
    STRETCH,
    Card,
    ElidedLabel,
    PlateView,
    column,
    format_count,
    label,
    row,
    set_role,
)


class CaseView(QWidget):
    pair_changed = Signal()

    def __init__(self, context: Context):
        super().__init__()
        self.loaded: LoadedCase | None = None
        self.plate, self.standing = PlateView(32), ElidedLabel(role="muted")
        self.pair, self.reasons, self.timeline = PairView(context), Reasons(), Timeline()
        self.pair.compared.connect(self.reasons.show_score)
        self.timeline.picked.connect(self._pick)
        self._passages = label(role="caption", wrap=True)
        self._passages.setFixedWidth(72)

        heading = row(self.plate, theme.TIGHT, (self.standing, 1), self.pair.tools)
        pictures = Card("", heading, (self.pair, 1))
        about = column(label(self.tr("Timeline"), "strong"), self._passages, STRETCH, spacing=2)
        history = Card("", (row(about, (self.timeline, 1), spacing=theme.GAP), 1))
        history.setMinimumHeight(120)
        history.setMaximumHeight(260)
        self.reasons.setMinimumWidth(250)
        self.reasons.setMaximumWidth(400)
        for card in history, self.reasons:
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        left = column((pictures, 11), (history, 4), spacing=theme.GAP)
        self.setLayout(row((left, 7), (self.reasons, 3), spacing=theme.GAP))

    def show_case(self, loaded: LoadedCase) -> None:
        self.loaded, evidence = loaded, loaded.evidence
        self.plate.set_plate(evidence.case.plate)
        self.show_taken(None)
        total = format_count(evidence.passage_count, self.tr("passage"), self.tr("passages"))
        some = self.tr("{shown} of {total}").format(shown=len(evidence.timeline), total=total)
        self._passages.setText(some if evidence.passage_count > len(evidence.timeline) else total)
        self._compare(evidence.alert_pair or evidence.pair)

    def show_taken(self, operator: str | None) -> None:
        """Say that another operator is on this case; with None, how the case stands."""
        if self.loaded is None:
            return
        case = self.loaded.evidence.case
        standing = self.tr("Settled.") if case.status == "settled" else self.loaded.evidence.standing
        usual = self.tr("Case {id}. {standing}").format(id=case.id, standing=standing)
        self.standing.setText(self.tr("{name} is on this case.").format(name=operator) if operator else usual)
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
            evidence = self.loaded.evidence
            self.timeline.show_case(self.loaded, stops)
            self.pair.show_pair(self.loaded, stops)
            self.reasons.write(
                verdict_sentences(evidence) + sentences(evidence, stops), self._advice(evidence)
            )
            self.pair_changed.emit()

    def _advice(self, evidence: Evidence) -> str:
        """For the cases whose usual verdict is not obvious."""
        case = evidence.case
        if case.status == "proposed":
            return self.tr("M and Enter make the correction.")
        if case.status == "open" and case.reasons == ("watchlist",):
            return self.tr("Once the hit is handled, settle it as Legitimate.")
        if case.status == "open" and case.reasons == ("registry",):
            return self.tr("If the registry is out of date, settle it as Legitimate.")
        return ""
