"""PyInstaller's recipe for the self-contained app, on every platform. `python run.py app` runs it."""

import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(SPECPATH)
ROOT = HERE.parent
sys.path[:0] = str(ROOT), str(HERE)

from notices import third_party_notices

# Optional imports of our libraries that would bring in tools, peers or GPL code (readline).
LEFT_OUT = """
    IPython OpenGL PyQt5 PyQt6 _pytest dask distributed hypothesis matplotlib mypy openpyxl pandas pytest
    rapidocr readline requests setuptools tkinter torch tornado yaml
""".split()


def as_files(folder, target):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return [(str(path), str(target / path.parent.relative_to(folder))) for path in found]


def draw_icon(path):
    reader = QImageReader(str(ROOT / "resources" / "icon.svg"))
    reader.setScaledSize(QSize(256, 256))
    if not reader.read().save(str(path)):
        sys.exit(f"The icon could not be drawn: {reader.errorString()}")
    return path


icon = draw_icon(Path(workpath, "vehicle-gui.png"))
migrations = Path("vehicle_gui", "store", "migrations")  # Alembic reads these as files
found = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    hiddenimports=collect_submodules("vehicle_gui"),
    datas=as_files(ROOT / "resources", Path("vehicle_gui", "resources"))
    + as_files(ROOT / migrations, migrations)
    + copy_metadata("vehicle-gui"),
    hookspath=[str(HERE / "hooks")],
    excludes=LEFT_OUT,
)
program = EXE(
    PYZ(found.pure),
    found.scripts,
    exclude_binaries=True,
    name="vehicle-gui",
    # One program serves the terminal and the icon. From the icon, Windows' console stays hidden.
    **({"icon": str(icon), "hide_console": "hide-early"} if sys.platform == "win32" else {}),
)
app = Path(COLLECT(program, found.binaries, found.datas, name="vehicle-gui").name)

notices = third_party_notices(source for _, source, _ in [*found.pure, *found.binaries, *found.datas])
(app / "THIRD-PARTY-NOTICES.txt").write_text(notices, encoding="utf-8")
for name in "LICENSE", "NOTICE":
    shutil.copy(ROOT / name, app / f"{name}.txt")
shutil.copytree(ROOT / "docs", app / "docs", ignore=shutil.ignore_patterns("*.py", "__pycache__"))
if sys.platform == "linux":
    for path in icon, HERE / "vehicle-gui.desktop", HERE / "vehicle-gui-watch@.service":
        shutil.copy(path, app)
