"""Forms about all of a group's items at once: their HP after a fight, and their repairs."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.english import listed
from tracker.engine.errors import Refusal
from tracker.engine.forecasting import odds, projection, suggestions
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Item, Job, Order
from tracker.engine.resolution.tasks import Task, task_for, task_of
from tracker.engine.validation import orders
from tracker.engine.values.names import LONGEST_NAME
from tracker.text import jobs as job_text
from tracker.text.odds import percent
from tracker.text.records import group_state, skills_in_brief
from tracker.ui.dialogs.entries import pair_of
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values, fields_of, reason
from tracker.ui.dialogs.form import Form
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Line, fit

MOST_PREVIEW_ROWS = 7
WIDEST_NAME = 20
USES = "(uses)"
"""The name of the repair form's field for stock. Each other field is named by an item's id."""


def column(texts: Sequence[str]) -> list[str]:
    width = min(WIDEST_NAME, max(map(cell_len, texts), default=0))
    return [fit(text, width) for text in texts]


def take_hit_points(app: Host, name: str, items: list[Item]) -> None:
    about = "The HP that it has now, or the damage as a negative number: -15. Blank leaves it."
    fields = [
        FormField(
            str(each.id),
            about,
            label=each.name,
            hint=str(each.hp),
            aside=f"of {each.max_hp}",
            about=each,
        )
        for each in items
    ]
    why = reason()

    def save(run: ActionRunner, values: Values) -> Report[None]:
        typed = {each.id: values[str(each.id)].strip() for each in items}
        points = {id: text for id, text in typed.items() if text}
        return run(edits.set_hit_points, points, values[why.name])

    def current(campaign: Campaign) -> list[Item]:
        return [campaign.items[each.id] for each in items if each.id in campaign.items]

    def preview(report: Report[None]) -> list[Line]:
        before, after = app.campaign, report.view.campaign
        changed = [each for each in current(after) if each.hp != before.items.get(each.id, each).hp]
        lines: list[Line] = [Text(f"{name}: {group_state(after, current(after))}", styles.STRONG)]
        for label, item in zip(column([each.name for each in changed]), changed, strict=True):
            state = item.state(after.rules)
            points = f"{before.items[item.id].hp} → {item.hp}"
            style = styles.BY_STATE.get(state, styles.PLAIN)
            lines.append(Text.assemble(f"{label}  {points}, ", (state, style)))
        return lines

    form = Form(
        f"HP of {name}",
        [*fields, why],
        save,
        preview=preview,
        preview_rows=min(MOST_PREVIEW_ROWS, len(items) + 1),
        watch=lambda now: [(each.name, each.hp) for each in current(now)],
    )
    app.open(form)


def repairers(campaign: Campaign) -> dict[str, Task]:
    """The repair task of each crew member who can repair, by that character's name."""
    rules = campaign.rules
    tasks = {}
    for worker in campaign.crew():
        skills = orders.skills_for(rules, worker, "repair")
        if not skills:
            continue
        if task := task_for(rules, Order("", worker.id, "repair", skills[0])):
            tasks[worker.name] = task
    return tasks


def repair_lines(report: Report[list[Job]]) -> list[Line]:
    campaign, jobs = report.view.campaign, report.value
    future = projection.projected(campaign)
    names = column([campaign.name_of(job.order.item) for job in jobs])
    workers = column([campaign.name_of(job.order.who) for job in jobs])
    later = GameState(future)
    lines: list[Line] = []
    cost = 0.0
    for name, worker, job in zip(names, workers, jobs, strict=True):
        found = odds.odds_of(campaign, job)
        due = job_text.due(job, future, campaign)
        held_up = job_text.reason(later, future.jobs[job.number]) or "no finish"
        finish = (f"due {due}", styles.PLAIN) if due else (f"! {held_up}", styles.WARNING)
        lines.append(Text.assemble(f"{name}  {worker}  {percent(found.p_done):>4}  ", finish))
        cost += found.mean_cost
    ends = [future.jobs[job.number].ended for job in jobs]
    last = jobs[ends.index(max(ends, key=lambda at: at or 0))]
    total = "Some can't finish"
    if None not in ends:
        total = f"All due by {job_text.due(last, future, campaign)}"
    if cost:
        total += f"  ·  about {cost:,.0f} cr"
    if too_dear := job_text.cost_warning(campaign, cost):
        lines.insert(0, Text(f"! {too_dear}", styles.WARNING))
    return [Text(total, styles.STRONG), *lines]


