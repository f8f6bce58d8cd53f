"""A form that shows only the fields of the chosen task, and previews the job as it is typed."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from rich.text import Text

from tracker.actions.desk import Report
from tracker.engine.chances import odds
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Character, D20Skill, D100Skill, Job
from tracker.engine.names import match, title
from tracker.engine.play import Play
from tracker.engine.reports import outlook, summaries
from tracker.engine.resolution import attempt
from tracker.engine.ruleset.rules import Grade, Task
from tracker.engine.validation import orders
from tracker.ui import styles
from tracker.ui.dialogs.entries import Entry, entries_of
from tracker.ui.dialogs.form import PREVIEW_DELAY_SECONDS, Doer, Form, Values
from tracker.ui.widgets.lines import Line

__all__ = ["JobForm", "Values"]

ONLY_IN_THE_QUEUE = ("name", "after", "overtime", "pinned", "note", "gm_note")
STAND_IN_TIME = "1h"


class Preview(NamedTuple):
    lines: list[Line]
    hints: dict[str, str]


class JobForm(Form):
    def __init__(
        self,
        heading: str,
        act: Callable[[Doer, Values], Report[Job]],
        values: Values | None = None,
        *,
        editing: Job | None = None,
        at_once: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(
            heading,
            self.rows,
            self.submit,
            values,
            preview=lambda _: [],
            preview_rows=5,
            only_changes=editing is not None,
            verb="Roll" if at_once else "Save",
            **options,
        )
        self.act, self.editing, self.at_once = act, editing, at_once
        self.hints: dict[str, str] = {}
        self.candidates: dict[str, str] = {}
        self.kind: Task | None = None
        self.doing: dict[str, str] = {}

    def rows(self, values: Values) -> Iterable[Entry]:
        campaign, entries = self.campaign, entries_of(Job)
        self.doing = self.doing or outlook.activities(campaign)
        crew = [each for each in campaign.crew() if each.skills or not self.at_once]
        entries["who"].offer(
            {each.name: self.candidates.get(each.name) or self.about(each) for each in crew}
        )
        if self.at != "who" or not self.entries:
            values["who"] = values.get("who") or self.likely_worker(crew, values.get("task", ""))
        worker = campaign.characters.get(match(values["who"], campaign.characters) or "")
        self.kind = task = self.settle_task(entries, worker, values) if worker else None
        shown = orders.keys_of(task) if task else {"name", "who", "task"}
        if worker and task:
            shown -= self.offer_options(entries, worker, task, values)
        entries["name"].hint = self.usual_name()
        for name, hint in self.hints.items():
            entries[name].hint = hint
        if not self.at_once:
            return [entry for name, entry in entries.items() if name in shown]
        entries["rolls"].label, entries["rolls"].hint = "Die", "the tracker rolls"
        order = dict.fromkeys(("who", "task", "skill", "grade", "item", "rolls", *entries))
        return [entries[name] for name in order if name in shown and name not in ONLY_IN_THE_QUEUE]

    def about(self, character: Character) -> str:
        skills = ", ".join(
            summaries.skill_in_brief(name, skill) for name, skill in character.skills.items()
        )
        return (
            skills + ", idle" * self.doing.get(character.name, "").startswith("idle")
            if skills
            else ""
        )

    def likely_worker(self, crew: list[Character], task: str) -> str:
        def unfit(each: Character) -> tuple[bool, bool]:
            if self.at_once:
                return not any(isinstance(skill, D20Skill) for skill in each.skills.values()), False
            able = not task or task in orders.tasks_for(self.campaign.rules, each)
            return not able, not self.doing.get(each.name, "").startswith("idle")

        return min(crew, key=unfit).name if crew else ""

    def settle_task(
        self, entries: dict[str, Entry], worker: Character, values: Values
    ) -> Task | None:
        """Offer the worker's tasks and skills, and keep the choices in step with them."""
        rules = self.campaign.rules
        tasks = {name: self.task_of(worker, name) for name in orders.tasks_for(rules, worker)}
        entries["task"].offer(
            {name: task.about for name, task in tasks.items() if task.sides or not self.at_once}
        )
        self.keep_among(entries["task"], "repair" if "repair" in tasks else "")
        if values.get("task") not in tasks:
            return None
        skills = orders.skills_for(rules, worker, values["task"])
        kept = self.editing.skill if self.editing and self.editing.task == values["task"] else ""
        entries["skill"].offer(skills + [kept] * (kept in worker.skills and kept not in skills))
        self.keep_among(entries["skill"])
        return rules.tasks_of.get(values["skill"], {}).get(values["task"])

    def task_of(self, worker: Character, name: str) -> Task:
        tasks_of = self.campaign.rules.tasks_of
        return next(
            tasks_of[skill][name] for skill in (*worker.skills, "") if name in tasks_of[skill]
        )

    def keep_among(self, entry: Entry, usual: str = "") -> None:
        """A choice that another field has made impossible goes back to the usual one."""
        being_typed = self.at == entry.name and bool(self.entries)
        if not being_typed and self.values.get(entry.name) not in entry.options:
            if (
                self.values.get(entry.name)
                and entry.name in self.entries
                and self.values[entry.name] not in self.entries[entry.name].options
            ):
                return
            self.values[entry.name] = usual or next(iter(entry.options), "")

    def offer_options(
        self, entries: dict[str, Entry], worker: Character, task: Task, values: Values
    ) -> set[str]:
        """Fill in what each field can complete to. Gives the fields that there is no call for."""
        campaign, needless = self.campaign, set()
        jobs = [
            job
            for job in campaign.open_jobs()
            if not self.editing or job.number != self.editing.number
        ]
        coming = {job.item: "to be made" for job in jobs if campaign.task_of(job).creates}
        items = {name: item.state(campaign.rules) for name, item in campaign.items.items()}
        stalled = dict.fromkeys(worker.stalled, "stalled") if task.does == "research" else {}
        entries["item"].offer(
            stalled | items | {n: s for n, s in coming.items() if n not in items},
            closed=not task.creates,
        )
        entries["item"].hint = "named after the job" if task.creates else ""
        entries["design"].offer(
            [name for name, item in campaign.items.items() if item.kind == "design"]
            + [job.item for job in jobs if campaign.task_of(job).does == "design"]
        )
        item = campaign.items.get(match(values.get("item", ""), campaign.items) or "")
        entries["remove"].offer(
            [*item.conditions, *["fault"] * any(not f.hidden for f in item.faults)] if item else [],
            closed=False,
        )
        entries["grade"].offer({name: grade_note(grade) for name, grade in task.grades.items()})
        self.keep_among(entries["grade"])
        entries["circumstances"].offer(
            {name: f"{change:+}" for name, change in task.circumstances.items()}
        )
        entries["hide"].offer(
            [
                n
                for n, s in worker.skills.items()
                if isinstance(s, D20Skill) and n != values["skill"]
            ]
        )
        entries["tools"].offer([*worker.tools, *campaign.tools, "none"])
        entries["after"].offer({job.name: f"#{job.number}" for job in jobs})
        entries["presets"].offer(preset_options(campaign))
        if isinstance(skill := worker.skills.get(values["skill"]), D100Skill):
            entries["focus"].offer([*skill.specialities, *skill.specifics], closed=False)
        if task.does == "mend":
            entries["value"].help = "Parts cost a share of the item's value, and it has none yet."
            needless |= {"value"} if item is None or item.value is not None else set()
        return needless | {name for name in ("skill", "grade") if len(entries[name].options) < 2}

    def usual_name(self) -> str:
        return f"{title(self.values.get('task', ''))} {self.values.get('item', '')}".strip()[:120]

    def given(self) -> Values:
        values = super().given()
        if not self.editing:
            blank = dict.fromkeys(entries_of(Job), "")
            return (
                blank
                | values
                | {
                    "name": values.get("name") or self.usual_name(),
                    "skill": self.values.get("skill", ""),
                }
            )
        changed_skill = self.values.get("skill", "") != self.editing.skill or "task" in values
        return values | {"skill": self.values.get("skill", "")} if changed_skill else values

    def submit(self, do: Doer, values: Values) -> Report[Job]:
        if (
            self.kind
            and self.kind.does == "mend"
            and "value" in self.entries
            and not self.values.get("value")
        ):
            raise Refusal("parts cost a share of the item's value. Give it, or 0.", "value")
        return self.act(do, values)

    def rehearse(self) -> None:
        doer, values = Doer(self.tracker.desk, rehearsal=True), self.given()
        untimed = bool(self.kind and not self.kind.grades and not self.values.get("time"))
        values |= {"time": STAND_IN_TIME} if untimed else {}

        def compute() -> Preview:
            try:
                report = self.act(doer, values)
            except Refusal as refusal:
                self.rehearsed = None
                return Preview([Text(text, styles.QUIET) for text in self.worded(refusal)], {})
            self.rehearsed = report.view.campaign, report.value, untimed
            return preview_of(
                report.view.campaign, report.value, untimed=untimed, at_once=self.at_once
            )

        self.tracker.background("preview", compute, self.show_job, PREVIEW_DELAY_SECONDS)

    def show_job(self, preview: Preview) -> None:
        if self.is_attached:
            self.hints, self.candidates = preview.hints, self.candidates if self.at == "who" else {}
            self.show_preview(preview.lines)
            self.refresh_entries()
            self.draw()
            self.compare_workers()

    def go_to(self, name: str) -> None:
        super().go_to(name)
        self.compare_workers()

    def compare_workers(self) -> None:
        """On the worker's row, list each candidate's chance and likely finish."""
        if self.at != "who" or (rehearsed := getattr(self, "rehearsed", None)) is None:
            return
        campaign, job, untimed = rehearsed

        def compute() -> dict[str, str]:
            return {
                each.who: odds.percent(each.p_done)
                + (
                    ""
                    if untimed or self.at_once
                    else f", {campaign.units.moment(each.finish)}"
                    if each.finish
                    else ", held up"
                )
                for each in odds.candidates(campaign, job)
            }

        def deliver(candidates: dict[str, str]) -> None:
            if self.is_attached:
                self.candidates = candidates
                self.refresh_entries()
                self.draw()

        if job.is_open:
            self.tracker.background("candidates", compute, deliver)


