"""The reader's four promises, which hold for any text."""

import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from tests.engine.chat.crew import game
from tests.engine.chat.texts import PLAIN_WISHES, SOURCES, texts_from
from tests.invariants import assert_sound
from tests.random_actions import SEEDS
from tests.settling import NO_HISTORY, answer_and_settle, history_of, tried
from tests.support import advance
from tracker.engine.chat.messages import without_marks
from tracker.engine.chat.reader import picked_up, read_chat, read_request
from tracker.engine.chat.wishes import WishKind
from tracker.engine.document.reading import log_opening_balances
from tracker.engine.edits.wishes.settling import settle_wishes
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.model.events import Request
from tracker.engine.values import fields
from tracker.players.disclosure import public_view
from tracker.text import wishes as wording
from tracker.text.as_json.wishes import row_json

MARKER = "xyzzy"
USUAL_SEEDS = 6
HEADER_WORDS = re.compile(
    r"\d+|\w{1,2}|today|yesterday|\w+day|joined|left|added|created|group|omitted", re.IGNORECASE
)


@pytest.fixture(params=SOURCES)
def whole_source(request):
    return texts_from(request.param)


@pytest.fixture(params=SOURCES)
def source(request):
    """A share of the texts, for the slower tests. A longer search takes them all."""
    campaign, texts = texts_from(request.param)
    return campaign, texts[:: 1 if len(SEEDS) > USUAL_SEEDS else 5]


def words_in(text):
    return Counter(re.findall(r"[^\W\d_]+|\d+", text.casefold()))


def shown_words(row):
    return words_in(f"{row.words} {row.note if row.kind is WishKind.WITHDRAWN else ''}")


def with_a_word_in_it(rng, text, word):
    """A text with a word put at one of the spaces in its last line."""
    start = text.rstrip().rfind("\n") + 1
    spaces = [at for at in range(start, len(text.rstrip())) if text[at] == " "]
    at = rng.choice([*spaces, len(text.rstrip())])
    return f"{text[:at]} {word}{text[at:]}"


def ready_wishes(played, text):
    history = history_of(played)
    rows = read_chat(played.campaign, history, text)
    return [
        row for row, each in zip(rows, tried(played, rows, history), strict=True) if each.is_ready
    ]


def published(played):
    return str(fields.write(public_view(played.campaign, played.events))).casefold()


def test_any_text_gives_rows_that_can_be_shown_and_what_is_ready_can_be_carried_out(source):
    campaign, texts = source
    done = 0
    for text in texts:
        played = GameState(campaign.copy())
        log_opening_balances(played)
        assert read_request(campaign, NO_HISTORY, Request("key", 1, "pat", text[:500], "Pat"))
        rows = read_chat(campaign, NO_HISTORY, text)
        made = [
            wish for row in rows if not row.is_wish for wish in picked_up(campaign, NO_HISTORY, row)
        ]
        for outcome in tried(played, rows + made):
            assert row_json(campaign, outcome._replace(job=None))
            assert not outcome.wish.is_wish or wording.line(outcome)
        if ready := ready_wishes(played, text):
            done += len(settle_wishes(played, NO_HISTORY, ready))
            assert_sound(played.campaign, played.events)
    assert done


def test_nothing_vanishes(whole_source):
    campaign, texts = whole_source
    for text in texts:
        rows = read_chat(campaign, NO_HISTORY, text)
        said = words_in(" ".join(map(without_marks, text.splitlines())))
        speakers = words_in(" ".join(row.speaker for row in rows))
        names = words_in(
            " ".join(f"{each.name} {each.player} {each.aliases}" for each in campaign.crew())
        )
        missing = said - sum(map(shown_words, rows), Counter())
        names += words_in(" ".join(("GM", *campaign.not_players)))
        in_no_header = (word for word in missing if word not in speakers + names)
        assert [word for word in in_no_header if not HEADER_WORDS.fullmatch(word)] == [], text


def test_under_a_known_header_not_even_a_number_vanishes(source):
    campaign, texts = source
    player = next(each.player for each in campaign.crew() if each.has_a_player)
    for text in texts:
        said = "so " + without_marks(re.sub(r"[:\s]+", " ", text))[:2000]
        rows = read_chat(campaign, NO_HISTORY, f"{player} — Today at 7:02 PM\n{said}")
        assert not words_in(without_marks(said)) - sum(map(shown_words, rows), Counter()), said


