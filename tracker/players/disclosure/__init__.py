"""Builds the players' view of a campaign, by listing what the crew can observe.

`records` gives the present, `log` the past and `outlook` what the crew can expect. The summaries are
then written from that view alone.
"""

from dataclasses import replace

from tracker.engine.model import Campaign
from tracker.engine.model.events import Event
from tracker.engine.secrecy import is_secret_job
from tracker.players.disclosure import outlook, records
from tracker.players.disclosure.log import opening_balances, public_answers, public_log, renoted
from tracker.players.summaries import with_summaries
from tracker.players.view import Milestones, PublicDeadline, PublicView, Start

BEGINNING = Start()


def jobs_needed(campaign: Campaign, log: list[Event]) -> set[int]:
    """The numbers of the jobs needed to tell what is secret in `log` and on the items."""
    numbers = {event.job for event in log}
    for item in campaign.items.values():
        numbers.update(item.condition_jobs.values(), (each.job for each in item.modifications))
    return numbers


def public_view(campaign: Campaign, log: list[Event], start: Start = BEGINNING) -> PublicView:
    """Everything that the players may see of a campaign and its log, with summaries from `start` on.

    `campaign.jobs` must hold the closed jobs to show, and the `jobs_needed`. `log` may begin at any
    line up to `start`, if it also has the earlier endings of those jobs.
    """
    view = outlook.with_outlook(observed(campaign, log, start), campaign)
    return with_summaries(view, start)


def observed(campaign: Campaign, log: list[Event], start: Start = BEGINNING) -> PublicView:
    """The players' view without what is expected and without the summaries, which take longer."""
    jobs = records.public_jobs(campaign)
    recent = [event for event in log if start.covers(event.at, event.number)]
    for number in renoted(recent) & jobs.keys():
        jobs[number].has_new_note = True
    opening = opening_balances(campaign, recent)
    names = {n: job.name for n, job in campaign.jobs.items() if not is_secret_job(campaign, job)}
    d100 = campaign.rules.d100
    return PublicView(
        campaign.name,
        campaign.clock,
        campaign.credits,
        campaign.calendar,
        campaign.context.day,
        campaign.context.week,
        characters=tuple(
            each if each.npc else replace(each, opening=opening[each.id])
            for each in records.public_characters(campaign)
        ),
        items=records.public_items(campaign),
        jobs=tuple(jobs.values()),
        log=public_log(campaign, log, jobs),
        stock=records.public_stock(campaign),
        schedule=tuple(records.public_schedule(campaign)),
        answers=tuple(public_answers(log, names)),
        deadlines=tuple(
            PublicDeadline(each.text, each.at) for each in campaign.reminders if each.public
        ),
        debts=tuple(records.public_debts(campaign)),
        since=start.moment,
        opening=opening[0],
        milestones=Milestones(
            d100.self_taught_cap, d100.speciality_needs, d100.notice_from, d100.expert_from
        ),
    )
