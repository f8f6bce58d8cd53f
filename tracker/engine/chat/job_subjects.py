"""Reads what a job is about: an item to work on, a patient, or something to make."""

from tracker.engine.chat import job_names
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import PREPOSITIONS, SUBJECTS, Part, Role, first
from tracker.engine.chat.small_talk import lead_of
from tracker.engine.chat.verbs import ON_AN_ITEM, Fit
from tracker.engine.chat.vocabulary import Known
from tracker.engine.english import quote
from tracker.engine.rules.schema import TaskRule
from tracker.engine.values.comma_lists import join
from tracker.engine.values.names import LONGEST_NAME, title

WORK_ON_AN_ITEM = ("repair", "mend", "modify", "reveal")


class SubjectReader:
    def __init__(self, known: Known, draft: Draft, rule: TaskRule) -> None:
        self.known, self.draft, self.rule = known, draft, rule
        self.task = draft.values["task"]
        self.is_typed_exactly = draft.verb.fit is Fit.EXACT
        self.damaged = [each.name for each in known.items if each.hp < each.max_hp]

    def read(self) -> None:
        """Set the job's item, patient or stock, and its name."""
        draft = self.draft
        subject, skill = self.read_subject(), draft.values.get("skill")
        if subject and self.task != "check":
            name = f"{title(self.task)} {subject}"
        elif self.is_typed_exactly:
            name = job_names.take_new_name(draft)
        else:
            name = job_names.in_the_players_words(draft)
        if self.task == "earn" and name.startswith(("At ", "In ", "On ", "Down ")):
            name = f"Work {name[0].lower()}{name[1:]}"
        if not name and skill and self.task == "check":
            name = f"{title(skill)} check"
        draft.values["name"] = name[:LONGEST_NAME] or title(self.task)

    def read_subject(self) -> str:
        """Gives the name of what the job is about, or a blank."""
        if self.rule.does == "treat":
            return self.read_patient()
        if self.rule.does in ("study", "training"):
            return title(self.draft.values.get("skill", ""))
        if self.rule.creates or (self.draft.meaning == "make" and self.task == "check"):
            return self.read_product()
        return self.read_item() if self.takes_an_item() else ""

    def takes_an_item(self) -> bool:
        rule = self.rule
        reveals = any(grade.reveals for grade in rule.grades.values())
        if rule.does in WORK_ON_AN_ITEM or rule.adds or rule.removes or reveals:
            return True
        has_a_roll_of_its_own = bool(rule.sides) and self.task not in ("check", "earn")
        return (rule.does == "research" or has_a_roll_of_its_own) and self.draft.has(Role.ITEM)

    def read_item(self) -> str:
        draft = self.draft
        part = first(draft.after_verb, Role.ITEM) or first(draft.parts, Role.ITEM)
        if part is None:
            return self.read_unknown_item()
        names = part.means(Role.ITEM)
        if self.task == "repair":
            names = [name for name in names if name in self.damaged] or names
        draft.set_from("item", part, names)
        draft.use(*(each for each in draft.parts if names[0] in each.means(Role.ITEM)))
        self.ask_about_the_item(part, names[0])
        return names[0]

    def read_unknown_item(self) -> str:
        """The name is kept as it was said, since an earlier wish may make that item."""
        draft = self.draft
        draft.values["item"] = job_names.take_new_name(draft, stops=PREPOSITIONS)
        if not (draft.values["item"] or self.is_typed_exactly):
            draft.ask(
                "Which item?", "item", self.damaged or [each.name for each in self.known.items]
            )
        return draft.values["item"]

    def ask_about_the_item(self, part: Part, name: str) -> None:
        draft, has_no_verb = self.draft, self.draft.verb.part is None
        theirs = self.known.tasks_of.get(draft.who, [])
        others = [task for task in theirs if task in ON_AN_ITEM and task != self.task]
        if has_no_verb and draft.meaning == "repair" and name not in self.damaged:
            draft.ask(f"{name} is not damaged. What is to be done with it?", "task", others)
        elif has_no_verb and first(lead_of(draft.main, draft.verb), Role.UNKNOWN):
            draft.ask(f"What is to be done with {name}?", "task", [self.task, *others])
        elif draft.meaning == "inspect" and draft.verb.fit is Fit.LOOSE and name in self.damaged:
            draft.ask("Is it only a look, or a repair?", "task", [self.task, *others])
        elif draft.may_start_another_name(part, name):
            draft.ask(f"Does {quote(part.text)} mean {name}?")

    def read_patient(self) -> str:
        draft = self.draft
        wounded = [name for name in self.known.wounded if name != draft.who]
        named = first(draft.after_verb, Role.PERSON, Role.ME) or first(draft.parts, Role.PERSON)
        if named:
            draft.use(named)
            draft.set_from("patient", named, [draft.name_in(named)])
        elif len(wounded) == 1 and not first(draft.after_verb, Role.UNKNOWN):
            draft.assume("patient", wounded[0])
        else:
            draft.values["patient"] = wounded[0] if wounded else ""
            draft.ask("Who is treated?", "patient", wounded)
        return draft.values["patient"]

    def read_product(self) -> str:
        """Read what is made: some stock, or an item with a name of its own."""
        draft = self.draft
        if designed := draft.values.get("item"):
            return designed
        stops = () if self.is_typed_exactly else (*PREPOSITIONS, Role.IT, Role.QUESTION)
        words = job_names.name_after_the_verb(draft, stops)
        stock = first(words[-1:] or draft.parts, Role.STOCK)
        if stock and self.rule.does != "design":
            is_part_of_a_new_name = stock.is_vague and len(words) > 1 and not draft.has(Role.NUMBER)
            if not is_part_of_a_new_name:
                return self.read_batch(stock)
        draft.use(*words)
        if not words:
            draft.ask("What is made?", "item")
            return ""
        if len(words) == 1 and words[0].has(Role.ITEM) and not words[0].is_vague:
            draft.values["item"] = words[0].value(Role.ITEM)
        else:
            draft.values["item"] = job_names.text_of(draft, words)
            self.ask_if_it_may_be_an_idiom(words)
        return draft.values["item"]

    def read_batch(self, stock: Part) -> str:
        draft, name = self.draft, stock.value(Role.STOCK)
        draft.use(stock)
        count = draft.take(Role.NUMBER)
        number = count.value(Role.NUMBER) if count else "1"
        draft.values["makes"] = join([f"{name}={number}"])
        is_exact = not count.is_vague if count else draft.has(Role.A)
        if not is_exact:
            draft.ask("How many are made?", "makes", [draft.values["makes"]])
        return name

    def ask_if_it_may_be_an_idiom(self, words: list[Part]) -> None:
        """Ask about a craft with no time, since an idiom such as "make a mess of it" reads as one."""
        draft = self.draft
        is_plain = draft.has(Role.TIME) and not first(words, Role.YOU, Role.WE, Role.BE, *SUBJECTS)
        if draft.message.speaker and self.rule.grades and not is_plain:
            draft.ask(f"Is {quote(draft.values['item'])} an item to be made?")
