"""One scanner at a time holds a camera. The system lets go of a lock when its holder dies."""

from pathlib import Path
from typing import Protocol

from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from vehicle_gui.store.database import Connection, Database, explained

_CAMERAS = 0x63616D73  # the first half of our PostgreSQL advisory locks


class CameraLocks(Protocol):
    def hold(self, camera_id: int) -> bool:
        """Takes the lock, or confirms that it is still ours. False while another scanner has it."""

    def release(self, camera_id: int) -> None: ...

    def close(self) -> None: ...


def camera_locks(db: Database, site_folder: Path) -> CameraLocks:
    return _FileLocks(site_folder / "locks") if db.is_sqlite else _ServerLocks(db)


class _FileLocks:
    def __init__(self, folder: Path) -> None:
        from filelock import BaseFileLock

        self._folder = folder
        self._held: dict[int, BaseFileLock] = {}

    def hold(self, camera_id: int) -> bool:
        from filelock import FileLock, Timeout

        if camera_id not in self._held:
            lock = FileLock(self._folder / f"camera-{camera_id}.lock", thread_local=False)
            try:
                with explained(self._folder):
                    lock.acquire(blocking=False)
            except Timeout:
                return False
            self._held[camera_id] = lock
        return True

    def release(self, camera_id: int) -> None:
        if lock := self._held.pop(camera_id, None):
            lock.release()

    def close(self) -> None:
        for camera_id in list(self._held):
            self.release(camera_id)


class _ServerLocks:
    """Advisory locks, which hold across machines for as long as one connection lasts."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._connection: Connection | None = None
        self._held: set[int] = set()

    def hold(self, camera_id: int) -> bool:
        with explained(self._db.name):
            try:
                c = self._connected()
                if camera_id in self._held:
                    c.execute(select(1))
                elif c.scalar(select(func.pg_try_advisory_lock(_CAMERAS, camera_id))):
                    self._held.add(camera_id)
            except DBAPIError:
                self.close()  # the locks went with the connection
                raise
        return camera_id in self._held

    def release(self, camera_id: int) -> None:
        if self._connection and camera_id in self._held:
            self._held.remove(camera_id)
            try:
                self._connection.execute(select(func.pg_advisory_unlock(_CAMERAS, camera_id)))
            except DBAPIError:
                self.close()

    def close(self) -> None:
        for camera_id in list(self._held):
            self.release(camera_id)
        if self._connection:
            self._connection.invalidate()  # its settings must not return to the pool
            self._connection.close()
        self._connection = None

    def _connected(self) -> Connection:
        if self._connection is None:
            self._connection = self._db.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            # Without these, the server would keep the locks of a PC that lost power for two hours.
            for setting in ("idle = 30", "interval = 10", "count = 3"):
                self._connection.exec_driver_sql(f"SET tcp_keepalives_{setting}")
        return self._connection
