"""run.py, with the installers that it calls replaced by a list of their command lines."""

import os
import sys

import pytest

import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the launcher's Linux side")


class Started(Exception):
    """The launcher handed over to this command."""


@pytest.fixture
def calls(monkeypatch, tmp_path):
    """A checkout with no .venv, on a machine that lacks no library."""
    made = []

    def call(words, **_):
        made.append(" ".join(words))
        if words[1:3] == ["-m", "venv"]:
            run.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            run.PYTHON.touch()
        return int(any(word in made[-1] for word in os.environ.get("FAILING", "").split()))

    def start(_, words):
        raise Started(words)

    for name in "pyproject.toml", "constraints.txt":
        (tmp_path / name).write_text("first")
    for name in "VENV", "PYTHON", "STAMP":
        monkeypatch.setattr(run, name, tmp_path / getattr(run, name).relative_to(run.ROOT))
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "loads", lambda library: True)
    monkeypatch.setattr(run.subprocess, "call", call)
    monkeypatch.setattr(run.shutil, "which", lambda program: program)
    monkeypatch.setattr(os, "execv", start)
    monkeypatch.chdir(tmp_path)
    return made


def launch(*words):
    with pytest.raises(Started) as started:
        run.main(list(words))
    return started.value.args[0]


def installs(calls):
    return sum("pip install" in call for call in calls)


def test_installs_once_and_again_when_the_dependencies_change(calls):
    assert launch("demo", "--json") == [str(run.VENV / "bin" / "vehicle-gui"), "demo", "--json"]
    assert launch("test", "-q") == [str(run.PYTHON), "-m", "pytest", "-q"]
    assert installs(calls) == 1
    (run.ROOT / "constraints.txt").write_text("second")
    launch("demo")
    assert installs(calls) == 2


def test_a_failed_install_is_tried_again(calls, monkeypatch):
    monkeypatch.setenv("FAILING", "--editable")
    with pytest.raises(SystemExit, match="install failed"):
        run.main(["demo"])
    monkeypatch.delenv("FAILING")
    launch("demo")
    assert installs(calls) == 2


@pytest.mark.parametrize(
    ("user", "failing", "tries_apt", "prints_line"),
    [(0, "", True, False), (0, "apt-get", True, True), (1000, "", False, True)],
    ids=["root", "root without apt sources", "another user"],
)
def test_a_missing_library_never_stops_the_command(
    calls, monkeypatch, capsys, user, failing, tries_apt, prints_line
):
    monkeypatch.setattr(run, "loads", lambda library: library != "libxcb-cursor.so.0")
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setenv("FAILING", failing)
    launch("demo")
    assert any(call.endswith("--no-install-recommends libxcb-cursor0") for call in calls) == tries_apt
    assert ("sudo apt-get install libxcb-cursor0\n" in capsys.readouterr().err) == prints_line
