"""Goes through the clauses in order, and gathers those of each wish into a draft.

A clause that is in no draft afterwards is a remark, which `rows` finds a place for.
"""

from dataclasses import dataclass, field

from tracker.engine.chat import neighbours, understood
from tracker.engine.chat.clauses import Clause, Sentence
from tracker.engine.chat.details import (
    ADDS_TO_A_WISH,
    MOST_UNKNOWN_WORDS_IN_A_DETAIL,
    Earlier,
    gives_details,
)
from tracker.engine.chat.drafts import DETAILS, Draft
from tracker.engine.chat.messages import Message
from tracker.engine.chat.parts import RECORDS, TIMES, Part, Role, first, having
from tracker.engine.chat.small_talk import (
    is_remark,
    negation_in,
    questions_in,
    subjects_of,
    takes_something_back,
)
from tracker.engine.chat.verbs import GIFTS, ON_AN_ITEM, Fit, Verb, verb_of
from tracker.engine.chat.vocabulary import Known
from tracker.engine.chat.workers import Workers
from tracker.engine.english import quote

MOST_CLAUSES_IN_A_WISH = 30
ON_A_PERSON = (*GIFTS, "teach", "treat", "help")


@dataclass
class Conversation:
    """What has been said so far, by everyone."""

    known: Known
    drafts: list[Draft] = field(default_factory=list)
    last_wishes: dict[str, list[Draft]] = field(default_factory=dict)
    """The wishes in each speaker's latest message that had any."""
    last_named: dict[str, str] = field(default_factory=dict)
    """The character whom each speaker's latest message was about."""
    latest_on: dict[tuple[str, str], Draft] = field(default_factory=dict)
    """Each character's latest wish on each item, stock or skill."""
    topic: Part | None = None
    """The item or stock that was last named, which "it" stands for."""
    topic_message: Message = field(default_factory=Message)
    named: list[str] = field(default_factory=list)
    """The characters who were named or spoke, the latest last. "Him" stands for one of them."""

    def note_topic(self, clause: Clause) -> None:
        if named := first(clause.parts, *RECORDS):
            self.topic, self.topic_message = named, clause.message
        self.named += [part.value(Role.PERSON) for part in having(clause.parts, Role.PERSON)]

    def forget_wishes_of(self, speaker: str) -> None:
        self.latest_on = {
            key: draft for key, draft in self.latest_on.items() if draft.message.speaker != speaker
        }

    def resolve_an_object(self, draft: Draft) -> None:
        """Take the "her" in "lends her 150" for the last other character who was named, and ask."""
        pronoun = next((part for part in draft.after_verb[:1] if part.says("him")), None)
        others = (name for name in reversed(self.named) if name != draft.who)
        if pronoun and draft.meaning in ON_A_PERSON and (name := next(others, "")):
            pronoun.roles = {Role.PERSON: [name]}
            draft.confirm(f"Is {quote(pronoun.text)} {name}?", "to", "patient", "job", "who")

    def ask_about_the_topic(self, draft: Draft) -> None:
        """Ask what is meant, where "it" was taken for something that another speaker named."""
        for part in having(draft.parts, Role.IT):
            names = part.means(Role.ITEM) or part.means(Role.STOCK)
            if names and self.topic_message.speaker != draft.message.speaker:
                draft.confirm(f"Is it about {names[0]}?", "item", "stock")

    def same_wish_as(self, draft: Draft, *, is_amending: bool) -> Draft | None:
        """The earlier wish that a draft only says more about or amends, if its speaker made one."""
        speaker = draft.message.speaker
        if not speaker or draft.has(Role.FIRST) or draft.main.follows_then:
            return None
        for name in sorted(draft.records()):
            earlier = self.latest_on.get((draft.who, name))
            if earlier is None or earlier.message.speaker != speaker:
                continue
            has_same_verb = earlier.meaning == draft.meaning
            is_said_twice = earlier.main.line.text == draft.main.line.text
            asks_for_more = is_said_twice or any(
                draft.has(role) and earlier.has(role) for role in (Role.TIME, Role.NUMBER)
            )
            is_amended = is_amending and (has_same_verb or draft.verb.part is None)
            if is_amended or (has_same_verb and not asks_for_more):
                return earlier
        return None


