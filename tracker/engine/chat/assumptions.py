"""Fills in what a wish for a job leaves out, from earlier jobs and from the house rules."""

from collections.abc import Callable
from dataclasses import replace

from tracker.engine.chat.wishes import Question, Wish
from tracker.engine.game import GameState, with_tools_free
from tracker.engine.model import Character, Job, Order
from tracker.engine.resolution.tasks import Task, task_for, task_of
from tracker.engine.rules.chat_words import usual_words
from tracker.engine.rules.schema import SUCCESSES
from tracker.engine.validation.orders import skills_for
from tracker.engine.values import fields
from tracker.engine.values.names import fold, keyword, match, named_like, next_free_name

PastJobs = Callable[[int, str], list[Job]]
"""A function from a character's id and a task to their latest such jobs, the newest first."""
USUAL_CYCLE = "1 week"
USUAL_TIMES = ("1 day", "2 days", "3 days", "1 week", "4h")


class Assumptions:
    """The values of one wish, as they are filled in."""

    def __init__(self, game: GameState, wish: Wish, worker: Character) -> None:
        self.campaign, self.wish, self.worker = game.campaign, wish, worker
        self.values, self.assumed = dict(wish.values), list(wish.assumed)
        self.questions = list(wish.questions)

    def assume(self, key: str, value: str) -> None:
        self.values[key] = value
        self.assumed.append(key)

    def is_set(self, flag: str) -> bool:
        return keyword(self.values.get(flag, "no")) in fields.YES

    def task_with(self, skill: str) -> Task | None:
        rules, name = self.campaign.rules, keyword(self.values["task"])
        rule = rules.tasks_of.get(skill, {}).get(name)
        if rule is None:
            return None
        item = match(
            self.values.get("item", ""), (each.name for each in self.campaign.items.values())
        )
        order = Order(
            "Trial",
            self.worker.id,
            name,
            skill,
            grade=next(iter(rule.grades), ""),
            item=self.campaign.item(item).id if item else 0,
            dc=None if rule.grades else rules.chat.dc,
        )
        return task_for(rules, order)

    def choose_skill(self) -> None:
        """Of several skills that fit, take the likelier to succeed. A plain check needs the GM's pick."""
        task = keyword(self.values["task"])
        fitting = [each for each in skills_for(self.campaign.rules, self.worker, task) if each]
        rule = self.campaign.rules.time.tasks.get(task)
        if rule and rule.does == "study":
            fitting = list(self.worker.skills)
        healing = usual_words()["skills"]["healing"]
        if task == "treat":
            fitting = [each for each in fitting if set(each.split("_")) & set(healing)] or fitting
        if len(fitting) < 2 or (rule and "teacher" in self.values):
            if len(fitting) == 1:
                self.values["skill"] = fitting[0]
            return
        fitting.sort(key=self.promise, reverse=True)
        self.assume("skill", fitting[0])
        is_a_healer = bool(set(fitting[0].split("_")) & set(healing))
        if rule or task == "check" or (task == "treat" and not is_a_healer):
            self.questions.append(Question("Which skill?", "skill", tuple(fitting)))

    def promise(self, skill: str) -> tuple[float, int]:
        """The chance that a first roll with a skill succeeds, and then the skill's score."""
        score, task = self.worker.skills[skill].score, self.task_with(skill)
        check = task.check(with_tools_free(self.campaign), Job(task.order)) if task else None
        if task is None or check is None:
            return 1, score
        bands = task.die.bands(task.rules, task.rule, check)
        faces = sum(band.high - band.low + 1 for band in bands if band.name in SUCCESSES)
        return faces / check.sides, score

    def last_job_like_it(self, past: PastJobs) -> Job | None:
        """The last job of the same character, task and subject. A secret job is never followed."""
        campaign, values = self.campaign, self.values
        subject = fold(values.get("item") or values.get("patient") or "")
        for job in past(self.worker.id, keyword(values["task"])):
            order = job.order
            is_same = subject == fold(campaign.name_of(order.item or order.patient))
            is_same = is_same and order.skill == keyword(values.get("skill", order.skill))
            if not subject and order.task not in ("study", "training"):
                is_same = is_same and fold(order.name) == fold(values.get("name", ""))
            if is_same and not (order.routine or job.at_table or campaign.is_secret(job)):
                return job
        return None

    def build_from_a_design(self) -> None:
        """Read "build the drone" as a build from that design. The item then needs its own name."""
        campaign, said = self.campaign, self.values.get("item", "")
        designs = [each.name for each in campaign.items.values() if each.kind == "design"]
        for job in campaign.open_jobs():
            if task_of(campaign, job).rule.does == "design":
                designs.append(campaign.name_of(job.order.item))
        if design := match(said, designs):
            to_be_made = (campaign.name_of(job.order.item) for job in campaign.open_jobs())
            name = next_free_name(f"{design} Mk 1", [*campaign.names("item"), *to_be_made])
            self.assume("design", design)
            self.assume("item", name)

    def fill_in(self, past: PastJobs) -> None:
        campaign, values = self.campaign, self.values
        if not values.get("skill"):
            self.choose_skill()
        skill = keyword(values.get("skill", ""))
        task = self.task_with(skill if skill in self.worker.skills else "")
        if task is None:
            return
        last, options = self.last_job_like_it(past), task.options()
        earlier = fields.shown(last.order, campaign.context) if last else {}
        is_routine = self.is_set("routine")
        if "dc" in options and "dc" not in values:
            usual = "" if task.rule.grades else str(campaign.rules.chat.dc)
            if dc := earlier.get("dc") or usual:
                self.assume("dc", dc)
        if task.rule.does == "study" and "points" not in values and not is_routine and skill:
            self.assume("points", earlier.get("points") or str(campaign.rules.chat.points))
        if "design" in options and "design" not in values:
            self.build_from_a_design()
        focuses = self.worker.skills[skill].focuses if skill in self.worker.skills else []
        alike = [each for each in focuses if named_like(each, values.get("item", ""))]
        if alike and "focus" in options and "focus" not in values and not task.teaches:
            self.assume("focus", alike[0])
        if "time" in values:
            return
        heals = task.rule.does == "mend" and "item" in values and "remove" not in values
        if heals and "repeat" not in values and "take" not in values:
            self.assume("repeat", "yes")
        if is_routine:
            self.assume("time", USUAL_CYCLE)
        elif earlier.get("time"):
            self.assume("time", earlier["time"])
        elif not task.rule.grades:
            self.questions.append(Question("How long does it take?", "time", USUAL_TIMES))


def with_assumptions(game: GameState, wish: Wish, past: PastJobs) -> Wish:
    """A wish for a job, with its skill, DC, points and time, or with the questions for them."""
    name = match(wish.values.get("who", ""), (each.name for each in game.campaign.crew()))
    if name is None:
        return wish
    found = Assumptions(game, wish, game.campaign.character(name))
    found.fill_in(past)
    return replace(
        wish, values=found.values, assumed=tuple(found.assumed), questions=tuple(found.questions)
    )
