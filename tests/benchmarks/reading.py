"""How long chat takes to read, and how that grows with the text.

Run it with `python -m tests.benchmarks.reading`. It exits with 1 if a figure is over its limit.
"""

import gc
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from tests.benchmarks.forecast import KESTREL
from tests.benchmarks.terminal import TRACKER, bare_app_seconds, cost_of
from tracker.actions import campaigns, wishes
from tracker.files import campaign_file

ROUNDS = 5
TIMES_THE_TEXT = 4
MOST_GROWTH = 4.2
LONGEST_MESSAGE = 4000
TIMES = ("4 hrs", "half a day", "a couple of days", "1 week", "10h")
WISHES = (
    "gonna fix the {item}, {time} should do it",
    "{item}. {time}.",
    "I'll have a look at the {item} with {other} for {time}",
    "can I study mechanics for {time} please",
    "I give {other} a hand with the {item}",
    "I lend {other} {number} credits",
    "can we buy {number} spare parts with my own money",
    "rest of the time I'm at the docks for cash",
    "maybe reapir the {item} if nobody else is on it",
    "{item} first!! {time}",
    "off to see my sister for {time}",
)
SMALL_TALK = (
    "omg that session, still can't believe the {item} held",
    "are we on for thursday?",
    "lol {other} 😂",
)


def rich_kestrel():
    """No wish is refused for want of money."""
    kestrel = campaign_file.load(KESTREL)
    for character in kestrel["characters"]:
        character["credits"] = 1_000_000
    return kestrel


def chat(campaign, count, sayings):
    """So many speakers, each with what they say."""
    rng = Random(1)
    crew = [each.name for each in campaign.crew()]
    items = [each.name.lower() for each in campaign.items.values() if not each.secret]
    for _ in range(count):
        speaker, other = rng.sample(crew, 2)
        values = {"item": rng.choice(items), "time": rng.choice(TIMES), "other": other}
        yield speaker, rng.choice(sayings).format(number=rng.randrange(2, 30), **values)


def paste(messages):
    return "\n".join(f"[19:02, 30/12/2026] {speaker}: {text}" for speaker, text in messages)


def one_message(campaign, length):
    said = ", then ".join(text for _, text in chat(campaign, length, WISHES))
    return f"{campaign.crew()[0].name}: {said[: length - 20]}"


def reading_seconds(opened, text):
    """Processor time to read a text and preview its wishes."""
    gc.collect()
    began = time.process_time()
    wishes.preview(opened, wishes.read_chat(opened, text))
    return time.process_time() - began


def growth(opened, short, long):
    return reading_seconds(opened, long) / reading_seconds(opened, short)


def one_round(home, opened):
    campaign = opened.view().campaign
    path = Path(home, "chat.txt")
    path.write_text(paste(chat(campaign, 200, WISHES + SMALL_TALK)), encoding="utf-8")
    floor = bare_app_seconds(home)
    whole = cost_of((*TRACKER, "read", "--file", str(path)), home).seconds
    pastes = (paste(chat(campaign, count, WISHES)) for count in (100, 100 * TIMES_THE_TEXT))
    lengths = (LONGEST_MESSAGE // TIMES_THE_TEXT, LONGEST_MESSAGE)
    messages = (one_message(campaign, length) for length in lengths)
    return {
        ("reading 200 lines / bare app", 1.8): whole / floor,
        ("400 wishes / 100", MOST_GROWTH): growth(opened, *pastes),
        ("a message of 4,000 characters / 1,000", MOST_GROWTH): growth(opened, *messages),
    }


def main():
    with tempfile.TemporaryDirectory() as home:
        opened = campaigns.create(Path(home, "saves"), rich_kestrel())
        one_round(home, opened)
        rounds = [one_round(home, opened) for _ in range(ROUNDS)]
    figures = {key: median(each[key] for each in rounds) for key in rounds[0]}
    for (what, limit), figure in figures.items():
        print(f"{what:<48}{figure:6.2f}  (limit {limit})")
    return any(figure > limit for (_, limit), figure in figures.items())


if __name__ == "__main__":
    sys.exit(main())
