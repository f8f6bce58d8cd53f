"""Reads a job's values from a draft: its task, skill, companions, rolls and name."""

from tracker.engine.chat import job_goods, job_names
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.job_subjects import SubjectReader
from tracker.engine.chat.job_times import read_times
from tracker.engine.chat.parts import BREAKS, PREPOSITIONS, Part, Role, first, having
from tracker.engine.chat.verbs import VAGUE, Fit, person_after
from tracker.engine.chat.vocabulary import Known
from tracker.engine.chat.wishes import LESSONS
from tracker.engine.model import Campaign
from tracker.engine.rules.chat_words import usual_words
from tracker.engine.rules.schema import TaskRule
from tracker.engine.values.comma_lists import join
from tracker.engine.values.names import keyword, title


def read_job(campaign: Campaign, known: Known, draft: Draft) -> None:
    """Read a job's values. Its name comes last, since it is made of the words that are left."""
    if draft.meaning == "teach":
        make_the_student_the_worker(draft)
    draft.values["who"] = draft.who
    if not draft.who:
        crew = (each.name for each in known.crew)
        draft.ask_for("who", "Who does it?", crew, is_guessed=False)
    job_goods.read_purse(draft)
    job_goods.read_money(draft)
    reader = TaskReader(campaign, known, draft)
    draft.values["task"] = reader.task()
    rule = reader.rule_of(draft.values["task"])
    companions = read_companions(draft, is_lesson=rule.does in LESSONS)
    reader.read_skill(rule)
    read_times(campaign, draft, rule)
    read_rolls(draft)
    SubjectReader(known, draft, rule).read()
    if rule.does not in LESSONS:
        # In "two weeks with Juno" the patient is only named again.
        helpers = (name for name in companions if name != draft.values.get("patient"))
        draft.values["helpers"] = join(list(helpers))
    job_goods.read_stock_used(draft)
    read_name(draft, rule)
    if draft.values["task"] == "earn" or "pays" in draft.values:
        draft.use_all("task", Role.FOR_PAY)


def make_the_student_the_worker(draft: Draft) -> None:
    """In "Mara teaches Juno" the job is Juno's, and Mara is its teacher."""
    if draft.verb.part and (student := person_after(draft.main, draft.verb.part)):
        draft.use("who", student)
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
        makes_stock = meaning == "make" and draft.has(Role.STOCK) and self.skills
        return next(
            iter(self.those_the_worker_has(*similar)), "check" if makes_stock else similar[0]
        )

    def wants_training(self) -> bool:
        """Whether the worker asks for a course in a skill in which they are self-taught."""
        named = first(self.draft.parts, Role.SKILL)
        skills = self.worker.skills if self.worker and self.draft.has(Role.COURSE) else {}
        return any(
            self.rules.skills[name].has_cap and skill.is_self_taught
            for name, skill in skills.items()
            if named is None or name in named.means(Role.SKILL)
        )

    def task_for_paid_work(self) -> str:
        """The task `earn` has its own pay, so work at a stated pay is another task."""
        draft = self.draft
        if "pays" in draft.values or "pay_rate" in draft.values:
            return "check" if draft.has(Role.SKILL, Role.ROLLS) else "other"
        if "earn" in self.tasks or self.worker is None:
            return "earn"
        draft.ask_for("pays", "What does it pay?")
        return "check" if self.skills else "other"

    def task_for_an_activity(self) -> str:
        draft = self.draft
        if draft.has(Role.ROLLS) or (draft.has(Role.SKILL) and self.check_words()):
            return "check"
        if draft.has(Role.SKILL):
            tasks = self.those_the_worker_has("check", "study", "earn")
            draft.ask_for("task", "Is it a check in that skill, or study or paid work?", tasks)
            return "check"
        only_takes_time = draft.meaning == "pastime" or (
            draft.meaning == "timing" and draft.subjects
        )
        if not (draft.verb.part and only_takes_time):
            tasks = self.those_the_worker_has("other", "check", "earn", "research")
            draft.ask_for("task", "Does it only take time, or is it a check or paid work?", tasks)
        return "other"

    def check_words(self) -> list[Part]:
        return [part for part in self.draft.parts if part.says("check")]

    def read_skill(self, rule: TaskRule) -> None:
        draft, task = self.draft, self.draft.values["task"]
        is_lesson = rule.does in LESSONS
        named = sorted(having(draft.parts, Role.SKILL), key=lambda part: part.is_vague)
        if named and (is_lesson or rule.sides):
            own = [name for name in named[0].means(Role.SKILL) if name in self.skills]
            has_the_task = any(task in self.rules.tasks_of[name] for name in own)
            if has_the_task or is_lesson or task == "check":
                draft.set_from("skill", named[0], own or named[0].means(Role.SKILL))
                draft.use("skill", *self.check_words())
        elif is_lesson:
            words = job_names.name_after_the_verb(draft, (*PREPOSITIONS, Role.COURSE))
            words = [part for part in words if not part.has(Role.COURSE)]
            draft.values["skill"] = keyword(job_names.take_name(draft, "skill", words))
            if not words and draft.verb.fit is not Fit.EXACT and task == "study":
                draft.ask_for("skill", "Which skill?", self.skills)
        if is_lesson:
            draft.use_all("task", Role.COURSE)
            self.ask_about_a_new_skill()

    def ask_about_a_new_skill(self) -> None:
        draft, skill = self.draft, self.draft.values.get("skill")
        if skill and self.worker and skill not in self.skills:
            draft.values["new_skill"] = "yes"
            text = f"{title(skill)} is not on {draft.who}'s sheet, which players see. Add it at 0?"
            draft.confirm(text, "skill")


