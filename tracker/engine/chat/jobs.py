"""Reads a job's values from a draft: its task, subject, time, companions and money."""

from tracker.engine.chat.clauses import Aside
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import (
    BREAKS,
    DETERMINERS,
    PREPOSITIONS,
    SUBJECTS,
    Part,
    Role,
    first,
    having,
)
from tracker.engine.chat.small_talk import lead_of
from tracker.engine.chat.verbs import ON_AN_ITEM, VAGUE, Fit, person_after
from tracker.engine.chat.vocabulary import Known
from tracker.engine.english import quote
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Character
from tracker.engine.rules.chat_words import usual_words
from tracker.engine.rules.schema import TaskRule
from tracker.engine.values.clock import WORK_TIME, duration
from tracker.engine.values.comma_lists import join
from tracker.engine.values.names import LONGEST_NAME, keyword, spoken, title

NEVER_IN_A_NAME = (
    Role.TIME,
    Role.TIME_A_DAY,
    Role.NUMBER,
    Role.AMOUNT,
    Role.ROLLS,
    Role.PERSON,
    Role.ROUTINE,
    Role.EVERY,
    Role.REPEAT,
    Role.NOT,
    Role.OR,
    Role.UNSURE,
    Role.OWN_MONEY,
    Role.PARTY_MONEY,
    Role.FIRST,
    Role.INSTEAD,
)
LOOSE_ENDS = (*PREPOSITIONS, *DETERMINERS, *BREAKS, Role.FILLER, Role.BE, Role.INTENT, Role.AMEND)
"""The words that a name neither starts nor ends with."""
WORKS_ON_AN_ITEM = ("repair", "mend", "modify", "reveal")
ROUTINE_TASKS = ("earn", "check", "study", "other")


