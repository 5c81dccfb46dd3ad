"""Commands that teach make and model, and load the registry."""

from pathlib import Path
from typing import Annotated

import typer

from vehicle_gui.cli.common import JsonOption, SiteOption, emit, opened, progress_bar, say

commands = typer.Typer()
registry = typer.Typer(help="The list of which vehicle each plate is registered to.", no_args_is_help=True)
commands.add_typer(registry, name="registry")

Column = Annotated[str | None, typer.Option(metavar="COLUMN", help="Its column's name, or number from 1.")]
_UNUSED_SHOWN = 20


@registry.command("import")
def import_registry(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV, TSV or XLSX file.")],
    plate: Column = None,
    make: Column = None,
    model: Column = None,
    colour: Column = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Such as windows-1255.")] = None,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Load plate, make, model and colour from a file, in place of the last one."""
    from vehicle_gui.services.registry_import import import_file

    given = {"plate": plate, "make": make, "model": model, "colour": colour}
    with opened(site_dir) as site, progress_bar() as progress:
        report = import_file(site, file, {k: v for k, v in given.items() if v}, encoding, progress)
    imported = report.imported
    if as_json:
        unused = [{"line": line, "reason": reason} for line, reason in report.unused]
        counts = {"plates": imported.plates, "unused": imported.unused}
        emit([counts | {"columns": report.columns, "unused_rows": unused}], as_json)
        return
    print(f"Imported {imported.plates:,} plates with their {', '.join(list(report.columns)[1:])}.")
    if imported.unused:
        print(f"Rows that could not be used: {imported.unused:,}. The first are:")
        emit(({"line": line, "reason": reason} for line, reason in report.unused[:_UNUSED_SHOWN]), False)
    say("The next scan checks the site's plates against it.")


@registry.command("show")
def show_registered(
    plates: Annotated[list[str], typer.Argument(metavar="PLATE...")],
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what plates are registered to."""
    from vehicle_gui.services.registry import look_up

    with opened(site_dir) as site:
        found = {plate: look_up(site, plate) for plate in plates}
    rows = (
        {"plate": plate} | {name: getattr(entry, name, None) or None for name in ("make", "model", "colour")}
        for plate, entry in found.items()
    )
    emit(rows, as_json)


@registry.command("remove")
def remove_registry(site_dir: SiteOption = None) -> None:
    """Forget the registry. The next scan withdraws its findings."""
    from vehicle_gui.services.registry import remove

    with opened(site_dir) as site:
        remove(site)
    say("The site has no registry now.")
