"""Forms about a character."""

from collections.abc import Callable, Iterable
from typing import Any

from tracker.actions import edits
from tracker.actions.opened import Action, Report
from tracker.engine.english import credits_text, listed
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Character
from tracker.engine.model.characters import SKILL_TYPES
from tracker.engine.values.comma_lists import join
from tracker.engine.values.fields import editable, required
from tracker.engine.values.names import keyword, title
from tracker.text.purse import has_own_purses
from tracker.text.records import debt_texts
from tracker.ui.dialogs.entries import rows_of
from tracker.ui.dialogs.fields import (
    ActionRunner,
    FormField,
    Values,
    fields_of,
    logged_lines,
    main_first,
    without,
)
from tracker.ui.dialogs.form import Form, edit_record
from tracker.ui.dialogs.menus import DetailDialog, MenuAction
from tracker.ui.host import Host

CANCEL = "cancel them"
MOST_NAMED = 6
SCORE_HELP = "55 is a Rating, for a d100. +6 is a bonus, for a d20."


def skill_field(campaign: Campaign, help: str, *held: str) -> FormField:
    """A field that offers the campaign's skills, except those `held`, and takes a new one too."""
    known = {name: f"d{rule.sides}" for name, rule in campaign.rules.skills.items()}
    return FormField("skill", help, without(known, *held), keywords=True)


def further_fields(campaign: Campaign, name: str) -> dict[str, FormField]:
    """The fields of the skill `name` other than its Rating or bonus. A plain skill has none."""
    rule = campaign.rules.skills.get(name)
    if rule is None or rule.is_plain:
        return {}
    kind = SKILL_TYPES[rule.sides]
    return {key: field for key, field in fields_of(kind).items() if key not in required(kind)}


def character_fields(campaign: Campaign) -> dict[str, FormField]:
    fields = fields_of(Character)
    kits = [rule.kit for rule in campaign.rules.skills.values() if rule.kit]
    fields["tools"].offer([*kits, *campaign.tools], closed=False)
    fields["shift"].hint = str(campaign.shift_of())
    fields["dice"].hint = campaign.dice
    return fields


def money_fields(campaign: Campaign) -> list[str]:
    """The money fields to show above More: credits, once any character has their own purse."""
    return ["credits"] if has_own_purses(campaign) else []


def new_character(app: Host, then: Callable[[Character], object]) -> None:
    campaign = app.campaign
    skills = skill_field(campaign, "One of these, or type any other. ↓ adds another.")
    skills.label = "Skills"
    skills.rows = True
    skills.second = lambda _: FormField("number", SCORE_HELP)

    def named(values: Values) -> list[str]:
        return [keyword(name) for name, _ in rows_of(skills, values["skill"])]

    def further(values: Values) -> dict[str, tuple[str, FormField]]:
        """The named skills' further fields by key, each with the first skill that has it."""
        found: dict[str, tuple[str, FormField]] = {}
        for name in named(values):
            for key, field in further_fields(campaign, name).items():
                field.help = f"In {title(name)}. {field.help}"
                found.setdefault(key, (name, field))
        return found

    def rows(values: Values) -> Iterable[FormField]:
        fields = character_fields(campaign)
        rules = campaign.rules.skills
        kits = (rules[name].kit for name in named(values) if name in rules)
        fields["tools"].hint = join(list(dict.fromkeys(filter(None, kits))))
        numbers = {key: field for key, (_, field) in further(values).items()}
        main = ("name", "skill", "ranks", "player", "tools", *money_fields(campaign))
        return main_first({"skill": skills} | numbers | fields, *main)

    def save(run: ActionRunner, values: Values) -> Report[Character]:
        typed = rows_of(skills, values["skill"])
        bare = [name for name, number in typed if name and not number and "=" not in name]
        if bare:
            raise Refusal(
                f"{title(keyword(bare[0]))} has no number. Give one, or clear the row.", "skill"
            )
        scores = edits.read_scores(campaign, values["skill"])
        for key, (name, _) in further(values).items():
            scores[name] = {**scores[name], key: values.get(key, "")}
        sheet = {key: text for key, text in values.items() if key in editable(Character)}
        return run(edits.add_character, sheet, scores)

    usual = {"skill": next(iter(campaign.rules.skills))}
    app.open(Form("New character", rows, save, usual, then=lambda report: then(report.value)))


def edit_character(app: Host, character: Character, start: str = "", new_tool: str = "") -> None:
    main = ("name", "player", "tools", "shift", "away", "away_for", *money_fields(app.campaign))
    fields = main_first(character_fields(app.campaign), *main)
    proposed = {"tools": join([*character.tools, new_tool])} if new_tool else {}
    edit_record(app, character, fields, edits.edit_character, start, proposed)


def first_few(texts: list[str]) -> str:
    if len(texts) > MOST_NAMED:
        texts = [*texts[:MOST_NAMED], "more"]
    return listed(texts, "and")


def fate_of_purse(campaign: Campaign, character: Character) -> list[str]:
    """Sentences on what removing a character does to their credits, debts, schedule and jobs."""
    name, credits = character.name, character.credits
    lines = []
    if credits > 0:
        lines.append(f"{name}'s {credits_text(credits)} will go to the party.")
    elif credits < 0:
        lines.append(
            f"The party will pay the {credits_text(-credits)} that {name}'s purse is in debt."
        )
    if debts := debt_texts(campaign, character.id):
        lines.append(f"Debts will be dropped: {first_few(debts)}.")
    if entries := [each.text for each in campaign.schedule if character.id in each.people]:
        lines.append(f"{first_few(entries)} will be taken off the schedule.")
    if jobs := [job.label for job in campaign.open_jobs() if job.order.purse == character.id]:
        lines.append(f"The party's purse will take the place of theirs in {first_few(jobs)}.")
    return lines


def remove_from_crew(app: Host, character: Character, verb: str, action: Action[Any, None]) -> None:
    """Retire or remove a character. If they have jobs, ask whether to cancel or reassign them."""
    name = character.name
    jobs = [job.label for job in app.campaign.jobs_of(character.id)]
    helped = [job.label for job in app.campaign.jobs_with(character.id) if job.label not in jobs]
    treated = [job.label for job in app.campaign.open_jobs() if job.order.patient == character.id]
    intro = []
    if jobs:
        intro.append(f"{name} still has {first_few(jobs)}.")
    if helped:
        intro.append(f"{first_few(helped)} will go on without {name}.")
    if action is edits.remove_character:
        if treated:
            intro.append(f"{first_few(treated)} will be cancelled.")
        intro += fate_of_purse(app.campaign, character)
    if not intro:
        app.act(action, character.id)
        return
    if not jobs:
        confirm = MenuAction("", verb, "", lambda: app.act(action, character.id))
        app.open(DetailDialog(f"{verb} {name}", intro, [confirm], [character]))
        return

    def rows(_: Values) -> list[FormField]:
        others = {e.name: "takes them over" for e in app.campaign.crew() if e.id != character.id}
        field = FormField("who", "What becomes of them.", label="Their jobs", refers_to="character")
        return [field.offer({CANCEL: "nothing is refunded"} | others)]

    def save(run: ActionRunner, values: Values) -> Report[None]:
        if values["who"] in (CANCEL, ""):
            return run(action, character.id, cancel_jobs=values["who"] == CANCEL)
        return run(action, character.id, app.campaign.character(values["who"], "who").id)

    form = Form(
        f"{verb} {name}",
        rows,
        save,
        {"who": CANCEL},
        intro=intro,
        preview=logged_lines,
        preview_rows=5,
        verb=verb,
        about=[character],
    )
    app.open(form)
