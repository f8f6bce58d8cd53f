"""Turns the records of format 1 into those of format 2. It is pure, and its defaults are frozen.

Format 1 referred to characters and items by name, and a name could pass from one to another. The
log has every rename, removal and addition, so reading it in order tells which record was meant.
"""

import csv
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

from tracker.engine.english import quote
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.values.fields import TOTAL
from tracker.engine.values.names import fold, keyword
from tracker.migrations.format_1_shapes import ADVICE, RULES, STORED, check

Values = dict[str, Any]
Records = dict[tuple[str, int], Values | None]
"""Records' values by table and id. None stands for a record that doesn't exist."""

TABLES = ("campaign", "character", "item", "job", "reminder", "event")
SECTIONS = {"characters": "character", "items": "item", "jobs": "job", "log": "event"}
OPEN = ("queued", "working", "paused")
TASKS = {
    "time": {"study": "study", "training": "training", "research": "research", "other": ""},
    "d100": {
        "repair": "repair",
        "construct": "make",
        "modify": "modify",
        "design": "design",
        "inspect": "reveal",
    },
    "d20": {"repair": "mend", "craft": "make", "make_trap": "make"},
}
FAULT = re.compile(r"(.*?)(?: from #(\d{1,30}) (.*))? \((hidden|known|known, thought fixed)\)")
DAYS_AND_MORE = re.compile(r"(\d{1,2}d)(\d{1,3}[a-z]+)")
NUMBER = r"(?P<n{}>-?\d[\d,]{{0,99}})"
BLOCKS = {
    "after_failure": "after (.*), which (.*): retry that or edit the link",
    "after": r"after (#\d+ .*)",
    "no_item": "(.*) doesn't exist yet",
    "destroyed": "(.*) is destroyed",
    "exists": "(.*) already exists",
    "design_fault": "the design (.*) has a known fault: rectify it or go ahead",
    "research": "needs research on (.*) first",
    "tool_in_use": "no (.*): (.*) has it",
    "tool": "no (.*)",
    "credits": "needs {} credits, and the purse has {}",
    "rating": "the effective Rating is {}, and must be at least 1",
    "ranks": r"(.*) has {} ranks, and level {} needs \d+",
    "hopeless": "it can't succeed: the best total is {}, against DC {}",
}
ENDINGS = {
    "nothing_to_repair": "nothing to repair",
    "over_budget": "the next attempt would pass its budget of {} cr",
    "too_many_dice": "gave up after {} dice",
    "went_off": "it went off",
}
REASONS = {
    "blocked": BLOCKS,
    "ended": ENDINGS | BLOCKS,
    "paid": {"cost": "cost", "parts": "parts"},
    "decided": {
        "preset": r"(.*) \(preset\)",
        "default": r"(.*) \(the default\)",
        "as_before": r"(.*) \(as before\)",
        "chosen": "(.*)",
    },
    "added": {
        "at_the_table": "a check at the table",
        "duplicate": "a duplicate of #{}",
        "retry": "a retry of #{}",
        "imported": "from (.*)",
    },
    "cancelled": {"worker_left": "(.*) left", "item_gone": "(.*) is gone"},
    "typed": {"typed_dice": "(.*)"},
    "skill": {"lost_to_cap": "{} of {} points lost to the cap of {}"},
    "purse": {
        "opening_balance": "opening balance",
        "file_adjustment": "adjusted in the campaign file",
    },
}


def reason_in(text: str, patterns: dict[str, str]) -> Values | None:
    for why, pattern in patterns.items():
        numbers = (NUMBER.format(n) for n in range(pattern.count("{}")))
        if found := re.fullmatch(pattern.format(*numbers), text):
            numeric = set(found.re.groupindex.values())
            facts = enumerate(found.groups(), 1)
            return {
                "why": why,
                "facts": [int(f.replace(",", "")) if i in numeric else f for i, f in facts],
            }
    return None


def listed_in(text: str) -> list[str]:
    try:
        return next(csv.reader([" ".join(text.split())], skipinitialspace=True), [])
    except csv.Error:
        raise Refusal(f"{quote(text)} is not a list. {ADVICE}", "log", "changes") from None


