"""Eq. 24: the r, α and β with the least FAR + FRR."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from joblib import Parallel, delayed

from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.verifier import Parameters
from vehicle_gui.services.analysis import one_thread_each
from vehicle_gui.services.tuning.study import Study

RANKS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)  # r, as a share of the HOG's length
PENALTIES = (0.01, 0.1, 1.0, 10.0)  # α and β
STAGE = "Trying settings"


def cells(base: Parameters) -> list[Parameters]:
    """The paper's grid, with the HOG and the norm of `base`."""
    return [
        replace(base, r=max(round(share * base.hog.length), 2), alpha=alpha, beta=beta)
        for share, alpha, beta in product(RANKS, PENALTIES, PENALTIES)
    ]


def search(
    study: Study, wanted: Sequence[Parameters], progress: Progress = SILENT
) -> Iterator[tuple[Parameters, float]]:
    """Each cell with its least FAR + FRR for WNMF alone, cross-fitted, as soon as it is known."""
    progress.step(STAGE, 0, len(wanted))
    quiet = Progress(cancelled=progress.cancelled)
    prepared = {hog: study.with_hog(hog) for hog in {cell.hog for cell in wanted}}

    def error(cell: Parameters) -> tuple[Parameters, float]:
        return cell, prepared[cell.hog].wnmf_curve(cell, quiet).least_total_error

    # Threads: the fits are matrix products, which run side by side, and each stops at its next step.
    with one_thread_each():
        results = Parallel(n_jobs=-1, backend="threading", return_as="generator_unordered")(
            delayed(error)(cell) for cell in wanted
        )
        for done, result in enumerate(results, 1):
            yield result
            progress.step(STAGE, done, len(wanted))


def best(errors: Mapping[Parameters, float]) -> Parameters | None:
    """Among equals, the fewest bases."""
    return min(errors, key=lambda cell: (errors[cell], cell.r, cell.alpha, cell.beta), default=None)
