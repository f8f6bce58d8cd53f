"""The GM's word over the dice: change a pending roll, or override a result."""

from dataclasses import replace

from tracker.engine import attempt, fields, orders, progression, results, work
from tracker.engine.blocks import item_block
from tracker.engine.edits.plans import reason_text
from tracker.engine.errors import Problems, Refusal
from tracker.engine.events import Change, Roll, differences
from tracker.engine.lookup import find_job, name_now, open_job
from tracker.engine.model import Campaign, Die, Item, Job, Trace
from tracker.engine.names import keyword, pick
from tracker.engine.play import Play
from tracker.engine.rules import RESULTS, Outcome, Task


def rejudge(play: Play, job: Job, dice: tuple[Roll, ...]) -> None:
    """Work the stretch's outcome out again. These dice stand, as far as they are still wanted."""
    stretch, task = job.stretch, play.campaign.task_of(job)
    assert stretch is not None
    if any(option.cut_short for option in stretch.options.values()):
        return
    chosen, stretch.rolls = (stretch.table, tuple(stretch.options)), ()
    for old in dice:
        throw = attempt.next_throw(play, job, task, stretch.rolls)
        if throw is None or throw[0] != old.purpose:
            break
        stretch.rolls += (attempt.judge(play.campaign, task, throw, old.die, old.source),)
    stretch.options = {}
    work.roll(play, job)
    if job.asking == chosen[0] and len(chosen[1]) == 1:
        work.choose(play, job, chosen[1][0], "as before")
    work.go_on(play, job)


def change_roll(play: Play, reference: int | str, die: str = "", reason: str = "") -> None:
    """Set the pending roll of a started job, or with no die roll it again."""
    job = open_job(play, reference)
    pending = job.stretch.rolls[0] if job.stretch and job.stretch.rolls else None
    if pending is None or pending.check is None:
        raise Refusal(
            f"{job.label} has no roll pending. Type a die ahead, or rewind to change an earlier one."
        )
    if pending.source == "taken" and not die.strip():
        raise Refusal(
            f"{job.label} takes {pending.die}, so there is nothing to roll again. Give a die.",
            "die",
        )
    dice: tuple[Roll, ...] = ()
    with (problems := Problems()).at("die"):
        if die.strip():
            dice = (
                replace(
                    pending,
                    die=Die(1, pending.check.sides).read(die, play.campaign.units),
                    source="set",
                ),
            )
    problems.refuse_any()
    change = Change("die", str(pending.die), str(dice[0].die) if dice else "rolled again")
    play.record("rerolled", job, changes=(change,), text=reason_text(play, reason), by_gm=True)
    rejudge(play, job, dice)
    work.reconcile(play)


def override_result(play: Play, reference: int | str, result: str, reason: str) -> None:
    """End an open job now with this result, or put an ended job's result and effects right."""
    campaign, job = play.campaign, find_job(play, reference)
    result, reason = pick("result", keyword(result), RESULTS, "result"), reason_text(play, reason)
    if not reason:
        raise Refusal("it is missing. Say why, for the log.", "reason")
    if job.state == "cancelled" or job.result == result:
        raise Refusal(f"{job.label} is already {job.result or 'cancelled'}.", "result")
    acting = as_of_today(campaign, job)
    task, old = campaign.task_of(acting), campaign.items.get(acting.item)
    before = fields.clone(old) if old else Item(acting.item, hp=0)
    known = not campaign.rules.items.faults_start_hidden
    outcome = Outcome(result, fault="fault" if result == "faulty" else "", known=known)
    if {job.result, result} == {"done", "faulty"}:
        swap_soundness(acting, outcome, old or acting)
    else:
        unwind(play, acting, task)
        impose(play, acting, task, outcome)
    item = campaign.items.get(acting.item)
    changes: tuple[Change, ...] = (Change("result", job.result or "pending", result),)
    if item or old:
        changes += (
            differences(before, item, campaign.units, results.WATCHED)
            if item
            else (Change("item", acting.item),)
        )
    for name in ("effects", "quality", "faults", "trace"):
        setattr(job, name, getattr(acting, name))
    play.record("overridden", job, result=result, changes=changes, text=reason, by_gm=True)
    job.looks_finished = result == "done" or (result == "faulty" and not known)
    if job.is_open:
        job.started = campaign.clock if job.started is None else job.started
        results.end(play, job, result, by_gm=True)
    job.result = result
    for follower in campaign.open_jobs():
        if follower.started is not None and not job.looks_finished:
            follower.after = tuple(link for link in follower.after if link != job.number)
    work.reconcile(play)


