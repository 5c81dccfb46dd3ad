"""Chooses the faces to learn from: those of folders, operators' labels and registered plates."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from vehicle_gui.domain.makes import fits, without_make
from vehicle_gui.domain.registry import Kind
from vehicle_gui.services.make_model.faces import Origin, stored_faces
from vehicle_gui.services.site import Site
from vehicle_gui.store import registry, teaching
from vehicle_gui.store.teaching import Candidate
from vehicle_gui.vision.make_model.classifier import vehicle_id
from vehicle_gui.vision.make_model.training import Lesson

MOST_LESSONS = 4000
MOST_MODELS = 500  # that a registry teaches; the commonest
RECENT_SIGHTINGS = 100_000
CLEAR = 0.4  # the least quality of a face that is learnt from unseen
FACES_OF_PLATE = 16
# One plate may be a clone, so a model that only one plate is registered as is not taught.
LEAST_PLATES = 2

T = TypeVar("T")


class _Pick(NamedTuple):
    origin: Origin
    name: str | None
    vehicle: int
    make: str | None = None  # of a registry row


def gather_lessons(site: Site) -> dict[Origin, Lesson]:
    with site.db.read() as c:
        picks = [_Pick(Origin(at, True), name, vehicle) for at, name, vehicle in teaching.example_list(c)]
        picks += [
            _Pick(Origin(one.id), one.name, vehicle_id(one.plate_key or f"sighting {one.id}"))
            for one in teaching.labelled(c, RECENT_SIGHTINGS)
        ]
        if registry.current(c):
            faces = best_of_plates(teaching.clear_fronts(c, CLEAR, RECENT_SIGHTINGS), FACES_OF_PLATE)
            kinds = registry.kinds_of(c, faces)
            picks += _registered(faces, kinds, {pick.name for pick in picks if pick.name})
    # Where there are too many, each model gets its share, and as many vehicles as it can.
    picks = in_turns(in_turns(picks, lambda pick: pick.vehicle), lambda pick: pick.name)[:MOST_LESSONS]
    stored = stored_faces(site, (pick.origin for pick in picks))
    return {
        origin: Lesson(stored[origin], name, vehicle, make)
        for origin, name, vehicle, make in picks
        if origin in stored
    }


def in_turns(items: Iterable[T], group: Callable[[T], Hashable]) -> list[T]:
    """The first of each group, then the second of each, and so on."""
    taken: Counter[Hashable] = Counter()

    def turn(item: T) -> int:
        taken[group(item)] += 1
        return taken[group(item)]

    return sorted(items, key=turn)


def best_of_plates(candidates: Iterable[Candidate], most: int) -> dict[str, list[Candidate]]:
    """The clearest faces of each surely read plate, from as many days as there are."""
    by_plate = defaultdict(list)
    for one in candidates:
        if one.plate_key:
            by_plate[one.plate_key].append(one)
    return {
        key: in_turns(sorted(its, key=lambda one: -one.quality), lambda one: one.day)[:most]
        for key, its in by_plate.items()
    }


def _registered(
    faces: Mapping[str, Sequence[Candidate]], kinds: Mapping[str, Kind], taught: set[str]
) -> list[_Pick]:
    names = _names({(kind.make, kind.model) for kind in kinds.values() if kind.make}, taught)
    named = {key: names[kind[:2]] for key, kind in sorted(kinds.items()) if kind[:2] in names}
    commonest = Counter(named.values()).most_common(MOST_MODELS)
    models = taught | {name for name, plates in commonest if plates >= LEAST_PLATES}
    return [
        _Pick(Origin(one.id), name if name in models else None, vehicle_id(key), kinds[key].make)
        for key, name in named.items()
        for one in faces[key]
    ]


def _names(rows: set[tuple[str, str]], taught: set[str]) -> dict[tuple[str, str], str]:
    """The name that each make and model teaches. Those that could be several names are left out."""
    with_models = {make for make, model in rows if model}
    names = {}
    for make, model in rows:
        if not model and make in with_models:
            continue
        own = [
            name
            for name in taught
            if fits(name, make, model) and (without_make(make, name) != "" or not model)
        ]
        if not own:
            names[make, model] = f"{make} {model}".strip()
        elif len(own) == 1 and (model or without_make(make, own[0]) == ""):
            names[make, model] = own[0]  # two names for one model would each make the other unsure
    return names
