import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression, Ridge

from vehicle_gui.domain.errors import UserError
from vehicle_gui.learn.boe.coded_svm import code_matrix, fit_coded_svm
from vehicle_gui.learn.boe.expressions import fit_dictionary
from vehicle_gui.learn.boe.logistic import fit_logistic
from vehicle_gui.learn.boe.open_set import PENALTY, Examples, Namer, fit_namer


@pytest.fixture
def descriptors():
    dice = np.random.default_rng(0)
    return (dice.normal(size=(400, 6)) @ dice.normal(size=(6, 6)) + np.arange(6)).astype(np.float32)


def classes(count, each, seed=0):
    centres = np.random.default_rng(0).normal(size=(20, 80))[:count]
    labels = np.repeat(np.arange(count), each)
    rows = centres[labels] + 0.6 * np.random.default_rng(seed + 1).normal(size=(len(labels), 80))
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32), labels


@pytest.mark.parametrize("neighbours", [1, 2, 5])
def test_an_expression_is_the_mean_of_a_word_and_a_near_feature(descriptors, neighbours):
    words = fit_dictionary(descriptors, 10, 0, "euclidean").expressions
    expressions = fit_dictionary(descriptors, 10, neighbours, "euclidean").expressions
    nearest = descriptors[np.argsort(cdist(words, descriptors))[:, :neighbours]]
    expected = ((words[:, None] + nearest) / 2).reshape(-1, 6)
    assert expressions.shape == (10 * neighbours, 6)
    assert cdist(expected, expressions).min(1).max() < 1e-3


@pytest.mark.parametrize("distance", ["euclidean", "mahalanobis"])
def test_a_feature_goes_to_the_nearest_expression(descriptors, distance):
    dictionary = fit_dictionary(descriptors, 10, 2, distance)
    expressions = dictionary.expressions @ np.linalg.inv(dictionary.whitening)
    options = {"VI": np.linalg.inv(np.cov(descriptors.T))} if distance == "mahalanobis" else {}
    expected = cdist(descriptors, expressions, distance, **options).argmin(1)
    assert np.mean(dictionary.nearest(descriptors) == expected) > 0.95  # the covariance is regularised


def test_regions_share_out_each_keypoints_one_vote(descriptors):
    dictionary = fit_dictionary(descriptors, 10, 2, "euclidean")
    places = np.random.default_rng(1).random((len(descriptors), 2))
    whole = np.bincount(dictionary.nearest(descriptors), minlength=20)
    assert dictionary.histogram(descriptors, places, (5, 3)).sum(0) == pytest.approx(whole, abs=1e-3)
    assert dictionary.histogram(descriptors[:1], np.array([[1.0, 0.0]]), (2, 3)).sum(1).tolist() == [
        0,
        0,
        1,
        0,
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("coding", "learners"), [("one-vs-all", 29), ("all-pairs", 406), ("sparse-random", 73)]
)
def test_codes_have_the_papers_sizes_and_tell_all_classes_apart(coding, learners):
    code = code_matrix(coding, 29).astype(int)
    assert code.shape == (29, learners)
    assert (code.min(0) == -1).all() and (code.max(0) == 1).all()
    assert all((code[a] * code[b] < 0).any() for a in range(29) for b in range(a))


def test_all_pairs_of_too_many_classes_are_refused():
    with pytest.raises(UserError, match="60 models at most"):
        code_matrix("all-pairs", 300)


@pytest.mark.parametrize("coding", ["one-vs-all", "all-pairs", "sparse-random"])
@pytest.mark.parametrize("count", [2, 3, 6])
def test_coded_svms_give_posteriors(coding, count):
    asked, truth = classes(count, 5, seed=1)
    posteriors = fit_coded_svm(*classes(count, 8), code_matrix(coding, count)).posteriors(asked)
    assert posteriors.sum(1) == pytest.approx(1, abs=1e-5)
    assert posteriors.argmax(1).tolist() == truth.tolist()


def test_logistic_regression_agrees_with_scikit_learn():
    dice = np.random.default_rng(0)
    features = dice.normal(size=(200, 3))
    targets = features @ [2, -1, 0] + dice.logistic(size=200) > 0
    peer = LogisticRegression(C=4, fit_intercept=False, tol=1e-8).fit(features, targets)
    ours = fit_logistic(features, targets.astype(float), np.ones(200), np.zeros(3), np.full(3, 2.0))
    assert ours == pytest.approx(peer.coef_[0], abs=1e-3)


def test_leaving_rows_out_equals_never_having_seen_them():
    rows, labels = classes(4, 6)
    examples = Examples(rows, np.arange(24) // 2)
    peer = Ridge(PENALTY, fit_intercept=False).fit(rows[2:], np.eye(4)[labels[2:]], examples.weights[2:])
    assert Namer(examples, labels).scores(rows, np.arange(2)) == pytest.approx(peer.predict(rows), abs=1e-3)


def test_a_left_out_label_does_not_reach_the_answer():
    rows, labels = classes(4, 6)
    examples, own = Examples(rows, np.arange(24)), np.array([0])
    honest, altered = (Namer(examples, np.r_[label, labels[1:]]).evidence(rows[:1], own) for label in (0, 3))
    assert honest[..., [1, 2]] == pytest.approx(altered[..., [1, 2]], abs=1e-4)
    assert honest[..., 3:6] == pytest.approx(altered[..., 3:6], abs=0.02)


def test_evidence_needs_only_the_part_of_a_row_along_the_namers_directions():
    rows, labels = classes(4, 6)
    namer, asked = Namer(Examples(rows, np.arange(24) // 2), labels), classes(6, 2, seed=1)[0]
    basis = np.linalg.qr(namer.directions)[0]
    assert namer.evidence(asked @ basis @ basis.T) == pytest.approx(namer.evidence(asked), abs=1e-4)


def test_the_confidence_is_not_fitted_on_copies():
    rows, labels = classes(8, 4)
    vehicles, twice = np.tile(np.arange(32), 2), np.tile(labels, 2)
    # Too faint to teach anything; asked about, the first kind would all be right and the second all wrong.
    right, wrong = (
        fit_namer(Examples(np.vstack([rows, copies / 1e5]), vehicles), twice, genuine=32)[0].coefficients
        for copies in (rows, rows[::-1])
    )
    assert right == pytest.approx(wrong, abs=0.05)


def test_confidence_is_high_for_taught_classes_and_low_for_others():
    rows, labels = classes(8, 8)
    namer, held_out = fit_namer(Examples(rows, np.arange(len(rows))), labels)
    asked, truth = classes(12, 5, seed=1)
    confidences = namer.confidences(namer.evidence(asked))
    assert held_out.argmax(1).tolist() == labels.tolist()
    assert (confidences.sum(1) <= 1 + 1e-6).all()
    assert np.median(confidences[truth < 8].max(1)) > 0.9
    assert np.mean(confidences[truth >= 8].max(1) < 0.5) >= 0.9
