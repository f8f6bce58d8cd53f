"""Overrides in random play, with renames, removals, reused names, secrets and rerolls."""

from random import Random

import pytest

from tests.random_actions import SEEDS, after_step, random_games
from tracker.engine.document.writing import write_head, write_job
from tracker.engine.resolution.tasks import task_of
from tracker.engine.rules.schema import RESULTS
from tracker.engine.values import fields

BOOKKEEPING = ("undo", "redo", "looked", "memory", "interrupted", "absence_left")


def records(campaign):
    """Each record as it is stored, without what only an override reads."""
    found = {("head", name): table for name, table in write_head(campaign).items()}
    for each in campaign.records():
        if each.status in ("active", "removed"):
            found["record", each.id] = fields.write(each)
    for number, job in campaign.jobs.items():
        found["job", number] = {k: v for k, v in write_job(job).items() if k not in BOOKKEEPING}
    return found | {"order": (list(campaign.items), list(campaign.jobs))}


def overridden(game, number, result):
    return after_step(game, "override_result", (number, result, "so it was"), {})


def overrides(seed):
    """Yields a game, one of its jobs, and the game after an override of that job."""
    rng = Random(seed)
    for step, game in enumerate(random_games(rng, 150)):
        for job in game.campaign.jobs.values() if step % 25 == 24 else ():
            if after := overridden(game, job.number, rng.choice(RESULTS)):
                yield game, job, after


@pytest.mark.parametrize("seed", SEEDS)
def test_an_override_touches_only_its_own_job_s_records(seed):
    tried = 0
    for game, job, after in overrides(seed):
        old, new, tried = records(game.campaign), records(after.campaign), tried + 1
        own = {("job", job.number), ("record", job.order.who), ("record", job.order.item), "order"}
        own |= {("record", stock) for stock in task_of(game.campaign, job).stock_given()}
        own |= {("record", job.order.patient), ("record", job.order.purse)}
        if job.started is None:
            own |= {("record", stock) for stock in job.order.uses}
        for table, each in ((old, game), (new, after)):
            theirs = each.campaign.jobs[job.number]
            credits = each.campaign.credits
            if not each.campaign.purse_in_play(job.order.purse):
                credits += theirs.spent - theirs.earned
            table["head", "campaign"]["credits"] = credits
        for key in (old.keys() | new.keys()) - own:
            if key[0] == "job" and game.campaign.jobs[key[1]].is_open:
                # Work that depends on the result stops or goes on, and keeps its progress.
                for table in (old[key], new[key]):
                    table.update(state=None, holding=None)
            assert old.get(key) == new.get(key), (job.label, key)
    assert tried


@pytest.mark.parametrize("seed", SEEDS)
def test_overriding_to_another_result_and_back_restores_the_campaign(seed):
    for game, job, after in overrides(seed):
        if job.result:
            back = overridden(after, job.number, job.result)
            assert back, job.label
            assert records(back.campaign) == records(game.campaign), job.label
