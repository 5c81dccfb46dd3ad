"""Where a site's database is: a file in its folder, or the server that `site.json` names."""

import json
from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from vehicle_gui.domain.errors import UserError
from vehicle_gui.store.database import Database
from vehicle_gui.store.disk import replacing

DATABASE_FILE = "site.sqlite"
POINTER_FILE = "site.json"
_SECRETS = ("password", "sslpassword")


def database_of(folder: Path) -> Database:
    pointer = folder / POINTER_FILE
    if not pointer.exists():
        return Database.at(folder / DATABASE_FILE)
    try:
        address = str(json.loads(pointer.read_bytes())["database"])
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"The settings file {pointer} is damaged. Write it again as"
            ' {"database": "postgresql://USER@HOST/DATABASE"}.'
        ) from error
    return server(address)


def server(address: str) -> Database:
    """The password may be left out: libpq then reads PGPASSWORD or the user's password file."""
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise UserError("Give the server's address as postgresql://USER@HOST/DATABASE.")
    if not find_spec("psycopg"):
        raise UserError('PostgreSQL needs an optional part: pip install "psycopg[binary]".')
    db = Database(url.set(drivername="postgresql+psycopg"))
    db.name = _without_secrets(url)
    return db


def point_to(folder: Path, db: Database) -> None:
    with replacing(folder / POINTER_FILE) as partial:
        partial.write_text(json.dumps({"database": _without_secrets(db.url)}, indent=2) + "\n", "utf-8")


def _without_secrets(url: URL) -> str:
    query = url.difference_update_query(_SECRETS).query
    return URL.create(
        "postgresql", url.username, None, url.host, url.port, url.database, query
    ).render_as_string()
