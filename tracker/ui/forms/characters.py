"""Forms about a character and their skills."""

from collections.abc import Callable, Iterable
from typing import Any

from rich.text import Text

from tracker.actions import edits
from tracker.actions.opened import Action, Report
from tracker.engine.errors import listed
from tracker.engine.fields import FLAG, editable, join, shown
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill
from tracker.engine.names import title
from tracker.text import events as wording
from tracker.text import odds as odds_text
from tracker.ui.dialogs.fields import (
    ActionRunner,
    FormField,
    Values,
    fields_of,
    logged_lines,
    main_first,
    reason,
    without,
    yes_or_no,
)
from tracker.ui.dialogs.form import Form, edit_record
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Line

NO_SKILL = "none"
CANCEL = "cancel them"
MOST_JOBS_NAMED = 6
Save = Callable[[ActionRunner, Values], Report[None]]


def skill_options(campaign: Campaign) -> dict[str, str]:
    return {name: f"d{rule.sides}" for name, rule in campaign.rules.skills.items()}


def skill_fields(campaign: Campaign, name: str) -> dict[str, FormField]:
    return (
        fields_of(
            edits.skill_type(
                campaign,
                name,
                {"rating" if campaign.rules.skills[name].sides == 100 else "bonus": 0},
            )
        )
        if name in campaign.rules.skills
        else {}
    )


def character_fields(campaign: Campaign) -> dict[str, FormField]:
    fields = fields_of(Character)
    kits = [rule.kit for rule in campaign.rules.skills.values() if rule.kit]
    fields["tools"].offer([*kits, *campaign.tools], closed=False)
    fields["shift"].hint = str(campaign.shift_of())
    return fields


def new_character(app: Host, then: Callable[[Character], object]) -> None:
    campaign = app.campaign
    skill_keys = {*editable(D100Skill), *editable(D20Skill)}

    def rows(values: Values) -> Iterable[FormField]:
        fields, numbers = character_fields(campaign), skill_fields(campaign, values["skill"])
        rule = campaign.rules.skills.get(values["skill"])
        fields["tools"].hint = rule.kit if rule else ""
        skill = FormField(
            "skill",
            "Their main skill. Add more on the Skills screen.",
            skill_options(campaign) | {NO_SKILL: "no skill yet"},
            keywords=True,
        )
        main = ("name", "skill", *list(numbers)[:2], "player", "tools")
        return main_first({"skill": skill} | numbers | fields, *main)

    def save(run: ActionRunner, values: Values) -> Report[Character]:
        numbers = {key: text for key, text in values.items() if key in skill_keys}
        sheet = {key: text for key, text in values.items() if key in editable(Character)}
        skills = {} if values["skill"] in ("", NO_SKILL) else {values["skill"]: numbers}
        return run(edits.add_character, sheet, skills)

    usual = next(iter(campaign.rules.skills))
    form = Form(
        "New character", rows, save, {"skill": usual}, then=lambda report: then(report.value)
    )
    app.open(form)


def edit_character(app: Host, character: Character, start: str = "", new_tool: str = "") -> None:
    fields = main_first(character_fields(app.campaign), "name", "player", "tools", "shift", "away")
    proposed = {"tools": join([*character.tools, new_tool])} if new_tool else {}
    edit_record(app, character, fields, edits.edit_character, start, proposed)


def remove_from_crew(app: Host, character: Character, verb: str, action: Action[Any, None]) -> None:
    """Retire or remove someone. If they have jobs, ask what becomes of those."""
    name = character.name
    jobs = [job.label for job in app.campaign.jobs_of(character.id)]
    if not jobs:
        app.act(action, name)
        return
    others = {each.name: "takes them over" for each in app.campaign.crew() if each is not character}
    field = FormField(
        "who", "What becomes of them.", {CANCEL: "nothing is refunded"} | others, label="Their jobs"
    )

    def save(run: ActionRunner, values: Values) -> Report[None]:
        cancel = values["who"] == CANCEL
        return run(action, name, "" if cancel else values["who"], cancel_jobs=cancel)

    named = [*jobs[:MOST_JOBS_NAMED], "more"] if len(jobs) > MOST_JOBS_NAMED else jobs
    intro = [f"{name} still has {listed(named, 'and')}."]
    form = Form(
        f"{verb} {name}",
        [field],
        save,
        {"who": CANCEL},
        intro=intro,
        preview=logged_lines,
        preview_rows=5,
        verb=verb,
        subject=character.id,
    )
    app.open(form)


