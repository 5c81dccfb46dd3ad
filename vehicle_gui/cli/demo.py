"""The `demo` command."""

import sys
from typing import Annotated

import typer

from vehicle_gui.cli import cases
from vehicle_gui.cli.common import JsonOption, SiteOption, leading, named_site, progress_bar, say

commands = typer.Typer()


@commands.command()
def demo(
    window: Annotated[
        bool, typer.Option(help="Open the window, if there is a display and no --json.")
    ] = True,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Build a sample site from synthetic traffic, list its cases and open it.

    Unless you name a site, the demo gets one of its own.
    """
    from vehicle_gui.demo.sample_site import build_demo
    from vehicle_gui.ui import has_display

    say("Scanning three days of synthetic traffic. Its cars, makes and plates are made up.")
    with progress_bar() as progress:
        folder = build_demo(named_site(site_dir), progress)
    cases.cases(site_dir=folder, as_json=as_json)
    sys.stdout.flush()
    say(f"Other commands reach this site with: --site {folder}")
    if as_json or not window:
        return
    if not has_display():
        say("There is no display here. On a desktop, the same command opens these cases in the window.")
        return
    from vehicle_gui.ui.app import run

    raise typer.Exit(run(folder, leading.operator))
