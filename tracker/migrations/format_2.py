"""Turns the records of format 2 into those of format 3. It is pure, and its defaults are frozen.

Three things changed. Credits and stock have one effect. A pending outcome refers to its stock by
id. What a job lost, and what brought auto-listed stock, are on the records: the log gives both.
A value of the wrong shape is passed on as it is, for the reader to refuse.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from tracker.engine.values.names import keyword

Values = dict[str, Any]
Address = tuple[str, int]
Records = dict[Address, Values | None]
"""Records' values by table and id. None stands for a record that doesn't exist."""

COLUMNS = {
    "campaign": (),
    "character": ("name", "status", "place"),
    "item": ("name", "status", "crafted_by", "place"),
    "stock": ("name", "status", "count", "place"),
    "job": ("name", "state", "who", "item", "design", "place"),
    "schedule": ("text",),
    "reminder": ("text",),
    "event": ("kind", "job", "who", "item", "credits", "revision"),
}
"""For each format 2 table, the values that had columns of their own. The rest were in `data`."""


def table_in(values: Values, key: str) -> Values:
    found = values.get(key)
    return found if isinstance(found, dict) else {}


def tables_in(values: Values, key: str) -> list[Values]:
    found = values.get(key)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def number_in(values: Values, key: str) -> int:
    found = values.get(key)
    return found if isinstance(found, int) else 0


def subjects_of(line: Values) -> list[Address]:
    """The (table, id) of the job and of each stock that a line of the log concerns."""
    stock = (("stock", number_in(each, "id")) for each in tables_in(line, "stock"))
    return [("job", number_in(line, "job")), *stock]


def new_effect(effect: Any, *, takes_back: bool) -> Any:
    kind = effect.get("effect") if isinstance(effect, dict) else None
    if kind == "give_credits":
        goods = {"credits": effect.get("amount", "")}
    elif kind == "give_stock":
        goods = {"stock": {str(effect.get("stock")): effect.get("count", "")}}
    else:
        return effect
    new = {"effect": "give_goods", "goods": goods}
    return new | {"takes_back": True} if takes_back else new


def new_effects(parts: Values, *, takes_back: bool) -> Values:
    new = dict(parts)
    for part, effects in parts.items():
        if isinstance(effects, list):
            new[part] = [new_effect(each, takes_back=takes_back) for each in effects]
    return new


def losses_of(job: Values, log: list[Values]) -> int:
    """The total credits that a format 2 job's outcomes took from the purse.

    The job's `log` gives the earlier attempts' losses, and its `undo` the last attempt's.
    """
    before_last = since = 0
    for line in log:
        if line.get("correction"):
            continue
        if line.get("kind") == "gained":
            since += max(0, -number_in(line, "credits"))
        elif line.get("kind") in ("attempted", "ended") and line.get("result") != "unfinished":
            before_last, since = before_last + since, 0
    undo = table_in(job, "undo")
    refunds = (number_in(each, "amount") for part in undo for each in tables_in(undo, part))
    return before_last + sum(amount for amount in refunds if amount > 0)


def outcome_stock(rules: Values) -> set[str]:
    """The names of all the stock that outcomes in the house rules mention, at any depth."""
    names = set(table_in(rules, "stock"))
    for key in rules:
        names |= outcome_stock(table_in(rules, key))
    return names


def sources_of(id: int, log: list[Values]) -> Values:
    """A stock's `brought_by` and `delivered_by`: the jobs and public entries that added to it."""
    jobs, entries = Counter[int](), dict[int, None]()
    for line in log:
        own = (each for each in tables_in(line, "stock") if each.get("id") == id)
        count = sum(number_in(each, "count") for each in own)
        if line.get("kind") == "gained" and (count > 0 or line.get("correction")):
            jobs += Counter({number_in(line, "job"): count})
        kind = line.get("kind")
        delivered = kind == "bought" or (kind in ("scheduled", "edited") and count > 0)
        if delivered and not line.get("secret"):
            entries[number_in(line, "entry")] = None
    brought = {str(number): jobs[number] for number in sorted(jobs)}
    return {"brought_by": brought, "delivered_by": list(entries)}


