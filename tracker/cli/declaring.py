"""Declares commands: the options that they share, and those made from a record's fields."""

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from tracker.cli.session import Session
from tracker.engine.values import fields

Command = Callable[..., None]


def option(metavar: str, help: str, *flags: str, **limits: Any) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help, **limits)


def flag(names: str, help: str) -> Any:
    return typer.Option(*names.split(), help=help)


def argument(help: str, metavar: str | None = None) -> Any:
    return typer.Argument(metavar=metavar, help=help)


Saves = Annotated[
    Path | None, option("DIR", "The folder of campaigns. Or set TRACKER_SAVES.", "--saves")
]
Which = Annotated[
    str | None, option("NAME", "A name or a path. Or set TRACKER_CAMPAIGN.", "--campaign", "-c")
]
AsJson = Annotated[bool, flag("--json", "Print JSON for a script.")]
Revision = Annotated[
    int | None, option("N", "Refuse if the campaign has changed since revision N.", "--revision")
]
JobName = Annotated[str, argument("Its number or its name.", "JOB")]
Who = Annotated[str, argument("A character's name.", "WHO")]
Reason = Annotated[str, option("TEXT", "Why, for the log.")]
Purse = Annotated[str, option("WHO", "Whose purse. By default the party's.", "--purse")]
CancelJobs = Annotated[bool, flag("--cancel-jobs", "Cancel the open jobs concerned.")]
PrivateFile = Annotated[Path | None, option("FILE", "A private file.", "--output", "-o")]
As = Annotated[str, option("NAME", "Who you are, for the GM.", "--as")]
Yes = Annotated[bool, flag("--yes -y", "Don't ask first.")]


def option_for(field: fields.Field) -> Any:
    name = f"--{field.name.replace('_', '-')}"
    if isinstance(field.kind, fields.Flag):
        return Annotated[
            bool | None,
            typer.Option(f"{name}/--no-{name[2:]}", help=field.help, show_default=False),
        ]
    hint = "|".join(field.kind.choices) if 0 < len(field.kind.choices) < 4 else field.kind.hint
    many = isinstance(field.kind, fields.ListOf | fields.TableOf)
    declared = option(hint, field.help, name)
    return Annotated[list[str] | None, declared] if many else Annotated[str | None, declared]


def named(name: str, annotation: Any, default: Any = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def command(
    group: typer.Typer,
    *examples: str,
    records: Sequence[type] = (),
    without: Sequence[str] = (),
    changes: bool = True,
) -> Callable[[Command], Command]:
    """A decorator that adds a function to `group` as a command, named as in its first example.

    The function takes a `Session` first. The command gains the common options, an option for each
    field of `records` but those in `without`, and --revision if it `changes` the campaign.
    """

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
            session.start(context)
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
        word = examples[0].split()[1 if group.info.name else 0]
        group.command(word, help=function.__doc__, epilog=epilog)(run)
        return function

    return register


def group(name: str | None = None, help: str | None = None) -> typer.Typer:
    return typer.Typer(name=name, help=help, no_args_is_help=True, rich_markup_mode=None)
