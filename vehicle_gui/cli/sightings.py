"""Commands that look things up: sightings and the audit log."""

from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

import typer

from vehicle_gui.cli.common import JsonOption, SiteOption, emit, opened, progress_bar, say

commands = typer.Typer()


def _time(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError, OSError):
        raise typer.BadParameter(
            f"write {text!r} as 2026-03-14, 2026-03-14T08:15 or 2026-03-14T08:15Z."
        ) from None


def _colour(text: str) -> str:
    from vehicle_gui.domain.vehicles import COLOURS

    if text.lower() not in COLOURS:
        raise typer.BadParameter(f"{text!r} is not one of {', '.join(COLOURS)}.")
    return text.lower()


Since = Annotated[
    datetime | None,
    typer.Option(parser=_time, metavar="TIME", help="From this time on; local unless it has an offset."),
]
Until = Annotated[datetime | None, typer.Option(parser=_time, metavar="TIME", help="Before this time.")]
Limit = Annotated[int | None, typer.Option(min=1, max=10**9, metavar="N", help="List only the newest N.")]
Csv = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Export all that match to a CSV file.")
]


@commands.command()
def sightings(
    plate: Annotated[
        str, typer.Option(metavar="TEXT", help="A plate; ? is any character, * any number of them.")
    ] = "",
    look_alikes: Annotated[
        bool, typer.Option("--look-alikes/--exact", help="Whether 8 also finds B, 5 finds S, and so on.")
    ] = True,
    one_off: Annotated[
        bool, typer.Option("--one-off", help="Also plates that differ by one character.")
    ] = False,
    camera: Annotated[str | None, typer.Option(metavar="NAME", help="Only this camera's.")] = None,
    since: Since = None,
    until: Until = None,
    make_model: Annotated[str | None, typer.Option(metavar="NAME", help="Only this make and model.")] = None,
    colour: Annotated[
        str | None, typer.Option(parser=_colour, metavar="NAME", help="Only this colour.")
    ] = None,
    view: Annotated[Literal["front", "rear"] | None, typer.Option(help="Only this view.")] = None,
    limit: Limit = None,
    csv: Csv = None,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """List or search sightings, newest first."""
    from vehicle_gui.domain.sightings import SightingFilter
    from vehicle_gui.services import search

    with opened(site_dir) as site:
        camera_id = search.camera_id(site, camera) if camera else None
        name = search.make_model(site, make_model) if make_model else None
        wanted = SightingFilter(plate, look_alikes, one_off, camera_id, since, until, name, colour, view)
        if csv:
            with progress_bar() as progress:
                count = search.export_sightings(site, wanted, csv, progress)
            say(f"Sightings written to {csv}: {count:,}.")
        else:
            emit(map(search.as_row, islice(search.every(site, wanted), limit)), as_json, "No sightings.")


@commands.command()
def audit(
    user: Annotated[str | None, typer.Option(metavar="NAME", help="Only this operator's entries.")] = None,
    action: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this action, such as review.")
    ] = None,
    plate: Annotated[str, typer.Option(metavar="TEXT", help="Only entries about this plate.")] = "",
    since: Since = None,
    until: Until = None,
    limit: Limit = None,
    csv: Csv = None,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the audit log, newest first."""
    from vehicle_gui.domain.audit import AuditFilter
    from vehicle_gui.services import audit as log

    wanted = AuditFilter(user, action, plate, since, until)
    with opened(site_dir) as site:
        if csv:
            say(f"Entries written to {csv}: {log.export_audit(site, wanted, csv):,}.")
            return
        fields = ("time", "user", "action", "plate", "detail", "note")
        rows = (
            {name: getattr(entry, name) for name in fields}
            for entry in islice(log.every(site, wanted), limit)
        )
        emit(rows, as_json, "No entries.")
