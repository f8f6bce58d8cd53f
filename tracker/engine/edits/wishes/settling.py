"""Trying wishes, and accepting them."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tracker.engine.chat import remedies
from tracker.engine.chat.assumptions import with_assumptions
from tracker.engine.chat.history import History
from tracker.engine.chat.privacy import with_secrecy
from tracker.engine.chat.reader import EXAMPLE
from tracker.engine.chat.repeats import Repeats
from tracker.engine.chat.wishes import NOBODY, SPEAKER, Answer, Question, Wish, WishKind, as_a_row
from tracker.engine.edits import characters, edit, read_reason, read_value
from tracker.engine.edits.wishes import kinds, routines
from tracker.engine.english import quote
from tracker.engine.errors import Problem, Problems, Refusal
from tracker.engine.game import GameState
from tracker.engine.model import Job
from tracker.engine.model.events import About, EventKind, Request, differences
from tracker.engine.secrecy import is_secret_job
from tracker.engine.values import fields
from tracker.engine.values.comma_lists import join
from tracker.engine.values.fields import NAME, NOTE
from tracker.engine.values.names import fold, match


class TriedWish(NamedTuple):
    """The result of trying one row."""

    wish: Wish
    """The wish with its assumed values, and with a question if it was refused."""
    job: Job | None = None
    """The job that the wish added or changed."""
    is_secret: bool = False
    """Whether players see nothing of what the wish did."""
    replaced: Sequence[Job] = ()
    """The routines that the wish cancelled."""
    credits: int = 0
    """What a trade cost or brought in."""

    @property
    def question(self) -> Question | None:
        return self.wish.questions[0] if self.wish.is_wish and self.wish.questions else None

    @property
    def is_ready(self) -> bool:
        return self.wish.is_wish and not self.wish.questions


class Unanswered(Exception):
    """Stops a wish that is being carried out, since it needs the GM's word."""

    def __init__(self, question: Question) -> None:
        self.question = question


def try_wishes(game: GameState, history: History, wishes: Sequence[Wish]) -> list[TriedWish]:
    """Carry out each wish that has no question, and return every row's outcome.

    A refused wish may leave traces, so the state must then be thrown away.
    """
    repeats = Repeats(game.campaign, history, (said.line for each in wishes for said in each.said))
    outcomes = {}
    # Help comes last, since it may be offered before the job is asked for.
    for wish in sorted(wishes, key=lambda each: each.kind is WishKind.HELP):
        outcomes[wish] = try_wish(game, history, unless_accepted(wish, repeats))
    return [outcomes[wish] for wish in wishes]


def unless_accepted(wish: Wish, repeats: Repeats) -> Wish:
    """The wish, or a settled row if it has been accepted since it was read, as by another GM."""
    repeat = repeats.repeat_of(wish.said, by_nth=True)
    if wish.is_wish and repeat and repeat.is_sure and not wish.is_set("again"):
        return as_a_row(wish, WishKind.SETTLED, repeat.note)
    return wish


def filled_in(game: GameState, history: History, wish: Wish) -> Wish:
    if wish.adds_a_job:
        wish = with_assumptions(game, history, wish)
    elif reason := kinds.usual_reason(game, wish):
        wish = replace(wish, values={"reason": reason} | wish.values)
    return with_secrecy(game.campaign, wish)


def try_wish(game: GameState, history: History, wish: Wish) -> TriedWish:
    if wish.is_wish:
        wish = filled_in(game, history, wish)
    if not wish.is_wish or wish.questions:
        return TriedWish(wish)
    campaign = game.campaign
    number = campaign.next_job
    try:
        return carry_out(game, history, wish)
    except Unanswered as unanswered:
        question = unanswered.question
    except Refusal as refusal:
        question = remedies.question_from(campaign, wish, refusal.problems[0])
    campaign.jobs.pop(number, None)
    campaign.next_job = number
    return TriedWish(replace(wish, questions=(question,)))


def carry_out(game: GameState, history: History, wish: Wish) -> TriedWish:
    ask_if_a_secret_would_show(game, wish)
    logged = len(game.events)
    job = kinds.CARRY_OUT[wish.kind](game, wish)
    if job is None:
        events = game.events[logged:]
        credits = sum(abs(event.credits) for event in events)
        return TriedWish(wish, None, all(event.secret for event in events), credits=credits)
    is_a_new_routine = wish.adds_a_job and job.order.routine
    replaced = replace_routines(game, history, wish, job) if is_a_new_routine else []
    return TriedWish(wish, job, is_secret_job(game.campaign, job), replaced)


