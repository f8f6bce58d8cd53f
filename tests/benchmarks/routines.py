"""How long routines take to play, and a forecast that waits for an hourly income.

Run it with `python -m tests.benchmarks.routines`. It exits with 1 if a figure is over its limit.
"""

import sys
import tempfile
import tomllib
from pathlib import Path
from statistics import median

import tomli_w

from tests.benchmarks.forecast import FORECAST, KESTREL
from tests.benchmarks.terminal import TRACKER, bare_app_seconds, cost_of

ROUNDS = 3
WORKERS = 10


def with_daily_routines():
    """Half of the crew earn a living, and half make a paid check."""
    characters, jobs = [], []
    for number in range(WORKERS):
        name = f"Hand {number}"
        if number % 2:
            skills, keys = {"piloting": {"bonus": 6}}, {"task": "earn"}
        else:
            skills, keys = {"medicine": {"rating": 60}}, {"task": "check", "pays": 20}
        characters.append({"name": name, "skills": skills})
        jobs.append({"name": f"Work {number}", "who": name, "time": "1d", "routine": True} | keys)
    return {"campaign": {"seed": 1}, "characters": characters, "jobs": jobs}


def with_a_dear_job(hourly_income):
    """At 20 credits an hour, the crew can afford the job after about half a year."""
    kestrel = tomllib.loads(KESTREL.read_text(encoding="utf-8"))
    who = kestrel["characters"][0]["name"]
    kestrel["jobs"].append(
        {"name": "Refit", "who": who, "task": "other", "time": "1d", "cost": 100_000}
    )
    if hourly_income:
        kestrel["schedule"] = [{"text": "Rent", "every": "1h", "credits": hourly_income}]
    return kestrel


def cost_on(document, command, home):
    """The cost of a command on a new campaign."""
    with tempfile.TemporaryDirectory() as saves:
        path = Path(saves, "campaign.toml")
        path.write_text(tomli_w.dumps(document), encoding="utf-8")
        cost_of((*TRACKER, "import", str(path), "--saves", saves), home)
        return cost_of((*command, "--saves", saves), home)


def one_round(home):
    floor = bare_app_seconds(home)
    one, ten = (
        cost_on(with_daily_routines(), (*TRACKER, "advance", far), home) for far in ("1y", "10y")
    )
    none, too_little, enough = (
        cost_on(with_a_dear_job(income), FORECAST, home) for income in (0, 1, 20)
    )
    return {
        ("a year of ten daily routines / bare app", 2.4): one.seconds / floor,
        ("ten years / one, in time", 8): ten.seconds / one.seconds,
        ("ten years / one, in memory", 4): ten.megabytes / one.megabytes,
        ("forecast, an income that is too small / none", 1.7): too_little.seconds / none.seconds,
        ("forecast, an income that pays in time / none", 2): enough.seconds / none.seconds,
    }


def main():
    with tempfile.TemporaryDirectory() as home:
        bare_app_seconds(home)
        rounds = [one_round(home) for _ in range(ROUNDS)]
    figures = {key: median(each[key] for each in rounds) for key in rounds[0]}
    for (what, limit), figure in figures.items():
        print(f"{what:<48}{figure:6.2f}  (limit {limit})")
    return any(figure > limit for (_, limit), figure in figures.items())


if __name__ == "__main__":
    sys.exit(main())
