"""A wish's full form."""

from collections.abc import Callable
from dataclasses import replace

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.chat.wishes import BESIDE_AN_ORDER, Wish, WishKind
from tracker.engine.model import Campaign, Job
from tracker.engine.model.common import SECRET_HELP
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values, filled, without, yes_or_no
from tracker.ui.dialogs.form import Form
from tracker.ui.forms.job_form import JobForm
from tracker.ui.review.value_keys import OPEN_ENDED, SECRET, choices_for, value_keys

GIFT_FLAGS = {"loan": "It is to be paid back.", "repay": "It pays back a loan."}


def wish_form(campaign: Campaign, wish: Wish, then: Callable[[Wish], object]) -> Form:
    """The form for all of a wish's values. It saves nothing: `then` gets the changed wish."""
    heading = f"Accept request {wish.request.number}" if wish.request else "Accept the wish"
    given: Values = {}

    def finish(_: object) -> None:
        marks = tuple(mark._replace(use=mark.use or "confirmed") for mark in wish.marks)
        kept = {key: text for key, text in wish.values.items() if key in BESIDE_AN_ORDER}
        then(replace(wish, values=kept | given, questions=(), assumed=(), marks=marks))

    def try_job(run: ActionRunner, values: Values) -> Report[Job]:
        if not run.dry_run:
            # Blank values stay, so that none is assumed. A blank `after` would drop the wish's own.
            given.update(values if values.get("after") else without(values, "after"))
        return run._replace(dry_run=True)(edits.add_job, values)

    def keep_values(_: ActionRunner, values: Values) -> None:
        unset = [flag for flag in GIFT_FLAGS if values.get(flag) != "yes"]
        given.update(without(filled(wish.values | values), *unset))

    if wish.adds_a_job:
        return JobForm(heading, try_job, without(wish.values, *BESIDE_AN_ORDER), then=finish)
    fields = [
        FormField(each.key, label=each.label.capitalize()).offer(
            choices_for(campaign, wish, each.key), closed=each.key not in OPEN_ENDED
        )
        for each in value_keys(campaign, wish)
        if each is not SECRET
    ]
    fields.append(yes_or_no("secret", SECRET_HELP))
    if wish.kind is WishKind.GIVE:
        fields += [yes_or_no(flag, help) for flag, help in GIFT_FLAGS.items()]
    return Form(heading, fields, keep_values, wish.values, then=finish)
