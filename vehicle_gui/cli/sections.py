"""Lists the commands in `--help` under headings. Typer's own panels need Rich, which is slow to load."""

from collections import defaultdict
from typing import Any

import typer
from typer.core import TyperGroup


def under(heading: str, commands: typer.Typer) -> typer.Typer:
    for command in commands.registered_commands:
        command.rich_help_panel = heading
    for group in commands.registered_groups:
        group.rich_help_panel = heading
    return commands


class Sections(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        rows = defaultdict(list)
        for name, command in self.commands.items():
            if not command.hidden:
                heading = getattr(command, "rich_help_panel", None) or "Other"
                rows[heading].append((name.ljust(width), command.get_short_help_str(limit=200)))
        for heading, listed in rows.items():
            with formatter.section(heading):
                formatter.write_dl(listed)
