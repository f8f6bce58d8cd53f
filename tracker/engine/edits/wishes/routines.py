"""A routine from chat takes the place of its worker's routines from an earlier clock."""

from tracker.engine.chat.history import History
from tracker.engine.chat.wishes import Answer, Question, Wish
from tracker.engine.edits import queue
from tracker.engine.english import listed
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Job
from tracker.engine.model.events import EventKind
from tracker.engine.resolution.tasks import task_of
from tracker.engine.secrecy import is_secret_job


def earlier_routines(game: GameState, history: History, job: Job) -> list[Job]:
    """The open routines that a new job's worker had before the clock last moved."""
    campaign = game.campaign
    now = {each.number for each, at in history.jobs_given(job.order.who) if at == campaign.clock}
    added = (each for each in game.events if each.kind is EventKind.ADDED)
    now |= {each.job for each in added if each.at == campaign.clock}
    return [each for each in campaign.routines_of(job.order.who) if each.number not in now]


def to_be_replaced(campaign: Campaign, job: Job, earlier: list[Job]) -> list[Job]:
    """The routines that a new one makes needless. One that is secret, or ends, leaves them all."""
    if is_secret_job(campaign, job) or job.order.until is not None:
        return []
    return [each for each in earlier if not is_secret_job(campaign, each)]


def pays(campaign: Campaign, job: Job) -> bool:
    return bool(job.order.pays) or task_of(campaign, job).pays_wages


def question_about(campaign: Campaign, wish: Wish, job: Job, old: list[Job]) -> Question | None:
    """The question to ask before a routine that doesn't pay replaces one that does."""
    paying = [each.label for each in old if pays(campaign, each)]
    if "replace" in wish.values or not paying or pays(campaign, job):
        return None
    answers = Answer("go ahead of it", {"replace": "no"}), Answer("cancel it", {"replace": "yes"})
    text = f"This doesn't pay, and would replace {listed(paying, 'and')}, which does."
    return Question(text, answers=answers, is_guessed=True)


def take_the_place_of(game: GameState, job: Job, earlier: list[Job], replaced: list[Job]) -> None:
    for each in replaced:
        queue.cancel(game, each)
    ahead = [each.number for each in earlier]
    for position, each in enumerate(game.campaign.open_jobs(), 1):
        if each.number in ahead:
            queue.move(game, job.number, position)
            return
