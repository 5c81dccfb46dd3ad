"""Collects the licences of everything that the self-contained app carries."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

RULE = "=" * 78
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def third_party_notices(bundled_files):
    """`bundled_files` are the paths from which PyInstaller took modules, libraries and data."""
    bundled = {str(Path(path)) for path in bundled_files if path}
    sections = [(Path(__file__).parent / "notices-preface.txt").read_text(encoding="utf-8")]
    python = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    sections.append(_section(f"Python {sys.version.split()[0]}", python))
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        files = [Path(package.locate_file(file)) for file in package.files or ()]
        if package.name != "vehicle-gui" and not bundled.isdisjoint(map(str, files)):
            terms = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
            licences = [file for file in files if LICENCE_FILE.search(file.name) and ".py" not in file.suffix]
            sections.append(_section(f"{package.name} {package.version}\n{terms}", licences))
    for name in _debian_packages(bundled):
        sections.append(_section(f"{name} (Debian)", [Path("/usr/share/doc", name, "copyright")]))
    # Debian's notices refer to these by name, and Qt's wheels come without their text.
    for name in ("Apache-2.0", "LGPL-2.1", "LGPL-3", "GPL-3"):
        sections.append(_section(name, [Path("/usr/share/common-licenses", name)]))
    return "\n".join(sections)


def _section(title, files):
    texts = [file.read_text(encoding="utf-8", errors="replace") for file in files if file.is_file()]
    return "\n".join([RULE, title.strip(), RULE, *texts])


def _debian_packages(bundled):
    libraries = [f"*/{Path(path).name}" for path in bundled if path.startswith(("/lib/", "/usr/lib/"))]
    if not libraries or not shutil.which("dpkg-query"):
        return []
    found = subprocess.run(["dpkg-query", "--search", *libraries], capture_output=True, text=True)
    return sorted({line.split(":")[0] for line in found.stdout.splitlines() if " " not in line.split(":")[0]})
