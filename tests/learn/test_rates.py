import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest, norm

from vehicle_gui.learn.rates import ErrorCurve, ErrorRate, threshold_for_share

tied_scores = st.lists(st.integers(-8, 8).map(lambda n: n / 4), min_size=1, max_size=30).map(np.array)
quick = settings(max_examples=60, derandomize=True, deadline=None)


@quick
@given(tied_scores, tied_scores)
def test_optima_match_trying_every_threshold(genuine, impostor):
    def errors(cut):
        return np.mean(impostor >= cut), np.mean(genuine < cut)

    every = [errors(cut) for cut in np.arange(-2.125, 2.2, 0.125)]
    curve = ErrorCurve(genuine, impostor)
    assert curve.equal_error_rate == pytest.approx(min(map(max, every)))
    assert max(errors(curve.equal_error_threshold)) == pytest.approx(curve.equal_error_rate)
    assert curve.least_total_error == pytest.approx(min(map(sum, every)))
    assert sum(errors(curve.best_separation_threshold)) == pytest.approx(curve.least_total_error)


@quick
@given(tied_scores, st.floats(0, 1))
def test_a_budget_is_spent_but_never_exceeded(scores, share):
    threshold = threshold_for_share(scores, share)
    assert np.mean(scores < threshold) <= share + 1e-9
    if (scores >= threshold).any():
        assert np.mean(scores <= scores[scores >= threshold].min()) > share


def test_separate_scores_are_cut_in_the_middle_of_the_gap():
    curve = ErrorCurve([0.8, 0.9, np.nan], [0.1, 0.2])
    assert curve.equal_error_rate == 0
    assert curve.equal_error_threshold == curve.best_separation_threshold == pytest.approx(0.5)


def test_a_curve_needs_both_kinds():
    with pytest.raises(ValueError, match="0 genuine"):
        ErrorCurve([np.nan], [0.1])


def test_independent_pairs_get_the_exact_binomial_interval():
    rate = ErrorRate(np.arange(400), np.arange(400), below=True).at(20)
    exact = binomtest(20, 400).proportion_ci()
    assert (rate.errors, rate.total) == (20, 400)
    assert (rate.low, rate.high) == pytest.approx((exact.low, exact.high), rel=0.01)


def test_repeating_a_plates_pairs_does_not_narrow_the_interval():
    scores, plates = np.arange(60.0), np.arange(60)
    once = ErrorRate(scores, plates, below=True)
    often = ErrorRate(scores.repeat(50), plates.repeat(50), below=True)
    for threshold in 0, 3, 15:
        assert often.at(threshold).high == pytest.approx(once.at(threshold).high, rel=0.15)


def test_no_pairs_means_nothing_is_known():
    rate = ErrorRate([], [], below=False).at(0.5)
    assert (rate.total, rate.low, rate.high) == (0, 0, 1)


@pytest.mark.parametrize("truth", [0.005, 0.05])
@pytest.mark.parametrize("impostor", [False, True])
def test_intervals_hold_the_true_rate_though_errors_cluster_by_plate(truth, impostor):
    dice, held = np.random.default_rng(0), []
    for _ in range(150):
        effect = dice.normal(size=50)
        if impostor:
            plates = np.column_stack(np.triu_indices(50, 1)).repeat(3, axis=0)
            shared = effect[plates].sum(axis=1) / np.sqrt(2)
        else:
            plates = np.arange(50).repeat(dice.integers(1, 25, 50))
            shared = effect[plates]
        scores = (shared + dice.normal(size=len(plates))) / np.sqrt(2)
        rate = ErrorRate(scores, plates, below=not impostor).at(norm.ppf(1 - truth if impostor else truth))
        held.append(rate.low <= truth <= rate.high)
    assert np.mean(held) >= 0.9
