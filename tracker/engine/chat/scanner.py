"""Finds the parts of a line. It goes from the left, and takes the longest phrase at each word."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tracker.engine.chat import numbers
from tracker.engine.chat.parts import DETERMINERS, SUBJECTS, VERBS, Part, Role
from tracker.engine.chat.vocabulary import NAME_ROLES, Vocabulary
from tracker.engine.chat.words import Match, Token, word_list, words_of

NOT_READ = re.compile(r'["“](?P<quoted>[^"“”]{1,500})["”]|~~.+?~~|https?://\S+')
"""Quotes, which hold a name or a character's speech, and struck-out text and links."""
MOST_WORDS_IN_A_QUOTED_NAME = 6
ORDINARY_WORDS = (
    *(Role.GROUP, Role.MONEY, Role.CREDITS, Role.OTHER_MONEY),
    *(Role.DONE, Role.COURSE, Role.TABLE_TALK),
)
"""The markers that count only in some places, and are unknown words elsewhere."""
AFTER_TIME_OFF = (Role.AND, Role.THEN, Role.PAUSE, Role.FILLER, Role.BECAUSE, Role.TO, Role.FOR)


def parts_of(vocabulary: Vocabulary, line: str, *, is_typed: bool) -> list[Part]:
    """All the parts of a line, in order. Each of its words is in one of them."""
    parts, start = [], 0
    for found in NOT_READ.finditer(line):
        if found["quoted"] and found[0] == line and not is_typed:
            break
        parts += Scanner(vocabulary, line, start, found.start()).parts()
        name = found["quoted"] or ""
        if name and (is_typed or len(name.split()) <= MOST_WORDS_IN_A_QUOTED_NAME):
            parts.append(quoted_part(vocabulary, found))
        else:
            parts.append(passed_over(line, *found.span()))
        start = found.end()
    return parts + Scanner(vocabulary, line, start, len(line)).parts()


def passed_over(line: str, start: int, end: int, head: Part | None = None) -> Part:
    return Part(line[start:end], start, end, roles={Role.PASSED_OVER: []}, head=head)


def quoted_part(vocabulary: Vocabulary, quoted: re.Match[str]) -> Part:
    name = quoted["quoted"].strip()
    part = Part(quoted[0], quoted.start(), quoted.end(), roles={Role.QUOTE: [name]})
    words = words_of(name)
    for role, table in vocabulary.names.items():
        if words and (found := table.find(words, 0)) and found.length == len(words):
            part.roles[role] = found.meanings
    return part


class Sense(NamedTuple):
    """One way to read the words that start at a place."""

    role: Role
    match: Match
    is_vague: bool = False


def split_senses(senses: list[Sense]) -> tuple[list[Sense], list[Sense], list[Sense]]:
    """Split senses into whole names, pieces of names, and the rest.

    A whole name hides the pieces in its role: the item Pump hides the "pump" of Water pump.
    """
    names = [each for each in senses if each.role in NAME_ROLES]
    whole = [each for each in names if not each.is_vague]
    taken = {each.role for each in whole}
    pieces = [each for each in names if each.role not in taken]
    return whole, pieces, [each for each in senses if each.role not in NAME_ROLES]


