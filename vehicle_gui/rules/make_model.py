"""The `make-model` finding: one plate is confidently on two models."""

from collections.abc import Sequence

from vehicle_gui.domain.cases import Finding, Passage
from vehicle_gui.domain.makes import same_model
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.rules.passages import comparable

SURE = 0.95
# One passage in very many is a slip of the classifier; a rare clone is left to `appearance`.
ENOUGH = 0.2


def confidence(sighting: Sighting) -> float:
    return sighting.make_model_confidence or 0.0


def sureness(sighting: Sighting) -> str:
    return "labelled" if confidence(sighting) == 1 else f"{confidence(sighting):.0%} sure"


def sure_sightings(passages: Sequence[Passage]) -> list[Sighting]:
    """The clearest face of each passage whose plate was surely read, if it can be judged."""
    return [passage.best for passage in passages if not passage.doubtful and comparable(passage.best)]


def sure_fronts(passages: Sequence[Passage]) -> list[Sighting]:
    return [sighting for sighting in sure_sightings(passages) if sighting.detection.view == "front"]


def make_model_findings(passages: Sequence[Passage]) -> list[Finding]:
    sure = [s for s in sure_fronts(passages) if s.make_model and confidence(s) >= SURE]
    models: dict[str, list[Sighting]] = {}
    for sighting in sure:
        name = str(sighting.make_model)
        models.setdefault(next((m for m in models if same_model(m, name)), name), []).append(sighting)
    common = sorted((its for its in models.values() if len(its) >= ENOUGH * len(sure)), key=len, reverse=True)
    if len(common) < 2:
        return []
    first, second = sorted((max(its, key=confidence) for its in common[:2]), key=lambda s: s.time)
    models_seen = " and ".join(f"{one.make_model} ({sureness(one)})" for one in (first, second))
    text = f"The plate was on two models: {models_seen}."
    return [Finding("make-model", (first.id, second.id), 0.8 * confidence(first) * confidence(second), text)]
