"""Finds the parts of a line. It goes from the left, and takes the longest phrase at each word."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tracker.engine.chat import numbers
from tracker.engine.chat.parts import DETERMINERS, SUBJECTS, VERBS, Part, Role
from tracker.engine.chat.vocabulary import NAME_ROLES, Vocabulary
from tracker.engine.chat.words import Match, Word, words_of

QUOTED = re.compile(r'["“]([^"“”]{1,500})["”]')
MOST_WORDS_IN_A_QUOTED_NAME = 6
MEASURES = (Role.TIME, Role.TIME_A_DAY, Role.ROLLS)
ORDINARY_WORDS = (Role.GROUP, Role.MONEY, Role.CREDITS, Role.DONE, Role.COURSE, Role.TABLE_TALK)
"""The markers that count only in some places, and are unknown words elsewhere."""
AFTER_A_NOUN = ("'s", "for", "first", ":", "-")
DAILY = ("a", "per", "each", "every", "/")
TIMES_OF_DAY = ("day", "night", "morning", "evening", "afternoon")


def parts_of(vocabulary: Vocabulary, line: str, *, is_typed: bool) -> list[Part]:
    """Quotes hold a name or a character's speech, and neither is read as a wish."""
    parts, start = [], 0
    for quoted in QUOTED.finditer(line):
        if quoted[0] == line and not is_typed:
            break
        parts += Scanner(vocabulary, line, start, quoted.start()).parts()
        if is_typed or len(quoted[1].split()) <= MOST_WORDS_IN_A_QUOTED_NAME:
            parts.append(quoted_part(vocabulary, quoted))
        start = quoted.end()
    return parts + Scanner(vocabulary, line, start, len(line)).parts()


def quoted_part(vocabulary: Vocabulary, quoted: re.Match[str]) -> Part:
    part = Part(quoted[0], quoted.start(), quoted.end(), {Role.QUOTE: [quoted[1].strip()]})
    if words := words_of(quoted[1]):
        for role, table in vocabulary.names.items():
            if (found := table.find(words, 0)) and found.length == len(words):
                part.roles[role] = found.meanings
    return part


class Reading(NamedTuple):
    """One way to read the words that start at a place."""

    role: Role
    match: Match
    is_vague: bool = False


