"""Forms about the purse."""

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.model.events import Event
from tracker.engine.values.fields import FLAG, SIGNED_CREDITS
from tracker.engine.values.goods import PARTY
from tracker.ui.dialogs.fields import (
    ActionRunner,
    FormField,
    Values,
    logged_lines,
    reason,
    yes_or_no,
)
from tracker.ui.dialogs.form import Form
from tracker.ui.forms.purse_fields import purse_changes, purse_field
from tracker.ui.host import Host


def enter_sum(app: Host, amount: str = "", purse: int = PARTY) -> None:
    context = app.campaign.context
    secrecy = yes_or_no("secret", "Players see the purse change, but not why.")
    balance = yes_or_no("balance", "To put the purse right.", label="New balance")
    balance.offer({"no": "Add the amount", "yes": "Set the purse to it"})
    fields = [
        FormField("amount", "In credits: 250 comes in, and -250 goes out."),
        FormField("reason", "Players see this, unless it is secret.", label="What for"),
        secrecy,
        balance,
        purse_field(app.campaign, "Whose purse it changes."),
    ]

    def save(run: ActionRunner, values: Values) -> Report[None]:
        action = edits.set_purse if balance.read(values, FLAG, context) else edits.adjust_purse
        secret = secrecy.read(values, FLAG, context)
        return run(action, values["amount"], values["reason"], purse=values["purse"], secret=secret)

    def preview(report: Report[None]) -> list[str]:
        return list(purse_changes(app.campaign, report.view.campaign)) or ["Nothing would change."]

    values = {"amount": amount, "purse": app.campaign.name_of(purse)}
    app.open(Form("Purse", fields, save, values, preview=preview, preview_rows=2))


def correct_entry(app: Host, event: Event) -> None:
    amount = FormField("amount", "The sum as it should have been. An expense is negative.")

    def save(run: ActionRunner, values: Values) -> Report[None]:
        difference = amount.read(values, SIGNED_CREDITS, app.campaign.context) - event.credits
        why = ": ".join(filter(None, (f"correction of line {event.number}", values["reason"])))
        purse = app.campaign.purse_in_play(event.purse)
        return run(
            edits.adjust_purse, difference, why, purse=purse, secret=event.secret, correction=True
        )

    heading = f"Correct line {event.number}"
    values = {"amount": str(event.credits)}
    app.open(
        Form(
            heading,
            [amount, reason()],
            save,
            values,
            preview=logged_lines,
            preview_rows=2,
            about=[event],
        )
    )
