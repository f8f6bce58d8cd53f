"""Forms about all of a group's items at once: their HP after a fight, and their repairs."""

from collections.abc import Mapping, Sequence
from functools import partial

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
from tracker.engine.values.fields import show
from tracker.engine.values.names import LONGEST_NAME
from tracker.text import jobs as job_text
from tracker.text.goods import counts_text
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


def unrepaired(campaign: Campaign, items: Sequence[Item]) -> list[Item]:
    """Those of the items that are now damaged, can be repaired and have no repair queued."""
    repairs = (job for job in campaign.open_jobs() if task_of(campaign, job).repairs)
    queued = {job.order.item for job in repairs if not job.order.remove}
    there = (campaign.items[each.id] for each in items if each.id in campaign.items)
    return [each for each in there if 0 < each.hp < each.max_hp and each.id not in queued]


def suggested_time(campaign: Campaign, item: Item, task: Task | None) -> str:
    """The time to give a repair that has none, or "" if its table or its item has one."""
    if item.repair_time is not None or (task and task.rule.grades):
        return ""
    return f"{suggestions.usual_shifts(campaign, item)}d"


def time_field(campaign: Campaign, item: Item, worker: str) -> FormField:
    task = repairers(campaign).get(worker)
    if task and task.rule.grades:
        hint = "by table"
    else:
        hint = suggested_time(campaign, item, task) or show(item, "repair_time", campaign.context)
    return FormField("time", "Working time: 6h, 2d for two shifts, or 1d6 days.", hint=hint)


def repair_field(campaign: Campaign, item: Item) -> FormField:
    help = f"{item.hp}/{item.max_hp} HP. Who repairs it, then the time. Blank skips it."
    if item.repair_uses:
        help += f" It needs {counts_text(item.repair_uses, campaign.name_of)}."
    return FormField(
        str(item.id),
        help,
        {name: skills_in_brief(campaign.character(name)) for name in repairers(campaign)},
        label=item.name,
        second=partial(time_field, campaign, item),
        refers_to="character",
        about=item,
    )


def uses_field(campaign: Campaign, damaged: Sequence[Item]) -> FormField:
    field = fields_of(Order, ["uses"])["uses"]
    field.name = USES
    field.label = "Each uses"
    field.help = "The stock that each repair takes."
    if any(item.repair_uses for item in damaged):
        field.help = "The stock that each repair takes, in place of its item's own parts."
        field.hint = "its own parts"
    return field.offer({each.name: f"{each.count:,} in stock" for each in campaign.stock.values()})


def repair_order(campaign: Campaign, item: Item, worker: str, time: str) -> dict[str, object]:
    task = repairers(campaign).get(worker)
    values: dict[str, object] = {
        "name": f"Repair {item.name}"[:LONGEST_NAME],
        "task": "repair",
        "item": {"id": item.id},
        "who": worker,
        "time": time or suggested_time(campaign, item, task),
    }
    if task is None:
        return values
    if task.has_parts and item.value is None:
        cause = f"{worker}'s parts cost a share of its value, and it has none. Edit the item."
        raise Refusal(cause, str(item.id))
    return values | {
        "who": {"id": task.order.who},
        "skill": task.order.skill,
        "repeat": "yes" if "repeat" in task.options() else "",
    }


class RepairsForm(Form):
    """The form that queues a repair for each of a group's damaged items."""

    def __init__(
        self, app: Host, name: str, items: list[Item], workers: Mapping[int, int], intro: str
    ) -> None:
        """`workers` has the id of the suggested worker for each item's id."""
        self.gm_app = app
        """The app, kept because the preview's thread can't look it up through `self.host`."""
        self.damaged = unrepaired(app.campaign, items)
        super().__init__(
            f"Repair {name}",
            self.rows,
            self.queue,
            {str(item): app.campaign.name_of(who) for item, who in workers.items()},
            intro=[intro, ""] if intro else [],
            preview=repair_lines,
            preview_rows=min(MOST_PREVIEW_ROWS, len(self.damaged) + 2),
            watch=lambda now: {each.id: each.name for each in unrepaired(now, items)},
            verb="Queue",
        )

    def items_now(self) -> list[Item]:
        """The form's items, with any changes that another GM has made since it opened."""
        return [self.gm_app.campaign.items.get(each.id, each) for each in self.damaged]

    def rows(self, _: Values) -> list[FormField]:
        campaign, items = self.gm_app.campaign, self.items_now()
        repairs = [repair_field(campaign, item) for item in items]
        return [*repairs, uses_field(campaign, items)] if campaign.stock else repairs

    def queue(self, run: ActionRunner, values: Values) -> Report[list[Job]]:
        wanted = {}
        for item in self.items_now():
            worker, time = pair_of(values[str(item.id)])
            if worker:
                order = repair_order(self.gm_app.campaign, item, worker, time)
                wanted[str(item.id)] = order | {"uses": values.get(USES, "")}
        if not wanted:
            raise Refusal("Give at least one repair a worker.")
        return run(edits.add_jobs, wanted)


def queue_repairs(app: Host, name: str, items: list[Item]) -> None:
    campaign = app.campaign
    damaged = unrepaired(campaign, items)
    wrecks = [each.name for each in items if not each.hp]
    left_out = f"Destroyed, and beyond repair: {listed(wrecks, 'and')}." if wrecks else ""
    if not damaged:
        app.say(f"{name} has no damage without a repair queued. {left_out}".strip())
    elif not repairers(campaign):
        app.say("Nobody has a skill that repairs.", problem=True)
    else:
        # The exact odds of many long repairs can take seconds.
        app.attempt(
            lambda: suggestions.repairers_for(campaign, damaged),
            lambda workers: app.open(RepairsForm(app, name, items, workers, left_out)),
        )