class MessageReader:
    """Decides of each clause in a message whether it starts a wish, adds to one, or is a remark."""

    def __init__(self, conversation: Conversation, message: Message, own: str) -> None:
        self.conversation, self.message = conversation, message
        conversation.named += [own] if own else []
        self.workers = Workers(own, conversation.last_named.pop(message.speaker, ""))
        self.heading: Verb | None = None
        """The verb of a heading such as "Shopping list:"."""
        self.is_amending = False
        self.drafts: list[Draft] = []
        self.current: Draft | None = None
        """The last wish in this sentence."""
        self.waiting: list[Clause] = []
        """Details that may belong to the next wish in this sentence."""

    @property
    def is_typed(self) -> bool:
        return not self.message.speaker

    @property
    def earlier_wishes(self) -> list[Draft]:
        """The wishes in this message, or else in the speaker's last. A typed line stands alone."""
        if self.drafts or self.is_typed:
            return self.drafts
        return self.conversation.last_wishes.get(self.message.speaker, [])

    def read_line(self, sentences: list[Sentence]) -> None:
        self.workers.of_this_line = []
        for sentence in sentences:
            self.read_sentence(sentence)

    def read_sentence(self, sentence: Sentence) -> None:
        self.current, self.waiting = None, []
        for clause, is_asked in zip(sentence, questions_in(sentence), strict=True):
            if clause.follows_then or clause.follows_and:
                self.add_waiting_to_last()
            self.is_amending |= clause.has(Role.AMEND)
            if not is_asked:
                self.read_clause(clause, is_first=clause is sentence[0])
            elif person := first(clause.parts, Role.PERSON):
                self.workers.last = [person.value(Role.PERSON)]
            self.conversation.note_topic(clause)
        self.add_waiting_to_last()

    def read_clause(self, clause: Clause, *, is_first: bool) -> None:
        verb = self.verb_in(clause)
        self.workers.read_label(clause, verb, self.current)
        subjects = subjects_of(clause, verb)
        people = self.workers.meant_by(subjects) or self.understood_people(
            clause, is_first=is_first
        )
        if self.read_heading(clause, verb):
            return
        if negation := negation_in(clause, verb):
            if takes_something_back(clause, verb, negation):
                self.add_negation(
                    self.new_draft(clause, Verb(negation, "cancel", Fit.LOOSE), people, subjects)
                )
            return
        if gives_details(clause, verb, self.earlier(people, subjects)):
            self.add_details(clause, verb, people, subjects)
            return
        if verb is None and clause.has(*TIMES):
            verb = Verb(None, "pastime", Fit.VAGUE)
        if verb and not is_remark(clause, verb, is_expected=self.expects_a_wish(clause)):
            self.start_a_wish(self.new_draft(clause, verb, people, subjects))

    def new_draft(
        self, clause: Clause, verb: Verb, people: list[str], subjects: list[Part]
    ) -> Draft:
        draft = Draft(verb, clause, people, self.workers.own, subjects)
        draft.add(clause, subjects)
        return draft

    def earlier(self, people: list[str], subjects: list[Part]) -> Earlier | None:
        if not self.earlier_wishes:
            return None
        last = self.current or self.earlier_wishes[-1]
        return Earlier(
            last,
            is_in_message=bool(self.drafts),
            is_in_sentence=self.current is not None,
            has_same_people=not subjects or people[:1] == last.people[:1],
            is_being_amended=self.is_amending,
        )

    def has_placed_any(self, clauses: list[Clause]) -> bool:
        """Whether one of some clauses has been added to an earlier wish."""
        return any(clause in draft.clauses for draft in self.earlier_wishes for clause in clauses)

    def expects_a_wish(self, clause: Clause) -> bool:
        is_in_a_list = clause.follows_then or clause.line.is_listed or self.is_typed
        return is_in_a_list or any(each.has(*TIMES) for each in self.waiting)

    def verb_in(self, clause: Clause) -> Verb | None:
        known, topic = self.conversation.known, self.conversation.topic
        if self.is_typed and (typed := understood.typed_verb(clause, known)):
            return typed
        verb = verb_of(clause, known.wounded)
        if topic and (self.drafts or not self.is_typed):
            is_near = self.conversation.topic_message is self.message and not any(
                each.verb.part for each in self.drafts[-1:]
            )
            on_topic = understood.verb_on_topic(clause, verb, topic, known.wounded, is_near=is_near)
            verb = on_topic or verb
        is_only_about_order = verb is not None and verb.fit is Fit.VAGUE and clause.has(Role.FIRST)
        if verb is None or verb.meaning == "timing" or is_only_about_order:
            last = self.drafts[-1] if self.drafts else None
            return (
                self.verb_carried_on(clause)
                or understood.usual_verb(clause, last, known.wounded)
                or verb
            )
        return verb

    def verb_carried_on(self, clause: Clause) -> Verb | None:
        if self.heading:
            return understood.verb_carried_on(clause, self.heading, is_in_a_list=True)
        goes_on = self.current or clause.follows_then or clause.follows_and or clause.line.is_listed
        if not (self.drafts and goes_on):
            return None
        last = self.drafts[-1]
        makes_an_item = last.meaning == "make" and not first(last.main.parts, Role.STOCK)
        if makes_an_item and self.current and not (clause.follows_and or clause.follows_then):
            # In "build a drone, 5 spare parts" the parts are used, and not made.
            return None
        is_in_a_list = self.current is not None and clause.follows_and
        return understood.verb_carried_on(clause, last.verb, is_in_a_list=is_in_a_list)

    def understood_people(self, clause: Clause, *, is_first: bool) -> list[str]:
        """Who acts in a clause with no subject: the worker of the wish before it, or the usual one."""
        workers = self.workers
        if workers.of_this_line and self.current is None:
            return workers.of_this_line
        if self.drafts and (not is_first or clause.follows_then or self.is_typed):
            return self.drafts[-1].people[:1]
        return workers.usual

    # Clauses that start no wish.

    def read_heading(self, clause: Clause, verb: Verb | None) -> bool:
        """Keep the verb of a heading for the lines below. Gives whether the clause is a heading."""
        if clause.ends_with != ":":
            return False
        if verb and verb.part and verb.fit is Fit.LACKING and verb.meaning in understood.OBJECTS:
            self.heading, verb.part.use = verb, "task"
            return True
        return clause.ends_its_line and (verb is None or verb.fit is Fit.VAGUE)

    def add_negation(self, draft: Draft) -> None:
        """Add a clause such as "I won't fix the pump", which may take back a wish or a job."""
        self.drop_bare_cancel()
        self.conversation.drafts.append(draft)
        self.conversation.last_named[self.message.speaker] = draft.who

    def add_details(
        self, clause: Clause, verb: Verb | None, people: list[str], subjects: list[Part]
    ) -> None:
        names_someone = first(subjects, Role.PERSON) is not None
        has_no_wish_yet = self.current is None or self.current.meaning == "cancel"
        if verb is None and not names_someone and (has_no_wish_yet or clause.follows_then):
            self.waiting.append(clause)
            return
        if not self.earlier_wishes or clause.has(Role.TABLE_TALK, Role.PAST):
            return
        last = self.current or self.earlier_wishes[-1]
        if verb and verb.part and verb.meaning == "help":
            last.people = list(dict.fromkeys([*last.people, *people]))
            verb.part.use = "helpers"
        if verb and verb.fit is Fit.NOUN and verb.meaning in GIFTS and last.meaning == "give":
            # "It's a loan" says what kind of gift it was.
            last.verb = last.verb._replace(meaning=verb.meaning)
        # Someone else who is named beside a detail is left unused.
        self.add_to(last, clause, subjects if set(people) <= set(last.people) else [])

    def add_waiting_to_last(self) -> None:
        waiting, self.waiting = self.waiting, []
        for clause in filter(self.is_about_the_last_wish, waiting):
            if clause.has(*DETAILS):
                self.drop_bare_cancel()
            if self.earlier_wishes:
                self.add_to(self.wish_meant_by(clause), clause, [])

    def is_about_the_last_wish(self, clause: Clause) -> bool:
        is_long = not self.drafts and len(clause.unknown) > MOST_UNKNOWN_WORDS_IN_A_DETAIL
        is_past = clause.has(Role.PAST) and not clause.has(Role.AMOUNT, Role.RATE)
        if is_long or is_past or clause.has(Role.TABLE_TALK):
            return False
        is_on_its_line = bool(self.drafts) and self.drafts[-1].main.line is clause.line
        return clause.has(*ADDS_TO_A_WISH, Role.PERSON) or (bool(clause.asides) and is_on_its_line)

    def wish_meant_by(self, clause: Clause) -> Draft:
        """The wish that a detail is for: the last, or in an amendment the last with such a detail."""
        wishes = self.earlier_wishes
        if self.drafts or not self.is_amending:
            return wishes[-1]
        roles = (Role.TIME,) if clause.has(Role.TIME) else (Role.NUMBER, Role.AMOUNT)
        fitting = [each for each in wishes if each.has(*roles)] or wishes
        if len(fitting) > 1:
            fitting[-1].confirm("A later message changes one of their wishes. Is it this one?")
        return fitting[-1]

    def add_to(self, draft: Draft, clause: Clause, subjects: list[Part]) -> None:
        """Add a clause to a wish. In an amendment or a later message, its details replace the old."""
        if len(draft.clauses) > MOST_CLAUSES_IN_A_WISH:
            return
        if self.is_amending and not draft.has(Role.NUMBER, Role.AMOUNT):
            neighbours.give_the_unit_of(draft, clause.parts)
        if self.is_amending or draft.message is not self.message:
            # Only an amendment says plainly that the old details are void.
            replaced = draft.details_like(clause.parts)
            draft.use("replaced" if self.is_amending else "", *replaced)
            clause.changes_a_wish = self.is_amending and clause.has(*DETAILS)
        draft.add(clause, subjects)
        neighbours.share_time(draft, self.drafts)

    def drop_bare_cancel(self) -> None:
        """Drop a "scratch that" which only introduces what the rest of its message takes back or changes."""
        last = self.drafts[-1] if self.drafts else None
        if last and last.meaning == "cancel" and not last.names_something:
            self.remove(last)
            self.is_amending = True

    # Clauses that start a wish.

    def append(self, draft: Draft) -> None:
        self.drafts.append(draft)
        self.conversation.drafts.append(draft)
        self.current = draft

    def remove(self, draft: Draft) -> None:
        self.drafts.remove(draft)
        self.conversation.drafts.remove(draft)

    def start_a_wish(self, draft: Draft) -> None:
        for clause in self.waiting[-MOST_CLAUSES_IN_A_WISH:]:
            draft.add(clause)
        self.waiting = []
        self.workers.ask_about_the_worker(draft)
        self.conversation.ask_about_the_topic(draft)
        self.conversation.resolve_an_object(draft)
        if draft.meaning == "cancel":
            self.add_cancel(draft)
        elif not (self.drafts and draft.main.parts[0].has(Role.OR)):
            # "Otherwise the hull" is no wish of its own.
            self.add_wish(draft)

    def add_cancel(self, draft: Draft) -> None:
        if draft.names_something:
            self.drop_bare_cancel()
        elif (last := self.current) in self.drafts and last and neighbours.is_only_a_name(last):
            # In "the crane: cancel" the name is what is cancelled.
            self.remove(last)
            draft.add(last.main)
        # A wish that is made again after a cancel is a new one.
        self.conversation.forget_wishes_of(self.message.speaker)
        if named := first(draft.parts, Role.PERSON):
            self.workers.named_before = named.value(Role.PERSON)
            self.conversation.last_named[self.message.speaker] = named.value(Role.PERSON)
        self.append(draft)

    def add_wish(self, draft: Draft) -> None:
        conversation = self.conversation
        earlier = conversation.same_wish_as(draft, is_amending=self.is_amending)
        if earlier := earlier or self.wish_handed_over_by(draft):
            self.is_amending |= draft.has(Role.INSTEAD)
            earlier.people = earlier.people if earlier.who == draft.who else draft.people
            for clause in draft.clauses:
                self.add_to(earlier, clause, draft.subjects)
            self.current = earlier
            return
        self.relate_to_last(draft)
        self.append(draft)
        conversation.last_wishes[self.message.speaker] = self.drafts
        conversation.latest_on.update({(draft.who, name): draft for name in draft.records()})
        if draft.subjects:
            conversation.last_named[self.message.speaker] = draft.who

    def wish_handed_over_by(self, draft: Draft) -> Draft | None:
        """The earlier wish that a draft gives to another worker: "wait, Bo can do the pump"."""
        for earlier in reversed(self.earlier_wishes):
            is_same_work = earlier.meaning == draft.meaning and earlier.records() & draft.records()
            is_for_another = self.is_amending and earlier.who != draft.who
            if is_same_work and is_for_another and draft.meaning in ON_AN_ITEM:
                return earlier
        return None

    def relate_to_last(self, draft: Draft) -> None:
        """Share what a wish has in common with the one before it, or make one wish of the two."""
        if self.drafts:
            neighbours.share_unit(self.drafts[-1], draft)
            neighbours.share_doubt_about_the_worker(self.drafts[-1], draft)
        last = self.current
        if last not in self.drafts or not last or last.who != draft.who or draft.main.follows_then:
            return
        if neighbours.only_leads_to(last, draft):
            self.remove(last)
            neighbours.take_over(last, draft)
        else:
            neighbours.share_item(last, draft)
            neighbours.share_time(draft, self.drafts)
