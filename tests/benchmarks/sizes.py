"""Builds campaigns of any size, by playing them."""

import random

from tracker.actions import campaigns, edits
from tracker.engine.clock import DAY
from tracker.files import campaign_file

YEARS = 365 * DAY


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
    """A mix of tasks. A tenth share tools, a fifth cost money, and some wait for others."""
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
        if n % 7 == 0:
            job |= {"task": "other", "time": "3h"}
        elif n % 7 == 3:
            job["after"] = [f"{prefix} {n - 3}"]
        elif job["task"] == "inspect":
            job["item"] = f"Part {dice.randrange(characters * 2)}"
        found.append(job)
    return found


def document(characters, job_count, prefix="Job"):
    return {
        "campaign": {"seed": 1, "credits": 10**9, "tools": {"welder": max(1, characters // 10)}},
        "characters": crew(characters),
        "items": [{"name": f"Part {n}", "hp": 60, "value": 500} for n in range(characters * 2)],
        "jobs": jobs(job_count, characters, prefix),
    }


def run_out(opened):
    return edits.advance(opened, lambda campaign: campaign.clock + 30 * YEARS, auto=True)


def build(saves, name, characters, ended, still_open):
    """A campaign that has worked through so many jobs, and is a day into the next lot."""
    opened = campaigns.create(saves, document(characters, ended, "Past job"), name)
    assert not run_out(opened).view.campaign.open_jobs()
    more = saves / "more.toml"
    more.write_text(
        campaign_file.dump({"jobs": jobs(still_open, characters, "Job")}), encoding="utf-8"
    )
    campaigns.import_more(opened, more)
    edits.advance(opened, lambda campaign: campaign.clock + DAY, auto=True)
    return opened
