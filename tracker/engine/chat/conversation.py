"""Goes through the clauses in order, and gathers those of each wish into a draft."""

from dataclasses import dataclass, field, replace

from tracker.engine.chat import understood
from tracker.engine.chat.clauses import Clause, Sentence
from tracker.engine.chat.details import (
    ADDS_TO_A_WISH,
    MOST_UNKNOWN_WORDS_IN_A_DETAIL,
    Earlier,
    gives_details,
)
from tracker.engine.chat.drafts import DETAILS, Draft
from tracker.engine.chat.messages import Line, Message
from tracker.engine.chat.parts import BREAKS, RECORDS, SUBJECTS, TIMES, Part, Role, first, having
from tracker.engine.chat.questions import ask_about_the_subject
from tracker.engine.chat.small_talk import (
    is_question,
    is_remark,
    lead_of,
    named_after_for,
    subjects_in,
)
from tracker.engine.chat.verbs import GIFTS, ON_AN_ITEM, TRADES, Fit, Verb, verb_of
from tracker.engine.chat.vocabulary import Known
from tracker.engine.english import quote

MOST_CLAUSES_IN_A_WISH = 30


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
    topic_speaker: str = ""

    def note_topic(self, clause: Clause, speaker: str) -> None:
        if named := first(clause.parts, *RECORDS):
            self.topic, self.topic_speaker = named, speaker


