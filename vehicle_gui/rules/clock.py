"""Tells a camera's wrong clock from files that merely came late.

A wrong clock is off by the same amount for every frame. Files that were copied, or sent after an
outage, are late by all sorts of amounts.
"""

from collections.abc import Iterable, Sequence
from statistics import median

# When a file arrived, as a Unix time, and how many seconds later than that it says it was taken.
Sample = Sequence[float]

_KEPT = 15
_APART = 20  # seconds; a burst of files counts as one sample
_AGREEMENT = 15  # seconds
_LEAST_SPAN = 4 * _AGREEMENT


def latest_samples(samples: Iterable[Sample]) -> list[Sample]:
    """The few that are worth keeping. Of a burst, the file that was least delayed stays."""
    by_burst = {int(sample[0] // _APART): sample for sample in sorted(samples, key=lambda sample: sample[1])}
    return [by_burst[burst] for burst in sorted(by_burst)[-_KEPT:]]


def offset(samples: Sequence[Sample]) -> float | None:
    """Seconds that the clock is ahead; None while the samples do not tell."""
    if not samples:
        return None
    middle = median(lead for _, lead in samples)
    if middle > -_AGREEMENT:
        return middle  # no delay makes a file arrive before it was taken
    agreeing = [arrived for arrived, lead in samples if abs(lead - middle) <= _AGREEMENT]
    steady = len(agreeing) >= max(3, len(samples) / 2) and max(agreeing) - min(agreeing) >= _LEAST_SPAN
    return middle if steady else None
