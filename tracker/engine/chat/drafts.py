"""A wish while it is being read: its clauses, who acts, and which of its parts have been used."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tracker.engine.chat.clauses import Aside, Clause
from tracker.engine.chat.messages import Message
from tracker.engine.chat.parts import FIGURES, RECORDS, Part, Role, first, having
from tracker.engine.chat.verbs import GIFTS, TRADES, VAGUE, Verb
from tracker.engine.chat.wishes import Question, Target, WishKind, confirmation, value_question
from tracker.engine.english import quote

DETAILS = (*FIGURES, Role.SKILL, Role.OWN_MONEY, Role.PARTY_MONEY)
"""The roles of the parts of a wish that a later message can correct."""
ALIKE = ((Role.NUMBER, Role.AMOUNT), (Role.OWN_MONEY, Role.PARTY_MONEY))


@dataclass(eq=False)
class Draft:
    verb: Verb
    main: Clause
    people: list[str]
    """The names of the characters who act. The first is the worker."""
    own: str
    """The speaker's character, if that is known."""
    subjects: list[Part] = field(default_factory=list)
    """The words that name those who act."""
    clauses: list[Clause] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    """The parts of the draft's clauses that no value has been read from yet."""
    asides: list[Aside] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    options: dict[str, str] = field(default_factory=dict)
    """The values that were typed as key=value."""
    questions: list[Question] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    target: Target | None = None
    kind: WishKind | None = None
    """What the words ask for. It stays None if they turn out to ask for nothing."""
    copies: list[dict[str, str]] = field(default_factory=list)
    """For "same as last time", the values of each job."""
    withdrawn_by: "Draft | None" = None
    settled: str = ""
    """Why nothing more is to be done about the wish, if that is so."""

    @property
    def message(self) -> Message:
        return self.main.message

    @property
    def meaning(self) -> str:
        return self.verb.meaning

    @property
    def is_vague(self) -> bool:
        return self.meaning in VAGUE

    @property
    def is_money(self) -> bool:
        return self.meaning in (*TRADES, *GIFTS)

    @property
    def is_paid_work(self) -> bool:
        return self.meaning in ("earn", "work") or self.has(Role.FOR_PAY)

    @property
    def stands(self) -> bool:
        """Whether the draft is a wish that is still to be carried out."""
        return self.kind is not None and not (self.withdrawn_by or self.settled)

    @property
    def who(self) -> str:
        return self.people[0] if self.people else ""

    @property
    def after_verb(self) -> list[Part]:
        """The main clause from the verb on, or all of it if the verb is understood."""
        verb = self.verb.part
        return self.main.after(verb) if verb in self.main.parts and verb else self.main.parts

    @property
    def names_something(self) -> bool:
        """Whether a cancel says what it is about, and is more than "never mind, scratch that"."""
        after = [part for part in self.after_verb if "cancel" not in part.means(Role.VERB)]
        ends_at_once = first(after[:1], Role.IT, Role.ME) and not first(
            after[1:2], Role.UNKNOWN, *RECORDS
        )
        return (
            not ends_at_once
            and first(after, *RECORDS, Role.SKILL, Role.UNKNOWN, Role.VERB) is not None
        )

    def has(self, *roles: Role) -> bool:
        return first(self.parts, *roles) is not None

    def records(self) -> set[str]:
        """The items, stock and skills that the draft names."""
        roles = (*RECORDS, Role.SKILL)
        return {name for part in self.parts for role in roles for name in part.means(role)}

    def add(self, clause: Clause, subjects: Iterable[Part] = ()) -> None:
        self.clauses.append(clause)
        self.parts += clause.parts
        self.asides += clause.asides
        self.use("who", *subjects)

    def details_like(self, parts: list[Part]) -> list[Part]:
        """The draft's details that some later parts give anew."""
        roles = [role for role in DETAILS if first(parts, role)]
        roles += [role for alike in ALIKE if first(parts, *alike) for role in alike]
        return having(self.parts, *roles)

    def around(self, part: Part) -> tuple[list[Part], list[Part]]:
        """The parts before and after one in its clause. A part that another wish shares has none."""
        clauses = (each for each in self.clauses if part in each.parts)
        return next(((each.before(part), each.after(part)) for each in clauses), ([], []))

    def previous(self, part: Part) -> Part | None:
        """The part before this one in its clause, not counting articles and fillers."""
        earlier = reversed(self.around(part)[0])
        return next((each for each in earlier if not each.has(Role.THE, Role.A, Role.FILLER)), None)

    def follows(self, part: Part, *roles: Role) -> bool:
        previous = self.previous(part)
        return previous is not None and previous.has(*roles)

    def is_possessive(self, part: Part) -> bool:
        return any(each.plain == "'s" for each in self.around(part)[1][:1])

    def use(self, what: str, *parts: Part) -> None:
        """Note what some parts were taken for, so that nothing else is read from them."""
        for part in parts:
            part.use = what
        self.parts = [part for part in self.parts if part not in parts]

    def use_all(self, what: str, *roles: Role) -> None:
        self.use(what, *having(self.parts, *roles))

    def use_with_opener(self, what: str, part: Part, *openers: Role) -> None:
        """Use a part, with the word before it if that has one of these roles: "from the kitty"."""
        previous = self.previous(part)
        self.use(what, part, *having([previous] if previous else [], *openers))

    def take(self, what: str, *roles: Role) -> Part | None:
        """Use the first part with one of these roles. A whole name goes before a piece of one."""
        found = sorted(having(self.parts, *roles), key=lambda part: part.is_vague)
        self.use(what, *found[:1])
        return found[0] if found else None

    def name_in(self, part: Part) -> str:
        """The character whom a name, "me" or "him" stands for."""
        return part.value(Role.PERSON) if part.has(Role.PERSON) else self.own

    def set_from(self, key: str, part: Part, names: list[str]) -> None:
        """Set a value to the record that a part names, and ask if it could be several."""
        self.values[key] = names[0]
        self.use(key, part)
        if len(names) > 1 or part.is_shortened:
            self.ask_for(key, f"Which {key} is {quote(part.text)}?", names)
        if part.is_typo:
            self.assumed.append(key)

    def assume(self, key: str, value: str) -> None:
        self.values[key] = value
        self.assumed.append(key)

    def ask(self, question: Question) -> None:
        if question not in self.questions:
            self.questions.append(question)

    def ask_for(
        self, key: str, text: str, values: Iterable[str] = (), *, is_guessed: bool = True
    ) -> None:
        self.ask(value_question(text, key, values, is_guessed=is_guessed))

    def confirm(self, text: str, *about: str, is_guessed: bool = True) -> None:
        self.ask(confirmation(text, *about, is_guessed=is_guessed))
