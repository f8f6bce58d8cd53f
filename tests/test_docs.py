"""The docs' commands run, their campaign files import, and the examples in `--help` parse.

A page's `sh` blocks run in order, in a folder of its own, on Kestrel unless they start by making a
campaign. Put a command that can't run there, because it opens the screens or needs another account,
in a `console` block: those are only parsed.
"""

import re
import shlex
import tomllib
from pathlib import Path

import pytest
from typer.core import TyperGroup
from typer.main import get_command

from tracker.cli.app import app
from tracker.engine.document.reading import read_document
from tracker.engine.forecasting import planner

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text("utf-8"), re.M | re.S)


def commands_in(text):
    """The arguments of each `tracker` line, without its comment."""
    lines = (line.strip() for line in text.replace("\\\n", " ").splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if re.match(r"tracker\b", line)]


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


def tree(command):
    """A command and all those under it."""
    yield command
    for name in command.list_commands(None) if isinstance(command, TyperGroup) else ():
        yield from tree(command.get_command(None, name))


@pytest.fixture
def parser(monkeypatch):
    """The command line with nothing behind it: parsing a line gives the command that it reaches."""
    every, reached = list(tree(get_command(app))), []
    for command in every:
        monkeypatch.setattr(command, "callback", lambda own=command, **_: reached.append(own))

    def parse(arguments):
        reached.clear()
        every[0].main([each for each in arguments if each != "--help"], standalone_mode=False)
        return reached[-1]

    return parse, every


@pytest.mark.parametrize("page", pages_with("sh"))
def test_the_commands_run(page, tracker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # A full search takes over ten seconds, and only the command's status matters here.
    monkeypatch.setattr(planner, "SEARCH_EFFORT", 6500)
    monkeypatch.setattr(planner, "WHOLE_EFFORT", 15_000)
    lines = commands_in("".join(blocks(page, "sh")))
    if lines and lines[0][0] not in ("demo", "new", "import"):
        lines.insert(0, ["demo"])
    for arguments in lines:
        ran = tracker(line := shlex.join(arguments))
        assert ran.status == 0, f"tracker {line}\n{ran.err}"


@pytest.mark.parametrize("page", pages_with("console"))
def test_the_commands_that_cannot_run_here_parse(page, parser):
    parse, every = parser
    for arguments in commands_in("".join(blocks(page, "console"))):
        assert parse(arguments) in every


@pytest.mark.parametrize("page", pages_with("toml"))
def test_the_campaign_files_import(page):
    for text in blocks(page, "toml"):
        tables = tomllib.loads(text)
        assert len(read_document(tables).campaign.jobs) == len(tables.get("jobs", ()))


def test_every_command_has_examples_of_itself_in_its_help(parser):
    parse, (root, *rest) = parser
    assert all(parse(example) for example in commands_in(root.epilog))
    for command in rest:
        if not isinstance(command, TyperGroup):
            assert {parse(example) for example in commands_in(command.epilog)} == {command}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
