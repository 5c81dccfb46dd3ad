"""What the registry says about plates. `registry_import` loads it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from vehicle_gui.domain.makes import fits, known_make, make_key, without_make
from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.registry import RegistryEntry, RegistryImport
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, classifiers, plates, registry


def status(site: Site) -> RegistryImport | None:
    """The import that is in force."""
    with site.db.read() as c:
        return registry.current(c)


def entries(site: Site, plate_keys: Iterable[str]) -> dict[str, RegistryEntry]:
    """The rows of those plates that are registered."""
    with site.db.read() as c:
        if (imported := registry.current(c)) is None:
            return {}
        kinds = registry.kinds_of(c, plate_keys)
        version, makes = classifiers.latest(c), tuple(imported.makes)[:_COMMON_MAKES]
        taught = dict.fromkeys(classifiers.class_names(c), 0) | dict(version.classes if version else {})
    names = _Names(tuple(taught.items()), makes)
    return {
        key: RegistryEntry(*kind, imported.time, *_judged(names, kind.make, kind.model))
        for key, kind in kinds.items()
    }


def look_up(site: Site, plate: str) -> RegistryEntry | None:
    """An operator's own question, which the audit log records like any search."""
    key = plate_key(plate)
    entry = entries(site, [key]).get(key)
    with site.db.write() as c:
        audit.record(
            c, site.operator, "registry show", {"found": bool(entry)}, plates.find(c, plate), note=plate
        )
    return entry


def remove(site: Site) -> None:
    with site.db.write() as c:
        registry.clear(c)
        plates.mark_all(c)
        audit.record(c, site.operator, "registry remove", {})


_COMMON_MAKES = 200


@dataclass(frozen=True)
class _Names:
    taught: tuple[tuple[str, int], ...]  # each with its number of vehicles
    makes: tuple[str, ...]


@lru_cache(maxsize=8)
def _of_some_make(names: _Names) -> frozenset[str]:
    """A name such as "taxi" says nothing about the make, so it can contradict no row."""
    return frozenset(
        name
        for name, _ in names.taught
        if known_make(name)
        or any(without_make(make, name) is not None for make in names.makes if make_key(make))
    )


@lru_cache(maxsize=4096)
def _judged(names: _Names, make: str, model: str) -> tuple[frozenset[str], frozenset[str], int]:
    """The taught names that fit a row, those that contradict it, and how many vehicles taught its model."""
    if not make:
        return frozenset(), frozenset(), 0
    verdicts = {name: fits(name, make, model) for name, _ in names.taught}
    fitting = {name: vehicles for name, vehicles in names.taught if verdicts[name]}
    showing = [count for name, count in fitting.items() if not model or without_make(make, name) != ""]
    other_makes = {name for name in _of_some_make(names) if verdicts[name] is None}
    # An untaught model is easily taken for its make's other models, which share its grille and lamps.
    siblings = {name for name, verdict in verdicts.items() if verdict is False and showing}
    return frozenset(fitting), frozenset(other_makes | siblings), max(showing, default=0)
