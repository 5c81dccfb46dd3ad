"""Reads all that the rules need to know of a batch of plates."""

from collections.abc import Sequence
from dataclasses import dataclass

from vehicle_gui.domain.cases import Case, Citation, Finding, Verdict
from vehicle_gui.rules.settled import Settled
from vehicle_gui.services.cases import history
from vehicle_gui.services.cases.faces import Faces
from vehicle_gui.services.cases.looks import Looks
from vehicle_gui.store import cases, evidence, passages, verdicts
from vehicle_gui.store.passages import PassageRow
from vehicle_gui.store.plates import Plate


@dataclass
class PlateFile:
    plate: Plate
    newest: list[PassageRow]
    case: Case | None
    verdicts: list[Verdict]
    unsettled: list[Finding]
    citations: list[Citation]


def plate_files(faces: Faces, batch: Sequence[Plate]) -> list[PlateFile]:
    c = faces.c
    known = cases.of_plates(c, [plate.id for plate in batch])
    case_ids = [case.id for case in known.values()]
    given = verdicts.of_cases(c, case_ids) if known else []
    found, cited = (
        (evidence.findings_of(c, case_ids), evidence.citations_of(c, case_ids)) if known else ({}, {})
    )
    files = []
    for plate in batch:
        case = known.get(plate.id)
        holder = (case.id if case else 0, None)
        own = [verdict for verdict in given if verdict.case_id == holder[0]]
        newest = passages.newest(c, plate.id, history.NEWEST)
        files.append(PlateFile(plate, newest, case, own, found.get(holder, []), cited.get(holder, [])))
    # One query for the batch is much quicker than one for each plate.
    faces.sightings(row.best_id for file in files for row in file.newest)
    faces.signatures(row.best_id for file in files if len(file.newest) > 1 for row in file.newest)
    return files


def looks_of(faces: Faces, file: PlateFile, also: Sequence[PassageRow] = ()) -> Looks:
    cited = faces.sightings(
        citation.sighting_id for verdict in file.verdicts for citation in verdict.citations
    )
    settled = Settled(file.verdicts, {s.id: s for s in cited.values() if s.plate_id == file.plate.id})
    shown = settled.landmarks() | {found for finding in file.unsettled for found in finding.sightings}
    rows = history.judged_rows(faces, file.plate.id, file.newest, shown)
    return Looks(faces, file.plate.key, faces.passages([*rows, *also]), settled)
