from dataclasses import replace

import pytest

from tests.factories import DETECTION, START, at
from vehicle_gui.domain.cases import Passage
from vehicle_gui.domain.registry import RegistryEntry
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.rules.make_model import make_model_findings
from vehicle_gui.rules.registry import agrees, registry_findings

CAMRY = RegistryEntry(
    "Toyota", "Camry", "grey", START, frozenset({"Toyota Camry"}), frozenset({"Kia Rio"}), 5
)
SEEN = Sighting(
    *(1, 1, "", "", 1, "gate", START, "name", False, False, 0.5, DETECTION, 1, "AB12CDE", None, None),
    doubtful=False,
    colour="silver",
    colour_confidence=0.99,
    quality=0.9,
    make_model="Toyota Camry",
    make_model_confidence=0.99,
    passage_id=1,
)
RIO = {"make_model": "Kia Rio"}
WEAK_GROUNDS = [
    {"make_model": None},
    {"make_model_confidence": 0.6},
    {"doubtful": True},
    {"quality": 0.1},
    {"detection": replace(DETECTION, view="rear")},
]


def passages(*changes):
    seen = [replace(SEEN, id=n, time=at(n), **change) for n, change in enumerate(changes)]
    return [Passage(one.id, one, one.time, one.time, 1, one.doubtful) for one in seen]


def test_another_model_is_a_finding_that_dates_the_registry():
    (finding,) = registry_findings(passages(RIO), CAMRY)
    assert finding.text == (
        "The vehicle was recognised as Kia Rio (99% sure), but the registry imported on 14 Mar 2026 says"
        " Toyota Camry, grey."
    )
    assert [agrees(passages(one), CAMRY) for one in (RIO, {}, {"doubtful": True})] == [False, True, None]


@pytest.mark.parametrize("weak", WEAK_GROUNDS)
def test_weak_grounds_give_no_finding(weak):
    assert registry_findings(passages(RIO | weak), CAMRY) == []
    assert make_model_findings(passages({}, RIO | weak)) == []


def test_a_barely_taught_model_takes_more_to_contradict():
    seen = passages(RIO | {"make_model_confidence": 0.85})
    assert [bool(registry_findings(seen, replace(CAMRY, vehicles=n))) for n in (5, 2, 0)] == [
        True,
        False,
        False,
    ]


def test_a_less_sure_name_needs_a_second_passage():
    unsure = RIO | {"make_model_confidence": 0.6}
    assert [len(registry_findings(passages(*[unsure] * count), CAMRY)) for count in (1, 2)] == [0, 1]


def test_one_slip_among_a_commuters_passages_is_no_finding():
    seen = passages(*[{}] * 9, RIO)
    assert registry_findings(seen, CAMRY) + make_model_findings(seen) == []


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({"colour": "red"}, True),
        ({"colour": "silver"}, False),
        ({"colour": "white"}, False),
        ({"colour": "red", "colour_confidence": 0.6}, False),
        ({"colour": "red", "infrared": True}, False),
    ],
)
def test_only_a_plainly_other_colour_contradicts_grey(change, found):
    assert bool(registry_findings(passages(change), CAMRY)) == found


def test_two_models_are_a_finding_but_two_generations_are_not():
    (finding,) = make_model_findings(passages({}, RIO))
    assert finding.text == "The plate was on two models: Toyota Camry (99% sure) and Kia Rio (99% sure)."
    assert (
        make_model_findings(passages({}, {"make_model": "toyota_camry_2012"}, {"make_model": "Toyota"})) == []
    )
