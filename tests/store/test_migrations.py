import shutil
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from tests.factories import add_sighting
from vehicle_gui.domain.errors import UserError
from vehicle_gui.services import sightings
from vehicle_gui.services.backup import backup, backups, restore
from vehicle_gui.services.site import open_site
from vehicle_gui.store import migrate
from vehicle_gui.store.database import Database
from vehicle_gui.store.tables import metadata

NEXT_REVISION = """
from alembic import op
import sqlalchemy as sa

revision, down_revision = "9000", "{current}"

def upgrade():
    # On SQLite this copies and drops a table that others hang on.
    keep_ids = {{"sqlite_autoincrement": True}}
    with op.batch_alter_table("sightings", recreate="{recreate}", table_kwargs=keep_ids) as table:
        table.add_column(sa.Column("lane", sa.Integer))
    {then}
"""


def schema(c):
    """What Alembic's own comparison does not look at."""
    if c.dialect.name == "sqlite":
        rows = c.execute(text("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL"))
        return {name: sorted(line.strip(" \t,") for line in sql.splitlines()) for name, sql in rows}
    queries = (
        "SELECT table_name, column_name, data_type, is_nullable, column_default"
        " FROM information_schema.columns WHERE table_schema = current_schema()",
        "SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal",
    )
    return [set(map(tuple, c.execute(text(query)))) for query in queries]


def test_the_revisions_build_the_schema_that_a_new_site_gets(any_site):
    """If this fails after a change to store/tables, the change needs a revision: see docs/storage.md."""
    assert ScriptDirectory(str(migrate.SCRIPTS)).get_heads() == [migrate.FORMAT]
    with any_site.db.write() as c:
        new = schema(c)
        migrate.drop_schema(c)
        migrate.run_revisions(c, "head")
        assert compare_metadata(MigrationContext.configure(c), metadata) == []
        assert schema(c) == new


def test_no_table_hands_out_an_id_twice():
    numbered = [table for table in metadata.sorted_tables if table.autoincrement_column is not None]
    referred_to = {key.column.table for table in metadata.sorted_tables for key in table.foreign_keys}
    assert all(table.dialect_options["sqlite"]["autoincrement"] for table in referred_to & set(numbered))


@pytest.fixture
def next_release(any_site, tmp_path, monkeypatch):
    """Makes this a later release, with one more revision."""

    def release(then=""):
        scripts = shutil.copytree(migrate.SCRIPTS, tmp_path / "scripts")
        recreate = "always" if any_site.db.is_sqlite else "auto"
        script = NEXT_REVISION.format(current=migrate.FORMAT, recreate=recreate, then=then)
        (scripts / "versions/r9000.py").write_text(script)
        monkeypatch.setattr(migrate, "SCRIPTS", scripts)
        monkeypatch.setattr(migrate, "FORMAT", "9000")

    return release


def has_lane(db):
    with db.read() as c:
        return "lane" in [column["name"] for column in inspect(c).get_columns("sightings")]


def test_a_later_release_backs_up_upgrades_and_can_restore_the_old_backup(any_site, next_release):
    sighting = add_sighting(any_site)
    next_release()
    with open_site(any_site.folder) as upgraded:
        assert has_lane(upgraded.db) and sightings.face_jpeg(upgraded, sighting.id)
        (before,) = backups(any_site.folder)
        restore(any_site.folder)
        assert sightings.get(upgraded, sighting.id) == sighting
    with closing(Database.at(before.path / "site.sqlite")) as old:
        assert before.kind == "before-upgrade" and not has_lane(old)


def test_an_upgrade_that_fails_leaves_the_old_format_whole(any_site, next_release):
    add_sighting(any_site)
    next_release(then="1 / 0")
    with pytest.raises(ZeroDivisionError):
        open_site(any_site.folder)
    assert not has_lane(any_site.db) and sightings.count(any_site) == 1


def test_a_site_or_backup_from_a_newer_release_is_refused(any_site, tmp_path):
    older = backup(any_site)
    newer = backup(any_site, tmp_path / "stick")
    with closing(Database.at(newer / "site.sqlite")) as copy:
        for db in any_site.db, copy:
            with db.write() as c:
                c.execute(migrate.VERSION.update().values(version_num="9000"))
    for attempt in (
        lambda: open_site(any_site.folder),
        lambda: restore(any_site.folder, older),
        lambda: restore(tmp_path / "new", newer),
    ):
        with pytest.raises(UserError, match=r"newer release.*Update"):
            attempt()
