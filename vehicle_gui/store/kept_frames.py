"""Frames that the site keeps, as their original bytes, by SHA-256."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from sqlalchemy import bindparam, func, select

from vehicle_gui.store.database import Connection, Database, batches, explained
from vehicle_gui.store.disk import need_room, replacing
from vehicle_gui.store.tables.core import frames, kept_frames, sightings

_KEPT = select(kept_frames.c.size).where(kept_frames.c.sha256 == bindparam("sha256"))
# A frame without a name shows a vehicle that was erased.
_WORTH_KEEPING = (
    select(frames.c.time)
    .join(sightings)
    .where(frames.c.sha256 == bindparam("sha256"), frames.c.file != "")
    .limit(1)
)
_ADD = kept_frames.insert()


class KeptFrames:
    """Files change only inside a write transaction, so keeping and releasing never race."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, sha256: str) -> Path:
        return self.folder / sha256[:2] / sha256

    def keep(self, c: Connection, data: bytes, sha256: str | None = None) -> bool:
        """Call after `add_frame`, in its transaction. A frame without sightings is not kept."""
        sha256 = sha256 or hashlib.sha256(data).hexdigest()
        time: datetime | None = c.scalar(_WORTH_KEEPING, {"sha256": sha256})
        if time is None:
            return False
        if c.scalar(_KEPT, {"sha256": sha256}) is None:
            self.write(sha256, data)
            c.execute(_ADD, {"sha256": sha256, "size": len(data), "time": time})
        return True

    def write(self, sha256: str, data: bytes) -> None:
        path = self.path(sha256)
        with explained(self.folder):
            path.parent.mkdir(parents=True, exist_ok=True)
        need_room(self.folder, len(data))
        with replacing(path, durable=False) as partial:
            partial.write_bytes(data)

    def read(self, sha256: str) -> bytes | None:
        """None for a frame that is not kept, or no longer has its hash."""
        try:
            data = self.path(sha256).read_bytes()
        except FileNotFoundError:
            return None
        return data if hashlib.sha256(data).hexdigest() == sha256 else None

    def release(self, c: Connection, hashes: Iterable[str]) -> None:
        for batch in batches(hashes):
            for sha256 in batch:
                # Windows cannot delete a file that is being read. `reconcile` comes back to it.
                with suppress(FileNotFoundError, PermissionError):
                    self.path(sha256).unlink()
            c.execute(kept_frames.delete().where(kept_frames.c.sha256.in_(batch)))

    def reconcile(self, db: Database) -> None:
        """Makes the list and the files agree, as after a kill. A picture that a sighting shows stays."""
        with db.read() as c:
            listed = set(c.scalars(select(kept_frames.c.sha256)))
        files = {path.name: path for path in self.folder.glob("*/*")}
        for batch in batches(listed ^ files.keys(), 500):
            with db.write(durable=False) as c:
                for name in batch:
                    self._relist(c, files.get(name) or self.path(name))

    def _relist(self, c: Connection, path: Path) -> None:
        c.execute(kept_frames.delete().where(kept_frames.c.sha256 == path.name))
        time = c.scalar(_WORTH_KEEPING, {"sha256": path.name})
        if time and path.is_file():
            c.execute(_ADD, {"sha256": path.name, "size": path.stat().st_size, "time": time})
        else:
            path.unlink(missing_ok=True)

    def usage(self, c: Connection) -> tuple[int, int]:
        """How many frames are kept, and their bytes."""
        number, size = c.execute(select(func.count(), func.sum(kept_frames.c.size))).one()
        return number, int(size or 0)
