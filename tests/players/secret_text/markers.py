"""A campaign whose texts are unique made-up words, and a search for them in what players get."""

import random
import re

from tests.random_actions import starting_file
from tracker.actions import campaigns
from tracker.store import queries

NOT_PLAYERS = ("npc", "gm", "dm")
LEAST_MARKED_PURSE = 1_000_000


class Markers(dict):
    """Made-up words, by what they stand for. A word is made when it is first asked for."""

    def __init__(self, rng):
        super().__init__()
        self.rng = rng

    def __missing__(self, meaning):
        syllables = (self.rng.choice("bdfgkmptvz") + self.rng.choice("aiou") for _ in range(4))
        self[meaning] = "q" + "".join(syllables)
        return self[meaning]

    def new(self, meaning):
        return self[f"{meaning} {len(self)}"]

    def found_in(self, text):
        return {meaning for meaning, word in self.items() if word in text}


class MarkedCampaign:
    """A stored campaign with a board. `secret` words must never reach players, and `public` must."""

    def __init__(self, seed, saves, tracker):
        self.rng = random.Random(seed)
        self.tracker = tracker
        self.secret = Markers(self.rng)
        self.unkept = Markers(self.rng)
        """Secret words that the campaign needn't store, such as small talk."""
        self.public = Markers(self.rng)
        self.folder = saves.parent
        tables = starting_file(self.rng)
        tables["campaign"] |= {"dice": "auto", "credits": 50_000}
        self.opened = campaigns.create(saves, tables)
        self.run("character edit Bo --player Pat --credits 900")
        self.run("publish board --requests")

    def marked(self, text):
        """The text with a word in place of each `{secret[...]}`, `{unkept[...]}` and `{public[...]}`."""
        return text.format(secret=self.secret, unkept=self.unkept, public=self.public)

    def run(self, line):
        ran = self.tracker(self.marked(line))
        assert ran.status == 0, f"{line}: {ran.err}"
        return ran.out

    def shuffled(self, choices):
        return self.rng.sample(choices, len(choices))

    def what_players_get(self):
        self.run("publish")
        texts = {
            "board.json": (self.folder / "board/board.json").read_text(encoding="utf-8"),
            "the board's text": self.run("board board"),
            "the page": (self.folder / "board/index.html").read_text(encoding="utf-8"),
            "the recap": self.run("recap"),
        }
        return {place: text.casefold() for place, text in texts.items()}

    def leaks(self, texts):
        """Where each secret that has leaked was found, by what it stands for."""
        campaign = self.opened.view().campaign
        with self.opened.transaction() as db:
            events = queries.events(db, queries.LogFilter())
        found_by_the_crew = self.secret.found_in(known_faults(events))
        places = {}
        for place, text in texts.items():
            leaked = self.secret.found_in(text) | self.unkept.found_in(text)
            for meaning in (leaked - found_by_the_crew) | purses_in(campaign, text):
                places.setdefault(meaning, []).append(place)
        return places


def known_faults(events):
    """The text of the faults that are no longer hidden, as after an inspection."""
    faults = (fault for event in events if event.faults for fault in event.faults.after)
    return " ".join(fault.what for fault in faults if not fault.hidden).casefold()


def purses_in(campaign, text):
    """Names the NPCs' balances that are in a text. A balance is marked by being a large number."""
    numbers = set(re.findall(r"\d+", text.replace(",", "")))
    return {
        f"the purse of a character whose player is {each.player}"
        for each in campaign.characters.values()
        if each.player.casefold() in NOT_PLAYERS
        and each.credits >= LEAST_MARKED_PURSE
        and str(each.credits) in numbers
    }
