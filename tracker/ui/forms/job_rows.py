"""What each field of a job can complete to."""

from collections.abc import Mapping

from tracker.engine.model import Campaign, Character, D20Skill, D100Skill, Item, Job
from tracker.engine.names import match
from tracker.engine.ruleset.rules import Grade, Task
from tracker.ui.dialogs.entries import Entry, Values


def offer_options(
    entries: Mapping[str, Entry],
    campaign: Campaign,
    others: list[Job],
    worker: Character,
    task: Task,
    values: Values,
) -> None:
    """`others` are the open jobs but the one in the form."""
    skill = worker.skills.get(values["skill"])
    d20_skills = [name for name, each in worker.skills.items() if isinstance(each, D20Skill)]
    entries["item"].offer(item_options(campaign, others, worker, task), closed=not task.creates)
    entries["item"].hint = "named after the job" if task.creates else ""
    entries["design"].offer(design_options(campaign, others))
    entries["remove"].offer(ailments(chosen_item(campaign, values)), closed=False)
    entries["grade"].offer({name: grade_note(grade) for name, grade in task.grades.items()})
    entries["circumstances"].offer({name: f"{by:+}" for name, by in task.circumstances.items()})
    entries["hide"].offer(name for name in d20_skills if name != values["skill"])
    entries["tools"].offer([*worker.tools, *campaign.tools, "none"])
    entries["after"].offer({job.name: f"#{job.number}" for job in others})
    entries["presets"].offer(preset_options(campaign))
    if isinstance(skill, D100Skill):
        entries["focus"].offer([*skill.specialities, *skill.specifics], closed=False)
    if task.does == "mend":
        entries["value"].help = "Parts cost a share of the item's value, and it has none yet."


def needless(entries: Mapping[str, Entry], task: Task, item: Item | None) -> set[str]:
    """The task's fields that leave nothing to choose."""
    found = {name for name in ("skill", "grade") if len(entries[name].options) < 2}
    if task.does == "mend" and (item is None or item.value is not None):
        found.add("value")
    return found


def chosen_item(campaign: Campaign, values: Values) -> Item | None:
    return campaign.items.get(match(values.get("item", ""), campaign.items) or "")


def item_options(campaign: Campaign, jobs: list[Job], worker: Character, task: Task) -> Values:
    options = dict.fromkeys(worker.stalled if task.does == "research" else (), "stalled")
    options |= {name: item.state(campaign.rules) for name, item in campaign.items.items()}
    for job in jobs:
        if campaign.task_of(job).creates:
            options.setdefault(job.item, "to be made")
    return options


def design_options(campaign: Campaign, jobs: list[Job]) -> list[str]:
    drawn = [name for name, item in campaign.items.items() if item.kind == "design"]
    return drawn + [job.item for job in jobs if campaign.task_of(job).does == "design"]


def ailments(item: Item | None) -> list[str]:
    if item is None:
        return []
    return [*item.conditions, "fault"] if item.has_known_fault else [*item.conditions]


def grade_note(grade: Grade) -> str:
    dc = "no check" if grade.dc is None else f"DC {grade.dc}"
    if grade.dc is not None and grade.per_level:
        dc += f" + {grade.per_level:g} x level"
    return ", ".join(filter(None, (grade.example, dc, str(grade.time))))


def preset_options(campaign: Campaign) -> list[str]:
    return [
        f"{name}={option}"
        for name, options in campaign.rules.decisions().items()
        for option in options
    ]
