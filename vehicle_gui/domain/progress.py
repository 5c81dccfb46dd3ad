"""The hooks through which long work reports progress and learns that it should stop."""

from collections.abc import Callable
from dataclasses import dataclass

from vehicle_gui.domain.errors import CancelledError


@dataclass(frozen=True)
class Progress:
    """`report(stage, done, total)`; a total of 0 means that it is not known."""

    report: Callable[[str, int, int], None] = lambda stage, done, total: None
    cancelled: Callable[[], bool] = lambda: False

    def check(self) -> None:
        if self.cancelled():
            raise CancelledError

    def step(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Report, and stop here if the operator has cancelled."""
        self.check()
        self.report(stage, done, total)


SILENT = Progress()
