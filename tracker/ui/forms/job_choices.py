"""The worker, task and skill that a job form's values choose, and the values that it fills in."""

from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from tracker.engine.forecasting import suggestions
from tracker.engine.model import Campaign, Character, D100Skill, Item, Order, Skill
from tracker.engine.repairs import assumed_values
from tracker.engine.resolution.tasks import Task, task_for
from tracker.engine.rules.schema import PLAIN_CHECK, TaskRule
from tracker.engine.validation import orders
from tracker.engine.values.fields import changed, show
from tracker.engine.values.names import fold, named_like
from tracker.ui.dialogs.fields import Values
from tracker.ui.dialogs.state import FormState

Record = TypeVar("Record", Character, Item)


def named(records: Mapping[int, Record], name: str) -> Record | None:
    return next((each for each in records.values() if fold(each.name) == fold(name)), None)


def focus_options(skill: Skill | None) -> Values:
    if not isinstance(skill, D100Skill):
        return {}
    found = {name: f"Speciality {rating}" for name, rating in skill.specialities.items()}
    return found | {n: f"Specific +{p}" for n, p in skill.specifics.items() if n not in found}


def rule_of(campaign: Campaign, worker: Character, name: str) -> TaskRule:
    tasks_of = campaign.rules.tasks_of
    return next(tasks_of[skill][name] for skill in (*worker.skills, "") if name in tasks_of[skill])


def success_rank(skill: Skill) -> int:
    """A score by which Ratings and bonuses compare: the percent chance against a DC of 15."""
    return skill.score if skill.sides == 100 else 5 * (skill.score + 6)


@dataclass(frozen=True)
class JobChoices:
    """What the values of a job form stand for. With `at_once`, it is a check at the table."""

    campaign: Campaign
    values: Values
    original: Values
    at_once: bool = False

    def choose(self, **values: str) -> "JobChoices":
        return replace(self, values=self.values | values)

    def value(self, name: str) -> str:
        return self.values.get(name, "")

    @cached_property
    def crew(self) -> list[Character]:
        return [each for each in self.campaign.crew() if each.skills or not self.at_once]

    @cached_property
    def best_at(self) -> dict[str, Character]:
        """The best character at each skill that can be typed in place of a worker or a task.

        Only a check at the table has any.
        """
        if not self.at_once:
            return {}
        best = {}
        for name in dict.fromkeys(name for each in self.crew for name in each.skills):
            able = [each for each in self.crew if name in each.skills]
            able = [each for each in able if not each.is_npc] or able
            ranks = [success_rank(each.skills[name]) for each in able]
            best[name] = able[ranks.index(max(ranks))]
        return best

    @cached_property
    def worker(self) -> Character | None:
        who = self.value("who")
        return named(self.campaign.characters, who) or self.best_at.get(who)

    @cached_property
    def item(self) -> Item | None:
        return named(self.campaign.items, self.value("item"))

    @cached_property
    def tasks(self) -> Values:
        """The worker's tasks, each with what it is about."""
        if self.worker is None:
            return {}
        names = orders.tasks_for(self.campaign.rules, self.worker)
        rules = {name: rule_of(self.campaign, self.worker, name) for name in names}
        return {name: rule.about for name, rule in rules.items() if rule.sides or not self.at_once}

    @property
    def task_options(self) -> Values:
        """The worker's tasks, and then the skills that stand for a plain check, theirs first."""
        own = self.worker.skills if self.worker else {}
        skills = sorted(self.best_at, key=lambda name: name not in own)
        return self.tasks | {name: "A plain check" for name in skills if name not in self.tasks}

    @property
    def checked_skill(self) -> str:
        """The skill that was typed as the task, or "" if the task is not a skill."""
        name = self.value("task")
        return name if name in self.best_at and name not in self.tasks else ""

    @property
    def task_name(self) -> str:
        return PLAIN_CHECK if self.checked_skill else self.value("task")

    @cached_property
    def skills(self) -> list[str]:
        """The worker's skills that can do the task, the usual one first; [""] if it needs none."""
        rules, worker, task = self.campaign.rules, self.worker, self.task_name
        if worker is None or task not in self.tasks:
            return []
        if self.checked_skill:
            return [self.checked_skill] if self.checked_skill in worker.skills else []
        skills = orders.skills_for(rules, worker, task)
        if rule_of(self.campaign, worker, task).does == "study":
            skills = [*skills, *worker.skills]
        if self.original.get("task") == task and self.original.get("skill") in worker.skills:
            skills = [*skills, self.original["skill"]]
        # Mechanics comes before a skill that is only like it.
        return sorted(skills, key=lambda name: bool(name) and rules.skills[name].like != name)

    @cached_property
    def task(self) -> Task | None:
        if self.worker is None or self.task_name not in self.tasks:
            return None
        # While a skill's name is half typed, the fields stay those of the usual skill.
        skill = self.value("skill")
        if skill not in self.skills:
            skill = next(iter(self.skills), "")
        successes = 1 if self.value("successes") and self.value("routine") != "yes" else 0
        order = Order("", self.worker.id, self.task_name, skill, successes=successes)
        return task_for(self.campaign.rules, order)

    @property
    def is_routine(self) -> bool:
        return self.task is not None and self.task.may_be_routine and self.value("routine") == "yes"

    @property
    def assumed(self) -> Values:
        """The time and stock that a new repair takes from its item if those fields are blank."""
        if self.task is None or self.item is None:
            return {}
        order = changed(self.task.order, item=self.item.id, remove=self.value("remove"))
        values = assumed_values(self.campaign, order)
        order = changed(order, **values)
        return {key: show(order, key, self.campaign.context) for key in values}

    @property
    def patients(self) -> list[Character]:
        others = (each for each in self.campaign.crew() if each is not self.worker)
        return [each for each in others if each.is_away(self.campaign.clock)]

    @property
    def focuses(self) -> Values:
        """The Specialities and Specifics of the task's skill, each with its score."""
        if self.worker is None or self.task is None:
            return {}
        return focus_options(self.worker.skills.get(self.task.order.skill))

    @property
    def focuses_like_the_item(self) -> list[str]:
        if self.task is None or self.task.teaches:
            return []
        return [name for name in self.focuses if named_like(name, self.value("item"))]