def read_companions(draft: Draft, *, is_lesson: bool) -> list[str]:
    """Read the helpers, or for a lesson the teacher, and return their names."""
    key = "teacher" if is_lesson else "helpers"
    openers = (Role.WITH, Role.FROM, Role.AT) if is_lesson else (Role.WITH,)
    names = draft.people[1:]
    for part in companions_in(draft, openers):
        draft.use(key, *words_of_help(draft, part))
        draft.use_with_opener(key, part, *openers)
        names.append(draft.name_in(part))
    names = [draft.values.get(key, ""), *names]
    names = [name for name in dict.fromkeys(names) if name and name != draft.who]
    draft.values[key] = ", ".join(names) if is_lesson else join(names)
    if is_lesson and len(draft.people) > 1:
        text = "A lesson has one student and one teacher. Who teaches?"
        draft.ask_for(key, text, names, is_guessed=False)
    return names


def companions_in(draft: Draft, openers: tuple[Role, ...]) -> list[Part]:
    """The people who are listed after "with", or who are said to help or to teach."""
    found = []
    is_in_the_list = False
    for part in having(draft.parts, Role.PERSON, Role.ME):
        goes_on = is_in_the_list and draft.follows(part, *BREAKS)
        is_in_the_list = goes_on or draft.follows(part, *openers)
        is_plain = not (part.is_shortened or draft.is_possessive(part))
        if (is_in_the_list and is_plain) or words_of_help(draft, part):
            found.append(part)
    return found


def words_of_help(draft: Draft, person: Part) -> list[Part]:
    """Any second verb near a person, such as "helping" or "taught by"."""
    before, after = draft.around(person)
    verbs = (part for part in (*before[-2:], *after[:2]) if part is not draft.verb.part)
    return [part for part in verbs if {"help", "teach"}.intersection(part.means(Role.VERB))]


def read_rolls(draft: Draft) -> None:
    dice = [die for part in draft.parts for die in part.means(Role.ROLLS)]
    draft.use_all("rolls", Role.ROLLS)
    draft.values["rolls"] = ", ".join(dice)
    if dice and draft.take("rolls", Role.TOTAL):
        draft.ask_for("rolls", f"{dice[0]} is a total. What did the die show?")


def read_name(draft: Draft, rule: TaskRule) -> None:
    """Name a job in the player's words, unless it is named after its task and subject."""
    values = draft.values
    has_a_subject = any(values.get(key) for key in ("item", "patient", "makes"))
    if rule.does in LESSONS or (has_a_subject and values["task"] != "check"):
        return
    if draft.verb.fit is Fit.EXACT:
        words = job_names.name_after_the_verb(draft)
        values["name"] = job_names.take_name(draft, "name", words)
    elif not has_a_subject:
        values["name"] = job_names.in_the_players_words(draft)
    else:
        values["name"] = f"Make {values['makes'].partition('=')[0]}" if "makes" in values else ""
