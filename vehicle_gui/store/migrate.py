"""Creates the schema, and brings an older one up to date. Alembic is imported only to upgrade."""

from collections.abc import Callable
from pathlib import Path

from sqlalchemy import Column, MetaData, PrimaryKeyConstraint, String, Table, inspect, select

from vehicle_gui.domain.errors import UserError
from vehicle_gui.store.database import Connection, Database, explained
from vehicle_gui.store.tables import metadata

# The newest revision in migrations/versions. Revisions are numbered, so they compare as text.
FORMAT = "0001"
SCRIPTS = Path(__file__).with_name("migrations")

_version = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32), nullable=False),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def stored_format(c: Connection) -> str | None:
    """None for a database that holds no site."""
    return c.scalar(select(_version.c.version_num)) if inspect(c).has_table(_version.name) else None


def prepare(db: Database, before_upgrade: Callable[[str], object] = lambda found: None) -> None:
    """Leaves `db` in this release's format."""
    with db.read() as c:
        found = stored_format(c)
    if found == FORMAT:
        return
    if found is None:
        _create(db)
    elif found > FORMAT:
        raise UserError(
            f"{db.name} was written by a newer release of vehicle-gui (format {found}; this one reads"
            f" up to {FORMAT}). Update vehicle-gui to open it."
        )
    else:
        before_upgrade(found)
        upgrade(db)


def _create(db: Database) -> None:
    if db.is_sqlite:
        with explained(db.name), db.engine.connect() as c:
            c.exec_driver_sql("PRAGMA journal_mode = WAL")
    with db.write() as c:
        if stored_format(c) is None:
            create_schema(c)


def create_schema(c: Connection) -> None:
    metadata.create_all(c, checkfirst=False)
    _version.create(c)
    c.execute(_version.insert().values(version_num=FORMAT))


def upgrade(db: Database, revision: str = "head") -> None:
    """Runs the revisions in one transaction: a kill leaves the old format, whole."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    own = Database(db.url)
    if own.is_sqlite:
        # SQLite alters a table by copying and dropping it, and the drop must not cascade.
        with own.engine.connect() as c:
            c.exec_driver_sql("PRAGMA foreign_keys = OFF")
    try:
        with own.write() as c:
            config.attributes["connection"] = c
            command.upgrade(config, revision)
    finally:
        own.close()
