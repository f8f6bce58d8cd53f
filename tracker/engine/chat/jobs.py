"""Reads a job's values from a draft: its task, skill, companions, rolls and money."""

from itertools import pairwise

from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.job_names import take_new_name
from tracker.engine.chat.job_subjects import SubjectReader
from tracker.engine.chat.job_times import read_routine, read_time
from tracker.engine.chat.parts import BREAKS, PREPOSITIONS, Part, Role, first, having
from tracker.engine.chat.verbs import VAGUE, Fit, person_after, says_check
from tracker.engine.chat.vocabulary import Known
from tracker.engine.chat.words import stem
from tracker.engine.english import quote
from tracker.engine.model import Campaign
from tracker.engine.rules.chat_words import usual_words
from tracker.engine.rules.schema import TaskRule
from tracker.engine.values.comma_lists import join
from tracker.engine.values.names import keyword, title

LESSONS = ("study", "training")


def read_job(campaign: Campaign, known: Known, draft: Draft) -> None:
    if draft.meaning == "teach":
        make_the_student_the_worker(draft)
    draft.values["who"] = draft.who
    reader = TaskReader(campaign, known, draft)
    draft.values["task"] = reader.task()
    rule = reader.rule_of(draft.values["task"])
    reader.read_skill(rule)
    SubjectReader(known, draft, rule).read()
    read_companions(draft, is_lesson=rule.does in LESSONS)
    read_time(draft, campaign.context)
    read_routine(draft, campaign.context, rule)
    read_rolls(draft)
    read_money(draft)
    read_stock_used(draft)


def make_the_student_the_worker(draft: Draft) -> None:
    """In "Mara teaches Juno" the job is Juno's, and Mara is its teacher."""
    if draft.verb.part and (student := person_after(draft.main, draft.verb.part)):
        draft.use(student)
        draft.values["teacher"] = draft.who
        draft.people = [draft.name_in(student)]


class TaskReader:
    """Finds which of the worker's tasks and skills a draft's verb stands for."""

    def __init__(self, campaign: Campaign, known: Known, draft: Draft) -> None:
        self.rules, self.draft = campaign.rules, draft
        self.worker = next((each for each in known.crew if each.name == draft.who), None)
        self.tasks = known.tasks_of.get(draft.who, [])
        self.skills = list(self.worker.skills) if self.worker else []

    def rule_of(self, task: str) -> TaskRule:
        """The task's rule under one of the worker's skills, or failing that, under any skill."""
        tables = self.rules.tasks_of
        found = (tables[skill].get(task) for skill in (*self.skills, *tables))
        return next(filter(None, found), TaskRule())

    def those_the_worker_has(self, *tasks: str) -> list[str]:
        return [task for task in tasks if task in self.tasks]

    def task(self) -> str:
        draft, meaning = self.draft, self.draft.meaning
        if draft.verb.fit is Fit.EXACT:
            return meaning
        if meaning in ("study", "teach"):
            return "training" if self.wants_training() else "study"
        is_paid = draft.has(Role.FOR_PAY) and not draft.has(Role.ITEM, Role.STOCK)
        if meaning in ("earn", "work") or is_paid:
            return self.task_for_paid_work()
        if meaning in VAGUE:
            return self.task_for_an_activity()
        similar = usual_words()["similar_tasks"].get(meaning, [meaning])
        if theirs := self.those_the_worker_has(*similar):
            return theirs[0]
        if meaning == "make" and draft.has(Role.STOCK) and self.skills:
            return "check"
        return similar[0]

    def wants_training(self) -> bool:
        """Whether the worker asks for a course in a skill in which they are self-taught."""
        if not (self.worker and self.draft.has(Role.COURSE)):
            return False
        named = first(self.draft.parts, Role.SKILL)
        return any(
            self.rules.skills[name].has_cap and skill.is_self_taught
            for name, skill in self.worker.skills.items()
            if named is None or name in named.means(Role.SKILL)
        )

    def task_for_paid_work(self) -> str:
        """The task `earn` has its own pay, so work at a stated pay is another task."""
        if self.draft.has(Role.AMOUNT) or stated_amount(self.draft, "pay"):
            choices = self.those_the_worker_has("other", "check")
            self.draft.ask("Is the pay certain, or does it need a check?", "task", choices)
            return "other"
        if "earn" in self.tasks or self.worker is None:
            return "earn"
        self.draft.ask("What does it pay?", "pays")
        return "check" if self.skills else "other"

    def task_for_an_activity(self) -> str:
        draft = self.draft
        if draft.has(Role.SKILL, Role.ROLLS):
            if not (draft.has(Role.ROLLS) or any(map(says_check, draft.parts))):
                choices = self.those_the_worker_has("check", "study", "earn")
                draft.ask("Is it a check in that skill, or study or paid work?", "task", choices)
            return "check"
        only_takes_time = draft.meaning == "pastime" or (
            draft.meaning == "timing" and draft.subjects
        )
        if not (draft.verb.part and only_takes_time):
            choices = self.those_the_worker_has("other", "check", "earn", "research")
            draft.ask("Does it only take time, or is it a check or paid work?", "task", choices)
        return "other"

    def read_skill(self, rule: TaskRule) -> None:
        draft, task, verb = self.draft, self.draft.values["task"], self.draft.verb.part
        if draft.verb.fit is Fit.EXACT and verb and verb.has(Role.SKILL):
            draft.values["skill"] = verb.value(Role.SKILL)
            return
        is_lesson = rule.does in LESSONS
        if not (is_lesson or rule.sides):
            return
        if part := draft.take(Role.SKILL):
            own = [name for name in part.means(Role.SKILL) if name in self.skills]
            has_the_task = any(task in self.rules.tasks_of[name] for name in own)
            if has_the_task or is_lesson or task == "check":
                draft.set_from("skill", part, own or part.means(Role.SKILL))
        elif is_lesson and (words := take_new_name(draft, stops=PREPOSITIONS)):
            draft.values["skill"] = keyword(words)
        skill = draft.values.get("skill")
        if is_lesson and skill and self.worker and skill not in self.skills:
            draft.values["new_skill"] = "yes"
            draft.ask(f"{title(skill)} is not on {draft.who}'s sheet. Add it at 0?")


