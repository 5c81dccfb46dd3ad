"""Commands that measure the verifier's errors, and tune it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vehicle_gui.cli.common import JsonOption, SiteOption, emit, opened, progress_bar, say
from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import Progress
from vehicle_gui.domain.verifier import HogSettings, Parameters, Target, TargetKind

if TYPE_CHECKING:
    from vehicle_gui.services.site import Site
    from vehicle_gui.services.tuning.study import Study, Trial

commands = typer.Typer()

TOO_FEW = "There are too few pairs to measure: it takes a vehicle seen clearly twice, and a few others."


def _exportable(paths: list[Path] | None) -> list[Path] | None:
    """Checked at once, since the measuring can take minutes."""
    for path in paths or ():
        if path.suffix.lower() not in (".png", ".csv"):
            raise UserError(f"{path} must end in .png or .csv.")
        if not path.parent.is_dir():
            raise UserError(f"{path} cannot be written: there is no folder {path.parent}.")
    return paths


def _option(name: str, meaning: str, metavar: str | None = None, **more: Any) -> Any:
    return typer.Option(name, help=meaning, metavar=metavar, **more)


Folder = Annotated[
    Path | None,
    typer.Argument(
        metavar="[FOLDER]", help="Your own photographs, a subfolder to a vehicle; else the site's."
    ),
]
Cropped = Annotated[bool, _option("--cropped", "Each picture in FOLDER is already a face.")]
Threshold = Annotated[float | None, _option("--threshold", "A fixed threshold.", "SCORE")]
Export = Annotated[
    list[Path] | None,
    _option(
        "--export",
        "Write the plots (.png) or their numbers (.csv). May repeat.",
        "FILE",
        callback=_exportable,
    ),
]


@commands.command()
def evaluate(
    folder: Folder = None,
    threshold: Threshold = None,
    breakdown: Annotated[bool, _option("--breakdown", "By day and night, and by pair of cameras.")] = False,
    cropped: Cropped = False,
    export: Export = None,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure missed clones and false alarms, with 95% intervals. Changes nothing."""
    from vehicle_gui.services.tuning import tables

    target = _target({"threshold": threshold})
    if breakdown and folder:
        raise UserError("A folder's pictures have no camera or time, so --breakdown needs the site's own.")
    with opened(site_dir) as site, progress_bar() as progress:
        study = _study(site, folder, cropped, progress)
        if (trial := study.measure()) is None:
            raise UserError(TOO_FEW)
        cut = study.active.threshold_for(target or study.active.target)
        _export_rates(site, export or (), trial, None, cut)
    _warn_if_rough(trial)
    if breakdown:
        _emit(
            ({"pairs": name} | row._asdict() for name, row in tables.breakdown(trial.measurement, cut)),
            as_json,
        )
    else:
        _emit((row._asdict() for row in tables.figures(trial.measurement, cut)), as_json)