class Scanner:
    def __init__(self, vocabulary: Vocabulary, line: str, start: int, end: int) -> None:
        self.vocabulary, self.line = vocabulary, line
        self.words = [
            vocabulary.corrected(word._replace(start=word.start + start, end=word.end + start))
            for word in words_of(line[start:end])
        ]
        self.texts = [word.text for word in self.words]
        self.found: list[Part] = []
        self.tails: dict[int, tuple[int, Part]] = {}
        """For the index at which a phrase goes on after its gap, the phrase's end and that part."""

    def parts(self) -> list[Part]:
        at, tails = 0, self.tails
        while at < len(self.words):
            if at in tails:
                at = tails[at][0]
                continue
            # A phrase in the gap of another must end before that one goes on.
            end = min((start for start in tails if start > at), default=len(self.words))
            senses = self.best_senses(at, end)
            match = senses[0].match if senses else Match([], 1)
            part = self.part_from(senses, self.words[at : at + match.length])
            if not senses:
                self.read_as_short_name(part, at)
            if tail := match.tail:
                span = self.words[tail[0]].start, self.words[tail[-1]].end
                part.plain = " ".join((part.plain, *self.texts[tail.start : tail.stop]))
                tails[tail.start] = tail.stop, passed_over(self.line, *span, head=part)
            self.add(part)
            at += match.length
        every = [*self.found, *(part for _, part in tails.values())]
        return sorted(every, key=lambda part: part.start)

    def follows(self, *roles: Role) -> bool:
        return bool(self.found) and self.found[-1].has(*roles)

    def follows_article(self) -> bool:
        return self.follows(*DETERMINERS, Role.NUMBER)

    def best_senses(self, at: int, end: int) -> list[Sense]:
        """The senses of the longest phrase. A whole name hides an everyday word of its length."""
        longest = self.longest_senses(at, end)
        whole, pieces, others = split_senses(longest)
        is_a_name = any(each.role is not Role.SKILL for each in whole)
        if is_a_name or (pieces and self.is_a_noun_by_next_word(at + pieces[0].match.size)):
            return whole + pieces
        if any(map(self.hides_piece_of_name, others)):
            return whole + others
        return whole + pieces + others

    def is_a_noun_by_next_word(self, next_at: int) -> bool:
        return numbers.word_at(self.texts, next_at) in word_list("after_a_noun")

    def hides_piece_of_name(self, sense: Sense) -> bool:
        """Whether a word is surely a marker or a verb, even if it is also a word of some name."""
        if sense.role is Role.VERB:
            return not self.follows_article()
        return sense.role not in (*VERBS, *ORDINARY_WORDS)

    def longest_senses(self, at: int, end: int) -> list[Sense]:
        """The senses of the longest phrase that starts at a word and stops by `end`."""
        every = [*self.names_at(at), *self.numbers_at(at), *self.phrases_at(at)]
        every = [each for each in every if max(at + each.match.length, each.match.tail.stop) <= end]
        size = max((each.match.size for each in every), default=0)
        longest = [each for each in every if each.match.size == size]
        return [each for each in longest if each.match.length == longest[0].match.length]

    def names_at(self, at: int) -> Iterator[Sense]:
        two_words_as_one = [Token("".join(self.texts[at : at + 2]))]
        for role, table in self.vocabulary.names.items():
            if found := table.find(self.words, at):
                yield Sense(role, found)
            elif role is not Role.PERSON and (found := table.find(two_words_as_one, 0)):
                yield Sense(role, found._replace(length=2))
        for role, table in self.vocabulary.pieces.items():
            if found := table.find(self.words, at):
                yield Sense(role, found, is_vague=True)

    def phrases_at(self, at: int) -> Iterator[Sense]:
        for role, table in self.vocabulary.verbs.items():
            found = table.find(self.words, at)
            if found and self.is_time_off(at, found):
                yield Sense(Role.ACTIVITY, found._replace(meanings=["pastime"]))
            elif found:
                yield Sense(role, found)
        if found := self.vocabulary.markers.find(self.words, at):
            for role in map(Role, found.meanings):
                is_an_ordinal = role is Role.FIRST and self.texts[at] in word_list("first")
                if not (is_an_ordinal and self.follows_article()):
                    yield Sense(role, found)

    def is_time_off(self, at: int, verb: Match) -> bool:
        """Whether a verb is that of "take the month off", and not of "take 2 days off the hull"."""
        if not (verb.tail and "cancel" in verb.meanings):
            return False
        time = numbers.time_at(self.texts, at + verb.length)
        following = numbers.word_at(self.texts, verb.tail.stop)
        goes_on = any(following in word_list(role, "markers") for role in AFTER_TIME_OFF)
        has_an_object = following.isalpha() and not goes_on
        return time is not None and time.end == verb.tail.start and not has_an_object

    def numbers_at(self, at: int) -> Iterator[Sense]:
        texts = self.texts
        time = numbers.time_at(texts, at)
        if time and numbers.unit_per(texts, time.end) == "days":
            yield Sense(Role.TIME_A_DAY, Match([time.text], time.end + 2 - at))
        elif time and self.may_be_a_length(at, time.end):
            yield Sense(Role.TIME, Match([time.text], time.end - at), time.is_vague)
        elif rolls := numbers.rolls_at(texts, at, after_rolled=self.follows(Role.ROLLED)):
            yield Sense(Role.ROLLS, Match(rolls.dice, rolls.end - at))
        elif rate := numbers.rate_at(texts, at):
            yield Sense(Role.RATE, Match([rate.text], rate.end - at))
        elif (number := numbers.number_at(texts, at)) and not self.is_an_article(at, number.end):
            found = Match([numbers.decimal(number.value)], number.end - at)
            yield Sense(Role.NUMBER, found, number.is_vague)
        elif any(letter.isdigit() for letter in texts[at]):
            yield Sense(Role.NUMBER, Match([texts[at]], 1), is_vague=True)

    def is_an_article(self, at: int, end: int) -> bool:
        return " ".join(self.texts[at:end]) in word_list("a", "markers")

    def may_be_a_length(self, at: int, end: int) -> bool:
        """Whether "the" starts a length of time: it does in "spend the night", not "the night market"."""
        if " ".join(self.texts[end - 1 : end + 1]) in word_list("not_a_length"):
            return False
        if self.texts[at] not in word_list("the", "markers") or end - at > 2 or not self.found:
            return True
        last = self.found[-1]
        fills_a_gap = end in self.tails and last.has(Role.ACTIVITY)
        return (
            fills_a_gap or last.has(Role.FOR, Role.PAUSE) or "timing" in last.means(Role.ACTIVITY)
        )

    def part_from(self, senses: list[Sense], words: list[Token]) -> Part:
        start, end = words[0].start, words[-1].end
        part = Part(self.line[start:end], start, end, " ".join(word.text for word in words))
        part.roles = {each.role: each.match.meanings for each in senses}
        part.is_noun = self.follows_article()
        part.is_vague = bool(senses) and senses[0].is_vague
        part.is_typo = any(word.is_typo for word in words)
        may_be_a_verb = part.has(*VERBS) or (not senses and self.follows(*SUBJECTS))
        is_paid_work = "earn" in part.means(Role.VERB) and words[0].text in word_list("past_forms")
        part.is_past = may_be_a_verb and is_past_form(words[0].text) and not is_paid_work
        weak_verbs = (Role.LOOSE_VERB, Role.ACTIVITY) if part.is_noun else ()
        if all(role in (*ORDINARY_WORDS, *weak_verbs) for role in part.roles):
            part.roles[Role.UNKNOWN] = []
        return part

    def read_as_short_name(self, part: Part, at: int) -> None:
        """An unknown word may be short for an item or a person, unless it is a place: "at the spa"."""
        before = [each for each in self.found[-2:] if not each.has(*DETERMINERS)]
        if before and before[-1].has(Role.AT, Role.TO, Role.FROM):
            return
        for role, table in self.vocabulary.shortened.items():
            may_be_a_person = not (part.is_noun or self.follows(*SUBJECTS, Role.UNKNOWN))
            if (role is Role.ITEM or may_be_a_person) and (found := table.find(self.words, at)):
                part.roles = {role: found.meanings}
                part.is_vague = part.is_shortened = True

    def add(self, part: Part) -> None:
        """Add a part, joined to the one before it where the two make one thing."""
        if part.has(Role.OTHER_MONEY) and self.follows(Role.NUMBER):
            # The unit stays a part of its own, so that it is left unused.
            self.found[-1].roles = {Role.AMOUNT: self.found[-1].means(Role.NUMBER)}
            part.roles = {Role.OTHER_MONEY: []}
        while self.found and (roles := joined_roles(self.found[-1], part)):
            last = self.found.pop()
            part = Part(
                self.line[last.start : part.end],
                last.start,
                part.end,
                f"{last.plain} {part.plain}",
                roles,
                is_typo=last.is_typo or part.is_typo,
                is_vague=last.is_vague and (part.is_vague or not part.has(*NAME_ROLES)),
                is_noun=last.is_noun,
            )
        self.found.append(part)


