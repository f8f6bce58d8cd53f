"""Forms about a character's skills: adding one, and each step that makes it grow."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from rich.text import Text

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine import present
from tracker.engine.english import listed
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Character
from tracker.engine.resolution import progression
from tracker.engine.values.comma_lists import join
from tracker.engine.values.fields import FLAG, shown
from tracker.engine.values.names import keyword, title
from tracker.text import events as wording
from tracker.text import odds as odds_text
from tracker.text import records as record_text
from tracker.ui.dialogs.fields import (
    ActionRunner,
    FormField,
    Values,
    fields_of,
    logged_lines,
    reason,
    without,
    yes_or_no,
)
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.menus import DetailDialog, MenuAction
from tracker.ui.forms import jobs
from tracker.ui.forms.characters import SCORE_HELP, further_fields, skill_field
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Line

Save = Callable[[ActionRunner, Values], Report[None]]


def step_form(
    app: Host,
    verb: str,
    who: Character,
    name: str,
    fields: list[FormField],
    save: Save,
    values: Values | None = None,
    focus: str = "",
    ask_why: bool = True,
    **options: Any,
) -> None:
    before = app.campaign

    def preview(report: Report[None]) -> list[Line]:
        changes = [change for event in report.events for change in event.changes]
        subject = form.state.values.get("focus", focus)
        was, will_be = (
            odds_text.skill_odds_line(each, each.name_of(who.id), name, subject)
            for each in (before, report.view.campaign)
        )
        headline = Text(
            ", ".join(map(wording.change_text, changes)) or "Nothing would change.", styles.STRONG
        )
        if spent := -sum(event.xp for event in report.events if event.reason):
            left = report.view.campaign.characters[who.id].skills[name].xp
            headline.append(f", for {spent:,} experience: {left:,} left")
        return [headline, f"Before: {was}", f"After:  {will_be}"]

    def watch(campaign: Campaign) -> object:
        found = campaign.characters.get(who.id)
        return found and found.skills.get(name)

    heading = f"{verb}: {who.name}, {focus or title(name)}"
    form = Form(
        heading,
        [*fields, reason()] if ask_why else fields,
        save,
        values,
        preview=preview,
        preview_rows=5,
        watch=watch,
        verb=verb,
        about=[who],
        **options,
    )
    app.open(form)


def if_allowed(
    app: Host, dry_run: Callable[[ActionRunner], object], then: Callable[[], None]
) -> None:
    """Call `then` if the dry run succeeds, and otherwise show its refusal.

    This spares the GM a form that no answer could make valid.
    """
    app.attempt(lambda: dry_run(ActionRunner(app.opened, dry_run=True)), lambda _: then())


def raise_skill(app: Host, who: Character, name: str, focus: str = "") -> None:
    fields = [FormField("points", "How many points to add.")]
    as_ranks = yes_or_no(
        "ranks", "Whether they are ranks too, which limit crafting.", label="As ranks"
    )
    if "ranks" in further_fields(app.campaign, name):
        fields.append(as_ranks)

    def save(run: ActionRunner, values: Values) -> Report[None]:
        ranks = as_ranks.read(values, FLAG, app.campaign.context)
        points = values["points"]
        why = values["reason"]
        return run(edits.raise_skill, who.id, name, points, focus, ranks=ranks, reason=why)

    step_form(app, "Raise", who, name, fields, save, {"points": "1"}, focus)


def buy(app: Host, who: Character, name: str, focus: str = "") -> None:
    skill = who.skills[name]
    if progression.room(app.campaign.rules.d100, skill, focus) == 0:
        offer_lesson(app, who, name)
        return

    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(edits.buy_points, who.id, name, values["points"], focus)

    fields = [FormField("points", "How many points to buy with experience.")]
    if_allowed(
        app,
        lambda run: save(run, {"points": "1"}),
        lambda: step_form(
            app, "Buy", who, name, fields, save, {"points": "1"}, focus, ask_why=False
        ),
    )


def award(app: Host, who: Character, name: str) -> None:
    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(edits.award_experience, who.id, name, values["xp"], values["reason"])

    def preview(report: Report[None]) -> list[Line]:
        after = report.view.campaign
        rules = after.rules
        skill = after.characters[who.id].skills[name]
        points = listed(focus or "the base" for focus in progression.affordable(rules, skill))
        return [
            *logged_lines(report),
            f"Enough for a point in {points}." if points else "No point can be bought yet.",
        ]

    fields = [FormField("xp", "How much to add. Players never see it."), reason()]
    values = {"xp": "1", "reason": ""}
    form = Form(
        f"Award: {who.name}, {title(name)}",
        fields,
        save,
        values,
        preview=preview,
        verb="Award",
        about=[who],
    )
    if_allowed(app, lambda run: save(run, values), lambda: app.open(form))


def offer_lesson(app: Host, who: Character, name: str) -> None:
    """Ask who teaches a skill, then open the job form: training if self-taught, or else study."""
    campaign = app.campaign
    skill = who.skills[name]
    task = progression.lesson_for(skill)

    def choice(label: str, about: str, teacher: int = 0) -> MenuAction:
        queue = partial(jobs.new_job_for, app, who.id, teacher=teacher, task=task, skill=name)
        return MenuAction("", label, about, queue)

    teachers = present.able_teachers(campaign, who.id, name)
    actions = [
        choice(each.name, record_text.skill_in_brief(name, each.skills[name]), each.id)
        for each in teachers
    ]
    question = "Who teaches?" if actions else "Nobody on the crew can teach it."
    intro = []
    if progression.at_cap(campaign.rules.d100, skill):
        intro.append(f"{who.name} is at the self-taught cap, which formal training lifts.")
    alone = choice(
        "No teacher", "A school or a paid course." if task == "training" else "They study alone."
    )
    heading = f"{title(task)}: {who.name}, {title(name)}"
    app.open(DetailDialog(heading, [*intro, question], [*actions, alone], [who, *teachers]))


def train(app: Host, who: Character, name: str) -> None:
    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(edits.train_skill, who.id, name, values["reason"])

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
        return run(edits.specialise_skill, who.id, name, values["focus"], values["reason"])

    field = subjects(app, who, "Such as engines. A job with this focus rolls the Speciality.")
    if_allowed(
        app,
        lambda run: save(run, {"focus": "…", "reason": ""}),
        lambda: step_form(app, "Specialise", who, name, [field], save),
    )


def convert(app: Host, who: Character, name: str, focus: str = "") -> None:
    def save(run: ActionRunner, values: Values) -> Report[None]:
        return run(
            edits.convert_skill, who.id, name, values["focus"], values["points"], values["reason"]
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
            edits.set_skill, who.id, name, without(values, "reason"), values.get("reason", "")
        )

    values = shown(who.skills[name], app.campaign.context)
    unused = ("trained", "ranks") if app.campaign.rules.skills[name].is_plain else ()
    fields = [each for key, each in fields_of(type(who.skills[name])).items() if key not in unused]
    step_form(app, "Edit", who, name, fields, save, values, only_changes=True)


def new_skill(app: Host, who: int) -> None:
    """Open the form that gives a character a new skill.

    If `who` is 0, the first of the crew is filled in.
    """
    campaign = app.campaign
    if not campaign.crew():
        app.say("Nobody is here yet. Add a character on the Crew screen.", problem=True)
        return

    def held(name: str) -> list[str]:
        return [skill for each in app.campaign.crew() if each.name == name for skill in each.skills]

    def rows(values: Values) -> Iterable[FormField]:
        return [
            FormField("who", "Who learns it.", refers_to="character").offer(
                each.name for each in app.campaign.crew()
            ),
            skill_field(campaign, "One of these, or type any other.", *held(values["who"])),
            FormField("number", SCORE_HELP),
            *further_fields(campaign, values.get("skill", "")).values(),
        ]

    def save(run: ActionRunner, values: Values) -> Report[None]:
        for key in ("skill", "number"):
            if not values[key].strip():
                raise Refusal("it is missing.", key)
        if keyword(values["skill"]) in held(values["who"]):
            raise Refusal(f"{values['who']} has it already. Edit it instead.", "skill")
        scores = edits.read_scores(campaign, join([f"{values['skill']}={values['number']}"]))
        ((name, score),) = scores.items()
        further = without(values, "who", "skill", "number")
        learner = app.campaign.character(values["who"], "who")
        return run(edits.set_skill, learner.id, name, {**score, **further})

    values = {"who": campaign.name_of(who or campaign.crew()[0].id)}
    app.open(Form("New skill", rows, save, values, start="skill", preview=logged_lines))
