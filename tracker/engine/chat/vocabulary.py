"""All the words that mean something in one campaign, and how they are found in a line."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tracker.engine.chat import numbers
from tracker.engine.chat.parts import DETERMINERS, VERBS, Part, Role
from tracker.engine.chat.speakers import short_names
from tracker.engine.chat.words import (
    Match,
    Phrases,
    Word,
    singular,
    spelling,
    stem,
    word_meant,
    words_of,
)
from tracker.engine.model import Campaign, Character, Item, Job, Stock
from tracker.engine.rules.chat_words import extended, usual_words
from tracker.engine.rules.schema import Rules
from tracker.engine.validation.campaign import makers
from tracker.engine.validation.orders import tasks_for
from tracker.engine.values.names import match, spoken

QUOTED = re.compile(r'["“]([^"“”]{1,120})["”]')
SHORTEST_PIECE_OF_A_NAME = 3
SHORTEST_MISSPELT_NAME = 5
SHORTEST_MISSPELT_WORD = 7
"""Shorter words are one letter away from too many others."""
MOST_WORDS_IN_A_QUOTED_NAME = 6
NAME_ROLES = (Role.PERSON, Role.ITEM, Role.STOCK, Role.SKILL, Role.GROUP_NAME)
ORDINARY_WORDS = (Role.GROUP, Role.MONEY, Role.CREDITS, Role.DONE, Role.COURSE, Role.TABLE_TALK)
"""Markers that count only in some places, and are unknown words elsewhere."""


class Known(NamedTuple):
    """The records that a text may name: all of a campaign's, or those that players know of."""

    crew: list[Character]
    items: list[Item]
    stock: list[Stock]
    jobs: list[Job]
    tasks_of: dict[str, list[str]]
    """The tasks that each character has."""

    @property
    def things(self) -> list[str]:
        """The names of the items and the stock."""
        return [each.name for each in self.items] + [each.name for each in self.stock]


def known_records(campaign: Campaign, *, public: bool) -> Known:
    coming = (campaign.any_item(id) for id in makers(campaign))
    items = [*campaign.items.values(), *filter(None, coming)]
    crew = campaign.crew()
    tasks_of = {each.name: tasks_for(campaign.rules, each) for each in crew}
    every = Known(crew, items, list(campaign.stock.values()), campaign.open_jobs(), tasks_of)
    if not public:
        return every
    return Known(
        [each for each in every.crew if not each.secret],
        [each for each in every.items if not each.secret],
        [each for each in every.stock if not campaign.is_secret_stock(each)],
        [each for each in every.jobs if not campaign.is_secret(each)],
        tasks_of,
    )


@lru_cache(maxsize=4)
def phrase_tables(rules: Rules) -> tuple[dict[Role, Phrases], Phrases]:
    """The tables of verbs, and that of markers, with the campaign's own words and tasks."""
    verbs = {role: Phrases(stem) for role in VERBS}
    verbs[Role.VERB].add_lists(extended("verbs", rules.chat.words))
    verbs[Role.LOOSE_VERB].add_lists(usual_words()["loose_verbs"])
    verbs[Role.ACTIVITY].add_lists(extended("activities", rules.chat.words))
    for tasks in rules.tasks_of.values():
        for name, rule in tasks.items():
            own_name = [spoken(name)] if rule.is_own else []
            verbs[Role.VERB].add_lists({name: [*own_name, *rule.words]})
    markers = Phrases()
    markers.add_lists(extended("markers", rules.chat.words))
    markers.add_lists({Role.PAUSE: [","]})
    return verbs, markers


