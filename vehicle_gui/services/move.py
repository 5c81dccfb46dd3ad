"""Moves a site's database from SQLite to a PostgreSQL server."""

from contextlib import closing

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, backups, copying, location


def move_to_postgres(site: Site, address: str, progress: Progress = SILENT) -> str:
    """Returns the address as it is saved, without a password. Open the site again afterwards."""
    if not site.db.is_sqlite:
        raise UserError(f"The site is already on {site.db.name}.")
    with closing(location.server(address)) as server:
        copying.check_can_hold_a_site(server)
        backups.make(site.folder, site.db, "before-move", progress=progress)
        # A program that kept the old file open would go on saving verdicts where nobody looks.
        with copying.alone(site.db) as source:
            with server.write() as target:
                copying.replace_contents(target, source, progress)
                audit.record(target, site.operator, "move-to-postgres", {"database": server.name})
            location.point_to(site.folder, server)
    for path in site.folder.glob(f"{location.DATABASE_FILE}*"):
        path.unlink(missing_ok=True)
    return server.name
