"""Fits `open_set.PRIOR`: what a site's confidence in a make and model starts from.

    python -m training.naming_prior

Small sites are drawn from the train rows of `fronts` and `gate`, and each names all the vehicles it lacks.
"""

from collections import defaultdict
from random import Random

import numpy as np

from training.faces import train_faces
from training.photographs import data_folder, registry_rows
from vehicle_gui.domain.recipe import Recipe
from vehicle_gui.learn.boe.logistic import fit_logistic
from vehicle_gui.learn.boe.open_set import PRIOR, UNTAUGHT_SHARES, best_evidence
from vehicle_gui.vision.images import jpeg
from vehicle_gui.vision.make_model.training import Lesson, train

SITES = 60  # from each set
UNTAUGHT = max(UNTAUGHT_SHARES.values())  # the prior counts most on the smallest sites

Fleet = dict[str, list[list[Lesson]]]  # by model, each vehicle's faces


def fleets() -> list[Fleet]:
    registry = {
        row["plate"]: f"{row['make']} {row['model']}" for row in registry_rows(data_folder() / "gate")
    }
    vehicles, found = defaultdict(list), {"fronts": defaultdict(list), "gate": defaultdict(list)}
    for face in train_faces():
        if face.collection in found:
            vehicles[face.collection, face.make_model or registry[face.plate], face.plate].append(face)
    for number, ((collection, name, _), faces) in enumerate(vehicles.items()):
        found[collection][name].append([Lesson(jpeg(face.cut.image), name, number) for face in faces])
    return list(found.values())


def answers(fleet: Fleet, dice: Random) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Of one drawn site: the evidence for each face's best name, whether it is right, and its weight."""
    most = dice.choice((1, 2, 3, 5, 8, 25))
    names = dice.sample([name for name, its in fleet.items() if len(its) > 1], dice.choice((2, 3, 5, 8, 13)))
    taught = [one for name in names for one in dice.sample(fleet[name], min(most, len(fleet[name]) - 1))]
    classifier = train([lesson for one in taught for lesson in one], Recipe()).classifier
    asked = [
        (lesson, 1 / len(one)) for its in fleet.values() for one in its if one not in taught for lesson in one
    ]
    rows = np.stack([classifier.encode(lesson.jpeg) for lesson, _ in asked])
    evidence, best = best_evidence(classifier.models.evidence(rows))
    truth, weights = np.array([lesson.name for lesson, _ in asked]), np.array([weight for _, weight in asked])
    known = np.isin(truth, names)
    weights *= np.where(known, (1 - UNTAUGHT) / weights[known].sum(), UNTAUGHT / weights[~known].sum())
    return evidence, np.array(classifier.names)[best] == truth, weights


def coefficients(fleet: Fleet) -> np.ndarray:
    sites = [answers(fleet, Random(seed)) for seed in range(SITES)]
    evidence, right, weights = map(np.concatenate, zip(*sites, strict=True))
    return fit_logistic(evidence, right.astype(float), 20 * weights, 0 * PRIOR, np.full_like(PRIOR, 100))


if __name__ == "__main__":
    # One fit to both sets would be flatter than suits either, and so name more strangers.
    print(np.mean([coefficients(fleet) for fleet in fleets()], axis=0).round(1).tolist())
