"""Short codes of all faces, in blocks of consecutive sighting ids."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from sqlalchemy import func, select

from vehicle_gui.store.database import Connection, insert
from vehicle_gui.store.tables.cases import face_codes
from vehicle_gui.store.tables.core import sightings

if TYPE_CHECKING:
    import numpy as np

BLOCK = 1024
CODE_BYTES = 64
_ID = "<i8"


def _arrays(ids: bytes, codes: bytes) -> tuple[np.ndarray, np.ndarray]:
    import numpy as np

    return np.frombuffer(ids, _ID), np.frombuffer(codes, np.uint8).reshape(-1, CODE_BYTES)


def blocks(c: Connection, coder: str) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Sighting ids (n,) and their codes (n, CODE_BYTES), a block at a time."""
    for row in c.execute(select(face_codes.c.ids, face_codes.c.codes).filter_by(coder=coder)):
        yield _arrays(*row)


def uncoded(c: Connection, coder: str) -> list[int]:
    """The ids of the next block's sightings that have no code."""
    last = c.execute(select(face_codes).order_by(face_codes.c.block.desc()).limit(1)).first()
    after = 0
    if last and last.coder == coder:
        after = int(_arrays(last.ids, last.codes)[0].max(initial=last.block * BLOCK - 1))
    first = c.scalar(select(func.min(sightings.c.id)).where(sightings.c.id > after))
    if first is None:
        return []
    span = sightings.c.id.between(first, (first // BLOCK + 1) * BLOCK - 1)
    return list(c.scalars(select(sightings.c.id).where(span).order_by(sightings.c.id)))


def add(c: Connection, coder: str, ids: np.ndarray, codes: np.ndarray) -> None:
    """Add codes for the sightings that `uncoded` named."""
    block = int(ids[0]) // BLOCK
    newest_coder = c.scalar(select(face_codes.c.coder).order_by(face_codes.c.block.desc()).limit(1))
    if newest_coder not in (None, coder):
        c.execute(face_codes.delete())
    old = c.execute(select(face_codes.c.ids, face_codes.c.codes).filter_by(block=block)).first()
    old_ids, old_codes = old or (b"", b"")
    row = {"coder": coder, "ids": old_ids + ids.astype(_ID).tobytes(), "codes": old_codes + codes.tobytes()}
    c.execute(
        insert(c, face_codes)
        .values(block=block, **row)
        .on_conflict_do_update(index_elements=["block"], set_=row)
    )


def remove(c: Connection, sighting_ids: Collection[int]) -> None:
    import numpy as np

    touched = face_codes.c.block.in_({sighting_id // BLOCK for sighting_id in sighting_ids})
    for row in c.execute(select(face_codes).where(touched)).all():
        ids, codes = _arrays(row.ids, row.codes)
        stays = ~np.isin(ids, list(sighting_ids))
        change = face_codes.update().filter_by(block=row.block)
        c.execute(change.values(ids=ids[stays].tobytes(), codes=codes[stays].tobytes()))


def of_plate(c: Connection, plate_id: int) -> list[int]:
    """The ids of the plate's sightings, which a search for other plates leaves out."""
    return list(c.scalars(select(sightings.c.id).filter_by(plate_id=plate_id)))
