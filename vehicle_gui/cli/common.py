"""Options and output that every command shares."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vehicle_gui.domain.errors import UserError
from vehicle_gui.domain.progress import Progress

if TYPE_CHECKING:
    from vehicle_gui.services.site import Site

SiteOption = Annotated[
    Path | None,
    typer.Option("--site", metavar="DIR", help="The site's folder; else VEHICLE_GUI_SITE, else your own."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Write one JSON object per line.")]
YesOption = Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")]

_MEASURED_ROWS = 500  # set a table's column widths; later rows stream


@dataclass
class LeadingOptions:
    """Options given before the command's name."""

    site: Path | None = None
    operator: str | None = None


leading = LeadingOptions()


def named_site(site_dir: Path | None) -> Path | None:
    """The site named after the command, before it or in the environment; None if there is none."""
    from_environment = os.environ.get("VEHICLE_GUI_SITE")
    return site_dir or leading.site or (Path(from_environment) if from_environment else None)


@contextmanager
def opened(site_dir: Path | None) -> Iterator[Site]:
    from vehicle_gui.services.logs import logging_to
    from vehicle_gui.services.site import open_site

    with open_site(named_site(site_dir), leading.operator) as site, logging_to(site.folder):
        yield site


def say(text: str) -> None:
    """A message for the person at the terminal. It goes to standard error, apart from results."""
    print(text, file=sys.stderr)


def confirm(question: str, yes: bool) -> None:
    """Goes on only if the operator agrees, at the prompt or with `--yes`."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise UserError("Nothing was changed. Add --yes to go ahead.")
    typer.confirm(question, abort=True, err=True)


def emit(rows: Iterable[dict[str, Any]], as_json: bool, empty: str = "") -> None:
    """Writes rows as JSON lines or as a table. `empty` is said in place of a table with no rows."""
    if as_json:
        for row in rows:
            print(json.dumps(row, ensure_ascii=False, default=_plain))
        return
    cells = ({name: _cell(value) for name, value in row.items()} for row in rows)
    first = list(islice(cells, _MEASURED_ROWS))
    if not first:
        if empty:
            say(empty)
        return
    from rich.cells import cell_len

    header = {name: name.replace("_", " ").upper() for row in first for name in row}
    widths = {name: max(cell_len(row.get(name, "")) for row in [header, *first]) for name in header}
    for line in chain([header], first, cells):
        texts = ((line.get(name, ""), width) for name, width in widths.items())
        print("  ".join(text + " " * (width - cell_len(text)) for text, width in texts).rstrip())


def _plain(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat()
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _cell(value: Any) -> str:
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.3f}".rstrip("0").rstrip(".")
        case datetime():
            return f"{value.astimezone():%Y-%m-%d %H:%M:%S}"
        case dict():
            return ", ".join(f"{name}: {_cell(part)}" for name, part in value.items())
        case list() | tuple():
            return ", ".join(map(_cell, value))
    # Control characters in a file's name or a note must not steer the terminal.
    return "".join(character if character.isprintable() else " " for character in str(value))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[count]}"),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        shown: dict[tuple[str, bool], bars.TaskID] = {}

        def report(stage: str, done: int, total: int) -> None:
            key = stage, total > 0
            if key not in shown:
                for task in shown.values():
                    bar.remove_task(task)
                shown.clear()
                shown[key] = bar.add_task(stage, total=total or None, count="")
            count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
            bar.update(shown[key], completed=done, total=total or None, count=count)

        yield Progress(report)
