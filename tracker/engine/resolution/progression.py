"""How skills grow: points, formal training, Specialities and Specifics.

Each step gives a new skill or refuses, so a screen can show it before it is taken.
"""

from dataclasses import replace

from tracker.engine.clock import scale_down
from tracker.engine.errors import Refusal
from tracker.engine.events import Change
from tracker.engine.game import GameState
from tracker.engine.model import Character, D20Skill, D100Skill, Job, Skill, Trace
from tracker.engine.names import match, pick, title
from tracker.engine.resolution import d100
from tracker.engine.ruleset.rules import D100Rules, Task


def as_d100(skill: Skill) -> D100Skill:
    if isinstance(skill, D20Skill):
        raise Refusal("a d20 skill has no cap, Specialities or Specifics. Raise its bonus instead.")
    return skill


def highest(skill: D100Skill) -> int:
    """The Rating that the self-taught cap bears on first."""
    return max((skill.rating, *skill.specialities.values()))


def room(rules: D100Rules, skill: Skill, focus: str) -> int | None:
    """The points left under the self-taught cap; None where there is no cap."""
    if isinstance(skill, D20Skill) or skill.trained:
        return None
    if speciality := match(focus, skill.specialities):
        return max(0, rules.self_taught_cap - skill.specialities[speciality])
    return rules.self_taught_cap - sum(d100.own_terms(rules, "", skill, focus).values())


def with_points(skill: Skill, points: int, focus: str = "") -> Skill:
    if isinstance(skill, D20Skill):
        return replace(skill, bonus=skill.bonus + points)

    def plus(numbers: dict[str, int], name: str) -> dict[str, int]:
        return numbers | {name: max(0, numbers[name] + points)}

    if name := match(focus, skill.specialities):
        return replace(skill, specialities=plus(skill.specialities, name))
    if name := match(focus, skill.specifics):
        return replace(skill, specifics=plus(skill.specifics, name))
    return replace(skill, rating=max(0, skill.rating + points))


def raised(
    rules: D100Rules, skill: Skill, points: int, focus: str = "", *, ranks: bool = False
) -> Skill:
    if focus:
        focused = as_d100(skill)
        pick("Speciality or Specific", focus, [*focused.specialities, *focused.specifics], "focus")
    if (left := room(rules, skill, focus)) is not None and points > left:
        cap = f"{points} would pass the self-taught cap of {rules.self_taught_cap}"
        raise Refusal(f"{cap}. There is room for {left}; formal training lifts the cap.", "points")
    if ranks:
        if not isinstance(skill, D20Skill):
            raise Refusal("a d100 skill has no ranks.", "ranks")
        skill = replace(skill, ranks=skill.ranks + points)
    return with_points(skill, points, focus)


def trained(skill: Skill) -> Skill:
    if as_d100(skill).trained:
        raise Refusal("they are already formally trained.")
    return replace(as_d100(skill), trained=True)


def specialised(rules: D100Rules, skill: Skill, focus: str) -> Skill:
    skill = as_d100(skill)
    if skill.rating < rules.speciality_needs:
        raise Refusal(
            f"a Speciality needs a base Rating of {rules.speciality_needs}, not {skill.rating}."
        )
    if taken := match(focus, skill.specialities):
        raise Refusal(f"{taken} is already a Speciality. Raise it instead.", "focus")
    specialities = skill.specialities | {focus: rules.speciality_starts}
    return replace(skill, rating=skill.rating - rules.speciality_costs, specialities=specialities)


def converted(rules: D100Rules, skill: Skill, focus: str, points: int) -> Skill:
    skill = as_d100(skill)
    if points > skill.rating:
        raise Refusal(f"{points} is more than the base Rating of {skill.rating}.", "points")
    name = match(focus, skill.specifics) or focus
    gained = skill.specifics.get(name, 0) + scale_down(points, rules.specific_rate)
    return replace(skill, rating=skill.rating - points, specifics=skill.specifics | {name: gained})


