import subprocess
import sys
import threading
import time
from dataclasses import replace

import pytest
from filelock import FileLock

from tests import fleet
from tests.desk import cases_now
from vehicle_gui.domain.errors import CancelledError, UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.recipe import PRESETS
from vehicle_gui.services import registry, sightings
from vehicle_gui.services.analysis import analyse_file
from vehicle_gui.services.erasure import erase_plate
from vehicle_gui.services.make_model import (
    active,
    active_classifier,
    class_names,
    correct_label,
    relabel,
    schedule,
    top_three,
    train_if_due,
)
from vehicle_gui.services.make_model.evaluation import evaluation
from vehicle_gui.services.make_model.groups import look_alike_groups
from vehicle_gui.services.make_model.labels import label_sightings, rename
from vehicle_gui.services.make_model.retrain import retrain
from vehicle_gui.services.make_model.schedule import training_due
from vehicle_gui.vision.make_model.classifier import vehicle_id


def names(site, seen):
    return [one.make_model for one in sightings.by_ids(site, [one.id for one in seen.values()])]


def true_names(seen):
    return [fleet.NAMES[model] for model, _ in seen]


def label_some(site, seen, cars=3):
    for model in {model for model, _ in seen}:
        label_sightings(site, [seen[model, car].id for car in range(cars)], fleet.NAMES[model])


def findings(site, name):
    return {case.plate for case in cases_now(site) if name in case.reasons}


def test_a_registry_alone_teaches_and_a_wrong_row_does_not_vouch_for_itself(any_site):
    seen = fleet.traffic(any_site)
    fleet.register(any_site, seen, wrong={(0, 0): 2})
    train_if_due(any_site)
    assert names(any_site, seen) == true_names(seen)
    assert findings(any_site, "registry") == {fleet.plate(0, 0)}
    assert top_three(any_site, seen[0, 0].id)[0][0] == "Toyota Camry"
    assert class_names(any_site) == sorted(fleet.NAMES[:3])
    assert not training_due(any_site)

    registry.remove(any_site)
    train_if_due(any_site)
    assert set(names(any_site, seen)) == {None}
    assert not findings(any_site, "registry")


def test_a_model_with_one_plate_is_not_taught_and_not_accused(site):
    seen = fleet.traffic(site) | {(3, 0): fleet.drive(site, 3, 0)}
    fleet.register(site, seen)
    train_if_due(site)
    assert evaluation(site).names == ["Kia Rio", "Toyota Camry", "Toyota Yaris"]
    assert names(site, seen)[-1] is None
    assert not findings(site, "registry")


def test_a_plate_on_two_models_is_a_finding(site):
    seen = fleet.traffic(site)
    fleet.register(site, seen)
    fleet.drive(site, 2, 9, visit=1, wearing=fleet.plate(0, 0))
    train_if_due(site)
    assert findings(site, "make-model") == {fleet.plate(0, 0)}


def test_doubtful_reads_and_rears_teach_nothing(site):
    seen = fleet.traffic(site, models=2)
    for car in range(3):
        seen[2, car] = fleet.drive(site, 2, car, confidence=0.3)
        seen[3, car] = fleet.drive(site, 3, car, view="rear")
    fleet.register(site, seen)
    train_if_due(site)
    assert evaluation(site).names == fleet.NAMES[:2]


def test_a_registry_adopts_the_operators_name_for_a_model(site):
    seen = fleet.traffic(site)
    fleet.register(site, seen)
    correct_label(site, seen[2, 0].id, "kia_rio")
    train_if_due(site)
    assert evaluation(site).names == ["kia_rio", "Toyota Camry", "Toyota Yaris"]
    assert not findings(site, "registry")


def test_training_is_due_when_traffic_has_grown(site):
    fleet.register(site, [(model, car) for model in range(3) for car in range(12)])
    fleet.drive(site, 0, 0, visit=1)
    train_if_due(site)
    assert active_classifier(site) is None
    assert not training_due(site)
    fleet.traffic(site, cars=2)
    assert training_due(site)  # an untaught site does not wait long
    train_if_due(site)
    fleet.drive(site, 0, 5)
    assert not training_due(site)
    for car in range(30):
        fleet.drive(site, 1, car, visit=2)
    assert training_due(site)


def test_groups_are_named_and_the_rest_follows(any_site):
    seen = fleet.traffic(any_site) | {(0, 5): fleet.drive(any_site, 0, 5)}
    model_of = {one.id: model for (model, _), one in seen.items()}
    groups = look_alike_groups(any_site)
    assert [group.vehicles for group in groups] == [6, 5, 5]
    for group in groups:
        (model,) = {model_of[one.id] for one in group.sightings}
        kept = group.without([group.sightings[-1]])
        label_sightings(any_site, [one.id for one in kept.sightings], fleet.NAMES[model])
    assert sum(group.vehicles for group in look_alike_groups(any_site)) == 3
    train_if_due(any_site)
    assert names(any_site, seen) == true_names(seen)
    assert look_alike_groups(any_site) == []


