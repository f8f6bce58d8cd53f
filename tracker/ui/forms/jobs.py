"""Adding, editing, copying and unblocking a job."""

from collections.abc import Callable
from functools import partial

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.actions.subjects import Record
from tracker.engine import present
from tracker.engine.forecasting import suggestions
from tracker.engine.model import Campaign, Item, Job, Order
from tracker.engine.resolution.tasks import KNOWN_FAULT, task_of
from tracker.engine.validation import orders
from tracker.engine.values.fields import FLAG, show, shown
from tracker.engine.values.reasons import Why
from tracker.text.attention import Notice
from tracker.ui.dialogs.fields import ActionRunner, Values, fields_of, filled, logged_lines, without
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.menus import DetailDialog, MenuAction
from tracker.ui.forms.characters import edit_character, new_character
from tracker.ui.forms.job_form import JobForm
from tracker.ui.forms.purse import enter_sum
from tracker.ui.forms.stock import buy_missing
from tracker.ui.forms.workshop import edit_item, edit_tool, remove_item
from tracker.ui.host import Host
from tracker.ui.widgets.keys import key_for

FIELD_TO_FIX: dict[Why | None, str] = {
    Why.AFTER: "after",
    Why.AFTER_FAILURE: "after",
    Why.CREDITS: "cost",
    Why.TOOL: "tools",
    Why.TOOL_IN_USE: "tools",
    Why.DESIGN_FAULT: "go_ahead",
    Why.RATING: "who",
    Why.RANKS: "who",
    Why.HOPELESS: "who",
}


def queue_form(
    app: Host,
    heading: str,
    act: Callable[[ActionRunner, Values], Report[Job]],
    values: Values,
    *about: Job,
) -> None:
    def select(saved: Report[Job]) -> None:
        app.select_job(saved.value.number)

    app.open(JobForm(heading, act, values, then=select, about=about))


def new_job(app: Host, values: Values | None = None) -> None:
    order = values or {}
    if app.campaign.crew():
        queue_form(app, "New job", lambda run, given: run(edits.add_job, given), order)
    else:
        new_character(app, lambda new: new_job(app, order | {"who": new.name}))


def new_job_for(app: Host, who: int, *, item: int = 0, teacher: int = 0, **values: str) -> None:
    """Open the form for a new job, given the ids of its worker, item and teacher.

    A worker who has left the crew is not filled in, since another character may now have their
    name.
    """
    crew = {each.id: each.name for each in app.campaign.crew()}
    named = {"item": app.campaign.name_of(item) if item else "", "teacher": crew.get(teacher, "")}
    new_job(app, values | filled(named) | {"who": crew.get(who, "")})


def edit_routine(app: Host, who: int) -> None:
    """Open the form for a character's routine, or for a suggested one if they have none."""
    campaign = app.campaign
    worker = campaign.characters[who]
    if routines := campaign.routines_of(who):
        edit_job(app, routines[0])
    elif worker.retired:
        app.say(f"{worker.name} has retired, and so can't have a routine.", problem=True)
    else:
        order = suggestions.routine_for(campaign, worker)
        keys = ("name", "who", "task", "skill", "time", "routine", "pays")
        values = {key: show(order, key, campaign.context) for key in keys if getattr(order, key)}
        queue_form(app, "New routine", lambda run, given: run(edits.add_job, given), values)


def repair_item(app: Host, item: Item) -> None:
    """Open the form for an item's repair. For a destroyed item, offer the ways out."""
    if item.hp:
        fault = "" if item.is_out_of_action(app.campaign.rules) else KNOWN_FAULT
        new_job(
            app, filled({"task": "repair", "item": item.name, "repeat": "yes", "remove": fault})
        )
        return
    rules = app.campaign.rules
    making = (
        name
        for worker in app.campaign.crew()
        for name in orders.tasks_for(rules, worker)
        for skill in orders.skills_for(rules, worker, name)
        if rules.tasks_of[skill][name].does == "make"
    )
    actions = [
        MenuAction(
            "e", "Correct its HP", "If it is only broken.", partial(edit_item, app, item, "hp")
        ),
        MenuAction("x", "Remove it", "", partial(remove_item, app, item)),
    ]
    if task := next(making, ""):
        make = partial(new_job, app, {"task": task, "item": item.name})
        actions.insert(0, MenuAction("n", "Build it anew", "", make))
    app.open(DetailDialog(item.name, ["It is destroyed, and beyond repair."], actions, [item]))


def duplicate_job(app: Host, job: Job) -> None:
    start = edits.copy_values(app.campaign, job, duplicate=True)
    title = f"Duplicate {job.label}"
    queue_form(
        app, title, lambda run, values: run(edits.duplicate_job, job.number, values), start, job
    )


