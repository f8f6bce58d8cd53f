"""What a clause takes from the words and the wishes around it, and what it must not take."""

import pytest

from tests.engine.chat.crew import ITEMS, accept, assert_reads, game, kinds, read, wishes_in
from tests.settling import tried
from tests.support import order
from tracker.engine.chat.wishes import answered, edited


@pytest.mark.parametrize(
    "goods",
    [
        "uses 5 spare parts and 400 credits",
        "with 5 spare parts, 400 cr",
        "5 spare parts and 400 cr",
    ],
)
def test_stock_after_a_build_is_used_and_not_made(goods):
    (outcome,) = accept(game(), f"Pat: Bo spends 3 weeks building a repair drone, {goods}")
    values = outcome.wish.values
    assert (values["item"], values["uses"]) == ("repair drone", "Spare parts=5")
    assert values["cost"] == "400" and "makes" not in values


def test_a_list_of_stock_to_make_goes_on():
    made = [
        each.values["makes"] for each in wishes_in("Pat: make 2 medkits, 5 spare parts", game())
    ]
    assert made == ["Medkits=2", "Spare parts=5"]


def test_a_patient_who_is_named_again_is_no_helper():
    text = (
        "Kim: Doc looks after Eli for a week\nKim: actually make that two weeks with Eli, not one"
    )
    (outcome,) = accept(game(), text)
    assert (outcome.wish.values["time"], outcome.job.order.helpers) == ("2 weeks", ())


def test_a_patient_among_the_helpers_has_a_remedy():
    played = game()
    wish = edited(wishes_in("Kim: treat Eli, 2h", played)[0], {"helpers": "Eli"})
    question = tried(played, [wish])[0].question
    assert question.answers[0].label == "leave out the helpers"
    assert tried(played, [answered(wish, question, question.answers[0])])[0].is_ready


def test_the_same_study_is_of_the_skill_that_was_last_studied():
    played = game(order("Doc", "study", skill="persuade", time="1d", points=1))
    text = "Kim: Doc keeps studying, same as last month"
    assert_reads(text, {"task": "study", "skill": "persuade"}, played=played)
    assert read(text)[0]["question"] == "Which skill?"


@pytest.mark.parametrize(
    ("share", "count"),
    [
        ("the rest of", 30),
        ("what's left of", 30),
        ("the remainder of", 30),
        ("half of what's left of", 15),
    ],
)
def test_the_rest_of_some_stock_is_all_of_it(share, count):
    assert_reads(f"Pat: sell {share} the spare parts", {"kind": "sell", "count": count})


def test_a_missing_count_is_asked_for_first_with_the_stock():
    (wish,) = read("Pat: sell the rusty spare parts")
    assert wish["question"] == "How many Spare parts? The stock is 30."


@pytest.mark.parametrize("time", ["the week", "a week", "7 days"])
def test_time_off_only_takes_time(time):
    text = f"Pat: fix the radio, 2 days\nPat: Bo Jr can take {time} off"
    rest = {"who": "Bo Jr", "task": "other", "name": f"Take {time} off", "hours": 56}
    assert_reads(text, {"item": "Radio"}, rest)


@pytest.mark.parametrize("job", ["that", "the radio"])
def test_time_that_is_taken_off_a_job_is_no_time_off(job):
    found = read(f"Pat: fix the radio, 5 days\nPat: take 2 days off {job}")
    assert not any(each.get("task") == "other" for each in found)


@pytest.mark.parametrize(
    ("remark", "status"),
    [
        ("Cy was not very nice today", "ready"),
        ("Bo was not very keen", "ask"),
        ("Cy won't allow that", "ask"),
        ("Cy says the radio is not worth it", "ask"),
    ],
)
def test_a_remark_about_someone_else_casts_no_doubt(remark, status):
    assert read(f"Pat: fix the radio, 2 days. {remark}")[0]["status"] == status


@pytest.mark.parametrize("until", ["he's healed", "he's not sore"])
def test_an_until_before_then_is_not_said_of_the_next_wish(until):
    assert read(f"Eli: Eli rests until {until} and then fixes the radio")[-1]["status"] == "ready"


def test_a_doubt_is_quoted_with_its_clause():
    wish = read("Pat: maybe fix the radio, and buy 2 medkits")[1]
    assert wish["question"] == 'They also say: "maybe fix the radio". Does this still stand?'


def test_work_on_a_whole_item_can_only_take_time_after_one_question():
    played = game(items=[*ITEMS, {"name": "Life support"}])
    text = "Pat: Bo does maintenance on life support for a week"
    (outcome,) = accept(played, text, "let it only take time")
    job = outcome.job
    assert (job.name, job.order.task) == ("Does maintenance on life support", "other")


def test_a_header_with_the_gms_title_is_the_gms():
    assert kinds("GM Alex — 03/02/2025 7:15 PM\nnoted.") == ["talk"]
    assert read("GM Only: I pay Cy 20")[0]["question"].startswith("Who is")