def test_a_label_outlives_training_and_spellings_merge(site):
    seen = fleet.traffic(site)
    label_some(site, seen)
    correct_label(site, seen[0, 4].id, "  kia RIO ")
    correct_label(site, seen[1, 4].id, None)
    train_if_due(site)
    assert sightings.get(site, seen[0, 4].id).make_model == "Kia Rio"
    assert sightings.get(site, seen[1, 4].id).make_model is None
    with pytest.raises(UserError, match="no sighting 999"):
        correct_label(site, 999, "Kia Rio")


def test_models_are_merged_and_forgotten(any_site):
    seen = fleet.traffic(any_site, models=4)
    label_some(any_site, seen)
    rename(any_site, "Toyota Yaris", "toyota camry")
    rename(any_site, "Ford Focus", None)
    train_if_due(any_site)
    assert class_names(any_site) == ["Kia Rio", "Toyota Camry"]
    assert names(any_site, seen) == ["Toyota Camry"] * 10 + ["Kia Rio"] * 5 + [None] * 5


def test_relabelling_goes_newest_first_and_resumes(site, monkeypatch):
    monkeypatch.setattr(relabel, "BATCH", 2)
    seen = fleet.traffic(site)
    label_some(site, seen)
    train_if_due(site, relabel_at_most=1)
    assert (names(site, seen)[3], names(site, seen)[-1]) == (None, "Kia Rio")
    seen[1, 9] = fleet.drive(site, 1, 9)  # analysed before the new classifier was loaded
    train_if_due(site)
    assert names(site, seen) == true_names(seen)


def test_evaluation_leaves_out_all_faces_of_a_vehicle(site):
    seen = fleet.traffic(site)
    label_some(site, seen, cars=5)
    label_sightings(site, [fleet.drive(site, 3, 0, visit).id for visit in range(4)], "Ford Focus")
    train_if_due(site)
    measured = evaluation(site)
    lone, *others = measured.scores
    assert (lone.name, lone.vehicles, lone.faces, lone.right) == ("Ford Focus", 1, 4, 0)
    assert [score.right for score in others] == [1, 1, 1]
    assert measured.confusion[0].tolist() == [0, 0, 0, 0, 4]
    false, true = measured.roc(1)
    assert true[false == 0].max() == 1 and false[-1] == 1


def test_a_recipe_is_kept_and_a_cancelled_training_changes_nothing(site):
    seen = fleet.traffic(site)
    label_some(site, seen)
    recipe = replace(PRESETS["fast"], words=30)
    retrain(site, recipe=recipe)
    stages = []
    progress = Progress(lambda stage, *_: stages.append(stage), lambda: "Learning expressions" in stages)
    with pytest.raises(CancelledError):
        retrain(site, progress, PRESETS["default"])
    correct_label(site, seen[0, 4].id, "Toyota Camry")
    train_if_due(site)
    assert active_classifier(site).encoder.recipe == recipe


def test_an_erased_plate_leaves_the_model_files(site):
    seen = fleet.traffic(site)
    fleet.register(site, seen)
    train_if_due(site)
    erase_plate(site, fleet.plate(0, 0))
    (file,) = (name for name in site.models.names() if name.startswith("make-model"))
    vehicles = site.models.load(file)[0]["vehicles"]
    assert vehicle_id(fleet.plate(0, 1)) in vehicles
    assert vehicle_id(fleet.plate(0, 0)) not in vehicles


def test_a_release_with_other_features_trains_again(site, monkeypatch):
    seen = fleet.traffic(site)
    label_some(site, seen)
    train_if_due(site)
    for module in active, schedule:
        monkeypatch.setattr(module, "FEATURES", 0)
    assert active_classifier(site) is None
    train_if_due(site)
    assert active_classifier(site).names == ("Kia Rio", "Toyota Camry", "Toyota Yaris")


def test_a_picture_is_named_straight_after_such_an_upgrade(site, monkeypatch):
    label_some(site, fleet.traffic(site))
    train_if_due(site)
    for module in active, schedule:
        monkeypatch.setattr(module, "FEATURES", 0)
    picture = site.folder.parent / "face.jpg"
    picture.write_bytes(fleet.face(2, 9))
    begun = threading.Event()

    def a_training_that_is_cancelled():
        with FileLock(site.folder / "make-model.lock"):
            begun.set()
            time.sleep(0.3)

    threading.Thread(target=a_training_that_is_cancelled).start()
    begun.wait()
    assert analyse_file(site, picture, cropped=True).vehicles[0].make_model.name == "Kia Rio"


def test_an_untaught_site_loads_no_classifier_code(site):
    script = (
        "import sys; from vehicle_gui.services import make_model, site;"
        f"its = site.open_site({str(site.folder)!r}); make_model.train_if_due(its);"
        "assert make_model.active_classifier(its) is None; assert 'cv2' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
