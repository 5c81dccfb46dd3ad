"""Files that are whole or absent, never half written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vehicle_gui.store.database import explained

PARTIAL = ".partial"


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if the block ends well."""
    partial = path.with_name(f".{secrets.token_hex(6)}{PARTIAL}")
    try:
        with explained(path):
            yield partial
            if durable:
                with partial.open("rb+") as file:
                    os.fsync(file.fileno())
            partial.replace(path)
            if durable and os.name == "posix":
                folder = os.open(path.parent, os.O_RDONLY)
                try:
                    os.fsync(folder)
                finally:
                    os.close(folder)
    finally:
        partial.unlink(missing_ok=True)
