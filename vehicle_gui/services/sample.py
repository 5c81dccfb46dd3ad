"""The bounded sample of a site's traffic that calibration and tuning learn from."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from vehicle_gui.domain.plates import plate_key
from vehicle_gui.domain.sightings import Sighting
from vehicle_gui.domain.signature import Signature
from vehicle_gui.domain.verifier import PAPER_HOG, HogSettings
from vehicle_gui.rules.passages import PASSAGE_GAP, SURE_VIEW, in_order
from vehicle_gui.services.site import Site
from vehicle_gui.store import cases, sightings, verifier
from vehicle_gui.store.database import Connection

RECENT_SIGHTINGS = 5000  # whose plates are sampled, each with its history
HISTORY = 60  # sightings of one plate
PASSAGES = 12  # of one plate, so that a few commuters do not outweigh the rest
REPEAT_FACES, SINGLE_FACES = 2400, 600
LESSONS = 200  # the latest verdicts of each kind


class Clone(NamedTuple):
    """Two vehicles that an operator found under one plate."""

    key: str
    ids: Sequence[int]  # of the two sightings
    signatures: Sequence[Signature]


@dataclass(frozen=True)
class Sample:
    """One face for each passage, a plate's faces together, repeat plates first."""

    signatures: Sequence[Signature]
    keys: Sequence[str]  # of the plates
    views: Sequence[str]
    sightings: Sequence[Sighting] = ()
    vouched: frozenset[str] = frozenset()  # plates that a verdict calls one vehicle
    clones: Sequence[Clone] = ()
    plates_per_day: float | None = None  # repeat plates; None under a day of traffic


def load_signatures(c: Connection, ids: Iterable[int], hog: HogSettings) -> dict[int, Signature]:
    """Stored signatures, ready for a verifier with these HOG settings."""
    found = sightings.signatures(c, ids)
    if hog == PAPER_HOG:
        return found
    return {at: retaken(found[at], jpeg, hog) for at, jpeg in sightings.faces(c, found).items()}


def retaken(signature: Signature, face_jpeg: bytes, hog: HogSettings) -> Signature:
    if hog == PAPER_HOG:
        return signature
    from vehicle_gui.vision import images
    from vehicle_gui.vision import signature as describing

    return describing.with_hog(signature, images.decode(face_jpeg), hog)


def load_sample(site: Site) -> Sample:
    """Confirmed clones and misreads are left out. Pairs that an operator called one vehicle are put in."""
    with site.db.read() as c:
        lessons = cases.verdict_lessons(c)
        judged = sightings.by_ids(c, {at for pair in lessons.same[-LESSONS:] for at in pair})
        judged = [one for one in judged if one.plate_id and one.plate_id not in lessons.left_out]
        recent, daily = verifier.recent_plates(c, RECENT_SIGHTINGS), verifier.daily_sightings(c)
        wanted = {*filter(None, recent), *(one.plate_id or 0 for one in judged)} - lessons.left_out
        seen = verifier.clear_sightings(c, wanted, HISTORY, SURE_VIEW)
        best = {plate_id: _best_of_passages(its)[-PASSAGES:] for plate_id, its in seen.items() if its}
        repeats = {plate_id for plate_id, its in best.items() if len(its) > len({one.view for one in its})}
        vouched = {one.plate_id for one in judged}
        ids = _bounded(
            [best[at] for at in repeats & vouched], [best[at] for at in repeats - vouched], REPEAT_FACES
        )
        ids += _bounded([], [its for at, its in best.items() if at not in repeats], SINGLE_FACES)
        chosen = sightings.by_ids(c, dict.fromkeys([*ids, *(one.id for one in judged)]))
        shown = [pair for ids in lessons.different[-LESSONS:] if len(pair := sightings.by_ids(c, ids)) == 2]
        described = sightings.signatures(c, [one.id for some in (chosen, *shown) for one in some])

    chosen = [one for one in chosen if one.id in described]
    chosen.sort(key=lambda one: (one.plate_id not in repeats, _key(one), in_order(one)))
    return Sample(
        [described[one.id] for one in chosen],
        [_key(one) for one in chosen],
        [one.detection.view for one in chosen],
        chosen,
        frozenset(map(_key, judged)),
        _clones(((_key(a), (a.id, b.id)) for a, b in shown), described),
        len(repeats) * daily / len(recent) if daily else None,
    )


def with_hog(site: Site, sample: Sample, hog: HogSettings) -> Sample:
    """The sample, ready for a verifier with these HOG settings."""
    if hog == PAPER_HOG:
        return sample
    ids = [one.id for one in sample.sightings] + [at for clone in sample.clones for at in clone.ids]
    with site.db.read() as c:
        found = load_signatures(c, ids, hog)
    kept = [one for one in sample.sightings if one.id in found]  # retention may have run meanwhile
    return replace(
        sample,
        signatures=[found[one.id] for one in kept],
        keys=[_key(one) for one in kept],
        views=[one.detection.view for one in kept],
        sightings=kept,
        clones=_clones(((clone.key, clone.ids) for clone in sample.clones), found),
    )


def _clones(pairs: Iterable[tuple[str, Sequence[int]]], described: dict[int, Signature]) -> list[Clone]:
    return [
        Clone(key, ids, [described[at] for at in ids]) for key, ids in pairs if set(ids) <= described.keys()
    ]


def _key(sighting: Sighting) -> str:
    return plate_key(sighting.plate or "")


def _best_of_passages(seen: list[verifier.Seen]) -> list[verifier.Seen]:
    """By time alone: new sightings are calibrated on before the rules have put them into passages."""
    passages: list[list[verifier.Seen]] = []
    open_at: dict[int, list[verifier.Seen]] = {}
    for one in seen:
        if one.camera_id not in open_at or one.time - open_at[one.camera_id][-1].time > PASSAGE_GAP:
            open_at[one.camera_id] = []
            passages.append(open_at[one.camera_id])
        open_at[one.camera_id].append(one)
    return [max(passage, key=lambda one: one.quality) for passage in passages]


def _bounded(first: list[list[verifier.Seen]], others: list[list[verifier.Seen]], faces: int) -> list[int]:
    """Whole plates up to a number of faces, shuffled in a way that the order of arrival does not change."""
    ids: list[int] = []
    for its in first + sorted(others, key=lambda its: zlib.crc32(f"{its[0].time} {its[0].quality}".encode())):
        if len(ids) < faces:
            ids += [one.id for one in its]
    return ids
