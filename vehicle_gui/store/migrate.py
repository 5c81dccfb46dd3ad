"""Creates the schema, and brings an older one up to date. Alembic is imported only to upgrade."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import Column, MetaData, PrimaryKeyConstraint, String, Table, inspect, select

from vehicle_gui.domain.errors import UserError
from vehicle_gui.store.database import Connection, Database, explained, when_free
from vehicle_gui.store.tables import metadata

# The newest revision in migrations/versions. Revisions are numbered, so they compare as text.
FORMAT = "0001"
SCRIPTS = Path(__file__).with_name("migrations")

VERSION = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32), nullable=False),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def stored_format(c: Connection) -> str | None:
    """None for a database that holds no site."""
    return c.scalar(select(VERSION.c.version_num)) if inspect(c).has_table(VERSION.name) else None


def check(db: Database) -> str | None:
    """The database's format. One that this release does not know is refused, untouched."""
    with db.read() as c:
        found = stored_format(c)
    if found and found > FORMAT:
        raise UserError(
            f"{db.name} was written by a newer release of vehicle-gui (format {found}; this one reads"
            f" up to {FORMAT}). Update vehicle-gui to open it."
        )
    return found


def create(db: Database) -> None:
    """Several programs may do this at once."""
    use_wal(db)
    with db.write() as c:
        if stored_format(c) is None:
            create_schema(c)


def use_wal(db: Database) -> None:
    """Lets a SQLite file be read while it is written. The file remembers it."""
    if db.is_sqlite:
        with explained(db.name), db.engine.connect() as c:
            when_free(c, "PRAGMA journal_mode = WAL")


def create_schema(c: Connection) -> None:
    metadata.create_all(c, checkfirst=False)
    VERSION.create(c)
    c.execute(VERSION.insert().values(version_num=FORMAT))


def drop_schema(c: Connection) -> None:
    metadata.drop_all(c)
    VERSION.drop(c, checkfirst=True)


def upgrade(db: Database) -> None:
    """Runs the revisions in one transaction: a kill leaves the old format, whole."""
    with closing(Database(db.url)) as own:
        if own.is_sqlite:
            # SQLite alters a table by copying and dropping it, and the drop must not cascade.
            with own.engine.connect() as c:
                c.exec_driver_sql("PRAGMA foreign_keys = OFF")
        with own.write() as c:
            run_revisions(c, FORMAT)


def run_revisions(c: Connection, up_to: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": c})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, up_to)
