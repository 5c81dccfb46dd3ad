"""Scores a sample's pairs of faces, each by a verifier that saw neither of its plates."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from vehicle_gui.domain.verifier import Method
from vehicle_gui.learn.calibration import Calibration, fold_of
from vehicle_gui.rules import grouping
from vehicle_gui.services.sample import Sample

METHODS: tuple[Method, ...] = get_args(Method)


@dataclass(frozen=True)
class Pairs:
    """Both faces of a pair are of one view and one fold. `first` and `second` index the sample."""

    first: NDArray  # (pairs,)
    second: NDArray
    genuine: NDArray  # whether both wear one plate
    scores: dict[Method, NDArray]
    repeats: list[str]  # the keys of the plates that have a genuine pair
    gaps: dict[Method, NDArray]  # (repeats,): the score that opens each one's case


def groups(labels: Iterable[Hashable]) -> list[list[int]]:
    """The places of each label."""
    places = defaultdict(list)
    for at, label in enumerate(labels):
        places[label].append(at)
    return list(places.values())


def scored_pairs(sample: Sample, calibration: Calibration) -> Pairs:
    """The sample must not be empty."""
    places, repeats = [], []
    scores, gaps = (dict[Method, list]({method: [] for method in METHODS}) for _ in range(2))
    for rows in groups(map(fold_of, sample.keys)):
        keys, views = (np.array([column[at] for at in rows]) for column in (sample.keys, sample.views))
        verifier, compared = calibration.for_plate(keys[0]), np.triu(views[:, None] == views, 1)
        vectors = verifier.part_vectors([sample.signatures[at] for at in rows])
        places.append(np.array(rows)[np.argwhere(compared)])
        seen_again = [its for its in groups(keys) if compared[np.ix_(its, its)].any()]
        repeats += [str(keys[its[0]]) for its in seen_again]
        for method in METHODS:
            table = grouping.same_view_only(verifier.between(vectors, vectors, method), views.tolist())
            scores[method].append(table[compared])
            gaps[method] += [grouping.gap_score(table[np.ix_(its, its)]) for its in seen_again]
    first, second = np.concatenate(places).T
    plates = np.unique(sample.keys, return_inverse=True)[1]
    return Pairs(
        first,
        second,
        plates[first] == plates[second],
        {method: np.concatenate(parts) for method, parts in scores.items()},
        repeats,
        {method: np.array(values) for method, values in gaps.items()},
    )
