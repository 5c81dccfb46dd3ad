"""Chooses the passages that a plate is judged on, so that a long history costs no more than a short one.

A plate with up to NEWEST passages is judged on all of them. Past that, each passage is scored once
against the newest, and the ODDEST of all time are judged with the newest and with those on show.
"""

from collections.abc import Collection

from vehicle_gui.domain.cases import Passage
from vehicle_gui.rules.appearance import mean_score
from vehicle_gui.services.cases.faces import Faces
from vehicle_gui.store import passages
from vehicle_gui.store.database import batches
from vehicle_gui.store.passages import PassageRow
from vehicle_gui.store.plates import Plate

NEWEST = 20
ODDEST = 8
# The fit of a passage that cannot be compared, which is never among the oddest.
_NO_FIT = 1e9
_AT_ONCE = 500


def fit_new_passages(faces: Faces, plate: Plate, newest: list[PassageRow]) -> list[PassageRow]:
    """Score a long history's new passages, and return them, oddest first."""
    rows, fits = passages.unfitted(faces.c, plate.id), {}
    usual = faces.judgeable(passage for passage in faces.passages(newest) if not passage.doubtful)
    for batch in batches(rows, _AT_ONCE):
        # A backlog's signatures are not all held at once.
        own = Faces(faces.c, faces.active) if len(rows) > _AT_ONCE else faces
        new = own.judgeable(passage for passage in own.passages(batch) if not passage.doubtful)
        for passage, scores in zip(new, own.scores(plate.key, new, own.judgeable(usual)), strict=True):
            if (fit := mean_score(scores[[other.id != passage.id for other in usual]])) is not None:
                fits[passage.id] = fit
    fits = {row.id: fits.get(row.id, _NO_FIT) for row in rows}
    passages.set_fits(faces.c, fits)
    return sorted(rows, key=lambda row: fits[row.id])


def judged_rows(
    faces: Faces, plate_id: int, newest: list[PassageRow], shown: Collection[int]
) -> list[PassageRow]:
    """`shown` are the ids of the sightings that the plate's case and verdicts rest on."""
    if len(newest) < NEWEST:
        return newest
    return (
        newest + passages.oddest(faces.c, plate_id, ODDEST) + passages.of_sightings(faces.c, plate_id, shown)
    )


def with_neighbours(
    faces: Faces, plate_id: int, newest: list[PassageRow], new: list[PassageRow]
) -> list[Passage]:
    """New passages that arrived late, with the passages before and after them, for the `travel` rule."""
    late = [row for row in new if row.end <= newest[-1].end]
    if len(late) > NEWEST:
        return faces.passages(
            passages.between(faces.c, plate_id, min(row.end for row in late), newest[-1].end)
        )
    return faces.passages(found for row in late for found in passages.next_to(faces.c, plate_id, row.end))
