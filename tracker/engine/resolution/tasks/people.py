"""Tasks that act on a character or the purse: treating, earning and learning."""

from collections.abc import Iterator
from fractions import Fraction

from tracker.engine.game import GameState
from tracker.engine.model import (
    Campaign,
    Character,
    Job,
)
from tracker.engine.resolution import progression
from tracker.engine.resolution.effects import (
    Effects,
    GivePoints,
    SetAbsence,
    SetTrained,
)
from tracker.engine.resolution.tasks.base import Faults, Task
from tracker.engine.rules.schema import Outcome, Result, Rules
from tracker.engine.values.amounts import highest
from tracker.engine.values.clock import ratio, scale_down
from tracker.engine.values.fields import changed
from tracker.engine.values.names import title
from tracker.engine.values.reasons import Reason, Why, because


class Treat(Task):
    own_options = ("patient",)

    def problems(self, campaign: Campaign) -> Iterator[tuple[str, str]]:
        if not self.order.patient:
            yield "patient", "it is missing. Name someone who is away."

    def warnings(self, campaign: Campaign, job: Job) -> Iterator[str]:
        if (patient := campaign.characters.get(self.order.patient)) and patient.treated:
            yield f"{patient.name} has been treated already: this won't shorten it again."

    def cut_short(self, campaign: Campaign, job: Job) -> Outcome | None:
        patient = campaign.characters.get(self.order.patient)
        if patient and not (patient.is_away(campaign.clock) or job.rerolling):
            return Outcome(Result.DONE, cut_short=because(Why.PATIENT_BACK, patient.name))
        return super().cut_short(campaign, job)

    def work_effects(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        patient = campaign.characters.get(self.order.patient)
        at = job.ended or campaign.clock
        if patient and patient.away and patient.is_away(at) and not patient.treated:
            cut = scale_down(patient.away - at, self.rules.crew.treatment_cuts)
            yield SetAbsence(patient.id, patient.away - cut, patient.away_for, treated=True)
        yield from super().work_effects(campaign, job, faults)


class Earn(Task):
    personal = pays_wages = suits_a_routine = True
    not_taken = ("helpers", "dc", "repeat", "budget", "item")

    def wages(self, campaign: Campaign, job: Job, total: int) -> Fraction:
        span, _ = self.time(campaign, changed(job, carried=None))
        top, bottom = ratio(self.rules.crew.weekly_pay)
        week = campaign.shift_of().length * self.rules.time.week
        return Fraction(max(0, total) * top * span.value(span.dice or 1), bottom * week)

    def wages_due(self, campaign: Campaign, job: Job) -> Fraction:
        if job.last_rolls:
            total = job.last_rolls[0].total
        else:
            # A job that is overridden before it has rolled earns what taking 10 would.
            worker = campaign.characters.get(self.order.who)
            skill = worker.skills.get(self.order.skill) if worker else None
            total = 10 + (skill.score if skill else 0)
        return self.wages(campaign, job, total) + job.pay_carried

    def side_effects(self, campaign: Campaign, job: Job, outcome: Outcome) -> Effects:
        if outcome.result is not Result.FAILED and not outcome.cut_short:
            outcome = changed(outcome, credits=int(self.wages_due(campaign, job)))
        yield from super().side_effects(campaign, job, outcome)


class Study(Task):
    own_options = ("points", "focus", "teacher")
    not_taken = ("helpers",)
    teaches = personal = suits_a_routine = True

    @classmethod
    def skills_it_raises(cls, rules: Rules, worker: Character) -> list[str]:
        d100 = [name for name in worker.skills if rules.skills[name].sides == 100]
        return d100 or list(worker.skills) or [""]

    def problems(self, campaign: Campaign) -> Iterator[tuple[str, str]]:
        if self.order.points and not self.order.skill:
            worker = campaign.name_of(self.order.who)
            yield "points", f"{worker} has no skill to put them into. Add one first."

    def warnings(self, campaign: Campaign, job: Job) -> Iterator[str]:
        if not (self.order.points or self.lifts_cap):
            yield "It gives no points. Say how many it should, such as points=3."

    def impossible(self, game: GameState, job: Job) -> Reason | None:
        """Why a study routine can't run: its self-taught student has reached the highest Rating.

        A study that is no routine always runs, and any points past that Rating are lost.
        """
        if not (self.order.routine and self.order.skill):
            return None
        worker = game.campaign.characters[self.order.who]
        rules = self.rules.d100
        if progression.room(rules, worker.skills[self.order.skill], self.order.focus) == 0:
            return because(Why.AT_CAP, worker.name, rules.self_taught_cap)
        return None

    @property
    def points(self) -> int:
        """The points that the study gives; for dice that are not yet thrown, their highest total."""
        return highest(self.order.points)

    def limits(self, campaign: Campaign) -> list[tuple[int, Why, int | str]]:
        """The most points that the cap and the teacher each allow, with the reason."""
        order, cap = self.order, self.rules.d100.self_taught_cap
        worker = campaign.characters.get(order.who)
        skill = worker.skills.get(order.skill) if worker else None
        if skill is None:
            return []
        found: list[tuple[int, Why, int | str]] = []
        room = progression.room(self.rules.d100, skill, order.focus)
        if room is not None and not self.lifts_cap:
            found.append((room, Why.LOST_TO_CAP, cap))
        teacher = campaign.record(order.teacher)
        if isinstance(teacher, Character):
            room = progression.room_under(teacher.skills.get(order.skill), skill, order.focus)
            found.append((room, Why.LOST_TO_TEACHER, teacher.name))
        return found

    def points_given(self, campaign: Campaign) -> int:
        return min((self.points, *(room for room, _, _ in self.limits(campaign))))

    def points_lost(self, campaign: Campaign) -> Reason | None:
        if not (lost := self.points - self.points_given(campaign)):
            return None
        _, why, what = min(self.limits(campaign), key=lambda limit: limit[0])
        return because(why, lost, self.points, what)

    def work_effects(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        order = self.order
        worker = campaign.characters.get(self.order.who)
        if worker and (skill := worker.skills.get(order.skill)):
            part, focus = progression.part_for(skill, order.focus)
            yield GivePoints(order.who, order.skill, part, self.points_given(campaign), focus)


class Training(Study):
    lifts_cap = True
    suits_a_routine = False

    @classmethod
    def skills_it_raises(cls, rules: Rules, worker: Character) -> list[str]:
        return [name for name in worker.skills if rules.skills[name].has_cap]

    def problems(self, campaign: Campaign) -> Iterator[tuple[str, str]]:
        skill = self.order.skill
        if not (skill and self.rules.skills[skill].has_cap):
            yield "skill", f"{title(skill)} has no cap to lift. Use the task study."

    def work_effects(self, campaign: Campaign, job: Job, faults: Faults) -> Effects:
        yield SetTrained(self.order.who, self.order.skill, True)
        yield from super().work_effects(campaign, job, faults)
