"""Commands that look after a site."""

from pathlib import Path
from typing import Annotated

import typer

from vehicle_gui.cli import common
from vehicle_gui.cli.common import JsonOption, SiteOption, YesOption, confirm, emit, opened, progress_bar, say

commands = typer.Typer()
settings_commands = typer.Typer(help="Show, change or reset the site's settings.")
commands.add_typer(settings_commands, name="settings")


@commands.command()
def storage(
    frame_budget: Annotated[
        float | None, typer.Option(metavar="GB", help="Set the disk for kept frames.")
    ] = None,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
    yes: YesOption = False,
) -> None:
    """Show disk use, or set the budget for kept frames."""
    from dataclasses import asdict

    from vehicle_gui.services import retention as service
    from vehicle_gui.services.settings import changed

    with opened(site_dir) as site:
        if frame_budget is not None:
            settings = changed(site, service.StorageSettings, frame_budget_gb=frame_budget)
            if (excess := service.usage(site).frame_bytes / service.GB - frame_budget) > 0:
                say(f"Up to {excess:.3g} GB of the oldest kept frames would go. Those of cases stay.")
                confirm("Delete them?", yes)
            service.set_storage(site, settings)
            service.trim_frames(site)
        used = asdict(service.usage(site))
        in_gb = {
            name.replace("_bytes", "_gb"): size / service.GB
            for name, size in used.items()
            if name != "frames"
        }
        emit([used if as_json else {"frames": used["frames"]} | in_gb], as_json)


@commands.command()
def retention(
    days: Annotated[int | None, typer.Argument(help="Keep sightings for this many days.")] = None,
    off: Annotated[bool, typer.Option("--off", help="Keep sightings for ever.")] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Only show what would go.")] = False,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
    yes: YesOption = False,
) -> None:
    """Show or set how long sightings are kept."""
    from dataclasses import asdict

    from vehicle_gui.services import retention as service
    from vehicle_gui.services.settings import changed

    if off and days is not None:
        raise typer.BadParameter("give a number of days or --off, not both.")
    with opened(site_dir) as site:
        changes = {"retention_days": days} if off or days is not None else {}
        settings = changed(site, service.StorageSettings, **changes)
        if off and not preview:
            service.set_storage(site, settings)
        if settings.retention_days is None:
            say("No retention period is set: no sighting is deleted.")
            return
        going = service.preview(site, settings.retention_days)
        if as_json:
            emit([{"days": settings.retention_days} | asdict(going)], as_json)
        say(
            f"Older than {settings.retention_days} days, to go: {going.sightings:,} sightings and"
            f" {going.frames:,} frames ({going.bytes / 1e6:,.0f} MB). Held by cases: {going.protected:,}."
        )
        if days is not None and not preview:
            confirm("Delete them now, and others as they grow old?", yes)
            service.set_storage(site, settings)
            with progress_bar() as progress:
                deleted = service.apply_retention(site, progress)
            say(f"Sightings deleted: {deleted:,}.")


@commands.command()
def erase(
    plate: Annotated[str, typer.Argument(help="The whole plate.")],
    site_dir: SiteOption = None,
    yes: YesOption = False,
) -> None:
    """Erase one plate for good, with its pictures and case."""
    from vehicle_gui.services import erasure

    with opened(site_dir) as site:
        found = erasure.preview_erasure(site, plate)
        say(f"Sightings of {found.plate}: {found.sightings:,}.")
        if found.case:
            say(f"Its case ({found.case}) goes too, with its verdicts.")
        if found.on_watchlist:
            say("It comes off the watchlist.")
        if found.backups:
            say(f"One new backup replaces the {found.backups} in the site's folder.")
        confirm("Erase it for good?", yes)
        with progress_bar() as progress:
            erasure.erase_plate(site, plate, progress)
        say("Erased. Camera folders, exported files and backups kept elsewhere are not touched.")


@commands.command()
def backup(
    folder: Annotated[
        Path | None, typer.Argument(help="Where to put it, with all kept frames; else in the site's folder.")
    ] = None,
    only_list: Annotated[bool, typer.Option("--list", help="Only list the backups that are there.")] = False,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Back the site up. It may be in use."""
    from vehicle_gui.services import backup as service

    if only_list:
        found = service.backups(common.named_site(site_dir), folder)
        emit((one._asdict() for one in found), as_json, f"No backups in {folder or 'the site'}.")
        return
    with opened(site_dir) as site, progress_bar() as progress:
        path = service.backup(site, folder, progress)
    if as_json:
        emit([{"path": path}], as_json)
    else:
        print(path)


@commands.command()
def restore(
    source: Annotated[
        Path | None,
        typer.Argument(help="A backup, or a folder of them to take the latest; else the site's own latest."),
    ] = None,
    site_dir: SiteOption = None,
    yes: YesOption = False,
) -> None:
    """Put a backup back. What it replaces is backed up first."""
    from vehicle_gui.services import backup as service

    folder = common.named_site(site_dir)
    chosen = service.choose(folder, source)
    say(f"The site would go back to {chosen}, without later sightings and verdicts.")
    confirm("Restore it?", yes)
    with progress_bar() as progress:
        _, replaced = service.restore(folder, chosen, progress, common.leading.operator)
    say("Restored. Start any running window or scan again, so that it takes in the frames since.")
    if replaced:
        say(f"What it replaced is in {replaced}.")


@commands.command()
def doctor(
    repair: Annotated[
        bool, typer.Option("--repair", help="Replace damaged model files, and recount kept frames.")
    ] = False,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check libraries, models, database and folders. Exits 1 on a fault."""
    from vehicle_gui.services.doctor import examine

    checks = list(examine(common.named_site(site_dir), repair, common.leading.operator))
    emit((check._asdict() for check in checks), as_json)
    if any(check.state == "fault" for check in checks):
        raise typer.Exit(1)


@commands.command()
def move_to_postgres(
    address: Annotated[str, typer.Argument(help="An empty database: postgresql://USER@HOST/DATABASE.")],
    site_dir: SiteOption = None,
) -> None:
    """Move the database to PostgreSQL, for several operators."""
    from vehicle_gui.services import move

    with opened(site_dir) as site, progress_bar() as progress:
        saved = move.move_to_postgres(site, address, progress)
    say(f"The site is now on {saved}. No password is saved: set PGPASSWORD, or use a password file.")


@settings_commands.command("show")
def show_settings(site_dir: SiteOption = None, as_json: JsonOption = False) -> None:
    """List every setting with its value."""
    from vehicle_gui.services.settings import groups

    with opened(site_dir) as site:
        rows = [
            {"group": group, "setting": name, "value": value}
            for group, model in groups().items()
            for name, value in site.settings(model).model_dump(mode="json").items()
        ]
    emit(rows, as_json)


@settings_commands.command("set")
def set_setting(
    name: Annotated[str, typer.Argument(help="As `settings show` names it.")],
    value: Annotated[str, typer.Argument(help="Its new value.")],
    site_dir: SiteOption = None,
) -> None:
    """Change one setting."""
    from vehicle_gui.services.settings import change

    with opened(site_dir) as site:
        change(site, name, value)


@settings_commands.command("reset")
def reset_settings(
    group: Annotated[str, typer.Argument(help="As `settings show` names it.")], site_dir: SiteOption = None
) -> None:
    """Put one group of settings back to its defaults."""
    from vehicle_gui.services.settings import reset

    with opened(site_dir) as site:
        reset(site, group)