def faults_in(text: str) -> list[Values]:
    found = filter(None, map(FAULT.fullmatch, listed_in(text)))
    faults = []
    for what, job, job_name, state in (each.groups() for each in found):
        fault = {"what": what, "hidden": state != "known"}
        if job:
            fault |= {"job": int(job), "job_name": job_name}
        faults.append(fault)
    return faults


def converted_faults(faults: Any) -> Any:
    """Format 1 faults as format 2 has them, with the defaults written out.

    A fault that the players thought fixed becomes hidden.
    """
    if not isinstance(faults, list) or not all(isinstance(each, dict) for each in faults):
        return faults
    spelt = ({keyword(key): value for key, value in each.items()} for each in faults)
    return [
        {"what": "fault", "hidden": True}
        | without(each, "thought_fixed")
        | present(hidden=each.get("thought_fixed"))
        for each in spelt
    ]


def converted_rules(rules: Any) -> Any:
    """House rules with a time such as `1d6d` respelt `1d 6d`, so as not to look like dice."""
    if not isinstance(rules, dict):
        return rules
    converted = {key: converted_rules(value) for key, value in rules.items()}
    for key, value in rules.items():
        if keyword(key) == "time" and (parts := DAYS_AND_MORE.fullmatch(fold(str(value)))):
            converted[key] = " ".join(parts.groups())
    return converted


def needed(values: Values, key: str, place: str) -> Any:
    """The value at `key`, which format 1 always wrote.

    If it is missing, a refusal names `place`.
    """
    if not values.get(key):
        raise Refusal(f"it is missing. {ADVICE}", place, key)
    return values[key]


def without(values: Values, *keys: str) -> Values:
    return {key: value for key, value in values.items() if key not in keys}


def present(**values: Any) -> Values:
    return {key: value for key, value in values.items() if value}


def set_value(item: int, key: str, before: Any, after: Any) -> list[Values]:
    effect = {"effect": "set_value", "item": item, "key": key, "before": before, "after": after}
    return [] if before == after else [effect]


def change_fault(item: int, index: int, **faults: Values) -> Values:
    return {"effect": "change_fault", "item": item, "index": index, **faults}


def logged(number: str) -> int:
    """The whole number in a logged change's before or after, which the log keeps as text."""
    with refusals_at("log", "changes"):
        return TOTAL.read(number)


def is_skill_correction(changes: list[Values]) -> bool:
    """Whether the changes on a format 1 skill line came from `skill set`, and not from a gain.

    Format 1 logged both alike, so only a change that no gain could make counts.
    """
    first = changes[0] if changes else {}
    before, after = first.get("before", ""), first.get("after", "")
    if first.get("what", "").startswith(("Speciality ", "Specific ")) and not before:
        return False
    if not (before and after):
        return True
    return len(changes) == 1 and before[-1].isdigit() and logged(after) < logged(before)


