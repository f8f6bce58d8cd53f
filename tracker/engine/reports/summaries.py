"""Jobs, characters and items in the few words that a screen's row and a command share."""

from tracker.engine.clock import MINUTE, duration
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, D20Skill, Item, Job, Skill, Stretch
from tracker.engine.names import spoken, title
from tracker.engine.reports import explain, outlook

BAR_CELLS = 6


def bar(share: float, cells: int = BAR_CELLS) -> str:
    filled = min(cells, int(share * cells))
    return "■" * filled + "·" * (cells - filled)


def progress(game: GameState, job: Job) -> str:
    """How far along a job is, or why it isn't running."""
    if not job.is_open:
        return (job.result or job.state) + (f" ({', '.join(job.effects)})" if job.effects else "")
    standing = outlook.standing(game, job)
    if standing.state != "working":
        return ("! " if standing.state == "waiting" else "") + (standing.reason or standing.state)
    item = game.campaign.items.get(job.item)
    if job.repeat and item and game.campaign.task_of(job).does == "mend" and not job.remove:
        return f"{item.hp}/{item.max_hp} HP"
    if job.stretch is None:
        return "next roll due"
    share = min(1, job.stretch.done / (job.stretch.length or 1))
    return f"{bar(share)} {int(share * 100)}%"


def due(job: Job, future: Campaign, campaign: Campaign) -> str:
    ended = future.jobs.get(job.number, job).ended
    # To the minute, so that it fits a column. The log has the seconds.
    return "" if ended is None else campaign.units.moment(-(-ended // MINUTE) * MINUTE)


def job_heading(job: Job) -> str:
    what = " ".join(filter(None, (title(job.skill), spoken(job.task))))
    grade = f" ({spoken(job.grade)})" if job.grade not in ("", "standard") else ""
    return f"{job.who} · {what}{grade}" + (f" · {job.item}" if job.item else "")


def job_facts(game: GameState, job: Job) -> list[str]:
    """All about a job but its log."""
    flags = [
        spoken(flag) for flag in ("overtime", "repeat", "pinned", "secret") if getattr(job, flag)
    ]
    flags += [f"after {', '.join(f'#{link}' for link in job.after)}"] if job.after else []
    flags += [f"budget {job.budget:,} cr"] if job.budget is not None else []
    flags += [f"dice typed ahead: {', '.join(map(str, job.rolls))}"] if job.rolls else []
    lines = [" · ".join((job_heading(job), *flags))]
    if job.is_open:
        lines += outlook.arithmetic(game, job)
        standing, stretch = outlook.standing(game, job), job.stretch
        if standing.reason:
            label = "Blocked: " if standing.block else ""
            lines.append(explain.sentence(label + standing.reason))
        lines += [pending(stretch)] if stretch and stretch.options else []
    else:
        lines.append(
            f"{progress(game, job)} · {duration(job.worked)} worked · {job.spent:,} cr spent"
        )
    lines += [f"Quality {job.quality}"] if job.quality != 1 else []
    return [*lines, *(f"Fault {i}: {fault}" for i, fault in enumerate(job.faults, 1)), *notes(job)]


def pending(stretch: Stretch) -> str:
    """The roll that a stretch runs under, and what it will lead to."""
    if len(stretch.options) > 1:
        return explain.sentence(explain.roll_text(stretch.rolls[0]))
    (outcome,) = stretch.options.values()
    rolled = [
        f"{explain.SOURCES[r.source].format(r.die)}, {spoken(r.band)}"
        for r in stretch.rolls
        if r.band
    ]
    ahead = f"in {duration(stretch.left)} of work: {explain.outcome_text(outcome)}"
    return explain.sentence("; ".join((*rolled, ahead)))


def notes(record: Character | Item | Job) -> list[str]:
    return [
        f"{label}: {text}"
        for label, text in (("Note", record.note), ("GM note", record.gm_note))
        if text
    ]


def skill_in_brief(name: str, skill: Skill) -> str:
    return f"{title(name)} {f'{skill.bonus:+}' if isinstance(skill, D20Skill) else skill.rating}"


def skill_text(name: str, skill: Skill) -> str:
    if isinstance(skill, D20Skill):
        return skill_in_brief(name, skill) + (f" ({skill.ranks} ranks)" if skill.ranks else "")
    more = [] if skill.trained else ["self-taught"]
    more += [f"{focus} {rating}" for focus, rating in skill.specialities.items()]
    more += [f"{focus} {points:+}" for focus, points in skill.specifics.items()]
    return skill_in_brief(name, skill) + (f" ({', '.join(more)})" if more else "")


def skills_in_brief(character: Character) -> str:
    return ", ".join(skill_in_brief(name, skill) for name, skill in character.skills.items())


def skills_text(character: Character) -> str:
    return ", ".join(skill_text(name, skill) for name, skill in character.skills.items())


def character_facts(campaign: Campaign, character: Character) -> list[str]:
    shift = campaign.shift_of(character)
    about = [f"played by {character.player}"] if character.player else []
    about += [f"Tech-Level {character.tech_level}"] if character.tech_level is not None else []
    about += [f"education {character.education:+}"] if character.education else []
    about += [
        f"shift {shift}",
        *filter(None, [outlook.absence(campaign, character), "secret" * character.secret]),
    ]
    return [
        " · ".join(about),
        f"Skills: {skills_text(character) or 'none'}",
        f"Tools: {', '.join(character.tools) or 'none'}",
        *(f"Needs research on {item}" for item in character.stalled),
        *notes(character),
    ]


def faults_text(item: Item) -> str:
    hidden = sum(fault.hidden for fault in item.faults)
    counts = ((len(item.faults) - hidden, "known"), (hidden, "hidden"))
    return ", ".join(f"{count} {word}" for count, word in counts if count)


def item_facts(item: Item) -> list[str]:
    about = [item.kind, item.size, f"level {item.level}", f"quality {item.quality}"]
    about += ["no value" if item.value is None else f"worth {item.value:,} cr"]
    about += [f"Tech-Level {item.tech_level}"] if item.tech_level is not None else []
    about += [f"made by {item.crafted_by}"] if item.crafted_by else []
    about += [f"DC {item.notice_dc} to notice"] if item.notice_dc is not None else []
    lists = (("Conditions", item.conditions), ("Modifications", item.modifications))
    return [
        " · ".join(about + ["secret"] * item.secret),
        *(f"{label}: {', '.join(values)}" for label, values in lists if values),
        *(f"Fault {number}: {fault}" for number, fault in enumerate(item.faults, 1)),
        *notes(item),
    ]
