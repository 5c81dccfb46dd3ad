"""Eq. 24: the r, α and β with the least FAR + FRR."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import product

from joblib import delayed

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.verifier import Parameters
from vehicle_gui.learn.calibration import Calibration
from vehicle_gui.services import candidates, cluster
from vehicle_gui.services.sample import Sample
from vehicle_gui.services.tuning.study import Study

RANKS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)  # r, as a share of the HOG's length
PENALTIES = (0.01, 0.1, 1.0, 10.0)  # α and β
STAGE = "Trying settings"
_PATIENCE = 1800  # seconds that a cluster may take over one cell


def cells(base: Parameters) -> list[Parameters]:
    """The paper's grid, with the HOG and the norm of `base`."""
    return [
        replace(base, r=max(round(share * base.hog.length), 2), alpha=alpha, beta=beta)
        for share, alpha, beta in product(RANKS, PENALTIES, PENALTIES)
    ]


def search(
    study: Study, wanted: Sequence[Parameters], progress: Progress = SILENT, scheduler: str | None = None
) -> Iterator[tuple[Parameters, float]]:
    """Each cell with its least FAR + FRR for WNMF alone, as soon as it is known. All have one HOG."""
    progress.step(STAGE, 0, len(wanted))
    sample, _ = study.at_hog(wanted[0].hog)
    # Threads here stop at a fit's next step. A cluster's workers cannot be told, and are simply left.
    stop = () if scheduler else (Progress(cancelled=progress.cancelled),)
    calls = (delayed(_error)(sample, study.active.calibration, cell, *stop) for cell in wanted)
    with cluster.parallel(scheduler, patience=_PATIENCE) as run, closing(run(calls)) as errors:
        for done, (cell, error) in enumerate(zip(wanted, errors, strict=True), 1):
            yield cell, error
            progress.step(STAGE, done, len(wanted))


def _error(sample: Sample, start: Calibration, cell: Parameters, progress: Progress = SILENT) -> float:
    """The same fit as retraining with these parameters, so that trying a cell shows what it promised."""
    try:
        fitted = candidates.fit_candidate(sample, start, cell, progress)
    except UserError:
        if candidates.repeat_plates(sample) < candidates.LEAST_PLATES:
            raise
        return 1.0  # α left no basis, which is no better than guessing
    return fitted.evidence.curve("wnmf").least_total_error


def best(errors: Mapping[Parameters, float]) -> Parameters:
    """Among equals, the fewest bases."""
    return min(errors, key=lambda cell: (errors[cell], cell.r, cell.alpha, cell.beta))
