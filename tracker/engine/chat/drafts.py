"""A wish while it is being read: its clauses, who acts, and which of its parts have been used."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tracker.engine.chat.clauses import Aside, Clause
from tracker.engine.chat.messages import Message
from tracker.engine.chat.parts import RECORDS, Part, Role, first, having
from tracker.engine.chat.verbs import GIFTS, TRADES, VAGUE, Verb
from tracker.engine.chat.wishes import Kind, Question, Target
from tracker.engine.english import quote

DETAILS = (
    Role.TIME,
    Role.TIME_A_DAY,
    Role.ROLLS,
    Role.NUMBER,
    Role.AMOUNT,
    Role.SKILL,
    Role.OWN_MONEY,
    Role.PARTY_MONEY,
)
"""The roles of the parts of a wish that a later message can correct."""


@dataclass(eq=False)
class Draft:
    message: Message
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
    kind: Kind | None = None
    """The kind of wish. It is None until the values are read, and for a wish that was taken back."""
    target: Target | None = None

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

    def add(self, clause: Clause, without: Iterable[Part] = ()) -> None:
        self.clauses.append(clause)
        left_out = list(without)
        self.parts += [part for part in clause.parts if part not in left_out]
        self.asides += clause.asides

    def forget_details_like(self, parts: list[Part]) -> bool:
        """Drop the details that a correction gives anew. Says whether there were any."""
        roles = [role for role in DETAILS if first(parts, role)]
        if first(parts, Role.NUMBER, Role.AMOUNT):
            roles += [Role.NUMBER, Role.AMOUNT]
        if first(parts, Role.OWN_MONEY, Role.PARTY_MONEY):
            roles += [Role.OWN_MONEY, Role.PARTY_MONEY]
        old = having(self.parts, *roles)
        self.parts = [part for part in self.parts if part not in old]
        return bool(old)

    def clause_of(self, part: Part) -> Clause | None:
        return next((each for each in self.clauses if part in each.parts), None)

    def previous(self, part: Part) -> Part | None:
        """The part before this one in its clause, not counting articles and fillers."""
        clause = self.clause_of(part)
        if clause is None:
            return None
        earlier = reversed(clause.before(part))
        return next((each for each in earlier if not each.has(Role.THE, Role.A, Role.FILLER)), None)

    def may_start_another_name(self, piece: Part, name: str) -> bool:
        """Whether a piece of a record's name may mean something else, as "cargo" does in "cargo bay"."""
        if not piece.is_vague or piece not in self.main.parts:
            return False
        is_last_word = name.lower().rstrip("s").endswith(piece.text.lower().rstrip("s"))
        return not is_last_word and first(self.main.after(piece)[:1], Role.UNKNOWN) is not None

    def follows(self, part: Part, *roles: Role) -> bool:
        previous = self.previous(part)
        return previous is not None and previous.has(*roles)

    def take(self, *roles: Role) -> Part | None:
        """Use the first part with one of these roles. A whole name goes before a piece of one."""
        found = having(self.parts, *roles)
        part = next((each for each in found if not each.is_vague), found[0] if found else None)
        if part:
            self.use(part)
        return part

    def use(self, *parts: Part) -> None:
        self.parts = [part for part in self.parts if part not in parts]

    def name_in(self, part: Part) -> str:
        """The character whom a name, "me" or "him" stands for."""
        return part.value(Role.PERSON) if part.has(Role.PERSON) else self.own

    def set_from(self, key: str, part: Part, names: list[str]) -> None:
        """Set a value to the record that a part names, and ask if it could be several."""
        self.values[key] = names[0]
        if len(names) > 1:
            self.ask(f"Which {key} is {quote(part.text)}?", key, names)
        elif part.is_shortened:
            self.ask(f"Does {quote(part.text)} mean {names[0]}?")
        if part.is_typo:
            self.assumed.append(key)

    def assume(self, key: str, value: str) -> None:
        self.values[key] = value
        self.assumed.append(key)

    def ask(self, text: str, key: str = "", choices: Iterable[str] = ()) -> None:
        if all(each.text != text for each in self.questions):
            self.questions.append(Question(text, key, tuple(choices)))