def read_companions(draft: Draft, *, is_lesson: bool) -> None:
    """Read the helpers, or for a lesson the teacher."""
    key = "teacher" if is_lesson else "helpers"
    names = draft.people[1:]
    for part in companions_in(draft, is_lesson=is_lesson):
        draft.use(part)
        names.append(draft.name_in(part))
        if part.is_typo:
            draft.assumed.append(key)
    names = [name for name in dict.fromkeys(names) if name and name != draft.who]
    if names and is_lesson:
        draft.values.setdefault(key, names[0])
        if len(draft.people) > 1 or len(names) > 1:
            draft.ask("A lesson has one student and one teacher. Who teaches?", key, names)
    elif names:
        draft.values[key] = join(names)
    for before, part in pairwise(draft.main.parts):
        is_a_name = part.has(Role.UNKNOWN) and part.text.istitle() and part in draft.parts
        if before.has(Role.WITH) and is_a_name:
            draft.ask(f"{quote(part.text)} is not in the crew. Go on without them?")


def companions_in(draft: Draft, *, is_lesson: bool) -> list[Part]:
    """The people who are listed after "with", or who are said to help or to teach."""
    openers = (Role.WITH, Role.FROM, Role.AT) if is_lesson else (Role.WITH,)
    found = []
    is_in_the_list = False
    for part in having(draft.parts, Role.PERSON, Role.ME):
        goes_on = is_in_the_list and draft.follows(part, *BREAKS)
        is_in_the_list = goes_on or draft.follows(part, *openers)
        if is_in_the_list or is_said_to_help(draft, part):
            found.append(part)
    return found


def is_said_to_help(draft: Draft, person: Part) -> bool:
    """Whether a person stands near a second verb such as "helping" or "taught by"."""
    clause = draft.clause_of(person)
    if clause is None:
        return False
    near = [*clause.before(person)[-2:], *clause.after(person)[:2]]
    verbs = (part for part in near if part is not draft.verb.part)
    return any({"help", "teach"}.intersection(part.means(Role.VERB)) for part in verbs)


def read_rolls(draft: Draft) -> None:
    rolls = having(draft.parts, Role.ROLLS)
    dice = [die for part in rolls for die in part.means(Role.ROLLS)]
    if not dice:
        return
    draft.use(*rolls)
    draft.values["rolls"] = ", ".join(dice)
    if draft.has(Role.TOTAL):
        draft.ask(f"{dice[0]} is a total. What did the die show?", "rolls")


def stated_amount(draft: Draft, word: str) -> Part | None:
    """The amount that follows a form of a word, as 120 follows "pay" in "it pays 120"."""
    for part in having(draft.parts, Role.AMOUNT, Role.NUMBER):
        previous = draft.previous(part)
        if previous and stem(previous.text.lower()) == stem(word) and not part.is_vague:
            return part
    return None


def read_money(draft: Draft) -> None:
    """Read a job's purse, and its pay or cost. Only a plainly stated amount needs no question."""
    if draft.take(Role.OWN_MONEY) and not draft.has(Role.PARTY_MONEY):
        draft.values["purse"] = draft.who
    key, word = "cost", "cost"
    if draft.is_paid_work and not stated_amount(draft, "cost"):
        key, word = "pays", "pay"
    stated = stated_amount(draft, word)
    amount = stated or first(draft.parts, Role.AMOUNT)
    if amount is None:
        return
    draft.use(amount)
    draft.values[key] = amount.figure
    may_be_a_rate = draft.has(Role.EACH, Role.EVERY, Role.ROUTINE, Role.TIME)
    if may_be_a_rate or not stated:
        question = f"What does the job {word} in all? It says {quote(amount.text)}."
        draft.ask(question, key, [draft.values[key]])


def read_stock_used(draft: Draft) -> None:
    stock = first(draft.parts, Role.STOCK)
    count = draft.previous(stock) if stock else None
    if not (stock and count and count.has(Role.NUMBER) and count in draft.parts):
        return
    name = stock.value(Role.STOCK)
    draft.use(stock, count)
    draft.values["uses"] = join([f"{name}={count.value(Role.NUMBER)}"])
    if not draft.follows(count, Role.WITH):
        draft.ask(f"Does the job use {count.text} {name}?")
