"""Durations, moments, shifts and lists, as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.engine.errors import Refusal
from tracker.engine.values.clock import (
    CLOCK_TIME,
    DAY,
    HOUR,
    LONGEST_ADVANCE,
    MOMENT,
    SHIFT,
    WORK_TIME,
    Context,
)
from tracker.engine.values.fields import COUNT, NAME, NAMES, NOTE
from tracker.engine.values.names import named_like

UNITS = Context()


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        *((WORK_TIME, text, 5400) for text in ("90m", "1h30m", "1.5h", " 1 Hour and 30 mins ")),
        (WORK_TIME, "2 days", 16 * HOUR),
        (WORK_TIME, "1w", 56 * HOUR),
        (WORK_TIME, "3 rounds", 18),
        (CLOCK_TIME, "2 days", 48 * HOUR),
        (CLOCK_TIME, "1w", 7 * DAY),
        (MOMENT, "Day 21  14:30", 20 * DAY + 14 * HOUR + 1800),
        (MOMENT, "day 2", DAY),
        (SHIFT, "22:00 - 6:00", (22 * HOUR, 6 * HOUR)),
        (SHIFT, "00:00-24:00", (0, DAY)),
        (NAMES, 'saw, "nuts, bolts", Saw', ("Saw", "nuts, bolts")),
    ],
)
def test_what_is_typed_is_read(kind, text, value):
    assert kind.read(text, UNITS) == value


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        *(
            (CLOCK_TIME, text)
            for text in ("5", "0h", "-1h", "1,5h", "1d4", "1 moon", "101y", "1h30")
        ),
        *((MOMENT, text) for text in ("day 0", "day 2 25:00", "day 2 8:60", "08:00", "soon")),
        *((SHIFT, text) for text in ("08:00", "08:00-08:00")),
        *((COUNT, text) for text in ("-1", "1.5", "1,20", "1.200", "ten", True)),
    ],
)
def test_what_is_wrong_or_ambiguous_is_refused(kind, text):
    with pytest.raises(Refusal):
        kind.read(text, UNITS)


@given(st.integers(1, LONGEST_ADVANCE), st.sampled_from([WORK_TIME, CLOCK_TIME, MOMENT]))
def test_a_time_that_is_shown_can_be_typed_back(seconds, kind):
    assert kind.read(kind.show(seconds, UNITS), UNITS) == seconds


@pytest.mark.parametrize("kind", [NAME, NOTE])
def test_no_control_character_is_kept_but_a_notes_line_breaks(kind):
    kept = set()
    for code in (*range(0x20), *range(0x7F, 0xA0)):
        try:
            kept.update(kind.read(f"a{chr(code)}b", UNITS))
        except Refusal:
            continue
    assert kept == set("a b\n" if kind is NOTE else "a b")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("12h", "12h"),
        ("16h", "2 days"),
        ("27h30m", "3 days 3h30m"),
        ("336h", "6 weeks"),
        ("1500d", "1500 days"),
    ],
)
def test_long_work_reads_in_days_and_can_be_typed_back(typed, shown):
    seconds = WORK_TIME.read(typed, Context())
    assert (WORK_TIME.show(seconds, Context()), WORK_TIME.read(shown, Context())) == (
        shown,
        seconds,
    )


@pytest.mark.parametrize(
    ("focus", "item", "is_alike"),
    [
        ("pumps", "Water pump", True),
        ("batteries", "Spare battery", True),
        ("presses", "Hydraulic press", True),
        ("AIs", "Ship AI", True),
        ("axes", "Fire ax", True),
        ("axes", "Fire axe", True),
        ("lenses", "Scope lens", True),
        ("keys", "Master key", True),
        ("drives", "Port drive", True),
        ("water pumps", "Fuel pump", False),
        ("", "Fuel pump", False),
    ],
)
def test_a_focus_is_named_like_an_item_in_the_singular_or_the_plural(focus, item, is_alike):
    assert named_like(focus, item) is is_alike
