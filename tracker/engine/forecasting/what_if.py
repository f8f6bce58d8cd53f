"""A campaign of one worker and one job, to ask for odds where there is no campaign."""

from tracker.engine import fields
from tracker.engine.document import read_document
from tracker.engine.errors import Problem, Refusal
from tracker.engine.fields import Values
from tracker.engine.model import Campaign, Job
from tracker.engine.names import keyword, pick, title
from tracker.engine.resolution import d20

WORKER, ITEM = "the worker", "the item"
ITEM_KEYS = ("hp", "max_hp", "value", "size")
SKILL_KEYS = {100: ("rating",), 20: ("bonus", "ranks")}


def imagined(
    setting: Campaign, skill: str, task: str, values: Values, *, kit: bool = True
) -> tuple[Campaign, Job]:
    """Under the rules of `setting`. `values` has the skill's, the item's and the job's keys."""
    rules, order = setting.rules, dict(values)
    skill = pick("skill", keyword(skill), rules.skills)
    task = pick(f"{title(skill)} task", keyword(task), rules.tasks_of[skill])
    sides, does = rules.skills[skill].sides, rules.tasks_of[skill][task].does
    score = {key: order.pop(key) for key in SKILL_KEYS[sides] if key in order}
    needed = SKILL_KEYS[sides][0]
    if needed not in score or order.keys() & {key for keys in SKILL_KEYS.values() for key in keys}:
        raise Refusal(f"{title(skill)} is a d{sides} skill. Give --{needed}, and no other score.")
    if sides == 20 and does == "make":
        score.setdefault("ranks", order.get("level", rules.items.level))
    items = []
    if order.keys() & {"remove", "hp", "max_hp"} or (does == "mend" and order.keys() & ITEM_KEYS):
        item = {key: order.pop(key) for key in ITEM_KEYS if key in order}
        if does == "mend" and "hp" not in item and "remove" not in order:
            raise Refusal("it is missing. A repair's parts depend on the HP that are left.", "--hp")
        faults = [{"hidden": False}] if order.get("remove") == d20.KNOWN_FAULT else []
        conditions = [order["remove"]] if "remove" in order and not faults else []
        items = [item | {"name": ITEM, "conditions": conditions, "faults": faults}]
        order["item"] = ITEM
    tools = [rules.skills[skill].kit] if kit and rules.skills[skill].kit else []
    head = fields.write(setting)
    document = {
        "campaign": {key: head[key] for key in ("shift", "presets") if key in head},
        "rules": setting.house_rules,
        "characters": [{"name": WORKER, "tools": tools, "skills": {skill: score}}],
        "items": items,
        "jobs": [order | {"name": task, "who": WORKER, "skill": skill, "task": task}],
    }
    try:
        campaign = read_document(document).campaign
    except Refusal as refusal:
        raise Refusal(
            Problem((f"--{place[-1].replace('_', '-')}",), cause)
            for place, cause in refusal.problems
        ) from None
    return campaign, campaign.jobs[1]
