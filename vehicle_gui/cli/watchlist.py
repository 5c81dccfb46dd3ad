"""Commands for the watchlist."""

from pathlib import Path
from typing import Annotated

import typer

from vehicle_gui.cli.common import JsonOption, SiteOption, emit, opened, say

commands = typer.Typer(help="List plates that raise an alert when they pass.", no_args_is_help=True)

PlateArgument = Annotated[str, typer.Argument(metavar="PLATE", help="Spaces and dashes do not matter.")]


@commands.command("list")
def watchlist_list(site_dir: SiteOption = None, as_json: JsonOption = False) -> None:
    """List the watchlist."""
    from vehicle_gui.services import watchlist

    with opened(site_dir) as site:
        found = watchlist.entries(site)
    rows = (
        {"plate": e.plate, "reason": e.reason, "expires": e.expires, "added_by": e.added_by} for e in found
    )
    emit(rows, as_json, empty="The watchlist is empty.")


@commands.command("add")
def watchlist_add(
    plate: PlateArgument,
    reason: Annotated[str, typer.Option(help="Shown with each hit.")] = "",
    expires: Annotated[
        str, typer.Option(metavar="DATE", help="The last day it is listed, as 2027-12-31.")
    ] = "",
    site_dir: SiteOption = None,
) -> None:
    """Add a plate, or change its reason and expiry."""
    from vehicle_gui.services import watchlist

    with opened(site_dir) as site:
        watchlist.add(site, plate, reason, watchlist.expiry(expires))
    say("The plate is on the watchlist.")


@commands.command("remove")
def watchlist_remove(plate: PlateArgument, site_dir: SiteOption = None) -> None:
    """Take a plate off the watchlist."""
    from vehicle_gui.services import watchlist

    with opened(site_dir) as site:
        watchlist.remove(site, plate)
    say("The plate is off the watchlist.")


@commands.command("export")
def watchlist_export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The CSV file to write.")],
    site_dir: SiteOption = None,
) -> None:
    """Write the watchlist to a file that `watchlist import` reads."""
    from vehicle_gui.services import watchlist

    with opened(site_dir) as site:
        say(f"Plates written to {file}: {watchlist.export_watchlist(site, file):,}.")


@commands.command("import")
def watchlist_import(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV or XLSX: plate, reason, expires.")],
    site_dir: SiteOption = None,
) -> None:
    """Add the plates in a file."""
    from vehicle_gui.services import watchlist

    with opened(site_dir) as site:
        added, problems = watchlist.import_file(site, file)
    for problem in problems:
        say(problem)
    say(f"Plates listed: {added:,}. Rows left out: {len(problems):,}.")