def queue_repairs(app: Host, name: str, items: list[Item]) -> None:
    campaign = app.campaign
    tasks = repairers(app.campaign)

    def unrepaired(now: Campaign) -> list[int]:
        repairs = (job for job in now.open_jobs() if task_of(now, job).repairs)
        queued = {job.order.item for job in repairs if not job.order.remove}
        there = (now.items[each.id] for each in items if each.id in now.items)
        return [each.id for each in there if 0 < each.hp < each.max_hp and each.id not in queued]

    damaged = [campaign.item(each) for each in unrepaired(campaign)]
    wrecks = [each.name for each in items if not each.hp]
    left_out = f"Destroyed, and beyond repair: {listed(wrecks, 'and')}." if wrecks else ""
    if not damaged:
        app.say(f"{name} has no damage without a repair queued. {left_out}".strip())
        return
    if not tasks:
        app.say("Nobody has a skill that repairs.", problem=True)
        return

    def usual_time(item: Item, worker: str) -> str:
        task = repairers(app.campaign).get(worker)
        return "" if task and task.rule.grades else f"{suggestions.usual_shifts(campaign, item)}d"

    def row(item: Item) -> FormField:
        def time(worker: str) -> FormField:
            about = "Working time: 6h, 2d for two shifts, or 1d6 days."
            return FormField("time", about, hint=usual_time(item, worker) or "by table")

        help = f"{item.hp}/{item.max_hp} HP. Who repairs it, then the time. Blank skips it."
        return FormField(
            str(item.id), help, label=item.name, second=time, refers_to="character", about=item
        )

    def rows(_: Values) -> list[FormField]:
        now = app.campaign
        skills = {each: skills_in_brief(now.character(each)) for each in repairers(now)}
        parts = fields_of(Order, ["uses"])["uses"]
        parts.name = USES
        parts.label = "Each uses"
        parts.help = "The stock that each repair takes."
        parts.offer({each.name: f"{each.count:,} in stock" for each in now.stock.values()})
        repairs = [row(item).offer(skills) for item in damaged]
        return [*repairs, parts] if campaign.stock else repairs

    def order(item: Item, worker: str, time: str) -> dict[str, object]:
        values: dict[str, object] = {
            "name": f"Repair {app.campaign.name_of(item.id)}"[:LONGEST_NAME],
            "task": "repair",
            "item": {"id": item.id},
            "who": worker,
            "time": time or usual_time(item, worker),
        }
        if task := repairers(app.campaign).get(worker):
            if task.has_parts and item.value is None:
                cause = (
                    f"{worker}'s parts cost a share of its value, and it has none. Edit the item."
                )
                raise Refusal(cause, str(item.id))
            values |= {
                "who": {"id": task.order.who},
                "skill": task.order.skill,
                "repeat": "yes" if "repeat" in task.options() else "",
            }
        return values

    def save(run: ActionRunner, values: Values) -> Report[list[Job]]:
        given = ((item, *pair_of(values[str(item.id)])) for item in damaged)
        wanted = {str(item.id): order(item, worker, time) for item, worker, time in given if worker}
        if not wanted:
            raise Refusal("Give at least one repair a worker.")
        uses = {"uses": values.get(USES, "")}
        return run(edits.add_jobs, {key: each | uses for key, each in wanted.items()})

    def open_form(suggested: dict[int, int]) -> None:
        form = Form(
            f"Repair {name}",
            rows,
            save,
            {str(item): campaign.name_of(who) for item, who in suggested.items()},
            intro=[left_out, ""] if wrecks else [],
            preview=repair_lines,
            preview_rows=min(MOST_PREVIEW_ROWS, len(damaged) + 2),
            watch=lambda now: {id: now.name_of(id) for id in unrepaired(now)},
            verb="Queue",
        )
        app.open(form)

    # The exact odds of many long repairs can take seconds.
    app.attempt(lambda: suggestions.repairers_for(campaign, damaged), open_form)
