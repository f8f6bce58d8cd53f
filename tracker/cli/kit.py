"""What every command shares: the common options, the campaign, and how results are printed."""

import inspect
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tracker.engine import fields
from tracker.engine.errors import Refusal

if TYPE_CHECKING:
    from tracker.actions.desk import Desk, Report

Command = Callable[..., None]

Saves = Annotated[
    Path | None,
    typer.Option("--saves", metavar="DIR", help="The folder of campaigns. Or set TRACKER_SAVES."),
]
Which = Annotated[
    str | None,
    typer.Option(
        "--campaign", "-c", metavar="NAME", help="A name or a path. Or set TRACKER_CAMPAIGN."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON for a script.")]
Revision = Annotated[
    int | None,
    typer.Option(
        "--revision", metavar="N", help="Refuse if the campaign has changed since revision N."
    ),
]
JobName = Annotated[str, typer.Argument(metavar="JOB", help="Its number or its name.")]
Who = Annotated[str, typer.Argument(metavar="WHO", help="A character's name.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why, for the log.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")]


@dataclass
class Session:
    """One run of a command."""

    saves_option: Path | None = None
    campaign: str | None = None
    as_json: bool = False
    revision: int | None = None
    values: dict[str, Any] = field(default_factory=dict)
    """The options that were made from a record's fields, where given."""

    @property
    def saves(self) -> Path:
        from tracker.actions.campaigns import saves_folder

        return saves_folder(self.saves_option)

    @cached_property
    def desk(self) -> "Desk":
        from tracker.actions.campaigns import open_campaign

        desk = open_campaign(self.saves, self.campaign)
        return desk if self.revision is None else desk.based_on(self.revision)

    def show(self, data: object, lines: Iterable[str]) -> None:
        print(json.dumps(data, ensure_ascii=False, indent=2) if self.as_json else "\n".join(lines))

    def report(
        self, report: "Report[Any]", lines: Iterable[str] | None = None, **more: object
    ) -> None:
        """Confirm an action: by default with what it logged, and any decision now open."""
        from tracker.cli.wording import decision_lines
        from tracker.engine.reports import explain, status

        campaign = report.view.campaign
        if self.as_json:
            self.show(
                {
                    "summary": report.summary,
                    "revision": report.view.revision,
                    "now_s": campaign.clock,
                    "credits": campaign.credits,
                    **more,
                    "decisions": status.decisions_json(campaign),
                    "events": [status.event_json(event) for event in report.events],
                },
                (),
            )
        else:
            logged = [explain.line(event) for event in report.events] or [report.summary]
            self.show(None, [*(logged if lines is None else lines), *decision_lines(campaign)])

    def confirm(self, question: str, *, yes: bool) -> None:
        if not yes and not (
            sys.stdin.isatty() and typer.confirm(f"{question} Go ahead?", err=True)
        ):
            raise Refusal(f"{question} Nothing was changed. Add --yes to go ahead.")


def option_for(field: fields.Field) -> Any:
    flag = f"--{field.name.replace('_', '-')}"
    if isinstance(field.kind, fields.Flag):
        return Annotated[
            bool | None,
            typer.Option(f"{flag}/--no-{flag[2:]}", help=field.help, show_default=False),
        ]
    hint = "|".join(field.kind.choices) if 0 < len(field.kind.choices) < 4 else field.kind.hint
    many = isinstance(field.kind, fields.Many | fields.Table)
    option = typer.Option(flag, metavar=hint, help=field.help)
    return Annotated[list[str] | None, option] if many else Annotated[str | None, option]


def command(
    group: typer.Typer,
    *examples: str,
    name: str | None = None,
    records: Sequence[type] = (),
    without: Sequence[str] = (),
    changes: bool = True,
) -> Callable[[Command], Command]:
    """Register a function of a `Session`. It gains the common options and the fields of `records`."""

    def register(function: Command) -> Command:
        own = list(inspect.signature(function).parameters.values())[1:]
        taken = {*without, *(parameter.name for parameter in own)}
        declared = {
            key: f
            for record in records
            for key, f in fields.editable(record).items()
            if key not in taken
        }
        added: dict[str, tuple[Any, Any]] = {
            key: (option_for(each), None) for key, each in declared.items()
        }
        added |= {"as_json": (AsJson, False), "which": (Which, None), "saves_option": (Saves, None)}
        added |= {"revision": (Revision, None)} if changes else {}

        def run(context: typer.Context, **given: Any) -> None:
            session: Session = context.find_root().obj
            session.saves_option = given.pop("saves_option") or session.saves_option
            session.campaign = given.pop("which") or session.campaign
            session.as_json, session.revision = (
                given.pop("as_json") or session.as_json,
                given.pop("revision", None),
            )
            for key in declared:
                if (value := given.pop(key)) is not None:
                    session.values[key] = (
                        ",".join(value) if isinstance(value, list | tuple) else value
                    )
            function(session, **given)

        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters = [
            inspect.Parameter("context", keyword, annotation=typer.Context),
            *(parameter.replace(kind=keyword) for parameter in own),
            *(
                inspect.Parameter(key, keyword, annotation=kind, default=default)
                for key, (kind, default) in added.items()
            ),
        ]
        run.__dict__["__signature__"] = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        epilog = "\b\nExamples:\n" + "\n".join(f"  tracker {example}" for example in examples)
        group.command(name or function.__name__.rstrip("_"), help=function.__doc__, epilog=epilog)(
            run
        )
        return function

    return register


def group(help: str | None = None) -> typer.Typer:
    return typer.Typer(help=help, no_args_is_help=True, rich_markup_mode=None)
