"""Goes through the clauses in order, and decides which start a wish, add to one, or are small talk."""

from dataclasses import dataclass, field, replace

from tracker.engine.chat.clauses import Clause, Sentence
from tracker.engine.chat.drafts import DETAILS, Draft
from tracker.engine.chat.messages import Message
from tracker.engine.chat.parts import RECORDS, SUBJECTS, Part, Role, first, having
from tracker.engine.chat.small_talk import is_question, is_remark, lead_of, subjects_in
from tracker.engine.chat.verbs import GIFTS, ON_AN_ITEM, TRADES, Fit, Verb, has_amount, verb_of
from tracker.engine.chat.vocabulary import Known
from tracker.engine.english import quote
from tracker.engine.values.names import keyword

ADDS_TO_A_WISH = (
    *DETAILS,
    Role.ROUTINE,
    Role.EVERY,
    Role.REPEAT,
    Role.FIRST,
    Role.FOR_PAY,
    Role.OR,
    Role.UNSURE,
    Role.INSTEAD,
    Role.COURSE,
    Role.TOTAL,
)
TIMES = (Role.TIME, Role.TIME_A_DAY, Role.ROUTINE, Role.EVERY)
NEEDS = dict.fromkeys(ON_AN_ITEM, Role.ITEM) | dict.fromkeys((*TRADES, "make"), Role.STOCK)
NEEDS |= {"study": Role.SKILL, "treat": Role.PERSON} | dict.fromkeys(GIFTS, Role.PERSON)
"""What a clause must name to go on with the verb before it, as in "fix the hull, then the comms"."""


@dataclass
class Conversation:
    """What has been said so far, by everyone."""

    known: Known
    wounded: list[str]
    drafts: list[Draft] = field(default_factory=list)
    last_of: dict[str, Draft] = field(default_factory=dict)
    """Each speaker's latest wish."""
    latest_on: dict[tuple[str, str], Draft] = field(default_factory=dict)
    """Each character's latest wish on each item, stock or skill."""
    topic: Part | None = None
    """The item or stock that was last named, which "it" stands for."""
    topic_speaker: str = ""


