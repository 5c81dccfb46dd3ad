"""Writes reference.md from the commands' own help and the settings' own descriptions."""

import inspect
from pathlib import Path
from typing import get_args

from typer.main import get_command

from vehicle_gui.cli.app import app
from vehicle_gui.services.settings import groups

PAGE = Path(__file__).with_name("reference.md")
SHARED = ("--site", "--json")

PREFACE = """\
<!-- Written by `python docs/make_reference.py`. Edit the commands' help, not this page. -->
# Commands and settings

`vehicle-gui` alone opens the window, and `vehicle-gui COMMAND --help` shows what stands below.

- Every command takes `--site DIR`. Without it the site is the folder in `VEHICLE_GUI_SITE`, else
  [your own](install.md#where-things-are-kept). A site is created on first use.
- `--json` writes one JSON object per line to standard output. Progress and messages go to standard error.
- The exit status is 0 on success, 1 on an error, 2 for a mistake in the command, and 130 when stopped.
"""


def commands(group, words=()):
    for name, command in group.commands.items():
        if command.hidden:
            continue
        if not hasattr(command, "commands") or command.invoke_without_command:
            yield " ".join([*words, name]), command
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))


def is_argument(parameter):
    return parameter.param_type_name == "argument"


def spelling(parameter):
    value = parameter.metavar or parameter.name.upper()
    if is_argument(parameter):
        return value
    flags = " / ".join([*parameter.opts, *parameter.secondary_opts])
    choices = [each for each in get_args(parameter.type_descriptor.annotation) if isinstance(each, str)]
    return flags if parameter.is_flag else f"{flags} {'|'.join(choices) or value}"


def meaning(parameter):
    default = parameter.opts[0] if parameter.default is True else parameter.default
    return " ".join(filter(None, [parameter.help, default and f"Default: `{default}`."]))


def parameters(command):
    own = (one for one in command.params if one.opts[0] not in SHARED and not one.hidden)
    return "\n".join(f"- `{spelling(one)}`: {meaning(one)}" for one in own if meaning(one))


def usage(name, command):
    arguments = filter(is_argument, command.params)
    words = [spelling(one) if one.required else f"[{spelling(one).strip('[]')}]" for one in arguments]
    takes_json = any(one.opts[0] == "--json" for one in command.params)
    return " ".join(["vehicle-gui", name, *words, *["[--json]"] * takes_json])


def settings(model):
    lines = ["| Name | Default | Range | Meaning |", "|---|---|---|---|"]
    for name, field in model.model_json_schema()["properties"].items():
        default = "unset" if field["default"] is None else field["default"]
        number = field.get("anyOf", [field])[0]
        allowed = f"{number['minimum']:,} to {number['maximum']:,}" if "maximum" in number else ""
        lines.append(f"| `{name}` | {default} | {allowed} | {field['description']} |")
    return "\n".join(lines)


def page():
    root = get_command(app)
    found = dict(commands(root))
    index = ", ".join(f"[`{name}`](#{name.replace(' ', '-')})" for name in found)
    parts = [PREFACE.strip(), "Before the command's name:", parameters(root), "## Commands", index]
    for name, command in found.items():
        parts += [f"### {name}", f"`{usage(name, command)}`", inspect.cleandoc(command.help)]
        parts.append(parameters(command))
    parts += ["## Site settings", "They belong to the site. Change them under Settings in the window."]
    for name, model in groups().items():
        parts += [f"### {name}", inspect.getdoc(model), settings(model)]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
