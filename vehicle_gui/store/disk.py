"""Files that are whole or absent, never half written, and the room to write them."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vehicle_gui.store.database import DiskFullError, explained

PARTIAL = ".partial"
# Frames and backups leave this much of a disk, or 2% of a small one, so that verdicts can still be saved.
RESERVE = 200_000_000


def need_room(folder: Path, size: int) -> None:
    disk = shutil.disk_usage(folder)
    if disk.free - size < min(RESERVE, disk.total // 50):
        raise DiskFullError(folder)


def flush(path: Path) -> None:
    """Waits until a file, or a folder's list of names, is on the disk."""
    is_folder = path.is_dir()
    if is_folder and os.name != "posix":
        return
    handle = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if the block ends well."""
    partial = path.parent / f".{secrets.token_hex(6)}{PARTIAL}"
    try:
        with explained(path):
            yield partial
            if durable:
                flush(partial)
            partial.replace(path)
            if durable:
                flush(path.parent)
    finally:
        with suppress(FileNotFoundError, NotADirectoryError):
            partial.unlink()
