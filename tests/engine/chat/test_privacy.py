"""Players read only what the GM saw."""

import pytest

from tests.engine.chat.crew import STOCK, accept, assert_reads, game, read, rows, wishes_in
from tests.settling import NO_HISTORY
from tests.support import do
from tracker.engine.chat.reader import read_again
from tracker.players.disclosure import public_view

SECRET, PUBLIC = {"secret": True, "assumed": ["secret"]}, {"secret": False}


def view(played):
    return public_view(played.campaign, played.events)


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("look around Cy's past for 2 days", "Look around Cy's past"),
        ("visit my sister for a week in Port Vesk", "Visit my sister in Port Vesk"),
        ("go drinking with Cy at the Slipway, 2 days", "Go drinking at the Slipway"),
        ("I'll visit the mayor (to rob him) for 2 days", "Visit the mayor"),
        ("visit the mayor GM he is my father, 2 days", "Visit the mayor"),
        ("hi GM! I'll visit the mayor for 2 days", "Visit the mayor"),
        ("(I'll visit the mayor,\nand see his vault for 2 days)", "Other"),
        ("I pay the informant 50 (he lies)", "Pay the informant 50"),
        ("I pay the informant 50 " + "la " * 50, "Paid outside the crew"),
        ("visit " + "la " * 50 + "for 2 days", "Visit" + " la" * 38),
        ("at the docks for cash, a week", "Work at the docks for cash"),
        ('(build a "bomb" for 2 days)', "Construct"),
    ],
)
def test_a_published_name_is_a_whole_phrase_with_no_private_words(said, name):
    assert read(f"Pat: {said}")[0]["name"] == name


@pytest.mark.parametrize(
    "said",
    [
        "secretly I'll build a snare, 2 days",
        "I'll build a snare in secret, 2 days",
        "I'll build a snare, 2 days. Don't tell the others",
        "I'll build a snare, 2 days\nPat: don't tell the others",
        "GM only: fix the radio, 2 days",
        "||I'll build a snare, 2 days||",
        "I'll fix the beacon, 2 days",
        "Spy fixes the radio, 2 days",
        "I'll build a beacon holder, 2 days",
        "secretly I lend Cy 20",
        "I give Spy 20",
    ],
)
def test_a_wish_is_secret_by_its_words_or_by_a_secret_record(said):
    (wish,) = read(f"Pat — 7:02 PM\n{said}")
    assert wish.items() >= SECRET.items()


def test_secrecy_is_said_of_a_wish_and_those_after_it():
    text = "Pat: fix the hull 1d, ||then build a snare 1d, then fix the radio, 1d||"
    assert_reads(text, PUBLIC, SECRET, SECRET)
    assert_reads("Pat: fix the hull 1d and fix the radio 1d. keep it quiet", SECRET, SECRET)


def test_a_secret_name_within_a_public_one_and_a_typed_no_make_nothing_secret():
    played = game(stock=[*STOCK, {"name": "Pump", "secret": True}])
    assert_reads("Pat: fix the water pump 1d", PUBLIC, played=played)
    assert_reads("Bo construct Pump house 1d secret=no", PUBLIC, played=played)


def test_a_secret_wish_stays_secret_when_it_is_reworded():
    played = game()
    (wish,) = wishes_in("Pat: secretly fix the radio", played)
    (again,) = read_again(played.campaign, NO_HISTORY, wish, "fix the hull 1d")
    assert again.is_set("secret")


def test_a_secret_loan_and_its_repayment_change_balances_with_no_cause():
    played = game()
    accept(played, "Pat: secretly I lend Cy 200\nPat: I lend Cy 30")
    seen = view(played)
    assert [debt.credits for debt in seen.debts] == [30]
    assert {abs(line.credits) for line in seen.log} == {30}
    assert [each.credits for each in seen.characters if each.name == "Cy"] == [230]
    do(played, "give_credits", 100, "Cy", "Bo", repay=True)
    assert [(debt.credits, debt.secret) for debt in played.campaign.debts] == [(130, True)]
    assert {abs(line.credits) for line in view(played).log} == {30}
    assert_reads("Cy repays Bo", {"credits": 130, "assumed": ["credits", "secret"]}, played=played)


def test_a_secret_trade_changes_counts_with_no_cause_and_lists_new_stock_in_secret():
    played = game()
    accept(
        played,
        "Pat: secretly buy 2 medkits, sell 3 spare parts, buy 2 lanterns, sell a ring",
        "9",
        "5",
    )
    seen = view(played)
    assert [(each.name, each.count) for each in seen.stock] == [("Medkits", 6), ("Spare parts", 27)]
    assert not seen.log and seen.credits == 1000 - 40 + 15 - 18 + 5


@pytest.mark.parametrize("said", ["help Cy", "cancel the winch", "do the winch first"])
def test_what_is_done_in_secret_to_a_public_job_is_a_question(said):
    played = game()
    (row,) = rows(f"Pat: secretly {said}", played)
    assert "players will see" in row["question"]
    accept(played, f"Pat: secretly {said}", "do it openly")
