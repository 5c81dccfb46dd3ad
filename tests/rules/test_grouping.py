import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from vehicle_gui.rules.grouping import gap_score, joins, same_view_only, vehicles, weakest_join
from vehicle_gui.rules.misread import keys_one_away


def random_scores(seed):
    dice = np.random.default_rng(seed)
    scores = dice.random((size := dice.integers(2, 16), size))
    return (scores + scores.T) / 2


@pytest.mark.parametrize("seed", range(15))
def test_groups_are_those_of_scipys_average_linkage(seed):
    scores = random_scores(seed)
    tree = linkage(squareform(1 - scores, checks=False), "average")
    assert gap_score(scores) == pytest.approx(1 - tree[-1, 2])
    labels = fcluster(tree, 0.45, "distance")
    expected = sorted(tuple(np.flatnonzero(labels == label)) for label in set(labels))
    assert vehicles(joins(scores), len(scores), 0.55) == expected


@pytest.mark.parametrize("seed", range(15))
def test_the_gap_under_a_verdict_is_where_an_unseen_vehicle_appears(seed):
    scores, known = random_scores(seed), {0, 1}
    weakest = weakest_join(joins(scores), known)
    for threshold in np.linspace(0.2, 1, 17):
        unseen = any(known.isdisjoint(group) for group in vehicles(joins(scores), len(scores), threshold))
        assert unseen == (weakest is not None and weakest.score < threshold)


def test_one_odd_pair_does_not_flag_a_commuter():
    scores = np.full((30, 30), 0.9)
    scores[3, 17] = scores[17, 3] = -0.5
    assert gap_score(scores) > 0.8


def test_fronts_and_rears_have_no_gap_between_them():
    scores = np.array([[1, 0.9, 0.0], [0.9, 1, 0.1], [0.0, 0.1, 1]])
    assert gap_score(same_view_only(scores, ["front", "front", "rear"])) == pytest.approx(0.9)
    assert gap_score(same_view_only(scores[1:, 1:], ["front", "rear"])) is None


def test_keys_one_away():
    near = keys_one_away("AB12")
    assert {"AB13", "A812", "B12", "AB1", "AB122", "7AB12"} <= near
    assert not {"AB12", "BA12", "AB", "AB34"} & near
