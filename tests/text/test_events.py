import pytest

from tracker.engine.model.events import About, Event, EventKind, StockChange
from tracker.engine.values.fields import Change
from tracker.engine.values.reasons import Reason, Why
from tracker.text.events import HANDLERS, line

JOB = {"job": 3, "job_name": "Mend {hull}", "who_name": "Ada"}


def test_every_kind_of_event_has_a_handler():
    assert set(HANDLERS) == set(EventKind)


@pytest.mark.parametrize("kind", EventKind)
def test_an_event_that_has_lost_its_details_still_has_a_line(kind):
    assert "Mend" in line(Event(0, kind, **JOB, changes=(Change("name", "Fix", "Mend"),)))


@pytest.mark.parametrize(
    ("event", "text"),
    [
        (Event(0, EventKind.STARTED, **JOB), "Ada started #3 Mend {hull}"),
        (
            Event(
                0, EventKind.PAID, **JOB, credits=-50, purse_name="Ada", reason=Reason(Why.PARTS)
            ),
            "#3 Mend {hull}: paid 50 cr from Ada's purse for parts",
        ),
        (
            Event(0, EventKind.EDITED, **JOB, changes=(Change("cost", "5", "9"),), text="a\ntypo"),
            "Edited #3 Mend {hull}: cost 5 → 9 (a typo)",
        ),
        (
            Event(
                0,
                EventKind.BOUGHT,
                About.STOCK,
                credits=-1200,
                stock=(StockChange(1, "fuel", 0, 4),),
                secret=True,
            ),
            "Bought 4 fuel for 1,200 cr, to be delivered, in secret",
        ),
        (
            Event(0, EventKind.SCHEDULED, About.SCHEDULE, credits=-150, text="Berth"),
            "Berth: -150 cr",
        ),
    ],
)
def test_the_parts_of_a_line_are_joined_in_order(event, text):
    assert line(event) == text
