"""What the recap says, and that it stays text."""

import pytest
from markdown_it import MarkdownIt

from tests.support import advance, at, do, game_of, game_with, order, refused
from tracker.engine.edits.adventures import Aftermath, set_out
from tracker.players.disclosure import public_view
from tracker.players.recap import recap
from tracker.players.view import Start

HOSTILE = [
    "@everyone <@123> @here",
    "**bold** _it_ ~~out~~ ||spoiler|| `code`",
    "[link](https://example.com) ![x](y) <b>hi</b> &amp;",
    "# head > quote \\",
    "1. one",
    "- www.example.com :smile:",
]
PLAIN_SUCCESS = {"Ada": 60, "Bo": 40, "Cy": 40, "Dee": 50}


def lines_of(game, since=None):
    view = public_view(game.campaign, game.events, Start(since and at(since)))
    return [line for part in recap(view) for line in part.splitlines() if line]


def section(game, heading, since=None):
    """The lines under one of the recap's headings."""
    lines = lines_of(game, since)
    below = lines[lines.index(f"### {heading}") + 1 :]
    end = next((n for n, line in enumerate(below) if line.startswith("#")), len(below))
    return [line.removeprefix("- ") for line in below[:end]]


def played(*jobs, days=30, **tables):
    game = game_with(*jobs, **tables)
    game.auto = True
    advance(game, f"{days}d")
    return game


def repair(who, item, **keys):
    keys = {"name": f"Repair {item}", "time": "4d", "rolls": [PLAIN_SUCCESS[who]]} | keys
    return order(who, "repair", item=item, **keys)


HULL, WINCH = {"name": "Hull", "hp": 70}, {"name": "Winch", "hp": 40}


def test_a_month_is_told_by_character_and_then_for_the_party():
    game = played(
        repair("Ada", "Hull", helpers=["Bo"], time="6d", cost=400),
        order(
            "Bo", "check", name="Asks around", time="2w", rolls=[70], note="The barman is quiet."
        ),
        order("Bo", "other", name="Haul freight", time="1w", routine=True, pays=70, purse="Bo"),
        repair("Cy", "Winch", time="40d"),
        order("Cy", "other", name="Paint", time="2d"),
        items=[HULL, WINCH],
        campaign={"credits": 5000},
        schedule=[{"text": "wages", "every": "1w", "credits": -100, "to": "Ada"}],
        reminders=[{"text": "The convoy leaves", "at": "day 45", "public": True}],
    )
    assert lines_of(game, "day 1 08:00") == [
        "## Test: day 1 to day 31",
        "### Ada",
        "- Repaired the **Hull** with Bo, from 70 to 100 HP (4 days, cost the party 400 cr).",
        "- Purse: 0 → 400 cr (wages +400).",
        "### Bo",
        "- Helped Ada to repair the **Hull**.",
        "- **Asks around** (2 weeks): no luck.",
        "  > The barman is quiet.",
        "- **Haul freight**, in spare time (12 days): earned 70 cr.",
        "- Purse: 0 → 70 cr (Haul freight +70).",
        "- Now: **Haul freight**, in spare time.",
        "### Cy",
        "- Now: repairing the **Winch** (30 days so far), until about day 40.",
        "- Next: **Paint**, until about day 42.",
        "### Ship and stock",
        "- Broken: Winch (40/100 HP).",
        "### The party's money",
        "- Purse: 5,000 → 4,200 cr (job costs -400, wages -400).",
        "### Coming up",
        "- **The convoy leaves**, on day 45 (in 14 days).",
    ]


@pytest.mark.parametrize(
    ("job", "line"),
    [
        (
            repair("Ada", "Hull", name="Fix the hull"),
            "Repaired the **Hull**, from 70 to 100 HP (4 days).",
        ),
        (
            repair("Ada", "Hull", name="Stops the draught", time="10h40m"),
            "**Stops the draught** (11 hours): repaired the Hull, from 70 to 100 HP.",
        ),
        (order("Ada", "study", points=0, time="1w"), "Studied **Mechanics** (1 week)."),
        (order("Ada", "check", name="Listens", time="6s", rolls=[60]), "**Listens**: success."),
        (order("Ada", "other", name="Stays in bed", time="1d"), "**Stays in bed** (1 day): done."),
        (
            order("Ada", "other", name="Courier", time="2d", pays=90, makes={"maps": 2}),
            "**Courier** (2 days): earned 90 cr for the party, and brought in 2 maps.",
        ),
        (
            order("Ada", "construct", name="Build a still", item="Still", time="1d", rolls=[60]),
            "Built the **Still** (1 day).",
        ),
    ],
)
def test_a_task_is_told_by_its_verb_and_a_typed_name_is_a_label(job, line):
    assert section(played(job, items=[HULL]), "Ada") == [line]


