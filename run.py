"""Runs vehicle-gui from a checkout, installing it into .venv first when needed.

python run.py demo          build the sample site and open it
python run.py test [ARGS]   run the tests; ARGS go to pytest
python run.py app           build the self-contained app, into dist/vehicle-gui
python run.py install       only install
python run.py [COMMAND]     any vehicle-gui command; with none, the window
"""

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed-from.txt"

# What Qt's wheels expect of a Linux system, and the Debian package that has each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def say(text):
    print(text, file=sys.stderr, flush=True)


def succeeds(*words):
    """Installers write to standard error, so that a command's --json output stays clean."""
    return subprocess.call([str(word) for word in words], cwd=ROOT, stdout=sys.stderr) == 0


def loads(library):
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages():
    missing = [package for library, package in QT_LIBRARIES.items() if not loads(library)]
    if not STAMP.exists() and not importlib.util.find_spec("ensurepip"):
        missing.append(f"python3.{sys.version_info.minor}-venv")
    if missing and not apt_installs(missing):
        # Not a reason to stop: the commands work without Qt's libraries.
        say("Some system packages are missing. On Debian or Ubuntu, this installs them:")
        say("    sudo apt-get install " + " ".join(missing))


def apt_installs(packages):
    if os.geteuid() != 0 or not shutil.which("apt-get"):
        return False
    say("Installing system packages: " + " ".join(packages))
    apt = "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"
    succeeds(*apt, "update")  # one dead source fails this, and seldom the install
    return succeeds(*apt, "install", "--no-install-recommends", *packages)


def pip_install(extra):
    # The pinned releases have no wheels for later Pythons.
    pins = ["--constraint", "constraints.txt"] if sys.version_info < (3, 15) else []
    pip = PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"
    if not succeeds(*pip, *pins, "--editable", f".[{extra}]"):
        sys.exit("The install failed; pip's message is above.")


def install():
    """Does nothing when .venv was made here from today's list of dependencies."""
    lists = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    wanted = hashlib.sha256(lists + os.fsencode(ROOT)).hexdigest()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted:
        return
    say(f"Installing into {VENV}. This takes a few minutes, once.")
    if not succeeds(sys.executable, "-m", "venv", VENV):
        sys.exit(f"{VENV} could not be made.")
    pip_install("test")
    # pip compiles the libraries, but not a checkout; where Python may not, every start would pay for it.
    succeeds(PYTHON, "-m", "compileall", "-q", "vehicle_gui")
    STAMP.write_text(wanted)


def main(words):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("vehicle-gui needs Python 3.11 or later.")
    if sys.platform == "linux":
        install_system_packages()
    install()
    if words == ["install"]:
        return 0
    if words == ["app"]:
        pip_install("app")
        return int(not succeeds(PYTHON, "-m", "PyInstaller", "--noconfirm", "packaging/vehicle-gui.spec"))
    if words[:1] == ["test"]:
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *words[1:]]
    else:
        command = [str(PYTHON.with_name("vehicle-gui" + PYTHON.suffix)), *words]
    if os.name == "nt":  # has no exec that keeps the console and the exit status
        return subprocess.call(command)
    os.execv(command[0], command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
