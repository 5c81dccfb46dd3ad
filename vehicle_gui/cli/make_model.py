"""Commands that teach make and model, and load the registry."""

from pathlib import Path
from typing import Annotated

import typer

from vehicle_gui.cli.common import JsonOption, SiteOption, emit, opened, progress_bar, say
from vehicle_gui.domain.recipe import PRESETS, preset_named

commands = typer.Typer()
registry = typer.Typer(help="The list of which vehicle each plate is registered to.", no_args_is_help=True)
commands.add_typer(registry, name="registry")
train = typer.Typer(help="Teach the site.", no_args_is_help=True)
commands.add_typer(train, name="train")
models = typer.Typer(help="The makes and models that the site has been taught.", no_args_is_help=True)
commands.add_typer(models, name="models")

Column = Annotated[str | None, typer.Option(metavar="COLUMN", help="Its column's name, or number from 1.")]
_UNUSED_SHOWN = 20


@train.command("make-model")
def train_make_model(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", help="Has a subfolder of pictures for each name.")
    ] = None,
    cropped: Annotated[bool, typer.Option("--cropped", help="Each picture is already a face.")] = False,
    preset: Annotated[str | None, typer.Option(metavar="NAME", help=f"{', '.join(PRESETS)}.")] = None,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn makes and models from a folder, and from all that the site was taught before."""
    from vehicle_gui.services.cases import update_cases
    from vehicle_gui.services.make_model.folder import teach_folder
    from vehicle_gui.services.make_model.retrain import retrain

    recipe = preset_named(preset) if preset else None
    with opened(site_dir) as site, progress_bar() as progress:
        if folder is None:
            retrain(site, progress, recipe)
        elif unused := teach_folder(site, folder, cropped, recipe, progress).unused:
            say(f"Pictures that could not be used: {len(unused):,}.")
            for path, reason in unused[:_UNUSED_SHOWN]:
                say(f"{path}: {reason}")
        update_cases(site, progress)
    list_models(site_dir, as_json)


@models.command("list")
def list_models(site_dir: SiteOption = None, as_json: JsonOption = False) -> None:
    """Show how often each is named right, wrong or unknown, on vehicles left out of training."""
    from vehicle_gui.services.make_model.evaluation import evaluation

    with opened(site_dir) as site:
        measured = evaluation(site)
    fields = "name", "vehicles", "faces", "right", "wrong", "unknown"
    rows = (
        {name: getattr(score, name) for name in fields} for score in (measured.scores if measured else [])
    )
    emit(
        rows, as_json, "Nothing has been taught yet. Run `train make-model FOLDER` or `registry import FILE`."
    )


@models.command("label")
def label_sightings(
    name: Annotated[str, typer.Argument(metavar="NAME", help='A make and model, or "" for none of them.')],
    sightings: Annotated[list[int], typer.Argument(metavar="SIGHTING...", min=1, max=2**62)],
    site_dir: SiteOption = None,
) -> None:
    """Say what sightings are. The next scan learns from it."""
    from vehicle_gui.services.make_model.labels import label_sightings

    with opened(site_dir) as site:
        say(f"Sightings labelled: {label_sightings(site, sightings, name):,}.")


@models.command("rename")
def rename_model(
    old: Annotated[str, typer.Argument(metavar="OLD")],
    new: Annotated[str, typer.Argument(metavar="NEW", help='A taught name merges the two; "" forgets OLD.')],
    site_dir: SiteOption = None,
) -> None:
    """Rename, merge or forget a model that was taught by a folder or by labels."""
    from vehicle_gui.services.make_model.labels import rename

    with opened(site_dir) as site:
        rename(site, old, new)
    say("The next scan learns from it.")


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
