"""A campaign, its records and its log as JSON."""

from tracker.engine import present
from tracker.engine.game import GameState
from tracker.engine.model import Campaign, Character, Fault, Item, Job, JobState, Timed
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.model.events import Event, Request
from tracker.engine.resolution import work
from tracker.engine.resolution.schedule import retired_in
from tracker.engine.values import fields
from tracker.engine.values.amounts import JOB_TIME
from tracker.engine.values.clock import DAY, EVERY
from tracker.engine.values.goods import PARTY
from tracker.text import events, jobs, records
from tracker.text.as_json import Json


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


def character_json(campaign: Campaign, character: Character, doing: str) -> Json:
    return {
        "name": character.name,
        "credits": character.credits,
        "doing": doing,
        "away_s": character.away if character.is_away(campaign.clock) else None,
        "retired": character.retired,
        "dice": campaign.dice_of(character.id),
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
        "group": item.group or None,
        "state": item.state(campaign.rules),
        "quality": item.quality,
        "repair_time": None if item.repair_time is None else JOB_TIME.write(item.repair_time),
        "repair_uses": {campaign.name_of(id): count for id, count in item.repair_uses.items()},
        "conditions": item.conditions,
        "modifications": [each.name for each in item.modifications],
        "notice_dc": item.notice_dc,
        "crafted_by": campaign.name_of(item.crafted_by) or None,
        "faults": faults_json(item.faults),
    }


def job_json(game: GameState, job: Job) -> Json:
    campaign, order = game.campaign, job.order
    return {
        "number": job.number,
        "name": job.name,
        "who": campaign.name_of(order.who),
        "helpers": [campaign.name_of(id) for id in order.helpers],
        "teacher": campaign.name_of(order.teacher) or None,
        "patient": campaign.name_of(order.patient) or None,
        "succeeded": job.succeeded if order.successes else None,
        "purse": campaign.purse_name(campaign.purse_in_play(order.purse)),
        "routine": order.routine,
        "cycles": job.cycles if order.routine else None,
        "until_s": order.until,
        "task": order.task,
        "item": campaign.name_of(order.item) or None,
        "state": present.standing(game, job),
        "reason": jobs.reason(game, job) or None,
        "result": job.result,
        "effects": job.mishaps,
        "worked_s": job.worked,
        "ended_s": job.ended,
        "spent": job.spent,
        "earned": job.earned,
        "quality": job.quality,
        "faults": faults_json(job.faults),
    }


def stock_json(campaign: Campaign) -> list[Json]:
    return [{"name": s.name, "count": s.count, "price": s.price} for s in campaign.stock.values()]


def repeat_json(entry: Timed) -> Json:
    return {"every": EVERY.write(entry.every), "until_s": entry.until} if entry.every else {}


def reminders_json(campaign: Campaign) -> list[Json]:
    return [
        {"at_s": each.at, "text": each.text, "public": each.public, **repeat_json(each)}
        for each in campaign.reminders
    ]


def schedule_json(campaign: Campaign) -> list[Json]:
    return [
        {
            "number": number,
            "text": entry.text,
            "next_s": entry.at,
            "credits": entry.credits,
            "stock": {campaign.name_of(id): count for id, count in entry.stock.items()},
            "purse": campaign.purse_name(entry.purse),
            "to": None if entry.to is None else campaign.purse_name(entry.to),
            "downtime_only": entry.downtime_only,
            "retired": retired_in(campaign, entry),
            **repeat_json(entry),
        }
        for number, entry in enumerate(campaign.schedule, 1)
    ]


def event_json(event: Event) -> Json:
    """An event of the log as JSON, with the names that its records had at the time."""
    values = fields.write(event)
    for key, stored in {
        "name": "job_name",
        "who": "who_name",
        "item": "item_name",
        "effects": "mishaps",
    }.items():
        values[key] = values.pop(stored, None)
    own, other = values.pop("purse_name", PARTY_NAME), values.pop("other_name", PARTY_NAME)
    values["purse"] = own if event.credits else None
    values["other_purse"] = None if event.other_purse is None else other
    if event.went:
        values["went"] = list(event.reason.facts) if event.reason else []
        values.pop("unseen", None)
    values["text"] = events.remark(event)
    values["changes"] = [fields.write(change) for change in events.changes_of(event)]
    given = {key: value for key, value in values.items() if value not in (None, "", [])}
    return {"line": event.number, "at_s": event.at, "summary": events.line(event), **given}


def date_json(campaign: Campaign) -> Json | None:
    calendar = campaign.calendar
    today = campaign.clock // DAY
    if not calendar.months:
        return None
    day, month, year = calendar.date(today)
    return {"year": year, "month": month, "day": day, "weekday": calendar.weekday(today) or None}


def debts_json(campaign: Campaign) -> list[Json]:
    name = campaign.purse_name
    return [
        {"who": name(each.who), "to": name(each.to), "credits": each.credits}
        | ({"secret": True} if each.secret else {})
        for each in campaign.debts
    ]


def purses_json(campaign: Campaign) -> Json:
    purses = [
        {"name": campaign.purse_name(id), "credits": campaign.holder_of(id).credits}
        for id in (PARTY, *campaign.characters)
    ]
    return {"purses": purses, "debts": debts_json(campaign)}


def request_json(request: Request) -> Json:
    return {
        "number": request.number,
        "from": request.account,
        "as": request.name or None,
        "line": request.line,
    }


def bar_json(job: Job, who: str, start: int, end: int | None) -> Json:
    """A job as a bar of the timeline."""
    return {
        "number": job.number,
        "name": job.name,
        "who": who,
        "start_s": start,
        "end_s": end,
        "routine": job.order.routine,
    }


def adventure_json(campaign: Campaign) -> Json | None:
    adventure = campaign.adventure_under_way()
    if adventure is None:
        return None
    who = [campaign.name_of(id) for id in adventure.who]
    return {"name": adventure.name or None, "end_s": adventure.end, "who": who}


def status_json(campaign: Campaign, revision: int) -> Json:
    game = GameState(campaign)
    doing = records.activity_texts(campaign)
    return {
        "name": campaign.name,
        "revision": revision,
        "now_s": campaign.clock,
        "date": date_json(campaign),
        "credits": campaign.credits,
        "debts": debts_json(campaign),
        "adventure": adventure_json(campaign),
        "tools": campaign.tools,
        "decisions": decisions_json(campaign),
        "reminders": reminders_json(campaign),
        "schedule": schedule_json(campaign),
        "stock": stock_json(campaign),
        "characters": [
            character_json(campaign, each, doing[id]) for id, each in campaign.characters.items()
        ],
        "items": [item_json(campaign, item) for item in campaign.items.values()],
        "jobs": [
            job_json(game, job)
            for job in campaign.jobs.values()
            if job.state is not JobState.REMOVED
        ],
    }