class MessageReader:
    def __init__(self, conversation: Conversation, message: Message, own: str) -> None:
        self.conversation, self.message, self.own = conversation, message, own
        self.usual_people = [own] if own else []
        """Who acts where nobody is named: the speaker's character, or the one in a heading."""
        self.last_people: list[str] = []
        """The last subject in this message, whom "he" or "she" stands for."""
        self.named_before = conversation.last_named.pop(message.speaker, "")
        self.line: Line | None = None
        self.labelled: list[str] = []
        """Those whose name starts this line, as in "Bo - the pump, 2 days"."""
        self.heading: Verb | None = None
        """The verb of a heading such as "Shopping list:"."""
        self.has_named_someone = False
        self.is_amending = False
        self.drafts: list[Draft] = []
        self.current: Draft | None = None
        """The last wish in this sentence."""
        self.waiting: list[Clause] = []
        """Details that may belong to the next wish in this sentence."""

    @property
    def earlier_wishes(self) -> list[Draft]:
        """The wishes in this message, or else in the speaker's last. A typed line stands alone."""
        if self.drafts or not self.message.speaker:
            return self.drafts
        return self.conversation.last_wishes.get(self.message.speaker, [])

    def read(self, sentence: Sentence) -> None:
        self.current, self.waiting = None, []
        if sentence[0].line is not self.line:
            self.line, self.labelled = sentence[0].line, []
        has_question_mark = sentence[-1].ends_with.endswith("?")
        is_asking, is_start = False, True
        for clause in sentence:
            waits_on_a_condition = self.current is None and any(
                each.asides for each in self.waiting
            )
            if (clause.follows_then or clause.follows_and) and not waits_on_a_condition:
                self.add_waiting_to_last()
            self.is_amending |= clause.has(Role.AMEND)
            goes_on_asking = is_asking and has_question_mark and not clause.has(Role.INTENT)
            is_asking = goes_on_asking or is_question(clause, may_ask=has_question_mark or is_start)
            if not is_asking:
                self.read_clause(clause, is_first=clause is sentence[0])
            elif person := first(clause.parts, Role.PERSON):
                self.last_people = [person.value(Role.PERSON)]
            self.conversation.note_topic(clause, self.message.speaker)
            is_start = is_start and not clause.unknown
        self.add_waiting_to_last()

    def read_clause(self, clause: Clause, *, is_first: bool) -> None:
        verb = self.verb_in(clause)
        lead = lead_of(clause, verb)
        subjects = subjects_in(lead)
        if verb and verb.part is None and not subjects:
            subjects = named_after_for(clause)
        people = self.people_for(clause, subjects, is_first=is_first)
        if self.read_label(clause, verb) or (
            clause.ends_with == ":" and self.read_heading(clause, verb)
        ):
            return
        if first(lead, Role.NOT, Role.NO) and self.read_negation(clause, verb, people, subjects):
            return
        if gives_details(clause, verb, self.earlier(people if subjects else None)):
            self.add_details(clause, verb, people, subjects)
            return
        if verb is None and clause.has(*TIMES):
            verb = Verb(None, "pastime", Fit.VAGUE)
        if verb is None or is_remark(clause, verb, is_expected=self.expects_a_wish(clause)):
            self.add_remark(clause)
            return
        draft = Draft(self.message, verb, clause, people, self.own, subjects)
        for each in (clause, *self.waiting[-MOST_CLAUSES_IN_A_WISH:]):
            draft.add(each, without=subjects)
        self.waiting = []
        ask_about_the_subject(draft, self.conversation.known)
        self.ask_about_pronouns(draft)
        self.add_draft(draft)

    def earlier(self, people: list[str] | None) -> Earlier | None:
        if not self.earlier_wishes:
            return None
        last = self.current or self.earlier_wishes[-1]
        has_same_people = people is None or people[:1] == last.people[:1]
        return Earlier(
            last, bool(self.drafts), bool(self.current), has_same_people, self.is_amending
        )

    def expects_a_wish(self, clause: Clause) -> bool:
        if clause.follows_then or clause.line.is_listed or not self.message.speaker:
            return True
        return any(each.has(*TIMES) for each in self.waiting)

    def verb_in(self, clause: Clause) -> Verb | None:
        conversation, is_typed = self.conversation, not self.message.speaker
        if is_typed and (typed := understood.typed_verb(clause, conversation.known)):
            return typed
        wounded = conversation.known.wounded
        verb = verb_of(clause, wounded)
        if conversation.topic and (self.drafts or not is_typed):
            verb = understood.verb_on_topic(clause, verb, conversation.topic, wounded) or verb
        is_weak = verb is not None and verb.fit is Fit.VAGUE and clause.has(Role.FIRST)
        if verb is None or verb.meaning == "timing" or is_weak:
            last = self.drafts[-1] if self.drafts else None
            return self.verb_carried_on(clause) or understood.usual_verb(clause, last) or verb
        return verb

    def verb_carried_on(self, clause: Clause) -> Verb | None:
        if self.heading:
            return understood.verb_carried_on(clause, self.heading, is_in_a_list=True)
        goes_on = self.current or clause.follows_then or clause.follows_and or clause.line.is_listed
        if not (self.drafts and goes_on):
            return None
        last = self.drafts[-1]
        if not last.has(understood.OBJECTS.get(last.meaning, Role.UNKNOWN)):
            return None
        is_in_a_list = self.current is not None and clause.follows_and
        return understood.verb_carried_on(clause, last.verb, is_in_a_list=is_in_a_list)

    def people_for(self, clause: Clause, subjects: list[Part], *, is_first: bool) -> list[str]:
        """Those whom the subjects stand for. With no subject, the last worker or the usual one."""
        people = []
        for part in subjects:
            if part.has(Role.PERSON):
                people.append(part.value(Role.PERSON))
                self.has_named_someone = True
            elif part.has(Role.ME):
                people += [self.own] if self.own else self.last_people[:1]
            else:
                before = [self.named_before] if self.named_before else self.usual_people
                people += (self.last_people or before)[:1]
        if people:
            self.last_people = list(dict.fromkeys(people))
            return self.last_people
        if self.labelled and self.current is None:
            return self.labelled
        if not is_first or clause.follows_then or not self.message.speaker:
            if self.drafts:
                return self.drafts[-1].people[:1]
            if not self.message.speaker:
                return self.last_people or self.usual_people
        return self.usual_people

    def ask_about_pronouns(self, draft: Draft) -> None:
        """A pronoun for something in another message is a guess."""
        pronoun = first(draft.subjects, Role.THEY)
        if pronoun and draft.who == self.named_before != self.own and not self.has_named_someone:
            draft.ask(f"Who is {quote(pronoun.text)}?", "who", [draft.who, self.own])
        for part in having(draft.parts, Role.IT):
            if part.has(*RECORDS) and self.conversation.topic_speaker != self.message.speaker:
                name = (part.means(Role.ITEM) or part.means(Role.STOCK))[0]
                draft.ask(f"Is it about {name}?")

    # Clauses that start no wish.

    def read_label(self, clause: Clause, verb: Verb | None) -> bool:
        """A name that stands alone says who does what is beside it or below it. Says whether this is one."""
        named = [part for part in having(clause.parts, Role.PERSON) if not part.is_shortened]
        others = [
            part
            for part in clause.parts
            if not part.has(Role.PERSON, Role.FILLER, Role.FOR, *BREAKS)
        ]
        is_heading = clause.ends_with == ":" and not clause.has(*RECORDS, *TIMES) and verb is None
        if not named or clause.asides or (others and not is_heading):
            return False
        people = [part.value(Role.PERSON) for part in named]
        self.has_named_someone, self.heading = True, None
        if self.current and (self.current.subjects or clause.follows_and or clause.follows_then):
            return False
        if self.current:
            self.current.people, self.current.subjects = people, named
            if "," in clause.line.text[named[0].start - 2 : named[0].start]:
                self.current.ask(f"Is it {people[0]} who does it?", "who", [people[0], self.own])
        elif ends_its_line(clause):
            self.usual_people = people
        else:
            self.labelled = people
        self.last_people = people
        return True

    def read_heading(self, clause: Clause, verb: Verb | None) -> bool:
        """A heading may give the verb of what follows. Says whether this is one."""
        if verb and verb.fit is Fit.LACKING and verb.meaning in understood.OBJECTS:
            self.heading = verb
            return True
        return ends_its_line(clause) and (verb is None or verb.fit is Fit.VAGUE)

    def read_negation(
        self, clause: Clause, verb: Verb | None, people: list[str], subjects: list[Part]
    ) -> bool:
        """A clause with "not" asks for nothing, and may take back a wish. Says whether this is one."""
        negation = having(lead_of(clause, verb), Role.NOT, Role.NO)[-1]
        after = clause.after(negation)
        if negation.has(Role.NO) and not first(after[:1], *RECORDS, Role.UNKNOWN):
            return False
        if not after and self.current:
            self.current.ask(f"It also says {quote(negation.text)}. Go ahead?")
        if not after or (verb and verb.fit is Fit.NOUN):
            return True
        only_gives_a_time = clause.has(Role.TIME) and (verb is None or verb.meaning == "timing")
        if only_gives_a_time and len(after) > 1:
            return False
        is_about_a_thing = first(clause.before(negation), Role.IT, Role.YOU, *RECORDS)
        is_reported = first(after[:2], *SUBJECTS) or any(part.is_past for part in after)
        if (verb or clause.has(Role.INSTEAD)) and not (is_about_a_thing or is_reported):
            cancel = Verb(negation, "cancel", Fit.LOOSE)
            draft = Draft(self.message, cancel, clause, people, self.own, subjects)
            draft.add(clause, without=subjects)
            self.drop_bare_cancel()
            self.conversation.drafts.append(draft)
            self.conversation.last_named[self.message.speaker] = draft.who
        return True

    def add_details(
        self, clause: Clause, verb: Verb | None, people: list[str], subjects: list[Part]
    ) -> None:
        if verb is None and not subjects and (self.current is None or clause.follows_then):
            self.waiting.append(clause)
        elif not self.earlier_wishes or clause.has(Role.TABLE_TALK, Role.PAST):
            self.add_remark(clause)
        else:
            last = self.current or self.earlier_wishes[-1]
            if verb and verb.meaning == "help":
                last.people = list(dict.fromkeys([*last.people, *people]))
            if verb and verb.fit is Fit.NOUN and verb.meaning in GIFTS and last.meaning == "give":
                last.verb = last.verb._replace(meaning=verb.meaning)
            self.add_to(last, clause, subjects)

    def add_remark(self, clause: Clause) -> None:
        """A remark is left out, but a condition or a time in it raises a question about its sentence."""
        conditions = [aside for aside in clause.asides if aside.opener.has(Role.IF)]
        self.ask_about_others_wishes(clause)
        if self.current is None:
            kept = having(clause.parts, Role.UNSURE)
            self.waiting.append(replace(clause, parts=kept, asides=conditions))
            return
        self.current.asides += conditions
        if part := first(clause.parts, Role.TIME, Role.NUMBER, Role.OR, Role.UNSURE, Role.ROLLS):
            self.current.ask(f"It also says {quote(part.text)}. Is this right as it is?")
            if not (self.current.has(*part.roles) or part.has(Role.NUMBER)):
                self.current.parts.append(part)

    def ask_about_others_wishes(self, remark: Clause) -> None:
        """A remark with a name and a time may change that character's wish: "make Bo's 2 days"."""
        person = first(remark.parts, Role.PERSON)
        if person and remark.has(Role.TIME):
            theirs = [
                each for each in self.conversation.drafts if each.who == person.value(Role.PERSON)
            ]
            if theirs and theirs[-1].message is not self.message:
                theirs[-1].ask(
                    f"A later message says {quote(remark.line.text)}. Is this still right?"
                )

    def add_waiting_to_last(self) -> None:
        waiting, self.waiting = self.waiting, []
        for clause in waiting:
            is_same_line = bool(self.drafts) and self.drafts[-1].main.line is clause.line
            says_something = clause.has(*ADDS_TO_A_WISH, Role.PERSON) or (
                clause.asides and is_same_line
            )
            is_near = self.drafts or len(clause.unknown) <= MOST_UNKNOWN_WORDS_IN_A_DETAIL
            if says_something and is_near and not clause.has(Role.TABLE_TALK, Role.PAST):
                if clause.has(*DETAILS):
                    self.drop_bare_cancel()
                if self.earlier_wishes:
                    self.add_to(self.wish_meant_by(clause), clause, [])

    def wish_meant_by(self, clause: Clause) -> Draft:
        """The wish that a detail is for: the last, or in an amendment the last with such a detail."""
        wishes = self.earlier_wishes
        if self.drafts or not self.is_amending:
            return wishes[-1]
        roles = (Role.TIME,) if clause.has(Role.TIME) else (Role.NUMBER, Role.AMOUNT)
        fitting = [each for each in wishes if each.has(*roles)] or wishes
        if len(fitting) > 1:
            fitting[-1].ask("A later message changes one of their wishes. Is it this one?")
        return fitting[-1]

    def add_to(self, draft: Draft, clause: Clause, without: list[Part]) -> None:
        """Add a clause to a wish. In an amendment or a later message, its details replace the old."""
        if len(draft.clauses) > MOST_CLAUSES_IN_A_WISH:
            draft.ask("Much more is said about it. Is this right as it is?")
            return
        if self.is_amending and draft.has(Role.TIME) and not draft.has(Role.NUMBER, Role.AMOUNT):
            clause.parts = in_the_unit_of(draft, clause.parts)
        may_replace = self.is_amending or draft.message is not self.message
        if may_replace and draft.forget_details_like(clause.parts) and not self.is_amending:
            draft.ask("A later message seems to change it. Is this right?")
        if (
            clause.has(Role.TIME)
            and clause.has(Role.AT, Role.ON)
            and clause.unknown
            and self.current is None
        ):
            draft.ask(f"Is {quote(clause.line.text[clause.start :].strip())} the time for this?")
        draft.add(clause, without)
        if clause.has(Role.EACH):
            self.share_time(draft, having(clause.parts, Role.TIME))

    def share_time(self, draft: Draft, time: list[Part]) -> None:
        """In "the hull and the comms, 2 days each" both jobs get the time."""
        for other in self.drafts:
            if other.meaning == draft.meaning and not other.has(Role.TIME):
                other.parts += time

    def drop_bare_cancel(self) -> None:
        """A "scratch that" only introduces what the rest of its message takes back or changes."""
        if (
            self.drafts
            and self.drafts[-1].meaning == "cancel"
            and not self.drafts[-1].names_something
        ):
            self.conversation.drafts.remove(self.drafts.pop())
            self.is_amending = True

    # Clauses that start a wish.

    def add_draft(self, draft: Draft) -> None:
        conversation, clause = self.conversation, draft.main
        if draft.meaning == "cancel":
            if draft.names_something:
                self.drop_bare_cancel()
            conversation.latest_on.clear()
            if named := first(draft.parts, Role.PERSON):
                self.named_before = named.value(Role.PERSON)
                conversation.last_named[self.message.speaker] = self.named_before
        elif self.drafts and clause.parts[0].has(Role.OR):
            self.drafts[-1].parts.append(clause.parts[0])
            return
        elif earlier := self.said_before(draft):
            self.is_amending |= draft.has(Role.INSTEAD)
            self.add_to(earlier, clause, draft.subjects)
            self.current = earlier
            return
        else:
            self.relate_to_last(draft)
            conversation.last_wishes[self.message.speaker] = self.drafts
            if draft.subjects:
                conversation.last_named[self.message.speaker] = draft.who
            conversation.latest_on |= {(draft.who, name): draft for name in draft.records()}
        self.drafts.append(draft)
        conversation.drafts.append(draft)
        self.current = draft

    def said_before(self, draft: Draft) -> Draft | None:
        """The same wish, if its speaker has made it already."""
        if not self.message.speaker or draft.has(Role.FIRST) or draft.main.follows_then:
            return None
        for name in sorted(draft.records()):
            earlier = self.conversation.latest_on.get((draft.who, name))
            if earlier is None or earlier.message.speaker != self.message.speaker:
                continue
            only_names_it = draft.verb.part is None and self.is_amending
            is_more = any(
                draft.has(role) and earlier.has(role) for role in (Role.TIME, Role.NUMBER)
            )
            if (earlier.meaning == draft.meaning or only_names_it) and (
                self.is_amending or not is_more
            ):
                return earlier
        return None

    def relate_to_last(self, draft: Draft) -> None:
        """Share what a wish has in common with the one before it, or make one wish of the two."""
        last = self.current
        is_money = draft.meaning in (*TRADES, *GIFTS)
        if (
            self.drafts
            and self.drafts[-1].has(Role.TIME)
            and not (is_money or draft.has(Role.TIME, Role.STOCK))
        ):
            # In "2 days on the bus and 2 on the rig" the unit is said once.
            draft.parts = in_the_unit_of(self.drafts[-1], draft.parts)
        if (
            last not in self.drafts
            or last is None
            or draft.main.follows_then
            or last.who != draft.who
        ):
            return
        is_unrelated = (
            draft.main.follows_and and draft.meaning == "make" and not draft.has(*RECORDS)
        )
        stands_alone = is_money or is_unrelated or draft.meaning == "help" or draft.has(*TIMES)
        is_own_job = last.has(*TIMES) and stands_alone
        looks_first = (
            last.verb.fit is Fit.LOOSE and last.meaning in ON_AN_ITEM and draft.main.has(Role.IT)
        )
        if (last.is_vague or (looks_first and draft.meaning in ON_AN_ITEM)) and not is_own_job:
            # In "go to the yard and fix the hull" the first clause only leads to the second.
            self.drafts.remove(last)
            self.conversation.drafts.remove(last)
            draft.clauses += last.clauses
            draft.parts += having(last.parts, *ADDS_TO_A_WISH)
            draft.asides += last.asides
            draft.people = last.people
        elif last.meaning in ON_AN_ITEM and not last.has(Role.ITEM, Role.UNKNOWN):
            last.parts += having(draft.parts, Role.ITEM)
        elif draft.has(Role.EACH):
            self.share_time(draft, having(draft.parts, Role.TIME))
        if draft.main.follows_and and last in self.drafts:
            draft.asides += [aside for aside in last.asides if aside.opener.has(Role.IF)]


def ends_its_line(clause: Clause) -> bool:
    rest = clause.line.text[clause.parts[-1].end :] if clause.parts else ""
    return rest.strip(" :-–—") == ""


def in_the_unit_of(timed: Draft, parts: list[Part]) -> list[Part]:
    """The parts with a bare number read as a time, in the unit that another wish's time has."""
    unit = having(timed.parts, Role.TIME)[0].value(Role.TIME).lstrip("0123456789. ")
    if len(unit) > 2:
        unit = f"{unit.removesuffix('s')}s"
    found = list(parts)
    if number := first(parts, Role.NUMBER):
        time = f"{number.value(Role.NUMBER)} {unit}"
        found[found.index(number)] = replace(number, roles={Role.TIME: [time]})
    return found