class JobReader:
    def __init__(self, campaign: Campaign, known: Known, draft: Draft) -> None:
        self.campaign, self.known, self.draft = campaign, known, draft
        self.values = draft.values
        self.worker: Character | None = None
        self.rule = TaskRule()

    def read(self) -> None:
        draft = self.draft
        if draft.meaning == "teach":
            self.read_lesson()
        self.worker = next((each for each in self.known.crew if each.name == draft.who), None)
        if draft.who:
            self.values["who"] = draft.who
        self.values["task"] = self.task()
        self.rule = self.rule_of(self.values["task"])
        self.read_skill()
        self.read_subject()
        self.read_companions()
        self.read_time()
        self.read_routine()
        self.read_rolls()
        self.read_money()

    @property
    def tasks(self) -> list[str]:
        return self.known.tasks_of.get(self.draft.who, [])

    @property
    def skills(self) -> list[str]:
        return list(self.worker.skills) if self.worker else []

    def rule_of(self, task: str) -> TaskRule:
        tables = self.campaign.rules.tasks_of
        found = (tables[skill].get(task) for skill in (*self.skills, *tables))
        return next(filter(None, found), TaskRule())

    def read_lesson(self) -> None:
        """In "Mara teaches Juno" the job is Juno's."""
        draft = self.draft
        student = person_after(draft.main, draft.verb.part) if draft.verb.part else None
        if student:
            draft.use(student)
            self.values["teacher"] = draft.who
            draft.people = [draft.name_in(student)]

    def task(self) -> str:
        draft, meaning = self.draft, self.draft.meaning
        if draft.verb.fit is Fit.EXACT:
            return meaning
        is_paid = draft.has(Role.FOR_PAY) and not draft.has(Role.ITEM, Role.STOCK)
        if meaning in ("earn", "work") or (is_paid and meaning not in ("study", "teach")):
            if "earn" in self.tasks or self.worker is None:
                return "earn"
            if not draft.has(Role.AMOUNT) and "pays" not in draft.options:
                draft.ask("What does it pay?", "pays")
            return "check" if self.skills else "other"
        if meaning in ("study", "teach"):
            return "training" if self.needs_training() else "study"
        if meaning in VAGUE:
            return self.task_for_an_activity()
        similar = usual_words()["similar_tasks"].get(meaning, [meaning])
        if task := next((each for each in similar if each in self.tasks), None):
            return task
        if meaning == "make" and draft.has(Role.STOCK) and self.skills:
            return "check"
        return similar[0]

    def needs_training(self) -> bool:
        skill = first(self.draft.parts, Role.SKILL)
        names = skill.means(Role.SKILL) if skill else self.skills
        if not (self.worker and self.draft.has(Role.COURSE)):
            return False
        own = (name for name in names if name in self.worker.skills)
        rules, skills = self.campaign.rules, self.worker.skills
        return any(rules.skills[name].has_cap and skills[name].is_self_taught for name in own)

    def task_for_an_activity(self) -> str:
        draft = self.draft
        if draft.has(Role.SKILL, Role.ROLLS):
            says_check = any(
                part.text.lower().startswith(("check", "roll")) for part in draft.parts
            )
            if not (says_check or draft.has(Role.ROLLS)):
                tasks = [task for task in ("check", "study", "earn") if task in self.tasks]
                draft.ask("Is it a check in that skill, or study or paid work?", "task", tasks)
            return "check"
        if (
            draft.meaning == "attempt"
            or draft.verb.part is None
            or not (draft.subjects or draft.meaning == "pastime")
        ):
            draft.ask(
                "Does it only take time, or is it a check or paid work?", "task", self.plain_tasks()
            )
        return "other"

    def plain_tasks(self) -> list[str]:
        return [task for task in ("other", "check", "earn", "research") if task in self.tasks]

    def read_skill(self) -> None:
        draft, task = self.draft, self.values["task"]
        if draft.verb.fit is Fit.EXACT and draft.verb.part and draft.verb.part.has(Role.SKILL):
            self.values["skill"] = draft.verb.part.value(Role.SKILL)
            return
        is_learning = self.rule.does in ("study", "training")
        if not (is_learning or self.rule.sides):
            return
        if part := draft.take(Role.SKILL):
            own = [name for name in part.means(Role.SKILL) if name in self.skills]
            has_task = [name for name in own if task in self.campaign.rules.tasks_of[name]]
            if has_task or is_learning or task == "check":
                draft.set_from("skill", part, own or part.means(Role.SKILL))
        elif is_learning and (words := self.new_name(stops=PREPOSITIONS)):
            self.values["skill"] = keyword(words)
        skill = self.values.get("skill")
        if is_learning and skill and self.worker and skill not in self.skills:
            self.values["new_skill"] = "yes"
            draft.ask(f"{title(skill)} is not on {draft.who}'s sheet. Add it at 0?")

    def read_subject(self) -> None:
        """Read what the job is about, and name the job."""
        draft, rule, task = self.draft, self.rule, self.values["task"]
        about = ""
        if rule.does == "treat":
            about = self.read_patient()
        elif rule.does in ("study", "training"):
            about = title(self.values.get("skill", ""))
        elif (draft.meaning == "make" and task == "check") or rule.creates:
            about = self.read_product()
        elif self.takes_an_item():
            about = self.read_item()
        if about and task != "check":
            name = f"{title(task)} {about}"
        elif draft.verb.fit is Fit.EXACT:
            skill = self.values.get("skill")
            name = self.new_name() or (f"{title(skill)} check" if skill else title(task))
        else:
            name = self.players_words() or title(task)
        self.values["name"] = name[:LONGEST_NAME]

    def takes_an_item(self) -> bool:
        rule, task = self.rule, self.values["task"]
        if self.needs_an_item():
            return True
        may_have_one = rule.does == "research" or (rule.sides and task not in ("check", "earn"))
        return bool(may_have_one) and self.draft.has(Role.ITEM)

    def needs_an_item(self) -> bool:
        rule = self.rule
        reveals = any(grade.reveals for grade in rule.grades.values())
        return bool(rule.does in WORKS_ON_AN_ITEM or rule.adds or rule.removes or reveals)

    def read_item(self) -> str:
        draft = self.draft
        damaged = [each.name for each in self.known.items if each.hp < each.max_hp]
        part = first(draft.after_verb, Role.ITEM) or first(draft.parts, Role.ITEM)
        if part is None:
            if words := self.new_name(stops=PREPOSITIONS):
                # The item may be one that an earlier line makes.
                self.values["item"] = words
            elif draft.verb.fit is not Fit.EXACT:
                draft.ask(
                    "Which item?", "item", damaged or [each.name for each in self.known.items]
                )
            return words
        names = part.means(Role.ITEM)
        if self.values["task"] == "repair":
            names = [name for name in names if name in damaged] or names
        draft.set_from("item", part, names)
        draft.use(
            *(each for each in having(draft.parts, Role.ITEM) if names[0] in each.means(Role.ITEM))
        )
        if draft.verb.part is None and draft.meaning == "repair" and names[0] not in damaged:
            draft.ask(
                f"{names[0]} is not damaged. What is to be done with it?", "task", self.item_tasks()
            )
        elif draft.verb.part is None and first(lead_of(draft.main, draft.verb), Role.UNKNOWN):
            draft.ask(
                f"What is to be done with {names[0]}?",
                "task",
                [self.values["task"], *self.item_tasks()],
            )
        elif draft.meaning == "inspect" and draft.verb.fit is Fit.LOOSE and names[0] in damaged:
            draft.ask(
                "Is it only a look, or a repair?", "task", [self.values["task"], *self.item_tasks()]
            )
        elif part.is_vague and self.starts_another_name(part, names[0]):
            draft.ask(f"Does {quote(part.text)} mean {names[0]}?")
        return names[0]

    def item_tasks(self) -> list[str]:
        return [task for task in self.tasks if task in ON_AN_ITEM and task != self.values["task"]]

    def starts_another_name(self, piece: Part, name: str) -> bool:
        """Whether a piece of a name may be about something else, as "cargo" in "cargo bay" is."""
        after = self.draft.main.after(piece) if piece in self.draft.main.parts else []
        is_last_word = name.lower().rstrip("s").endswith(piece.text.lower().rstrip("s"))
        return bool(after) and after[0].has(Role.UNKNOWN) and not is_last_word

    def read_patient(self) -> str:
        draft = self.draft
        away = [each.name for each in self.known.crew if each.is_away(self.campaign.clock)]
        away = [name for name in away if name != draft.who]
        if named := first(draft.after_verb, Role.PERSON, Role.ME) or first(
            draft.parts, Role.PERSON
        ):
            draft.use(named)
            draft.set_from("patient", named, [draft.name_in(named)])
        elif len(away) == 1 and not first(draft.after_verb, Role.UNKNOWN):
            draft.assume("patient", away[0])
        else:
            self.values["patient"] = away[0] if away else ""
            draft.ask("Who is treated?", "patient", away)
        return self.values["patient"]

    def read_product(self) -> str:
        """Read what is made: some stock, or an item with a name of its own."""
        draft = self.draft
        stops = () if draft.verb.fit is Fit.EXACT else (*PREPOSITIONS, Role.IT, Role.QUESTION)
        words = self.name_parts(stops)
        stock = words[-1] if words and words[-1].has(Role.STOCK) else None
        stock = stock or (first(draft.parts, Role.STOCK) if not words else None)
        is_counted = draft.has(Role.NUMBER)
        if (
            stock
            and self.rule.does != "design"
            and (is_counted or not stock.is_vague or len(words) < 2)
        ):
            draft.use(stock)
            count = draft.take(Role.NUMBER)
            name = stock.value(Role.STOCK)
            number = count.value(Role.NUMBER) if count else "1"
            self.values["makes"] = join([f"{name}={number}"])
            if (count is None and not draft.follows(stock) and not draft.has(Role.A)) or (
                count and count.is_vague
            ):
                draft.ask("How many are made?", "makes", [self.values["makes"]])
            return name
        draft.use(*words)
        if len(words) == 1 and words[0].has(Role.ITEM) and not words[0].is_vague:
            self.values["item"] = words[0].value(Role.ITEM)
        elif words:
            self.values["item"] = self.text_of(words)
            is_plain_name = not first(words, Role.YOU, Role.WE, Role.BE, *SUBJECTS) and draft.has(
                Role.TIME
            )
            if draft.message.speaker and not is_plain_name and self.rule.grades:
                draft.ask(f"Is {quote(self.values['item'])} an item to be made?")
        else:
            draft.ask("What is made?", "item")
        return self.values.get("item", "")

    def name_parts(self, stops: tuple[Role, ...] = ()) -> list[Part]:
        """The words after the verb, up to the first that can't be in a name."""
        after = self.draft.after_verb
        if quoted := first(after, Role.QUOTE):
            return [quoted]
        found: list[Part] = []
        for part in after:
            is_joint = part.text.lower() == "of" and bool(found)
            ends_it = part.has(*NEVER_IN_A_NAME, *stops) and not is_joint
            if found and ends_it:
                break
            is_start = not part.has(*LOOSE_ENDS, *SUBJECTS, *NEVER_IN_A_NAME, Role.IT)
            if (
                found
                or is_start
                or (part.has(Role.FILLER) and (part.is_noun or part.text.istitle()))
            ):
                found.append(part)
        while (
            found
            and found[-1].has(*LOOSE_ENDS)
            and not (found[-1].is_noun or found[-1].text.istitle())
        ):
            found.pop()
        return found

    def new_name(self, stops: tuple[Role, ...] = ()) -> str:
        words = self.name_parts(stops)
        self.draft.use(*words)
        return self.text_of(words)

    def text_of(self, words: list[Part]) -> str:
        if len(words) == 1 and words[0].has(Role.QUOTE):
            return words[0].value(Role.QUOTE)
        return self.draft.main.line.text[words[0].start : words[-1].end] if words else ""

    def players_words(self) -> str:
        """The main clause as a job's name, without who does it or for how long."""
        draft, runs = self.draft, [list[Part]()]
        verbs = having(draft.main.parts, Role.VERB, Role.ACTIVITY, Role.LOOSE_VERB)
        start = next((part for part in verbs if part.means(Role.ACTIVITY) != ["timing"]), None)
        for part in draft.main.parts:
            is_lead = start is not None and part.start < start.start and not part.has(Role.UNKNOWN)
            if is_lead or part.has(*NEVER_IN_A_NAME) or (not any(runs) and part.has(*SUBJECTS)):
                runs.append([])
            elif any(runs) or not part.has(Role.FILLER, Role.BE, Role.INTENT, Role.AMEND, Role.FOR):
                runs[-1].append(part)
        for run in runs:
            while run and run[-1].has(*LOOSE_ENDS):
                run.pop()
        longest = max(runs, key=len)
        text = self.text_of(longest)
        return text[:1].upper() + text[1:]

    def read_companions(self) -> None:
        draft, names = self.draft, self.draft.people[1:]
        is_lesson = self.rule.does in ("study", "training")
        joins = (Role.WITH, Role.FROM, Role.AT) if is_lesson else (Role.WITH,)
        is_listing = False
        for part in having(draft.parts, Role.PERSON, Role.ME):
            is_listing = draft.follows(part, *joins) or (
                is_listing and draft.follows(part, *BREAKS)
            )
            if is_listing or self.is_said_to_help(part):
                draft.use(part)
                names.append(draft.name_in(part))
                if part.is_typo:
                    draft.assumed.append("teacher" if is_lesson else "helpers")
        names = [name for name in dict.fromkeys(names) if name and name != draft.who]
        if is_lesson and names:
            self.values.setdefault("teacher", names[0])
            if len(draft.people) > 1 or len(names) > 1:
                draft.ask(
                    "A lesson has one student and one teacher. Who teaches?", "teacher", names
                )
        elif names:
            self.values["helpers"] = join(names)
        for part in having(draft.parts, Role.UNKNOWN):
            previous = draft.main.before(part)[-1:] if part in draft.main.parts else []
            if previous and previous[0].has(Role.WITH) and part.text.istitle():
                draft.ask(f"{quote(part.text)} is not in the crew. Go on without them?")

    def is_said_to_help(self, person: Part) -> bool:
        """Whether a person is followed by "helping" or "teaching", or follows "help from"."""
        clause = next((each for each in self.draft.clauses if person in each.parts), None)
        if clause is None:
            return False
        near = [*clause.before(person)[-2:], *clause.after(person)[:2]]
        meanings = (
            each
            for part in near
            if part is not self.draft.verb.part
            for each in part.means(Role.VERB)
        )
        return any(meaning in ("help", "teach") for meaning in meanings)

    def read_time(self) -> None:
        draft = self.draft
        time, daily = draft.take(Role.TIME), draft.take(Role.TIME_A_DAY)
        if time:
            self.values["time"] = time.value(Role.TIME)
            draft.use(
                *(each for each in draft.parts if each.means(Role.TIME) == time.means(Role.TIME))
            )
            if time.is_vague:
                draft.ask(f"How long is {quote(time.text)}?", "time", [self.values["time"]])
        if time and daily:
            days = self.seconds(time.value(Role.TIME)) / self.campaign.context.day
            self.values["time"] = duration(round(days * self.seconds(daily.value(Role.TIME_A_DAY))))
        elif daily:
            self.values["routine"] = "yes"
            draft.ask(
                f"A routine takes all their free time, and not {quote(daily.text)}. Is that right?"
            )

    def seconds(self, time: str) -> int:
        try:
            return WORK_TIME.read(time, self.campaign.context)
        except Refusal:
            return 0

    def read_routine(self) -> None:
        """Read "the rest of the time" and "until": a routine, or a job that is tried until it works."""
        draft, task = self.draft, self.values["task"]
        untils = [aside for aside in draft.asides if aside.opener.has(Role.UNTIL)]
        may_be_routine = task in ROUTINE_TASKS or self.rule.is_own or "makes" in self.values
        said = first(draft.parts, Role.ROUTINE, Role.EVERY)
        seconds = self.seconds(self.values.get("time", ""))
        if said and said.has(Role.EVERY) and seconds > self.campaign.context.day:
            draft.ask(
                f"Is {self.values['time']} the working time, given {quote(said.text)}?",
                "time",
                [self.values["time"]],
            )
            said = None
        if draft.has(Role.REPEAT) or any(ends_in_success(aside, task) for aside in untils):
            if self.rule.sides and task != "earn":
                self.values["repeat"] = "yes"
                return
            said = said or first(draft.parts, Role.REPEAT)
        said = said or (untils[0].opener if untils else None)
        if not (said or "routine" in self.values):
            return
        if not may_be_routine:
            self.values.pop("routine", None)
            draft.ask(f"A job to {spoken(task)} can't be a routine. Do it once?")
            return
        self.values["routine"] = "yes"
        if time := self.values.pop("time", None):
            draft.ask(f"A routine takes all their free time, and not {time}. Is that right?")

    def read_rolls(self) -> None:
        draft = self.draft
        dice = [die for part in having(draft.parts, Role.ROLLS) for die in part.means(Role.ROLLS)]
        draft.use(*having(draft.parts, Role.ROLLS))
        if dice:
            self.values["rolls"] = ", ".join(dice)
        if dice and draft.has(Role.TOTAL):
            draft.ask(f"{dice[0]} is a total. What did the die show?", "rolls")

    def read_money(self) -> None:
        draft = self.draft
        is_own = draft.take(Role.OWN_MONEY)
        if is_own and draft.who and not draft.has(Role.PARTY_MONEY):
            self.values["purse"] = draft.who
        if amount := draft.take(Role.AMOUNT):
            key = "pays" if draft.meaning in ("earn", "work") or draft.has(Role.FOR_PAY) else "cost"
            self.values[key] = amount.value(Role.AMOUNT)
            verb = "pay" if key == "pays" else "cost"
            draft.ask(
                f"What does the job {verb}? It says {quote(amount.text)}.", key, [self.values[key]]
            )
        stock = first(draft.parts, Role.STOCK)
        count = draft.previous(stock) if stock else None
        if stock and count and count.has(Role.NUMBER) and count in draft.parts:
            draft.use(stock, count)
            self.values["uses"] = join([f"{stock.value(Role.STOCK)}={count.value(Role.NUMBER)}"])
            if not draft.follows(count, Role.WITH):
                draft.ask(f"Does the job use {count.text} {stock.value(Role.STOCK)}?")


def ends_in_success(until: Aside, task: str) -> bool:
    """Whether an "until" is about the job's own success, as in "until it works"."""
    if task in ON_AN_ITEM:
        is_about_people = first(until.parts[:1], Role.WE, Role.PERSON, Role.TABLE_TALK)
        return not is_about_people and not first(until.parts, Role.TIME)
    is_about_the_job = not first(until.parts, Role.PERSON, Role.ITEM, Role.WE)
    is_own_state = (
        task in ROUTINE_TASKS and first(until.parts, Role.ME, Role.THEY) and task != "check"
    )
    return (
        is_about_the_job and not is_own_state and first(until.parts, Role.DONE, Role.IT) is not None
    )
