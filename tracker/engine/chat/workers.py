"""Follows who acts, from clause to clause of one message."""

from tracker.engine.chat.clauses import Clause
from tracker.engine.chat.drafts import Draft
from tracker.engine.chat.parts import BREAKS, RECORDS, TIMES, Part, Role, having
from tracker.engine.chat.verbs import Verb
from tracker.engine.english import quote


class Workers:
    def __init__(self, own: str, named_before: str) -> None:
        self.own = own
        """The speaker's character, if that is known."""
        self.named_before = named_before
        """The character whom the speaker's last message was about."""
        self.usual = [own] if own else []
        """Who acts where nobody is named: the speaker's character, or the one in a heading."""
        self.last: list[str] = []
        """The last subject in this message, whom "he" or "she" stands for."""
        self.of_this_line: list[str] = []
        """The people whose names start the line, as in "Bo - the pump, 2 days"."""
        self.has_named_someone = False

    def meant_by(self, subjects: list[Part]) -> list[str]:
        """The characters that some names and pronouns stand for. They become the last subject."""
        people = []
        for part in subjects:
            if part.has(Role.PERSON):
                people.append(part.value(Role.PERSON))
                self.has_named_someone = True
            elif part.has(Role.ME) and self.own:
                people.append(self.own)
            elif self.last or part.has(Role.ME):
                people += self.last[:1]
            elif self.named_before:
                people.append(self.named_before)
            else:
                people += self.usual[:1]
        if people:
            self.last = list(dict.fromkeys(people))
            return self.last
        return []

    def ask_about_the_worker(self, draft: Draft) -> None:
        """Ask who is meant by a short name, or by a "he" that was taken from an earlier message."""
        is_from_before = draft.who == self.named_before != self.own and not self.has_named_someone
        for part in draft.subjects:
            is_their_own = draft.name_in(part) == self.own
            if (part.is_shortened and not is_their_own) or (part.has(Role.THEY) and is_from_before):
                names = dict.fromkeys(filter(None, (draft.who, self.own)))
                draft.ask_for(
                    "who", f"Who is {quote(part.text)}?", names, is_guessed=is_from_before
                )
            if part.is_typo or part.is_shortened:
                draft.assumed.append("who")

    def read_label(self, clause: Clause, verb: Verb | None, current: Draft | None) -> None:
        """Take a name that stands alone as the worker of what is beside it or below it.

        `current` is the wish before the name in its sentence.
        """
        named = [part for part in having(clause.parts, Role.PERSON) if not part.is_shortened]
        is_alone = all(
            part.has(Role.PERSON, Role.FILLER, Role.FOR, *BREAKS) for part in clause.parts
        )
        is_heading = clause.ends_with == ":" and verb is None and not clause.has(*RECORDS, *TIMES)
        if not named or clause.asides or not (is_alone or is_heading):
            return
        if current and (current.subjects or clause.follows_and or clause.follows_then):
            return
        people = self.meant_by(named)
        for part in named:
            part.use = "who"
        if current:
            current.people, current.subjects = people, named
            if "," in clause.line.text[named[0].start - 2 : named[0].start]:
                text = f"Is it {people[0]} who does it?"
                current.ask_for("who", text, [people[0], self.own], is_guessed=False)
        elif clause.ends_its_line:
            self.usual = people
        else:
            self.of_this_line = people
