"""The `vehicle-gui` command. Commands import what they need when they run, so that this loads quickly."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from vehicle_gui.cli import cases, common, demo, make_model, scan, sightings, site, tuning, verifier
from vehicle_gui.cli.sections import Sections, under
from vehicle_gui.domain.errors import CancelledError, UserError

AREAS = {
    "Getting started": [demo, scan],
    "Cases": [cases],
    "Looking things up": [sightings],
    "The verifier": [verifier, tuning],
    "Make and model": [make_model],
    "Looking after the site": [site],
}

app = typer.Typer(
    name="vehicle-gui",
    cls=Sections,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for heading, areas in AREAS.items():
    for area in areas:
        app.add_typer(under(heading, area.commands))


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    site_dir: common.SiteOption = None,
    operator: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Your name in the audit log; else VEHICLE_GUI_OPERATOR, else your login."
        ),
    ] = None,
    version: Annotated[bool, typer.Option("--version", help="Show the release and exit.")] = False,
) -> None:
    """Finds plates that are worn by two different vehicles. Without a command, opens the window."""
    common.leading.site, common.leading.operator = site_dir, operator
    if version:
        from importlib import metadata

        print(f"vehicle-gui {metadata.version('vehicle-gui')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from vehicle_gui.ui.app import run as run_window

        raise typer.Exit(run_window(common.named_site(None), operator))


def run(words: Sequence[str]) -> int:
    """Runs one command line and returns its exit status."""
    try:
        status = app(list(words), prog_name="vehicle-gui", standalone_mode=False)
    except UserError as error:
        common.say(str(error))
        return 1
    except (CancelledError, typer.Abort):
        common.say("Stopped.")
        return 130
    except OSError as error:
        common.say(
            f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
        )
        return 1
    except ImportError as error:
        if "PySide6" not in (error.path or ""):  # it is set when a library of the module fails to load
            raise
        common.say(f"A system library is missing: {error}. docs/install.md lists those that Qt needs.")
        return 1
    except typer.TyperException as error:
        common.say(error.format_message().replace("Value error, ", ""))
        return error.exit_code
    return status if isinstance(status, int) else 0


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Our work runs side by side, a thread to a core. NumPy's own threads would spin beside it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.setswitchinterval(0.0005)  # a thread back from a network waits no longer than this for Python's lock
    status = run(sys.argv[1:])
    gc.freeze()  # spares the exit a last search through every library's objects
    sys.exit(status)