class Vocabulary:
    def __init__(self, campaign: Campaign, known: Known) -> None:
        self.verbs, self.markers = phrase_tables(campaign.rules)
        self.names = {role: Phrases(singular) for role in NAME_ROLES}
        self.names[Role.PERSON] = Phrases()
        self.names[Role.SKILL] = Phrases(stem)
        self.pieces = {role: Phrases(singular) for role in (Role.ITEM, Role.STOCK, Role.SKILL)}
        self.add_people(known.crew)
        for item in known.items:
            self.add_name(Role.ITEM, item.name, item.name)
            if item.group:
                self.names[Role.GROUP_NAME].add(item.group.removeprefix("The "), item.group)
        for stock in known.stock:
            self.add_name(Role.STOCK, stock.name, stock.name)
        usual_skills = (name for name, rule in campaign.rules.skills.items() if not rule.is_plain)
        for skill in (*usual_skills, *(name for each in known.crew for name in each.skills)):
            self.add_name(Role.SKILL, spoken(skill), skill)
        names = {word for table in self.names.values() for word in table.words}
        words = {word for table in (*self.verbs.values(), self.markers) for word in table.words}
        words.update(numbers.TIME_WORDS)
        verbs = self.verbs[Role.VERB].words
        self.stems = set(map(stem, {*names, *words, *numbers.NUMBER_WORDS}))
        plurals = {f"{word}s" for word in names if len(word) >= SHORTEST_MISSPELT_NAME}
        self.name_words = sorted(names | plurals)
        forms = (f"{word.removesuffix('e')}ing" for word in verbs)
        self.other_words = sorted({*words, *forms, *(f"{word}s" for word in verbs)})

    def add_name(self, role: Role, name: str, meaning: str) -> None:
        words = spelling(name)
        self.names[role].add(name, meaning)
        self.names[role].add("".join(words), meaning)
        for word in words if len(words) > 1 else ():
            if len(word) >= SHORTEST_PIECE_OF_A_NAME:
                self.pieces[role].add(word, meaning)

    def add_people(self, crew: Sequence[Character]) -> None:
        """A player's name stands for their character, unless it is an everyday word such as Will."""
        names = [each.name for each in crew]
        players = [each.player for each in crew]
        called = {name: name for name in names}
        for word, name in short_names(crew).items():
            if not match(word, names):
                called[word] = name
        for each in crew:
            own_player = [each.player] if players.count(each.player) == 1 else []
            for handle in (*each.aliases, *own_player):
                if handle and not match(handle, called):
                    called[handle] = each.name
        for phrase, name in called.items():
            is_everyday = tuple(spelling(phrase)) in self.markers.whole
            if phrase == name or not is_everyday:
                self.names[Role.PERSON].add(phrase, name)
                self.names[Role.PERSON].add(f"{phrase}s", name)

    def corrected(self, word: Word) -> Word:
        if stem(word.text) in self.stems:
            return word
        meant = word_meant(word.text, self.name_words, SHORTEST_MISSPELT_NAME)
        meant = meant or word_meant(word.text, self.other_words, SHORTEST_MISSPELT_WORD)
        return word._replace(text=meant, is_typo=True) if meant else word

    def parts_of(self, line: str, *, is_typed: bool = False) -> list[Part]:
        """The parts of a line. Quotes hold a name, unless chat has a whole speech in them."""
        parts, start = [], 0
        for quoted in QUOTED.finditer(line):
            if is_typed or len(quoted[1].split()) <= MOST_WORDS_IN_A_QUOTED_NAME:
                parts += LineReader(self, line, start, quoted.start()).parts()
                parts.append(self.quoted_part(quoted))
                start = quoted.end()
        return parts + LineReader(self, line, start, len(line)).parts()

    def quoted_part(self, quoted: re.Match[str]) -> Part:
        part = Part(quoted[0], quoted.start(), quoted.end(), {Role.QUOTE: [quoted[1].strip()]})
        if words := words_of(quoted[1]):
            for role, table in self.names.items():
                if (found := table.find(words, 0)) and found.length == len(words):
                    part.roles[role] = found.meanings
        return part


class Candidate(NamedTuple):
    """One way to read the words that start at a place."""

    role: Role
    match: Match
    is_vague: bool = False


