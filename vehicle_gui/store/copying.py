"""Whole databases: copied, checked and compacted."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, MetaData, Table, Text, bindparam, cast, func, inspect, select, text

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.store import disk, migrate
from vehicle_gui.store.database import BusyError, Connection, Database, explained
from vehicle_gui.store.tables import metadata

_ROWS_AT_ONCE = 500


def snapshot(db: Database, file: Path, progress: Progress = SILENT) -> None:
    """Writes `db`, as it is at one moment, to a new SQLite file. Writers are not held up."""
    progress.step("Copying the database")
    if db.is_sqlite:
        with _plain(db) as connection:
            connection.set_progress_handler(progress.cancelled, 20_000)
            try:
                connection.execute("VACUUM INTO ?", [str(file)])
            finally:
                progress.check()
        return
    with closing(Database.at(file)) as copy, db.read() as source, copy.write() as target:
        found = migrate.stored_format(source)
        if found == migrate.FORMAT:
            replace_contents(target, source, progress)
        else:  # before an upgrade
            migrate.run_revisions(target, str(found))
            old = MetaData()
            old.reflect(target, only=lambda name, _: name != migrate.VERSION.name)
            _copy_rows(source, target, old.sorted_tables, progress)


def replace_contents(target: Connection, source: Connection, progress: Progress = SILENT) -> None:
    """Gives `target` the rows of `source`, which is in this release's format.

    An id that either has handed out is not used again.
    """
    used = _used_ids(target) if migrate.stored_format(target) else {}
    migrate.drop_schema(target)
    migrate.create_schema(target)
    _copy_rows(source, target, metadata.sorted_tables, progress)
    _skip_ids(target, used)


def _copy_rows(source: Connection, target: Connection, tables: list[Table], progress: Progress) -> None:
    total = sum(source.execute(select(func.count()).select_from(table)).scalar_one() for table in tables)
    done = 0
    for table in tables:
        # JSON travels as text: parsed, SQL's NULL and JSON's null would become one.
        as_text = [column.name for column in table.c if isinstance(column.type, JSON)]
        query = select(*(cast(one, Text).label(one.name) if one.name in as_text else one for one in table.c))
        values: dict[str, Any] = {name: bindparam(name, type_=Text) for name in as_text}
        if target.dialect.name != "sqlite":
            values = {name: cast(value, JSON) for name, value in values.items()}
        add = table.insert().values(values)
        for rows in source.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            progress.step("Copying the database", done, total)
            target.execute(add, [dict(row) for row in rows])
            done += len(rows)
    _skip_ids(target, _used_ids(source))


def _sequences(c: Connection) -> dict[str, str]:
    """PostgreSQL's counter for each table that numbers its own rows."""
    query = text(
        "SELECT table_name, pg_get_serial_sequence(quote_ident(table_name), column_name)"
        " FROM information_schema.columns"
        " WHERE table_schema = current_schema() AND column_default LIKE 'nextval%'"
    )
    return {table: sequence for table, sequence in c.execute(query) if table in metadata.tables}


def _used_ids(c: Connection) -> dict[str, int]:
    """The highest id that each table has ever had."""
    if c.dialect.name == "sqlite":
        return {row.name: row.seq for row in c.execute(text("SELECT name, seq FROM sqlite_sequence"))}
    return {
        table: c.scalar(select(func.pg_sequence_last_value(name))) or 0
        for table, name in _sequences(c).items()
    }


def _skip_ids(c: Connection, used: dict[str, int]) -> None:
    own = _used_ids(c)
    if c.dialect.name == "sqlite":
        for table, last in used.items():
            c.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), {"table": table})
            values = {"table": table, "last": max(last, own.get(table, 0))}
            c.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), values)
        return
    for table, sequence in _sequences(c).items():
        highest = c.scalar(select(func.max(metadata.tables[table].autoincrement_column))) or 0
        if last := max(highest, own[table], used.get(table, 0)):
            c.execute(text("SELECT setval(CAST(:name AS regclass), :last)"), {"name": sequence, "last": last})


def check_can_hold_a_site(server: Database) -> None:
    with server.read() as c:
        if inspect(c).get_table_names():
            raise UserError(f"{server.name} already has tables. Move the site to an empty database.")
        if (encoding := c.scalar(text("SHOW server_encoding"))) != "UTF8":
            raise UserError(f"{server.name} keeps text as {encoding}. Create it with the encoding UTF8.")


def faults(db: Database) -> list[str]:
    """What SQLite's own checks find. A PostgreSQL server looks after its own files."""
    if not db.is_sqlite:
        return []
    with db.read() as c:
        found = [line for line in c.scalars(text("PRAGMA quick_check(5)")) if line != "ok"]
        orphans = c.execute(text("PRAGMA foreign_key_check")).fetchmany(5)
    return found + [f"a row of {row[0]} refers to a missing row of {row[2]}" for row in orphans]


def compact(db: Database) -> None:
    """Rewrites the database, so that its files hold nothing that was deleted. Writers wait meanwhile."""
    if not db.is_sqlite:
        with explained(db.name), db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as c:
            c.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {', '.join(metadata.tables)}")
        return
    disk.need_room(Path(db.name).parent, 2 * size(db))  # a temporary copy, and the journal
    with _plain(db) as connection:
        connection.execute("VACUUM")
        if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise BusyError(db.name)


def size(db: Database) -> int:
    with db.read() as c:
        if db.is_sqlite:
            return c.scalar(text("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"))
        return c.scalar(text("SELECT pg_database_size(current_database())"))


@contextmanager
def alone(db: Database) -> Iterator[Connection]:
    """Reads a SQLite database that no other program has open, and keeps them out meanwhile."""
    db.close()
    try:
        with explained(db.name), db.engine.connect() as c:
            c.exec_driver_sql("PRAGMA busy_timeout = 1000")
            c.exec_driver_sql("PRAGMA locking_mode = EXCLUSIVE")
            c.exec_driver_sql("BEGIN EXCLUSIVE")
            yield c
    except BusyError as error:
        raise UserError("The site is in use. Close its window and stop its scans first.") from error
    finally:
        db.close()


@contextmanager
def _plain(db: Database) -> Iterator[sqlite3.Connection]:
    """A connection of its own, outside any transaction."""
    with closing(Database(db.url)) as own, explained(db.name), closing(own.engine.raw_connection()) as pooled:
        assert isinstance(pooled.driver_connection, sqlite3.Connection)
        yield pooled.driver_connection
