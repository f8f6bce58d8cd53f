"""Fills in what a wish for a job leaves out, from its item, earlier jobs and the house rules."""

from dataclasses import replace
from fractions import Fraction

from tracker.engine.chat.history import History
from tracker.engine.chat.job_goods import RATES
from tracker.engine.chat.job_times import seconds_in
from tracker.engine.chat.wishes import LESSONS, Wish, job_name, value_question
from tracker.engine.game import GameState, with_tools_free
from tracker.engine.model import Character, Job, Order
from tracker.engine.repairs import assumed_values
from tracker.engine.resolution.tasks import Task, task_for, task_of
from tracker.engine.rules.chat_words import usual_words
from tracker.engine.rules.schema import SUCCESSES
from tracker.engine.secrecy import is_secret_job
from tracker.engine.validation.orders import skills_for
from tracker.engine.values import fields
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import fold, keyword, match, named_like, next_free_name

USUAL_CYCLE = "1 week"
USUAL_TIMES = ("1 day", "2 days", "3 days", "1 week", "4h")


class Assumptions:
    """The values of one wish, as they are filled in."""

    def __init__(self, game: GameState, history: History, wish: Wish, worker: Character) -> None:
        self.campaign, self.wish, self.worker = game.campaign, wish, worker
        given = (job for job, _ in history.jobs_given(worker.id))
        self.past = [
            job for job in given if not (job.at_table or is_secret_job(game.campaign, job))
        ]
        """The worker's latest jobs. A secret one is never followed, since that could show."""
        self.values, self.assumed = dict(wish.values), list(wish.assumed)
        self.questions = list(wish.questions)

    def assume(self, key: str, value: str) -> None:
        self.values[key] = value
        self.assumed.append(key)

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
            self.questions.append(value_question("Which skill?", "skill", fitting))

    def promise(self, skill: str) -> tuple[float, int]:
        """The chance that a first roll with a skill succeeds, and then the skill's score."""
        score, task = self.worker.skills[skill].score, self.task_with(skill)
        check = task.check(with_tools_free(self.campaign), Job(task.order)) if task else None
        if task is None or check is None:
            return 1, score
        bands = task.die.bands(task.rules, task.rule, check)
        faces = sum(band.high - band.low + 1 for band in bands if band.name in SUCCESSES)
        return faces / check.sides, score

    def is_like_it(self, order: Order) -> bool:
        """Whether an earlier job has the same task, skill and subject, or else the same name."""
        values = self.values
        subject = fold(values.get("item") or values.get("patient") or "")
        return (
            not order.routine
            and order.task == keyword(values["task"])
            and order.skill == keyword(values.get("skill", order.skill))
            and subject == fold(self.campaign.name_of(order.item or order.patient))
            and bool(subject or order.task in LESSONS or fold(order.name) == fold(values["name"]))
        )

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

    def fill_in(self) -> None:
        values = self.values
        if not values.get("skill"):
            self.choose_skill()
        values["name"] = job_name(values)
        skill = keyword(values.get("skill", ""))
        task = self.task_with(skill if skill in self.worker.skills else "")
        if task is None:
            return
        last = next((job.order for job in self.past if self.is_like_it(job.order)), None)
        earlier = fields.shown(last, self.campaign.context) if last else {}
        self.fill_in_options(task, skill, earlier)
        if "time" not in values:
            self.repeat_until_whole(task)
        self.fill_in_from_the_item(task)
        if "time" not in values:
            self.fill_in_time(task, earlier.get("time", ""))
        self.apply_rates()
        if "purse" not in values and ("pays" in values or task.pays_wages):
            self.assume("purse", self.campaign.purse_name(self.purse_for_pay()))

    def fill_in_options(self, task: Task, skill: str, earlier: dict[str, str]) -> None:
        usual, values = self.campaign.rules.chat, self.values
        missing = set(task.options()) - values.keys()
        dc = earlier.get("dc") or ("" if task.rule.grades else str(usual.dc))
        if "dc" in missing and dc:
            self.assume("dc", dc)
        gives_points = task.rule.does == "study" and skill and not self.wish.is_set("routine")
        if gives_points and "points" not in values:
            self.assume("points", earlier.get("points") or str(usual.points))
        if "design" in missing:
            self.build_from_a_design()
        focuses = self.worker.skills[skill].focuses if skill in self.worker.skills else []
        alike = [each for each in focuses if named_like(each, values.get("item", ""))]
        if alike and "focus" in missing and not task.teaches:
            self.assume("focus", alike[0])

    def fill_in_from_the_item(self, task: Task) -> None:
        order = fields.changed(task.order, remove=self.values.get("remove", ""))
        assumed = assumed_values(self.campaign, order)
        order = fields.changed(order, **assumed)
        for key in assumed:
            if not self.values.get(key):
                self.assume(key, fields.show(order, key, self.campaign.context))

    def repeat_until_whole(self, task: Task) -> None:
        heals = task.rule.does == "mend" and "item" in self.values
        if heals and self.values.keys().isdisjoint(("remove", "repeat", "take")):
            self.assume("repeat", "yes")

    def fill_in_time(self, task: Task, earlier: str) -> None:
        if self.wish.is_set("routine"):
            self.assume("time", USUAL_CYCLE)
        elif earlier:
            self.assume("time", earlier)
        elif not task.rule.grades:
            self.questions.append(value_question("How long does it take?", "time", USUAL_TIMES))

    def apply_rates(self) -> None:
        """Work out the pay or the cost of a job at "30 a day", once its time is known."""
        context = self.campaign.context
        for key, rate in RATES.items():
            if rate in self.values and "time" in self.values and key not in self.values:
                credits, _, unit = self.values[rate].partition("/")
                units = Fraction(
                    seconds_in(self.values["time"], context), seconds_in(f"1 {unit}", context)
                )
                self.values[key] = str(round(Fraction(credits) * units))
                if not units:
                    self.questions.append(value_question(f"What is the job's {key} in all?", key))

    def purse_for_pay(self) -> int:
        """Where the last paid job's pay went, or else to the worker if anyone has their own money."""
        campaign = self.campaign
        if "cost" in self.values:
            return PARTY
        for job in self.past:
            task = task_for(campaign.rules, job.order)
            if job.order.pays or (task and task.pays_wages):
                return campaign.purse_in_play(job.order.purse)
        public = (each for each in campaign.characters.values() if not each.secret)
        return self.worker.id if any(each.credits for each in public) else PARTY


def with_assumptions(game: GameState, history: History, wish: Wish) -> Wish:
    """A wish for a job, with its name, skill, DC, time and purse, or with the questions for them."""
    name = match(wish.values.get("who", ""), (each.name for each in game.campaign.crew()))
    if name is None:
        return replace(wish, values=wish.values | {"name": job_name(wish.values)})
    found = Assumptions(game, history, wish, game.campaign.character(name))
    found.fill_in()
    return replace(
        wish, values=found.values, assumed=tuple(found.assumed), questions=tuple(found.questions)
    )