def ask_if_a_secret_would_show(game: GameState, wish: Wish) -> None:
    """Help on a public job, and cancelling or moving one, can't be hidden."""
    is_about_a_job = wish.kind in (WishKind.HELP, WishKind.CANCEL, WishKind.FIRST)
    if not (is_about_a_job and wish.is_set("secret")) or wish.adds_a_job:
        return
    job = kinds.target_of(game, wish)
    if not is_secret_job(game.campaign, job):
        text = f"{job.label} is public, so players will see this."
        raise Unanswered(Question(text, answers=(Answer("do it openly", {"secret": "no"}),)))


def replace_routines(game: GameState, history: History, wish: Wish, job: Job) -> list[Job]:
    earlier = routines.earlier_routines(game, history, job)
    old = routines.to_be_replaced(game.campaign, job, earlier)
    if question := routines.question_about(game.campaign, wish, job, old):
        raise Unanswered(question)
    replaced = old if wish.values.get("replace", "yes") == "yes" else []
    routines.take_the_place_of(game, job, earlier, replaced)
    return replaced


def problem_with(
    game: GameState, history: History, earlier: Sequence[Wish], wish: Wish, key: str
) -> Problem | None:
    """Why a wish's value would be refused once the `earlier` wishes are done, unless it has a remedy."""
    try_wishes(game, history, earlier)
    wish = filled_in(game, history, wish)
    # A value that is still missing would be refused before this one was looked at.
    guesses = (
        each.answers[0].values for each in wish.questions if each.is_guessed and each.key != SPEAKER
    )
    wish = replace(wish, values={**ChainMap(*map(dict, guesses)), **wish.values})
    try:
        kinds.CARRY_OUT[wish.kind](game, wish)
    except Refusal as refusal:
        own = (each for each in refusal.problems if remedies.key_of(wish, each) == key)
        return next((each for each in own if not remedies.has_one(game.campaign, wish, key)), None)
    return None


@edit
def settle_wishes(
    game: GameState,
    history: History,
    wishes: Sequence[Wish],
    declined: Mapping[Request, str] | None = None,
) -> list[TriedWish]:
    """Carry out all the wishes or none, and log each request as accepted or declined."""
    outcomes = [each for each in try_wishes(game, history, wishes) if each.wish.is_wish]
    if not (outcomes or declined):
        raise Refusal(lack_of_wishes(wishes))
    refuse_questions(outcomes)
    for request in dict.fromkeys(filter(None, (each.wish.request for each in outcomes))):
        log_acceptance(game, request, [each for each in outcomes if each.wish.request == request])
    for wish in (each.wish for each in outcomes if each.wish.said):
        text = f"{wish.speaker}: {wish.words}"[: NOTE.limit]
        game.log(
            EventKind.WISHED, About.CAMPAIGN, said=wish.said, text=text, secret=True, by_gm=True
        )
    for request, reason in (declined or {}).items():
        text = read_reason(game, reason)
        game.log(EventKind.DECLINED, About.REQUEST, request=request, text=text, by_gm=True)
    return outcomes


def lack_of_wishes(rows: Sequence[Wish]) -> list[Problem]:
    """The refusal of rows that ask for nothing, with what became of those that looked as if they did."""
    causes = {
        WishKind.SETTLED: "{}.",
        WishKind.WITHDRAWN: 'Taken back by "{}".',
        WishKind.UNREAD: "Not understood.",
    }
    found = [
        Problem((f"line {row.line}", quote(row.words)), causes[row.kind].format(row.note))
        for row in rows
        if row.kind in causes
    ]
    return [
        Problem((), f"it holds no wish to carry out. Write one such as {quote(EXAMPLE)}."),
        *found,
    ]


def refuse_questions(outcomes: Sequence[TriedWish]) -> None:
    problems = Problems()
    for wish in (each.wish for each in outcomes if each.question):
        place = (
            (f"request {wish.request.number}",)
            if wish.request
            else (f"line {wish.line}", quote(wish.words))
        )
        problems.add(wish.question_text, *place)
    problems.refuse_any()


def log_acceptance(game: GameState, request: Request, outcomes: list[TriedWish]) -> None:
    """Log that a request was accepted, naming one of its jobs.

    The event is secret if every outcome is.
    """
    public = [each for each in outcomes if not each.is_secret]
    named = (each.job for each in public or outcomes if each.wish.kind is not WishKind.CANCEL)
    subject = next(filter(None, named), About.REQUEST)
    game.log(EventKind.ACCEPTED, subject, request=request, by_gm=True, secret=not public)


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
