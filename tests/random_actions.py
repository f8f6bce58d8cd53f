"""A GM who does anything at random, sensible or not. The property tests share them."""

import os
from contextlib import suppress
from functools import partial

from tests.support import EDITS, document
from tracker.actions import edits, history
from tracker.engine.document.reading import read_document
from tracker.engine.edits import adventures
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.model.events import Request
from tracker.engine.resolution import tick
from tracker.engine.validation.routines import NOT_FOR_A_ROUTINE
from tracker.engine.values.clock import DAY, HOUR, MOMENT

SEEDS = range(int(os.environ.get("TEST_SEEDS", "6")))
"""Set TEST_SEEDS for a longer search."""
ACTIONS = sorted(EDITS)
CORRECTIONS = (
    "rush_job",
    "edit_job",
    "change_roll",
    "override_result",
    "assign_job",
    "pause_job",
    "edit_item",
)
NAME_CHANGES = tuple(
    f"{verb}_{noun}"
    for verb in ("add", "edit", "remove")
    for noun in ("item", "character", "stock")
)
MAY_CANCEL_JOBS = ("retire_character", "remove_character", "remove_item")

START = """
[campaign]
credits = 3000
tools = { welder = 1, toolkit = 1, "engineering kit" = 1 }
[[characters]]
name = "Ada"
player = "Sam"
credits = 900
tech_level = 3
tools = ["toolkit"]
skills.mechanics.rating = 82
[[characters]]
name = "Bo"
shift = "22:00-06:00"
skills.mechanics = { rating = 30, specifics = { pumps = 25 } }
[[characters]]
name = "Cy"
skills.mechanics.rating = 62
[[characters]]
name = "Eli"
tools = ["engineering kit"]
skills = { engineering = { bonus = 9, ranks = 7 }, stealth.bonus = 3 }
[[characters]]
name = "Fay"
skills.engineering = { bonus = 4, ranks = 1 }
[[characters]]
name = "Doc"
away = "day 2 12:00"
skills = { medicine.rating = 55 }
[rules.d100.tasks.salvage]
skills = ["any"]
on.success.stock.parts = "1d6"
on.failure = { away = "1d6 hours", damage = "1d4" }
on.fumble = { away = "2d", credits = "-1d4x10" }
[[items]]
name = "Hull"
hp = 40
value = 900
size = "huge"
tech_level = 4
[[items]]
name = "Mine"
hp = 3
max_hp = 4
conditions = ["armed", "sensors"]
faults = [{ what = "loose wire" }]
[[items]]
name = "Plans"
kind = "design"
[[stock]]
name = "parts"
count = 4
price = 40
[[schedule]]
text = "Wages"
every = "1d"
credits = -250
stock = { parts = -1 }
"""

