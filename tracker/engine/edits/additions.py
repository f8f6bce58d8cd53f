"""Adds a file's characters, items and jobs to a campaign that exists."""

from tracker.engine import fields
from tracker.engine.document import RECORDS, SECTIONS, Tables, sections_of, take_in
from tracker.engine.errors import Problems
from tracker.engine.events import differences
from tracker.engine.model import Character, Item, Job
from tracker.engine.play import Play
from tracker.engine.resolution.progression import skill_changes


def add_file(play: Play, document: Tables, source: str) -> dict[str, int]:
    """Gives how many of each were added."""
    campaign, problems = play.campaign, Problems()
    tables, units = sections_of(document, SECTIONS, problems), campaign.units
    for name in tables:
        if name in SECTIONS and name not in ("format", *RECORDS):
            problems.add("only characters, items and jobs can be added. Take this table out.", name)
    old = len(campaign.characters), len(campaign.items), campaign.next_job
    take_in(play, tables, problems, adding=True)
    characters = list(campaign.characters.values())[old[0] :]
    items = list(campaign.items.values())[old[1] :]
    jobs = [campaign.jobs[number] for number in range(old[2], campaign.next_job)]
    text = f"from {source[: fields.LONGEST_NAME]}"
    for character in characters:
        changes = differences(Character(character.name), character, units)
        for name, skill in character.skills.items():
            changes += skill_changes(name, None, skill)
        play.record(
            "added", about="character", who=character.name, changes=changes, text=text, by_gm=True
        )
    for item in items:
        changes = differences(Item(item.name, hp=item.max_hp, max_hp=item.max_hp), item, units)
        play.record("added", about="item", item=item.name, changes=changes, text=text, by_gm=True)
    for job in jobs:
        changes = differences(Job(job.name, "", ""), job, units)
        play.record("added", job, changes=changes, text=text, by_gm=True)
    return {"character": len(characters), "item": len(items), "job": len(jobs)}
