"""Logs a new character, item or job, with all in which it differs from a blank one."""

from tracker.engine.events import differences
from tracker.engine.model import Character, Item, Job
from tracker.engine.play import Play
from tracker.engine.resolution.progression import skill_changes


def log_new_character(play: Play, character: Character, text: str = "") -> None:
    changes = differences(Character(character.name), character, play.campaign.units)
    for name, skill in character.skills.items():
        changes += skill_changes(name, None, skill)
    play.record(
        "added", about="character", who=character.name, changes=changes, text=text, by_gm=True
    )


def log_new_item(play: Play, item: Item, text: str = "") -> None:
    blank = Item(item.name, hp=item.max_hp).fill_in(play.campaign.rules)
    changes = differences(blank, item, play.campaign.units)
    play.record("added", about="item", item=item.name, changes=changes, text=text, by_gm=True)


def log_new_job(play: Play, job: Job, text: str = "") -> None:
    changes = differences(Job(job.name, "", ""), job, play.campaign.units)
    play.record("added", job, changes=changes, text=text, by_gm=True)
