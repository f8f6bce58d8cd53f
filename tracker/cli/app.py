"""The `tracker` command: its groups, and the one place where errors are printed."""

import os
import re
import sys
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_group

from tracker import __version__
from tracker.cli import output
from tracker.cli.declaring import AsJson, Saves, Which, flag
from tracker.cli.session import Session
from tracker.engine.english import printable
from tracker.engine.errors import Refusal, advice_for
from tracker.lazy import LazyModule

# The top-level commands of each module, so that running one imports no other module.
MODULES = {
    "campaigns": "demo new import export csv list backup backups restore share",
    "settings": "settings calendar rules",
    "status": "status timeline",
    "wishes": "read queue",
    "clock": "advance adventure decide roll check",
    "history": "log history undo redo rewind",
    "forecasts": "odds forecast plan",
    "players": "publish board recap",
}
# The module of each group of commands. The group `job` is that module's `job_commands`.
GROUPS = {
    "job": "jobs",
    "character": "characters",
    "skill": "characters",
    "item": "items",
    "fault": "items",
    "purse": "purse",
    "stock": "stock",
    "schedule": "schedule",
    "reminder": "schedule",
    "request": "requests",
    "rule": "settings",
}


@cache
def built(module: str, name: str = "commands") -> TyperGroup:
    declared: Any = getattr(LazyModule(f"tracker.cli.{module}"), name)
    return get_group(declared)


class LazyGroup(TyperGroup):
    """The top-level command group, which imports only the module of the command that is run."""

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in GROUPS:
            return built(GROUPS[cmd_name], f"{cmd_name}_commands")
        for module, names in MODULES.items():
            if cmd_name in names.split():
                return built(module).commands[cmd_name]
        # The name is unknown, and Typer needs every command in order to suggest the nearest.
        self.commands = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        return None

    def list_commands(self, ctx: Any) -> list[str]:
        return [*(name for module in MODULES for name in built(module).commands), *GROUPS]


app = typer.Typer(
    cls=LazyGroup,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExamples:\n  tracker demo\n  tracker advance 1w\n  tracker job add --help",
)


@app.callback(invoke_without_command=True)
def main(
    context: typer.Context,
    which: Which = None,
    saves: Saves = None,
    as_json: AsJson = False,
    version: Annotated[bool, flag("--version", "Print the version.")] = False,
) -> None:
    """Run a crew's downtime between games. With no command, open the screens."""
    if version:
        output.write(f"downtime-tracker {__version__}")
        raise typer.Exit
    from_environment = os.environ.get("TRACKER_SAVES")
    if saves is None and from_environment:
        saves = Path(from_environment)
    context.obj = Session(saves, which or os.environ.get("TRACKER_CAMPAIGN"), as_json)
    if context.invoked_subcommand is None:
        from tracker.cli.campaigns import open_screens

        context.obj.start(context)
        open_screens(context.obj)


def run() -> None:
    output.prepare()
    try:
        # A webhook's URL is refused first, since any later error about it would print it.
        if any(re.search(r"/webhooks/\d+/", word) for word in sys.argv[1:]):
            raise Refusal(
                "a webhook's URL can't be an argument, which other accounts can read. "
                "`tracker recap --set-webhook` asks for it."
            )
        # A leading space keeps a negative number or a bullet from being read as an option.
        app([re.sub(r"^(?=-[\d ])", " ", word) for word in sys.argv[1:]], prog_name="tracker")
    except Refusal as refusal:
        # A refusal that lists only its first problems has their total.
        total = getattr(refusal, "total", len(refusal.problems))
        heading = [f"{total:,} problems:"] if total > 1 else []
        fail(*heading, *map(str, refusal.problems))
    except OSError as error:
        output.drop_unwritten()
        fail(f"{error.filename}: {advice_for(error)}" if error.filename else advice_for(error))


def fail(*lines: str) -> None:
    text = "\n  ".join(lines)
    print("\n".join(map(printable, f"tracker: {text}".split("\n"))), file=sys.stderr)
    sys.exit(1)
