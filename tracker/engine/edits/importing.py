"""Adds a file's characters, items and jobs to a campaign that exists."""

from tracker.engine import fields
from tracker.engine.document import RECORDS, SECTIONS, Tables, sections_of, take_in
from tracker.engine.edits.new_records import log_new_character, log_new_item, log_new_job
from tracker.engine.errors import Problems
from tracker.engine.game import GameState


def add_file(game: GameState, document: Tables, source: str) -> dict[str, int]:
    """Gives how many of each were added."""
    campaign, problems = game.campaign, Problems()
    tables = sections_of(document, SECTIONS, problems)
    for name in tables:
        if name in SECTIONS and name not in ("format", *RECORDS):
            problems.add("only characters, items and jobs can be added. Take this table out.", name)
    old_characters, old_items = set(campaign.characters), set(campaign.items)
    first_job = campaign.next_job
    take_in(game, tables, problems, adding=True)
    characters = [each for each in campaign.characters.values() if each.name not in old_characters]
    items = [each for each in campaign.items.values() if each.name not in old_items]
    jobs = [campaign.jobs[number] for number in range(first_job, campaign.next_job)]
    text = f"from {source[: fields.LONGEST_NAME]}"
    for character in characters:
        log_new_character(game, character, text)
    for item in items:
        log_new_item(game, item, text)
    for job in jobs:
        log_new_job(game, job, text)
    return {"character": len(characters), "item": len(items), "job": len(jobs)}
