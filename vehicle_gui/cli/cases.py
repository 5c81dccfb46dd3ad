"""Commands for cases, their reports, look-alikes and alerts."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from vehicle_gui.cli import watchlist
from vehicle_gui.cli.common import JsonOption, SiteOption, emit, opened, say
from vehicle_gui.domain.errors import UserError

commands = typer.Typer()
commands.add_typer(watchlist.commands, name="watchlist")

CaseArgument = Annotated[int, typer.Argument(metavar="CASE", help="The case's id, as `cases` lists it.")]


@commands.command()
def cases(
    status: Annotated[
        Literal["open", "queue", "waiting", "proposed", "settled"],
        typer.Option(help="open is queue and waiting together; proposed are probable misreads."),
    ] = "open",
    finding: Annotated[
        Literal["appearance", "make-model", "registry", "travel", "watchlist"] | None,
        typer.Option(help="Only cases with this finding."),
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the list to a CSV file.")] = None,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """List open cases, strongest first."""
    from vehicle_gui.domain.cases import CaseFilter
    from vehicle_gui.services.cases import case_row, export_cases, list_cases

    with opened(site_dir) as site:
        wanted = CaseFilter(status, finding)
        if csv:
            say(f"Cases written to {csv}: {export_cases(site, wanted, csv):,}.")
        else:
            rows = map(case_row, list_cases(site, wanted))
            emit(rows if as_json else map(_brief, rows), as_json, empty="No cases.")


def _brief(row: dict[str, Any]) -> dict[str, Any]:
    """Fewer columns, for a terminal."""
    remarks = {
        row["verdict"]: row["verdict"],
        "maybe misread": row["maybe_misread"],
        "waiting": row["waiting"],
        f"taken by {row['taken_by']}": row["taken_by"],
    }
    brief = {name: row[name] for name in ("id", "plate", "reasons", "strength", "time")}
    return brief | {"remarks": [remark for remark, holds in remarks.items() if holds]}


@commands.command()
def review(
    case: CaseArgument,
    verdict: Annotated[
        Literal["clone", "same-vehicle", "misread", "legitimate", "unclear"],
        typer.Argument(metavar="VERDICT", help="clone, same-vehicle, misread, legitimate or unclear."),
    ],
    note: Annotated[str, typer.Option(help="Kept with the verdict.")] = "",
    vehicle: Annotated[
        str | None, typer.Option(metavar="LETTER", help="The false or misread vehicle, as `show` names it.")
    ] = None,
    plate: Annotated[str | None, typer.Option(help="The right plate of a misread vehicle.")] = None,
    site_dir: SiteOption = None,
) -> None:
    """Settle a case."""
    from vehicle_gui.domain.cases import vehicle_number
    from vehicle_gui.services.evidence import case_evidence
    from vehicle_gui.services.review import settle

    with opened(site_dir) as site:
        number = None if vehicle is None else vehicle_number(vehicle)
        if verdict == "misread":
            evidence = case_evidence(site, case)
            given = settle(
                site, case, verdict, note, None, evidence.correction(number, plate), evidence.shown
            )
        elif plate is not None:
            raise UserError("Only a `misread` verdict takes --plate.")
        else:
            given = settle(site, case, verdict, note, number)
    say(f"Case {case} is settled as {verdict}.")
    if verdict == "misread":
        say(
            "The plate is corrected."
            if given.corrected
            else "No plate was corrected: that takes --vehicle and --plate."
        )


@commands.command()
def undo(case: CaseArgument, site_dir: SiteOption = None) -> None:
    """Take back a case's last verdict."""
    from vehicle_gui.services.review import undo as undo_verdict

    with opened(site_dir) as site:
        undone = undo_verdict(site, case)
    say(f"The verdict {undone.kind} on case {case} is undone.")


@commands.command()
def show(case: CaseArgument, site_dir: SiteOption = None, as_json: JsonOption = False) -> None:
    """Show a case's evidence and its plate's timeline."""
    from vehicle_gui.services.evidence import case_evidence
    from vehicle_gui.services.sentences import sentences, verdict_sentences

    with opened(site_dir) as site:
        evidence = case_evidence(site, case)
    said = verdict_sentences(evidence) + sentences(evidence)
    emit(({"topic": one.topic, "evidence": one.text} for one in said), as_json)
    if not as_json:
        print()
    stops = ((stop.name, stop.sighting) for stop in evidence.timeline)
    emit(
        ({"group": name, "sighting": s.id, "camera": s.camera, "time": s.time} for name, s in stops), as_json
    )


@commands.command()
def report(
    case: CaseArgument,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="FILE.pdf, or FILE.zip to add the original frames.")
    ],
    site_dir: SiteOption = None,
) -> None:
    """Write a case's evidence report."""
    from vehicle_gui.reports.case_report import write_report

    with opened(site_dir) as site:
        write_report(site, case, file)
    say(f"Wrote {file}.")


@commands.command()
def find(
    what: Annotated[str, typer.Argument(metavar="SIGHTING|IMAGE", help="A sighting's id, or a photograph.")],
    limit: Annotated[int, typer.Option(min=1, help="List at most this many.")] = 10,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find a vehicle's look-alikes under other plates, or none."""
    from vehicle_gui.services import look_alikes

    with opened(site_dir) as site:
        if what.isdecimal() and len(what) < 19:
            found = look_alikes.of_sighting(site, int(what), limit)
        elif Path(what).is_file():
            found = look_alikes.of_photograph(site, Path(what), limit)
        else:
            raise UserError(f"{what} is neither a sighting's id nor a file.")
    rows = (
        {
            "id": s.id,
            "plate": s.plate,
            "score": one.score,
            "same": one.same,
            "camera": s.camera,
            "time": s.time,
        }
        for one in found
        for s in [one.sighting]
    )
    emit(rows, as_json, empty="No other vehicle can be compared with it.")


@commands.command()
def alerts(
    acknowledge: Annotated[
        list[int] | None, typer.Option(metavar="ID", min=1, max=2**62, help="Acknowledge this alert.")
    ] = None,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the alerts that nobody has acknowledged."""
    from vehicle_gui.services import alerts as service

    with opened(site_dir) as site:
        for alert_id in acknowledge or ():
            service.acknowledge(site, alert_id)
        found = service.open_alerts(site)
    rows = ({"id": a.id, "kind": a.kind, "time": a.time, "case": a.case_id, "text": a.text} for a in found)
    emit(rows, as_json, empty="No alerts.")
