"""How skills grow: experience, points, formal training, Specialities and Specifics.

Each step gives a new skill or refuses, so a screen can show it before it is taken.
"""

from tracker.engine.english import counted
from tracker.engine.errors import Refusal
from tracker.engine.model import D20Skill, D100Skill, Skill
from tracker.engine.resolution import d100
from tracker.engine.rules.schema import D100Rules, Rules
from tracker.engine.values.clock import scale_down, scale_up
from tracker.engine.values.fields import Change, changed
from tracker.engine.values.names import match, pick, title

PARTS = ("bonus", "rating", "specialities", "specifics")


def as_d100(skill: Skill, wanted: str = "cap, Specialities or Specifics") -> D100Skill:
    """The skill, or a refusal that says what a d20 skill lacks."""
    if isinstance(skill, D20Skill):
        raise Refusal(f"a d20 skill has no {wanted}. Raise its bonus instead.")
    return skill


def highest(skill: D100Skill) -> int:
    """The highest of a skill's base Rating and its Specialities."""
    return max((skill.rating, *skill.specialities.values()))


def room(rules: D100Rules, skill: Skill, focus: str) -> int | None:
    """The points left under the self-taught cap; None where there is no cap."""
    if isinstance(skill, D20Skill) or skill.trained:
        return None
    if speciality := match(focus, skill.specialities):
        return max(0, rules.self_taught_cap - skill.specialities[speciality])
    return rules.self_taught_cap - sum(d100.own_terms(rules, "", skill, focus).values())


def part_for(skill: Skill, focus: str) -> tuple[str, str]:
    """Which of a skill's numbers takes the points for a focus, and that focus as it is spelt."""
    if match(focus, skill.focuses):
        for part in ("specialities", "specifics"):
            if name := match(focus, getattr(skill, part)):
                return part, name
    return skill.score_key, ""


def number_for(skill: Skill, focus: str) -> int:
    """The number that points for a focus would raise."""
    part, name = part_for(skill, focus)
    return int(getattr(skill, part)[name] if name else getattr(skill, part))


def room_under(teacher: Skill | None, skill: Skill, focus: str) -> int:
    """The points that would bring a student level with their teacher's base score."""
    on_top = skill.score if part_for(skill, focus)[0] == "specifics" else 0
    return max(0, teacher.score - number_for(skill, focus) - on_top) if teacher else 0


def cost_of(rules: Rules, skill: D100Skill, focus: str = "", points: int = 1) -> int:
    """The experience that so many points cost.

    Each point is priced by the number that it raises.
    """
    now = number_for(skill, focus)
    return sum(max(1, scale_up(n, rules.experience.cost)) for n in range(now, now + points))


def affordable(rules: Rules, skill: Skill) -> list[str]:
    """The focuses in which the skill's experience would buy a point now, with "" for the base."""
    if isinstance(skill, D20Skill):
        return []
    return [
        focus
        for focus in dict.fromkeys(("", *skill.specialities, *skill.specifics))
        if cost_of(rules, skill, focus) <= skill.xp and room(rules.d100, skill, focus) != 0
    ]


def bought(rules: Rules, skill: Skill, points: int, focus: str = "") -> D100Skill:
    skill = as_d100(skill, "experience")
    higher = raised(rules.d100, skill, points, focus)
    cost = cost_of(rules, skill, focus, points)
    if cost > skill.xp:
        what = f"{counted(points, 'point')} would cost {cost:,} experience"
        raise Refusal(f"{what}, and they have {skill.xp:,}.", "points")
    return changed(as_d100(higher), xp=skill.xp - cost)


def with_points(
    rules: D100Rules, skill: Skill, part: str, focus: str, points: int
) -> tuple[Skill, int]:
    """The skill with points added, and how many it took. A Rating stays between 0 and its cap."""
    held = getattr(skill, part, None)
    if held is None or (focus and focus not in held):
        return skill, 0
    before = held[focus] if focus else held
    after = before + points
    if part != "bonus":
        if skill.is_self_taught and part != "specifics":
            after = min(after, rules.self_taught_cap)
        after = max(0, after)
    value = held | {focus: after} if focus else after
    return changed(skill, **{part: value}), after - before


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
        skill = changed(skill, ranks=skill.ranks + points)
    return with_points(rules, skill, *part_for(skill, focus), points)[0]


def trained(skill: Skill) -> Skill:
    if as_d100(skill).trained:
        raise Refusal("they are already formally trained.")
    return changed(as_d100(skill), trained=True)


def specialised(rules: D100Rules, skill: Skill, focus: str) -> Skill:
    skill = as_d100(skill)
    if skill.rating < rules.speciality_needs:
        raise Refusal(
            f"a Speciality needs a base Rating of {rules.speciality_needs}, not {skill.rating}."
        )
    if taken := match(focus, skill.specialities):
        raise Refusal(f"{taken} is already a Speciality. Raise it instead.", "focus")
    specialities = skill.specialities | {focus: rules.speciality_starts}
    return changed(skill, rating=skill.rating - rules.speciality_costs, specialities=specialities)


def converted(rules: D100Rules, skill: Skill, focus: str, points: int) -> Skill:
    skill = as_d100(skill)
    if points > skill.rating:
        raise Refusal(f"{points} is more than the base Rating of {skill.rating}.", "points")
    name = match(focus, skill.specifics) or focus
    gained = skill.specifics.get(name, 0) + scale_down(points, rules.specific_rate)
    return changed(skill, rating=skill.rating - points, specifics=skill.specifics | {name: gained})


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


def skill_changes(
    name: str, old: Skill | None, new: Skill | None, *, plain: bool = False
) -> tuple[Change, ...]:
    before, after = figures(name, old), figures(name, new)
    unused = (f"{title(name)} training", f"{title(name)} ranks") if plain else ()
    labels = (what for what in before | after if what not in unused)
    if old is None and isinstance(new, D100Skill) and new.trained:
        del after[f"{title(name)} training"]
    changes = (Change(what, before.get(what, ""), after.get(what, "")) for what in labels)
    return tuple(change for change in changes if change.before != change.after)


def lesson_for(skill: Skill) -> str:
    """The task that takes a skill further: training if it is self-taught, and else study."""
    return "training" if skill.is_self_taught else "study"


def at_cap(rules: D100Rules, skill: Skill) -> bool:
    return room(rules, skill, "") == 0


def can_specialise(rules: D100Rules, skill: Skill) -> bool:
    return isinstance(skill, D100Skill) and skill.rating >= rules.speciality_needs
