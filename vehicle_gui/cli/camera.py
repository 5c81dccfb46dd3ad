"""The `camera` commands."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from vehicle_gui.cli.common import JsonOption, SiteOption, emit, opened, say
from vehicle_gui.domain.cameras import VisionSettings
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.geometry import Box

camera_commands = typer.Typer(help="Add, list, edit and remove cameras.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME", show_default=False)]
TimeZone = Annotated[
    str | None,
    typer.Option(
        metavar="ZONE", help="Of the camera's clock, such as Europe/Amsterdam; at first this computer's."
    ),
]
Position = Annotated[
    str | None,
    typer.Option(metavar="LAT,LON", help="Lets journeys that are too fast be found. '' clears it."),
]
Template = Annotated[
    str | None, typer.Option(metavar="TEXT", help="For file names that no preset fits. '' clears it.")
]
PlateFormats = Annotated[
    list[str] | None,
    typer.Option(
        "--plate-format", metavar="FORMAT", help="A preset or pattern; may be repeated. '' clears them."
    ),
]
IgnoreZones = Annotated[
    list[str] | None,
    typer.Option(
        "--ignore-zone", metavar="X,Y,W,H", help="In shares of the picture; may be repeated. '' clears them."
    ),
]


@camera_commands.command()
def add(
    name: Name,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", show_default=False)],
    time_zone: TimeZone = None,
    position: Position = None,
    template: Template = None,
    plate_formats: PlateFormats = None,
    ignore_zones: IgnoreZones = None,
    site_dir: SiteOption = None,
) -> None:
    """Add the folder that a camera uploads to."""
    from vehicle_gui.services.cameras import add_camera

    details = _details(VisionSettings(), time_zone, position, template, plate_formats, ignore_zones)
    with opened(site_dir) as site:
        camera = add_camera(site, name, folder, **details)
    say(
        f'Added "{camera.name}", in the time zone {camera.time_zone}. `vehicle-gui scan` takes its frames in.'
    )


@camera_commands.command()
def edit(
    name: Name,
    rename: Annotated[str | None, typer.Option(metavar="NAME", help="A new name.")] = None,
    folder: Annotated[Path | None, typer.Option(metavar="DIR", help="Where its files are now.")] = None,
    time_zone: TimeZone = None,
    position: Position = None,
    template: Template = None,
    plate_formats: PlateFormats = None,
    ignore_zones: IgnoreZones = None,
    paused: Annotated[
        bool | None, typer.Option("--pause/--resume", help="A paused camera's files wait.")
    ] = None,
    site_dir: SiteOption = None,
) -> None:
    """Change, pause or resume a camera."""
    from vehicle_gui.services.cameras import camera_named, update_camera

    given: dict[str, Any] = {"name": rename, "folder": folder and str(folder), "paused": paused}
    with opened(site_dir) as site:
        camera = camera_named(site, name)
        changes = _details(camera.vision, time_zone, position, template, plate_formats, ignore_zones)
        changes |= {field: value for field, value in given.items() if value is not None}
        changed = update_camera(site, replace(camera, **changes))
    say(f'Changed "{changed.name}".' if changed != camera else "Nothing changed.")


@camera_commands.command()
def remove(name: Name, site_dir: SiteOption = None) -> None:
    """Stop reading a camera. Its sightings and cases stay."""
    from vehicle_gui.services.cameras import camera_named, remove_camera

    with opened(site_dir) as site:
        remove_camera(site, camera_named(site, name).id)
    say(f'Removed "{name}". Its sightings and cases stay.')


@camera_commands.command("list")
def list_(site_dir: SiteOption = None, as_json: JsonOption = False) -> None:
    """List the cameras, with their health."""
    from vehicle_gui.services.health import camera_health

    with opened(site_dir) as site:
        cameras = camera_health(site)
    shown = ("status", "frames", "last_frame", "read_rate", "backlog", "problems")
    rows = []
    for health in cameras:
        camera, figures = health.camera, asdict(health)
        if as_json:
            rows.append(figures.pop("camera") | figures | {"clock_warning": health.clock_warning})
        else:
            rows.append(
                {"name": camera.name, **{name: figures[name] for name in shown}, "folder": camera.folder}
            )
        if health.clock_warning:
            say(f'The clock of "{camera.name}" is off by {(health.clock_offset or 0) / 60:+.0f} minutes.')
    emit(rows, as_json, empty="No cameras yet. Add one with `vehicle-gui camera add NAME FOLDER`.")


@camera_commands.command()
def preview(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", show_default=False)],
    template: Template = None,
    time_zone: TimeZone = None,
    as_json: JsonOption = False,
) -> None:
    """Show the time and plate that a folder's newest files state."""
    from vehicle_gui.services.cameras import preview_names

    emit(
        map(asdict, preview_names(folder, template, time_zone)), as_json, empty="The folder has no pictures."
    )


def _details(
    vision: VisionSettings,
    time_zone: str | None,
    position: str | None,
    template: str | None,
    plate_formats: list[str] | None,
    ignore_zones: list[str] | None,
) -> dict[str, Any]:
    """The fields of a camera that the options set."""
    details: dict[str, Any] = {}
    if time_zone is not None:
        details["time_zone"] = time_zone
    if position is not None:
        details["position"] = _numbers(position, "--position", "52.37,4.90") if position else None
    if template is not None:
        details["name_template"] = template
    if plate_formats:
        vision = replace(vision, plate_formats=tuple(filter(None, plate_formats)))
    if ignore_zones:
        zones = (Box(*_numbers(zone, "--ignore-zone", "0,0,0.5,0.1")) for zone in ignore_zones if zone)
        vision = replace(vision, ignore_zones=tuple(zones))
    return details | {"vision": vision}


def _numbers(text: str, option: str, example: str) -> tuple[float, ...]:
    try:
        if text.count(",") == example.count(","):
            return tuple(map(float, text.split(",")))
    except ValueError:
        pass
    raise UserError(f'{option} takes numbers such as {example}, not "{text}".')