def is_past_form(word: str) -> bool:
    return word in word_list("past_forms") or (word.endswith("ed") and not word.endswith("eed"))


def joined_roles(left: Part, right: Part) -> dict[Role, list[str]]:
    """What two neighbours mean together, or nothing if they are two things."""
    for join in (joined_amount, joined_purse, joined_time, joined_roll, joined_name):
        if roles := join(left, right):
            return roles
    return {}


def joined_amount(left: Part, right: Part) -> dict[Role, list[str]]:
    if left.has(Role.NUMBER) and right.has(Role.CREDITS) and not right.has(Role.STOCK):
        return {Role.AMOUNT: left.means(Role.NUMBER)}
    if left.has(Role.CREDITS) and not left.text.isalpha() and right.has(Role.NUMBER, Role.RATE):
        return right.roles if right.has(Role.RATE) else {Role.AMOUNT: right.means(Role.NUMBER)}
    return {}


def joined_purse(left: Part, right: Part) -> dict[Role, list[str]]:
    if left.has(Role.GROUP, Role.GROUP_NAME) and right.plain == "'s":
        return left.roles
    if left.has(Role.GROUP, Role.GROUP_NAME) and right.has(Role.MONEY):
        return {Role.PARTY_MONEY: []}
    if left.has(Role.OWN_MONEY) and right.has(Role.MONEY, Role.CREDITS, Role.OTHER_MONEY):
        return left.roles
    return {}


def joined_time(left: Part, right: Part) -> dict[Role, list[str]]:
    if left.has(Role.TIME) and right.says("daily"):
        return {Role.TIME_A_DAY: left.means(Role.TIME)}
    if left.has(Role.TIME) and right.says("late"):
        return {Role.TABLE_TALK: []}
    return {}


def joined_roll(left: Part, right: Part) -> dict[Role, list[str]]:
    if left.has(Role.ROLLED) and right.has(Role.A):
        return {Role.ROLLED: []}
    if left.has(Role.ROLLED) and right.has(Role.ROLLS):
        return right.roles
    return {}


def joined_name(left: Part, right: Part) -> dict[Role, list[str]]:
    """The records that both words are pieces of the name of."""
    roles = {}
    for role in (Role.ITEM, Role.STOCK, Role.SKILL):
        both = [name for name in left.means(role) if name in right.means(role)]
        if both and (left.is_vague or right.is_vague):
            roles[role] = both
    return roles
