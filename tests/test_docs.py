"""The manual agrees with the product."""

import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.main import get_command

from vehicle_gui.cli.app import app

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", text(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def unknown_words(line, root):
    """The command's name and options, as far as the command line does not have them."""
    command, unknown = root, []
    for word in shlex.split(line, comments=True):
        if word.startswith("--"):
            known = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
            unknown += {word} - known - {"--help"}
        elif word in getattr(command, "commands", ()):
            command = command.commands[word]
        elif hasattr(command, "commands") and word == line.split()[0] and word.islower():
            unknown.append(word)
    return unknown


def test_the_reference_is_current():
    maker = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))
    assert text(maker["PAGE"]) == maker["page"](), "run: python docs/make_reference.py"


@each_page
def test_links_lead_somewhere(page):
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)(.+?)\)", text(page))):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


@each_page
def test_commands_and_options_exist(page):
    root = get_command(app)
    blocks = "\n".join(re.findall(r"^```.*?^```", text(page), re.MULTILINE | re.DOTALL))
    lines = re.findall(r"^vehicle-gui (.*[^\\])$", blocks, re.MULTILINE)
    lines += re.findall(r"`vehicle-gui ([^`]+)`", text(page))
    assert not {line: unknown for line in lines if (unknown := unknown_words(line, root))}


def test_the_readme_lists_every_page():
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in text(ROOT / "README.md")
    ] == []