PEOPLE = ("Ada", "Bo", "Cy", "Eli", "Fay", "Doc", "ada", "Zoë [/b]")
THINGS = ("Hull", "Mine", "Plans", "Scoop", "scoop", "Sketch", "李, #2")
STOCK = ("parts", "Parts", "fuel", "#7")
TIMES = ("1s", "10m", "1h", "3h", "7h", "1d", "2d", "1d4 hours")
D100 = ("1", "2", "20", "33", "45", "64", "75", "84", "98", "99", "00")
D20 = ("1", "2", "10", "15", "20")
TOOLS = ("welder", "Welder, toolkit", "none", "engineering kit")
ANY_JOB = {
    "item": THINGS,
    "cost": ("10", "700", "2500"),
    "uses": ("parts=2", "parts", "fuel=3, parts=1"),
    "makes": ("parts=3", "fuel=1d6"),
    "pays": ("400", "2d6x100"),
    "purse": ("Ada", "Bo", "party"),
    "tools": TOOLS,
    "overtime": ("yes", "no"),
    "secret": ("yes",),
    "note": ("a\nb",),
}
MECHANICS = {
    "focus": ("pumps",),
    "repeat": ("yes",),
    "modifier": ("-40", "-5", "10"),
    "tech_level": ("5",),
    "presets": ("critical=quality", "fumble=explosion, bad_failure=time", "die=roll"),
}
ENGINEERING = {
    "dc": ("5", "18", "27"),
    "modifier": ("-12", "3"),
    "take": ("10", "20"),
    "repeat": ("yes",),
    "budget": ("0", "600"),
    "time": TIMES,
}
MAKING = {"design": ("Plans", "Sketch"), "go_ahead": ("yes",), "value": ("300",), "size": ("huge",)}
STUDY = {"points": ("1", "30", "1d10"), "focus": ("pumps",)}
D100_TASKS = {"repair": {}, "construct": MAKING, "modify": {}, "design": {}, "inspect": {}}
PROJECT = {"successes": ("2",), "budget": ("0",)}
D100_TASKS |= {"check": PROJECT, "salvage": {}}
D20_TASKS = {
    "repair": {"remove": ("armed", "fault"), "grade": ("simple",), "repeat": ("yes",)},
    "assess": {"circumstances": ("simple, sabotage",)},
    "diagnose": {"grade": ("manual", "built_in")},
    "identify": {"research": ("yes",), "grade": ("simple", "rare")},
    "arm_bomb": {"other_rolls": ("2",)},
    "disarm_bomb": {},
    "lock": {"alarm": ("yes",), "electronic": ("yes",)},
    "trap": {},
    "disable": {"grade": ("tricky", "equipment")},
    "craft": MAKING | {"level": ("2", "9")},
    "make_trap": MAKING | {"hide": ("stealth",)},
    "check": {"remove": ("sensors",)} | PROJECT,
    "earn": {},
}
PLAIN_TASKS = {"study": STUDY, "training": STUDY, "research": {}, "other": {}}
HANDLES = ("Sam", "Pat", "xX_zoë_Xx", "GM")
WISHES = (
    "{who} {task} {thing} {time}",
    "{who} will fix the {thing} with {other}, {time}, then study mechanics for 2 hours",
    "{who} works for cash the rest of the time",
    "{who} helps {other}",
    "buy 2 {stock} with my own money",
    "{who} buys 3 lanterns",
    "{who} sells 1 {stock}",
    "{who} sells a fur coat",
    "{who} lends {other} 20",
    "{who} puts 30 in the kitty",
    "{who} pays the ferryman 15 credits",
    "cancel {who}'s job",
    "{thing} first!",
)
RULES = {
    "chat.dc": ("10", "30"),
    "d100.self_taught_cap": ("25", "60"),
    "d100.near_miss": ("0", "40"),
    "d100.fumble_from": ("70", "101"),
    "d100.specific_rate": ("2", "0.5"),
    "d100.critical_stacks_with_quick": ("yes", "maybe"),
    "d100.outcomes.critical.both": ('{ result = "done", time = 0, quality = 3 }',),
    "d100.tasks.design.near_miss": ("yes",),
    "items.faults_start_hidden": ("no",),
    "time.shift": ("00:00-24:00",),
    "time.round": ("60",),
    "skills.mechanics.kit": ("Welder",),
    "skills.stealth.like": ("engineering", "mechanics"),
    "d20.repair.damaged_cost_each_attempt": ("yes",),
    "d20.tasks.repair.grades.ship": ('{ dc = 12, time = "1d4 hours" }',),
    "d20.most_dice": ("3",),
}


def names(records):
    return [each.name for each in records.values()]


def starting_file(rng):
    tables = document(START)
    tables["campaign"] |= {"seed": rng.randrange(1000), "dice": rng.choice(["auto", "auto", "ask"])}
    return tables


def random_step(rng, campaign):
    """The name of an action in `EDITS`, its arguments and its options."""
    name = rng.choice(
        ["add_job"] * 6 + ["advance"] * 4 + ["decide_all"] * 2 + ["check_now", "resume_job", "give_credits"]
        + [rng.choice(["settle_chat", "settle_request"])]
        + rng.sample(CORRECTIONS, 4) + rng.sample(ACTIONS, 4) + [rng.choice(NAME_CHANGES)]
    )  # fmt: skip
    if name == "advance":
        return (
            name,
            (rng.choice([1, 600, HOUR, 9 * HOUR, DAY]),),
            {"auto": rng.random() < 0.3, "adventure": rng.random() < 0.15},
        )
    return name, *RandomArguments(rng, campaign).arguments(name)


def after_step(game, name, args, options):
    """A copy of the game after one step, or None if the step is refused."""
    trial = GameState(game.campaign.copy(), game.dice)
    try:
        if name == "advance":
            trial.auto = options["auto"]
            if options.get("adventure"):
                adventures.set_out(trial, trial.campaign.clock + 2 * args[0], "Ada, Bo, Eli")
            tick.advance(trial, trial.campaign.clock + args[0])
        else:
            EDITS[name].edit(trial, *args, **options)
    except Refusal:
        return None
    trial.auto, trial.events = False, game.events + trial.events
    return trial


def random_games(rng, steps):
    """Yields the game after each of so many random edits and advances, with no store."""
    game = read_document(starting_file(rng))
    for _ in range(steps):
        if trial := after_step(game, *random_step(rng, game.campaign)):
            yield (game := trial)


