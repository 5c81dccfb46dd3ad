"""An operator's own word on what sightings are. The next training learns from it."""

import unicodedata
from collections.abc import Sequence

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.makes import name_key
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, classifiers, teaching
from vehicle_gui.store.database import Connection

MAX_NAME = 80


def correct_label(site: Site, sighting_id: int, name: str | None) -> None:
    """An empty name says that the sighting is none of the taught models."""
    label_sightings(site, [sighting_id], name)


def label_sightings(site: Site, ids: Sequence[int], name: str | None) -> int:
    """Returns how many of the sightings still exist."""
    with site.db.write() as c:
        name = spelling(c, name or "") or None
        if not (count := teaching.label(c, ids, name)):
            raise UserError(f"There is no sighting {', '.join(map(str, ids[:5]))}.")
        audit.record(
            c, site.operator, "models label", {"sightings": list(ids[:100]), "count": count}, note=name
        )
    return count


def rename(site: Site, old: str, new: str | None) -> None:
    """Renames a taught model, merges it into another, or without a new name forgets it."""
    with site.db.write() as c:
        new = spelling(c, new or "", but=old) or None
        if not (count := teaching.rename(c, old, new)):
            raise UserError(
                f"{old} was not taught by a folder or a label. A registry's names follow its file."
            )
        audit.record(
            c, site.operator, "models rename", {"faces": count}, note=f"{old} → {new or 'forgotten'}"
        )


def spelling(c: Connection, typed: str, but: str | None = None) -> str:
    """A name that differs from a taught one only in case or punctuation is that one."""
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(name) > MAX_NAME or not name.isprintable():
        raise UserError(f"A make and model's name is at most {MAX_NAME} printable characters.")
    key = name_key(name)
    return next(
        (known for known in classifiers.class_names(c) if key and known != but and name_key(known) == key),
        name,
    )
