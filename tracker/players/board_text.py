"""The players' view in words: the tables that the board draws or prints."""

from typing import NamedTuple

from tracker.engine.clock import Context
from tracker.engine.fields import Change
from tracker.engine.names import spoken
from tracker.players.view import PublicCharacter, PublicItem, PublicJob, PublicLine, PublicView

TITLES = ("Jobs", "Characters", "Items", "Log")
SENTENCES = {
    "started": "{who} started {job}",
    "paid": "{job}: paid {cost:,} cr",
    "attempted": "{who} made an attempt at {job}",
    "finished": "{who} finished {job} in {worked}",
    "failed": "{who} failed at {job} after {worked}",
    "paused": "{job} was paused",
    "resumed": "{job} was resumed",
    "cancelled": "{job} was cancelled",
    "assigned": "{who} took over {job}",
    "retired": "{who} retired",
    "returned": "{who} came out of retirement",
    "skill": "{who}",
    "purse": "Purse {credits:+,} cr",
    "adjustment": "Purse adjusted by {credits:+,} cr",
    "fault": "{subject}",
}


class Row(NamedTuple):
    cells: tuple[str, ...]
    more: tuple[str, ...] = ()
    """What the cells leave out, a line each."""


class Section(NamedTuple):
    heads: tuple[str, ...]
    rows: list[Row]


def heading(view: PublicView) -> str:
    return f"{view.name} · {view.context.moment(view.clock, full=True)} · {view.credits:,} cr"


def sections(view: PublicView) -> list[Section]:
    """One for each of `TITLES`."""
    context = view.context
    doing = {job.who: job.name for job in reversed(view.jobs) if job.state == "under_way"}
    jobs = [
        job_row(context, job, "" if job.ended is None else context.moment(job.ended))
        for job in view.jobs
    ]
    crew = [character_row(each, doing.get(each.name, "")) for each in view.characters]
    log = [Row((context.moment(line.at), sentence(context, line))) for line in view.log]
    return [
        Section(("Job", "Who", "State", "Worked"), jobs),
        Section(("Character", "Doing", "Skills"), crew),
        Section(("Item", "HP", "State"), [item_row(item) for item in view.items]),
        Section(("When", "What"), log),
    ]


def labelled(**parts: tuple[str, ...] | str) -> tuple[str, ...]:
    return tuple(
        f"{spoken(label).capitalize()}: {part if isinstance(part, str) else ', '.join(part)}"
        for label, part in parts.items()
        if part
    )


def effort(context: Context, job: PublicJob) -> str:
    planned = f"{context.work_time(job.planned)} planned" if job.planned else ""
    if not job.worked:
        return planned
    return context.work_time(job.worked) + (
        f" ({planned})" if planned and job.ended is None else ""
    )


def job_row(context: Context, job: PublicJob, ended: str) -> Row:
    more = labelled(
        after=job.after,
        effects=job.effects,
        known_faults=job.faults,
        spent=f"{job.spent:,} cr" if job.spent else "",
        note=job.note,
    )
    return Row(
        (job.name, job.who, f"{spoken(job.state)} {ended}".strip(), effort(context, job)), more
    )


def character_row(character: PublicCharacter, doing: str) -> Row:
    return Row(
        (character.name, character.absence or doing, ", ".join(character.skills)),
        labelled(player=character.player, tools=character.tools, note=character.note),
    )


def item_row(item: PublicItem) -> Row:
    name = item.name if item.kind == "item" else f"{item.name} ({spoken(item.kind)})"
    state = ", ".join((item.state, *item.conditions, *(f"known {fault}" for fault in item.faults)))
    more = labelled(modifications=item.modifications, note=item.note)
    return Row((name, f"{item.hp:,}/{item.max_hp:,}", state), more)


def change_text(change: Change) -> str:
    what = "HP" if change.what == "hp" else change.what
    return (
        f"{what} {change.before} → {change.after or 'none'}"
        if change.before
        else f"{what} {change.after}"
    )


def sentence(context: Context, line: PublicLine) -> str:
    text = SENTENCES.get(line.kind, "{subject}").format(
        who=line.who,
        job=line.job,
        subject=line.item or line.job,
        worked=context.work_time(line.worked),
        credits=line.credits,
        cost=-line.credits,
    )
    details = [
        *line.effects,
        *map(change_text, line.changes),
        *(f"{fault} found" for fault in line.found),
        *filter(None, [" ".join(line.reason.split())]),
    ]
    return f"{text}: {', '.join(details)}" if details else text
