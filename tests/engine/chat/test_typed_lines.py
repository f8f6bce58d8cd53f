"""A line with no speaker: who, the task, what, the time, companions and key=value."""

import pytest

from tests.engine.chat.crew import accept, game, read
from tests.support import refused
from tracker.engine.values import fields


def queued(text):
    """The orders that a text queues, as the job form shows them."""
    played = game()
    outcomes = accept(played, text)
    return [fields.shown(each.job.order, played.campaign.context) for each in outcomes]


@pytest.mark.parametrize(
    "text",
    [
        "Bo repair Water pump 1d",
        "- bo: Repairs the water  PUMP for 1d.",
        "2) Bo:repair Water pump, 1d",
        "•\tBo repair “Water pump” for 1d",
        "[19:02] Pat: I'll fix the Water pump 1d",
    ],
)
def test_the_way_that_it_is_typed_makes_no_difference(text):
    (order,) = queued(text)
    expected = {"name": "Repair Water pump", "who": "Bo", "item": "Water pump", "time": "8h"}
    assert expected.items() <= order.items()


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Bo Jr repair the works 1d 4h", {"who": "Bo Jr", "item": "The Works", "time": "12h"}),
        ("Bo repair Water pump 2d with Cy and Vane, Jr.", {"helpers": 'Cy, "Vane, Jr."'}),
        ("Bo repair Radio with Cy, Doc for two days", {"helpers": "Cy, Doc", "time": "2 days"}),
        ('Bo designs "Mk 2" for 1d6 weeks', {"item": "Mk 2", "time": "1d6 weeks"}),
        ("Bo construct Ladder to the roof 90m", {"item": "Ladder to the roof", "time": "1h30m"}),
        ("Bo Jr studies mechanics 2d with Cy points=3", {"teacher": "Cy", "points": "3"}),
        ("Bo Jr training mechanics 2w", {"task": "training"}),
        ("Doc treat eli 4h", {"patient": "Eli", "name": "Treat Eli", "skill": "first_aid"}),
        ("Doc first aid 1h", {"task": "check", "skill": "first_aid", "name": "First aid check"}),
        (
            "Doc persuade Work the casino 3d dc=12 pays=400.",
            {"name": "Work the casino", "dc": "12"},
        ),
        ('Bo other "Dinner with Cy" 2h', {"name": "Dinner with Cy", "helpers": ""}),
        ("Bo other Repair shop 2h", {"task": "other", "name": "Repair shop"}),
        ("Eli earn Trade with miners", {"name": "Trade with miners"}),
        ("19:02 <Pat> Cy will build a kite 1d with mara", {"who": "Cy", "helpers": "Mara Voss"}),
        ("Eli arms bomb Radio", {"task": "arm_bomb", "item": "Radio"}),
        ("Eli repair Radio repeat=no", {"repeat": "no"}),
        (
            "Bo other 1h uses=spare parts=2 note=go slow",
            {"uses": "Spare parts=2", "note": "go slow"},
        ),
    ],
)
def test_each_part_of_a_line_is_read(text, values):
    (order,) = queued(text)
    assert {key: order[key] for key in values} == values


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Zed repair Radio 1h", "Who does it?"),
        ("Lee: repair Radio 1h", 'Who is "Lee"'),
        ("Bo", "Which task"),
        ("nice weather", "Who does it"),
        ("Bo repair Kettle 1h", 'no item "Kettle"'),
        ("Bo repair Radio", "How long"),
        ("Bo repair engine 1h", 'Which item is "engine"'),
        ("Bo design Mk 2 for 1h", 'Not used: "2"'),
        ("Bo design Kite 2h with Zed", 'Not used: "Zed"'),
        ("Bo design Kite 1d6d", "two ways"),
        ("Bo repair Radio 1h cots=3", 'Did you mean "cost"'),
        ("Bo repair Radio 1h time=2h", "given twice"),
        ("Bo buy 2 medkits cost=5", "only for a new job"),
    ],
)
def test_a_line_raises_a_question_and_is_never_small_talk(text, question):
    (wish,) = read(text)
    assert question in wish["question"]


def test_a_line_may_work_on_what_an_earlier_one_makes_and_each_bad_one_is_numbered():
    made, modified = queued("Bo construct Kite 1h\n\nCy modify kite 1h")
    assert made["item"] == modified["item"] == "Kite"
    with refused("line 1", "no item", "line 3", "Who does it"):
        queued("Cy modify Kite 1h\n\nZed repair Radio 1h\nBo other 1h")


def test_two_equal_lines_are_two_jobs():
    assert len(queued("Bo repair Radio 1h\nBo repair Radio 1h")) == 2
