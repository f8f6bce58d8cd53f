"""The recap: the view's summaries as Markdown for the group's chat."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from tracker.engine.english import counted
from tracker.engine.values.clock import DAY
from tracker.players.markdown import Bullet, BulletList, Part, escaped, in_parts
from tracker.players.view import Phrase, PublicCharacter, PublicView, Section, Sentence

MOST_PLANS = 3


def recap(view: PublicView) -> list[str]:
    """The recap as Markdown messages that are short enough for a chat."""
    return [part.text for part in parts_of(view)]


def parts_of(view: PublicView) -> list[Part]:
    lists = (
        BulletList(escaped(section.heading), [bullet(line) for line in section.lines])
        for section in sections(view)
    )
    return in_parts(escaped(title(view)), lists)


def title(view: PublicView) -> str:
    """The campaign's name and the period. Only a period of less than a day has times of day."""
    context, since = view.context, view.since
    if since is None:
        period = f"up to {context.day_text(view.clock)}"
    elif since == view.clock:
        period = context.day_text(since)
    elif view.clock - since < DAY:
        period = context.span(since, view.clock)
    else:
        first, last = replace(context, now=view.clock), replace(context, now=since)
        period = f"{first.day_text(since)} to {last.day_text(view.clock)}"
    return f"{view.name}: {period}"


def sections(view: PublicView) -> Iterator[Section]:
    yield Section("Events", view.adventures)
    for each in view.characters:
        heading = f"{each.name} ({each.player})" if each.player else each.name
        yield Section(heading, (*each.past, *now_and_next(each)))
    yield from view.party


def now_and_next(character: PublicCharacter) -> Iterator[Sentence]:
    if character.doing:
        yield led_by("Now: ", character.doing)
    for number, plan in enumerate(character.plans[:MOST_PLANS]):
        yield led_by("Then: " if number else "Next: ", plan)
    if more := len(character.plans[MOST_PLANS:]):
        yield Sentence((Phrase(f"After that: {counted(more, 'more job')}."),))


def led_by(lead: str, line: Sentence) -> Sentence:
    return replace(line, phrases=(Phrase(lead), *line.phrases))


def bullet(line: Sentence) -> Bullet:
    text = ""
    for is_strong, phrases in groupby(line.phrases, lambda phrase: phrase.strong):
        run = "".join(phrase.text for phrase in phrases)
        start, end = run[: len(run) - len(run.lstrip())], run[len(run.rstrip()) :]
        mark = "**" if is_strong else ""
        text += f"{start}{mark}{escaped(run)}{mark}{end}" if run.strip() else run
    return Bullet(text, escaped(line.note), line.job_id)