class State:
    """A format 2 campaign at one point of its undo history."""

    def __init__(self, records: Records) -> None:
        self.records: Records = {}
        self.lines: dict[Address, set[int]] = {}
        """The numbers of the log's lines about each job and each stock, by its address."""
        self.stock: dict[int, Values] = {}
        self.pending: set[Address] = set()
        """The addresses of the jobs that have work under way, and so may have a pending outcome."""
        self.update(records)

    def update(self, records: Records) -> None:
        for (table, id), values in records.items():
            if table == "event":
                for subject in subjects_of(self.records.get((table, id)) or {}):
                    self.lines.get(subject, set()).discard(id)
                for subject in subjects_of(values or {}):
                    self.lines.setdefault(subject, set()).add(id)
            elif table == "stock":
                self.stock[id] = values or {}
            elif table == "job" and table_in(values or {}, "stretch"):
                self.pending.add((table, id))
            else:
                self.pending.discard((table, id))
            self.records[table, id] = values

    def log_of(self, subject: Address) -> list[Values]:
        return [self.records["event", id] or {} for id in sorted(self.lines.get(subject, ()))]

    def affected_by(self, records: Records) -> set[Address]:
        """The addresses of other records whose format 3 values may change when `records` change."""
        found: set[Address] = set()
        for (table, id), values in records.items():
            if table == "event":
                for line in (values, self.records.get((table, id))):
                    found.update(each for each in subjects_of(line or {}) if each[0] == "stock")
            elif table == "stock":
                found |= self.pending
            elif table in ("campaign", "schedule"):
                found.update(("stock", id) for id in self.stock)
        return found - records.keys()

    def upgraded(self, addresses: Iterable[Address]) -> Records:
        new: Records = {}
        for table, id in addresses:
            values = self.records.get((table, id))
            if values and table == "job":
                values = self.new_job(id, values)
            elif values and table == "stock":
                values = self.new_stock(id, values)
            new[table, id] = values
        return new

    def new_job(self, number: int, old: Values) -> Values:
        job = dict(old)
        for key in ("undo", "redo"):
            if parts := table_in(old, key):
                job[key] = new_effects(parts, takes_back=key == "undo")
        if losses := losses_of(old, self.log_of(("job", number))):
            job["spent"] = number_in(old, "spent") + losses
            job["earned"] = number_in(old, "earned") + losses
        stretch = table_in(old, "stretch")
        if options := table_in(stretch, "options"):
            new = {name: self.new_outcome(each) for name, each in options.items()}
            job["stretch"] = stretch | {"options": new}
        return job

    def new_outcome(self, outcome: Any) -> Any:
        if not (isinstance(outcome, dict) and table_in(outcome, "stock")):
            return outcome
        listed = {
            keyword(str(each["name"])): id
            for id, each in self.stock.items()
            if "name" in each and each.get("status", "active") == "active"
        }
        # Stock that isn't listed gave nothing. It keeps its place, since dice go by position.
        unlisted = 10**12 - len(outcome["stock"])
        counts = enumerate(outcome["stock"].items(), unlisted)
        return outcome | {"stock": {str(listed.get(name, n)): count for n, (name, count) in counts}}

    def new_stock(self, id: int, stock: Values) -> Values:
        """A format 2 stock in format 3.

        Stock that was listed automatically is marked so, and gains its sources. Stock that was
        secret is unchanged, and so stays secret.
        """
        log = self.log_of(("stock", id))
        if stock.get("secret") or not self.was_auto_listed(stock, log):
            return stock
        sources = sources_of(id, log)
        entries = ((id, self.records.get(("schedule", id)) or {}) for id in sources["delivered_by"])
        sources["delivered_by"] = [id for id, entry in entries if not entry.get("secret")]
        return stock | {"auto_listed": True} | sources

    def was_auto_listed(self, stock: Values, log: list[Values]) -> bool:
        about_it = [line for line in log if line.get("about") == "stock"]
        changes = (each.get("what") for line in about_it for each in tables_in(line, "changes"))
        if "secret" in changes:
            return False
        if any(table_in(line, "reason").get("why") == "first_named" for line in about_it):
            return True
        # What an outcome listed while a file was imported has no line of its own.
        rules = table_in(self.records.get(("campaign", 1)) or {}, "rules")
        is_bare = not about_it and not stock.keys() & {"price", "note", "gm_note"}
        return is_bare and keyword(str(stock.get("name"))) in outcome_stock(rules)


def upgrade_history(
    current: Records, other_sides: dict[int, Records], undone: set[int]
) -> tuple[Records, dict[int, Records]]:
    """A format 2 campaign's records in format 3, and each undo step's records by its id."""
    new_sides = {}
    backwards = sorted(other_sides.keys() - undone, reverse=True)
    for steps in (backwards, sorted(other_sides.keys() & undone)):
        state = State(current)
        for step in steps:
            records = other_sides[step]
            before = state.upgraded(state.affected_by(records))
            state.update(records)
            after = state.upgraded(before)
            new_sides[step] = state.upgraded(records)
            new_sides[step] |= {key: after[key] for key in after if after[key] != before[key]}
    return State(current).upgraded(current), new_sides


def upgrade_document(document: Values) -> Values:
    """A format 2 campaign file's tables in format 3. Only an export's records need any change."""
    tables = {keyword(key): section for key, section in document.items()}
    if len(tables) < len(document):
        return {key: section for key, section in document.items() if keyword(key) != "format"}
    records: Records = {("campaign", 1): {"rules": table_in(tables, "rules")}}
    records |= {("event", n): line for n, line in enumerate(tables_in(tables, "log"), 1)}
    sections = ("stock", "stock", "id"), ("jobs", "job", "number"), ("schedule", "schedule", "id")
    for section, table, key in sections:
        rows = (row for row in tables_in(tables, section) if number_in(row, key))
        records |= {(table, row[key]): row for row in rows}
    new = State(records).upgraded(records)
    by_row = {id(row): new[address] for address, row in records.items()}
    for section, _, _ in sections:
        if isinstance(tables.get(section), list):
            tables[section] = [by_row.get(id(row), row) for row in tables[section]]
    return tables | {"format": 3}
