"""Work that was done is paid, however its job ends."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from tests.random_actions import SEEDS
from tests.support import advance, do, game_with, job, order
from tracker.engine.edits import adventures
from tracker.engine.errors import Refusal
from tracker.engine.model import JobState
from tracker.engine.values.clock import DAY, HOUR

BONUSES = {"Ann": 4, "Ben": 11, "Cat": 18}
CREW = [
    {"name": name, "player": name, "skills": {"piloting": {"bonus": bonus}}}
    for name, bonus in BONUSES.items()
]
HOURS_IN_A_WEEK, WEEKLY_PAY_FOR_A_POINT, TAKEN = 56, 2, 10


def credits(game, name):
    return game.campaign.character(name).credits


def ferry(**keys):
    """Paid work for Ann, at 2 x (10 + 4) = 28 a week."""
    return order("Ann", "earn", name="Ferry", take=TAKEN, purse="Ann", **keys)


def guard(**keys):
    return order("Ann", "other", name="Guard", routine=True, pays=700, time="1w", **keys)


def after_six_days(*jobs):
    game = game_with(*jobs, characters=CREW)
    advance(game, "6d")
    return game


@pytest.mark.parametrize("by_edit", [False, True])
def test_a_hand_over_pays_the_old_worker_and_starts_a_new_cycle(by_edit):
    game = after_six_days(guard(purse="Ann"))
    if by_edit:
        do(game, "edit_job", "Guard", {"who": "Ben", "purse": "Ann"})
    else:
        do(game, "assign_job", "Guard", "Ben")
    assert (credits(game, "Ann"), credits(game, "Ben")) == (600, 0)
    advance(game, "6d")
    assert credits(game, "Ben") == 0
    advance(game, "1d")
    assert (credits(game, "Ann"), credits(game, "Ben")) == (600, 700)


def test_a_hand_over_leaves_the_pay_with_the_party_and_a_paused_routine_paused():
    game = after_six_days(guard())
    do(game, "pause_job", "Guard")
    do(game, "assign_job", "Guard", "Ben")
    assert game.campaign.credits == 600 and job(game, "Guard").state is JobState.PAUSED
    assert job(game, "Guard").order.purse == 0


def test_the_new_worker_on_an_earn_is_paid_only_for_what_was_left():
    game = after_six_days(ferry())
    do(game, "assign_job", "Ferry", "Ben")
    advance(game, "1w")
    assert (credits(game, "Ann"), credits(game, "Ben")) == (28 * 6 // 7, 42 * 1 // 7)


@pytest.mark.parametrize("routine", [False, True])
def test_a_time_that_is_shorter_than_the_work_done_still_pays_for_all_of_it(routine):
    game = after_six_days(ferry(routine=routine))
    do(game, "edit_job", "Ferry", {"time": "1d"})
    assert credits(game, "Ann") == 28 * 6 // 7


def test_a_weekly_pay_that_becomes_a_daily_one_pays_the_days_so_far():
    game = after_six_days(guard(purse="Ann"))
    do(game, "edit_job", "Guard", {"time": "1d", "pays": "100"})
    advance(game, "2d")
    assert credits(game, "Ann") == 800


class Play:
    """Random play over paid work. It counts who works in each hour, without the engine's pay.

    Each `earn` takes 10, and each other routine pays 10 an hour, so an hour's pay is known.
    """

    def __init__(self, seed):
        self.random, self.game = Random(seed), game_with(characters=CREW)
        self.due = dict.fromkeys(BONUSES, Fraction(0))
        self.stops = 0
        """How often a part of a credit may have been rounded away."""

    def add(self):
        random, who = self.random, self.random.choice(list(BONUSES))
        hours = random.choice([3, 8, 20, 56])
        keys = {"time": f"{hours}h", "purse": who, "routine": random.random() < 0.7}
        if keys["routine"] and random.random() < 0.4:
            keys["until"] = f"{random.randint(2, 9)}d"
        if keys["routine"] and random.random() < 0.5:
            do(self.game, "add_job", order(who, "other", pays=10 * hours, **keys))
        else:
            do(self.game, "add_job", order(who, "earn", take=TAKEN, **keys))
        self.stops += 1

    def change(self):
        game, random = self.game, self.random
        chosen, who = random.choice(game.campaign.open_jobs()), random.choice(list(BONUSES))
        hours = random.choice([1, 4, 8, 56])
        time = {"time": f"{hours}h"} | ({"pays": 10 * hours} if chosen.order.pays else {})
        paused = chosen.state is JobState.PAUSED
        action, *rest = random.choice(
            [
                *[("assign_job", who), ("edit_job", {"who": who}), ("edit_job", time)] * 2,
                ("edit_job", time | {"who": who}),
                ("cancel_job",),
                ("resume_job" if paused else "pause_job",),
            ]
        )
        do(game, action, chosen.number, *rest)
        self.stops += 1

    def retire(self):
        leaving, successor = self.random.sample(list(BONUSES), 2)
        do(self.game, "retire_character", leaving, successor)
        do(self.game, "recall_character", leaving)
        self.stops += 1

    def set_out(self):
        campaign = self.game.campaign
        adventures.set_out(self.game, campaign.clock + 2 * DAY, self.random.choice(list(BONUSES)))

    def pass_hours(self):
        campaign = self.game.campaign
        for _ in range(self.random.randint(1, 72)):
            before = [(each, each.worked) for each in campaign.open_jobs()]
            advance(self.game, "1h")
            for each, worked in before:
                name = campaign.name_of(each.order.who)
                weekly = WEEKLY_PAY_FOR_A_POINT * (TAKEN + BONUSES[name])
                rate = 10 if each.order.pays else Fraction(weekly, HOURS_IN_A_WEEK)
                self.due[name] += rate * Fraction(each.worked - worked, HOUR)

    def step(self):
        steps = [self.add, self.pass_hours, self.pass_hours, self.retire, self.set_out]
        if self.game.campaign.open_jobs():
            steps += [self.change] * 3
        # The refusals here, such as of a second adventure, come before any change.
        with suppress(Refusal):
            self.random.choice(steps)()


@pytest.mark.parametrize("seed", SEEDS)
def test_in_random_play_the_pay_agrees_with_a_count_of_the_hours_worked(seed):
    play = Play(seed)
    for _ in range(120):
        play.step()
    for each in play.game.campaign.open_jobs():
        do(play.game, "cancel_job", each.number)
    lacking = [play.due[name] - credits(play.game, name) for name in BONUSES]
    assert sum(play.due.values()) > 100
    assert min(lacking) >= 0 and sum(lacking) < play.stops / 2
