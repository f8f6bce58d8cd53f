"""Writes campaigns of any size in format 1, with a log and undo history, as its release did."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

FIXTURE = Path(__file__).parents[1] / "fixtures/format-1/campaign.db"
JOBS_PER_CHARACTER = 50


class OldCampaign:
    def __init__(self, db):
        self.db, self.records, self.lines, self.hours = db, {}, 0, 8

    @property
    def now(self):
        return f"day {self.hours // 24 + 1} {self.hours % 24:02}:00"

    def log(self, kind, **values):
        self.lines += 1
        return {("event", self.lines): {"at": self.now, "kind": kind, "account": "gm", **values}}

    def head(self, **values):
        old = self.records.get(("campaign", 0), {}).get("campaign", {"name": "Old", "seed": 1})
        return {("campaign", 0): {"campaign": old | values | {"clock": self.now}}}

    def step(self, label, changed, advanced=False):
        step = self.db.execute(
            "INSERT INTO step VALUES (NULL, ?, 'gm', 0, NULL, ?, ?, NULL)",
            (label, advanced, advanced),
        ).lastrowid
        self.db.execute("INSERT INTO journal VALUES (NULL, ?, 'gm', 0)", (label,))
        for key in changed:
            body = json.dumps(self.records[key]) if key in self.records else None
            self.db.execute("INSERT INTO swap VALUES (?, ?, ?, '', '', '', ?)", (step, *key, body))
        self.records |= changed

    def add_job(self, number, who, item):
        names = {"name": f"Job {number}", "who": who, "item": item}
        job = names | {"task": "repair", "skill": "mechanics", "time": "1h", "cost": 10}
        changed = {("job", number): job | {"number": number, "place": number}}
        changed |= self.log("added", job=number, by_gm=True, **names)
        self.step(f"Added #{number}", changed | self.head(next_job=number + 1))

    def work(self, number, item_row):
        job, item = self.records["job", number], self.records["item", item_row]
        about = {"job": number} | {key: job[key] for key in ("name", "who", "item")}
        credits, started = self.records["campaign", 0]["campaign"]["credits"] - 10, self.now
        check = {"skill": "mechanics", "sides": 100, "own": 60, "score": 60}
        roll = {"purpose": "check", "die": 40, "source": "rolled", "band": "success"}
        changed = self.log("started", **about)
        changed |= self.log("paid", credits=-10, balance=credits, text="cost", **about)
        changed |= self.log("rolled", seconds=3600, roll=roll | {"check": check}, **about)
        self.hours += 1
        hp = {"what": "hp", "before": str(item["hp"]), "after": str(item["hp"] + 1)}
        changed |= self.log("ended", result="done", seconds=3600, changes=[hp], **about)
        changed["item", item_row] = item | {"hp": item["hp"] + 1}
        changed["job", number] = job | {
            "state": "ended",
            "started": started,
            "ended": self.now,
            "result": "done",
            "looks_finished": True,
            "worked": 3600,
            "spent": 10,
            "dice_used": 1,
            "trace": {"hp": 1},
        }
        self.step("Advanced", changed | self.head(credits=credits), advanced=True)


def write(folder, characters):
    """Each job is added in one step and ended in another. A tenth of them are open at any time."""
    folder.mkdir(parents=True)
    with closing(sqlite3.connect(folder / "campaign.db")) as db, db:
        with closing(sqlite3.connect(f"{FIXTURE.as_uri()}?immutable=1", uri=True)) as released:
            released.backup(db)
        for table in ("swap", "step", "journal", "record"):
            db.execute(f"DELETE FROM {table}")
        old, jobs = OldCampaign(db), characters * JOBS_PER_CHARACTER
        old.records = old.head(credits=10**6) | old.log(
            "purse", about="campaign", credits=10**6, balance=10**6, text="opening balance"
        )
        skills = {"mechanics": {"rating": 60}}
        for n in range(characters):
            old.records["character", n + 1] = {"name": f"Hand {n}", "skills": skills}
            old.records["item", n + 1] = {"name": f"Part {n}", "hp": 10}
        for n in range(jobs):
            old.add_job(n + 1, f"Hand {n % characters}", f"Part {n % characters}")
            if (due := n - jobs // 10) >= 0:
                old.work(due + 1, due % characters + 1)
        # The upgrade doesn't read `tag`, `key` and `words`, which were for searches.
        rows = ((*key, json.dumps(body)) for key, body in old.records.items())
        db.executemany("INSERT INTO record VALUES (?, ?, '', '', '', ?)", rows)
