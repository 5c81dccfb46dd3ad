"""Every group of a site's settings, by name."""

from pydantic import BaseModel, ValidationError

from vehicle_gui.domain.errors import UserError
from vehicle_gui.services.cases import ReviewSettings, set_review_settings, update_cases
from vehicle_gui.services.retention import StorageSettings
from vehicle_gui.services.site import Settings, Site
from vehicle_gui.store import audit, settings

# These delete things, so their own commands show first what would go.
_OWN_COMMANDS = {"retention_days": "retention DAYS", "frame_budget_gb": "storage --frame-budget GB"}


def groups() -> dict[str, type[BaseModel]]:
    return {model.__name__: model for model in (ReviewSettings, StorageSettings)}


def changed(site: Site, model: type[Settings], **changes: object) -> Settings:
    """The site's settings with these changes, checked but not saved."""
    try:
        return model.model_validate(site.settings(model).model_dump() | changes)
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"{str(first['loc'][0]).replace('_', ' ').capitalize()}: {first['msg']}.") from error


def change(site: Site, name: str, typed: str) -> None:
    name = name.lower().replace("-", "_")
    if name in _OWN_COMMANDS:
        raise UserError(f"Set it with `vehicle-gui {_OWN_COMMANDS[name]}`, which shows what would go.")
    if name not in ReviewSettings.model_fields:
        raise UserError(f"There is no setting {name}. `vehicle-gui settings show` lists them.")
    set_review_settings(site, changed(site, ReviewSettings, **{name: typed}))
    update_cases(site)


def reset(site: Site, name: str) -> None:
    """Puts one group back to its defaults."""
    if name not in groups():
        raise UserError(f"There are no settings named {name}. The groups are {', '.join(groups())}.")
    with site.db.write() as c:
        settings.remove(c, name)
        audit.record(c, site.operator, "settings", {"reset": name})
