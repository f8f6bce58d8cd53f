"""Queueing jobs from lines of text: the GM's own, and players' requests."""

from collections.abc import Mapping
from typing import NamedTuple

from tracker.engine.chat.lines import EXAMPLE, read_line
from tracker.engine.chat.vocabulary import vocabulary
from tracker.engine.edits import edit, jobs, read_reason
from tracker.engine.errors import Problems, Refusal, refusals_at
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup
from tracker.engine.model import Job, Order
from tracker.engine.model.events import About, EventKind, Request
from tracker.engine.values import fields
from tracker.engine.values.fields import Values


class Line(NamedTuple):
    text: str
    from_player: bool = False
    """Then it may name only what players know of, and set no keys."""


def values_of(game: GameState, line: Line) -> dict[str, str]:
    campaign, keys = game.campaign, () if line.from_player else fields.editable(Order)
    return read_line(
        line.text, vocabulary(campaign, public=line.from_player), campaign.context, keys
    )


def enter_line(game: GameState, line: Line) -> Job:
    campaign, lookup = game.campaign, Lookup(game)
    order = fields.entered(Order, values_of(game, line), lookup.context)
    # What a player would make may have the name of something secret.
    if line.from_player and campaign.is_secret(None, order.item):
        name = campaign.name_of(order.item)
        raise Refusal(f"{name} is also the name of something secret. Edit the line.", "item")
    return jobs.enter(lookup, Job(order))


def try_lines(game: GameState, lines: Mapping[str, Line]) -> dict[str, Job | Refusal]:
    """Enter each line that is good. For a preview, since a refused one may leave traces."""
    found: dict[str, Job | Refusal] = {}
    for key, line in lines.items():
        number = game.campaign.next_job
        try:
            found[key] = enter_line(game, line)
        except Refusal as refusal:
            found[key], game.campaign.next_job = refusal, number
            game.campaign.jobs.pop(number, None)
    return found


@edit
def queue_lines(game: GameState, lines: Mapping[str, Line]) -> list[Job]:
    """All of them or none. Each one's problems are placed under its key, such as `line 3`."""
    if not lines:
        raise Refusal(f'there is no line. Write one job to a line, such as "{EXAMPLE}".')
    problems, found = Problems(), try_lines(game, lines)
    for key, each in found.items():
        if isinstance(each, Refusal):
            problems.add(each.problems, key)
    problems.refuse_any()
    return [each for each in found.values() if isinstance(each, Job)]


@edit
def answer_requests(
    game: GameState, accepted: Mapping[Request, str | Values], declined: Mapping[Request, str]
) -> list[Job]:
    """An accepted one comes with its line, which the GM may have edited, or with a form's values."""
    queued = []
    for request, given in accepted.items():
        with refusals_at(f"request {request.number}"):
            if isinstance(given, str):
                job = enter_line(game, Line(given, from_player=given == request.line))
            else:
                lookup = Lookup(game)
                job = jobs.enter(lookup, Job(fields.entered(Order, given, lookup.context)))
            game.log(EventKind.ACCEPTED, job, request=request, by_gm=True)
            queued.append(job)
    for request, reason in declined.items():
        text = read_reason(game, reason)
        game.log(EventKind.DECLINED, About.REQUEST, request=request, text=text, by_gm=True)
    return queued