class Scanner:
    def __init__(self, vocabulary: Vocabulary, line: str, start: int, end: int) -> None:
        self.vocabulary, self.line = vocabulary, line
        self.words = [
            vocabulary.corrected(word._replace(start=word.start + start, end=word.end + start))
            for word in words_of(line[start:end])
        ]
        self.texts = [word.text for word in self.words]
        self.found: list[Part] = []

    def parts(self) -> list[Part]:
        at = 0
        tails: set[int] = set()
        while at < len(self.words):
            if at in tails:
                at += 1
                continue
            readings = self.best_readings(at)
            length = readings[0].match.length if readings else 1
            if readings:
                tails.update(readings[0].match.tail)
            part = self.part_from(readings, self.words[at : at + length])
            if not readings:
                self.read_as_short_name(part, at)
            self.add(part)
            at += length
        return self.found

    def follows(self, *roles: Role) -> bool:
        return bool(self.found) and self.found[-1].has(*roles)

    def follows_article(self) -> bool:
        return self.follows(*DETERMINERS, Role.NUMBER)

    def best_readings(self, at: int) -> list[Reading]:
        """The readings of the longest phrase. A whole name hides an everyday word of its length."""
        every = [*self.names_at(at), *self.numbers_at(at), *self.phrases_at(at)]
        size = max((each.match.size for each in every), default=0)
        longest = [each for each in every if each.match.size == size]
        longest = [each for each in longest if each.match.length == longest[0].match.length]
        whole = [each for each in longest if each.role in NAME_ROLES and not each.is_vague]
        pieces = [each for each in longest if each.role in NAME_ROLES and each.is_vague]
        pieces = [each for each in pieces if each.role not in [name.role for name in whole]]
        others = [each for each in longest if each.role not in NAME_ROLES]
        if any(each.role is not Role.SKILL for each in whole):
            return whole + pieces
        if measures := [each for each in others if each.role in MEASURES]:
            return measures
        is_marker = any(each.role not in (*VERBS, *ORDINARY_WORDS) for each in others)
        is_verb = any(each.role is Role.VERB for each in others) and not self.follows_article()
        if pieces and numbers.word_at(self.texts, at + size) in AFTER_A_NOUN:
            return whole + pieces
        if is_marker or is_verb:
            return whole + others
        return whole + pieces + others

    def names_at(self, at: int) -> Iterator[Reading]:
        two_words_as_one = [Word("".join(self.texts[at : at + 2]))]
        for role, table in self.vocabulary.names.items():
            if found := table.find(self.words, at):
                yield Reading(role, found)
            elif role is not Role.PERSON and (found := table.find(two_words_as_one, 0)):
                yield Reading(role, found._replace(length=2))
        for role, table in self.vocabulary.pieces.items():
            if found := table.find(self.words, at):
                yield Reading(role, found, is_vague=True)

    def phrases_at(self, at: int) -> Iterator[Reading]:
        for role, table in self.vocabulary.verbs.items():
            if found := table.find(self.words, at):
                yield Reading(role, found)
        if found := self.vocabulary.markers.find(self.words, at):
            for role in map(Role, found.meanings):
                is_an_ordinal = role is Role.FIRST and self.texts[at] == "first"
                if not (is_an_ordinal and self.follows_article()):
                    yield Reading(role, found)

    def numbers_at(self, at: int) -> Iterator[Reading]:
        texts = self.texts
        if (time := numbers.time_at(texts, at)) and self.may_be_a_length(at, time.end):
            every, day = numbers.word_at(texts, time.end), numbers.word_at(texts, time.end + 1)
            if every in DAILY and day in TIMES_OF_DAY:
                yield Reading(Role.TIME_A_DAY, Match([time.text], time.end + 2 - at))
            else:
                yield Reading(Role.TIME, Match([time.text], time.end - at), time.is_vague)
        elif rolls := numbers.rolls_at(texts, at, after_rolled=self.follows(Role.ROLLED)):
            yield Reading(Role.ROLLS, Match(rolls.dice, rolls.end - at))
        elif (number := numbers.number_at(texts, at)) and texts[at : number.end] != ["one"]:
            found = Match([numbers.decimal(number.value)], number.end - at)
            yield Reading(Role.NUMBER, found, number.is_vague)
        elif any(letter.isdigit() for letter in texts[at]):
            yield Reading(Role.NUMBER, Match([texts[at]], 1), is_vague=True)

    def may_be_a_length(self, at: int, end: int) -> bool:
        """Whether "the" starts a length of time: it does in "spend the night", not "the night market"."""
        if self.texts[at] != "the" or end - at > 2 or not self.found:
            return True
        last = self.found[-1]
        return last.has(Role.FOR, Role.PAUSE) or "timing" in last.means(Role.ACTIVITY)

    def part_from(self, readings: list[Reading], words: list[Word]) -> Part:
        start, end = words[0].start, words[-1].end
        part = Part(self.line[start:end], start, end, is_noun=self.follows_article())
        part.roles = {each.role: each.match.meanings for each in readings}
        part.is_vague = bool(readings) and readings[0].is_vague
        part.is_typo = any(word.is_typo for word in words)
        verb = words[0].text
        may_be_a_verb = part.has(*VERBS) or (not readings and self.follows(*SUBJECTS))
        part.is_past = may_be_a_verb and verb.endswith("ed") and not verb.endswith("eed")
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
        while self.found and (roles := joined_roles(self.found[-1], part)):
            last = self.found.pop()
            part = Part(
                self.line[last.start : part.end],
                last.start,
                part.end,
                roles,
                is_typo=last.is_typo or part.is_typo,
                is_vague=last.is_vague and (part.is_vague or not part.has(*NAME_ROLES)),
                is_noun=last.is_noun,
            )
        self.found.append(part)


def joined_roles(left: Part, right: Part) -> dict[Role, list[str]]:
    """What two neighbours mean together, or nothing if they are two things."""
    if left.has(Role.NUMBER) and right.has(Role.CREDITS) and not right.has(Role.STOCK):
        return {Role.AMOUNT: left.means(Role.NUMBER)}
    if left.has(Role.CREDITS) and not left.text.isalpha() and right.has(Role.NUMBER):
        return {Role.AMOUNT: right.means(Role.NUMBER)}
    if left.has(Role.GROUP, Role.GROUP_NAME) and right.text.lower() == "'s":
        return left.roles
    if left.has(Role.GROUP, Role.GROUP_NAME) and right.has(Role.MONEY):
        return {Role.PARTY_MONEY: []}
    if left.has(Role.TIME) and right.text.lower() in ("daily", "nightly"):
        return {Role.TIME_A_DAY: left.means(Role.TIME)}
    if left.has(Role.TIME) and right.text.lower() in ("late", "early"):
        return {Role.TABLE_TALK: []}
    if left.has(Role.OWN_MONEY) and right.has(Role.MONEY, Role.CREDITS):
        return left.roles
    if left.has(Role.ROLLED) and right.has(Role.A):
        return {Role.ROLLED: []}
    if left.has(Role.ROLLED) and right.has(Role.ROLLS):
        return right.roles
    roles = {}
    for role in (Role.ITEM, Role.STOCK, Role.SKILL):
        both = [name for name in left.means(role) if name in right.means(role)]
        if both and (left.is_vague or right.is_vague):
            roles[role] = both
    return roles
