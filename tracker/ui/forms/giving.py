"""Forms that pass credits between purses: a gift, a loan, a repayment or a split."""

from collections.abc import Iterable

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.english import credits_text
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Debt
from tracker.engine.values.goods import PARTY
from tracker.text.records import debt_texts
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.forms.purse_fields import purse_changes, purse_field
from tracker.ui.host import Host

KINDS = {"gift": "nothing is owed", "loan": "it is owed back", "repayment": "it lessens a debt"}


def what_for() -> FormField:
    return FormField("reason", "Players may read this.", label="What for")


def among_field(campaign: Campaign, help: str) -> FormField:
    crew = {each.name: credits_text(each.credits) for each in campaign.crew()}
    return FormField("among", help, crew, rows=True, refers_to="character")


def give(app: Host, giver: int = PARTY, repaid: Debt | None = None) -> None:
    """Open the form to give, lend or repay credits.

    With `repaid`, the form is filled in to pay off that debt.
    """
    campaign = app.campaign
    fields = [
        FormField("amount", "In credits."),
        purse_field(campaign, "Whose purse the credits leave.", "from"),
        purse_field(campaign, "Whose purse they go to.", "to"),
        FormField("kind", "Whether it changes a debt.", KINDS, hint="gift", label="As a"),
        what_for(),
    ]
    values = {"from": campaign.name_of(giver)}
    if repaid:
        values = {
            "amount": str(repaid.credits),
            "from": campaign.purse_name(repaid.who),
            "to": campaign.purse_name(repaid.to),
            "kind": "repayment",
        }

    def save(run: ActionRunner, values: Values) -> Report[None]:
        kind = values["kind"].strip() or "gift"
        if kind not in KINDS:
            raise Refusal("choose gift, loan or repayment.", "kind")
        return run(
            edits.give_credits,
            values["amount"],
            values["from"],
            values["to"],
            values["reason"],
            loan=kind == "loan",
            repay=kind == "repayment",
        )

    def preview(report: Report[None]) -> list[str]:
        before, after = app.campaign, report.view.campaign
        lines = list(purse_changes(before, after))
        if before.debts != after.debts:
            known = debt_texts(before)
            new_debts = [each for each in debt_texts(after) if each not in known]
            lines += new_debts or ["The debt is paid off."]
        return lines

    app.open(Form("Give, lend or repay", fields, save, values, preview=preview))


def split(app: Host) -> None:
    def fields(_: Values) -> Iterable[FormField]:
        among = among_field(app.campaign, "Blank is all who go on adventures. ↓ adds another.")
        among.hint = ", ".join(each.name for each in app.campaign.usual_party())
        amount = FormField("amount", "From the party's purse, which keeps any remainder.")
        return amount, among, what_for()

    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(edits.split_credits, values["amount"], values["among"], values["reason"])

    def preview(report: Report[None]) -> list[str]:
        return list(purse_changes(app.campaign, report.view.campaign))

    app.open(Form("Split credits", fields, save, preview=preview, preview_rows=7, verb="Split"))