def filled_in(choices: JobChoices, state: FormState, idle: Container[int]) -> JobChoices:
    """The choices with all that the GM has not given filled in, and all that no longer fits reset.

    `idle` has the ids of the characters who have nothing to do.
    """
    choices = choices.choose(who=who_for(choices, state, idle))
    if choices.worker is None:
        return choices
    choices = choices.choose(task=task_name_for(choices, state))
    if choices.task_name not in choices.tasks:
        return choices
    skill = choices.value("skill") if state.is_given("skill") else ""
    choices = choices.choose(skill=kept_among(state, "skill", skill, choices.skills))
    if choices.task is None:
        return choices
    return choices.choose(**details_for(choices, choices.task, state))


def who_for(choices: JobChoices, state: FormState, idle: Container[int]) -> str:
    who = choices.value("who")
    if state.at == "who" and state.fields:
        return who
    follows_the_skill = choices.at_once and not state.is_given("who")
    if who and not follows_the_skill:
        return who
    worker = checker(choices) if choices.at_once else likely_worker(choices, idle)
    return worker.name if worker else ""


def checker(choices: JobChoices) -> Character | None:
    """Who probably rolls at the table: the best at a typed skill, or someone with a d20 skill."""
    if best := choices.best_at.get(choices.value("task")):
        return best

    def lacks_a_d20(each: Character) -> bool:
        return not any(skill.sides == 20 for skill in each.skills.values())

    return min(choices.crew, key=lacks_a_d20, default=None)


def likely_worker(choices: JobChoices, idle: Container[int]) -> Character | None:
    """The best worker for the task or item, or else someone idle."""
    campaign = choices.campaign
    task = choices.value("task") or ("repair" if choices.item else "")
    if task and (who := suggestions.worker_for(campaign, task, choices.item)):
        return campaign.characters[who]

    def unfit(each: Character) -> tuple[bool, bool, bool]:
        able = not task or task in orders.tasks_for(campaign.rules, each)
        return each.is_npc, not able, each.id not in idle

    return min(choices.crew, key=unfit, default=None)


def task_name_for(choices: JobChoices, state: FormState) -> str:
    usual = "repair" if "repair" in choices.tasks else ""
    if choices.value("who") in choices.best_at:
        usual = choices.value("who")
    task = choices.value("task") if state.is_given("task") else ""
    return kept_among(state, "task", task, choices.task_options, usual)


def details_for(choices: JobChoices, task: Task, state: FormState) -> Values:
    """The grade, patient, focus and DC that follow from the task."""
    found = {"grade": kept_among(state, "grade", choices.value("grade"), task.rule.grades)}
    usual = {"focus": next(iter(choices.focuses_like_the_item), "")}
    worker = choices.campaign.name_of(task.order.who)
    if "patient" in task.options() and choices.value("patient") in ("", worker):
        usual["patient"] = next((each.name for each in choices.patients), "")
    if choices.at_once:
        usual["dc"] = "" if task.rule.grades else str(choices.campaign.rules.chat.dc)
    return found | {name: text for name, text in usual.items() if not state.is_given(name)}


def kept_among(
    state: FormState, name: str, value: str, options: Collection[str], usual: str = ""
) -> str:
    """A field's value, or else `usual` or its first option if the value is no longer an option."""
    before = state.fields.get(name)
    being_typed = state.at == name and bool(state.fields) and name in state.typed
    # What was never an option stays, to be refused in the GM's own words.
    mistyped = value and before and value not in before.options
    if value in options or being_typed or mistyped:
        return value
    return usual or next(iter(options), "")
