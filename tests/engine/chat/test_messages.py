"""Pasted text is split by speaker, whichever chat program wrote it."""

import pytest

from tests.engine.chat.crew import assert_reads, game, kinds, read, rows, wishes_in
from tests.settling import NO_HISTORY
from tests.support import refused
from tracker.engine.chat.reader import read_chat
from tracker.engine.chat.wishes import NO_HEADER, SPEAKER, WishKind
from tracker.engine.edits.wishes.settling import name_speaker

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
        "\ufeff- Pat: {}\r\n",
        "\u2068@Bo\u2069 {}",
        "Sam — 7:01 PM\nPat\nOP\n — Yesterday at 8:02 PM\n{}",
        "Sam — 7:01 PM\nPatRole icon, Moderator — 5/9/2026 12:16 PM\n{}",
        "Sam — 7:01 PM\nPat [DM],  — 11:37 AM\n{}",
        "Sam — 7:01 PM\nPat\n [ABCD], \n — 11:37 AM\n{}",
        "Sam — 7:01 PM\nPat — hier à 15:47\n{}",
        "Sam — 7:01 PM\nPat — tegnap 15:47-kor\n{}",
        "Sam — 7:01 PM\nPat\n  tegnap 15:47-kor\n{}",
        "Sam — 7:01 PM\nhi\nPat\n  5 minutes ago\n{}\n3 replies\nLast reply 2 days agoView thread",
        "Sam — 7:01 PM\nhi\nPat\nvor 2 Stunden\n{}",
        "Sam — 7:01 PM\nPat 7:02 PM\n{}",
        "Sam — 7:01 PM\nPat, just now\n{}",
        "Sam — 7:01 PM\nPat (7:02 PM): {}",
        "Sam — 7:01 PM\nPat: {}",
        "[6/13, 9:25 PM] Pat: {}",
        "3/6/2026 1:55 p. m. - Pat: {}",
        "2026-12-30 19:02 - Pat: {}",
        "> Pat: {}",
        "Pat — 8:52 AMThursday, March 12, 2026 8:52 AM\n{}\n:heart:\n2\nAdd Reaction\nReply",
        "Pat — 7:02 PM\n{}\nDecember 30, 2026\nSam — 7:05 PM\nhi",
        "Pat — 7:02 PM\nok\n7:03\n{}",
        "Pat — 7:02 PM\nsee you at\nat 7:30\n{}",
    ],
)
def test_each_layout_gives_the_same_wish(layout):
    assert_reads(layout.format(WISH), PUMP)


def test_a_speaker_holds_until_the_next_header_and_a_heading_is_no_speaker():
    text = f"Pat — Today at 7:02 PM\nPlan: {WISH}\nsee you at 7:30 PM\nbuy 2 medkits\nSam  7:05 PM\nradio"
    assert [each["who"] for each in read(text)] == ["Bo", "Bo", "Mara Voss"]


def test_the_gm_makes_no_wishes_and_small_talk_is_kept():
    wishes = wishes_in(f"GM: {WISH}\nPat: lol\nAlex (DM): buy 2 medkits", game())
    assert [(each.kind, each.words) for each in wishes] == [
        (WishKind.TALK, WISH),
        (WishKind.TALK, "lol"),
        (WishKind.TALK, "buy 2 medkits"),
    ]


def test_an_unknown_speaker_is_asked_about_once():
    played, text = game(), f"pat_the_rat: {WISH}"
    (wish,) = wishes_in(text, played)
    assert (wish.questions[0].key, wish.questions[0].answers[0].label) == (SPEAKER, "Bo")
    name_speaker(played, "pat_the_rat", "Bo")
    assert_reads(text, PUMP, played=played)
    name_speaker(played, "Alex", "nobody")
    assert read(f"Alex: {WISH}", played) == []


@pytest.mark.parametrize(
    "header",
    ["Dinner with Cy 7:30 PM", "flygirl — gestern um 15:48 Uhr", "flygirl\n  2 hours ago"],
)
def test_the_header_of_an_unknown_speaker_is_shown_whole(header):
    whole = " ".join(header.split())
    (wish,) = wishes_in(f"Pat — 7:02 PM\n{header}\n{WISH}", game())
    assert whole in wish.question_text
    assert NO_HEADER in [each.label for each in wish.questions[0].answers]
    assert not wish.questions[0].is_guessed
    shown = [(row["kind"], row["words"]) for row in rows(f"Pat — 7:02 PM\n{header}\nlol")]
    assert shown == [("unread", whole), ("talk", "lol")]


@pytest.mark.parametrize("line", ["Dinner with Cy 7:30 PM", "Plan: lunch", "[7:03 PM] Plan: lunch"])
def test_a_line_that_is_no_header_stays_in_its_message(line):
    name, text = (
        line.removeprefix("[7:03 PM] ").split(":")[0].removesuffix(" 7"),
        f"Pat: hi\n{line}\n{WISH}",
    )
    found = read_chat(game().campaign, NO_HISTORY, text, speakers={name: NO_HEADER})
    assert {row.speaker for row in found} == {"Pat"}
    assert found[-1].values["who"] == "Bo" and line.removeprefix("[7:03 PM] ") in found[1].words


@pytest.mark.parametrize(
    "line",
    ["Bo — fix the radio by 10:30", "Cy - the radio: 2 days", "GM: is the radio broken?", "2.50"],
)
def test_a_sentence_with_the_shape_of_a_header_is_none(line):
    found = rows(f"Sam — 7:02 PM\n{line}\nbuy 2 medkits")
    assert {row["speaker"] for row in found} == {"Sam"} and line[:4] in found[0]["words"]


def test_a_header_in_unlisted_words_is_also_a_row():
    assert kinds(f"Pat — dinner 7:30 PM\n{WISH}") == ["talk", "job"]


def test_a_chat_programs_notice_is_talk():
    assert kinds("30/12/2026, 19:01 - Sam added 2 medkits") == ["talk"]


def test_text_past_a_limit_is_refused():
    assert read("Pat: " + "la " * 1300) == []
    with refused("line 2", "The most is 4,000"):
        read("Pat: hi\nPat: " + "x" * 4001)
    with refused("line 1", "The most is 4,000"):
        read("Pat: hi\n" + ("la " * 500 + "\n") * 3)
    with refused("The most at once is 100,000"):
        read("Pat: hi\n" * 30_000)
    with refused("more than 500 wishes"):
        read("Bo other Nap 1h\n" * 501)
