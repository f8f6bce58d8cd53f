"""The form for a task of the GM's own, with the effects of each band as a table."""

from collections.abc import Callable
from typing import Any

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.rules import house_rules
from tracker.engine.rules.schema import BANDS, D20_BANDS
from tracker.engine.rules.validation import OUTCOME_KEYS
from tracker.engine.values.comma_lists import join, split
from tracker.engine.values.fields import NAME, TableOf
from tracker.engine.values.names import keyword, pick, spoken
from tracker.text import rules as rule_text
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.host import Host

BANDS_OF = {"d100": BANDS, "d20": D20_BANDS}
EFFECTS = {
    "credits": "gained: 2d6, or -50",
    "away": "laid up: 1d6 days",
    "away_for": "why: burns",
    "damage": "HP off the item",
    "result": "done or failed",
    "time": "0.5 is half",
}
BAND_HELP = "An effect, or any stock by its name. A blank band is as the nearest one."


def effects_text(outcome: dict[str, Any]) -> str:
    effects = {key: each for key, each in outcome.items() if key != "stock"}
    pairs = (effects | outcome.get("stock", {})).items()
    return join([f"{spoken(key)}={house_rules.as_text(each)}" for key, each in pairs])


def task_form(
    app: Host, then: Callable[[str], object], key: str = "", old: dict[str, Any] | None = None
) -> Form:
    """The form for a new task or, with a `key`, for the existing task whose rule is `old`."""
    campaign = app.campaign
    row = old or {}
    effects = {each.name: "stock" for each in campaign.stock.values()} | EFFECTS
    amount = FormField("amount", "A number, dice such as 1d6, or a time such as 1d6 days.")

    def die(values: Values) -> str:
        return key.partition(".")[0] or values["die"]

    def key_of(values: Values) -> str:
        if not key and (not values["name"].strip() or "." in values["name"]):
            raise Refusal("give a name with no dot, such as salvage.", "name")
        return key or f"{pick('die', die(values), BANDS_OF, 'die')}.tasks.{values['name']}"

    def rows(values: Values) -> list[FormField]:
        new = [
            FormField("name", "Such as salvage."),
            FormField("die", "What it rolls.").offer(list(BANDS_OF)),
        ]
        who = FormField("skills", "Who has the task.", rows=True, keywords=True)
        fields = [] if key else new
        fields.append(FormField("about", "Shown beside it in the job form."))
        fields.append(who.offer(rule_text.WHO_HAS | dict.fromkeys(campaign.rules.skills, "")))
        for band in BANDS_OF.get(die(values), ()):
            fields.append(
                FormField(
                    band, BAND_HELP, effects, rows=True, keywords=True, second=lambda _: amount
                )
            )
        fields.append(FormField("words", "What players call it in chat, such as strip.", rows=True))
        return fields

    def outcome(band: str, text: str) -> dict[str, Any]:
        with refusals_at(band):
            given = TableOf(NAME, NAME).read(text, campaign.context)
        stock = {name: each for name, each in given.items() if keyword(name) not in OUTCOME_KEYS}
        others = {keyword(name): each for name, each in given.items() if name not in stock}
        return others | {"stock": stock} if stock else others

    def save(run: ActionRunner, values: Values) -> Report[str]:
        whole = key_of(values)
        if not key and house_rules.in_force(campaign.house_rules, house_rules.path_of(whole)):
            raise Refusal("there is such a task already. Edit it, or give another name.", "name")
        outcomes = {band: outcome(band, values[band]) for band in BANDS_OF[die(values)]}
        on = {band: each for band, each in outcomes.items() if each}
        task = {
            "about": values["about"],
            "skills": split(values["skills"]),
            "words": split(values["words"]),
            "on": on or {"success": {"result": "done"}},
        }
        given = {name: each for name, each in (row | task).items() if each}
        report = run(edits.set_rule, whole, house_rules.as_text(given))
        # The key goes with the result, since the GM may type on while a preview is worked out.
        return Report(report.summary, report.view, whole, report.events)

    def preview(report: Report[str]) -> list[str]:
        task = house_rules.in_force(
            report.view.campaign.house_rules, house_rules.path_of(report.value)
        )
        return [f"{band}: {text}" for band, text in rule_text.bands(task.get("on", {}))]

    values = {
        "die": "d100",
        "about": row.get("about", ""),
        "words": join(row.get("words", [])),
        "skills": join(row.get("skills", []) if key else ["any"]),
    }
    values |= {band: effects_text(each) for band, each in row.get("on", {}).items()}
    heading = f"Task: {spoken(key.rpartition('.')[2])}" if key else "New task"
    return Form(
        heading,
        rows,
        save,
        values,
        preview=preview,
        watch=lambda now: now.house_rules,
        then=lambda report: then(report.value),
    )