def grade_note(grade: Grade) -> str:
    dc = (
        "no check"
        if grade.dc is None
        else f"DC {grade.dc}" + (f" + {grade.per_level:g} x level" if grade.per_level else "")
    )
    return ", ".join(filter(None, (grade.example, dc, str(grade.time))))


def preset_options(campaign: Campaign) -> list[str]:
    return [
        f"{name}={option}"
        for name, options in campaign.rules.decisions().items()
        for option in options
    ]


def preview_of(campaign: Campaign, job: Job, *, untimed: bool, at_once: bool) -> Preview:
    """The check, time, cost, odds and finish of a job as it would be saved."""
    play = Play(campaign)
    if not job.is_open:
        return Preview([f"It would end now: {job.result}."], {})
    task, (*sums, needs) = campaign.task_of(job), outlook.arithmetic(play, job)
    lines: list[Line] = [
        Text(f"! {text}", styles.WARNING) for text in orders.cautions(campaign, job)
    ]
    lines += sums
    if untimed:
        chance = (
            f"{odds.percent(odds.odds_of(campaign, job).p_done)} to be done. " if task.sides else ""
        )
        return Preview(
            [*lines, Text(f"{chance}Give the time to see the finish.", styles.QUIET)], {}
        )
    lines += [needs, *([odds.odds_line(campaign, job)] if task.sides else [])]
    if not at_once:
        future = outlook.projected(campaign)
        due, fate = (
            summaries.due(job, future, campaign),
            outlook.standing(Play(future), future.jobs[job.number]),
        )
        lines.append(
            Text(f"Due {due}", styles.STRONG)
            if due
            else Text(
                f"! It can't finish as things stand: {fate.reason or fate.state}", styles.WARNING
            )
        )
    check = attempt.check(play, job, task)
    hints = (
        {"dc": str(check.dc) if check and check.dc is not None else "no check"}
        if task.sides == 20
        else {}
    )
    return Preview(
        lines,
        hints
        | (
            {"time": outlook.time_sum(campaign, job).replace(" of work", "")} if task.grades else {}
        ),
    )
