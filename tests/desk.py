"""Made-up plates with a history, for the tests of cases."""

from dataclasses import replace

from tests.factories import add_sighting, at
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.services.cases import open_cases, update_cases
from vehicle_gui.services.evidence import case_evidence
from vehicle_gui.services.sentences import sentences

PLATE = "AB12CDE"


def visit(site, vehicles, plate=PLATE, day=0, **options):
    """One passage a day for each vehicle in turn."""
    return [add_sighting(site, plate, one, at(24 * (day + n)), **options) for n, one in enumerate(vehicles)]


def cases_now(site):
    update_cases(site)
    return open_cases(site)


def cloned(site, plate=PLATE, **options):
    """The case of a plate worn three times by vehicle 1 and then by vehicle 2."""
    visit(site, [1, 1, 1, 2], plate, **options)
    (case,) = (case for case in cases_now(site) if plate_key(case.plate) == plate_key(plate))
    return case


def grouping(site, case):
    return [stop.vehicle for stop in case_evidence(site, case.id).timeline]


def said(site, case):
    """The case's sentences, by topic."""
    return {sentence.topic: sentence.text for sentence in sentences(case_evidence(site, case.id))}


def moved(detection, by):
    """The same vehicle, further to the right."""
    return replace(
        detection,
        box=detection.box._replace(x=detection.box.x + by),
        plate_corners=tuple((x + by, y) for x, y in detection.plate_corners),
    )
