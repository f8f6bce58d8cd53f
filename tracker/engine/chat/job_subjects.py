"""Reads what a job is about: an item to work on, a patient, or something to make."""

from tracker.engine.chat import job_names
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import PREPOSITIONS, Part, Role, first
from tracker.engine.chat.verbs import ON_AN_ITEM, Fit
from tracker.engine.chat.vocabulary import Known
from tracker.engine.chat.wishes import only_time, value_question
from tracker.engine.chat.words import spelling
from tracker.engine.english import quote
from tracker.engine.rules.schema import TaskRule
from tracker.engine.values.comma_lists import join

WORK_ON_AN_ITEM = ("repair", "mend", "modify", "reveal")


class SubjectReader:
    def __init__(self, known: Known, draft: Draft, rule: TaskRule) -> None:
        self.known, self.draft, self.rule = known, draft, rule
        self.task = draft.values["task"]
        self.is_typed_exactly = draft.verb.fit is Fit.EXACT
        self.damaged = [each.name for each in known.items if each.hp < each.max_hp]

    def read(self) -> None:
        """Set the job's item, patient or stock, if its task has one."""
        if self.rule.does == "treat":
            self.read_patient()
        elif self.rule.creates or (self.draft.meaning == "make" and self.task == "check"):
            self.read_product()
        elif self.takes_an_item():
            self.read_item()

    def takes_an_item(self) -> bool:
        rule = self.rule
        reveals = any(grade.reveals for grade in rule.grades.values())
        needs_one = rule.does in WORK_ON_AN_ITEM or bool(rule.adds or rule.removes) or reveals
        has_a_roll_of_its_own = bool(rule.sides) and self.task not in ("check", "earn")
        may_have_one = rule.does == "research" or has_a_roll_of_its_own
        return needs_one or (may_have_one and self.draft.has(Role.ITEM))

    def read_item(self) -> None:
        draft = self.draft
        part = first(draft.after_verb, Role.ITEM) or first(draft.parts, Role.ITEM)
        if part is None:
            self.read_unknown_item()
            return
        names = part.means(Role.ITEM)
        if self.task == "repair":
            names = [name for name in names if name in self.damaged] or names
        draft.use_with_opener("item", part, Role.GROUP, Role.GROUP_NAME)
        draft.set_from("item", part, names)
        draft.use("item", *(each for each in draft.parts if names[0] in each.means(Role.ITEM)))
        self.ask_about_the_task(part, names[0])

    def read_unknown_item(self) -> None:
        """The name is kept as it was said, since an earlier wish may make that item."""
        draft = self.draft
        words = job_names.name_after_the_verb(draft, PREPOSITIONS)
        draft.values["item"] = job_names.take_name(draft, "item", words)
        if not (words or self.is_typed_exactly):
            items = self.damaged or [each.name for each in self.known.items]
            draft.ask_for("item", "Which item?", items, is_guessed=False)

    def ask_about_the_task(self, named: Part, item: str) -> None:
        draft, is_damaged = self.draft, item in self.damaged
        theirs = self.known.tasks_of.get(draft.who, [])
        others = [task for task in theirs if task in ON_AN_ITEM and task != self.task]
        is_understood = draft.verb.part is None
        if draft.meaning == "repair" and draft.verb.fit is Fit.LOOSE and not is_damaged:
            text = f"{item} is not damaged. What is to be done with it?"
            question = value_question(text, "task", others, is_guessed=False)
            plain_time = only_time(job_names.from_the_verb_on(draft) or item)
            draft.ask(question._replace(answers=(plain_time, *question.answers)))
        elif is_understood and first(draft.around(named)[0], Role.UNKNOWN):
            # In "puts a tracker on the rover" only the item suggests a repair.
            tasks = [self.task, *others, "other"]
            draft.ask_for("task", f"What is done to {item}?", tasks, is_guessed=False)
        elif is_understood and draft.meaning != "repair" and draft.main.follows_then:
            draft.ask_for("task", "Is it the same task again, or a repair?", [self.task, "repair"])
        elif draft.meaning == "inspect" and draft.verb.fit is Fit.LOOSE and is_damaged:
            draft.ask_for("task", "Is it only a look, or a repair?", [self.task, *others])

    def read_patient(self) -> None:
        draft = self.draft
        wounded = [name for name in self.known.wounded if name != draft.who]
        named = first(draft.after_verb, Role.PERSON, Role.ME) or first(draft.parts, Role.PERSON)
        if named:
            draft.set_from("patient", named, [draft.name_in(named)])
        elif len(wounded) == 1:
            draft.assume("patient", wounded[0])
        else:
            draft.ask_for("patient", "Who is treated?", wounded, is_guessed=False)
        wounds = (
            each.away_for for each in self.known.crew if each.name == draft.values.get("patient")
        )
        words = {word for wound in wounds for word in spelling(wound)}
        draft.use(
            "patient", *(part for part in draft.parts if part.plain in words or part.says("wounds"))
        )

    def read_product(self) -> None:
        """Read what is made: some stock, or an item with a name of its own."""
        draft = self.draft
        if "item" in draft.values:
            return
        stops = (Role.WITH,) if self.is_typed_exactly else (*PREPOSITIONS, Role.IT, Role.QUESTION)
        words = job_names.name_after_the_verb(draft, stops)
        stock = first(words[-1:] or draft.parts, Role.STOCK)
        is_part_of_a_new_name = len(words) > 1 and not draft.has(Role.NUMBER)
        if stock and self.rule.does != "design" and not (stock.is_vague and is_part_of_a_new_name):
            self.read_batch(stock)
        elif not words:
            draft.ask_for("item", "What is made?")
        elif len(words) == 1 and words[0].has(Role.ITEM) and not words[0].is_vague:
            draft.set_from("item", words[0], words[0].means(Role.ITEM))
        else:
            draft.values["item"] = job_names.take_name(draft, "item", words)
            self.ask_if_it_may_be_an_idiom()

    def read_batch(self, stock: Part) -> None:
        draft = self.draft
        draft.use("makes", stock)
        count = draft.take("makes", Role.NUMBER)
        number = count.value(Role.NUMBER) if count else "1"
        draft.values["makes"] = join([f"{stock.value(Role.STOCK)}={number}"])
        if not (count or draft.has(Role.A)):
            draft.ask_for("makes", "How many are made?", [draft.values["makes"]])

    def ask_if_it_may_be_an_idiom(self) -> None:
        """Ask about a craft with no time, since an idiom such as "make a mess of it" reads as one."""
        draft = self.draft
        if draft.message.speaker and self.rule.grades and "time" not in draft.values:
            draft.confirm(f"Is {quote(draft.values['item'])} an item to be made?", "item")
