"""Forms about the purse."""

from typing import TYPE_CHECKING

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine import fields
from tracker.engine.events import Event
from tracker.ui.dialogs.doer import Doer, what_it_logs
from tracker.ui.dialogs.entries import Entry, Values, reason, yes_or_no
from tracker.ui.dialogs.form import Form

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


KINDS = {
    "income": "added to the purse",
    "expense": "taken from it",
    "balance": "the purse is set to this",
}


def enter_sum(app: "TrackerApp") -> None:
    units = app.campaign.units
    kind = Entry("kind", options=KINDS, hint="income")
    secrecy = yes_or_no("secret", "Players see the purse change, but not why.")
    entries = [
        Entry("amount", "In credits. A minus sign makes it an expense."),
        kind,
        Entry("reason", "What it was for. Players see this, unless it is secret."),
        secrecy,
    ]

    def save(do: Doer, values: Values) -> Report[None]:
        amount, why = values["amount"], values["reason"]
        secret = secrecy.read(values, fields.FLAG, units)
        chosen = kind.read(values, fields.Word(*KINDS), units)
        if chosen == "balance":
            return do(edits.set_purse, amount, why, secret=secret)
        return do(edits.adjust_purse, amount, why, secret=secret, spend=chosen == "expense")

    def preview(report: Report[None]) -> list[str]:
        return [f"Purse {app.campaign.credits:,} → {report.view.campaign.credits:,} cr"]

    app.open(Form("Purse", entries, save, preview=preview, preview_rows=2))


def correct_entry(app: "TrackerApp", event: Event) -> None:
    amount = Entry("amount", "The sum as it should have been. An expense is negative.")

    def save(do: Doer, values: Values) -> Report[None]:
        difference = amount.read(values, fields.SIGNED, app.campaign.units) - event.credits
        why = ": ".join(filter(None, (f"correction of line {event.number}", values["reason"])))
        return do(edits.adjust_purse, difference, why, secret=event.secret)

    heading, values = f"Correct line {event.number}", {"amount": str(event.credits)}
    app.open(Form(heading, [amount, reason()], save, values, preview=what_it_logs, preview_rows=2))
