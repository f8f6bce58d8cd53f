"""A campaign, an export and a board as version 0.3.0 stored them, with every feature in use."""

import pytest

from tests.migrations.released import ADDED_LATER, FIXTURES, SOURCES, open_copy, unused
from tracker.actions import history, requests
from tracker.actions.board import read as read_board
from tracker.engine.model.events import EventKind, Said, Stamp
from tracker.engine.values import fields

FIXTURE = "format-3"
ADDED_IN_FORMAT_4 = {
    EventKind.CUT_SHORT,
    EventKind.WISHED,
    "Adventure.secret",
    "Debt.secret",
    "Event.broken",
    "Event.is_deadline",
    "Event.said",
    "Item.repair_time",
    "Item.repair_uses",
    "Job.noted_after_end",
    "ScheduleEntry.is_wage",
    "ScheduleEntry.paid",
    *(f"{each.__name__}.{key}" for each in (Said, Stamp) for key in fields.declared(each)),
}


@pytest.mark.parametrize("source", SOURCES)
def test_it_uses_every_key_and_kind_of_its_format(source, tmp_path):
    opened = open_copy(FIXTURE, source, tmp_path)
    assert (
        unused(history.whole(opened).campaign, history.log(opened))
        == ADDED_IN_FORMAT_4 | ADDED_LATER
    )


@pytest.mark.parametrize("source", SOURCES)
def test_its_adventure_house_rules_and_requests_are_kept(source, tmp_path):
    opened = open_copy(FIXTURE, source, tmp_path)
    campaign, log = history.whole(opened).campaign, history.log(opened)
    assert campaign.adventure.start < campaign.clock < campaign.adventure.end
    assert campaign.rules.chat.dc == 12
    assert [each.line for each in requests.waiting(opened).requests] == ["Doc studies medicine 2h"]
    answers = [(event.kind, event.request.line) for event in log if event.request]
    assert answers == [("accepted", "yoink 2 spare parts"), ("declined", "Bo builds a cannon")]


def test_its_board_still_reads():
    board = read_board(FIXTURES / FIXTURE)
    assert sorted(each.answer for each in board.answers) == ["accepted", "declined"]