def step_form(
    app: Host,
    verb: str,
    who: Character,
    name: str,
    fields: list[FormField],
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
            odds_text.skill_odds_line(each, each.name_of(who.id), name, subject)
            for each in (before, report.view.campaign)
        )
        headline = Text(
            ", ".join(map(wording.change_text, changes)) or "Nothing would change.", styles.STRONG
        )
        return [headline, f"Before: {was}", f"After:  {will_be}"]

    def watch(campaign: Campaign) -> object:
        found = campaign.characters.get(who.id)
        return found and (found.name, found.skills.get(name))

    heading = f"{verb}: {who.name}, {focus or title(name)}"
    form = Form(
        heading,
        [*fields, reason()],
        save,
        values,
        preview=preview,
        preview_rows=5,
        watch=watch,
        verb=verb,
        subject=who.id,
        **options,
    )
    app.open(form)


def if_allowed(
    app: Host, dry_run: Callable[[ActionRunner], object], then: Callable[[], None]
) -> None:
    """Say why not at once, where no answer in the form could make the step allowed."""
    app.attempt(lambda: dry_run(ActionRunner(app.opened, dry_run=True)), lambda _: then())


def raise_skill(app: Host, who: Character, name: str, focus: str = "") -> None:
    fields = [FormField("points", "How many points to add.")]
    as_ranks = yes_or_no(
        "ranks", "Whether they are ranks too, which limit crafting.", label="As ranks"
    )
    if isinstance(who.skills[name], D20Skill):
        fields.append(as_ranks)

    def save(run: ActionRunner, values: Values) -> Report[None]:
        ranks = as_ranks.read(values, FLAG, app.campaign.context)
        points, why = values["points"], values["reason"]
        return run(edits.raise_skill, who.name, name, points, focus, ranks=ranks, reason=why)

    step_form(app, "Raise", who, name, fields, save, {"points": "1"}, focus)


def train(app: Host, who: Character, name: str) -> None:
    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(edits.train_skill, who.name, name, values["reason"])

    if_allowed(
        app,
        lambda run: save(run, {"reason": ""}),
        lambda: step_form(app, "Train", who, name, [], save),
    )


def subjects(app: Host, who: Character, help: str) -> FormField:
    focuses = [job.order.focus for job in app.campaign.jobs_of(who.id) if job.order.focus]
    return FormField("focus", help, label="Subject").offer(focuses, closed=False)


def specialise(app: Host, who: Character, name: str) -> None:
    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(edits.specialise_skill, who.name, name, values["focus"], values["reason"])

    field = subjects(app, who, "Such as engines. A job with this focus rolls the Speciality.")
    if_allowed(
        app,
        lambda run: save(run, {"focus": "…", "reason": ""}),
        lambda: step_form(app, "Specialise", who, name, [field], save),
    )


def convert(app: Host, who: Character, name: str, focus: str = "") -> None:
    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(
            edits.convert_skill, who.name, name, values["focus"], values["points"], values["reason"]
        )

    fields = [
        subjects(app, who, "Such as pumps. A job with this focus adds the points."),
        FormField("points", "Base points to convert. They don't convert back."),
    ]
    values = {"focus": focus, "points": "1"}
    if_allowed(
        app,
        lambda run: save(run, {**values, "focus": "…", "reason": ""}),
        lambda: step_form(app, "Convert", who, name, fields, save, values),
    )


def edit_skill(app: Host, who: Character, name: str) -> None:
    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(
            edits.set_skill, who.name, name, without(values, "reason"), values.get("reason", "")
        )

    values = shown(who.skills[name], app.campaign.context)
    fields = list(skill_fields(app.campaign, name).values())
    step_form(app, "Edit", who, name, fields, save, values, only_changes=True)


def new_skill(app: Host, who: str) -> None:
    campaign = app.campaign
    if not campaign.crew():
        app.say("Nobody is here yet. Add a character on the Crew screen.", problem=True)
        return

    def rows(values: Values) -> Iterable[FormField]:
        learner = next((each for each in campaign.crew() if each.name == values["who"]), None)
        skill = FormField("skill", "The skill that they gain.", keywords=True).offer(
            without(skill_options(campaign), *(learner.skills if learner else ()))
        )
        return [
            FormField("who", "Who learns it.").offer(each.name for each in campaign.crew()),
            skill,
            *skill_fields(campaign, values.get("skill", "")).values(),
        ]

    def save(run: ActionRunner, values: Values) -> Report[None]:
        numbers = without(values, "who", "skill")
        return run(edits.set_skill, values["who"], values["skill"], numbers)

    values = {"who": who or campaign.crew()[0].name}
    app.open(Form("New skill", rows, save, values, start="skill", preview=logged_lines))
