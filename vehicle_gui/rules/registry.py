"""The `registry` finding: the vehicle is confidently not the one that its plate is registered to."""

from collections.abc import Sequence

from vehicle_gui.domain.cases import Finding, Passage
from vehicle_gui.domain.colour_names import basic_colour
from vehicle_gui.domain.registry import RegistryEntry
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.rules.make_model import confidence, sure_fronts, sure_sightings, sureness

# The fewer vehicles have taught the registered model, the likelier it is that an honest car is of a look
# that was never taught, and is taken for another model. Least vehicles, and the confidence then needed.
SURE_FROM = ((3, 0.5), (2, 0.9), (0, 0.99))
SURE_ALONE = 0.8  # with less confidence, a second passage must bear it out
SURE_COLOUR = 0.9
# A commuter passes so often that some passage will be misjudged. This share of them must contradict the row.
ENOUGH = 1 / 3

# Shade, glare and a clerk's choice of word turn each of these into the other.
_NEAR = {
    frozenset({colour, other})
    for colour, others in {
        "silver": ("white", "black", "blue", "brown", "green"),
        "black": ("blue", "brown", "green"),
        "brown": ("red", "yellow"),
        "green": ("blue", "yellow"),
    }.items()
    for other in others
}


def registry_findings(passages: Sequence[Passage], entry: RegistryEntry | None) -> list[Finding]:
    if entry is None:
        return []
    other_model, _ = _by_model(passages, entry)
    other_colour, _ = _by_colour(passages, entry)
    if other_model:
        shown = max(other_model, key=confidence)
        colour = f"{shown.colour} " if shown in other_colour else ""
        seen = f"was recognised as {colour}{shown.make_model} ({sureness(shown)})"
        strength = 0.85 if other_colour else 0.7 * confidence(shown)
    elif other_colour:
        shown = max(other_colour, key=lambda sighting: sighting.colour_confidence)
        seen, strength = f"is {shown.colour}", 0.55
    else:
        return []
    registered = (
        f"the registry imported on {entry.imported.day} {entry.imported:%b %Y} says {entry.description}"
    )
    text = f"The vehicle {seen}, but {registered}."
    return [Finding("registry", (shown.id,), strength, text)]


def agrees(passages: Sequence[Passage], entry: RegistryEntry | None) -> bool | None:
    """Whether these passages show the registered vehicle; None when nothing sure can be said."""
    if entry is None:
        return None
    other_model, same_model = _by_model(passages, entry)
    other_colour, same_colour = _by_colour(passages, entry)
    if other_model or other_colour:
        return False
    return True if same_model or same_colour else None


def _by_model(passages: Sequence[Passage], entry: RegistryEntry) -> tuple[list[Sighting], list[Sighting]]:
    """The sightings that contradict the row, if they are enough, and those that bear it out."""
    sure = next(needed for vehicles, needed in SURE_FROM if entry.vehicles >= vehicles)
    fronts = sure_fronts(passages)
    against = [s for s in fronts if s.make_model in entry.contradicting and confidence(s) >= sure]
    fitting = [s for s in fronts if s.make_model in entry.fitting]
    borne_out = len(against) > 1 or any(confidence(s) >= SURE_ALONE for s in against)
    # Where the registered model is well taught, "unknown" does not speak for it as its own name would.
    unknown = (len(fronts) - len(against) - len(fitting)) * (0.5 if sure < SURE_ALONE else 1)
    enough = len(against) >= ENOUGH * (len(against) + len(fitting) + unknown)
    return against if borne_out and enough else [], fitting


def _by_colour(passages: Sequence[Passage], entry: RegistryEntry) -> tuple[list[Sighting], list[Sighting]]:
    if (registered := basic_colour(entry.colour)) is None:
        return [], []
    coloured = [s for s in sure_sightings(passages) if s.colour and not s.infrared]
    sure = [s for s in coloured if s.colour_confidence >= SURE_COLOUR]
    against = [s for s in sure if s.colour != registered and frozenset({s.colour, registered}) not in _NEAR]
    fitting = [s for s in sure if s.colour == registered]
    return against if len(against) >= ENOUGH * len(coloured) else [], fitting
