"""Fixtures that every layer's tests share."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests import postgres
from vehicle_gui.services.site import open_site
from vehicle_gui.store import location


def need(what):
    """Skips a test for want of something that CI must have."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(autouse=True)
def _away_from_the_users_site(monkeypatch, tmp_path_factory):
    monkeypatch.delenv("VEHICLE_GUI_SITE", raising=False)
    monkeypatch.delenv("VEHICLE_GUI_OPERATOR", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.getbasetemp() / "user-data"))


@pytest.fixture(scope="session")
def data():
    """The folder of real photographs."""
    folder = os.environ.get("VEHICLE_GUI_DATA")
    if not folder:
        need("photographs: set VEHICLE_GUI_DATA")
    return Path(folder)


@pytest.fixture
def site(tmp_path):
    with open_site(tmp_path / "site", operator="tester") as opened:
        yield opened


@pytest.fixture(scope="session")
def postgres_server():
    """The address of a server on which tests may create databases."""
    pytest.importorskip("psycopg")
    if address := os.environ.get("VEHICLE_GUI_TEST_POSTGRES"):
        yield address
        return
    if not postgres.programs():
        need("PostgreSQL: install it, or set VEHICLE_GUI_TEST_POSTGRES")
    with postgres.throwaway_server() as address:
        yield address


@pytest.fixture
def postgres_address(postgres_server, monkeypatch):
    """An empty database."""
    with postgres.throwaway_database(postgres_server) as url:
        if url.password:
            monkeypatch.setenv("PGPASSWORD", url.password)
        yield url.render_as_string(hide_password=False)


@pytest.fixture(params=["sqlite", "postgresql"])
def any_site(request, tmp_path):
    """A fresh site, on each database in turn. `run_cli` uses it too."""
    folder = tmp_path / "site"
    if request.param == "postgresql":
        folder.mkdir(mode=0o700)
        location.point_to(folder, location.server(request.getfixturevalue("postgres_address")))
    with open_site(folder, operator="tester") as opened:
        yield opened


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run_cli(tmp_path, monkeypatch, capsys):
    """`run_cli("sightings", "--json").rows`, in this process, on the folder of the `site` fixture."""
    from vehicle_gui.cli.app import run

    monkeypatch.setenv("VEHICLE_GUI_SITE", str(tmp_path / "site"))

    def run_words(*words, code=0):
        capsys.readouterr()
        outcome = Outcome(run([str(word) for word in words]), *capsys.readouterr())
        assert code in (None, outcome.code), outcome
        return outcome

    return run_words


@pytest.fixture
def nearly_full_disk(monkeypatch):
    """Every disk reports 50 MB free of 100 GB."""
    report = SimpleNamespace(total=10**11, free=5 * 10**7)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: report)
    return report
