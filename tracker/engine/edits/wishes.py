"""Carrying out wishes, from chat, typed lines or players' requests."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tracker.engine.chat.assumptions import PastJobs, with_assumptions
from tracker.engine.chat.reader import EXAMPLE
from tracker.engine.chat.wishes import NOBODY, Kind, Question, Wish
from tracker.engine.edits import (
    characters,
    edit,
    jobs,
    purse,
    queue,
    read_reason,
    read_value,
    skills,
    stock,
)
from tracker.engine.english import quote
from tracker.engine.errors import Problems, Refusal
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup, open_job
from tracker.engine.model import Job, Order
from tracker.engine.model.events import About, EventKind, Request, differences
from tracker.engine.values import fields
from tracker.engine.values.comma_lists import join
from tracker.engine.values.fields import CREDITS, NAME, Integer
from tracker.engine.values.names import fold, keyword, match

ANSWER_KEYS = {"amount": "credits", "from": "purse"}
"""The key of a wish's value, for each field that a refusal calls by another name."""


class TriedWish(NamedTuple):
    """The result of trying one wish."""

    wish: Wish
    """The wish with its assumed values, and with a question if it was refused."""
    job: Job | None = None
    """The job that the wish added or changed."""
    is_secret: bool = False
    """Whether players see nothing of what the wish did."""

    @property
    def question(self) -> Question | None:
        return self.wish.questions[0] if self.wish.questions else None

    @property
    def is_ready(self) -> bool:
        return self.wish.kind is not Kind.TALK and not self.wish.questions


def try_wishes(game: GameState, wishes: Sequence[Wish], past: PastJobs) -> list[TriedWish]:
    """Carry out each wish that has no question, and return every wish's outcome.

    A refused wish may leave traces, so the state must then be thrown away.
    """
    outcomes = {}
    # Help comes last, since it may be offered before the job is asked for.
    for wish in sorted(wishes, key=lambda each: each.kind is Kind.HELP):
        outcomes[wish] = try_wish(game, wish, past)
    return [outcomes[wish] for wish in wishes]


def try_wish(game: GameState, wish: Wish, past: PastJobs) -> TriedWish:
    if wish.adds_a_job:
        wish = with_assumptions(game, wish, past)
    if wish.kind is Kind.TALK or wish.questions:
        return TriedWish(wish)
    number = game.campaign.next_job
    logged = len(game.events)
    try:
        job = carry_out(game, wish)
    except Refusal as refusal:
        game.campaign.jobs.pop(number, None)
        game.campaign.next_job = number
        return TriedWish(replace(wish, questions=(question_from(game, wish, refusal),)))
    if job:
        return TriedWish(wish, job, game.campaign.is_secret(job))
    return TriedWish(wish, None, all(event.secret for event in game.events[logged:]))


def question_from(game: GameState, wish: Wish, refusal: Refusal) -> Question:
    """A refusal as a question about the value that it names."""
    problem = refusal.problems[0]
    key = problem.place[-1] if problem.place else ""
    key = ANSWER_KEYS.get(key, key)
    if key not in (*fields.editable(Order), *wish.values, "job", "count", "price", "credits"):
        key = "name" if wish.adds_a_job else "who"
    campaign = game.campaign
    choices = []
    if key in ("who", "patient", "teacher", "helpers", "to", "purse"):
        choices = [each.name for each in campaign.crew() if not each.secret]
    elif key == "item":
        choices = [each.name for each in campaign.items.values() if each.hp < each.max_hp]
    elif key == "job":
        choices = [job.label for job in campaign.open_jobs()]
    if key in ("to", "purse"):
        choices.insert(0, "party")
    cause = problem.cause[0].upper() + problem.cause[1:]
    text = f"{key}: {problem.cause}" if problem.cause.startswith("it ") else cause
    return Question(text, key, tuple(each for each in choices if each != wish.values.get(key)))


def carry_out(game: GameState, wish: Wish) -> Job | None:
    if wish.kind in (Kind.BUY, Kind.SELL):
        trade(game, wish)
        return None
    if wish.kind is Kind.GIVE:
        give(game, wish)
        return None
    job = add_job(game, wish) if wish.adds_a_job else target_of(game, wish)
    if wish.kind is Kind.FIRST:
        queue.move(game, job.number, 1)
    elif wish.kind is Kind.CANCEL:
        queue.cancel(game, job)
    elif wish.kind is Kind.HELP:
        add_helper(game, job, wish.values.get("who", ""))
    return job


def add_job(game: GameState, wish: Wish) -> Job:
    values = dict(wish.values)
    if values.pop("new_skill", ""):
        add_skill(game, values.get("who", ""), values.get("skill", ""))
    if wish.target and "after" not in values:
        values["after"] = f"#{target_of(game, wish).number}"
    values.pop("job", None)
    lookup = Lookup(game)
    order = fields.entered(Order, values, lookup.context)
    job = jobs.enter(lookup, Job(order))
    keep_the_order_said(game, job, wish.before)
    return job


def keep_the_order_said(game: GameState, job: Job, later: Sequence[int]) -> None:
    """Move a new job ahead of those that its worker asked for later, unless they have started."""
    for position, other in enumerate(game.campaign.open_jobs(), 1):
        is_theirs = other is not job and other.order.who == job.order.who
        if is_theirs and other.number in later and not other.has_begun and job.is_open:
            queue.move(game, job.number, position)
            return


def add_skill(game: GameState, who: str, name: str) -> None:
    if keyword(name) not in game.campaign.character(who, "who").skills:
        score = skills.skill_type(game.campaign, name, {"bonus": "0"}).score_key
        skills.revise_skill(game, who, name, {score: "0"}, "")


