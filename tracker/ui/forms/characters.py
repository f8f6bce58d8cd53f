"""Forms about a character."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from tracker.actions import edits
from tracker.actions.opened import Action, Report
from tracker.engine import fields
from tracker.engine.errors import listed
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill
from tracker.ui.dialogs.doer import Doer, what_it_logs
from tracker.ui.dialogs.entries import Entry, Values, entries_of
from tracker.ui.dialogs.form import Form
from tracker.ui.forms.records import edit_record

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp

NO_SKILL = "none"
CANCEL = "cancel them"
MOST_JOBS_NAMED = 6


def skill_options(campaign: Campaign) -> dict[str, str]:
    return {name: f"d{rule.sides}" for name, rule in campaign.rules.skills.items()}


def skill_entries(campaign: Campaign, name: str) -> dict[str, Entry]:
    return entries_of(edits.skill_type(campaign, name)) if name in campaign.rules.skills else {}


def sheet_entries(campaign: Campaign) -> dict[str, Entry]:
    entries = entries_of(Character)
    kits = [rule.kit for rule in campaign.rules.skills.values() if rule.kit]
    entries["tools"].offer([*kits, *campaign.tools])
    entries["shift"].hint = str(campaign.shift_of())
    return entries


def new_character(app: "TrackerApp", then: Callable[[Character], object]) -> None:
    campaign = app.campaign
    skill_keys = {*fields.editable(D100Skill), *fields.editable(D20Skill)}

    def rows(values: Values) -> Iterable[Entry]:
        name, *rest = (entries := sheet_entries(campaign)).values()
        rule = campaign.rules.skills.get(values["skill"])
        entries["tools"].hint = rule.kit if rule else ""
        skill = Entry(
            "skill",
            "Their main skill. Add more on the Skills screen.",
            skill_options(campaign) | {NO_SKILL: ""},
        )
        return [name, skill, *skill_entries(campaign, values["skill"]).values(), *rest]

    def save(do: Doer, values: Values) -> Report[Character]:
        numbers = {key: text for key, text in values.items() if key in skill_keys}
        sheet = {key: text for key, text in values.items() if key in fields.editable(Character)}
        skills = {} if values["skill"] in ("", NO_SKILL) else {values["skill"]: numbers}
        return do(edits.add_character, sheet, skills)

    latest_first = [name for each in reversed(campaign.crew()) for name in each.skills]
    usual, *_ = *latest_first, *campaign.rules.skills
    app.open(
        Form("New character", rows, save, {"skill": usual}, then=lambda report: then(report.value))
    )


def edit_character(app: "TrackerApp", character: Character, start: str = "") -> None:
    entries = sheet_entries(app.campaign).values()
    edit_record(
        app, character.name, lambda now: now.characters, entries, edits.edit_character, start
    )


def take_leave(
    app: "TrackerApp", character: Character, verb: str, action: Action[Any, None]
) -> None:
    """Retire or remove someone. If they have jobs, ask what becomes of those."""
    name = character.name
    jobs = [job.label for job in app.campaign.jobs_of(name)]
    if not jobs:
        app.act(action, name)
        return
    others = {each.name: "takes them over" for each in app.campaign.crew() if each is not character}
    entry = Entry("who", "", {CANCEL: "nothing is refunded"} | others, label="Their jobs")

    def save(do: Doer, values: Values) -> Report[None]:
        cancel = values["who"] == CANCEL
        return do(action, name, "" if cancel else values["who"], cancel_jobs=cancel)

    named = [*jobs[:MOST_JOBS_NAMED], "more"] if len(jobs) > MOST_JOBS_NAMED else jobs
    intro = [f"{name} still has {listed(named, 'and')}."]
    app.open(
        Form(
            f"{verb} {name}",
            [entry],
            save,
            {"who": CANCEL},
            intro=intro,
            preview=what_it_logs,
            preview_rows=5,
            verb=verb,
        )
    )