def test_a_task_of_the_gms_own_can_have_a_verb():
    rules = """
        rules.d100.tasks.strip = { skills = ["any"], adds = "bare" }
        rules.recap.verbs.strip = ["strip", "stripped", "stripping"]
    """
    game = played(
        order("Ada", "strip", item="Hull", time="1d", rolls=[60]), items=[HULL], text=rules
    )
    assert section(game, "Ada") == ["Stripped the **Hull** (1 day)."]
    with refused("three forms"):
        do(game, "set_rule", "recap.verbs.strip", '["stripped"]')


def test_two_jobs_of_one_name_are_two_jobs():
    game = played(
        repair("Ada", "Winch", name="Repairs", time="1d"),
        repair("Ada", "Hull", name="Repairs", time="2w"),
        items=[HULL, WINCH],
        days=2,
    )
    assert section(game, "Ada") == [
        "**Repairs** (1 day): repaired the Winch, from 40 to 100 HP.",
        "Now: **Repairs** (1 day so far), until about day 15.",
    ]


def test_a_new_character_inherits_nothing_from_a_removed_namesake():
    game = played(repair("Ada", "Hull"), items=[HULL])
    do(game, "remove_character", "Ada")
    do(game, "add_character", {"name": "Ada"}, {})
    assert "### Ada" not in lines_of(game)


@pytest.mark.parametrize(("keys", "time"), [({"until": "day 10 08:00"}, "9 days"), ({}, "13 days")])
def test_a_routine_is_told_by_the_time_worked(keys, time):
    game = played(order("Bo", "other", name="Ferry", time="1w", routine=True, **keys), days=13)
    assert section(game, "Bo")[0] == f"**Ferry**, in spare time ({time})."


def test_each_worker_of_a_routine_that_changed_hands_has_their_own_time():
    game = played(order("Bo", "other", name="Ferry", time="1w", routine=True), days=3)
    do(game, "assign_job", "Ferry", "Cy")
    advance(game, "2d")
    assert section(game, "Bo") == ["**Ferry**, in spare time (3 days)."]
    assert section(game, "Cy")[0] == "**Ferry**, in spare time (2 days)."


def test_the_cap_training_and_a_speciality_are_each_a_sentence():
    game = played(order("Bo", "study", points=3, time="1d"), days=2)
    do(game, "train_skill", "Bo", "mechanics")
    do(game, "raise_skill", "Bo", "mechanics", 1)
    do(game, "specialise_skill", "Bo", "mechanics", "drives")
    assert section(game, "Bo")[1:] == [
        "**Mechanics rose from 48 to 49.** That is the cap for the self-taught: only formal "
        "training will take it further.",
        "Without the cap of 49, the study would have given 2 more points.",
        "Took formal training in Mechanics. **Mechanics can now rise past the cap of 49.**",
        "Mechanics rose from 49 to 50.",
        "**Became a specialist in drives.** Mechanics is 50 for drives, and drops to 45 for "
        "everything else.",
    ]


@pytest.mark.parametrize(
    ("rating", "points", "meaning"),
    [(49, 1, "take a Speciality"), (60, 1, "notice"), (79, 3, "never a catastrophe"), (50, 3, "")],
)
def test_a_milestone_is_told_when_it_is_reached(rating, points, meaning):
    sheet = {"name": "Bo", "skills": {"mechanics": {"rating": rating, "trained": True}}}
    game = game_with(characters=[sheet])
    do(game, "raise_skill", "Bo", "mechanics", points)
    (line,) = section(game, "Bo")
    assert f"from {rating} to {rating + points}" in line and meaning in line
    assert ("**" in line) == bool(meaning)


def test_a_deadline_that_passed_is_told_with_what_was_broken_then_and_is_public_now():
    game = played(
        repair("Ada", "Winch"),
        items=[HULL, WINCH, {"name": "Bomb", "hp": 1}, {"name": "Mine", "hp": 1, "secret": True}],
        reminders=[
            {"text": "Launch", "at": "day 3", "public": True},
            {"text": "Ambush", "at": "day 4"},
        ],
    )
    do(game, "edit_item", "Bomb", {"secret": True})
    do(game, "edit_item", "Mine", {"secret": False})
    assert section(game, "Events") == [
        "There was a deadline on day 3: **Launch**. Out of action on that day: Winch."
    ]


def test_an_adventure_and_its_loot_are_told():
    game = game_of()
    set_out(game, at("day 4 08:00"), "Ada, Bo", "The Veil run")
    advance(game, "1d")
    assert section(game, "Ada") == ["Now: on an adventure until day 4."]
    advance(game, "2d")
    ids = [game.campaign.character(name).id for name in ("Ada", "Bo")]
    do(game, "enter_aftermath", Aftermath(credits="101", split_among=ids))
    assert section(game, "Events") == ["**The Veil run** (day 1 to day 4): Ada and Bo."]
    assert section(game, "The party's money") == [
        "Purse: 0 → 1 cr (The Veil run +101, shares to the crew -100)."
    ]


