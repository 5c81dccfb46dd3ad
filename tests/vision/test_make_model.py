import csv
from dataclasses import replace

import cv2
import numpy as np
import pytest
from sklearn.base import clone

from tests import fleet
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.recipe import PRESETS, Recipe
from vehicle_gui.vision.analyse import analyse_frame
from vehicle_gui.vision.images import decode, jpeg
from vehicle_gui.vision.keypoints import cell_histograms, describe_points, detect
from vehicle_gui.vision.make_model import shapes
from vehicle_gui.vision.make_model.classifier import Classifier
from vehicle_gui.vision.make_model.estimator import BagOfExpressions
from vehicle_gui.vision.make_model.look import CLOSE_UP, WHOLE, look_at


def cars(models, numbers):
    pairs = [(model, car) for model in models for car in numbers]
    return [fleet.face(*pair) for pair in pairs], [fleet.NAMES[model] for model, _ in pairs]


@pytest.fixture(scope="module")
def taught():
    return BagOfExpressions().fit(*cars(range(4), range(5)))


@pytest.mark.parametrize("detector", ["fast", "kaze", "brisk", "surf"])
def test_each_detector_finds_a_spot_and_nothing_in_a_blank(detector):
    grey = np.full((160, 256), 200, np.uint8)
    assert len(detect(grey, detector)) == 0
    cv2.circle(grey, (100, 70), 2 if detector in ("fast", "brisk") else 5, 0, -1)
    points = detect(cv2.GaussianBlur(grey, (0, 0), 1), detector)
    assert np.median(points, axis=0) == pytest.approx([100, 70], abs=3)


