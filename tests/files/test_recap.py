import pytest
from markdown_it import MarkdownIt

from tests.support import advance, at, do, game_of, game_with
from tracker.engine.values.calendar import Calendar
from tracker.engine.values.clock import HOUR
from tracker.engine.values.fields import Change
from tracker.players.disclosure import public_view
from tracker.players.recap import recap
from tracker.players.view import (
    PublicAbsence,
    PublicCharacter,
    PublicDeadline,
    PublicDebt,
    PublicEntry,
    PublicItem,
    PublicJob,
    PublicLine,
    PublicView,
)

HOSTILE = [
    "@everyone <@123> @here",
    "**bold** _it_ ~~out~~ ||spoiler|| `code`",
    "[link](https://example.com) ![x](y) <b>hi</b> &amp;",
    "# head > quote \\",
    "1. one",
    "- www.example.com :smile:",
]


def view(name="Kestrel", **parts):
    return PublicView(name, at("day 9 08:00"), 700, Calendar(), **parts)


def finished(name, when, who="Ada", **more):
    return PublicJob(name, who, "finished", worked=2 * HOUR, ended=at(when), **more)


def skill(when, before, after):
    return PublicLine(at(when), "skill", "Bo", changes=(Change("Mechanics", before, after),))


def test_it_sums_up_what_happened_since_the_moment():
    absences = (PublicAbsence(at("day 2"), "a cold"), PublicAbsence(at("day 4"), "burns"))
    public = view(
        characters=(
            PublicCharacter("Ada", "Sam", credits=70),
            PublicCharacter("Bo", credits=30, absences=absences),
            *map(PublicCharacter, ("Cy", "Dee", "Eli")),
        ),
        debts=(PublicDebt("Bo", "Ada", 30),),
        deadlines=(PublicDeadline("Cargo due", at("day 12")),),
        schedule=(
            PublicEntry("Wages", at("day 10"), "every week", credits=-5),
            PublicEntry("Gruber", at("day 30"), credits=-22_000),
        ),
        items=(PublicItem("Scoop", "item", 100, 100, "intact"),),
        jobs=(
            PublicJob("Hull", "Eli", "under_way", worked=3 * HOUR),
            PublicJob("Paint", "Bo", "queued"),
            PublicJob(
                "Crane",
                "Cy",
                "failed",
                worked=HOUR,
                ended=at("day 6"),
                effects=("mishap",),
                helpers=("Bo",),
            ),
            finished("Oil", "day 5"),
            finished("Oil", "day 4"),
            PublicJob("Oil", "Ada", "failed", worked=HOUR, ended=at("day 3 09:00")),
            finished("Build", "day 3", made="Scoop"),
            finished("Old news", "day 2"),
        ),
        log=(
            skill("day 1", "40", "41"),
            PublicLine(at("day 2"), "paid", job="Old news", credits=-5),
            skill("day 3", "41", "44"),
            skill("day 4", "44", "49"),
            PublicLine(at("day 4"), "paid", "Ada", job="Build", credits=-100),
            *[PublicLine(at("day 5"), "paid", "Eli", job="Hull", credits=-600)] * 2,
            PublicLine(at("day 6"), "purse", reason="salvage", credits=40),
            PublicLine(at("day 7"), "loan", credits=-30, purse="Ada", other="Bo"),
            PublicLine(at("day 7"), "loan", credits=30, purse="Bo", other="Ada"),
        ),
    )
    (text,) = recap(public, at("day 3"))
    assert [line for line in text.splitlines() if line] == [
        "## Kestrel: day 3 00:00 to day 9 08:00",
        "### Ada (Sam)",
        "- Finished **Build** in 2h. It cost the party 100 cr.",
        "- Finished **Oil** twice in 5h, and failed once.",
        "- Lent Bo 30 cr.",
        "- Has 70 cr.",
        "- Has nothing planned.",
        "### Bo",
        "- Helped Cy on **Crane**.",
        "- Learned: Mechanics 41 → 49.",
        "- Has 30 cr, and owes Ada 30 cr.",
        "- Was away until day 4 00:00 (burns).",
        "- Next: **Paint**.",
        "### Cy",
        "- Failed at **Crane** with Bo after 1h (mishap).",
        "### Eli",
        "- Is working on **Hull**, 3h so far. It cost the party 1,200 cr.",
        "### Ship and stock",
        "- New: **Scoop**.",
        "### The party's money",
        "- Received 40 cr for salvage.",
        "- The purse holds **700 cr**.",
        "### Coming up",
        "- **Cargo due**, day 12 00:00 (3 days left).",
        "- **Gruber**, day 30 00:00 (21 days left): -22,000 cr.",
    ]


@pytest.mark.parametrize("name", HOSTILE)
def test_a_name_comes_out_of_a_markdown_parser_as_typed(name):
    jobs = (
        PublicJob(f"{name} again", name, "queued"),
        finished(name, "day 2", name, note=f"{name}\n{name}"),
    )
    crew = (PublicCharacter(name, name, absences=(PublicAbsence(at("day 2"), name),)),)
    (text,) = recap(view(name, jobs=jobs, characters=crew))
    tokens = MarkdownIt("gfm-like").parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close"}
    assert [token.type for token in tokens].count("list_item_open") == 4
    assert "".join(child.content for child in inline).replace("\u200b", "").count(name) == 8
    assert text.count("@") == text.count("@\u200b")


@pytest.mark.parametrize("filler", ["x", "*", "🚀"])
def test_a_long_recap_comes_in_numbered_parts_and_loses_no_job(filler):
    long = filler * 110
    jobs = tuple(finished(f"Job {n} {long}", "day 2", long, note=long * 90) for n in range(60))
    parts = recap(view(long, jobs=jobs))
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
    (text,) = recap(public_view(game.campaign, game.events))
    assert (
        "- Was away until day 3 08:00 (broken ribs).\n- Is away until day 9 08:00 (burns)." in text
    )
    assert "spying" not in text


def test_it_lists_every_item_that_lacks_hit_points():
    items = [{"name": "Hull", "hp": 80}, {"name": "Pump", "hp": 10}, {"name": "Radio"}]
    text = "".join(recap(public_view(game_with(items=items).campaign, []), 0))
    assert "Broken: Pump (10/100 HP)." in text and "Damaged: Hull (80/100 HP)." in text
    assert "Radio" not in text
