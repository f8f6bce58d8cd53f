"""A campaign as the JSON that scripts rely on."""

from typing import Any

from tracker.engine import fields
from tracker.engine.events import Event
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, Fault, Item, Job
from tracker.engine.reports import explain, outlook
from tracker.engine.resolution import work

Json = dict[str, Any]


def decisions_json(campaign: Campaign) -> list[Json]:
    return [
        {
            "job": job.name,
            "number": job.number,
            "decision": job.asking,
            "options": list(work.options(job)),
        }
        for job in campaign.jobs.values()
        if job.asking
    ]


def character_json(character: Character, doing: str) -> Json:
    return {
        "name": character.name,
        "doing": doing,
        "retired": character.retired,
        "tools": character.tools,
        "skills": {name: vars(skill) for name, skill in character.skills.items()},
    }


def faults_json(faults: tuple[Fault, ...]) -> list[Json]:
    return [{"hidden": fault.hidden, "what": fault.what, "job": fault.job} for fault in faults]


def item_json(campaign: Campaign, item: Item) -> Json:
    return {
        **{
            name: getattr(item, name)
            for name in ("name", "kind", "hp", "max_hp", "value", "level", "size")
        },
        "state": item.state(campaign.rules),
        "quality": item.quality,
        "conditions": item.conditions,
        "modifications": item.modifications,
        "notice_dc": item.notice_dc,
        "crafted_by": item.crafted_by or None,
        "faults": faults_json(item.faults),
    }


def job_json(game: GameState, job: Job) -> Json:
    standing = outlook.standing(game, job)
    return {
        **{name: getattr(job, name) for name in ("number", "name", "who", "task")},
        "item": job.item or None,
        "state": standing.state,
        "reason": standing.reason or None,
        "result": job.result or None,
        "effects": job.effects,
        "worked_s": job.worked,
        "ended_s": job.ended,
        "spent": job.spent,
        "quality": job.quality,
        "faults": faults_json(job.faults),
    }


def event_json(event: Event) -> Json:
    return {
        "line": event.number,
        "at_s": event.at,
        "summary": explain.line(event),
        **fields.write(event),
    }


def status_json(campaign: Campaign, revision: int) -> Json:
    game, doing = GameState(campaign), outlook.activities(campaign)
    return {
        "name": campaign.name,
        "revision": revision,
        "now_s": campaign.clock,
        "credits": campaign.credits,
        "tools": campaign.tools,
        "decisions": decisions_json(campaign),
        "reminders": [{"at_s": each.at, "text": each.text} for each in campaign.reminders],
        "characters": [
            character_json(each, doing[name]) for name, each in campaign.characters.items()
        ],
        "items": [item_json(campaign, item) for item in campaign.items.values()],
        "jobs": [job_json(game, job) for job in campaign.jobs.values()],
    }