def test_a_descriptor_holds_the_edges_direction_in_each_of_four_cells():
    stripes = np.tile(np.arange(64) // 4 % 2 * 200, (64, 1)).astype(np.uint8)
    (descriptor,) = describe_points(cell_histograms(stripes), np.array([[32.0, 32.0]]))
    assert descriptor.reshape(4, 9)[:, 0] == pytest.approx(0.5, abs=0.01)


def with_a_blank():
    face = decode(fleet.face(0, 0))
    face[95:130, 85:171] = 128
    return jpeg(face)


def test_the_blank_over_the_plate_has_no_keypoints():
    x, y = look_at(with_a_blank(), Recipe()).points.T
    assert len(x) > 50 and not ((x > 82) & (x < 174) & (y > 92) & (y < 133)).any()


@pytest.mark.parametrize("framing", [WHOLE, CLOSE_UP])
@pytest.mark.parametrize("regions", [True, False])
def test_no_framing_or_recipe_puts_keypoints_on_the_blank(regions, framing):
    x, y = look_at(with_a_blank(), Recipe(regions=regions), framing).points.T
    assert len(x) > 50 and not ((x >= 85) & (x < 171) & (y >= 95) & (y < 130)).any()


@pytest.mark.parametrize("framing", [WHOLE, CLOSE_UP])
def test_keypoints_are_given_in_the_faces_own_pixels(framing):
    face = np.full((160, 256), 200, np.uint8)
    cv2.circle(face, (70, 80), 2, 0, -1)
    points = look_at(jpeg(cv2.GaussianBlur(face, (0, 0), 1), 100), Recipe(), framing).points
    assert np.median(points, axis=0) == pytest.approx([70, 80], abs=2)


def test_a_face_and_its_mirror_image_have_the_same_shapes():
    light = np.random.default_rng(0).integers(0, 256, shapes.SIZE[::-1], np.uint8)
    one, other = (shapes.shapes_of(its, np.ones_like(light)) for its in (light, light[:, ::-1].copy()))
    corners = np.array([[0, 0], [95, 60], [96, 60], [191, 119]])
    assert one.cells == pytest.approx(other.cells, abs=1e-4)
    assert one.at(corners) == pytest.approx(other.at(np.abs(corners - [191, 0])), abs=1e-4)


def test_a_car_at_dusk_keeps_its_name(taught):
    faces, truth = cars(range(4), [8])
    assert taught.name([jpeg(decode(one) // 5) for one in faces]) == truth


def test_naming_gives_what_the_whole_encoding_would(taught):
    classifier = taught.classifier_
    for face in cars(range(5), [9])[0]:
        confidences = classifier.models.confidences(classifier.models.evidence(classifier.encode(face)[None]))
        assert classifier.name(face).confidence == pytest.approx(min(confidences.max(), 0.99), abs=1e-3)


@pytest.mark.parametrize("switch", ["regions", "joined"])
def test_either_of_the_defaults_additions_works_without_the_other(switch):
    model = BagOfExpressions(Recipe(**{switch: False})).fit(*cars(range(3), range(4)))
    assert model.score(*cars(range(3), [7])) == 1


@pytest.mark.parametrize("preset", ["kaze", "fast", "brisk", "surf"])
def test_the_papers_presets_learn_and_are_stored(preset):
    model = BagOfExpressions(replace(PRESETS[preset], words=40)).fit(*cars(range(3), range(4)))
    asked, truth = cars(range(3), [7])
    assert model.score(asked, truth) == 1
    restored = Classifier.restore(*model.classifier_.stored(), 1)
    assert [restored.name(one).top[0][0] for one in asked] == truth


def test_new_cars_are_named_and_an_untaught_model_is_unknown(taught):
    asked, truth = cars(range(4), [8, 9])
    assert taught.name(asked) == truth
    assert taught.name(cars([4], range(4))[0]) == [None] * 4
    assert taught.predict_proba(asked).sum(1) == pytest.approx(1)


def test_the_top_three_are_in_order(taught):
    car = fleet.face(2, 9)
    answer = taught.classifier_.name(car)
    confidences = [confidence for _, confidence in answer.top]
    assert answer.top[0] == ("Kia Rio", answer.confidence)
    assert len(confidences) == 3 and confidences == sorted(confidences, reverse=True)


def test_a_face_without_detail_is_unknown(taught):
    blank = jpeg(np.zeros((160, 256, 3), np.uint8))
    assert taught.name([blank]) == [None]


def test_one_name_may_cover_generations_that_look_different():
    faces, names = cars(range(4), range(5))
    model = BagOfExpressions().fit(faces, [name.split()[0] for name in names])
    assert model.name(cars([0, 1], [9])[0]) == ["Toyota", "Toyota"]


def test_it_is_a_scikit_learn_estimator():
    model = clone(BagOfExpressions().set_params(recipe=PRESETS["brisk"]))
    assert model.get_params() == {"recipe": PRESETS["brisk"]}
    with pytest.raises(UserError, match="At least two"):
        model.fit(*cars([0], range(3)))


@pytest.mark.parametrize("wrong", [{"neighbours": 6}, {"words": 0}, {"detector": "sift"}])
def test_impossible_parameters_are_refused(wrong):
    with pytest.raises(UserError, match="cannot be"):
        Recipe(**wrong)


def real_faces(data, most, names=None):
    """By model."""
    with (data / "fronts/labels.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == "train"]
    return {
        name: [
            analyse_frame((data / "fronts" / row["file"]).read_bytes()).vehicles[0].face_jpeg
            for row in [row for row in rows if row["make_model"] == name][:most]
        ]
        for name in names or sorted({row["make_model"] for row in rows})
    }


def test_real_cars(data):
    models = "audi_a4", "fiat_punto", "ford_ka", "toyota_yaris", "vauxhall_vectra", "vw_golf3"
    faces = real_faces(data, 10, models)
    taught = [(face, name) for name in models[:5] for face in faces[name][:7]]
    model = BagOfExpressions().fit(*zip(*taught, strict=True))
    assert sum(model.name(faces[name][7:]).count(name) for name in models[:5]) >= 14
    assert model.name(faces["vw_golf3"]).count(None) >= 9


def test_a_site_that_has_taught_little_does_not_guess(data):
    faces = real_faces(data, 4)
    taught, untaught = list(faces)[:12], list(faces)[12:]
    lessons = [(face, name) for name in taught for face in faces[name][:2]]
    model = BagOfExpressions().fit(*zip(*lessons, strict=True))
    assert sum(model.name(faces[name][2:]).count(name) for name in taught) >= 20  # of 24
    assert sum(model.name(faces[name]).count(None) for name in untaught) >= 50  # of 52
