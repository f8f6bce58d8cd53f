"""The GM's word over a job's result."""

from dataclasses import replace

from tracker.engine import fields
from tracker.engine.edits.inputs import reason_text
from tracker.engine.errors import Refusal
from tracker.engine.events import Change, differences
from tracker.engine.game import GameState
from tracker.engine.lookup import find_job, former_bearer, under_todays_names
from tracker.engine.model import Campaign, Fault, Item, Job, Trace
from tracker.engine.names import keyword, pick
from tracker.engine.resolution import progression, results, work
from tracker.engine.resolution.blocks import item_block
from tracker.engine.ruleset.rules import RESULTS, Outcome, Task
from tracker.engine.validation import orders


def override_result(game: GameState, reference: int | str, result: str, reason: str) -> None:
    """End an open job now with this result, or put an ended job's result and effects right."""
    campaign, job = game.campaign, find_job(game, reference)
    result, reason = pick("result", keyword(result), RESULTS, "result"), reason_text(game, reason)
    if not reason:
        raise Refusal("it is missing. Say why, for the log.", "reason")
    if job.state == "cancelled" or job.result == result:
        raise Refusal(f"{job.label} is already {job.result or 'cancelled'}.", "result")
    known = not campaign.rules.items.faults_start_hidden
    outcome = Outcome(result, fault="fault" if result == "faulty" else "", known=known)
    changes = (Change("result", job.result or "pending", result), *put_right(game, job, outcome))
    game.record("overridden", job, result=result, changes=changes, text=reason, by_gm=True)
    release_started_followers(campaign, job)
    job.looks_finished = results.looks_finished(result, fault_known=known)
    if job.is_open:
        job.started = campaign.clock if job.started is None else job.started
        results.end(game, job, result, by_gm=True)
    job.result = result
    work.reconcile(game)


def release_started_followers(campaign: Campaign, job: Job) -> None:
    """Work that began because this job looked finished goes on, whatever it now turns out to be."""
    if job.looks_finished:
        for follower in campaign.open_jobs():
            if follower.started is not None:
                follower.after = tuple(link for link in follower.after if link != job.number)


def put_right(game: GameState, job: Job, outcome: Outcome) -> tuple[Change, ...]:
    """Make the world fit the new outcome, and tell how the job's item changed."""
    campaign = game.campaign
    # A stand-in acts, so that the job's own record keeps the names of its day.
    acting = under_todays_names(campaign, job)
    if not job.is_open and (twin := former_bearer(job.item, campaign.items.values())):
        raise Refusal(
            f"{job.label} may have been on {twin}, which was once called {job.item}, or on the item "
            "that has that name now. Edit the right item instead."
        )
    task = orders.settle_skill(campaign.rules, campaign.character(acting.who, "who"), acting)
    if task.grades:
        pick("grade", acting.grade, task.grades)
    old = campaign.items.get(acting.item)
    before = fields.clone(old) if old else Item(acting.item, hp=0).fill_in(campaign.rules)
    if (job.result, outcome.result) == ("done", "faulty"):
        make_faulty(campaign, acting, outcome, old or acting)
    elif (job.result, outcome.result) == ("faulty", "done"):
        make_sound(acting, task, old or acting)
    else:
        if not job.is_open:
            unwind(game, acting, task)
        if outcome.result != "failed":
            impose(game, acting, task, outcome)
    job.effects, job.quality = acting.effects, acting.quality
    job.faults, job.trace = acting.faults, acting.trace
    if item := campaign.items.get(acting.item):
        return differences(before, item, campaign.units, results.WATCHED)
    return (Change("item", before=acting.item),) if old else ()


def make_faulty(campaign: Campaign, job: Job, outcome: Outcome, bearer: Item | Job) -> None:
    """Faulty work is sound work that clears no fault and adds one."""
    trace = job.trace or Trace()
    bearer.faults += tuple(
        replace(fault, thought_fixed=not (fault.hidden or outcome.known)) for fault in trace.cleared
    )
    job.trace = replace(trace, cleared=())
    results.mark(job, outcome, bearer, unseen=campaign.is_covert(job))


def make_sound(job: Job, task: Task, bearer: Item | Job) -> None:
    """The job's own fault goes, and so do the older ones that sound work would have cleared."""

    def would_clear(fault: Fault) -> bool:
        known_then = fault.thought_fixed or not (fault.hidden or job.looks_finished)
        return task.does == "design" or (task.does == "repair" and known_then)

    own = next((i for i, fault in enumerate(bearer.faults) if fault.job == job.number), 0)
    older, newer = bearer.faults[:own], bearer.faults[own:]
    job.trace = replace(job.trace or Trace(), cleared=tuple(filter(would_clear, older)))
    bearer.faults = (
        *(fault for fault in older if not would_clear(fault)),
        *(fault for fault in newer if fault.job != job.number),
    )


def impose(game: GameState, job: Job, task: Task, outcome: Outcome) -> None:
    if block := item_block(game.campaign, job, task):
        raise Refusal(f"{job.label} can't be {outcome.result}: {block}.", "result")
    item = game.campaign.items.get(job.item)
    if item and task.does == "mend" and not job.remove:
        outcome = replace(outcome, hp=item.max_hp - item.hp)
    results.carry_out(game, job, task, outcome)


def unwind(game: GameState, job: Job, task: Task) -> None:
    """Take back what the job's result did. Later changes to its item stay."""
    campaign, trace = game.campaign, job.trace or Trace()
    worker, item = campaign.characters[job.who], campaign.items.get(job.item)
    if "research" in job.effects:
        worker.stalled = tuple(name for name in worker.stalled if name != job.item)
    progression.unlearn(game, job, trace)
    if item and trace.made:
        unmake(campaign, item, was_a_wreck=bool(trace.hp))
    elif item:
        restore(item, job, task, trace)
    job.effects, job.quality, job.faults, job.trace = (), 1, (), None


def unmake(campaign: Campaign, item: Item, *, was_a_wreck: bool) -> None:
    """An item that open jobs name stays as a wreck, so that none of them points at nothing."""
    item.hp = 0
    wanted = campaign.jobs_on(item.name)
    if not (was_a_wreck or wanted):
        del campaign.items[item.name]


def restore(item: Item, job: Job, task: Task, trace: Trace) -> None:
    item.hp = max(0, min(item.max_hp, item.hp - trace.hp))
    item.quality = max(1, item.quality // trace.quality)
    conditions = dict.fromkeys(item.conditions + trace.lost)
    item.conditions = tuple(each for each in conditions if each not in trace.gained)
    faults = [fault for fault in item.faults if fault.job != job.number]
    if job.result == "faulty" and task.does in ("repair", "design"):
        faults = [replace(fault, thought_fixed=False) for fault in faults]
    item.faults = (*faults, *trace.cleared)
    if task.does == "modify" and job.result != "failed" and job.name in item.modifications:
        place = item.modifications.index(job.name)
        item.modifications = item.modifications[:place] + item.modifications[place + 1 :]
