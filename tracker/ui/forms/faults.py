"""The faults of an item, or of a job that has none."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from tracker.actions import edits
from tracker.actions.opened import Action, Report
from tracker.engine import fields
from tracker.engine.model import Fault, Item, Job
from tracker.ui import forms
from tracker.ui.dialogs.doer import Doer
from tracker.ui.dialogs.entries import Values, entries_of, filled
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.sheet import Offer, Sheet

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


def reference_of(bearer: Item | Job) -> int | str:
    return bearer.number if isinstance(bearer, Job) else bearer.name


def faults(app: "TrackerApp", bearer: Item | Job) -> None:
    # Faults go by their number, which another GM's change could shift.
    opened, lines, offers = app.as_seen(), [], []

    def change(action: Action[Any, None], number: int) -> Callable[[], None]:
        return lambda: app.attempt(lambda: action(opened, reference_of(bearer), number))

    if isinstance(bearer, Item) and bearer.kind == "design" and bearer.has_known_fault:
        offers.append(Offer("i", "Queue its rectification", "", partial(rectify, app, bearer)))
    for number, fault in enumerate(bearer.faults, 1):
        lines.append(f"Fault {number}: {fault}")
        reveal, clear = change(edits.reveal_fault, number), change(edits.clear_fault, number)
        if fault.hidden or fault.thought_fixed:
            offers.append(Offer("", f"Reveal fault {number}", "The players learn of it.", reveal))
        offers.append(Offer("", f"Clear fault {number}", "It is gone.", clear))
    offers.append(Offer("n", "Add a fault", "", partial(new_fault, app, bearer)))
    app.open(Sheet(f"Faults of {bearer.name}", lines or ["No faults."], offers))


def rectify(app: "TrackerApp", design: Item) -> None:
    name = f"Rectify {design.name}"[: fields.LONGEST_NAME]
    order = {"name": name, "who": design.crafted_by, "task": "design", "item": design.name}
    forms.jobs.new_job(app, order)


def new_fault(app: "TrackerApp", bearer: Item | Job) -> None:
    def save(do: Doer, values: Values) -> Report[None]:
        return do(edits.add_fault, reference_of(bearer), filled(values))

    entries = entries_of(Fault)
    entries["hidden"].hint = "yes" if app.campaign.rules.items.faults_start_hidden else "no"
    app.open(Form(f"New fault on {bearer.name}", entries.values(), save))