def test_a_note_on_an_ended_job_is_quoted_and_is_not_copied():
    game = played(order("Bo", "other", name="Ask", time="1d", note="At the bar"), days=2)
    assert do(game, "duplicate_job", 1, {}).order.note == "At the bar"
    do(game, "edit_job", 1, {"note": "He lies."})
    assert section(game, "Bo")[:2] == ["**Ask** (1 day): done.", "  > He lies."]
    assert section(game, "Bo", "day 3")[:2] == [
        "More on **Ask**, which ended on day 1.",
        "  > He lies.",
    ]
    assert do(game, "duplicate_job", 1, {}).order.note == ""


def test_the_figures_of_a_purse_with_many_kinds_still_add_up():
    game = game_of()
    for number in range(1, 12):
        do(game, "adjust_purse", number, f"tip {number}")
    do(game, "adjust_purse", 100, "a bribe", secret=True)
    (line,) = section(game, "The party's money")
    assert line.startswith("Purse: 0 → 166 cr (tip 11 +11,")
    assert line.endswith("tip 4 +4, other +106).")


def test_an_unmasked_character_opens_with_what_they_have_then():
    game = game_of()
    do(game, "add_character", {"name": "Mole", "secret": True, "credits": 900}, {})
    do(game, "adjust_purse", -400, "poison", purse="Mole")
    do(game, "edit_character", "Mole", {"secret": False})
    do(game, "adjust_purse", 5, "tips", purse="Mole")
    assert section(game, "Mole") == ["Purse: 500 → 505 cr (tips +5)."]


@pytest.mark.parametrize("name", HOSTILE)
def test_a_name_comes_out_of_a_markdown_parser_as_typed(name):
    job = order(name, "other", name=name, time="1d", note=f"{name}\n{name}")
    sheet = {"name": name, "player": name, "away": "day 2", "away_for": name}
    game = played(job, characters=[sheet], campaign={"name": name}, days=5)
    (text,) = recap(public_view(game.campaign, game.events))
    tokens = MarkdownIt("gfm-like").parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close"}
    assert [token.type for token in tokens].count("list_item_open") == 3
    assert "".join(child.content for child in inline).replace("\u200b", "").count(name) == 7
    assert text.count("@") == text.count("@\u200b")


@pytest.mark.parametrize("filler", ["x", "*", "🚀"])
def test_a_long_recap_comes_in_numbered_parts_and_loses_no_job(filler):
    long = filler * 110
    jobs = [
        order(long, "other", name=f"Job {n} {long}", time="1h", note=long * 90) for n in range(60)
    ]
    game = played(*jobs, characters=[{"name": long, "player": long}], campaign={"name": long})
    parts = recap(public_view(game.campaign, game.events))
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= 2000
    assert all(f"({n}/{len(parts)})\n\n### " in part for n, part in enumerate(parts, 1))
    assert all("".join(parts).count(f"Job {n} ") == 1 for n in range(60))


def test_absences_are_told_even_when_over_but_not_those_of_someone_who_was_secret():
    game = game_of()
    for who, values in (
        ("Bo", {"away": "2d", "away_for": "broken ribs"}),
        ("Cy", {"away": "2d", "away_for": "spying", "secret": "yes"}),
    ):
        do(game, "edit_character", who, values)
    advance(game, "1w")
    do(game, "edit_character", "Bo", {"away": "1d", "away_for": "burns"})
    do(game, "edit_character", "Cy", {"secret": "no"})
    assert section(game, "Bo") == [
        "Was away until day 3 (broken ribs).",
        "Now: away until day 9 (burns).",
    ]
    assert "### Cy" not in lines_of(game)


def test_it_lists_every_item_that_lacks_hit_points_and_no_other():
    game = game_with(items=[HULL, WINCH, {"name": "Radio"}])
    assert section(game, "Ship and stock") == [
        "Broken: Winch (40/100 HP).",
        "Damaged: Hull (70/100 HP).",
    ]


def test_a_repair_that_wrecks_its_item_says_so_and_holds_up_the_next():
    game = played(repair("Cy", "Winch", rolls=[100]), repair("Ada", "Hull"), items=[HULL, WINCH])
    do(game, "edit_item", "Winch", {"hp": 0})
    do(game, "add_job", repair("Ada", "Winch"))
    assert "(4 days): failed, and " in section(game, "Cy")[0]
    assert section(game, "Ada")[-1] == (
        "Next: repairing the **Winch**. That is on hold, since nothing can be done with a "
        "destroyed item."
    )