def retry_job(app: Host, job: Job) -> None:
    start = edits.copy_values(app.campaign, job, duplicate=False)

    def act(run: ActionRunner, values: Values) -> Report[Job]:
        # Left as it is, the name means the job's own item, even one that was never made.
        same_item = start["item"] and values.get("item") == start["item"]
        return run(edits.retry_job, job.number, without(values, "item") if same_item else values)

    def open_form() -> None:
        queue_form(app, f"Retry {job.label}", act, start, job)

    if present.can_retry(job):
        open_form()
    else:
        # A dry run gives the refusal, or finds that the earlier retry was removed.
        app.attempt(
            lambda: act(ActionRunner(app.opened, dry_run=True), start), lambda _: open_form()
        )


def edit_job(app: Host, job: Job, start: str = "") -> None:
    def act(run: ActionRunner, values: Values) -> Report[Job]:
        return run(edits.edit_job, job.number, values)

    def current(campaign: Campaign) -> Values:
        found = campaign.jobs.get(job.number)
        return shown(found.order, campaign.context) if found else {}

    if job.is_open:
        values = current(app.campaign)
        app.open(
            JobForm(
                f"Edit {job.label}",
                act,
                values,
                editing=job,
                watch=current,
                start=start,
                about=[job],
            )
        )
        return
    if start:
        copy, retry, override = (key_for(f"job.{id}") for id in ("duplicate", "retry", "override"))
        keys = f"{copy} duplicates it, {retry} retries it, {override} overrides its result"
        app.say(f"{job.label} has ended. {keys}.", problem=True)
        return
    edit_ended_job(app, job)


def edit_ended_job(app: Host, job: Job) -> None:
    def act(run: ActionRunner, changes: Values) -> Report[Job]:
        # An ended job refuses an edit that names no field.
        return run(edits.edit_job, job.number, changes or {"note": job.order.note})

    is_secret = job.order.secret or job.closed_in_secret
    values = {"secret": FLAG.show(is_secret), "note": job.order.note}
    form = Form(
        f"Edit {job.label}",
        fields_of(Order, values).values(),
        act,
        values,
        intro=["It has ended, so only its secrecy and its note can change.", ""],
        preview=logged_lines,
        only_changes=True,
        about=[job],
    )
    app.open(form)


def unblock(app: Host, job: Job, notice: Notice) -> None:
    """Offer the ways to unblock a job. If editing the job is the only way, open its form."""
    edit = partial(edit_job, app, job, FIELD_TO_FIX.get(notice.why, "item"))
    if notice.why is Why.STOCK:
        buy_missing(app, job)
    elif actions := fixes(app, job, notice.why):
        actions.append(MenuAction("e", "Edit the job", "", edit))
        app.open(
            DetailDialog(
                job.label, [f"{notice.text}."], actions, [job, *involved(app.campaign, job)]
            )
        )
    else:
        edit()


def involved(campaign: Campaign, job: Job) -> list[Record]:
    """The job's worker and item, where they exist."""
    found = campaign.characters.get(job.order.who), campaign.items.get(job.order.item)
    return [each for each in found if each]


def missing_tool(campaign: Campaign, job: Job) -> str:
    """The first tool that the job needs and neither its worker nor the workshop has, or else ""."""
    own = campaign.characters[job.order.who].tools
    there = {*own, *(name for name, count in campaign.tools.items() if count)}
    needs = task_of(campaign, job).tools()
    return next((choices[0] for choices in needs if not there & {*choices}), "")


def fixes(app: Host, job: Job, why: Why | None) -> list[MenuAction]:
    campaign, order = app.campaign, job.order
    match why:
        case Why.AFTER_FAILURE:
            earlier = [campaign.jobs[link] for link in order.after]
            failed = [each for each in earlier if not each.is_open and not each.looks_finished]
            return [
                MenuAction("r", f"Retry {each.label}", "", partial(retry_job, app, each))
                for each in failed[:1]
            ]
        case Why.TOOL if worker := campaign.characters.get(order.who):
            tool = missing_tool(campaign, job)
            own = partial(edit_character, app, worker, "tools", tool)
            return [
                MenuAction("n", "Add a shared tool", tool, partial(edit_tool, app, tool, least=1)),
                MenuAction("w", f"Give it to {worker.name}", tool, own),
            ]
        case Why.CREDITS | Why.OWN_CREDITS:
            short = (
                sum(task_of(campaign, job).price(campaign, job).values())
                - campaign.holder_of(job.order.purse).credits
            )
            income = partial(enter_sum, app, str(short) if short > 0 else "", order.purse)
            return [MenuAction("$", "Enter income", "", income)]
        case Why.RESEARCH:
            research = partial(new_job_for, app, order.who, task="research", item=order.item)
            return [MenuAction("n", "Queue the research", "", research)]
    return []
