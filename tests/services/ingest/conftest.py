import pytest

from tests import factories
from tests.uploads import pretend_analysis
from vehicle_gui.services import analysis


@pytest.fixture
def analysed(monkeypatch):
    """Stands in for the networks, and lists the pictures that they were given."""
    given = []

    def analyse(data, *others):
        given.append(data)
        return pretend_analysis(data, *others)

    monkeypatch.setattr(analysis, "analyse", analyse)
    return given


@pytest.fixture
def camera(site, analysed):
    return factories.add_camera(site)
