"""Installs the project into a fresh environment outside the checkout, and runs its demo there.

python packaging/try_install.py wheel   from a wheel built from the working tree
python packaging/try_install.py git     from the last commit, through a git URL
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PIP = sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"


def build_wheel(scratch):
    # From a copy, since setuptools packs whatever an earlier build left in build/.
    source = scratch / "source"
    made = shutil.ignore_patterns(".*", "__pycache__", "build", "dist", "*.egg-info")
    shutil.copytree(ROOT, source, ignore=made)
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", scratch, source], check=True)
    return next(scratch.glob("*.whl"))


def install(requirement, environment):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    options = "--no-compile", "--constraint", ROOT / "constraints.txt"
    subprocess.run([*PIP, "--python", environment, "install", *options, requirement], check=True)
    return environment / ("Scripts" if os.name == "nt" else "bin") / "vehicle-gui"


def try_demo(command, scratch):
    def run(*words):
        words = [command, *words, "--site", scratch / "site"]
        return subprocess.run(words, cwd=scratch, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

    cases = [json.loads(line) for line in run("demo", "--json").splitlines()]
    if not cases:
        sys.exit("The demo opened no case.")
    run("report", str(cases[0]["id"]), "case.pdf")  # needs Qt and the report's template
    run("doctor")
    return len(cases)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", choices=["wheel", "git"])
    source = parser.parse_args().source
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        requirement = build_wheel(scratch) if source == "wheel" else f"git+{ROOT.as_uri()}"
        count = try_demo(install(requirement, scratch / "environment"), scratch)
    print(f"Installed from {source}: the demo opened {count} cases.")


if __name__ == "__main__":
    main()