def figures(name: str, skill: Skill | None) -> dict[str, str]:
    """A skill's numbers, by their labels."""
    if skill is None:
        return {}
    if isinstance(skill, D20Skill):
        return {title(name): f"{skill.bonus:+}", f"{title(name)} ranks": str(skill.ranks)}
    return {
        title(name): str(skill.rating),
        f"{title(name)} training": "formal" if skill.trained else "self-taught",
        **{f"Speciality {focus}": str(rating) for focus, rating in skill.specialities.items()},
        **{f"Specific {focus}": f"{points:+}" for focus, points in skill.specifics.items()},
    }


def skill_changes(name: str, old: Skill | None, new: Skill | None) -> tuple[Change, ...]:
    before, after = figures(name, old), figures(name, new)
    changes = (Change(what, before.get(what, ""), after.get(what, "")) for what in before | after)
    return tuple(change for change in changes if change.before != change.after)


def next_step(rules: D100Rules, skill: Skill) -> str:
    if isinstance(skill, D20Skill):
        return (
            f"can craft up to level {skill.ranks}" if skill.ranks else "ranks would allow crafting"
        )
    if can_specialise(rules, skill):
        return "can take a Speciality"
    if at_cap(rules, skill):
        return "at the cap: needs training"
    if not skill.trained:
        return f"{rules.self_taught_cap - skill.rating} to the self-taught cap"
    return f"{rules.speciality_needs - skill.rating} to a Speciality"


def at_cap(rules: D100Rules, skill: Skill) -> bool:
    return room(rules, skill, "") == 0


def can_specialise(rules: D100Rules, skill: Skill) -> bool:
    return isinstance(skill, D100Skill) and skill.rating >= rules.speciality_needs


def change_skill(
    game: GameState,
    character: Character,
    name: str,
    new: Skill | None,
    job: Job | None = None,
    text: str = "",
) -> None:
    """The one way in which a skill changes, so that none is missing from the log."""
    old = character.skills.get(name)
    if new is None:
        character.skills = {key: each for key, each in character.skills.items() if key != name}
    else:
        character.skills = character.skills | {name: new}
    if not game.logging:
        return
    # Study that gains nothing is logged too, with the points that it lost.
    if (changes := skill_changes(name, old, new)) or (job and text):
        details = {"about": "character", "who": character.name, "changes": changes, "text": text}
        game.record("skill", job, **details, by_gm=not job)


def learn(game: GameState, job: Job, task: Task) -> None:
    """What a finished study, training or research job gives."""
    worker = game.campaign.characters[job.who]
    if task.does == "research" and job.item in worker.stalled:
        job.trace = Trace(unstalled=True)
        worker.stalled = tuple(name for name in worker.stalled if name != job.item)
    if task.does not in ("study", "training") or not job.skill:
        return
    rules, skill = game.campaign.rules.d100, worker.skills[job.skill]
    trains = task.does == "training" and room(rules, skill, "") is not None
    skill = trained(skill) if trains else skill
    left = room(rules, skill, job.focus)
    points = job.points if left is None else min(job.points, left)
    text = ""
    if lost := job.points - points:
        text = f"{lost} of {job.points} points lost to the cap of {rules.self_taught_cap}"
    job.trace = Trace(points=points, trained=trains)
    change_skill(game, worker, job.skill, with_points(skill, points, job.focus), job, text)


def unlearn(game: GameState, job: Job, trace: Trace) -> None:
    """Take back what `learn` gave. Training stays if a Rating has since passed the cap."""
    worker = game.campaign.characters[job.who]
    if trace.unstalled and job.item not in worker.stalled:
        worker.stalled += (job.item,)
    if not (trace.points or trace.trained):
        return
    skill = with_points(worker.skills[job.skill], -trace.points, job.focus)
    if trace.trained and isinstance(skill, D100Skill):
        skill = replace(skill, trained=highest(skill) > game.campaign.rules.d100.self_taught_cap)
    change_skill(game, worker, job.skill, skill, job)
