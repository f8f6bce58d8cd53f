"""Logs a new character, item or job, with all in which it differs from a blank one."""

from tracker.engine.events import differences
from tracker.engine.game import GameState
from tracker.engine.model import Character, Item, Job
from tracker.engine.resolution.progression import skill_changes


def log_new_character(game: GameState, character: Character, text: str = "") -> None:
    changes = differences(Character(character.name), character, game.campaign.units)
    for name, skill in character.skills.items():
        changes += skill_changes(name, None, skill)
    game.record(
        "added", about="character", who=character.name, changes=changes, text=text, by_gm=True
    )


def log_new_item(game: GameState, item: Item, text: str = "") -> None:
    blank = Item(item.name, hp=item.max_hp).fill_in(game.campaign.rules)
    changes = differences(blank, item, game.campaign.units)
    game.record("added", about="item", item=item.name, changes=changes, text=text, by_gm=True)


def log_new_job(game: GameState, job: Job, text: str = "") -> None:
    changes = differences(Job(job.name, "", ""), job, game.campaign.units)
    game.record("added", job, changes=changes, text=text, by_gm=True)