class LineReader:
    """Goes through a line from the left, and takes the longest phrase at each word."""

    def __init__(self, vocabulary: Vocabulary, line: str, start: int, end: int) -> None:
        self.vocabulary, self.line = vocabulary, line
        placed = (
            word._replace(start=word.start + start, end=word.end + start)
            for word in words_of(line[start:end])
        )
        self.words = list(map(vocabulary.corrected, placed))
        self.texts = [word.text for word in self.words]
        self.found: list[Part] = []

    def parts(self) -> list[Part]:
        at, tails = 0, set[int]()
        while at < len(self.words):
            if at in tails:
                at += 1
                continue
            chosen = self.choose(at)
            length = chosen[0].match.length if chosen else 1
            tails.update(chosen[0].match.tail if chosen else ())
            self.add(self.part_from(chosen, self.words[at : at + length]))
            at += length
        return self.found

    def choose(self, at: int) -> list[Candidate]:
        """The readings of the longest phrase. A whole name hides an everyday word of its length."""
        every = [*self.names_at(at), *self.numbers_at(at), *self.phrases_at(at)]
        size = max((each.match.size for each in every), default=0)
        longest = [each for each in every if each.match.size == size]
        longest = [each for each in longest if each.match.length == longest[0].match.length]
        if any(each.role in (Role.TIME, Role.TIME_A_DAY, Role.ROLLS) for each in longest):
            longest = [each for each in longest if each.role in (*NAME_ROLES, longest[0].role)]
        whole = [each for each in longest if each.role in NAME_ROLES and not each.is_vague]
        pieces = [each for each in longest if each.role in NAME_ROLES and each.is_vague]
        others = [each for each in longest if each.role not in NAME_ROLES]
        pieces = [each for each in pieces if each.role not in {name.role for name in whole}]
        if any(each.role is not Role.SKILL for each in whole):
            return whole + pieces
        if any(each.role not in (*VERBS, *ORDINARY_WORDS) for each in others):
            return whole + others
        is_verb = any(each.role is Role.VERB for each in others) and not self.follows_article()
        return whole + others if is_verb else whole + pieces + others

    def names_at(self, at: int) -> Iterator[Candidate]:
        for role, table in self.vocabulary.names.items():
            joined = [Word("".join(self.texts[at : at + 2]))]
            if found := table.find(self.words, at):
                yield Candidate(role, found)
            elif role is not Role.PERSON and (found := table.find(joined, 0)):
                yield Candidate(role, found._replace(length=2))
        for role, table in self.vocabulary.pieces.items():
            if found := table.find(self.words, at):
                yield Candidate(role, found, is_vague=True)

    def phrases_at(self, at: int) -> Iterator[Candidate]:
        for role, table in self.vocabulary.verbs.items():
            if found := table.find(self.words, at):
                yield Candidate(role, found)
        if found := self.vocabulary.markers.find(self.words, at):
            for meaning in found.meanings:
                yield Candidate(Role(meaning), found)

    def numbers_at(self, at: int) -> Iterator[Candidate]:
        texts = self.texts
        after_rolled = bool(self.found) and self.found[-1].has(Role.ROLLED)
        if time := numbers.time_at(texts, at):
            every, day = numbers.word_at(texts, time.end), numbers.word_at(texts, time.end + 1)
            is_daily = day in ("day", "night", "morning", "evening", "afternoon")
            if is_daily and every in ("a", "per", "each", "every", "/"):
                yield Candidate(Role.TIME_A_DAY, Match([time.text], time.end + 2 - at))
            else:
                yield Candidate(Role.TIME, Match([time.text], time.end - at), time.is_vague)
        elif rolls := numbers.rolls_at(texts, at, after_rolled=after_rolled):
            yield Candidate(Role.ROLLS, Match(rolls.dice, rolls.end - at))
        elif (number := numbers.number_at(texts, at)) and texts[at : number.end] != ["one"]:
            found = Match([numbers.decimal(number.value)], number.end - at)
            yield Candidate(Role.NUMBER, found, number.is_vague)
        elif any(letter.isdigit() for letter in texts[at]):
            yield Candidate(Role.NUMBER, Match([texts[at]], 1), is_vague=True)

    def follows_article(self) -> bool:
        if not self.found:
            return False
        last = self.found[-1]
        return last.has(*DETERMINERS, Role.NUMBER)

    def part_from(self, chosen: list[Candidate], words: list[Word]) -> Part:
        start, end = words[0].start, words[-1].end
        part = Part(self.line[start:end], start, end, is_noun=self.follows_article())
        for each in chosen:
            part.roles[each.role] = each.match.meanings
        part.is_vague = bool(chosen) and chosen[0].is_vague
        part.is_typo = any(word.is_typo for word in words)
        verb = words[0].text
        part.is_past = part.has(*VERBS) and verb.endswith("ed") and not verb.endswith("eed")
        if all(role in ORDINARY_WORDS for role in part.roles):
            part.roles[Role.UNKNOWN] = [" ".join(word.text for word in words)]
        return part

    def add(self, part: Part) -> None:
        """Add a part, joined to the one before it where the two make one thing."""
        while self.found and (roles := joined_roles(self.found[-1], part)):
            last = self.found.pop()
            is_vague = last.is_vague and (part.is_vague or not part.has(*NAME_ROLES))
            text, is_typo = self.line[last.start : part.end], last.is_typo or part.is_typo
            part = Part(text, last.start, part.end, roles, is_typo, is_vague, is_noun=last.is_noun)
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
