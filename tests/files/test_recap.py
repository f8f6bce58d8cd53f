import pytest
from markdown_it import MarkdownIt

from tests.support import at
from tracker.engine.values.calendar import Calendar
from tracker.engine.values.clock import HOUR
from tracker.engine.values.fields import Change
from tracker.players.recap import recap
from tracker.players.view import PublicItem, PublicJob, PublicLine, PublicView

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
    public = view(
        items=(PublicItem("Scoop", "item", 100, 100, "intact"),),
        jobs=(
            PublicJob("Hull", "Eli", "under_way", worked=3 * HOUR),
            PublicJob("Paint", "Bo", "queued"),
            PublicJob("Crane", "Cy", "failed", worked=HOUR, ended=at("day 6"), effects=("mishap",)),
            finished("Oil", "day 5"),
            finished("Oil", "day 4"),
            finished("Build", "day 3", made="Scoop"),
            finished("Old news", "day 2"),
        ),
        log=(
            skill("day 1", "40", "41"),
            PublicLine(at("day 2"), "paid", job="Old news", credits=-5),
            skill("day 3", "41", "44"),
            skill("day 4", "44", "49"),
            PublicLine(at("day 4"), "paid", job="Build", credits=-100),
            *[PublicLine(at("day 5"), "paid", job="Hull", credits=-600)] * 2,
            PublicLine(at("day 6"), "purse", reason="salvage", credits=40),
        ),
    )
    (text,) = recap(public, at("day 3"))
    assert [line for line in text.splitlines() if line] == [
        "## Kestrel: day 3 00:00 to day 9 08:00",
        "### Finished",
        "- **Build**: Ada, 2h",
        "- **Oil** ×2: Ada, 4h",
        "### Went wrong",
        "- **Crane**: Cy, 1h, mishap",
        "### Gained",
        "- **Bo**: Mechanics 41 → 49",
        "- New: Scoop",
        "### Money",
        "- Spent **1,300 cr**: Hull (1,200), Build (100)",
        "- Received **40 cr**: salvage (40)",
        "- The purse holds **700 cr**.",
        "### Under way",
        "- **Hull**: Eli, 3h so far",
        "- Still to start: Paint (Bo)",
    ]


@pytest.mark.parametrize("name", HOSTILE)
def test_a_name_comes_out_of_a_markdown_parser_as_typed(name):
    jobs = (PublicJob(name, name, "queued"), finished(name, "day 2", name, note=f"{name}\n{name}"))
    (text,) = recap(view(name, jobs=jobs))
    tokens = MarkdownIt("gfm-like").parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close"}
    assert [token.type for token in tokens].count("list_item_open") == 3
    assert "".join(child.content for child in inline).replace("\u200b", "").count(name) == 7
    assert text.count("@") == text.count("@\u200b")


@pytest.mark.parametrize("filler", ["x", "*", "🚀"])
def test_a_long_recap_comes_in_numbered_parts_and_loses_no_job(filler):
    long = filler * 110
    jobs = tuple(finished(f"Job {n} {long}", "day 2", long, note=long * 90) for n in range(60))
    parts = recap(view(long, jobs=jobs))
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= 2000
    assert all(f"({n}/{len(parts)})\n\n### " in part for n, part in enumerate(parts, 1))
    assert all("".join(parts).count(f"Job {n} ") == 1 for n in range(60))