def test_each_word_of_a_ready_wish_was_taken_for_something(source):
    campaign, texts = source
    for text in texts:
        for wish in ready_wishes(GameState(campaign), text):
            used = " ".join(wish.words[start:end] for start, end, use in wish.marks if use)
            assert words_in(used) == words_in(wish.words), text


def test_a_word_that_means_nothing_is_never_passed_over_unseen(source):
    """The wish that has the word asks, shows it in a name, or sets it aside as part of a reason."""
    campaign, texts = source
    rng, played, seen = Random(1), GameState(campaign), 0
    for text in texts * 2:
        rows = read_chat(campaign, NO_HISTORY, with_a_word_in_it(rng, text, MARKER))
        for outcome in tried(played, rows):
            if outcome.wish.is_wish and MARKER in outcome.wish.words:
                seen += 1
                uses = {use for words, use in wording.explanation(outcome.wish) if MARKER in words}
                is_shown = MARKER in wording.line(outcome).casefold()
                assert not outcome.is_ready or is_shown or uses <= {"reason", "key=value"}, text
    assert seen


@pytest.mark.parametrize("word", ["not", "never", "unless", "or", "7"])
@pytest.mark.parametrize("wish", PLAIN_WISHES[:10])
def test_a_word_that_can_turn_a_wish_round_is_never_soaked_up(wish, word):
    (plain,) = tried(game(), read_chat(game().campaign, NO_HISTORY, f"Sam: {wish}"))
    words = wish.split()
    for at in range(len(words) + 1):
        text = " ".join(["Sam:", *words[:at], word, *words[at:]])
        for outcome in tried(game(), read_chat(game().campaign, NO_HISTORY, text)):
            is_used_as_a_number = word.isdecimal() and outcome.wish.values != plain.wish.values
            assert not outcome.is_ready or is_used_as_a_number, text


def test_nothing_is_done_twice(source):
    campaign, texts = source
    repeated = 0
    for text in texts:
        played = GameState(campaign.copy())
        from_chat = [wish for wish in ready_wishes(played, text) if wish.speaker]
        if not from_chat:
            continue
        done = {(wish.speaker, wish.words) for wish in from_chat}
        settle_wishes(played, history_of(played), from_chat)
        again = {(wish.speaker, wish.words) for wish in ready_wishes(played, text)}
        assert done.isdisjoint(again), text
        repeated += len(done)
    assert repeated


def test_a_text_that_is_pasted_twice_asks_for_no_more(source):
    campaign, texts = source
    for text in texts:
        once = read_chat(campaign, NO_HISTORY, text)
        twice = read_chat(campaign, NO_HISTORY, text, listed=once)
        first = {(row.speaker, row.words) for row in once if row.is_wish and row.speaker}
        ready = (each.wish for each in tried(GameState(campaign), twice) if each.is_ready)
        assert first.isdisjoint((wish.speaker, wish.words) for wish in ready), text


def play(campaign, text):
    """The game after a GM has agreed to all that a text asks for, and the rows that they saw."""
    played, outcomes = GameState(campaign.copy(), auto=True), []
    with suppress(Refusal):
        outcomes = answer_and_settle(played, read_chat(campaign, NO_HISTORY, text))
        advance(played, "3d")
    return played, outcomes


def test_players_read_only_what_a_row_showed_in_quotes(source):
    campaign, texts = source
    rng = Random(2)
    for text in texts:
        played, outcomes = play(campaign, with_a_word_in_it(rng, text, MARKER))
        if MARKER in published(played):
            shown = " ".join(wording.line(each) for each in outcomes).casefold()
            assert re.search(f"“[^“]*{MARKER}", shown), text


def test_words_in_brackets_or_for_the_gm_are_never_published(source):
    campaign, texts = source
    rng = Random(3)
    for text in texts:
        aside = rng.choice(["({})", "[{}]", "GM {}", "dm: {}"]).format(MARKER)
        played, _ = play(campaign, with_a_word_in_it(rng, text, aside))
        assert MARKER not in published(played), text


@pytest.mark.parametrize("seed", SEEDS)
def test_a_secret_wish_publishes_none_of_its_words(seed):
    rng = Random(seed)
    forms = ["secretly {}", "{} in secret", "||{}||", "{}. Don't tell the others", "{} (GM only)"]
    done = 0
    for wish in PLAIN_WISHES:
        said = rng.choice(forms).format(with_a_word_in_it(rng, wish, MARKER))
        played, outcomes = play(game().campaign, f"Pat: {said}")
        done += len(outcomes)
        assert MARKER not in published(played), said
        assert all(each.is_secret or each.wish.values["secret"] == "no" for each in outcomes), said
    assert done
