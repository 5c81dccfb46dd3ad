"""Splits one plate's passages into vehicles, by average linkage.

A plate with 30 passages has 435 pairs, and one of them always looks odd. So pairs are never judged:
passages are joined into ever larger groups, most alike first, and the plate's *gap score* is the
mean score across the weakest join. The plate is flagged when its gap score is below the threshold.

Every function takes `scores`, a symmetric (n, n) matrix with one row per passage, in which NaN
marks a pair that cannot be compared.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np


class Join(NamedTuple):
    score: float  # the mean over comparable pairs with a passage on each side
    larger: tuple[int, ...]
    smaller: tuple[int, ...]


def same_view_only(
    scores: np.ndarray, views: Sequence[object], other_views: Sequence[object] = ()
) -> np.ndarray:
    """`scores` with NaN wherever a front meets a rear. `other_views` are the columns', if not the rows'."""
    rows, columns = np.asarray(views), np.asarray(other_views if len(other_views) else views)
    return np.where(rows[:, None] == columns[None, :], scores, np.nan)


def joins(scores: np.ndarray) -> list[Join]:
    """Strongest first. Groups without a comparable pair between them are never joined."""
    counts = np.isfinite(scores).astype(float)
    np.fill_diagonal(counts, 0)
    sums = np.where(counts > 0, scores, 0.0)
    members: list[tuple[int, ...]] = [(index,) for index in range(len(scores))]
    found = []
    while counts.any():
        means = np.divide(sums, counts, out=np.full_like(sums, -np.inf), where=counts > 0)
        kept, gone = sorted(divmod(int(means.argmax()), len(members)))
        sides = sorted((members[kept], members[gone]), key=len, reverse=True)
        found.append(Join(float(means[kept, gone]), *sides))
        members[kept] = tuple(sorted(members[kept] + members[gone]))
        for table in sums, counts:
            table[kept] += table[gone]
            table[:, kept] += table[:, gone]
            table[gone] = table[:, gone] = table[kept, kept] = 0
    return found


def weakest_join(all_joins: Sequence[Join], known: Collection[int] = ()) -> Join | None:
    """The weakest join that brings in a vehicle not seen before: a side without a `known` passage."""
    seen = set(known)
    new = [join for join in all_joins if seen.isdisjoint(join.larger) or seen.isdisjoint(join.smaller)]
    return min(new, default=None)


def gap_score(scores: np.ndarray) -> float | None:
    """The plate is flagged at any threshold above this. None if no two passages can be compared."""
    weakest = weakest_join(joins(scores))
    return weakest.score if weakest else None


def vehicles(all_joins: Sequence[Join], count: int, threshold: float) -> list[tuple[int, ...]]:
    """The groups that `count` passages form at this threshold, in the order of their first passages."""
    groups: set[tuple[int, ...]] = {(index,) for index in range(count)}
    for join in all_joins:
        if join.score >= threshold and {join.larger, join.smaller} <= groups:
            groups -= {join.larger, join.smaller}
            groups.add(tuple(sorted(join.larger + join.smaller)))
    return sorted(groups)
