from dataclasses import replace

from tests import factories
from vehicle_gui.domain.geometry import Box
from vehicle_gui.domain.plates import PlateRead
from vehicle_gui.vision.tracking import BEST_STILLS, Tracker, vote

BASE = factories.make_vehicle()


def read(text, confidence=0.99, partial=False):
    return PlateRead(text, (confidence,) * len(text), partial)


def car(plate, x=0, size=200, confidence=0.99):
    box = Box(x, 0, size, size)
    found = replace(BASE.detection, box=box, face_box=box)
    return replace(BASE, detection=found, plate=plate and read(plate, confidence))


def tracked(stills):
    """The chosen (still, plate) pairs, of stills that are a fifth of a second apart."""
    tracker = Tracker()
    chosen = [
        one for n, cars in enumerate(stills) for one in tracker.add([n], n / 5, cars)
    ] + tracker.finish()
    assert len({n for (n,), _ in chosen}) == len(chosen)
    return sorted((n, one.plate and one.plate.text) for (n,), vehicles in chosen for one in vehicles)


def test_the_vote_mends_a_different_character_in_each_read():
    reads = [read(text, 0.9) for text in ("XB12CDE", "AX12CDE", "ABX2CDE", "AB12CDX", "AB12CXE", "AB1XCDE")]
    voted = vote([*reads, read("AB12", partial=True), read("AB12CDEF", 0.9)])
    assert (voted.text, voted.doubtful) == ("AB12CDE", False)


def test_a_split_vote_is_doubtful_and_many_weak_reads_stay_weak():
    assert vote([read("AB12CDE"), read("AB12CDF")] * 3).doubtful
    assert vote([read("AB12CDE", 0.6)] * 30).doubtful
    assert vote([read("AB12CDE")] + [read("AB12CDF", 0.4)] * 10).text == "AB12CDE"


def test_an_oncoming_car_gives_its_nearest_stills_with_the_voted_plate():
    stills = [
        [car(None if n < 5 else "AB12CDF" if n == 19 else "AB12CDE", size=100 + 10 * n)] for n in range(20)
    ]
    assert tracked(stills) == [(17, "AB12CDE"), (18, "AB12CDE"), (19, "AB12CDE")]


def test_the_next_car_in_a_queue_keeps_its_own_plate():
    plates = [plate for _, plate in tracked([[car("AB12CDE")]] * 10 + [[car("XY34FGH")]] * 4)]
    assert plates == ["AB12CDE"] * BEST_STILLS + ["XY34FGH"] * BEST_STILLS


def test_an_unread_car_never_gets_the_plate_of_the_one_before():
    assert tracked([[car("AB12CDE")]] + [[car(None, size=220)]] * 10) == [(0, "AB12CDE")]


def test_a_parked_car_is_one_track_while_twenty_pass():
    passing = [factories.plate_name(n * 400) for n in range(20)]
    stills = [
        [car("PK11ARK"), *([car(plate, 150 + 40 * step)] if step < 5 else [])]
        for plate in passing
        for step in range(20)
    ]
    assert sorted(plate for _, plate in tracked(stills)) == sorted(["PK11ARK", *passing] * BEST_STILLS)


def test_a_passing_car_without_a_plate_is_kept():
    assert tracked([[car(None, 30 * n)] for n in range(5)]) == [(0, None)]


def test_flickers_weak_detections_and_a_booth_that_looks_like_a_lorry_are_dropped():
    def weak(one):
        return replace(one, detection=replace(one.detection, confidence=0.55))

    assert tracked([[car(None)], [car(None, 100)], []]) == []
    assert tracked([[weak(car(None, 30 * n))] for n in range(20)]) == []
    assert tracked([[car(None, n % 3)] for n in range(50)]) == []
    assert tracked([[weak(car("AB12"))]]) == []


def test_wild_reads_from_afar_make_no_second_vehicle():
    reads = ["XB72CD3"] * 2 + ["AB12CDE"] * 8
    stills = [[car(text, size=100 + 10 * n)] for n, text in enumerate(reads)]
    assert tracked(stills) == [(n, "AB12CDE") for n in (7, 8, 9)]
