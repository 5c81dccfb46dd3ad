"""Erases one plate for good."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.plates import plate_key, plate_text
from vehicle_gui.domain.progress import SILENT, Progress
from vehicle_gui.domain.sightings import SightingFilter
from vehicle_gui.services import logs, make_model
from vehicle_gui.services.site import Site
from vehicle_gui.store import audit, backups, copying, deletion, plates
from vehicle_gui.store.database import Connection, StoreError, batches

# Latin, Greek and Cyrillic letters, and the full-width forms of Chinese keyboards.
_TYPED = [chr(code) for code in (*range(0x30, 0x460), *range(0xFF10, 0xFF5B))]
# A shorter plate cannot be told from a word or a part of a date, so only a text that is nothing else goes.
_SHORTEST_IN_TEXT = 5


@dataclass(frozen=True)
class ErasurePreview:
    plate: str
    sightings: int
    case: str | None  # the status of its case, which goes too
    on_watchlist: bool
    backups: int  # in the site's folder; one new backup replaces them


def preview_erasure(site: Site, plate: str) -> ErasurePreview:
    text = _checked(plate)
    own_backups = len(backups.listed(site.folder / backups.FOLDER))
    with site.db.read() as c:
        plate_id = plates.find(c, text)
        if plate_id is None:
            return ErasurePreview(text, 0, None, False, own_backups)
        return ErasurePreview(
            text, len(deletion.ids_of_plate(c, plate_id)), *deletion.standing(c, plate_id), own_backups
        )


def erase_plate(site: Site, plate: str, progress: Progress = SILENT) -> int:
    """Returns the number of sightings erased. If it is interrupted, running it again finishes it."""
    text = _checked(plate)
    progress.step("Looking for the plate")
    spelling = spellings(text)
    with site.db.read() as c:
        found = list(deletion.mentions(c, spelling))
    progress.check()  # the last chance to cancel
    with site.db.write() as c:
        deletion.remember_erasure(c, plates.fingerprint(text), datetime.now(UTC))
        count = delete_plate(site, c, text)
        deletion.scrub(c, found, spelling)
        audit.record(c, site.operator, "erase", {"sightings": count})
    try:
        progress.report("Overwriting what was deleted", 0, 0)
        _remove_traces(site, spelling)
    except StoreError as error:
        raise StoreError(
            f"The plate is deleted, but traces may remain until you erase it again. {error}"
        ) from error
    return count


def delete_plate(site: Site, c: Connection, text: str) -> int:
    plate_id = plates.find(c, text)
    if plate_id is None:
        return 0
    ids = deletion.ids_of_plate(c, plate_id)
    for batch in batches(ids):
        deletion.delete_sightings(c, site.kept, batch, whole_frames=True)
    deletion.delete_plate(c, plate_id)
    return len(ids)


def spellings(text: str) -> re.Pattern[str]:
    """Finds the plate in free text however it is typed, but not inside a longer plate."""
    key = plate_key(text)
    alike = {
        wanted: wanted + "".join(one for one in _TYPED if plate_key(one) == wanted) for wanted in set(key)
    }
    body = r"[\W_]{0,3}".join(f"[{alike[character]}]" for character in key)
    if len(key) < _SHORTEST_IN_TEXT:
        return re.compile(rf"\A\W*{body}\W*\Z", re.IGNORECASE)
    return re.compile(rf"(?<![0-9A-Za-z]){body}(?![0-9A-Za-z])", re.IGNORECASE)


def _remove_traces(site: Site, spelling: re.Pattern[str]) -> None:
    site.kept.reconcile(site.db)
    make_model.train_if_due(site, relabel_at_most=0)  # the classifier may hold the vehicle's features
    logs.scrub(site.folder, lambda text: spelling.sub(deletion.ERASED, text))
    copying.compact(site.db)
    if old := [path for path in (site.folder / backups.FOLDER).glob("*") if backups.is_ours(path)]:
        backups.make(site.folder, site.db, "after-erasure")
        for path in old:
            backups.remove(path)


def _checked(plate: str) -> str:
    text = plate_text(plate)
    if not 2 <= len(text) <= 16 or SightingFilter(plate).has_wildcards:
        raise UserError("Give the one whole plate to erase: 2 to 16 letters and digits, without wildcards.")
    return text