def target_of(game: GameState, wish: Wish) -> Job:
    """The job that a wish is about: the one that the GM picked, or the one that was read."""
    campaign, target = game.campaign, wish.target
    if picked := wish.values.get("job"):
        number = picked.split()[0] if picked.startswith("#") else picked
        try:
            return open_job(game, number)
        except Refusal as refusal:
            raise Refusal(refusal.problems[0].cause, "job") from None
    for job in reversed(campaign.open_jobs()):
        if wish.request and campaign.is_secret(job) and not (target and target.number):
            # A secret job may look like the one that the request asked for.
            continue
        order = job.order
        found = campaign.name_of(order.who), order.task, fold(campaign.name_of(order.item))
        is_alike = target and found == (target.who, target.task, fold(target.item))
        if target and is_alike and target.number in (0, job.number):
            return job
    whose = f"{target.who}'s job" if target else "the job"
    raise Refusal(f"{whose} is not in the queue. Settle that first, or pick another.", "job")


def add_helper(game: GameState, job: Job, name: str) -> None:
    campaign, order = game.campaign, job.order
    helper = campaign.character(name, "who")
    if helper.id in order.helpers:
        return
    helpers = [*map(campaign.name_of, order.helpers), helper.name]
    try:
        jobs.change_job(game, job, {"helpers": join(helpers)})
    except Refusal as refusal:
        job.order = order
        raise Refusal(f"{helper.name} can't help: {refusal.problems[0].cause}", "job") from None


def trade(game: GameState, wish: Wish) -> None:
    """Buy or sell as a wish says.

    Unlisted stock is listed when bought, and is only income when sold.
    """
    campaign, values = game.campaign, wish.values
    name = values.get("stock", "")
    count = values.get("count", "")
    price = values.get("price", "")
    payer = values.get("purse", "")
    listed = match(name, (each.name for each in campaign.stock.values()))
    if wish.kind is Kind.BUY:
        if not listed:
            stock.add_stock(game, {"name": name, "price": price})
        stock.buy(game, name, count, price, "", payer)
    elif listed:
        stock.sell(game, name, count, price, payer)
    else:
        number = read_value(game, "count", Integer(1), count)
        total = number * read_value(game, "price", CREDITS, price)
        # A request's own words are never published, and the ledger is.
        reason = "sold goods" if wish.request else f"sold {name}"
        purse.change_purse(game, Lookup(game).purse(payer, "purse"), total, reason)


def give(game: GameState, wish: Wish) -> None:
    """Give credits as a wish says. Credits for someone outside the crew are an expense."""
    values = wish.values
    amount = values.get("credits", "")
    giver = values.get("purse", "")
    if receiver := values.get("to"):
        loan, repay = bool(values.get("loan")), bool(values.get("repay"))
        purse.give(game, amount, giver, receiver, "", loan=loan, repay=repay)
    else:
        # A request's own words are never published, and the ledger is.
        reason = "paid outside the crew" if wish.request else wish.words[: NAME.limit]
        spent = read_value(game, "credits", CREDITS, amount)
        purse.change_purse(game, Lookup(game).purse(giver, "purse"), -spent, reason)


def log_acceptance(game: GameState, request: Request, outcomes: list[TriedWish]) -> None:
    """Log that a request was accepted, naming one of its jobs.

    The event is secret if every outcome is.
    """
    public = [each for each in outcomes if not each.is_secret]
    named = (each.job for each in public or outcomes if each.wish.kind is not Kind.CANCEL)
    subject = next(filter(None, named), About.REQUEST)
    game.log(EventKind.ACCEPTED, subject, request=request, by_gm=True, secret=not public)


@edit
def settle_wishes(
    game: GameState,
    wishes: Sequence[Wish],
    past: PastJobs,
    declined: Mapping[Request, str] | None = None,
) -> list[TriedWish]:
    """Carry out all the wishes or none, and log each request as accepted or declined."""
    wishes = [each for each in wishes if each.kind is not Kind.TALK]
    if not (wishes or declined):
        raise Refusal(f"it holds no wish. Write one such as {quote(EXAMPLE)}.")
    outcomes = try_wishes(game, wishes, past)
    problems = Problems()
    accepted: dict[Request, list[TriedWish]] = {}
    for outcome in outcomes:
        wish = outcome.wish
        if outcome.question and wish.request:
            problems.add(outcome.question.text, f"request {wish.request.number}")
        elif outcome.question:
            problems.add(outcome.question.text, f"line {wish.line}", quote(wish.words))
        elif wish.request:
            accepted.setdefault(wish.request, []).append(outcome)
    problems.refuse_any()
    for request, carried_out in accepted.items():
        log_acceptance(game, request, carried_out)
    for request, reason in (declined or {}).items():
        text = read_reason(game, reason)
        game.log(EventKind.DECLINED, About.REQUEST, request=request, text=text, by_gm=True)
    return outcomes


@edit
def name_speaker(game: GameState, handle: str, who: str) -> None:
    """Remember whose chat handle this is: a character's, or nobody's."""
    campaign = game.campaign
    name = read_value(game, "speaker", NAME, handle)
    if fold(who) == NOBODY and not match(who, (each.name for each in campaign.crew())):
        before = fields.clone(campaign)
        campaign.not_players += (name,)
        changes = differences(before, campaign, campaign.context)
        game.log(EventKind.EDITED, About.CAMPAIGN, changes=changes, by_gm=True)
    else:
        character = campaign.character(who, "who")
        aliases = join([*character.aliases, name])
        characters.revise_character(game, character.id, {"aliases": aliases}, "")
