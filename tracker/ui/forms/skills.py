"""Forms that change a skill. Each shows before and after, with the odds, or says why it can't."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from rich.text import Text

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine import fields
from tracker.engine.forecasting import odds
from tracker.engine.model import Campaign, D20Skill
from tracker.engine.names import title
from tracker.engine.reports import explain
from tracker.ui import styles
from tracker.ui.dialogs.doer import Doer, what_it_logs
from tracker.ui.dialogs.entries import Entry, Values, reason, without, yes_or_no
from tracker.ui.dialogs.form import Form
from tracker.ui.forms.characters import skill_entries, skill_options
from tracker.ui.widgets.lines import Line

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp

Save = Callable[[Doer, Values], Report[None]]


def step_form(
    app: "TrackerApp",
    verb: str,
    who: str,
    name: str,
    entries: list[Entry],
    save: Save,
    values: Values | None = None,
    focus: str = "",
    **options: Any,
) -> None:
    before = app.campaign

    def preview(report: Report[None]) -> list[Line]:
        changes = [change for event in report.events for change in event.changes]
        subject = form.values.get("focus", focus)
        was, will_be = (
            odds.skill_odds_line(each, who, name, subject)
            for each in (before, report.view.campaign)
        )
        headline = Text(
            ", ".join(map(explain.change_text, changes)) or "Nothing would change.", styles.STRONG
        )
        return [headline, f"Before: {was}", f"After:  {will_be}"]

    def watch(campaign: Campaign) -> object:
        return who in campaign.characters and campaign.characters[who].skills.get(name)

    heading = f"{verb}: {who}, {focus or title(name)}"
    form = Form(
        heading,
        [*entries, reason()],
        save,
        values,
        preview=preview,
        preview_rows=5,
        watch=watch,
        verb=verb,
        **options,
    )
    app.open(form)


def if_allowed(
    app: "TrackerApp", rehearse: Callable[[Doer], object], then: Callable[[], None]
) -> None:
    """Say why not at once, where no answer in the form could make the step allowed."""
    app.attempt(lambda: rehearse(Doer(app.opened, simulation=True)), lambda _: then())


def raise_skill(app: "TrackerApp", who: str, name: str, focus: str = "") -> None:
    entries = [Entry("points", "How many points to add.")]
    as_ranks = yes_or_no(
        "ranks", "Whether they are ranks too, which limit crafting.", label="As ranks"
    )
    if isinstance(app.campaign.characters[who].skills[name], D20Skill):
        entries.append(as_ranks)

    def save(do: Doer, values: Values) -> Report[None]:
        ranks = as_ranks.read(values, fields.FLAG, app.campaign.units)
        points, why = values["points"], values["reason"]
        return do(edits.raise_skill, who, name, points, focus, ranks=ranks, reason=why)

    step_form(app, "Raise", who, name, entries, save, {"points": "1"}, focus)


def train(app: "TrackerApp", who: str, name: str) -> None:
    def save(do: Doer, values: Values) -> Report[None]:
        return do(edits.train_skill, who, name, values["reason"])

    if_allowed(
        app,
        lambda do: save(do, {"reason": ""}),
        lambda: step_form(app, "Train", who, name, [], save),
    )


def subjects(app: "TrackerApp", who: str, help: str) -> Entry:
    focuses = [job.focus for job in app.campaign.jobs_of(who) if job.focus]
    return Entry("focus", help, label="Subject").offer(focuses, closed=False)


def specialise(app: "TrackerApp", who: str, name: str) -> None:
    def save(do: Doer, values: Values) -> Report[None]:
        return do(edits.specialise_skill, who, name, values["focus"], values["reason"])

    entry = subjects(app, who, "Such as engines. A job with this focus rolls the Speciality.")
    if_allowed(
        app,
        lambda do: save(do, {"focus": "…", "reason": ""}),
        lambda: step_form(app, "Specialise", who, name, [entry], save),
    )


def convert(app: "TrackerApp", who: str, name: str, focus: str = "") -> None:
    def save(do: Doer, values: Values) -> Report[None]:
        return do(
            edits.convert_skill, who, name, values["focus"], values["points"], values["reason"]
        )

    entries = [
        subjects(app, who, "Such as pumps. A job with this focus adds the points."),
        Entry("points", "Base points to convert. They don't convert back."),
    ]
    values = {"focus": focus, "points": "1"}
    if_allowed(
        app,
        lambda do: save(do, {**values, "focus": "…", "reason": ""}),
        lambda: step_form(app, "Convert", who, name, entries, save, values),
    )


def override(app: "TrackerApp", who: str, name: str) -> None:
    def save(do: Doer, values: Values) -> Report[None]:
        return do(edits.set_skill, who, name, without(values, "reason"), values.get("reason", ""))

    values = fields.shown(app.campaign.characters[who].skills[name], app.campaign.units)
    entries = list(skill_entries(app.campaign, name).values())
    step_form(app, "Edit", who, name, entries, save, values, only_changes=True)


def new_skill(app: "TrackerApp", who: str) -> None:
    campaign = app.campaign
    if not campaign.crew():
        app.say("Nobody is here yet. Add a character on screen 2.", problem=True)
        return

    def rows(values: Values) -> Iterable[Entry]:
        learner = campaign.characters.get(values["who"])
        skill = Entry("skill").offer(
            without(skill_options(campaign), *(learner.skills if learner else ()))
        )
        return [
            Entry("who").offer(each.name for each in campaign.crew()),
            skill,
            *skill_entries(campaign, values.get("skill", "")).values(),
        ]

    def save(do: Doer, values: Values) -> Report[None]:
        numbers = without(values, "who", "skill")
        return do(edits.set_skill, values["who"], values["skill"], numbers)

    values = {"who": who or campaign.crew()[0].name}
    app.open(Form("New skill", rows, save, values, start="skill", preview=what_it_logs))
