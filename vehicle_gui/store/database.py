"""Connections and transactions, alike on SQLite and PostgreSQL.

On both, a read sees one snapshot, and writers take turns: what a transaction has read still
holds when it writes.
"""

from __future__ import annotations

import errno
import json
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import URL, Connection, Table, create_engine, event
from sqlalchemy.exc import DBAPIError

from vehicle_gui.domain.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy.dialects.sqlite import Insert

T = TypeVar("T")

WAIT_SECONDS = 120  # for another writer
_WRITER_LOCK = 0x76677569  # a PostgreSQL advisory lock
_TO_POSTGRES = {
    "connect_timeout": 10,
    "client_encoding": "utf8",
    "keepalives_idle": 30,
    "keepalives_interval": 5,
}


class StoreError(UserError):
    """The site's database or disk failed. It says nothing about the frame or case at hand."""


class DiskFullError(StoreError):
    def __init__(self, place: object) -> None:
        super().__init__(
            f"The disk that holds {place} is full. Free some space and try again; what was saved is safe."
        )


class DamagedDatabaseError(StoreError):
    def __init__(self, place: object, state: str = "damaged") -> None:
        super().__init__(
            f"The database {place} is {state}. `vehicle-gui restore` puts back the latest backup."
        )


class BusyError(StoreError):
    def __init__(self, place: object) -> None:
        super().__init__(f"Another program keeps the database {place} busy. Try again when it has finished.")


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = str(url.database) if self.is_sqlite else url.render_as_string(hide_password=True)
        self.engine = create_engine(
            url,
            connect_args={"timeout": WAIT_SECONDS} if self.is_sqlite else _TO_POSTGRES,
            pool_pre_ping=not self.is_sqlite,
            max_overflow=-1,
            hide_parameters=True,  # plates stay out of tracebacks and logs
            json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
        )
        event.listen(self.engine, "connect", _set_up_sqlite if self.is_sqlite else _set_up_postgres)
        self._turn = threading.Lock()  # threads queue here; only programs need poll for SQLite's lock
        self._thread = threading.local()

    @classmethod
    def at(cls, file: Path) -> Database:
        return cls(URL.create("sqlite", database=str(file)))

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One snapshot. Inside this thread's `write`, it is that transaction."""
        if writing := getattr(self._thread, "writing", None):
            yield writing
            return
        with explained(self.name), self.engine.connect() as c:
            if self.is_sqlite:
                c.exec_driver_sql("PRAGMA query_only = ON")
                c.exec_driver_sql("BEGIN")
            else:
                c.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield c

    @contextmanager
    def write(self, durable: bool = True) -> Iterator[Connection]:
        """One transaction; a nested call joins it.

        It is on the disk when the block ends. Without `durable`, a power cut may undo it, whole:
        that suits work that can be done again.
        """
        if writing := getattr(self._thread, "writing", None):
            yield writing
            return
        with self._turn, explained(self.name), self.engine.connect() as c:
            if self.is_sqlite:
                c.exec_driver_sql("PRAGMA query_only = OFF")
                c.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                when_free(c, "BEGIN IMMEDIATE")
            else:
                c.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})")
                c.exec_driver_sql(f"SET LOCAL synchronous_commit = {'on' if durable else 'off'}")
            self._thread.writing = c
            try:
                yield c
                c.commit()
            finally:
                self._thread.writing = None

    def close(self) -> None:
        self.engine.dispose()


def _set_up_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `read` and `write` begin their own transactions
    for pragma in (
        "foreign_keys = ON",
        "secure_delete = ON",  # deleted rows are overwritten, so that erasure leaves nothing
        "fullfsync = ON",  # macOS flushes the disk's cache only when asked
        "cache_size = -16000",
        "journal_size_limit = 67108864",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _set_up_postgres(connection: Any, _record: object) -> None:
    # A desk that loses power while it writes would otherwise keep every other waiting for two hours.
    connection.execute("SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 5")
    connection.execute(f"SET lock_timeout = '{WAIT_SECONDS}s'")
    connection.commit()


def when_free(c: Connection, statement: str) -> None:
    """Runs a statement that needs SQLite's write lock, asking for it every millisecond.

    SQLite's own wait slows to ten tries a second, and so misses the gaps between a scanner's transactions.
    """
    connection: Any = c.connection.driver_connection
    deadline = time.monotonic() + WAIT_SECONDS
    connection.execute("PRAGMA busy_timeout = 0")
    try:
        while True:
            try:
                connection.execute(statement)
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            time.sleep(0.001)
    finally:
        connection.execute(f"PRAGMA busy_timeout = {1000 * WAIT_SECONDS:.0f}")


@contextmanager
def explained(place: object) -> Iterator[None]:
    """Turns a failure of the disk or the server into a sentence. Faults in our SQL pass through."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFullError(place) from error
        raise
    except (DBAPIError, sqlite3.Error) as error:
        if explanation := _explain(getattr(error, "orig", error), place):
            raise explanation from error
        raise


def _explain(cause: Any, place: object) -> StoreError | None:
    code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
    state = getattr(cause, "sqlstate", None)
    if code == sqlite3.SQLITE_FULL or state == "53100":
        return DiskFullError(place)
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return DamagedDatabaseError(place)
    if code == sqlite3.SQLITE_BUSY or state == "55P03":
        return BusyError(place)
    if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
        return StoreError(
            f"The database {place} cannot be used ({cause}). Check its disk's space and rights."
        )
    # psycopg's OperationalError covers the connection and the server's resources; 42501 is a missing right.
    if not code and (
        state == "42501" or any(kind.__name__ == "OperationalError" for kind in type(cause).__mro__)
    ):
        return StoreError(f"The database {place} cannot be used: {str(cause).splitlines()[0].rstrip('.')}.")
    return None


def insert(c: Connection, table: Table) -> Insert:
    """The dialect's own insert, which has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return import_module(f"sqlalchemy.dialects.{c.dialect.name}").insert(table)


def storable(typed: str) -> str:
    """PostgreSQL cannot store NUL, nor either database half of a surrogate pair."""
    return typed.replace("\0", "").encode(errors="replace").decode()


def batches(items: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """Lists short enough for `IN (...)`: both databases limit a statement's parameters."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
