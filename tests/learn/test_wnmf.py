"""The WNMF objective against the paper's own equations, and the estimator around it."""

from dataclasses import replace
from itertools import islice, product

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from vehicle_gui.domain.errors import CancelledError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.learn.factorise import Classes, Factors, Objective
from vehicle_gui.learn.whitening import unit
from vehicle_gui.learn.wnmf import WNMF

PENALTIES = (10, 1, 0.1, 0.01)


def faces_of(vehicles, visits, length, seed=0):
    """Each vehicle is its own mix of a few parts. Classes are of unequal size, and shuffled."""
    dice = np.random.default_rng(seed)
    labels = dice.integers(vehicles, size=vehicles * visits)
    looks = dice.random((vehicles, 12)) ** 2 @ dice.random((12, length)) ** 4
    return looks[labels] + 0.3 * dice.random((len(labels), length)), labels


def problem(norm=2):
    faces, labels = faces_of(4, 3, 7)
    dice = np.random.default_rng(1)
    at = Factors(dice.random((5, 7)), 0.5 + dice.random(5), dice.random((5, len(faces))))
    return Objective(faces, Classes(labels), 0.3, 0.7, norm), at, labels


@pytest.mark.parametrize("norm", [1, 2])
@pytest.mark.parametrize("factor", ["bases", "weights", "codes"])
def test_gradients_match_finite_differences(factor, norm):
    objective, at, _ = problem(norm)
    values = getattr(at, factor)
    steps = 1e-6 * np.eye(values.size).reshape(-1, *values.shape)
    up, down = (
        np.array([objective.value(replace(at, **{factor: values + sign * step})) for step in steps])
        for sign in (1, -1)
    )
    assert getattr(objective.gradients(at), factor).ravel() == pytest.approx((up - down) / 2e-6, abs=1e-6)


def test_value_and_gradients_match_the_papers_dense_form():
    objective, at, labels = problem()
    y, u, z, v = objective.faces.T, at.bases.T, np.diag(at.weights), at.codes
    alpha, beta = objective.alpha, objective.beta
    together = labels[:, None] == labels
    a, b = together / together.sum(1), np.full(together.shape, 1 / len(labels))  # Eq. 8, 9 and 12

    squares = [np.sum(term**2) for term in (y - u @ z @ v, z, v - v @ a, v @ a - v @ b)]
    assert objective.value(at) == pytest.approx(np.dot(squares, (1, alpha, beta, -beta)) / 2)  # Eq. 17
    found = objective.gradients(at)
    assert pytest.approx(-y @ v.T @ z.T + u @ z @ v @ v.T @ z.T) == found.bases.T  # Eq. 18
    assert found.weights == pytest.approx(np.diag(-u.T @ y @ v.T + u.T @ u @ z @ v @ v.T + alpha * z))  # 19
    class_term = v - v @ a.T - v @ a + v @ a @ b.T + v @ b @ a.T - v @ b @ b.T
    assert found.codes == pytest.approx(-z.T @ u.T @ y + z.T @ u.T @ u @ z @ v + beta * class_term)  # Eq. 20


@pytest.mark.parametrize("norm", [1, 2])
@pytest.mark.parametrize("share", [0.2, 0.3, 0.4, 0.5, 0.6, 0.7])
def test_j_never_rises_on_the_papers_grid(share, norm):
    faces, labels = faces_of(12, 3, 50)
    for alpha, beta in product(PENALTIES, PENALTIES):
        model = WNMF(round(50 * share), alpha=alpha, beta=beta, norm=norm, max_iter=15, tol=0)
        curve = model.fit(faces, labels).loss_curve_
        # A fit stops at its first rise, so a rise would be the curve's last step.
        assert np.isfinite(curve).all()
        assert np.diff(curve).max() <= 1e-9, (alpha, beta)


def test_descent_ends_where_no_allowed_move_helps():
    objective, at, _ = problem()
    at = Factors(unit(at.bases), at.weights, unit(at.codes))
    curve = list(islice(objective.descend(at), 1500))
    slopes = objective.gradients(at)

    assert curve[-1] >= -objective.beta * len(at.weights) / 2
    assert slopes.weights[at.weights > 0] == pytest.approx(0, abs=1e-4)
    for rows, slope in (at.bases, slopes.bases), (at.codes, slopes.codes):
        assert np.linalg.norm(rows, axis=1) == pytest.approx(1)
        along_sphere = slope - rows * (rows * slope).sum(1, keepdims=True)
        assert np.minimum(rows, along_sphere) == pytest.approx(0, abs=1e-4)


def test_codes_rebuild_unseen_faces():
    faces, _ = faces_of(40, 3, 60)
    model = WNMF(14, alpha=0, beta=0).fit(faces[:80])
    rebuilt = model.transform(faces[80:]) @ model.components_
    assert np.linalg.norm(rebuilt - faces[80:]) < 0.1 * np.linalg.norm(faces[80:])
    assert model.components_.min() >= 0
    assert (np.diff(model.weights_) <= 0).all()


def test_only_the_one_norm_drops_bases():
    faces, labels = faces_of(20, 3, 60)
    shrunk, sparse = (WNMF(30, alpha=10, norm=norm).fit(faces, labels) for norm in (2, 1))
    assert shrunk.weights_.all()
    assert 0 < np.count_nonzero(sparse.weights_) < 30
    assert not sparse.transform(faces)[:, sparse.weights_ == 0].any()


def test_beta_draws_a_vehicles_codes_together():
    faces, labels = faces_of(10, 4, 60)

    def spread(beta):
        dice, classes = np.random.default_rng(0), Classes(labels)
        at = Factors(unit(dice.random((20, 60))), np.ones(20), unit(dice.random((20, 40))))
        list(islice(Objective(faces, classes, 0.1, beta).descend(at), 30))
        return np.sum((at.codes - classes.means(at.codes)) ** 2)

    assert spread(10) < 0.2 * spread(0)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"alpha": -1}, "alpha must be at least 0, got -1"), ({"norm": 3}, "norm must be 1 or 2, got 3")],
)
def test_a_bad_parameter_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        WNMF(**options).fit(np.ones((4, 4)))


def test_a_fit_can_be_cancelled():
    with pytest.raises(CancelledError):
        WNMF(4).fit(*faces_of(5, 2, 10), progress=Progress(cancelled=lambda: True))


@parametrize_with_checks([WNMF(3, max_iter=10)])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)
