"""Declares commands: the options that they share, and those made from a record's fields."""

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from tracker.cli.session import Session
from tracker.engine import fields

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
CancelJobs = Annotated[bool, typer.Option("--cancel-jobs", help="Cancel the open jobs concerned.")]
PrivateFile = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="A private file.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")]


def option_for(field: fields.Field) -> Any:
    flag = f"--{field.name.replace('_', '-')}"
    if isinstance(field.kind, fields.Flag):
        return Annotated[
            bool | None,
            typer.Option(f"{flag}/--no-{flag[2:]}", help=field.help, show_default=False),
        ]
    hint = "|".join(field.kind.choices) if 0 < len(field.kind.choices) < 4 else field.kind.hint
    many = isinstance(field.kind, fields.ListOf | fields.TableOf)
    option = typer.Option(flag, metavar=hint, help=field.help)
    return Annotated[list[str] | None, option] if many else Annotated[str | None, option]


def named(name: str, annotation: Any, default: Any = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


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
        own = list(signature(function).parameters.values())[1:]
        taken = {*without, *(parameter.name for parameter in own)}
        offered = (each for record in records for each in fields.editable(record).values())
        declared = [each for each in offered if each.name not in taken]

        def run(context: typer.Context, **given: Any) -> None:
            session: Session = context.find_root().obj
            session.saves_option = given.pop("saves_option") or session.saves_option
            session.campaign = given.pop("which") or session.campaign
            session.as_json = given.pop("as_json") or session.as_json
            session.revision = given.pop("revision", None)
            for each in declared:
                if (value := given.pop(each.name)) is not None:
                    repeated = isinstance(value, list | tuple)
                    session.values[each.name] = ",".join(value) if repeated else value
            function(session, **given)

        # Typer reads a command's options from its signature.
        parameters = [
            named("context", typer.Context),
            *(parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in own),
            *(named(each.name, option_for(each), None) for each in declared),
            named("as_json", AsJson, False),
            named("which", Which, None),
            named("saves_option", Saves, None),
        ]
        if changes:
            parameters.append(named("revision", Revision, None))
        run.__dict__["__signature__"] = Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        epilog = "\b\nExamples:\n" + "\n".join(f"  tracker {example}" for example in examples)
        word = name or function.__name__.rstrip("_")
        group.command(word, help=function.__doc__, epilog=epilog)(run)
        return function

    return register


def group(help: str | None = None) -> typer.Typer:
    return typer.Typer(help=help, no_args_is_help=True, rich_markup_mode=None)
