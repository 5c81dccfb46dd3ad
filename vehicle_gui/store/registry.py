"""The registry, packed into blocks of plate hashes.

Ten million rows of a table would hold the site's write lock for minutes, and verdicts would wait.
Packed, they are replaced in a transaction of seconds, and the site keeps no list of strangers' plates.
Two plates among ten million share a 64-bit hash in about one registry of 400,000.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from hashlib import blake2b
from typing import TYPE_CHECKING

from sqlalchemy import delete, insert, select

from vehicle_gui.domain.registry import Kind, RegistryImport
from vehicle_gui.store.database import Connection, batches
from vehicle_gui.store.tables.lists import registry_blocks, registry_imports, registry_kinds

if TYPE_CHECKING:
    import numpy as np

BLOCK_SHIFT = 50  # the top 14 bits of a hash number its block


def plate_hash(key: str) -> bytes:
    """Eight bytes. Spreadsheets drop the leading zeros of an all-digit plate, so those never count."""
    return blake2b((key.lstrip("0") if key.isdigit() else key).encode(), digest_size=8).digest()


def current(c: Connection) -> RegistryImport | None:
    row = c.execute(select(registry_imports).order_by(registry_imports.c.id.desc()).limit(1)).first()
    return RegistryImport(*row) if row else None


def clear(c: Connection) -> None:
    for table in registry_imports, registry_blocks, registry_kinds:
        c.execute(delete(table))


def replace(
    c: Connection,
    file: str,
    hashes: np.ndarray,
    kind_ids: np.ndarray,
    kinds: Sequence[Kind],
    unused: int,
    makes: dict[str, int],
) -> RegistryImport:
    """`hashes` are sorted, distinct uint64; `kind_ids` index `kinds`."""
    import numpy as np

    clear(c)
    for some in batches(enumerate(kinds)):
        c.execute(insert(registry_kinds), [{"id": number, **kind._asdict()} for number, kind in some])
    starts = np.searchsorted(
        hashes, np.arange(1 << 64 - BLOCK_SHIFT, dtype=np.uint64) << np.uint64(BLOCK_SHIFT)
    )
    edges = [*starts.tolist(), len(hashes)]
    for filled in batches(np.flatnonzero(np.diff(edges)).tolist(), 500):
        blocks = [
            {
                "id": block,
                "hashes": hashes[edges[block] : edges[block + 1]].astype(">u8").tobytes(),
                "kinds": kind_ids[edges[block] : edges[block + 1]].astype(">u4").tobytes(),
            }
            for block in filled
        ]
        c.execute(insert(registry_blocks), blocks)
    now = datetime.now(UTC)
    values = {"time": now, "file": file, "plates": len(hashes), "unused": unused, "makes": makes}
    added = c.execute(insert(registry_imports).values(values).returning(registry_imports.c.id))
    return RegistryImport(added.scalar_one(), now, file, len(hashes), unused, makes)


def kinds_of(c: Connection, plate_keys: Iterable[str]) -> dict[str, Kind]:
    """What is registered under each of these plates, for those that are registered."""
    wanted: dict[int, list[tuple[str, bytes]]] = defaultdict(list)
    for key in plate_keys:
        hashed = plate_hash(key)
        wanted[int.from_bytes(hashed) >> BLOCK_SHIFT].append((key, hashed))
    kind_ids = {}
    for blocks in batches(wanted, 500):
        for block, hashes, packed in c.execute(
            select(registry_blocks).where(registry_blocks.c.id.in_(blocks))
        ):
            for key, hashed in wanted[block]:
                if (at := _position(hashes, hashed)) is not None:
                    kind_ids[key] = int.from_bytes(packed[4 * at : 4 * at + 4])
    kinds = {
        number: Kind(*kind)
        for ids in batches(set(kind_ids.values()))
        for number, *kind in c.execute(select(registry_kinds).where(registry_kinds.c.id.in_(ids)))
    }
    return {key: kinds[kind] for key, kind in kind_ids.items()}


def _position(hashes: bytes, hashed: bytes) -> int | None:
    at = hashes.find(hashed)
    while at > 0 and at % 8:
        at = hashes.find(hashed, at + 1)
    return None if at < 0 else at // 8
