"""Made-up traffic whose plates differ in how alike their visits look, for the tests of tuning."""

from tests.factories import add_sighting, at, plate_name
from vehicle_gui.domain.verifier import HogSettings, Parameters
from vehicle_gui.services.cases import open_cases, update_cases

PLATES, CLONES = 24, 2
QUICK = Parameters(r=6)
SMALL_HOG = HogSettings(size=64, block=32, overlap=16, orientations=4)


def add_site(site, plates=PLATES):
    """Each plate passes `gate` twice by day and `yard` once by night. The first ones are then cloned."""
    with site.db.write(durable=False):
        for n in range(plates):
            visits = [(0, "gate", n), (24, "gate", n), (62, "yard", n)] + [(72, "gate", 900 + n)] * (
                n < CLONES
            )
            for hours, camera, vehicle in visits:
                time, noise = at(hours, minutes=5 * n), 0.03 + 0.004 * n
                add_sighting(site, plate_name(n), vehicle, time, camera=camera, noise=noise, keep=False)
    update_cases(site)


def flagged(site):
    return {case.plate for case in open_cases(site)}


def middle_gap(measurement):
    """A threshold that flags half of the repeat plates, well clear of any one of them."""
    gaps = measurement.plates_flagged.scores
    return float(gaps[len(gaps) // 2 - 1 : len(gaps) // 2 + 1].mean())
