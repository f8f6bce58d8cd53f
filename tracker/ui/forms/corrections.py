"""The GM's corrections: dice, results, faults, undo and rewind."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from rich.text import Text

from tracker.actions import edits, history
from tracker.actions.opened import Action, Report
from tracker.engine.errors import Refusal
from tracker.engine.model import Fault, Item, Job, Roll
from tracker.engine.model.events import Event, EventKind
from tracker.engine.rules.schema import Result
from tracker.engine.values.names import LONGEST_NAME
from tracker.text import events as wording
from tracker.text import records as record_text
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values, fields_of, filled, reason
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.menus import DO_NOTHING, DetailDialog, MenuAction
from tracker.ui.forms.clock import decide
from tracker.ui.forms.jobs import new_job_for
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Line

MOST_LINES = 300


def current_rolls(job: Job) -> tuple[Roll, ...]:
    """The rolls of an open job's current stretch of work, or the last rolls of an ended job."""
    if job.is_open:
        return job.stretch.rolls if job.stretch else ()
    return job.last_rolls if job.result else ()


def left_alone(events: list[Event]) -> list[Line]:
    texts = dict.fromkeys(map(wording.left_alone_text, events))
    return [Text(text, styles.WARNING) for text in texts if text]


def correction_lines(events: list[Event]) -> list[Line]:
    """The lines that tell what a correction did.

    Warnings of what it could not change come first, so that they are the last to be cut.
    """
    return [*left_alone(events), *map(wording.what_happened, events)]


def confirm(app: Host, job: Job, report: Report[None]) -> None:
    """Open a dialog that lists what a correction could not change, if there is anything."""
    if left_alone(report.events):
        app.open(DetailDialog(f"Corrected {job.label}", correction_lines(report.events)))


def roll_form(
    app: Host,
    heading: str,
    job: Job,
    fields: Iterable[FormField],
    save: Callable[[ActionRunner, Values], Report[None]],
    **options: Any,
) -> None:
    who = app.campaign.name_of(job.order.who)
    intro = [f"Now: {who} {wording.roll_text(roll)}" for roll in current_rolls(job)]
    app.open(Form(f"{heading} {job.label}", fields, save, intro=intro, about=[job], **options))


def type_dice(app: Host, job: Job) -> None:
    typed = job.order.rolls
    ahead = f" Already typed: {', '.join(map(str, typed))}." if typed else ""
    field = FormField(
        "dice", f"Physical dice for its next rolls, in order: 53, 00. 00 is 100.{ahead}"
    )

    def save(run: ActionRunner, values: Values) -> Report[None]:
        if not (dice := values["dice"].replace(",", " ").split()):
            raise Refusal("it is missing. Type a die, such as 53.", "dice")
        return run(edits.type_dice, job.number, dice)

    roll_form(app, "Type dice for", job, [field], save)


def change_roll(app: Host, job: Job) -> None:
    die = FormField(
        "die", "The roll as it should be. Leave it blank to roll again.", hint="roll again"
    )

    def save(run: ActionRunner, values: Values) -> Report[None]:
        report = run(edits.change_roll, job.number, values["die"], values["reason"])
        if run.dry_run and not values["die"].strip():
            # The preview must not give the new roll away.
            report.events = [each for each in report.events if each.kind is EventKind.REROLLED]
        return report

    def then(report: Report[None]) -> None:
        app.say(wording.line(report.events[-1]))
        if not job.is_open and app.campaign.jobs[job.number].asking:
            decide(app, carry_on=False)
        confirm(app, job, report)

    preview = None if job.is_open else lambda report: correction_lines(report.events)
    roll_form(app, "Change the roll of", job, [die, reason()], save, then=then, preview=preview)


