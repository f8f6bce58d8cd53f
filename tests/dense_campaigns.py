"""Random campaigns in which jobs get in each other's way.

They have many jobs on few items, scarce stock, credits and tools, absences, repeats, routines,
a schedule and sometimes an adventure.
"""

from tracker.engine.document.reading import read_document
from tracker.engine.edits import adventures
from tracker.engine.resolution import tick
from tracker.engine.values.clock import HOUR

MECHANICS, ENGINEERS = ("Ada", "Bo"), ("Eli", "Fay")
PEOPLE = (*MECHANICS, *ENGINEERS, "Doc")
ITEMS, STOCK = ("Hull", "Pump"), ("parts", "medkits")
TIMES = ("1h", "2h", "4h", "8h", "11h")
SALVAGE = {
    "skills": ["any"],
    "on": {
        "success": {"stock": {"parts": "1d2"}, "credits": 40},
        "failure": {"away": "1d6 hours", "stock": {"medkits": -1}},
        "bad_failure": {"away": "1d", "credits": -60, "damage": "1d20"},
    },
}


def moment(rng, most_hours):
    day, hour = divmod(9 + rng.randrange(most_hours), 24)
    return f"day {day + 1} {hour:02}:00"


def characters(rng):
    skills = {
        "Ada": {"mechanics": {"rating": 70}},
        "Bo": {"mechanics": {"rating": 35}},
        "Eli": {"engineering": {"bonus": 9, "ranks": 4}},
        "Fay": {"engineering": {"bonus": 1}},
        "Doc": {"medicine": {"rating": 60}},
    }
    crew = [{"name": name, "skills": own} for name, own in skills.items()]
    for each in crew:
        if rng.random() < 0.25:
            each["shift"] = rng.choice(["12:00-20:00", "22:00-06:00", "00:00-24:00"])
        if each["name"] == "Bo" or rng.random() < 0.2:
            each["away"] = moment(rng, 60)
    return crew


def own_keys(rng, who):
    """The task, with the keys that only it takes."""
    if who == "Doc":
        return rng.choice([{"task": "treat", "patient": "Bo"}, {"task": "salvage"}])
    if rng.random() < 0.2:
        return {"task": "other"}
    item = rng.choice(ITEMS)
    if who in ENGINEERS:
        keys = {"task": "repair", "item": item, "repeat": rng.random() < 0.7}
        return keys | {"budget": 400} if rng.random() < 0.2 else keys
    return rng.choice(
        [
            {"task": "repair", "item": item},
            {"task": "repair", "item": item, "repeat": True},
            {"task": "construct", "item": item},
            {"task": "salvage", "item": item},
            {"task": "salvage"},
            {"task": "check", "successes": 2},
        ]
    )


def job(rng, number):
    who = rng.choice(PEOPLE)
    keys = {"name": f"J{number}", "who": who, "time": rng.choice(TIMES)} | own_keys(rng, who)
    others = [each for each in PEOPLE if each not in (who, keys.get("patient"))]
    optional = {
        "cost": rng.choice([50, 200]),
        "pays": rng.choice([60, 300]),
        "uses": {rng.choice(STOCK): rng.choice([1, 2])},
        "makes": {rng.choice(STOCK): 1},
        "helpers": [rng.choice(others)],
        "tools": ["welder"],
        "overtime": True,
        "purse": rng.choice(PEOPLE[:3]),
        "after": [f"J{rng.randrange(number)}"] if number else [],
    }
    return keys | {key: value for key, value in optional.items() if rng.random() < 0.22}


def routine(rng, number):
    who = rng.choice(PEOPLE)
    tasks = [{"task": "other"}, {"task": "study", "points": 4}]
    if who in ENGINEERS:
        tasks += [{"task": "earn"}, {"task": "check", "dc": 15}]
    else:
        tasks += [{"task": "salvage"}, {"task": "check"}]
    if who in MECHANICS:
        tasks.append({"task": "construct", "makes": {"parts": 1}})
    optional = {
        "cost": 30,
        "pays": rng.choice([20, "1d6x10"]),
        "uses": {rng.choice(STOCK): 1},
        "tools": ["welder"],
        "overtime": True,
        "purse": rng.choice(PEOPLE[:3]),
        "until": moment(rng, 100),
    }
    keys = {"name": f"R{number}", "who": who, "time": rng.choice(TIMES[1:]), "routine": True}
    return keys | rng.choice(tasks) | {k: v for k, v in optional.items() if rng.random() < 0.3}


def entry(rng):
    goods = rng.choice(
        [
            {"credits": rng.choice([-400, -120, 90, 350])},
            {"stock": {rng.choice(STOCK): rng.choice([-1, 1, 2])}},
        ]
    )
    repeats = {"every": rng.choice(["1h", "4h", "8h", "1d"])} if rng.random() < 0.6 else {}
    if goods.get("credits", 0) < 0 and rng.random() < 0.6:
        goods["purse"], goods["to"] = rng.sample(["party", *PEOPLE[:3]], 2)
    repeats["downtime_only"] = rng.random() < 0.3
    return {"text": "Entry", "at": moment(rng, 40)} | goods | repeats


def dense_file(rng):
    jobs = [job(rng, number) for number in range(rng.randrange(6, 16))]
    for number in range(rng.choice([0, 2, 5])):
        jobs.insert(rng.randrange(len(jobs)), routine(rng, number))
    tools = {"welder": 1, "toolkit": 1, "engineering kit": 1}
    return {
        "campaign": {
            "seed": rng.randrange(10**6),
            "credits": rng.choice([0, 300, 700]),
            "tools": tools,
        },
        "rules": {"d100": {"fumble_from": 90, "tasks": {"salvage": SALVAGE}}},
        "characters": characters(rng),
        "items": [{"name": name, "hp": rng.choice([10, 45, 80]), "value": 500} for name in ITEMS],
        "stock": [{"name": name, "count": rng.randrange(3), "price": 30} for name in STOCK],
        "schedule": [entry(rng) for _ in range(rng.randrange(4))],
        "jobs": jobs,
    }


def dense_campaign(rng):
    game = read_document(dense_file(rng))
    if rng.random() < 0.3:
        game.auto = True
        tick.advance(game, game.campaign.clock + rng.randrange(1, 30) * HOUR)
        end = game.campaign.clock + rng.randrange(1, 60) * HOUR
        adventures.set_out(game, end, ", ".join(rng.sample(PEOPLE, 2)))
    return game.campaign
