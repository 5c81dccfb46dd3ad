import csv
from itertools import pairwise

import numpy as np
import pytest

from tests.factories import add_frame, add_sighting, at, make_vehicle, plate_name
from tests.tuning import QUICK, SMALL_HOG, add_site
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.verifier import Parameters, Target
from vehicle_gui.services.calibrate import calibrate
from vehicle_gui.services.candidates import shipped_verifier
from vehicle_gui.services.cases import open_cases
from vehicle_gui.services.heatmaps import heat_between, key_regions, pair_heat
from vehicle_gui.services.tuning import apply
from vehicle_gui.services.tuning.study import site_study
from vehicle_gui.vision import heat
from vehicle_gui.vision.face import Face, plate_alignment, warp_face
from vehicle_gui.vision.images import decode, jpeg
from vehicle_gui.vision.signature import describe

# Rows and columns of a face.
LEFT_LAMP, RIGHT_LAMP = np.s_[15:75, 0:64], np.s_[15:75, 192:256]
GRILLE, BONNET, ROAD = np.s_[50:90, 80:176], np.s_[0:20, 80:176], np.s_[148:160, :]


@pytest.fixture(scope="module")
def faces(data):
    """Whole faces of `gate` by plate, one to a visit. Cut by the labels, so that no detector has a say."""
    found = {}
    for row in csv.DictReader((data / "gate/labels.csv").read_text().splitlines()):
        x, y, w, h = (int(row[name]) for name in "xywh")
        visits = found.setdefault(row["plate"], {})
        if (
            row["split"] == "train"
            and y > 1.7 * w
            and w > 2 * h
            and len(visits) < 2
            and row["visit"] not in visits
        ):
            corners = (x, y), (x + w, y), (x + w, y + h), (x, y + h)
            frame = decode((data / "gate" / row["file"]).read_bytes())
            visits[row["visit"]] = warp_face(frame, plate_alignment(corners), corners).image
    return {plate: list(visits.values()) for plate, visits in found.items() if visits}


def heat_of(a, b):
    shipped = shipped_verifier()
    found = heat_between(shipped.general, describe(Face(a, 1)), describe(Face(b, 1)), shipped.threshold).heat
    return np.kron(found, np.ones((4, 4)))


@pytest.mark.parametrize("lamp, other", [(LEFT_LAMP, RIGHT_LAMP), (RIGHT_LAMP, LEFT_LAMP)])
def test_the_heat_is_on_the_lamp_that_was_altered(faces, lamp, other):
    cars, there = [visits[0] for visits in faces.values()][:12], []
    for face, donor in zip(cars, cars[1:] + cars[:1], strict=True):
        altered = face.copy()
        altered[lamp] = donor[other][::-1]
        found = heat_of(face, altered)
        there.append(0.15 < found[lamp].max() == found.max() > 3 * found[other].max())
    assert np.mean(there) >= 0.8


def test_one_vehicle_stays_cooler_than_two(faces):
    seen_twice = [visits for visits in faces.values() if len(visits) == 2][:10]
    assert heat_of(seen_twice[0][0], seen_twice[0][0]).max() == 0
    same = [heat_of(*visits).mean() for visits in seen_twice]
    different = [heat_of(a[0], b[0]).mean() for a, b in pairwise(seen_twice)]
    assert np.median(same) < np.median(different) / 1.5


def test_the_key_regions_are_the_grille_and_then_the_lamps(site, faces):
    with site.db.write(durable=False):
        for n, visits in enumerate(faces.values()):
            for day, face in enumerate(visits):
                vehicle = make_vehicle(plate_name(n), signature=describe(Face(face, 1)), face_jpeg=jpeg(face))
                add_frame(site, [vehicle], at(24 * day, minutes=5 * n), keep=False)
    calibrate(site)
    found = key_regions(site).heat
    assert found[GRILLE].mean() > max(0.5, 2 * found[ROAD].mean())
    # Glare changes lamps from visit to visit, so only their outline towards the grille tells.
    assert min(found[LEFT_LAMP].max(), found[RIGHT_LAMP].max()) > 0.2 > found[BONNET].max()


def test_the_features_shares_add_up_to_the_disagreement():
    whitening = shipped_verifier().general.maps["wnmf"]
    first, second = np.random.default_rng(0).random((2, 5, 800))
    cosines = (whitening.transform(first) * whitening.transform(second)).sum(1)
    assert heat.shares(whitening, first, second).sum(1) == pytest.approx(1 - cosines, abs=1e-4)


def test_the_parts_add_up_to_the_score_that_the_cases_model_gives(site):
    add_site(site)
    apply.apply(site, Target(), site_study(site).retrain(QUICK).verifier)
    case, active = open_cases(site)[0], site_study(site).active
    with site.db.read() as c:
        a, b = active.signatures(c, case.sightings[:2]).values()
    parts = pair_heat(site, *case.sightings[:2]).parts
    assert parts.keys() == {"wnmf", "colour", "network"}
    assert sum(parts.values()) == pytest.approx(
        active.for_plate(plate_key(case.plate)).scores([a], [b]).item(), abs=1e-4
    )
    with pytest.raises(UserError, match="9999"):
        pair_heat(site, case.sightings[0], 9999)


def test_bases_are_ranked_and_follow_the_verifiers_own_hog(site):
    assert key_regions(site) is None
    add_sighting(site)
    assert key_regions(site) is None
    add_site(site)
    apply.apply(site, Target(), site_study(site).retrain(Parameters(r=6, hog=SMALL_HOG)).verifier)
    regions = key_regions(site)
    shares = [basis.share for basis in regions.bases]
    assert regions.fitted == 6 and shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1)
    assert all(len({one.plate for one in basis.users}) == len(basis.users) == 12 for basis in regions.bases)
    assert regions.loss_curve[-1] < regions.loss_curve[0]
