"""Every group of a site's settings, by name."""

from pydantic import BaseModel

from vehicle_gui.domain.errors import UserError
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, settings


def groups() -> dict[str, type[BaseModel]]:
    from vehicle_gui.services.cases.queue import ReviewSettings
    from vehicle_gui.services.retention import StorageSettings

    return {model.__name__: model for model in (ReviewSettings, StorageSettings)}


def reset(site: Site, name: str) -> None:
    """Puts one group back to its defaults."""
    if name not in groups():
        raise UserError(f"There are no settings named {name}. The groups are {', '.join(groups())}.")
    with site.db.write() as c:
        settings.remove(c, name)
        audit.record(c, site.operator, "settings", {"reset": name})
