"""Finds a site's damaged model files, and puts them right."""

from collections.abc import Callable
from functools import partial

from vehicle_gui.services import versions
from vehicle_gui.services.make_model import active_classifier
from vehicle_gui.services.make_model.retrain import retrain
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, backups
from vehicle_gui.store.model_files import DamagedModelError, ModelFiles


def check_models(site: Site, repair: bool) -> list[str]:
    """Raises for the first damaged file, or with `repair` returns what was done about each."""
    # How each is loaded, and what is left to do without a backup. Those in use may be missing altogether.
    models: list[tuple[Callable[[], object], Callable[[], object], str]] = [
        (
            partial(versions.active_verifier, site),
            partial(versions.restore, site, 0),
            "gave way to version 0",
        ),
        (partial(active_classifier, site), partial(retrain, site), "was trained again"),
    ]
    for name in site.models.names():
        models.append((partial(_load_if_there, site, name), lambda: None, "was not in use, and is removed"))
    done = []
    for load, do_without, outcome in models:
        try:
            load()
        except DamagedModelError as error:
            if not repair:
                raise
            if backup := _put_back(site, error.name):
                outcome = f"was put back from {backup}"
            else:
                site.models.remove(error.name)
                do_without()
            done.append(f"{error.name} {outcome}")
            with site.db.write() as c:
                audit.record(c, site.operator, "doctor", {"repair": done[-1]})
    return done


def _load_if_there(site: Site, name: str) -> None:
    if site.models.path(name).exists():
        site.models.load(name)


def _put_back(site: Site, name: str) -> str | None:
    """Returns the name of the latest backup that has the file whole."""
    for backup in reversed(backups.listed(site.folder / backups.FOLDER)):
        theirs = ModelFiles(backup.path / "models")
        try:
            theirs.load(name)
        except DamagedModelError:
            continue
        backups.put_back(backup.path, site.folder, theirs.path(name))
        return backup.path.name
    return None
