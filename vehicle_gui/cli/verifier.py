"""Commands that compare faces, and calibrate the verifier."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from vehicle_gui.cli.common import JsonOption, SiteOption, emit, opened, progress_bar, say
from vehicle_gui.domain.errors import UserError

commands = typer.Typer()

MethodOption = Annotated[Literal["all", "wnmf"], typer.Option(help="wnmf uses the WNMF code alone.")]


@commands.command()
def compare(
    images: Annotated[list[str] | None, typer.Argument(metavar="[A B]", help="Two pictures.")] = None,
    pairs: Annotated[
        Path | None, typer.Option(metavar="CSV", help="A table with columns a and b, a pair to a row.")
    ] = None,
    method: MethodOption = "all",
    cropped: Annotated[bool, typer.Option("--cropped", help="Each picture is already a face.")] = False,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score how alike the vehicles in two pictures look, plates blanked: 0 is strangers, 1 the same."""
    if len(images or ()) != (0 if pairs else 2):
        raise UserError("Name two pictures, or a table of pairs with --pairs.")
    from vehicle_gui.services.compare import compare_files, locate, read_pairs

    named = read_pairs(pairs) if pairs else [(images[0], images[1])] if images else []
    paths = [(locate(a, pairs), locate(b, pairs)) for a, b in named]
    with opened(site_dir) as site, progress_bar() as progress:
        found = compare_files(site, paths, method, cropped, progress)
    emit(
        ({"a": a, "b": b} | vars(one) for (a, b), one in zip(named, found, strict=True)), as_json, "No pairs."
    )


@commands.command()
def identify(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="A picture of a vehicle.")],
    method: MethodOption = "all",
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Name the known vehicle that a picture shows, by its face alone, or none."""
    from vehicle_gui.services import compare

    with opened(site_dir) as site:
        emit([{"file": image} | vars(compare.identify(site, image, method))], as_json)


@commands.command()
def calibrate(
    bases: Annotated[
        bool, typer.Option("--bases", help="Refit the WNMF bases too, which takes longer.")
    ] = False,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Calibrate the verifier on the site's own plates now. `scan` does so whenever it is due."""
    from vehicle_gui.services import calibrate
    from vehicle_gui.services.cases import update_cases

    with opened(site_dir) as site, progress_bar() as progress:
        parameters = calibrate.active_verifier(site).parameters if bases else None
        outcome = calibrate.calibrate(site, progress, parameters)
        update_cases(site, progress)
    if not outcome.refitted:
        say("The new models measured worse, so the earlier ones stay.")
    emit([vars(outcome)], as_json)


@commands.command()
def versions(site_dir: SiteOption = None, as_json: JsonOption = False) -> None:
    """List the verifier's versions, newest first. Version 0 is the shipped one."""
    from vehicle_gui.services import versions

    with opened(site_dir) as site:
        rows = [asdict(version) for version in versions.versions(site)]
    emit(
        rows if as_json else ({key: row[key] for key in row if key != "parameters"} for row in rows), as_json
    )


@commands.command()
def restore_version(
    version: Annotated[int, typer.Argument(metavar="VERSION", help="As `versions` lists it.")],
    site_dir: SiteOption = None,
) -> None:
    """Make an earlier version of the verifier the active one."""
    from vehicle_gui.services import versions
    from vehicle_gui.services.cases import update_cases

    with opened(site_dir) as site, progress_bar() as progress:
        versions.restore(site, version)
        update_cases(site, progress)
    say(f"Version {version} is active.")
