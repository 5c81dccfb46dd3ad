from collections import defaultdict
from datetime import timedelta
from itertools import pairwise

import numpy as np
import pytest

from vehicle_gui.demo.drawing.scene import random_scene
from vehicle_gui.demo.traffic import plan_traffic
from vehicle_gui.rules.travel import distance_km


def planted(traffic, finding):
    return {plate for plate, reason in traffic.planted.items() if reason == finding}


def test_drawing_and_traffic_follow_their_seeds():
    assert plan_traffic() == plan_traffic()
    assert np.array_equal(random_scene(3).image, random_scene(3).image)


@pytest.mark.parametrize("seed", range(5))
def test_the_only_frauds_are_the_planted_ones(seed):
    traffic, seen = plan_traffic(seed), defaultdict(list)
    for shot in traffic.shots:
        for car in shot.cars:
            seen[car.plate].append((shot, car))

    def too_fast(a, b):
        return distance_km(a.camera.position, b.camera.position) > 100 * (b.after - a.after) / timedelta(
            hours=1
        )

    worn_twice = {plate for plate, visits in seen.items() if len({car for _, car in visits}) > 1}
    hasty = {
        plate for plate, visits in seen.items() if any(too_fast(a, b) for (a, _), (b, _) in pairwise(visits))
    }
    misregistered = {car.plate for car in traffic.registered if car != seen[car.plate][0][1]}
    assert worn_twice == planted(traffic, "appearance")
    assert hasty == planted(traffic, "travel")
    assert misregistered == planted(traffic, "registry")
