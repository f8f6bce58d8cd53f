"""Pasted text is split by speaker, whichever chat program wrote it."""

import pytest

from tests.engine.chat.crew import assert_reads, game, read
from tests.support import refused
from tracker.engine.chat.reader import read_chat
from tracker.engine.chat.wishes import SPEAKER, Kind
from tracker.engine.edits.wishes import name_speaker

WISH = "fix the pump, 2 days"
PUMP = {"who": "Bo", "item": "Water pump", "hours": 16}


@pytest.mark.parametrize(
    "layout",
    [
        "Pat — Today at 7:02 PM\n{}",
        "Pat — Yesterday at 19:02\n{} (edited)",
        "Pat — 30/12/2026 19:02\n{}",
        "Pat — 7:02\u202fPM\nhi all\n[7:03 PM]\n{}",
        "Pat\n — \nToday at 7:02 PM\n{}",
        "[7:02 PM]Pat: {}",
        "[19:02, 30/12/2026] Pat: {}",
        "\u200e[30/12/2026, 19:02:11] ~\u202fPat: {} \u200e<This message was edited>",
        "30/12/2026, 19:01 - Sam joined\n30/12/2026, 19:02 - Pat: hello\n{}",
        "Pat, [12/30/2026 7:02 PM]\n{}",
        "Pat  7:02 PM\n{} :wrench:",
        "Pat\n  7:02 PM\n{}",
        "Pat (Bo) — Today at 7:02 PM\n{}",
        "Patricia (Bo) — Today at 7:02 PM\n{}",
        "Pat: **{}** 👍",
        "<Pat> {}",
        "\ufeff- Pat: ~~study for a week~~ {}\r\n",
        "\u2068@Bo\u2069 {}",
    ],
)
def test_each_layout_gives_the_same_wish(layout):
    assert_reads(layout.format(WISH), PUMP)


def test_a_speaker_holds_until_the_next_header_and_a_heading_is_no_speaker():
    text = f"Pat — Today at 7:02 PM\nPlan: {WISH}\nsee you at 7:30 PM\nbuy 2 medkits\nSam  7:05 PM\nradio"
    assert [each["who"] for each in read(text)] == ["Bo", "Bo", "Mara Voss"]


def test_the_gm_makes_no_wishes_and_small_talk_is_kept():
    wishes = read_chat(game().campaign, f"GM: {WISH}\nPat: lol\nAlex (DM): buy 2 medkits")
    assert [(each.kind, each.words) for each in wishes] == [
        (Kind.TALK, WISH),
        (Kind.TALK, "lol"),
        (Kind.TALK, "buy 2 medkits"),
    ]


def test_an_unknown_speaker_is_asked_about_once():
    played, text = game(), f"pat_the_rat: {WISH}"
    (wish,) = read_chat(played.campaign, text)
    assert (wish.questions[0].key, wish.questions[0].choices[0]) == (SPEAKER, "Bo")
    name_speaker(played, "pat_the_rat", "Bo")
    assert_reads(text, PUMP, played=played)
    name_speaker(played, "Alex", "nobody")
    assert read(f"Alex: {WISH}", played) == []


def test_text_past_a_limit_is_refused():
    assert read("Pat: " + "la " * 1300) == []
    with refused("line 2", "The most is 4,000"):
        read("Pat: hi\nPat: " + "x" * 4001)
    with refused("The most at once is 100,000"):
        read("Pat: hi\n" * 30_000)
    with refused("more than 500 wishes"):
        read("Bo other Nap 1h\n" * 501)
