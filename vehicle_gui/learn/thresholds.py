"""Turns the operator's target into a threshold, from a version's cross-fitted scores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vehicle_gui.domain.verifier import Method, Target
from vehicle_gui.learn.rates import ErrorCurve, threshold_for_share

# Honest plates' gap scores before a site has shown its own, and how many plates that belief is worth.
USUAL_GAP, USUAL_SPREAD, PRIOR_PLATES = 0.9, 0.2, 5
_GRID = np.linspace(-1, 2, 601)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Scores of faces by verifiers that never saw their plates."""

    genuine: dict[str, np.ndarray]  # by method
    impostor: dict[str, np.ndarray]
    gaps: dict[str, np.ndarray]  # each repeat plate's gap score
    vouched: np.ndarray  # for each of those plates, whether a verdict says that it is one vehicle
    plates_per_day: float | None  # repeat plates; None under a day of traffic

    def curve(self, method: Method = "all") -> ErrorCurve:
        return ErrorCurve(self.genuine[method], self.impostor[method])

    @cached_property
    def equal_error_rate(self) -> float:
        return self.curve().equal_error_rate

    def threshold(self, target: Target, method: Method = "all") -> float:
        match target.kind:
            case "threshold":
                return target.value
            case "equal-error":
                return self.curve(method).equal_error_threshold
            case "best-separation":
                return self.curve(method).best_separation_threshold
            case "cases-per-day" if self.plates_per_day:
                return threshold_for_share(self.gaps[method], min(target.value / self.plates_per_day, 0.5))
        share = target.value if target.kind == "false-alarms" else Target().value
        return false_alarm_threshold(self.gaps[method], self.impostor[method], share, self.vouched)


def _bell(distances: np.ndarray, spread: float) -> np.ndarray:
    return np.exp(-0.5 * (distances / spread) ** 2) / (spread * np.sqrt(2 * np.pi))


def _honesty(gaps: np.ndarray, impostor: np.ndarray, vouched: np.ndarray) -> tuple[np.ndarray, float]:
    """The chance that each plate is honest, and the spread of honest gaps.

    The lowest gaps may be the very clones that we look for, and must not drag the threshold down.
    So gaps are fitted as a mixture: a bell of honest plates, and clones that score as strangers do.
    """
    strangers = np.quantile(impostor, (np.arange(200) + 0.5) / 200)
    as_clone = _bell(gaps[:, None] - strangers, 0.05).mean(1) * ~vouched
    honest, spread = np.where(vouched | (gaps > np.quantile(impostor, 0.95)), 1.0, 0.0), USUAL_SPREAD
    for _ in range(30):
        plates = honest.sum() + PRIOR_PLATES
        centre = (honest @ gaps + PRIOR_PLATES * USUAL_GAP) / plates
        spread = float(np.sqrt((honest @ (gaps - centre) ** 2 + PRIOR_PLATES * USUAL_SPREAD**2) / plates))
        clones = ((1 - honest).sum() + 0.1) / (len(gaps) + PRIOR_PLATES)
        as_honest = (1 - clones) * _bell(gaps - centre, spread) + 1e-30
        honest = as_honest / (as_honest + clones * as_clone)
    return honest, spread


def false_alarm_threshold(gaps: np.ndarray, impostor: np.ndarray, share: float, vouched: np.ndarray) -> float:
    """The threshold that `share` of honest repeat plates fall below.

    Each gap is smeared, the more the fewer there are, so that 50 plates can speak of one in 100.
    """
    honest, spread = _honesty(gaps, impostor, vouched)
    width = spread * (honest.sum() + 1) ** -0.25
    density = _bell(_GRID[:, None] - gaps, width) @ honest + PRIOR_PLATES * _bell(
        _GRID - USUAL_GAP, USUAL_SPREAD
    )
    return float(np.interp(share, np.cumsum(density) / density.sum(), _GRID))
