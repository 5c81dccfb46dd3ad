"""Calibrates the verifier on the site's own plates, again and again as the site grows."""

from dataclasses import dataclass, replace

from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.verifier import Parameters
from vehicle_gui.services import candidates
from vehicle_gui.services.alerts import raise_alert
from vehicle_gui.services.candidates import ActiveVerifier, shipped_verifier
from vehicle_gui.services.sample import Sample, load_sample, with_hog
from vehicle_gui.services.site import Site
from vehicle_gui.services.versions import active_verifier, install
from vehicle_gui.store import settings, sightings, verifier

__all__ = ["ActiveVerifier", "active_verifier", "calibrate", "calibrate_if_due", "shipped_verifier"]

# Calibration is due after a quarter more sightings or verdicts, but within these bounds.
GROWTH, SIGHTINGS, VERDICTS = 0.25, (20, 250_000), (5, 200)
WORTH_MOVING = 0.02  # the least change of threshold that matters
_LAST = "verifier.last-calibration"


@dataclass(frozen=True)
class Outcome:
    """Both equal error rates are cross-fitted, on the same pairs."""

    version: int  # now active
    refitted: bool  # False if the earlier models measured better, and were kept
    earlier_rate: float
    refitted_rate: float
    threshold: float
    plates: int
    faces: int


def calibrate_if_due(site: Site, progress: Progress = SILENT) -> Outcome | None:
    with site.db.read() as c:
        now, last = [sightings.newest_id(c), verifier.newest_verdict(c)], settings.get(c, _LAST) or [0, 0]
    traffic, verdicts = map(_grown, last, now, (SIGHTINGS, VERDICTS))
    if not (traffic or verdicts):
        return None
    sample, outcome = load_sample(site), None
    if candidates.repeat_plates(sample) >= candidates.LEAST_PLATES:
        outcome = _calibrate(site, sample, None, "New traffic" if traffic else "New verdicts", progress)
    with site.db.write(durable=False) as c:
        settings.put(c, _LAST, now)
    return outcome


def _grown(before: int, now: int, bounds: tuple[int, int]) -> bool:
    return now - before >= min(max(GROWTH * before, bounds[0]), bounds[1])


def calibrate(site: Site, progress: Progress = SILENT, parameters: Parameters | None = None) -> Outcome:
    """Refits the whitening, or with `parameters` the bases too. The result is used only if it is no worse."""
    return _calibrate(
        site, load_sample(site), parameters, "New bases" if parameters else "On request", progress
    )


def _calibrate(
    site: Site, sample: Sample, parameters: Parameters | None, why: str, progress: Progress
) -> Outcome:
    active = active_verifier(site)
    sample = with_hog(site, sample, active.parameters.hog)
    earlier = candidates.measured(sample, active.calibration)
    if parameters and parameters.hog != active.parameters.hog:
        sample = with_hog(site, sample, parameters.hog)
    refitted = candidates.fit_candidate(sample, active.calibration, parameters, progress)
    rates = earlier.evidence.equal_error_rate, refitted.evidence.equal_error_rate
    no_worse = rates[1] <= rates[0]
    # Models that are kept still take their threshold from today's traffic.
    best = replace(refitted if no_worse else earlier, target=active.target)
    progress.check()
    # Each version makes every plate worth another look, so more of the same does not earn one.
    news = rates[1] < rates[0] or abs(best.threshold - active.threshold) >= WORTH_MOVING
    if news or not active.version or (no_worse and parameters):
        with site.db.write():
            if active_verifier(site).version == active.version:  # else another desk's choice stands
                _announce(
                    site, install(site, best, why if no_worse else "New threshold, same models"), best, active
                )
    now = active_verifier(site)
    return Outcome(now.version, no_worse, *rates, now.threshold, best.plates, best.faces)


def _announce(site: Site, version: int, new: ActiveVerifier, old: ActiveVerifier) -> None:
    text = (
        f"The verifier was calibrated on {new.plates:,} plates, as version {version}."
        f" Your target now means a threshold of {new.threshold:.2f}; it was {old.threshold:.2f}."
    )
    raise_alert(site, "calibration", str(version), text)
