"""Builds campaigns of any size, by playing them."""

import random

from tracker.actions import campaigns, edits, imports
from tracker.engine.values.clock import DAY
from tracker.files import campaign_file
from tracker.files.sheets.columns import Choices

DAYS_PER_JOB = 5
"""More days than a character needs for one job, waits included."""
OWN_CREDITS = 10**6


def is_engineer(number):
    return number % 4 == 0


def crew(count):
    """Characters who each have a purse of their own. A quarter are engineers, the rest mechanics."""
    characters = []
    for n in range(count):
        if is_engineer(n):
            tool, skills = "engineering kit", {"engineering": {"bonus": 9}}
        else:
            tool, skills = "toolkit", {"mechanics": {"rating": 40 + n * 7 % 50}}
        characters.append(
            {"name": f"Hand {n}", "credits": OWN_CREDITS, "tools": [tool], "skills": skills}
        )
    return characters


def routines(characters):
    """A weekly routine for every second character, which pays into their own purse."""
    found = []
    for n in range(0, characters, 2):
        who = f"Hand {n}"
        routine = {"name": f"Living {n}", "who": who, "purse": who, "time": "1w", "routine": True}
        if is_engineer(n):
            routine["task"] = "earn"
        else:
            routine |= {"task": "check", "pays": 200}
        found.append(routine)
    return found


def jobs(count, characters, prefix):
    """Jobs with a mix of tasks.

    A tenth share a tool. A fifth cost money, which half of those take from their worker's own
    purse. Some wait for another job, have a helper or use stock.
    """
    dice, found = random.Random(count), []
    for n in range(count):
        worker = n % characters
        job = {"name": f"{prefix} {n}", "who": f"Hand {worker}"}
        if is_engineer(worker):
            job |= {"task": dice.choice(["assess", "diagnose", "lock", "repair"]), "time": "2h"}
        else:
            job |= {
                "task": dice.choice(["repair", "modify", "inspect"]),
                "time": f"{dice.randint(2, 16)}h",
            }
        if dice.random() < 0.1:
            job["tools"] = ["welder"]
        if dice.random() < 0.2:
            job["cost"] = 100
            if dice.random() < 0.5:
                job["purse"] = job["who"]
        if dice.random() < 0.2:
            job["uses"] = {f"Spare {worker}": 1}
        if n % 7 in (0, 5) and dice.random() < 0.4:
            job["helpers"] = [f"Hand {(worker + 1) % characters}"]
        if n % 7 == 0:
            job |= {"task": "other", "time": "3h"}
        elif n % 7 == 3:
            job["after"] = [f"{prefix} {n - 3}"]
        elif job["task"] == "inspect":
            job["item"] = f"Part {dice.randrange(characters * 2)}"
        found.append(job)
    return found


def schedule(characters):
    """Wages, and a delivery for every ten characters."""
    deliveries = [
        {"text": f"Delivery {n}", "every": "7d", "credits": -50, "stock": {f"Spare {n}": 2}}
        for n in range(0, characters, 10)
    ]
    return [{"text": "Wages", "every": "7d", "credits": -100 * characters}, *deliveries]


def document(characters, job_count, prefix="Job"):
    return {
        "campaign": {"seed": 1, "credits": 10**9, "tools": {"welder": max(1, characters // 10)}},
        "characters": crew(characters),
        "items": [{"name": f"Part {n}", "hp": 60, "value": 500} for n in range(characters * 2)],
        "stock": [{"name": f"Spare {n}", "count": 1000, "price": 20} for n in range(characters)],
        "schedule": schedule(characters),
        "jobs": jobs(job_count, characters, prefix) + routines(characters),
    }


def queued_jobs(campaign):
    """The open jobs that aren't routines."""
    return [job for job in campaign.open_jobs() if not job.order.routine]


def run_out(opened):
    """Advance until only the routines are left.

    The time is in proportion to the jobs, so the schedule and the routines keep their share of the
    log at every size.
    """

    def end(campaign):
        days = DAYS_PER_JOB * len(queued_jobs(campaign)) // len(campaign.characters)
        return campaign.clock + days * DAY

    report = edits.advance(opened, end, auto=True)
    assert not queued_jobs(report.view.campaign)


def build(saves, name, characters, ended, still_open):
    """A campaign that has worked through so many jobs, and is a day into the next lot."""
    opened = campaigns.create(saves, document(characters, ended, "Past job"), name)
    run_out(opened)
    more = saves / "more.toml"
    more.write_text(
        campaign_file.dump({"jobs": jobs(still_open, characters, "Job")}), encoding="utf-8"
    )
    imports.add(opened, imports.load(more), Choices())
    edits.advance(opened, lambda campaign: campaign.clock + DAY, auto=True)
    return opened
