"""Times WNMF on 600 real faces at r = 320, beside scikit-learn's NMF.

    python -m benchmarks.wnmf [--repeats 3]

The plain fit (α = β = 0) stops by its own rule. Each of scikit-learn's solvers, from each start, then
gets the fewest steps that reach the same reconstruction error.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from itertools import product

import numpy as np
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning

from training.faces import train_faces
from training.photographs import data_folder
from vehicle_gui.learn.wnmf import WNMF
from vehicle_gui.vision.signature import describe

FACES, BASES = 600, 320
MOST_STEPS = {"cd": 200, "mu": 1000}


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The best of so many runs."""
    taken = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        taken.append(time.perf_counter() - start)
    return min(taken)


def steps_to(error: float, hogs: np.ndarray, solver: str, start: str) -> int | None:
    """Found by going on from where each short run ended."""
    stride = 1 if solver == "cd" else 10
    model = NMF(BASES, solver=solver, init=start, max_iter=stride, tol=0, random_state=0)
    codes = model.fit_transform(hogs)
    for steps in range(stride, MOST_STEPS[solver] + 1, stride):
        if model.reconstruction_err_ <= error:
            return steps
        codes = model.set_params(init="custom").fit_transform(hogs, W=codes, H=model.components_)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    warnings.simplefilter("ignore", ConvergenceWarning)
    others = {path.name for path in data_folder().iterdir()} - {"gate", "street"}
    faces = train_faces(without=others)[:FACES]
    hogs, plates = np.stack([describe(face.cut).hog for face in faces]), [face.plate for face in faces]

    def row(name: str, model: WNMF | NMF, beside: float | None = None) -> float:
        taken = seconds(lambda: model.fit(hogs, plates), repeats)
        ratio = f"{taken / beside:.1f}" if beside else ""
        print(f"| {name} | {model.n_iter_} | {model.reconstruction_err_:.2f} | {taken:.2f} | {ratio} |")
        return taken

    print("| Fit | Steps | Error | Seconds | Times ours |\n|---|---|---|---|---|")
    row("WNMF, α = 0.1, β = 1", WNMF(BASES))
    ours = row("WNMF, α = β = 0", plain := WNMF(BASES, alpha=0, beta=0))
    for solver, start in product(MOST_STEPS, ("nndsvda", "random")):
        steps = steps_to(plain.reconstruction_err_, hogs, solver, start)
        model = NMF(BASES, solver=solver, init=start, max_iter=steps or MOST_STEPS[solver], tol=0)
        name = f"scikit-learn `{solver}`, `{start}` start" + ("" if steps else " (stopped short)")
        row(name, model.set_params(random_state=0), ours)


if __name__ == "__main__":
    main()