class MessageReader:
    def __init__(self, conversation: Conversation, message: Message, own: str) -> None:
        self.conversation, self.message, self.own = conversation, message, own
        self.usual_people = [own] if own else []
        """Who acts where nobody is named: the speaker's character, or the one in a heading."""
        self.last_people = self.usual_people
        self.heading: Verb | None = None
        """The verb of a heading such as "Shopping list:"."""
        self.is_amending = False
        self.drafts: list[Draft] = []
        self.current: Draft | None = None
        """The last wish in this sentence."""
        self.waiting: list[Clause] = []
        """Details that may belong to the next wish in this sentence."""

    @property
    def last(self) -> Draft | None:
        """The speaker's latest wish. A typed line stands alone."""
        if self.drafts:
            return self.drafts[-1]
        return self.conversation.last_of.get(self.message.speaker) if self.message.speaker else None

    def read(self, sentence: Sentence) -> None:
        self.current, self.waiting = None, []
        asks = sentence[-1].ends_with.endswith("?")
        is_asking = False
        for clause in sentence:
            if clause.follows_then or clause.follows_and:
                self.add_waiting_to_last()
            self.is_amending |= clause.has(Role.AMEND)
            starts_sentence = all(not each.unknown for each in sentence[: sentence.index(clause)])
            is_asking = is_question(clause, asks or starts_sentence) or (
                is_asking and asks and not clause.has(Role.INTENT)
            )
            if not is_asking:
                self.read_clause(clause, is_first=clause is sentence[0])
            self.note_topic(clause)
        self.add_waiting_to_last()

    def note_topic(self, clause: Clause) -> None:
        if named := first(clause.parts, *RECORDS):
            self.conversation.topic = named
            self.conversation.topic_speaker = self.message.speaker

    def read_clause(self, clause: Clause, *, is_first: bool) -> None:
        verb = self.exact_verb(clause) or verb_of(clause, self.conversation.wounded)
        verb = self.with_topic(clause, verb)
        if verb is None or verb.meaning == "timing":
            verb = self.understood_verb(clause) or verb
        lead = lead_of(clause, verb)
        subjects = subjects_in(lead)
        people = self.people_for(clause, subjects, is_first=is_first)
        if subjects:
            self.last_people = people
        if clause.ends_with == ":" and self.read_heading(clause, verb, people):
            return
        if first(lead, Role.NOT, Role.NO) and self.read_refusal(clause, verb, people, subjects):
            return
        if self.gives_details(clause, verb, people):
            self.add_details(clause, verb, subjects)
            return
        if verb is None and clause.has(*TIMES) and clause.unknown:
            verb = Verb(None, "pastime", Fit.VAGUE)
        is_expected = clause.follows_then or clause.line.is_listed or not self.message.speaker
        is_expected = is_expected or first(self.waiting_parts(), *TIMES) is not None
        if verb is None or is_remark(clause, verb, is_expected=is_expected):
            self.add_remark(clause)
            return
        draft = Draft(self.message, verb, clause, people, self.own)
        draft.add(clause, without=subjects)
        self.doubt_subject(draft, lead, subjects)
        self.add_draft(draft)

    # Finding the verb.

    def exact_verb(self, clause: Clause) -> Verb | None:
        """On a typed line, the name of a task or a skill that follows the worker is the verb."""
        if self.message.speaker or len(clause.parts) < 2 or not clause.parts[0].has(Role.PERSON):
            return None
        name, part = clause.parts[0].value(Role.PERSON), clause.parts[1]
        worker = next(each for each in self.conversation.known.crew if each.name == name)
        if part.has(Role.SKILL) and part.value(Role.SKILL) in worker.skills:
            is_task_too = keyword(part.text) in self.conversation.known.tasks_of[name]
            return None if is_task_too else Verb(part, "check", Fit.EXACT)
        for task in self.conversation.known.tasks_of[name]:
            for count in range(1, len(clause.parts)):
                typed = clause.line.text[part.start : clause.parts[count].end]
                if keyword(typed) in spellings(task):
                    clause.parts[1 : count + 1] = [Part(typed, part.start, part.start + len(typed))]
                    return Verb(clause.parts[1], task, Fit.EXACT)
                if len(typed) > len(task):
                    break
        return None

    def with_topic(self, clause: Clause, verb: Verb | None) -> Verb | None:
        """Read "it" as what was last named, if a verb then has what it needs."""
        topic, pronoun = self.conversation.topic, first(clause.parts, Role.IT)
        if not (topic and pronoun) or clause.has(*RECORDS) or (verb and verb.fit < Fit.LACKING):
            return verb
        if not self.message.speaker and not self.drafts:
            return verb
        following = clause.after(pronoun)
        if following and following[0].has(Role.UNKNOWN, Role.BE, Role.INTENT):
            return verb
        meant = replace(pronoun, roles=topic.roles | {Role.IT: []}, is_vague=topic.is_vague)
        trial = replace(clause, parts=[meant if part is pronoun else part for part in clause.parts])
        found = verb_of(trial, self.conversation.wounded)
        if found is None or found.fit > Fit.LOOSE or found.part not in clause.before(pronoun):
            return verb
        clause.parts = trial.parts
        return found

    def understood_verb(self, clause: Clause) -> Verb | None:
        """The verb of a clause that only names something: the verb before it, or else the usual one."""
        last = self.drafts[-1] if self.drafts else None
        before = self.heading or (last.verb if last else None)
        if before and (role := NEEDS.get(before.meaning)) and clause.has(role):
            goes_on = self.heading or self.current or clause.follows_then or clause.line.is_listed
            has_its_own = self.heading or (last and last.has(role))
            is_whole = role is not Role.PERSON or not (clause.unknown or clause.has(*RECORDS))
            is_whole = is_whole and (before.meaning not in GIFTS or has_amount(clause))
            if (goes_on or clause.follows_and) and has_its_own and is_whole:
                return Verb(None, before.meaning, Fit.LOOSE)
        lists_goods = self.heading or (self.current and clause.follows_and)
        names_goods = first(clause.parts[:1], Role.NUMBER, Role.A) and clause.unknown
        if before and before.meaning in TRADES and lists_goods and names_goods:
            return Verb(None, before.meaning, Fit.LACKING)
        if clause.has(Role.STOCK) and clause.has(Role.NUMBER) and not clause.has(Role.TIME):
            return Verb(None, "buy", Fit.LACKING)
        if clause.has(Role.ITEM):
            return Verb(None, "repair", Fit.LOOSE)
        if clause.has(Role.SKILL) and not (last and last.is_vague and not clause.follows_then):
            return Verb(None, "attempt", Fit.VAGUE)
        return None

    # Finding who acts.

    def people_for(self, clause: Clause, subjects: list[Part], *, is_first: bool) -> list[str]:
        people = []
        for part in subjects:
            if part.has(Role.PERSON):
                people.append(part.value(Role.PERSON))
            elif part.has(Role.ME):
                people += [self.own] if self.own else self.last_people[:1]
            else:
                people += self.last_people[:1]
        if people:
            return list(dict.fromkeys(people))
        goes_on = not is_first or clause.follows_then or not self.message.speaker
        if goes_on and (self.drafts or not self.message.speaker):
            return self.drafts[-1].people[:1] if self.drafts else self.last_people
        return self.usual_people

    def doubt_subject(self, draft: Draft, lead: list[Part], subjects: list[Part]) -> None:
        crew = [*draft.people[:1], *(each.name for each in self.conversation.known.crew)]
        names = list(dict.fromkeys(crew))
        is_trade = draft.meaning in (*TRADES, *GIFTS, "cancel")
        if any(part.is_typo for part in subjects):
            draft.assumed.append("who")
        if first(lead, Role.YOU):
            draft.ask("It asks someone else. Who does it?", "who", names)
        elif not subjects and first(lead, Role.WE) and not is_trade:
            draft.ask('Who is "we"?', "who", names)
        elif not subjects and lead and lead[-1].has(Role.UNKNOWN) and draft.verb.part:
            draft.ask(f"Who does it? It follows {quote(lead[-1].text)}.", "who", names)
        pronoun = next(
            (part for part in draft.parts if part.has(Role.IT) and part.has(*RECORDS)), None
        )
        if pronoun and self.conversation.topic_speaker != self.message.speaker:
            name = (pronoun.means(Role.ITEM) or pronoun.means(Role.STOCK))[0]
            draft.ask(f"Does {quote(pronoun.text)} mean {name}?")

    # Clauses that start no wish.

    def read_heading(self, clause: Clause, verb: Verb | None, people: list[str]) -> bool:
        """A heading gives the subject or the verb of what follows it."""
        is_last = clause.line.text.endswith(":") and not clause.line.text[clause.start : -1].count(
            ":"
        )
        if clause.has(Role.PERSON) and (verb is None or is_last) and not clause.has(*RECORDS):
            self.usual_people = self.last_people = [
                having(clause.parts, Role.PERSON)[0].value(Role.PERSON)
            ]
            self.heading = None
            return True
        if verb and verb.fit is Fit.LACKING and verb.meaning in NEEDS:
            self.heading = verb
            return True
        return is_last and (verb is None or verb.fit is Fit.VAGUE)

    def read_refusal(
        self, clause: Clause, verb: Verb | None, people: list[str], subjects: list[Part]
    ) -> bool:
        """A clause with "not" asks for nothing, and may take back an earlier wish or job."""
        lead = lead_of(clause, verb)
        negation = having(lead, Role.NOT, Role.NO)[-1]
        after = clause.after(negation)
        if not after or (negation.has(Role.NO) and not after[0].has(*RECORDS, Role.UNKNOWN)):
            return False
        if first(after[:1], *SUBJECTS) or first(
            clause.before(negation), Role.IT, Role.YOU, *RECORDS
        ):
            return verb is not None or not clause.has(Role.TIME)
        if clause.has(Role.TIME) and (verb is None or verb.meaning == "timing") and len(after) > 1:
            return False
        is_noun = verb is not None and verb.fit is Fit.NOUN
        if not is_noun and (verb or clause.has(Role.INSTEAD) or negation.text.lower() == "no more"):
            draft = Draft(
                self.message, Verb(negation, "cancel", Fit.LOOSE), clause, people, self.own
            )
            draft.add(clause, without=subjects)
            self.conversation.drafts.append(draft)
            self.drop_bare_cancel()
        return True

    def gives_details(self, clause: Clause, verb: Verb | None, people: list[str]) -> bool:
        """Whether a clause only says more about a wish, such as its time or whose money it is."""
        last = self.last
        if (
            verb is None
            or verb.meaning == "timing"
            or (verb.fit is Fit.LACKING and not clause.unknown)
        ):
            has_details = clause.has(*ADDS_TO_A_WISH) or bool(clause.asides)
            if clause.has(Role.WITH, Role.FROM, Role.TO) and clause.has(Role.PERSON) and not verb:
                has_details = True
            if not has_details or (
                verb and verb.fit is Fit.LACKING and not self.repeats_last(verb, clause)
            ):
                return False
            if not (clause.has(*TIMES) and clause.unknown):
                return True
            return self.gives_time_of(last, clause, people)
        if last is None or clause.follows_then or (clause.line.is_listed and not self.current):
            return False
        if verb.meaning == "help" and self.drafts and people[:1] != last.people[:1]:
            names_a_job = clause.has(Role.ITEM) and not clause.has(Role.IT)
            return not (names_a_job or last.meaning in (*TRADES, *GIFTS, "help", "cancel"))
        if people[:1] != last.people[:1] or last.meaning == "cancel":
            return False
        if verb.fit is Fit.VAGUE and self.current:
            is_timed_too = clause.has(*TIMES) and (last.has(*TIMES) or clause.follows_and)
            is_timed_too = is_timed_too or (
                clause.has(*TIMES) and last.meaning in (*TRADES, *GIFTS)
            )
            return not is_timed_too and (clause.has(*ADDS_TO_A_WISH) or last.meaning not in TRADES)
        if verb.fit is Fit.VAGUE:
            return clause.has(Role.SKILL, Role.ROLLS) and last.is_vague and bool(self.drafts)
        return bool(self.drafts) and self.repeats_last(verb, clause)

    def gives_time_of(self, last: Draft | None, clause: Clause, people: list[str]) -> bool:
        """Whether a time among unknown words is that of the last wish, and not a wish of its own."""
        if last is None or clause.follows_then or people[:1] != last.people[:1]:
            return False
        if self.is_amending and len(clause.unknown) <= 2:
            return True
        if last.has(*TIMES) or last.meaning in (*TRADES, *GIFTS) or clause.has(Role.TABLE_TALK):
            return False
        if self.current and not clause.follows_and:
            return True
        is_own_line = clause.line.is_listed and not self.current
        names_a_place = clause.has(Role.ON, Role.TO) and not clause.has(Role.IT)
        return not (is_own_line or names_a_place) and (
            bool(self.drafts) or len(clause.unknown) <= 2
        )

    def repeats_last(self, verb: Verb, clause: Clause) -> bool:
        """Whether a verb only says the last wish again: "like, mod it", or "it's a loan"."""
        last = self.last
        if last is None or last.meaning == "cancel" or verb.meaning == "cancel":
            return False
        names_its_own = [
            part for part in having(clause.parts, *RECORDS, Role.SKILL) if not part.has(Role.IT)
        ]
        if names_its_own or (verb.meaning in GIFTS and has_amount(clause) and not self.is_amending):
            return False
        if verb.meaning in GIFTS and last.meaning in (*GIFTS, *TRADES):
            return True
        if verb.meaning == "earn" and verb.fit is Fit.LOOSE:
            return verb.part is None and not (clause.has(*TIMES) and last.has(*TIMES))
        if verb.meaning == "give" and clause.has(Role.TIME):
            return True
        is_same = verb.meaning == last.meaning and not (clause.has(*TIMES) and last.has(*TIMES))
        is_new_thing = (
            verb.meaning in ("make", "design", *TRADES, "treat") and verb.fit is not Fit.NOUN
        )
        if is_same and not (is_new_thing and (clause.unknown or clause.has(Role.PERSON))):
            return True
        return verb.fit is Fit.LOOSE and clause.has(Role.IT) and verb.meaning == "repair"

    def add_details(self, clause: Clause, verb: Verb | None, subjects: list[Part]) -> None:
        last = self.last
        if verb is None and subjects == [] and (self.current is None or clause.follows_then):
            self.waiting.append(clause)
        elif last:
            is_helper = verb is not None and verb.meaning == "help"
            if is_helper:
                last.people = list(dict.fromkeys([*last.people, *self.last_people]))
            if (
                verb
                and verb.meaning in GIFTS[1:]
                and last.meaning == "give"
                and verb.fit is Fit.NOUN
            ):
                last.verb = last.verb._replace(meaning=verb.meaning)
            self.add_to(last, clause, without=subjects)

    def add_remark(self, clause: Clause) -> None:
        """A remark is left out, but a condition or a number in it is a question about its sentence."""
        if self.current is None:
            self.waiting.append(replace(clause, parts=having(clause.parts, Role.UNSURE)))
            return
        self.current.asides += clause.asides
        if matters := first(clause.parts, Role.TIME, Role.OR, Role.UNSURE, Role.ROLLS):
            self.current.ask(f"It also says {quote(matters.text)}. Is this right as it is?")

    def waiting_parts(self) -> list[Part]:
        return [part for clause in self.waiting for part in clause.parts]

    def add_waiting_to_last(self) -> None:
        waiting, self.waiting = self.waiting, []
        for clause in waiting:
            is_relevant = clause.has(*ADDS_TO_A_WISH, Role.PERSON) or (
                clause.asides and self.drafts
            )
            is_brief = bool(self.drafts) or len(clause.unknown) <= 2
            if is_relevant and is_brief and not clause.has(Role.TABLE_TALK, Role.PAST):
                if clause.has(*DETAILS):
                    self.drop_bare_cancel()
                if last := self.last:
                    self.add_to(last, clause)

    def add_to(self, draft: Draft, clause: Clause, without: list[Part] | None = None) -> None:
        is_later = draft.message is not self.message
        if (self.is_amending or is_later) and clause.has(*DETAILS):
            bare_number = clause.has(Role.NUMBER) and draft.has(Role.TIME)
            if bare_number and not draft.has(Role.NUMBER, Role.AMOUNT) and self.is_amending:
                clause.parts = in_the_unit_of(having(draft.parts, Role.TIME)[0], clause.parts)
            if draft.forget_details_like(clause.parts) and not self.is_amending:
                draft.ask("A later message seems to change it. Is this right?")
        draft.add(clause, without or ())
        if clause.has(Role.EACH) and clause.has(Role.TIME):
            for earlier in self.drafts:
                if earlier.meaning == draft.meaning and not earlier.has(Role.TIME):
                    earlier.parts += having(clause.parts, Role.TIME)

    def drop_bare_cancel(self) -> None:
        """A "scratch that" only introduces what the rest of its message takes back or changes."""
        last = self.drafts[-1] if self.drafts else None
        if last and last.meaning == "cancel" and not last.has(*RECORDS, Role.SKILL, Role.UNKNOWN):
            self.drafts.pop()
            self.conversation.drafts.remove(last)
            self.is_amending = True

    # Clauses that start a wish.

    def add_draft(self, draft: Draft) -> None:
        clause, current = draft.main, self.current
        for each in self.waiting:
            draft.add(each)
        self.waiting = []
        if draft.meaning == "cancel":
            if draft.has(*RECORDS, Role.SKILL, Role.UNKNOWN):
                self.drop_bare_cancel()
        elif current and (clause.has(Role.OR) and clause.parts[0].has(Role.OR)):
            current.parts.append(clause.parts[0])
            return
        elif self.drafts and clause.parts[0].has(Role.OR):
            self.drafts[-1].parts.append(clause.parts[0])
            return
        elif earlier := self.said_before(draft):
            self.is_amending |= draft.has(Role.INSTEAD)
            self.add_to(earlier, clause, without=[p for p in clause.parts if p not in draft.parts])
            self.current = earlier
            return
        elif current and not clause.follows_then and current.people[:1] == draft.people[:1]:
            self.join(current, draft)
        self.drafts.append(draft)
        self.conversation.drafts.append(draft)
        self.current = draft
        if draft.meaning != "cancel":
            self.conversation.last_of[self.message.speaker] = draft
            for name in draft.records():
                self.conversation.latest_on[draft.who, name] = draft
        else:
            self.conversation.latest_on.clear()

    def said_before(self, draft: Draft) -> Draft | None:
        """The same wish, if its speaker has made it already."""
        if not self.message.speaker or draft.has(Role.FIRST) or draft.main.follows_then:
            return None
        for name in sorted(draft.records()):
            earlier = self.conversation.latest_on.get((draft.who, name))
            if earlier is None or earlier.message.speaker != self.message.speaker:
                continue
            is_same = earlier.meaning == draft.meaning or (
                draft.verb.part is None and self.is_amending
            )
            is_more = any(
                draft.has(role) and earlier.has(role) for role in (Role.TIME, Role.NUMBER)
            )
            if is_same and (self.is_amending or not is_more):
                return earlier
        return None

    def join(self, earlier: Draft, draft: Draft) -> None:
        """Share what two wishes in one sentence have in common, or make one of them."""
        both_timed = earlier.has(*TIMES) and draft.has(*TIMES)
        is_own_job = earlier.has(*TIMES) and draft.meaning in (*TRADES, *GIFTS, "help")
        is_a_look = earlier.verb.fit is Fit.LOOSE and earlier.meaning in ON_AN_ITEM
        is_a_look = is_a_look and draft.main.has(Role.IT) and draft.meaning in ON_AN_ITEM
        if (earlier.is_vague or is_a_look) and not (both_timed or is_own_job):
            # In "go to the yard and fix the hull" the first clause only leads to the second.
            self.drafts.remove(earlier)
            self.conversation.drafts.remove(earlier)
            draft.clauses += earlier.clauses
            draft.parts += having(earlier.parts, *ADDS_TO_A_WISH)
            draft.asides += earlier.asides
            draft.people = earlier.people
        elif earlier.meaning in ON_AN_ITEM and not earlier.has(Role.ITEM, Role.UNKNOWN):
            earlier.parts += having(draft.parts, Role.ITEM)
        elif draft.verb.part is None and draft.has(Role.EACH) and not earlier.has(Role.TIME):
            earlier.parts += having(draft.parts, Role.TIME)


def spellings(task: str) -> set[str]:
    """`arm_bomb` may be typed as `arms bomb`, and `modify` as `modifies`."""
    verb, joint, rest = task.partition("_")
    forms = (verb, f"{verb}s", f"{verb}es", f"{verb.removesuffix('y')}ies")
    return {f"{task}s", *(form + joint + rest for form in forms)}


def in_the_unit_of(time: Part, parts: list[Part]) -> list[Part]:
    """The parts of "make that 4", with the number as a time in the unit that was used before."""
    unit = time.value(Role.TIME).split()[-1]
    return [
        replace(part, roles={Role.TIME: [f"{part.value(Role.NUMBER)} {unit}"]})
        if part.has(Role.NUMBER)
        else part
        for part in parts
    ]