class Converter:
    """Converts a format 1 campaign to format 2, one action at a time.

    All of the converter's state is in `memory`, so that it can go back to before an action, as a
    rewind did. The keys that start with one of `TABLES` hold the records of format 2.
    """

    def __init__(self) -> None:
        self.memory: dict[Any, Any] = {}
        self.before: dict[Any, Any] = {}
        """The earlier value of each key of `memory` that the current action has changed."""
        self.open_jobs: set[int] = set()
        self.open_jobs_stale = False

    def get(self, *key: Any) -> Any:
        return self.memory.get(key)

    def put(self, key: tuple[Any, ...], value: Any) -> None:
        if (old := self.memory.get(key)) != value:
            self.before.setdefault(key, old)
            self.memory[key] = value
            if key[0] == "job":
                if value and value.get("state", "queued") in OPEN:
                    self.open_jobs.add(key[1])
                else:
                    self.open_jobs.discard(key[1])

    def update(self, table: str, id: int, **values: Any) -> None:
        self.put((table, id), self.get(table, id) | values)

    def old_record(self, table: str, row: int) -> Values:
        found: Values | None = self.get("old", table, row)
        if found is None:
            raise Refusal(f"a {table} is gone, and the log doesn't say that it was removed.")
        return found

    def old_records(self, table: str) -> list[int]:
        return [k[2] for k, value in self.memory.items() if k[:2] == ("old", table) and value]

    # These methods work out which record a name means.

    def new_id(self) -> int:
        id: int = (self.get("last id") or 0) + 1
        self.put(("last id",), id)
        return id

    def new_record(self, table: str, name: str) -> int:
        """Make a placeholder character or item for a name, and return its id.

        It counts as removed, or as not yet made, until a format 1 record is matched to it.
        """
        id = self.new_id()
        self.put(
            (table, id),
            {"name": name, "id": id, "status": "planned" if table == "item" else "removed"},
        )
        self.bind(table, name, id)
        return id

    def bind(self, table: str, name: str, id: int) -> None:
        if self.get("name", table, fold(name)) not in (None, id):
            self.open_jobs_stale = True
        self.put(("name", table, fold(name)), id)

    def id_of(self, table: str, name: Any, *, even_if_gone: bool = False) -> int:
        if not name:
            return 0
        id: int | None = self.get("name", table, fold(str(name)))
        if id is None or (self.get("gone", id) and not even_if_gone):
            return self.new_record(table, str(name))
        return id

    def mark_gone(self, table: str, id: int, status: str, **values: Any) -> None:
        self.put(("gone", id), status)
        self.put(("row", id), None)
        self.update(table, id, status=status, **values)

    def does(self, job: Values) -> str:
        rules = self.get("old", "campaign", 0).get("rules", {})
        skill, task = job.get("skill", ""), job.get("task")
        like = rules.get("skills", {}).get(skill, {}).get("like", skill)
        for section in ("time", "d100" if like == "mechanics" else "d20"):
            house = rules.get(section, {}).get("tasks", {})
            if task in house or task in TASKS[section]:
                return str(house.get(task, {}).get("does", TASKS[section].get(task or "", "")))
        return ""

    # These methods convert one action.

    def convert(self, records: Records) -> None:
        """Convert the format 1 `records` that one action changed, and keep them in `memory`."""
        for key, values in records.items():
            self.put(("old", *key), values)
        if self.get("old", "campaign", 0) is None:
            raise Refusal("the campaign's own record is missing.")
        touched = {
            table: sorted(id for (t, id), v in records.items() if t == table and v)
            for table in TABLES
        }
        log = [self.get("old", "event", line) for line in touched["event"]]
        events = [self.event(old, following) for old, following in pairwise([*log, Values()])]
        for line, event in zip(touched["event"], events, strict=True):
            self.put(("event", line), event)
        ids = {
            table: [self.claim(table, row) for row in touched[table]]
            for table in ("character", "item")
        }
        items = set(ids["item"]) | {
            e["item"] for e in events if "item" in e and self.get("row", e["item"])
        }
        for id in items:
            self.item(id)
        for id in ids["character"]:
            self.character(id)
        jobs = set(touched["job"])
        if self.open_jobs_stale:
            self.open_jobs_stale = False
            jobs.update(self.open_jobs)
            for id in self.get("stalled") or ():
                self.character(id)
        self.remember_items(log, events)
        for number in sorted(jobs):
            self.job(number)
        for id in items:
            self.item(id)
        self.head()

    def event(self, old: Values, following: Values) -> Values:
        kind, about, number = old["kind"], old.get("about", "job"), old.get("job", 0)
        changes = {change["what"]: change for change in old.get("changes", ())}
        names = {"character": old.get("who"), "item": old.get("item")}
        if about in names and not number and kind in ("added", "removed", "edited"):
            name = needed(
                old, "who" if about == "character" else "item", f"log {quote(old.get('at'))}"
            )
            self.follow_record(about, name, old, changes)
        closed = self.get("closed", number)
        leaving = kind in ("cancelled", "removed")
        if closed and kind == "overridden":
            closed = self.follow_override(number, closed, changes)
        who = (
            closed["who"]
            if closed and kind != "skill"
            else self.id_of("character", names["character"], even_if_gone=leaving)
        )
        item = closed["item"] if closed else self.id_of("item", names["item"], even_if_gone=leaving)
        new = without(old, "name", "who", "item", "effects", "changes") | present(
            who=who,
            item=item,
            job_name=old.get("name"),
            who_name=old.get("who"),
            item_name=old.get("item"),
            mishaps=old.get("effects"),
            changes=[change for change in old.get("changes", ()) if change["what"] != "faults"],
        )
        if faults := changes.get("faults"):
            before, after = (faults_in(faults.get(side, "")) for side in ("before", "after"))
            if before != after:
                new["faults"] = {"before": before, "after": after}
        typed = (
            about == "reminder"
            or (kind == "skill" and not number)
            or (kind == "purse" and "account" in old)
        )
        if "text" in old and not typed:
            reason = reason_in(old["text"], REASONS.get(kind, {}))
            if reason:
                new = without(new, "text") | {"reason": reason}
        if kind == "skill":
            if number:
                overridden = (
                    following.get("kind") == "overridden" and following.get("job") == number
                )
                is_correction = bool(closed) or overridden
            else:
                is_correction = is_skill_correction(old.get("changes", []))
            new |= present(correction=is_correction)
        new |= present(correction=kind == "overridden" or (kind == "purse" and "reason" in new))
        if number:
            self.follow_job(number, new)
        if item and "conditions" in changes:
            had, has = (
                listed_in(changes["conditions"].get(side, "")) for side in ("before", "after")
            )
            sources = (self.get("conditions", item) or {}) | {
                c: number for c in has if c not in had
            }
            self.put(("conditions", item), sources)
        return new

    def follow_record(self, table: str, name: str, old: Values, changes: Values) -> None:
        if old["kind"] == "added":
            self.new_record(table, name)
        elif old["kind"] == "removed":
            self.mark_gone(
                table, self.id_of(table, name), "removed", **present(secret=old.get("secret"))
            )
        elif old["kind"] == "edited":
            was = changes.get("name", {}).get("before") or name
            id = self.id_of(table, was)
            self.put(("name", table, fold(was)), None)
            self.bind(table, name, id)
            self.update(table, id, name=name, secret=bool(old.get("secret")))
            # A planned item is secret if its makers are, so the open jobs are converted again.
            if "secret" in changes:
                self.open_jobs_stale = True

    def follow_override(self, number: int, closed: Values, changes: Values) -> Values:
        """A closed job's ids, after an override that deleted the job's item or made it again.

        Format 1 deleted an unmade item, and made a new one under the job's name for it.
        """
        if "item" in changes:
            id = self.id_of("item", needed(changes["item"], "before", f"log of job #{number}"))
            faults = [f for f in self.get("item", id).get("faults", ()) if f.get("job") != number]
            self.mark_gone("item", id, "unmade", faults=faults)
        elif self.get("gone", closed["item"]) and changes.get("hp", {}).get("before") == "0":
            name = needed(self.get("old", "job", number) or {}, "item", f"job #{number}")
            if (
                self.get("name", "item", fold(str(name))) == closed["item"]
                and self.get("gone", closed["item"]) == "unmade"
            ):
                self.put(("gone", closed["item"]), None)
            closed = closed | {"item": self.id_of("item", name)}
            self.put(("closed", number), closed)
        return closed

    def follow_job(self, number: int, event: Values) -> None:
        kind, ids = event["kind"], {key: event.get(key, 0) for key in ("who", "item")}
        old = self.get("old", "job", number) or {}
        if kind == "removed" or not (old or self.get("job", number)):
            stub = {
                "name": event.get("job_name", "Job"),
                "task": "other",
                "number": number,
                "place": number,
            }
            self.put(
                ("job", number),
                (self.get("job", number) or stub | present(**ids)) | {"state": "removed"},
            )
        if kind in ("ended", "cancelled"):
            design = self.id_of("item", old.get("design"), even_if_gone=True)
            self.put(("closed", number), ids | {"design": design, "secret": event.get("secret")})
        if any(change["what"] == "made" for change in event.get("changes", ())):
            self.put(
                ("built from", ids["item"]),
                self.id_of("item", old.get("design"), even_if_gone=True),
            )
        if (roll := event.get("roll")) and roll["purpose"] != "time":
            earlier = [] if roll["purpose"] == "check" else self.get("rolls", number)
            self.put(("rolls", number), None if earlier is None else [*earlier, roll])
        if kind != "skill":
            return
        for change in event.get("changes", ()):
            label, _, focus = change["what"].partition(" ")
            if part := {"Speciality": "specialities", "Specific": "specifics"}.get(label):
                self.put(("points", number), {"part": part, "focus": focus})

    def claim(self, table: str, row: int) -> int:
        name = self.get("old", table, row)["name"]
        id = self.id_of(table, name)
        # An override could delete an item and make it again, in another row.
        if (other := self.get("row", id)) != row and self.get("old", table, other):
            id = self.new_record(table, name)
        self.put(("row", id), row)
        return id

    def character(self, id: int) -> None:
        if (row := self.get("row", id)) is None:
            return
        old = self.old_record("character", row)
        stalled = sorted({self.id_of("item", name) for name in old.get("stalled", ())})
        new = (
            without(old, "formerly", "stalled")
            | {"id": id, "place": row}
            | present(stalled=stalled)
        )
        self.put(("character", id), new)
        if stalled:
            self.put(("stalled",), tuple({*(self.get("stalled") or ()), id}))

    def item(self, id: int) -> None:
        row = self.get("row", id)
        old = self.old_record("item", row)
        names = old.get("modifications", [])
        jobs = {name: list(self.get("modified", id, name) or ()) for name in names}
        modifications = [
            {
                "name": name,
                "job": jobs[name].pop() if jobs[name] else self.get("in secret", name) or 0,
            }
            for name in reversed(names)
        ]
        new = without(old, "formerly", "crafted_by", "modifications", "faults") | present(
            id=id,
            place=row,
            crafted_by=self.id_of("character", old.get("crafted_by")),
            built_from=self.get("built from", id),
            condition_jobs=present(**(self.get("conditions", id) or {})),
            modifications=modifications[::-1],
            faults=converted_faults(old.get("faults")),
        )
        self.put(("item", id), new)

    def remember_items(self, log: list[Values], events: list[Values]) -> None:
        """Note each job's item as it was before and after the job ended, by reading `log`
        backwards.
        """
        states: dict[int, Values | None] = {}
        seen: set[tuple[str, int]] = set()
        for old, event in zip(reversed(log), reversed(events), strict=True):
            if not (id := event.get("item")):
                continue
            if id not in states:
                now = self.get("item", id)
                whole = all(type(now.get(key)) is int for key in ("hp", "quality"))
                lists = {key: list(now.get(key, ())) for key in ("conditions", "faults")}
                states[id] = (
                    {"hp": now["hp"], "quality": now["quality"], **lists} if whole else None
                )
            if (after := states[id]) is None:
                continue
            changes = {
                change["what"]: change.get("before", "") for change in old.get("changes", ())
            }
            before = after | {
                key: logged(changes[key]) for key in ("hp", "quality") if changes.get(key)
            }
            if "conditions" in changes:
                before["conditions"] = listed_in(changes["conditions"])
            if "faults" in event:
                before["faults"] = event["faults"]["before"]
            if old["kind"] == "overridden" or (old["kind"] == "ended" and not old.get("by_gm")):
                number = old.get("job", 0)
                only_faults = {changes.get("result"), old.get("result")} == {"done", "faulty"}
                keys = ["faults left"] if only_faults else ["faults left", "left"]
                for key in keys:
                    if (key, number) not in seen:
                        seen.add((key, number))
                        self.put((key, number), (before, after))
            is_new = "made" in changes or (old["kind"], old.get("about")) == ("added", "item")
            about_its_item = old["kind"] != "fault" or not old.get("job")
            if is_new:
                states[id] = None
            elif about_its_item:
                states[id] = before

    def job(self, number: int) -> None:
        old, previous = self.get("old", "job", number), self.get("job", number) or {}
        if not old:
            return
        is_open = old.get("state", "queued") in OPEN
        does = self.does(old)
        ids = self.get("closed", number) or self.ids_by_name(number, old, is_open=is_open)
        new = without(
            old, "who", "item", "design", "at_once", "effects", "trace", "faults"
        ) | present(
            **without(ids, "secret"),
            at_table=old.get("at_once"),
            mishaps=old.get("effects"),
            faults=converted_faults(old.get("faults")),
            closed_in_secret=ids.get("secret") and not old.get("secret"),
            last_rolls=old.get("result") and self.get("rolls", number),
            looks_finished=old.get("result") and does == "reveal",
        )
        if stretch := old.get("stretch"):
            options = {
                name: row | {"cut_short": reason_in(row["cut_short"], ENDINGS)}
                if "cut_short" in row
                else row
                for name, row in stretch.get("options", {}).items()
            }
            new["stretch"] = stretch | {"options": options}
        if is_open:
            worked = old.get("worked", 0)
            same_worker = previous.get("who", ids["who"]) == ids["who"]
            new |= present(
                attempt_from=old.get("repeat") and worked - (stretch or {}).get("done", 0),
                worker_from=previous.get("worker_from") if same_worker else worked,
            )
        elif old.get("result"):
            new |= self.reversal(old, ids, does)
        self.put(("job", number), new)
        secret = bool(
            old.get("secret")
            or ids.get("secret")
            or (self.get("character", ids["who"]) or {}).get("secret")
        )
        if does == "modify" and old.get("result"):
            key = "modified", ids["item"], old["name"]
            others = {n for n in self.get(*key) or () if n != number}
            self.put(key, tuple(sorted(others if old["result"] == "failed" else {*others, number})))
            if secret:
                self.put(("in secret", old["name"]), number)
        if (
            does in ("make", "design")
            and ids["item"]
            and self.get("item", ids["item"]).get("status") == "planned"
        ):
            makers = (self.get("makers", ids["item"]) or {}) | {number: (is_open, secret)}
            self.put(("makers", ids["item"]), makers)
            deciding = [each for still_open, each in makers.values() if still_open] or [secret]
            self.update("item", ids["item"], secret=all(deciding))

    def ids_by_name(self, number: int, old: Values, *, is_open: bool) -> Values:
        ids = {}
        for key, table in (("who", "character"), ("item", "item"), ("design", "item")):
            name = old.get(key)
            ids[key] = self.id_of(table, name) if is_open or not name else self.guess(table, name)
        if not is_open:
            self.put(("closed", number), ids)
        return ids

    def guess(self, table: str, name: str) -> int:
        """The id that a name means in a closed job whose lines were cut from the log.

        Unless exactly one record has ever had the name, this is a new record that counts as
        removed.
        """
        if (table, "guessed") not in self.memory:
            bearers: dict[str, set[int]] = {}
            for row in self.old_records(table):
                record = self.get("old", table, row)
                for each in (record["name"], *record.get("formerly", ())):
                    bearers.setdefault(fold(str(each)), set()).add(
                        self.id_of(table, record["name"])
                    )
            self.memory[table, "guessed"] = bearers
        found: set[int] = self.memory[table, "guessed"].setdefault(fold(str(name)), set())
        if len(found) != 1:
            found.clear()
            id = self.new_id()
            found.add(id)
            self.put((table, id), {"name": name, "id": id, "status": "removed"})
        return next(iter(found))

    def reversal(self, old: Values, ids: Values, does: str) -> Values:
        """An ended job's `undo`, `memory` and `made` in format 2, worked out from its format 1
        `trace`.

        `undo` holds the effects that take the job's result back.
        """
        number, result = old["number"], old["result"]
        trace = old.get("trace", {})
        item = ids["item"]
        mishaps = old.get("effects", [])
        _, left = self.get("left", number) or (None, None)
        side = set_value(0, "mishaps", mishaps, [])
        work: list[Values] = []
        own = set_value(0, "quality", old.get("quality", 1), 1)
        own += [
            change_fault(0, 0, old=f)
            for f in converted_faults(old.get("faults", []))
            if f.get("job") == number
        ]
        if "research" in mishaps or trace.get("unstalled"):
            stalled = "research" not in mishaps
            work.append(
                {"effect": "set_stalled", "who": ids["who"], "item": item, "stalled": stalled}
            )
        learnt = {"who": ids["who"], "skill": old.get("skill")}
        if points := trace.get("points"):
            character = self.get("character", ids["who"]) or {}
            sheet = character.get("skills", {}).get(learnt["skill"], {})
            part = self.get("points", number) or {"part": "bonus" if "bonus" in sheet else "rating"}
            work.append({"effect": "give_points", **learnt, **part, "points": -points})
        if trace.get("trained"):
            work.append({"effect": "set_trained", **learnt, "trained": False})
        memory = None
        if left:
            found, undo_faults = self.fault_reversal(
                number, result, item, converted_faults(trace.get("cleared", []))
            )
            memory = left | {"faults": found}
            own += undo_faults
            kept = [each for each in left["conditions"] if each not in trace.get("gained", ())]
            # An Engineering repair's HP came from its die.
            with_hp = side if does == "mend" else work
            with_hp += set_value(item, "hp", left["hp"], max(0, left["hp"] - trace.get("hp", 0)))
            work += set_value(
                item, "conditions", left["conditions"], [*kept, *trace.get("lost", ())]
            )
            own += set_value(
                item,
                "quality",
                left["quality"],
                max(1, left["quality"] // (trace.get("quality") or 1)),
            )
        if item and does == "modify" and result != "failed":
            note = {"name": old["name"], "job": number}
            work.append({"effect": "change_modification", "item": item, "index": 0, "old": note})
        if trace.get("made"):
            work += set_value(0, "made", True, False)
            if not trace.get("hp"):
                work.append({"effect": "unmake_item", "item": item})
        if result == "failed":
            undo = {"failed": own + side + work}
        else:
            undo = {"work": work, "side": side, result: own}
        return present(memory=memory, undo=present(**undo), made=trace.get("made"))

    def fault_reversal(
        self, number: int, result: str, item: int, cleared: list[Values]
    ) -> tuple[list[Values], list[Values]]:
        """An item's faults as they were before a job, and the effects that would restore them."""
        before, after = (state["faults"] for state in self.get("faults left", number))
        found, undo = list(cleared), []
        for index, fault in enumerate(after):
            if fault.get("job") == number:
                undo.append(change_fault(item, index, old=fault))
                continue
            known = fault | {"hidden": False}
            # Faulty work hid it: it was known before, or it came back when sound work was overridden.
            was_known = fault not in before and (known in before or not self.was_made(number))
            if result == "faulty" and fault["hidden"] and was_known:
                undo.append(change_fault(item, index, old=fault, new=known))
                fault = known
            found.append(fault)
        return found, undo + [change_fault(item, i, new=fault) for i, fault in enumerate(cleared)]

    def was_made(self, number: int) -> bool:
        return bool(self.get("old", "job", number).get("trace", {}).get("made"))

    def head(self) -> None:
        old = self.get("old", "campaign", 0)
        entries = []
        left = list(self.get("reminders") or ())
        for reminder in old.get("reminders", ()):
            entry = next((each for each in left if without(each, "id") == reminder), None)
            if entry:
                left.remove(entry)
            entries.append(entry or reminder | {"id": self.new_id()})
            self.put(("reminder", entries[-1]["id"]), entries[-1])
        for entry in left:
            self.put(("reminder", entry["id"]), None)
        self.put(("reminders",), entries)
        own = old.get("campaign", {}) | {"next_id": (self.get("last id") or 0) + 1}
        rules = present(rules=converted_rules(old.get("rules")))
        self.put(("campaign", 1), without(old, "reminders") | {"campaign": own} | rules)

    def records(self, keys: Iterable[Any]) -> Records:
        return {key: self.memory.get(key) for key in keys if is_record(key)}


def is_record(key: tuple[Any, ...]) -> bool:
    return key[0] in TABLES and isinstance(key[1], int)


class OldStep(NamedTuple):
    id: int
    undone: bool
    replays: int | None
    other_side: Records
    """The records that the step changed, as they were before it, or after it if it is undone."""


def upgrade_history(current: Records, steps: list[OldStep]) -> tuple[Records, dict[int, Records]]:
    """A format 1 campaign's records in format 2, and each undo step's records by its id."""
    first = dict(current)
    written = {step.id: step.other_side for step in steps if step.undone}
    for step in reversed([step for step in steps if not step.undone]):
        written[step.id] = {key: first.get(key) for key in step.other_side}
        first.update(step.other_side)
    converter = Converter()
    befores: dict[int, dict[Any, Any]] = {}
    converter.convert({key: values for key, values in first.items() if values})
    for step in steps:
        converter.before = {}
        # A rewind first takes back every step from the one that it replays.
        for id in reversed(befores):
            if not step.replays or id < step.replays:
                break
            for key, value in befores[id].items():
                converter.put(key, value)
        converter.convert(
            {k: v for k, v in written[step.id].items() if v != converter.get("old", *k)}
        )
        befores[step.id] = converter.before
    other_sides = {}
    for step in reversed(steps):
        before = befores[step.id]
        if step.undone:
            other_sides[step.id] = converter.records(before)
            converter.memory.update(before)
        else:
            other_sides[step.id] = {key: value for key, value in before.items() if is_record(key)}
    return {k: v for k, v in converter.records(converter.memory).items() if v}, other_sides


def spelt_out(row: Any) -> Values:
    """A file's record with its keys spelt as format 1 stored them, and without blank values.

    The result is empty if the record is not a table, or has a key twice.
    """
    if not isinstance(row, dict) or len(set(map(keyword, row))) < len(row):
        return {}
    values = {keyword(key): value for key, value in row.items() if value != ""}
    if isinstance(values.get("faults"), dict):
        values["faults"] = [values["faults"]]
    return values


def upgrade_document(document: Values) -> Values:
    """A format 1 campaign file's tables in format 2, whether exported or written by hand.

    Anything malformed that the upgrade doesn't need is passed on, for today's reader to refuse.
    """
    tables = {keyword(key): section for key, section in document.items()}
    if len(tables) < len(document):
        return without(document, "format")
    rules = tables.get("rules", {})
    with refusals_at("rules"):
        check(rules, RULES)
    tables |= present(rules=converted_rules(rules))
    records: Records = {("campaign", 0): {"rules": rules}}
    places: dict[str, list[Any]] = {}
    for section, table in SECTIONS.items():
        if not isinstance(rows := tables.get(section, []), list):
            return tables | {"format": 2}
        places[table] = []
        for position, row in enumerate(rows, 1):
            values = spelt_out(row)
            id = values.get("number") if table == "job" else position
            usable = type(id) is int and (table, id) not in records
            if usable and values.get("kind" if table == "event" else "name"):
                name = position if table == "event" else quote(values["name"])
                with refusals_at(f"{section.removesuffix('s')} {name}"):
                    check(values, STORED[table])
                records[table, id or 0] = values
                places[table].append(id)
            else:
                places[table].append([row])
    converter = Converter()
    converter.convert(records)
    new = converter.records(converter.memory)
    ids = {(t, converter.get("row", id)): id for t, id in new if t in ("character", "item")}

    def written(table: str, place: Any) -> Any:
        if isinstance(place, list):
            return place[0]
        old = records[table, place] or {}
        values = new[table, ids.get((table, place), place)] or {}
        by_name = table == "item" or old.get("state", "queued") in OPEN
        keys = [
            key
            for key in ("crafted_by", "who", "item", "design")
            if key in values and table != "event"
        ]
        return without(values, "place") | {
            k: old[k] if by_name else {"id": values[k]} for k in keys
        }

    for section, table in SECTIONS.items():
        others = (
            v
            for (t, _), v in new.items()
            if t == table
            and v
            and v.get("status", v.get("state")) in ("planned", "unmade", "removed")
        )
        stubs = [
            without(v, "place") | {k: {"id": v[k]} for k in ("who", "item") if k in v}
            for v in others
        ]
        tables[section] = [*(written(table, place) for place in places[table]), *stubs]
    return tables | {"format": 2}
