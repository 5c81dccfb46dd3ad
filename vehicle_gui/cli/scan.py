"""Commands for cameras and their files."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vehicle_gui.cli.camera import camera_commands
from vehicle_gui.cli.common import JsonOption, SiteOption, emit, opened, progress_bar, say
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import Progress

if TYPE_CHECKING:
    from vehicle_gui.domain.health import ScanSummary
    from vehicle_gui.domain.vehicles import Vehicle

commands = typer.Typer()
commands.add_typer(camera_commands, name="camera")


@commands.command()
def scan(
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep going, and take files in as they arrive.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Analyse on the Dask cluster of this scheduler.")
    ] = None,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take in the cameras' new frames, and update the cases."""
    from vehicle_gui.services.cameras import list_cameras

    said: list[str] = []

    def show(summary: ScanSummary) -> None:
        held = [
            f'Another scanner holds the camera "{name}", and takes its files in.' for name in summary.held
        ]
        warnings = [*summary.offline.values(), *held, *filter(None, [summary.failure])]
        for warning in warnings:
            if warning not in said:
                say(warning)
        said[:] = warnings
        if as_json:
            emit([asdict(summary)], as_json)
            sys.stdout.flush()
        elif not watch or summary.frames or summary.cases or summary.problems:
            say(_sentence(summary))
        if summary.untimed and not watch:
            say(
                f"Frames with no time but their file's: {summary.untimed:,}. Copying resets that time, and a"
                " plate's visits then count as one passage. Copy with the times kept, or set a name template."
            )

    with opened(site_dir) as site, progress_bar() as bar, _stoppable(bar) as progress:
        if not list_cameras(site):
            say("The site has no camera yet. Add one with `vehicle-gui camera add NAME FOLDER`.")
        if watch:
            from vehicle_gui.services.watch import watch as keep_watching

            say("Watching. Press Ctrl+C to stop.")
            keep_watching(site, progress, show, scheduler)
        else:
            from vehicle_gui.services.ingest import scan as scan_once

            show(scan_once(site, progress, scheduler))


def _sentence(summary: ScanSummary) -> str:
    counts = {"New frames": summary.frames, "sightings": summary.sightings, "cases changed": summary.cases}
    counts |= {name: n for name, n in (("copies", summary.duplicates), ("waiting", summary.backlog)) if n}
    text = ", ".join(f"{name}: {count:,}" for name, count in counts.items()) + "."
    if summary.problems:
        text += f" Unreadable: {summary.problems:,}; see `vehicle-gui problems`."
    return text


@contextmanager
def _stoppable(progress: Progress) -> Iterator[Progress]:
    """Ctrl+C and SIGTERM let the frames under way be stored. A second one acts as usual."""
    stop = threading.Event()
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    def ask_to_stop(*_: object) -> None:
        stop.set()
        restore()

    if threading.current_thread() is not threading.main_thread():
        before.clear()
    for number in before:
        signal.signal(number, ask_to_stop)
    try:
        yield replace(progress, cancelled=stop.is_set)
    finally:
        restore()


@commands.command()
def problems(
    retry: Annotated[bool, typer.Option("--retry", help="Have them read again, even if unchanged.")] = False,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the files that could not be read."""
    from vehicle_gui.services import health

    with opened(site_dir) as site:
        rows = (
            {"file": one.file, "camera": one.camera, "reason": one.reason} for one in health.problems(site)
        )
        emit(rows, as_json, empty="Every file could be read.")
        if retry:
            say(f"Files that a running watch, or the next scan, will read again: {health.retry(site):,}.")


@commands.command()
def inspect(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", show_default=False)],
    cropped: Annotated[
        bool, typer.Option("--cropped", help="Each image is already a vehicle's face.")
    ] = False,
    camera: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use this camera's plate formats and ignore zones.")
    ] = None,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what is found in images, without storing anything."""
    from vehicle_gui.domain.cameras import VisionSettings
    from vehicle_gui.services.analysis import analyse_files
    from vehicle_gui.services.cameras import camera_named

    unread = []

    def rows(answers: Iterator[Any]) -> Iterator[dict[str, Any]]:
        for answer, path in zip(answers, images, strict=True):
            if isinstance(answer, str):
                unread.append(f"{path}: {answer}")
                if as_json:
                    yield {"file": str(path), "vehicles": [], "error": answer}
            elif as_json:
                yield {"file": str(path), "vehicles": [_described(vehicle) for vehicle in answer.vehicles]}
            else:
                described = [_described(vehicle) for vehicle in answer.vehicles] or [{}]
                columns = ("plate", "doubtful", "view", "colour", "make_model", "box")
                yield from (
                    {"file": str(path)} | {name: one.get(name) for name in columns} for one in described
                )

    with opened(site_dir) as site, progress_bar() as progress:
        settings = camera_named(site, camera).vision if camera else VisionSettings()
        emit(rows(analyse_files(site, images, settings, cropped, progress)), as_json)
    if unread:
        raise UserError("\n".join(unread))


def _described(vehicle: Vehicle) -> dict[str, Any]:
    found, plate, named = vehicle.detection, vehicle.plate, vehicle.make_model
    return {
        "box": found.box.rounded(),
        "face_box": found.face_box.rounded(),
        "plate_box": found.plate_box and found.plate_box.rounded(),
        "plate": plate and plate.text,
        "plate_confidences": plate and [round(float(share), 3) for share in plate.confidences],
        "doubtful": plate and bool(plate.doubtful),
        "view": found.view,
        "colour": vehicle.colour,
        "quality": round(float(vehicle.quality), 3),
        "make_model": named and named.name,
        "make_model_confidence": named and round(float(named.confidence), 3),
    }