@commands.command()
def tune(
    folder: Folder = None,
    false_alarms: Annotated[
        float | None, _option("--false-alarms", "Flag this share of honest repeat plates.", "PERCENT")
    ] = None,
    cases_per_day: Annotated[
        float | None, _option("--cases-per-day", "Open this many cases a day.", "N")
    ] = None,
    equal_error: Annotated[bool, _option("--equal-error", "Make FAR and FRR equal.")] = False,
    best_separation: Annotated[bool, _option("--best-separation", "Take the best GAR − FAR.")] = False,
    threshold: Threshold = None,
    r: Annotated[int | None, _option("--r", "Retrain with this many bases.", "N")] = None,
    alpha: Annotated[float | None, _option("--alpha", "Retrain with this penalty on the weights.")] = None,
    beta: Annotated[float | None, _option("--beta", "Retrain with this weight of the class term.")] = None,
    norm: Annotated[int | None, _option("--norm", "Retrain with this norm for the penalty.", "1|2")] = None,
    hog: Annotated[
        tuple[int, int, int, int] | None,
        _option("--hog", "Retrain with this face size, block, overlap and number of angles.", "N M T t"),
    ] = None,
    search: Annotated[
        bool, _option("--search", "Try all 96 of the paper's r, α and β; take the best.")
    ] = False,
    scheduler: Annotated[
        str | None, _option("--scheduler", "Search on this Dask cluster.", "ADDRESS")
    ] = None,
    cropped: Cropped = False,
    export: Export = None,
    export_search: Annotated[
        list[Path] | None,
        _option(
            "--export-search", "Write the search as .png or .csv. May repeat.", "FILE", callback=_exportable
        ),
    ] = None,
    apply: Annotated[bool, _option("--apply", "Put the result in force; else it is only shown.")] = False,
    site_dir: SiteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Try another threshold or a retrained verifier, and show which cases would open and close."""
    from vehicle_gui.services.tuning import apply as applying
    from vehicle_gui.services.tuning import tables

    target = _target(
        {
            "false-alarms": None if false_alarms is None else false_alarms / 100,
            "cases-per-day": cases_per_day,
            "equal-error": Target().value if equal_error else None,
            "best-separation": Target().value if best_separation else None,
            "threshold": threshold,
        }
    )
    edits: dict[str, Any] = {"r": r, "alpha": alpha, "beta": beta}
    if search and any(value is not None for value in edits.values()):
        raise UserError("--search chooses r, α and β itself, so leave those out.")
    if (scheduler or export_search) and not search:
        raise UserError("--scheduler and --export-search go with --search.")
    edits |= {"norm": norm, "hog": hog and HogSettings(*hog)}
    edits = {name: value for name, value in edits.items() if value is not None}
    if not (target or edits or search or folder):
        raise UserError("Name a goal, such as --false-alarms 2, or something to retrain. --help lists them.")

    with opened(site_dir) as site, progress_bar() as progress:
        study = _study(site, folder, cropped, progress)
        target, parameters = target or study.active.target, None
        if search:
            base = replace(study.active.parameters, r=2, **edits)  # any r would do, and 2 fits every HOG
            parameters = _search(site, study, base, scheduler, export_search or (), progress)
        elif edits:
            parameters = replace(study.active.parameters, **edits)
        active = study.measure()
        retrained = study.retrain(parameters, progress) if parameters or folder else None
        verifier = retrained.verifier if retrained else None
        preview = applying.preview(site, target, verifier, progress)
        _export_rates(site, export or (), active, retrained, preview.threshold)
        if apply:
            applying.apply(site, target, verifier, progress)

    proposed = retrained or active
    if active and proposed:
        _warn_if_rough(active)
        sides = ("before", active, study.active.threshold), ("after", proposed, preview.threshold)
        rows = [
            [{"tuning": name} | row._asdict() for row in tables.figures(trial.measurement, cut)]
            for name, trial, cut in sides
        ]
        _emit((row for both in zip(*rows, strict=True) for row in both), as_json)
    else:
        say(f"{TOO_FEW} The threshold would be {preview.threshold:.3f}.")
    changes = ("opens", preview.would_open), ("closes", preview.would_close)
    emit(
        ({"case": what, "plate": one.plate, "gap": one.gap} for what, some in changes for one in some),
        as_json,
    )
    if preview.rough:
        say("Many plates still wait to be judged, so the outcome may differ.")
    counts = f"Cases that open: {len(preview.would_open):,}; that close: {len(preview.would_close):,}."
    say(f"{counts} Applied; `untune` takes it back." if apply else f"{counts} Add --apply to go ahead.")


@commands.command()
def untune(site_dir: SiteOption = None) -> None:
    """Take back the last tuning that was applied, here or in the window."""
    from vehicle_gui.services.tuning import apply

    with opened(site_dir) as site, progress_bar() as progress:
        say(f"The threshold is {apply.undo(site, progress):.3f} again.")


def _target(goals: dict[TargetKind, float | None]) -> Target | None:
    given = {kind: value for kind, value in goals.items() if value is not None}
    if len(given) > 1:
        raise UserError(f"Choose one goal, not {' and '.join(f'--{kind}' for kind in given)}.")
    if not 0.0001 <= given.get("false-alarms", 0.01) <= 0.5:
        raise UserError("--false-alarms is a percentage, from 0.01 to 50.")
    return Target(*given.popitem()) if given else None


def _study(site: Site, folder: Path | None, cropped: bool, progress: Progress) -> Study:
    from vehicle_gui.services.tuning.folders import folder_study
    from vehicle_gui.services.tuning.study import site_study

    if folder is None:
        return site_study(site)
    study, unreadable = folder_study(site, folder, cropped, progress)
    for path, reason in unreadable.items():
        say(f"Left out {path}: {reason}")
    return study


def _search(
    site: Site,
    study: Study,
    base: Parameters,
    scheduler: str | None,
    paths: Sequence[Path],
    progress: Progress,
) -> Parameters:
    from vehicle_gui.services.tuning import grid, tables

    cells = grid.cells(base)
    errors = dict(grid.search(study, cells, progress, scheduler))
    for path in paths:
        if path.suffix.lower() == ".csv":
            tables.export(site, path, tables.search_rows(errors))
        else:
            from vehicle_gui.reports.tuning_files import grid_picture, png

            tables.export(site, path, png(grid_picture(cells, errors)))
    best = grid.best(errors)
    say(f"The best is r {best.r}, α {best.alpha:g}, β {best.beta:g}, with FAR + FRR of {errors[best]:.1%}.")
    return best


def _export_rates(
    site: Site, paths: Sequence[Path], active: Trial | None, retrained: Trial | None, threshold: float
) -> None:
    from vehicle_gui.services.tuning import tables

    for path in paths:
        if active is None:
            raise UserError(TOO_FEW)
        shown = active.measurement, retrained.measurement if retrained else None
        if path.suffix.lower() == ".csv":
            tables.export(site, path, tables.curve_rows(*shown))
        else:
            from vehicle_gui.reports.tuning_files import png, rates_picture

            tables.export(site, path, png(rates_picture(*shown, threshold)))


def _warn_if_rough(trial: Trial) -> None:
    from vehicle_gui.services.tuning.measurement import ENOUGH_PLATES

    if not trial.measurement.enough:
        found = trial.measurement.repeat_plates
        say(f"Too few pairs to tune by: {found} of the {ENOUGH_PLATES} vehicles needed were seen twice.")


def _emit(rows: Iterable[dict[str, Any]], as_json: bool) -> None:
    """People read shares as percentages."""
    from vehicle_gui.services.tuning.measurement import percent

    def readable(row: dict[str, Any]) -> dict[str, Any]:
        shares = () if row["figure"] in ("threshold", "cases-per-day") else ("value", "low", "high")
        return row | {name: percent(row[name]) for name in shares if row[name] is not None}

    emit(rows if as_json else map(readable, rows), as_json)
