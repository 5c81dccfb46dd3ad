"""Orders the queue."""

import math
from collections.abc import Sequence

from vehicle_gui.domain.cases import Finding

BARELY_ENOUGH = 0.5


def case_strength(findings: Sequence[Finding]) -> float:
    """Each kind of finding takes away a share of the doubt that the others leave."""
    strongest = {finding.kind: finding.strength for finding in sorted(findings, key=lambda f: f.strength)}
    strength = 1 - math.prod(1 - one for one in strongest.values())
    # One misread sets off every rule at once, so they do not add up.
    if any(finding.misread_of for finding in findings) and "watchlist" not in strongest:
        return min(strength, BARELY_ENOUGH)
    return strength
