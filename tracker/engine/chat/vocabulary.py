"""All the words that mean something in one campaign: its names, and the lists of phrases."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tracker.engine.chat import numbers
from tracker.engine.chat.parts import VERBS, Role
from tracker.engine.chat.speakers import short_names, without_titles
from tracker.engine.chat.words import (
    Phrases,
    Token,
    spelling,
    stem,
    word_meant,
)
from tracker.engine.model import Campaign, Character, Item, Job, Stock
from tracker.engine.rules.chat_words import extended, usual_words
from tracker.engine.rules.schema import Rules
from tracker.engine.secrecy import is_secret_job, is_secret_stock
from tracker.engine.validation.campaign import makers
from tracker.engine.validation.orders import tasks_for
from tracker.engine.values.names import match, singular, spoken

SHORTEST_PIECE_OF_A_NAME = 3
SHORTEST_MISSPELT_NAME = 5
SHORTEST_MISSPELT_WORD = 7
"""Typos are corrected only in words this long, since shorter ones are near too many others."""
NAME_ROLES = (Role.PERSON, Role.ITEM, Role.STOCK, Role.SKILL, Role.GROUP_NAME)


class Known(NamedTuple):
    """The records that a text may name: all of a campaign's, or those that players know of."""

    crew: list[Character]
    items: list[Item]
    stock: list[Stock]
    jobs: list[Job]
    tasks_of: dict[str, list[str]]
    """The tasks that each character has."""
    wounded: list[str]

    @property
    def things(self) -> list[str]:
        """The names of the items and the stock."""
        return [each.name for each in self.items] + [each.name for each in self.stock]


def known_records(campaign: Campaign, *, public: bool) -> Known:
    coming = (campaign.any_item(id) for id in makers(campaign))
    items = [*campaign.items.values(), *filter(None, coming)]
    crew = campaign.crew()
    tasks_of = {each.name: tasks_for(campaign.rules, each) for each in crew}
    wounded = [each.name for each in crew if each.is_away(campaign.clock)]
    every = Known(
        crew, items, list(campaign.stock.values()), campaign.open_jobs(), tasks_of, wounded
    )
    if not public:
        return every
    return Known(
        [each for each in every.crew if not each.secret],
        [each for each in every.items if not each.secret],
        [each for each in every.stock if not is_secret_stock(campaign, each)],
        [each for each in every.jobs if not is_secret_job(campaign, each)],
        tasks_of,
        [each.name for each in crew if each.name in wounded and not each.secret],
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


class ListedWords(NamedTuple):
    """The single words of the tables of phrases, by which a typo is found and corrected."""

    stems: frozenset[str]
    forms: list[str]


@lru_cache(maxsize=4)
def listed_words(rules: Rules) -> ListedWords:
    verb_tables, markers = phrase_tables(rules)
    words = {word for table in (*verb_tables.values(), markers) for word in table.words}
    words.update(numbers.TIME_WORDS)
    forms = set(words)
    for verb in verb_tables[Role.VERB].words:
        forms.update((f"{verb.removesuffix('e')}ing", f"{verb}s"))
    return ListedWords(frozenset(map(stem, (*words, *numbers.NUMBER_WORDS))), sorted(forms))


class Vocabulary:
    def __init__(self, campaign: Campaign, known: Known) -> None:
        self.verbs, self.markers = phrase_tables(campaign.rules)
        self.names = {role: Phrases(singular) for role in NAME_ROLES}
        self.names[Role.PERSON] = Phrases()
        self.names[Role.SKILL] = Phrases(stem)
        self.pieces = {role: Phrases(singular) for role in (Role.ITEM, Role.STOCK, Role.SKILL)}
        self.shortened = {role: Phrases(singular) for role in (Role.ITEM, Role.PERSON)}
        self.add_people(known.crew)
        for item in known.items:
            self.add_name(Role.ITEM, item.name, item.name)
            self.add_short_forms(Role.ITEM, item.name)
            if item.group:
                self.names[Role.GROUP_NAME].add(" ".join(without_titles(item.group)), item.group)
        for stock in known.stock:
            self.add_name(Role.STOCK, stock.name, stock.name)
        usual_skills = (name for name, rule in campaign.rules.skills.items() if not rule.is_plain)
        for skill in (*usual_skills, *(name for each in known.crew for name in each.skills)):
            self.add_name(Role.SKILL, spoken(skill), skill)
        names = {word for table in self.names.values() for word in table.words}
        self.add_possessives()
        listed = listed_words(campaign.rules)
        self.stems = listed.stems.union(map(stem, names))
        plurals = {f"{word}s" for word in names if len(word) >= SHORTEST_MISSPELT_NAME}
        self.name_words = sorted(names | plurals)
        self.other_words = listed.forms

    def add_name(self, role: Role, name: str, meaning: str) -> None:
        words = spelling(name)
        self.names[role].add(name, meaning)
        self.names[role].add("".join(words), meaning)
        for word in words if len(words) > 1 else ():
            if len(word) >= SHORTEST_PIECE_OF_A_NAME:
                self.pieces[role].add(word, meaning)

    def add_short_forms(self, role: Role, name: str) -> None:
        """Let the start or the end of a word stand for a name: "gen" for Generator, "deck" for Cyberdeck."""
        for word in spelling(name):
            for length in range(SHORTEST_PIECE_OF_A_NAME, len(word) - 2):
                self.shortened[role].add(word[:length], name)
                if length > SHORTEST_PIECE_OF_A_NAME and role is Role.ITEM:
                    self.shortened[role].add(word[-length:], name)

    def add_people(self, crew: Sequence[Character]) -> None:
        """Add each character's names, aliases and player, but no everyday word such as Will."""
        names = [each.name for each in crew]
        players = [each.player for each in crew]
        called = {name: name for name in names}
        for word, name in short_names(crew).items():
            if not match(word, names):
                called[word] = name
        for each in crew:
            self.add_short_forms(Role.PERSON, each.name)
            own_player = [each.player] if players.count(each.player) == 1 else []
            for handle in (*each.aliases, *own_player):
                if handle and not match(handle, called):
                    called[handle] = each.name
        for phrase, name in called.items():
            is_everyday = spelling(phrase) in self.markers.whole
            if phrase == name or not is_everyday:
                self.names[Role.PERSON].add(phrase, name)

    def add_possessives(self) -> None:
        """Add forms such as "bos" for Bo's. Call this last, so that no typo is corrected to one."""
        people = self.names[Role.PERSON]
        for words, names in list(people.whole.items()):
            people.add(f"{' '.join(words)}s", names[0])

    def is_verb_or_name(self, word: str) -> bool:
        """Whether a word is so plainly about a wish that a line which has it is no header."""
        tables = self.verbs[Role.VERB], self.names[Role.ITEM], self.pieces[Role.ITEM]
        return any(table.find([Token(word)], 0) for table in tables)

    def corrected(self, word: Token) -> Token:
        """The known word that a misspelt one stands for."""
        if stem(word.text) in self.stems:
            return word
        if word.text.endswith("in") and stem(f"{word.text}g") in self.stems:
            return word._replace(text=f"{word.text}g")
        meant = word_meant(word.text, self.name_words, SHORTEST_MISSPELT_NAME)
        meant = meant or word_meant(word.text, self.other_words, SHORTEST_MISSPELT_WORD)
        return word._replace(text=meant, is_typo=True) if meant else word
