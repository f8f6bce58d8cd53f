"""`H` and the recap read a part of the history, and must give what the whole view has there."""

import random
from dataclasses import replace

import pytest

from tests.random_actions import SEEDS, play_stored, starting_file
from tests.support import order
from tracker.actions import campaigns, edits, history, players, recaps
from tracker.engine.model.events import Event, EventKind, Request
from tracker.engine.values.clock import DAY, MOMENT
from tracker.players.disclosure import public_view
from tracker.players.recap import recap
from tracker.players.view import OPEN, Start
from tracker.store import last_used


def advance(opened, length, auto=True):
    edits.advance(opened, lambda now: now.clock + length, auto=auto)


def assert_pages_match(opened, counts):
    whole = players.view(opened)
    queue = tuple(job for job in whole.jobs if job.state in OPEN)
    closed = tuple(job for job in whole.jobs if job.state not in OPEN)
    for count in counts:
        page = players.latest(opened, count)
        assert replace(page, has_older=()) == replace(
            whole,
            jobs=queue + closed[:count],
            log=whole.log[-count:],
            answers=whole.answers[:count],
        )
        lists = {"jobs": closed, "log": whole.log, "answers": whole.answers}
        assert set(page.has_older) == {name for name, each in lists.items() if len(each) > count}


def assert_recaps_match(opened, lines):
    campaign, log = history.whole(opened).campaign, history.log(opened)
    for event in lines:
        from_moment = public_view(campaign, log, Start(event.at))
        assert recaps.recap(opened, MOMENT.write(event.at)).parts == recap(from_moment)
        last_used.remember(opened.folder, recap_from=f"{event.number} {opened.revision()} 0")
        from_line = public_view(campaign, log, Start(0, event.number + 1))
        assert recaps.recap(opened, None).parts == recap(from_line)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_part_is_as_in_the_whole_view(seed, saves):
    rng = random.Random(seed)
    opened = campaigns.create(saves, starting_file(rng))
    for _ in range(2):
        play_stored(opened, rng, 35)
        assert_pages_match(opened, (1, 3, 10))
        assert_recaps_match(opened, rng.choices(history.log(opened), k=3))


def test_what_was_corrected_or_made_secret_later_stays_hidden_from_any_line_on(stored):
    opened = stored("""
        stock = [{ name = "parts" }]
        items = [{ name = "Pump" }]
        schedule = [{ text = "Bribe", every = "1d", credits = 5 }]
    """)
    edits.add_job(opened, order("Cy", "repair", time="1h", rolls=[40], makes="parts=3", pays=50))
    edits.add_job(opened, order("Ada", "modify", name="Tune", item="Pump", time="1h", rolls=[50]))
    advance(opened, 2 * DAY)
    edits.override_result(opened, 1, "failed", "misread")
    edits.edit_entry(opened, "Bribe", {"secret": "yes"})
    for _ in range(6):
        edits.add_job(opened, order("Bo", "other", time="1h"))
        advance(opened, DAY)
    page = players.latest(opened, 1)
    assert page.items[0].modifications == ("Tune",)
    assert "Bribe" not in str(players.latest(opened))
    assert_pages_match(opened, range(1, 20, 3))
    assert_recaps_match(opened, history.log(opened))


def test_what_a_failure_in_play_brought_in_is_shown_without_the_line_of_its_end(stored):
    opened = stored("""
        stock = [{ name = "scrap" }]
        rules.d100.tasks.salvage = { skills = ["any"], on.failure.stock.scrap = 2 }
    """)
    edits.add_job(opened, order("Cy", "salvage", skill="mechanics", time="1h", rolls=[90]))
    advance(opened, DAY)
    assert [each.count for line in players.view(opened).log for each in line.stock] == [2]
    assert_recaps_match(opened, history.log(opened))


def test_a_page_is_full_however_many_secrets_came_after_it(stored):
    opened = stored()

    def answer(game, number, secret):
        request = Request(f"key{number}", number, f"sender {number}", "a wish")
        game.events.append(
            Event(game.campaign.clock, EventKind.DECLINED, request=request, secret=secret)
        )

    for number in range(1, 16):
        secret = number > 3
        edits.add_job(opened, order("Bo", "other", name=f"Job {number}", time="1h", secret=secret))
        edits.Action(answer)(opened, number, secret)
        advance(opened, DAY)
    page = players.latest(opened, 2)
    assert [job.name for job in page.jobs] == ["Job 3", "Job 2"]
    assert [(line.kind, line.job) for line in page.log] == [
        ("started", "Job 3"),
        ("finished", "Job 3"),
    ]
    assert [each.sender for each in page.answers] == ["sender 3", "sender 2"]
