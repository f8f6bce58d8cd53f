"""Scores the reader on labelled chats: `python -m tests.chats.scoring [-v] [FILE...]`.

A .chats file names a campaign beside it, and has chats with the wishes that each holds. A label
gives only the values that the words settle, and a list gives alternatives. The chats and their
labels are model-written and model-labelled.
"""

import sys
import tomllib
from collections import Counter
from pathlib import Path

from tests.settling import history_of
from tracker.engine.chat.reader import read_chat
from tracker.engine.document.reading import read_document
from tracker.engine.edits.wishes.settling import try_wishes
from tracker.engine.game import GameState
from tracker.files import campaign_file
from tracker.text.as_json.wishes import row_json

SETS = sorted(Path(__file__).parent.glob("*.chats"))
TRICKS = sorted(Path(__file__).parent.glob("*.tricks"))
"""Sentences that look like plain wishes, in which a word turns the meaning round."""
NONE_UNLESS_LABELLED = {"routine": False, "helpers": [], "teacher": None}


def all_rows(campaign, text, history=None):
    """The rows for a text, as `tracker read --all --json` gives them."""
    game, history = GameState(campaign.copy()), history or history_of(GameState(campaign))
    outcomes = try_wishes(game, history, read_chat(campaign, history, text))
    return [row_json(game.campaign, each) for each in outcomes]


def wishes_among(rows):
    return [row for row in rows if "status" in row]


def readings(campaign, text, history=None):
    return wishes_among(all_rows(campaign, text, history))


def comparable(value):
    if isinstance(value, list):
        return sorted(map(comparable, value)) or None
    return value.lower() if isinstance(value, str) else value or None


def fits(label, wish):
    wanted = {key: value for key, value in label.items() if key != "optional"}
    if label.get("kind") == "job" and not {"optional", "status"} & label.keys():
        wanted = NONE_UNLESS_LABELLED | wanted
    read = wish | {"hours": (wish.get("time_s") or 0) / 3600}
    for key, value in wanted.items():
        has_alternatives = isinstance(value, list) and key not in ("helpers", "rolls")
        allowed = value if has_alternatives else [value]
        if comparable(read.get(key)) not in map(comparable, allowed):
            return False
    return True


def best_pairing(labels, wishes, free):
    """The most labels that can each have a wish of their own, as pairs of a label and a place."""
    if not labels:
        return []
    label, *rest = labels
    places = [n for n in free if fits(label, wishes[n])]
    ways = [[(label, n), *best_pairing(rest, wishes, free - {n})] for n in places]
    if not ways or all(len(way) < len(labels) for way in ways):
        ways.append(best_pairing(rest, wishes, free))
    return max(ways, key=lambda way: (sum("optional" not in each for each, _ in way), len(way)))


def judge(labels, wishes):
    """The counts for one chat, and a note on each miss."""
    pairs = best_pairing(labels, wishes, frozenset(range(len(wishes))))
    counts = Counter(wishes=sum("optional" not in label for label in labels))
    paired = [id(label) for label, _ in pairs]
    notes = [
        f"missed {each}" for each in labels if id(each) not in paired and "optional" not in each
    ]
    for label, n in pairs:
        if "optional" not in label:
            counts.update(right=1, ready=wishes[n]["status"] == "ready")
    for n, wish in enumerate(wishes):
        if all(n != place for _, place in pairs):
            verdict = "wrong" if wish["status"] == "ready" else "extra"
            counts[verdict] += 1
            shown = {key: value for key, value in wish.items() if value and key != "speaker"}
            notes.append(f"{verdict} {shown}")
    return counts, notes


def chats_in(path, key="chats"):
    """The campaign of a .chats file, and its chats."""
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    campaign = read_document(campaign_file.load(path.with_name(tables["campaign"]))).campaign
    return campaign, tables[key]


def read_set(path):
    """Each chat of a .chats file, with its rows."""
    campaign, chats = chats_in(path)
    return [(chat, all_rows(campaign, chat["text"])) for chat in chats]


def score(read, *, verbose=False):
    total = Counter()
    for chat, rows in read:
        counts, notes = judge(chat["wishes"], wishes_among(rows))
        total += counts
        if verbose and notes:
            print(chat["text"].strip(), *notes, sep="\n    ", end="\n\n")
    return total


def main(arguments):
    paths = [Path(each) for each in arguments if each != "-v"] or SETS
    for path in paths:
        total = score(read_set(path), verbose="-v" in arguments)
        keys = ("right", "ready", "wrong", "extra")
        shares = ", ".join(
            f"{key} {total[key]} ({total[key] / total['wishes']:.0%})" for key in keys
        )
        print(f"{path.stem}: {total['wishes']} wishes: {shares}")


if __name__ == "__main__":
    main(sys.argv[1:])