def override(app: Host, job: Job) -> None:
    results = {
        "done": "The work is sound",
        "faulty": "Looks done, with a fault",
        "failed": "Nothing comes of it",
    }
    result = FormField(
        "result", "It ends now." if job.is_open else "Its effects are corrected too.", results
    )

    def save(run: ActionRunner, values: Values) -> Report[None]:
        why = values["reason"]
        if run.dry_run and not why:
            why = "your reason"
        return run(edits.override_result, job.number, values["result"], why)

    values = {"result": "faulty" if job.result is Result.DONE else "done"}
    roll_form(
        app,
        "Override",
        job,
        [result, reason()],
        save,
        values=values,
        preview=lambda report: correction_lines(report.events),
        then=partial(confirm, app, job),
    )


def reference_of(owner: Item | Job) -> edits.FaultOwner:
    if isinstance(owner, Job):
        return edits.FaultOwner(job=owner.number)
    return edits.FaultOwner(item=owner.id)


def faults(app: Host, owner: Item | Job) -> None:
    lines = record_text.fault_lines(owner.faults)
    actions = []

    def change(action: Action[Any, None], fault: Fault) -> Callable[[], None]:
        return lambda: app.act(action, reference_of(owner), fault)

    if isinstance(owner, Item) and owner.kind == "design" and owner.has_known_fault:
        actions.append(MenuAction("i", "Queue its rectification", "", partial(rectify, app, owner)))
    for number, fault in enumerate(owner.faults, 1):
        reveal, clear = change(edits.reveal_fault, fault), change(edits.clear_fault, fault)
        if fault.hidden:
            actions.append(
                MenuAction("", f"Reveal fault {number}", "The players learn of it.", reveal)
            )
        actions.append(MenuAction("", f"Clear fault {number}", "It is gone.", clear))
    actions.append(MenuAction("n", "Add a fault", "", partial(new_fault, app, owner)))
    app.open(DetailDialog(f"Faults of {owner.name}", lines or ["No faults."], actions, [owner]))


def rectify(app: Host, design: Item) -> None:
    name = f"Rectify {design.name}"[:LONGEST_NAME]
    new_job_for(app, design.crafted_by, name=name, task="design", item=design.id)


def new_fault(app: Host, owner: Item | Job) -> None:
    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(edits.add_fault, reference_of(owner), filled(values))

    fields = fields_of(Fault)
    fields["hidden"].hint = "yes" if app.campaign.rules.items.faults_start_hidden else "no"
    app.open(Form(f"New fault on {owner.name}", fields.values(), save, about=[owner]))


def undo(app: Host) -> None:
    # What is undone is what the GM has seen, not something that came in a moment ago.
    opened = app.as_seen()

    def regardless() -> None:
        app.attempt(lambda: history.undo(opened, anyones=True))

    def refused(refusal: Refusal) -> None:
        if isinstance(refusal, history.SomeoneElses):
            actions = [DO_NOTHING, MenuAction("u", "Undo it", "", regardless)]
            app.open(
                DetailDialog("Undo someone else's step?", [wording.sentence(str(refusal))], actions)
            )
        else:
            app.refuse(refusal)

    app.attempt(lambda: history.undo(opened), refused=refused)


def redo(app: Host) -> None:
    app.act(history.redo)


def rewind(app: Host, line: int) -> None:
    def show(taken: history.Rewind) -> None:
        context = app.campaign.context
        opened = app.opened.based_on(taken.revision)
        lines: list[Line] = [Text(f"Actions taken back: {len(taken.steps):,}", styles.STRONG)]
        lines += [f"{label} ({account})" for label, account in taken.steps[:MOST_LINES]]
        lines.append(Text(f"Lines that leave the log: {len(taken.lines):,}", styles.STRONG))
        lines += [wording.stamped(event, context) for event in taken.lines[:MOST_LINES]]
        go = MenuAction(
            "b",
            f"Rewind to {context.moment(taken.lines[0].at)}",
            "It can be undone.",
            lambda: app.attempt(lambda: history.rewind(opened, line)),
        )
        app.open(DetailDialog(f"Rewind to just before line {line}", lines, [go, DO_NOTHING]))

    app.attempt(lambda: history.preview_rewind(app.opened, line), show)
