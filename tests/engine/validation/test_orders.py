import pytest

from tests.support import game_with, job, named, order, refused
from tracker.engine.edits.jobs import add_job
from tracker.engine.errors import Refusal
from tracker.engine.lookup import find_job
from tracker.text import jobs as job_text

ITEMS = [{"name": "Water pump", "hp": 60}, {"name": "Hull", "value": 50}]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (order("Adda", "other", time="1h"), ("who", "Adda", 'Did you mean "Ada"')),
        (order("Ada", "repiar", time="1h"), ("task", 'Did you mean "repair"')),
        (order("Ada", "lock"), ("who", "Engineering", "Ada lacks")),
        (order("Ada", "lock", skill="mechanics"), ("task", "Mechanics task")),
        (order("Ada", "repair", skill="mecanics"), ("skill", 'Did you mean "mechanics"')),
        (order("Ada", "repair"), ("time", "missing")),
        (order("Ada", "repair", time="soon"), ("time", "soon", "90m")),
        (
            order("Ada", "repair", time="1h", dc=12, take=10),
            ("dc: it doesn't", "take: it doesn't"),
        ),
        (
            order("Ada", "repair", time="1h", item="Water pmp"),
            ("item", 'Did you mean "Water pump"'),
        ),
        (order("Ada", "repair", time="1h", after="Nothing"), ("after", "Nothing")),
        (order("Ada", "repair", time="1h", cost=-1), ("cost", "least is 0")),
        (order("Ada", "construct", time="1h", design="Hull"), ("design", "not a design")),
        (order("Ada", "construct", time="1h", item="X", design="x"), ("item", "itself")),
        (order("Eli", "lock", grade="grate"), ("grade", "grate")),
        (order("Eli", "lock", rolls=[21]), ("rolls", "21", "d20")),
        (order("Eli", "lock", take=15), ("take", "10 or 20")),
        (order("Eli", "assess", circumstances="sabotge"), ("circumstances", "sabotage")),
        (order("Eli", "repair", remove="dents"), ("item", "dents")),
        (order("Eli", "repair", item="Hull", value=60), ("value", "worth 50")),
        (order("Eli", "training", time="1h"), ("who", "d100 skill")),
        (order("Eli", "training", time="1h", skill="engineering"), ("skill", "no cap")),
    ],
)
def test_a_bad_order_is_refused_by_field_and_value(values, words):
    with refused(*words):
        add_job(game_with(items=ITEMS), values)


def test_names_and_words_match_in_any_case():
    game = game_with(items=ITEMS)
    added = add_job(game, order(" eli ", "REPAIR", item="water  PUMP", grade="Vehicle"))
    assert (
        named(game, added.order.who),
        added.order.skill,
        named(game, added.order.item),
        added.order.grade,
    ) == (
        "Eli",
        "engineering",
        "Water pump",
        "vehicle",
    )


def test_a_value_given_for_a_repair_goes_onto_its_item_and_into_the_log():
    game = game_with(items=ITEMS)
    add_job(game, order("Eli", "repair", item="water pump", value=700))
    (change,) = next(event for event in game.events if event.kind == "edited").changes
    assert (game.campaign.item("Water pump").value, change.after) == (700, "700")


@pytest.mark.parametrize(
    ("values", "warning"),
    [
        (order("Eli", "repair", item="Water pump"), "no value"),
        (order("Eli", "repair", item="Hull"), "nothing to repair"),
        (order("Ada", "repair", time="1h", focus="pumps"), "no Speciality or Specific in pumps"),
    ],
)
def test_cautions(values, warning):
    game = game_with(values, items=ITEMS)
    (caution,) = job_text.warnings(game.campaign, job(game, 1))
    assert warning in caution


def test_jobs_that_share_a_name_go_by_number():
    game = game_with(*(order("Bo", "other", time="1h", name=name) for name in ("Fix", "fix", "1")))
    assert [find_job(game, each).number for each in (1, "#1", "2", " #3 ")] == [1, 1, 2, 3]
    with refused("#1 or #2"):
        find_job(game, "FIX")
    with refused("#1 or #3"):
        find_job(game, "1")
    with refused('no job "9"'):
        find_job(game, "9")


def test_an_unknown_task_is_answered_with_the_tasks_that_fit():
    with pytest.raises(Refusal) as caught:
        game_with(order("Eli", "moonlight", time="1w", routine=True))
    advice = str(caught.value)
    assert "earn" in advice
    assert not [word for word in ("bomb", "lock", "repair", "training") if word in advice]
