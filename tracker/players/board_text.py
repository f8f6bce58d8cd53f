"""The players' view in words: the tables that the board draws or prints."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tracker.engine.english import counted, credits_text
from tracker.engine.values.clock import DAY, Context
from tracker.engine.values.names import fold, spoken
from tracker.players.log_text import goods_moved, sentence
from tracker.players.view import (
    OPEN,
    PublicAnswer,
    PublicCharacter,
    PublicEntry,
    PublicItem,
    PublicJob,
    PublicLine,
    PublicStock,
    PublicView,
    Sentence,
)
from tracker.text.goods import debt_text

TITLES = ("Jobs", "Characters", "Items", "Log", "Stock", "Schedule", "Requests", "Ended")
JOB_HEADS = ("Job", "Who", "State", "Worked")
LEFT_OUT = "Older {} are left out"


class Row(NamedTuple):
    cells: tuple[str, ...]
    more: tuple[str, ...] = ()
    """Further lines to show under the row's cells, such as notes."""


class Section(NamedTuple):
    heads: tuple[str, ...]
    rows: list[Row]


def heading(view: PublicView) -> str:
    date = view.context.moment(view.clock, full=True)
    return f"{view.name} · {date} · {balance_text(view.credits)}"


def balance_text(credits: int) -> str:
    return f"{credits_text(-credits)} in debt" if credits < 0 else credits_text(credits)


def sections(view: PublicView, older: str = LEFT_OUT) -> list[Section]:
    """The board's tables, one for each of `TITLES`.

    `older` is the text, with {} for the kind, of the row that ends a list which was cut short.
    """
    context = view.context
    jobs = [job_row(context, job) for job in view.jobs if job.state in OPEN]
    ended = [job_row(context, job) for job in view.jobs if job.state not in OPEN]
    crew = [character_row(view, each) for each in view.characters]
    deadlines = [
        Row((" ".join(each.text.split()), context.moment(each.at), days_left(view, each.at)))
        for each in view.deadlines
    ]
    log = [Row((context.moment(line.at), sentence(context, line))) for line in told_once(view.log)]
    answers = [answer_row(each) for each in view.answers]
    if "jobs" in view.has_older:
        ended.append(Row((older.format("jobs"), "", "", "")))
    if "log" in view.has_older:
        log.insert(0, Row(("", older.format("lines"))))
    if "answers" in view.has_older:
        answers.append(Row(("", "", older.format("requests"))))
    return [
        Section(JOB_HEADS, jobs),
        Section(("Character", "Doing", "Skills"), crew),
        item_section(view.items),
        Section(("When", "What"), log),
        Section(("Stock", "Count", "Price"), [stock_row(each) for each in view.stock]),
        Section(
            ("Entry", "Next", "Change"),
            [*deadlines, *(entry_row(context, each) for each in view.schedule)],
        ),
        Section(("From", "Answer", "About"), answers),
        Section(("Ended job", *JOB_HEADS[1:]), ended),
    ]


def character_of(view: PublicView, name: str) -> str:
    """The name of the character whose player is `name`, or else who is called `name`, or blank."""
    played = [each for each in view.characters if fold(each.player) == fold(name)]
    named = [each for each in view.characters if fold(each.name) == fold(name)]
    return next((each.name for each in played + named if name), "")


def told_once(log: Iterable[PublicLine]) -> Iterator[PublicLine]:
    """The log's lines, with only the giver's line for credits that pass between two purses."""
    return (line for line in log if line.other is None or line.credits < 0)


def days_left(view: PublicView, at: int) -> str:
    days = at // DAY - view.clock // DAY
    return f"{counted(days, 'day')} left" if days > 0 else "today"


def labelled(**parts: tuple[str, ...] | str) -> tuple[str, ...]:
    return tuple(
        f"{spoken(label).capitalize()}: {part if isinstance(part, str) else ', '.join(part)}"
        for label, part in parts.items()
        if part
    )


def planned_text(context: Context, job: PublicJob) -> str:
    time = context.work_time(job.planned) if job.planned else job.planned_dice
    return f"{time} planned" if time else ""


def effort(context: Context, job: PublicJob) -> str:
    planned = planned_text(context, job)
    if not job.worked:
        return planned
    worked = context.work_time(job.worked)
    return f"{worked} ({planned})" if planned and job.ended is None else worked


def job_row(context: Context, job: PublicJob) -> Row:
    ended = "" if job.ended is None else context.moment(job.ended)
    more = labelled(
        ends="" if job.about_s is None else f"about {context.day_text(job.about_s)}",
        teacher=job.teacher,
        patient=job.patient,
        after=job.after,
        effects=job.effects,
        known_faults=job.faults,
        spent=credits_text(job.spent) if job.spent else "",
        uses=job.uses,
        makes=job.makes,
        pays=job.pays,
        purse=f"{job.purse}'s" if job.purse else "",
        note=job.note,
    )
    standing = "routine" if job.routine and job.state in ("queued", "under_way") else job.state
    successes = f"({job.successes})" if job.successes else ""
    state = " ".join(filter(None, (spoken(standing), ended, successes)))
    return Row((job.name, " + ".join(job.people), state, effort(context, job)), more)


def character_row(view: PublicView, character: PublicCharacter) -> Row:
    return Row(
        (character.name, character.absence or character.now or "", ", ".join(character.skills)),
        labelled(
            now=character.doing.text if character.doing else "",
            next=" Then ".join(plan.text for plan in character.plans),
            lately=" ".join(map(with_note, character.past)),
            player=character.player,
            purse=credits_text(character.credits) if character.credits else "",
            debts="; ".join(debts_of(view, character.name)),
            tools=character.tools,
            note=character.note,
        ),
    )


def with_note(line: Sentence) -> str:
    return f"{line.text} “{line.note}”" if line.note else line.text


def debts_of(view: PublicView, name: str) -> list[str]:
    own = (each for each in view.debts if name in (each.who, each.to))
    return [debt_text(each.who, each.to, each.credits) for each in own]


def item_row(item: PublicItem) -> Row:
    name = item.name if item.kind == "item" else f"{item.name} ({spoken(item.kind)})"
    state = ", ".join((item.state, *item.conditions, *(f"known {fault}" for fault in item.faults)))
    more = labelled(modifications=item.modifications, note=item.note)
    return Row((name, f"{item.hp:,}/{item.max_hp:,}", state), more)


def item_section(items: tuple[PublicItem, ...]) -> Section:
    heads = ("Item", "HP", "State")
    if not any(item.group for item in items):
        return Section(heads, [item_row(item) for item in items])
    rows = []
    for item in sorted(items, key=lambda item: (not item.group, fold(item.group))):
        (name, *rest), more = item_row(item)
        rows.append(Row((name, item.group, *rest), more))
    return Section(("Item", "Group", *heads[1:]), rows)


def stock_row(stock: PublicStock) -> Row:
    price = "" if stock.price is None else credits_text(stock.price)
    return Row((stock.name, f"{stock.count:,}", price), labelled(note=stock.note))


def entry_row(context: Context, entry: PublicEntry) -> Row:
    change = f"{goods_moved(entry)} {entry.repeats}".strip()
    return Row((entry.text, context.moment(entry.at), change))


def answer_row(answer: PublicAnswer) -> Row:
    about = ": ".join(filter(None, (answer.job, " ".join(answer.reason.split()))))
    if answer.answer == "accepted" and not about:
        about = "Carried out at once"
    return Row((answer.sender, answer.answer, about))
