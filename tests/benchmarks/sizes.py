"""Builds campaigns of any size, by playing them."""

import random

from tracker.actions import campaigns, edits, imports
from tracker.engine.values.clock import DAY
from tracker.files import campaign_file
from tracker.files.sheets.columns import Choices

DAYS_PER_JOB = 5
"""More than a character needs for each, waits included."""


def crew(count):
    return [
        {
            "name": f"Hand {n}",
            "tools": ["toolkit"],
            "skills": {"mechanics": {"rating": 40 + n * 7 % 50}},
        }
        if n % 4
        else {
            "name": f"Hand {n}",
            "tools": ["engineering kit"],
            "skills": {"engineering": {"bonus": 9}},
        }
        for n in range(count)
    ]


def jobs(count, characters, prefix):
    """A mix of tasks. A tenth share tools, a fifth cost money, and some wait for others,
    have a helper or use stock."""
    dice, found = random.Random(count), []
    for n in range(count):
        worker = n % characters
        job = {"name": f"{prefix} {n}", "who": f"Hand {worker}"}
        if worker % 4 == 0:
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
        "jobs": jobs(job_count, characters, prefix),
    }


def run_out(opened):
    """The time is in proportion to the work, so that the schedule's share of the log is too."""

    def end(campaign):
        days = DAYS_PER_JOB * len(campaign.jobs) // len(campaign.characters)
        return campaign.clock + days * DAY

    report = edits.advance(opened, end, auto=True)
    assert not report.view.campaign.open_jobs()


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
