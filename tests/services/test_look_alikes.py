import pytest

from tests.desk import visit
from tests.factories import add_sighting, add_traffic, at, plate_name
from vehicle_gui.domain.errors import UserError
from vehicle_gui.services import look_alikes
from vehicle_gui.store import face_codes, passages


@pytest.fixture(autouse=True)
def _small_index(monkeypatch):
    """A few dozen sightings then fill several blocks, and only their codes bring them onto the shortlist."""
    monkeypatch.setattr(face_codes, "BLOCK", 16)
    monkeypatch.setattr(look_alikes, "SHORTLIST", 8)


def test_a_cloners_own_plate_comes_first(any_site):
    add_traffic(any_site, plates=20, visits=2)
    look_alikes.index_new_faces(any_site)
    clone, *_ = visit(any_site, [13] * 10, plate_name(0), day=5, keep=False)
    for seconds in range(2):
        add_sighting(any_site, None, 13, at(24 * 20, seconds=seconds))
    add_sighting(any_site, "MISREAD", 13, clone.time, confidence=0.5)
    visit(any_site, [13], "REAR123", day=21, view="rear")
    found = look_alikes.of_sighting(any_site, clone.id)
    assert {one.sighting.plate for one in found if one.same} == {plate_name(13), None}
    assert [one.same for one in found[:3]] == [True, True, False]
    assert plate_name(0) not in {one.sighting.plate for one in found}


def test_a_forgotten_sighting_leaves_no_code(site):
    seen = add_traffic(site, plates=10, visits=2)
    look_alikes.index_new_faces(site)
    with site.db.write() as c:
        passages.forget(c, [seen[3].id])
        left = [found for ids, _ in face_codes.blocks(c, look_alikes._coder()) for found in ids]
    assert sorted(left) == [one.id for one in seen if one is not seen[3]]


def test_codes_of_another_release_are_made_again(site, monkeypatch):
    first, second = visit(site, [1]) + visit(site, [1], "XY99ZZZ", day=1)
    look_alikes.index_new_faces(site)
    monkeypatch.setattr(look_alikes, "_coder", lambda: "next release")
    assert [one.sighting.id for one in look_alikes.of_sighting(site, first.id)] == [second.id]


def test_an_unknown_sighting_is_named(site):
    with pytest.raises(UserError, match="Sighting 5 is not stored"):
        look_alikes.of_sighting(site, 5)
