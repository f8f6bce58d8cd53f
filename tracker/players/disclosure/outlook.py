"""What the crew can expect: which job has each character's time, and about when each job will end.

Both come from the campaign as the players' forecast sees it, played with average luck. So they give
away no roll and no secret.
"""

from dataclasses import replace

from tracker.engine import present
from tracker.engine.forecasting.simulation import Simulation, running
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill, Job, Skill
from tracker.engine.resolution import d20, needs, tasks
from tracker.engine.resolution.tasks import task_of
from tracker.engine.secrecy import public_order
from tracker.engine.values.fields import LARGEST_NUMBER, changed, clone
from tracker.players.view import OPEN, PublicJob, PublicView

NPC_RATING, NPC_BONUS = 99, 40


def with_outlook(view: PublicView, campaign: Campaign) -> PublicView:
    known = without_hidden_numbers(campaign)
    simulation = Simulation(known, for_players=True)
    today, future = simulation.start, simulation.without_luck()
    now = jobs_at_hand(today)
    return replace(
        view,
        characters=tuple(replace(each, now_id=now.get(each.id, 0)) for each in view.characters),
        jobs=tuple(with_times(job, known, future) for job in view.jobs),
    )


def without_hidden_numbers(campaign: Campaign) -> Campaign:
    """The campaign with no NPC's own sheet, and with the usual DC in place of each that the GM gave.

    A job that is too hard to attempt stays so, since the crew sees that it doesn't start.
    """
    known = clone(campaign)
    known.characters = {
        id: able_stand_in(campaign, each) if each.is_npc else each
        for id, each in campaign.characters.items()
    }
    known.jobs, game = dict(campaign.jobs), GameState(known)
    for job in campaign.open_jobs():
        order = job.order
        has_hidden_numbers = order.dc is not None or order.modifier
        if has_hidden_numbers and not task_of(known, job).impossible(game, job):
            dc = None if order.dc is None else campaign.rules.chat.dc
            known.jobs[job.number] = changed(job, order=changed(order, dc=dc, modifier=0))
    return known


def able_stand_in(campaign: Campaign, npc: Character) -> Character:
    """An NPC who has all that their public jobs need, so that each takes its planned time."""
    jobs = [job for job in running(campaign, for_players=True) if npc.id in job.order.people]
    wanted = (need for job in jobs for need in needs.needs_of(task_of(campaign, job)))
    tools = [tool for need in wanted if isinstance(need, needs.Tool) for tool in need.choices]
    kits = [rule.kit for rule in campaign.rules.skills.values() if rule.kit]
    ranks = max((level_of(campaign, job) for job in jobs), default=0)
    skills: dict[str, Skill] = {
        name: D100Skill(NPC_RATING, trained=True)
        if rule.sides == 100
        else D20Skill(NPC_BONUS, ranks)
        for name, rule in campaign.rules.skills.items()
    }
    return changed(
        npc,
        skills=skills,
        tools=(*tools, *kits),
        credits=LARGEST_NUMBER // 2,
        education=0,
        tech_level=None,
    )


def level_of(campaign: Campaign, job: Job) -> int:
    return d20.level_of(campaign, job.order, task_of(campaign, job).rule)


def jobs_at_hand(campaign: Campaign) -> dict[int, int]:
    """By character id, the number of the job that they work on, or start as soon as the clock moves."""
    game = GameState(campaign)
    return {
        id: activity.job.number
        for id, activity in present.activities(campaign).items()
        if activity.job and not present.awaited_people(game, activity.job)
    }


def with_times(public: PublicJob, campaign: Campaign, future: Campaign) -> PublicJob:
    """An open job with its planned time, and with its likely end if it has one."""
    if public.state not in OPEN:
        return public
    job = campaign.jobs[public.id]
    if public.state == "paused":
        about = None
    elif public.routine:
        about = job.order.until
    else:
        about = future.jobs[public.id].ended
    return replace(public, planned=planned_time(campaign, job), about_s=about)


def planned_time(campaign: Campaign, job: Job) -> int | None:
    """The seconds that one attempt should take. None where dice set the time."""
    fresh = changed(job, order=public_order(campaign, job), carried=None, rolled_time=None)
    span, factors = task_of(campaign, fresh).time(campaign, fresh)
    return None if span.dice else tasks.base_time(span, 1, factors) or None
