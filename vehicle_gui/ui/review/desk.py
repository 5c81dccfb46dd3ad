"""The operator's place in the queue: the case on show, those loaded ahead, and verdicts on their way."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from vehicle_gui.domain.cases import Case, Verdict, VerdictKind
from vehicle_gui.services import review
from vehicle_gui.ui.context import Context
from vehicle_gui.ui.review.loading import LoadedCase, load_case

# Leafing through the list takes no case; resting on one does.
TAKE_AFTER_MS = 500
# A verdict this soon after a case came up is a double click or a bounced key, not a judgement.
GLANCE_MS = 400


class Desk(QObject):
    case_shown = Signal()
    verdict_ended = Signal()  # saved or refused
    note_returned = Signal(int, str)  # a case whose verdict failed or was undone, and its note

    def __init__(self, context: Context, parent: QObject):
        super().__init__(parent)
        self.context = context
        self.case_id: int | None = None
        self.loaded: LoadedCase | None = None  # None until the case is on show, so that no verdict is blind
        self.saving: set[int] = set()  # case ids
        self._ahead: dict[int, tuple[Case, LoadedCase | None]] = {}
        self._given: list[Verdict] = []
        self._undo_waits = False
        self._on_show_for = QElapsedTimer()
        self.case_shown.connect(self._on_show_for.start)
        self._lease = QTimer(self, singleShot=True)
        self._lease.timeout.connect(self._take)

    @property
    def can_settle(self) -> bool:
        return self.loaded is not None and self.loaded.evidence.case.status in ("open", "proposed")

    @property
    def looked_at(self) -> bool:
        return self._on_show_for.elapsed() >= GLANCE_MS

    @property
    def others_verdict(self) -> Verdict | None:
        """The verdict that `undo` would take back, if another operator gave it."""
        last = self.loaded.evidence.last_verdict if self.loaded and self._settled_on_show else None
        return last if last and not self.saving and last.operator != self.context.site.operator else None

    @property
    def can_undo(self) -> bool:
        return bool(self.saving or self._given or self._settled_on_show)

    @property
    def _settled_on_show(self) -> bool:
        return self.loaded is not None and self.loaded.evidence.case.status == "settled"

    def go_to(self, case_id: int | None) -> None:
        self.case_id = case_id
        self.loaded = self._ahead.pop(case_id or 0, (None, None))[1]
        if case_id is not None and self.loaded is None:
            load, show = partial(load_case, self.context.site, case_id), partial(self._arrived, case_id)
            self.context.jobs.query(load, show, self, "case", partial(self._missing, case_id))
        self._lease.start(TAKE_AFTER_MS)
        self.case_shown.emit()

    def load_ahead(self, cases: list[Case]) -> None:
        """Keep these ready, and no others. One that has changed since it was loaded is loaded again."""
        self._ahead = {
            case.id: self._ahead[case.id] for case in cases if self._ahead.get(case.id, [0])[0] == case
        }
        for case in cases:
            if case.id not in self._ahead:
                self._ahead[case.id] = case, None
                load, keep = partial(load_case, self.context.site, case.id, True), partial(self._keep, case)
                # If it has gone, the next refresh drops it from the list.
                self.context.jobs.query(load, keep, self, ("ahead", case.id), on_error=lambda _: None)

    def _keep(self, case: Case, loaded: LoadedCase) -> None:
        if case.id in self._ahead:
            self._ahead[case.id] = case, loaded

    def _arrived(self, case_id: int, loaded: LoadedCase) -> None:
        if case_id == self.case_id and self.loaded is None:
            self.loaded = loaded
            self.case_shown.emit()

    def _missing(self, case_id: int, problem: str) -> None:
        if case_id == self.case_id:
            self.context.show_error(problem)
            self.go_to(None)

    def resume(self) -> None:
        self._lease.start(TAKE_AFTER_MS)

    def leave(self) -> None:
        self._lease.stop()
        self.context.jobs.query(partial(review.take, self.context.site, None))

    def _take(self) -> None:
        self.context.jobs.query(
            partial(review.take, self.context.site, self.case_id if self.can_settle else None)
        )
        self._lease.start(round(review.LEASE.total_seconds() * 1000 / 3))

    def settle(
        self,
        loaded: LoadedCase,
        kind: VerdictKind,
        note: str,
        false_vehicle: int | None,
        correction: review.Correction | None,
    ) -> None:
        """The page moves on at once. It says that the verdict is saved only when it is."""
        case, site, shown = loaded.evidence.case, self.context.site, loaded.evidence.shown

        def saved(verdict: Verdict) -> None:
            self._given.append(verdict)
            text = self.tr("{plate} is settled: {verdict}. Ctrl+Z undoes it.")
            self.context.notify(text.format(plate=case.plate, verdict=verdict.description))
            self._ended(case.id)

        def failed(problem: str) -> None:
            self._undo_waits = False
            self.context.show_error(f"{case.plate}: {problem}")
            self.note_returned.emit(case.id, note)
            self._ended(case.id)

        self.saving.add(case.id)
        save: Callable[[], Verdict] = partial(
            review.settle, site, case.id, kind, note, false_vehicle, correction, shown
        )
        self.context.jobs.query(save, saved, self, on_error=failed)

    def _ended(self, case_id: int) -> None:
        self.saving.discard(case_id)
        self.verdict_ended.emit()
        self.context.cases_changed.emit()
        if self._undo_waits and not self.saving:
            self._undo_waits = False
            self._undo_own()

    def undo(self) -> None:
        """The verdict of the settled case on show, else this desk's last."""
        if self.saving:
            self._undo_waits = True
        elif self.loaded and self._settled_on_show and (last := self.loaded.evidence.last_verdict):
            self.undo_verdict(last)
        else:
            self._undo_own()

    def _undo_own(self) -> None:
        if self._given:
            self.undo_verdict(max(self._given, key=lambda verdict: verdict.id))

    def undo_verdict(self, given: Verdict) -> None:
        case_id, verdict_id = given.case_id, given.id

        def undone(verdict: Verdict) -> None:
            self._ahead.pop(case_id, None)
            self.context.notify(
                self.tr("The verdict “{verdict}” is undone.").format(verdict=verdict.description)
            )
            self.note_returned.emit(case_id, verdict.note)
            self.go_to(case_id)
            self.context.cases_changed.emit()

        self._given = [verdict for verdict in self._given if verdict.id != verdict_id]
        self.context.jobs.query(partial(review.undo, self.context.site, case_id, verdict_id), undone, self)