def play_stored(opened, rng, steps):
    """Try so many random actions on a stored campaign. Some of them are refused."""
    for _ in range(steps):
        name, args, options = random_step(rng, history.whole(opened).campaign)
        with suppress(Refusal):
            if name != "advance":
                EDITS[name](opened, *args, **options)
                continue
            target = partial(edits.destination, by=f"{args[0]}s")
            action = edits.adventure if options["adventure"] else edits.advance
            action(opened, target, auto=options["auto"])


class RandomArguments:
    """Each method is named after an action in `EDITS`, and gives its arguments."""

    def __init__(self, rng, campaign):
        self.rng, self.campaign = rng, campaign

    def arguments(self, action):
        options = {"cancel_jobs": self.sometimes()} if action in MAY_CANCEL_JOBS else {}
        if action == "give_credits":
            options = self.one(({}, {"loan": True}, {"loan": True}, {"repay": True}))
        if action in ("adjust_purse", "set_purse", "sell_stock"):
            options = {"purse": self.purse()}
        return getattr(self, action)(), options

    def one(self, choices, otherwise=("",)):
        return self.rng.choice(list(choices) or list(otherwise))

    def sometimes(self, chance=0.3):
        return self.rng.random() < chance

    def some(self, options, chance=0.2):
        return {key: self.one(values) for key, values in options.items() if self.sometimes(chance)}

    def person(self):
        return self.one(names(self.campaign.characters) if self.sometimes(0.9) else PEOPLE, PEOPLE)

    def thing(self):
        return self.one(names(self.campaign.items), THINGS)

    def job(self, fits=lambda job: job.is_open):
        fitting = [job.number for job in self.campaign.jobs.values() if fits(job)]
        return self.one(fitting if self.sometimes(0.9) else (), range(self.campaign.next_job))

    def moment(self):
        return MOMENT.write(self.campaign.clock + self.rng.randrange(1, 200_000))

    def skills_of(self, who):
        found = (each.skills for each in self.campaign.characters.values() if each.name == who)
        return next(found, {})

    def dice_for(self, who):
        return D20 if "engineering" in self.skills_of(who) else D100

    def die_of(self, number):
        job = self.campaign.jobs.get(number)
        return self.one(self.dice_for(self.campaign.name_of(job.order.who) if job else ""))

    def order(self):
        who = self.person()
        dice = self.dice_for(who)
        tasks, usual = (D20_TASKS, ENGINEERING) if dice is D20 else (D100_TASKS, MECHANICS)
        if "medicine" in self.skills_of(who):
            tasks = {"check": PROJECT, "treat": {}, "salvage": {}}
        if self.sometimes(0.15):
            tasks, usual = PLAIN_TASKS, {}
        task = "repair" if "repair" in tasks and self.sometimes(0.2) else self.one(tasks)
        values = {"name": self.one(("Fix", "Scoop", "Sketch", "7")), "who": who, "task": task}
        values |= self.some(ANY_JOB | usual, 0.15) | self.some(tasks[task], 0.35)
        if self.sometimes(0.6) and task not in ("construct", "craft", "design", "earn"):
            values["item"] = self.thing()
        if tasks is not D20_TASKS or task == "check":
            values["time"] = self.one(TIMES)
        if task == "check" and dice is D20:
            values |= {"dc": "12", "skill": "engineering"}
        if task == "treat":
            away = (each.name for each in self.campaign.characters.values() if each.away)
            values["patient"] = self.one(away)
        if task != "earn" and self.sometimes(0.35):
            lesson = task in ("study", "training")
            values |= {"teacher": self.person()} if lesson else {"helpers": self.helpers()}
        if tasks is not PLAIN_TASKS and self.sometimes(0.7):
            values["rolls"] = f"{self.one(dice)}, {self.one(dice)}"
        if task in ("earn", "check", "study", "other", "salvage") and self.sometimes(0.5):
            values = {key: values[key] for key in values if key not in NOT_FOR_A_ROUTINE}
            values |= {"routine": "yes", "time": self.one(TIMES[2:])} | self.some(
                {"until": (self.moment(),)}
            )
        if self.campaign.jobs and self.sometimes(0.2):
            values["after"] = f"#{self.job()}"
        return values

    def helpers(self):
        return ", ".join(self.person() for _ in range(self.one((1, 1, 2))))

    def changes(self):
        more = {"time": TIMES, "who": PEOPLE, "name": ("Redo",), "rolls": D20, "task": D100_TASKS}
        more |= {"after": ("", f"#{self.job()}"), "grade": ("simple", "ship", "tricky")}
        if self.sometimes(0.2):
            return {"helpers": self.one((self.helpers(), ""))}
        key, values = self.one((ANY_JOB | MECHANICS | ENGINEERING | more).items())
        return {key: self.one(values) if self.sometimes(0.9) else ""}

    def add_job(self):
        return (self.order(),)

    check_now = add_job

    def wish(self):
        return self.one(WISHES).format(
            who=self.person(),
            other=self.person(),
            task=self.one(D100_TASKS),
            thing=self.thing(),
            stock=self.stock(),
            time=self.one(TIMES),
        )

    def settle_chat(self):
        headers = ("", *(f"{handle}: " for handle in HANDLES))
        return ("\n".join(self.one(headers) + self.wish() for _ in range(3)),)

    def request(self):
        number = self.rng.randrange(1, 10**9)
        return Request(f"{number:032x}", number, "board", self.wish(), self.one(HANDLES))

    def settle_request(self):
        return (self.request(),)

    def decline_request(self):
        return self.request(), self.one(("", "no permit"))

    def name_speaker(self):
        return self.one(HANDLES), self.one(("nobody", self.person()))

    def add_jobs(self):
        return ({"first": self.order(), "second": self.order()},)

    def edit_job(self):
        if self.sometimes(0.1):
            return self.job(lambda job: job.result), {"secret": self.one(("yes", "no"))}
        return self.job(), self.changes()

    def duplicate_job(self):
        return self.job(lambda _: True), self.changes() if self.sometimes() else {}

    def retry_job(self):
        return self.job(lambda job: job.result != "done" and not job.is_open), {}

    def cancel_job(self):
        return (self.job(),)

    remove_job = pause_job = rush_job = cancel_job

    def resume_job(self):
        return (self.job(lambda job: job.state == "paused"),)

    def assign_job(self):
        return self.job(), self.person()

    def move_job(self):
        return self.job(), self.rng.randint(1, 4)

    def answer(self, job):
        if job and job.asking == "die":
            return self.one(("roll", self.die_of(job.number)))
        return self.one(job.stretch.options if job and job.asking else ["time"])

    def decide(self):
        number = self.job(lambda job: job.asking)
        return number, self.answer(self.campaign.jobs.get(number))

    def decide_all(self):
        return ({n: self.answer(job) for n, job in self.campaign.jobs.items() if job.asking},)

    def type_dice(self):
        return (number := self.job()), [self.die_of(number)] * self.rng.randint(1, 2)

    def change_roll(self):
        number = self.job(lambda job: job.stretch or job.result)
        return number, self.one(("", self.die_of(number)))

    def override_result(self):
        return self.job(lambda _: True), self.one(("done", "faulty", "failed")), "so it was"

    def add_character(self):
        skills = self.one(({"mechanics": {"rating": 49}}, {"engineering": {"bonus": 6}}, {}))
        return {"name": self.one(PEOPLE)}, skills

    def edit_character(self):
        options = {"name": PEOPLE, "tools": TOOLS, "away": (self.moment(), "")}
        options |= {"shift": ("00:00-24:00", "20:00-04:00", ""), "education": ("-35", "5")}
        options |= {"secret": ("yes", "no", "no"), "dice": ("ask", "auto", ""), "credits": ("50",)}
        return self.person(), self.some(options, 0.35)

    def retire_character(self):
        return self.person(), self.one(("", self.person()))

    remove_character = retire_character

    def recall_character(self):
        return (self.one(each.name for each in self.campaign.characters.values() if each.retired),)

    def train_skill(self):
        return (who := self.person()), self.one(self.skills_of(who))

    remove_skill = train_skill

    def raise_skill(self):
        return *self.train_skill(), self.one((1, 19, 30)), self.one(("", "", "pumps"))

    buy_points = raise_skill

    def award_experience(self):
        return *self.train_skill(), self.one((1, 200))

    def specialise_skill(self):
        return *self.train_skill(), "pumps"

    def convert_skill(self):
        return *self.train_skill(), "Pumps", self.one((5, 30))

    def set_skill(self):
        numbers = ({"rating": 50}, {"rating": 2}, {"trained": "no"}, {"bonus": -3}, {"ranks": 0})
        return self.person(), self.one(("mechanics", "engineering", "medicine")), self.one(numbers)

    def item_values(self):
        options = {"name": THINGS, "hp": ("0", "2", ""), "value": ("", "500"), "level": ("9",)}
        options |= {"conditions": ("Sensors", "none"), "kind": ("design",), "crafted_by": PEOPLE}
        options |= {"secret": ("yes", "no", "no"), "group": ("Ship", "ship", "")}
        return self.some(options, 0.25)

    def add_item(self):
        return ({"name": self.one(THINGS)} | self.item_values(),)

    def edit_item(self):
        return self.thing(), self.item_values()

    def remove_item(self):
        return (self.thing(),)

    def set_hit_points(self):
        first, second = (self.one(self.campaign.items, [0]) for _ in range(2))
        return ({first: self.one((-30, 2)), second: self.one((-1, 0))},)

    def enter_aftermath(self):
        item, who = self.one(self.campaign.items, [0]), self.one(self.campaign.characters, [0])
        wounds = {who: ("1d", "burns")} if self.sometimes() else {}
        raises = {(who, "mechanics"): "1"} if self.sometimes() else {}
        return (
            edits.Aftermath({item: "-2"}, wounds, "300", self.one(("", "parts=2, gems")), raises),
        )

    def stock(self):
        return self.one(names(self.campaign.stock), STOCK)

    def stock_values(self):
        options = {"name": STOCK, "count": ("0", "5"), "price": ("", "9"), "secret": ("yes", "no")}
        return self.some(options, 0.35)

    def add_stock(self):
        return ({"name": self.one(STOCK)} | self.stock_values(),)

    def edit_stock(self):
        return self.stock(), self.stock_values()

    def remove_stock(self):
        return (self.stock(),)

    def sell_stock(self):
        return self.stock(), self.one((1, 3)), self.one(("", 25))

    def buy_stock(self):
        return *self.sell_stock(), self.one(("", "2h", "1d")), self.purse()

    def buy_several(self):
        ids = (self.one(self.campaign.stock, [0]) for _ in range(2))
        return [(id, *self.sell_stock()[1:]) for id in ids], self.one(("", "5h"))

    def repeats(self):
        options = {"every": ("3h", "1d", "1 month", ""), "until": (self.moment(), "")}
        return self.some(options | {"at": (self.moment(), "2h")}, 0.5)

    def entry_values(self):
        options = {"credits": ("-900", "-50", "700"), "stock": ("parts=2", "fuel=-2, parts=-1")}
        options |= {"purse": (self.purse(), ""), "to": (self.purse(), "", "")}
        return (
            self.repeats()
            | self.some(options, 0.7)
            | self.some({"secret": ("yes", "no"), "downtime_only": ("yes",)})
        )

    def add_entry(self):
        return ({"text": self.one(("Fee", "Freight"))} | self.entry_values(),)

    def edit_entry(self):
        return self.one(("1", "2", "Fee")), self.entry_values()

    def remove_entry(self):
        return (self.one(("2", "Fee")),)

    def bearer(self):
        return self.thing() if self.sometimes(0.7) else f"#{self.job(lambda job: job.faults)}"

    def add_fault(self):
        return self.bearer(), self.some({"hidden": ("no",), "what": ("crack",)}, 0.5)

    def reveal_fault(self):
        return self.bearer(), self.one((None, 1, 2))

    clear_fault = reveal_fault

    def adjust_purse(self):
        return self.one((-2000, -100, 1500)), "trade"

    def purse(self):
        return "party" if self.sometimes() else self.person()

    def give_credits(self):
        return self.one((20, 300)), self.one(("party", "Ada", self.purse())), self.purse()

    def split_credits(self):
        return self.one((100, 1001)), self.one(("", self.helpers()))

    def set_purse(self):
        return self.one((0, 200, 4000)), "recount"

    def edit_campaign(self):
        options = {"dice": ("ask", "auto"), "shift": ("06:00-18:00", ""), "name": ("", "Other")}
        options |= {"tools": ("none", "WELDER=2, toolkit"), "presets": MECHANICS["presets"]}
        return (self.some(options, 0.35),)

    def edit_calendar(self):
        week = {"weekdays": "Sun, Moon, Star", "rest_days": self.one(("Moon", "Sun, Star", ""))}
        return (self.one((week, {"months": "Frost=3, Thaw=2", "start": "2 Thaw 7"})),)

    def add_reminder(self):
        return ({"at": self.moment(), "text": "Mind"} | self.repeats(),)

    def edit_reminder(self):
        return "1", self.repeats()

    def remove_reminder(self):
        return ("1",)

    def set_rule(self):
        key = self.one(RULES)
        return key, self.one(RULES[key]) if self.sometimes(0.8) else ""