def as_of_today(campaign: Campaign, job: Job) -> Job:
    """A stand-in for the job under today's names, so that its own record keeps the old ones."""
    acting = fields.clone(job)
    acting.who = campaign.character(name_now(job.who, campaign.characters.values()), "who").name
    acting.item, acting.design = (
        name and name_now(name, campaign.items.values()) for name in (job.item, job.design)
    )
    task = orders.settle_skill(campaign.rules, campaign.characters[acting.who], acting)
    if task.grades:
        pick("grade", acting.grade, task.grades)
    return acting


def swap_soundness(job: Job, outcome: Outcome, bearer: Item | Job) -> None:
    """Done and faulty work differ only in their faults."""
    trace = job.trace or Trace()
    if outcome.fault:
        bearer.faults += tuple(
            replace(f, thought_fixed=not (f.hidden or outcome.known)) for f in trace.cleared
        )
        job.trace = replace(trace, cleared=())
        results.mark(job, outcome, bearer)
    else:
        job.trace = replace(trace, cleared=tuple(f for f in bearer.faults if f.thought_fixed))
        bearer.faults = tuple(
            f for f in bearer.faults if f.job != job.number and not f.thought_fixed
        )


def unwind(play: Play, job: Job, task: Task) -> None:
    """Take back what the job's result did. Later changes to its item stay."""
    campaign, trace = play.campaign, job.trace or Trace()
    worker, item = campaign.characters[job.who], campaign.items.get(job.item)
    if job.is_open:
        return
    if "research" in job.effects:
        worker.stalled = tuple(name for name in worker.stalled if name != job.item)
    if trace.points or trace.trained:
        skill = progression.with_points(worker.skills[job.skill], -trace.points, job.focus)
        skill = progression.untrained(campaign.rules.d100, skill) if trace.trained else skill
        progression.change_skill(play, worker, job.skill, skill, job)
    job.effects, job.quality, job.faults, job.trace = (), 1, (), None
    if item and trace.made:
        item.hp = 0
        if not trace.hp and not any(item.name in (j.item, j.design) for j in campaign.open_jobs()):
            del campaign.items[item.name]
    elif item:
        item.hp = max(0, min(item.max_hp, item.hp - trace.hp))
        item.quality = max(1, item.quality // trace.quality)
        item.conditions = tuple(
            dict.fromkeys(c for c in item.conditions + trace.lost if c not in trace.gained)
        )
        kept = (replace(f, thought_fixed=False) for f in item.faults if f.job != job.number)
        item.faults = (*kept, *trace.cleared)
        if task.does == "modify" and job.result != "failed" and job.name in item.modifications:
            place = item.modifications.index(job.name)
            item.modifications = item.modifications[:place] + item.modifications[place + 1 :]


def impose(play: Play, job: Job, task: Task, outcome: Outcome) -> None:
    if outcome.result == "failed":
        return
    if block := item_block(play.campaign, job, task):
        raise Refusal(f"{job.label} can't be {outcome.result}: {block}.", "result")
    if task.does == "mend" and not job.remove and (item := play.campaign.items.get(job.item)):
        outcome.hp = item.max_hp - item.hp
    results.carry_out(play, job, task, outcome)
