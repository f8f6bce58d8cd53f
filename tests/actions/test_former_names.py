import pytest

from tracker.actions import clock, edits
from tracker.engine.errors import Refusal


def test_an_override_does_not_guess_between_two_items_that_have_had_one_name(stored):
    opened = stored("""
        items = [{ name = "Pump", hp = 40 }]
        jobs = [{ name = "Fix", who = "Cy", task = "repair", item = "Pump", time = "1h", rolls = [40] }]
    """)
    clock.advance(opened, lambda _: None)
    edits.edit_item(opened, "Pump", {"name": "Old pump"})
    edits.add_item(opened, {"name": "Pump"})
    with pytest.raises(Refusal, match="Old pump"):
        edits.override_result(opened, "Fix", "failed", "misread")


def test_the_log_finds_a_former_or_a_removed_name_in_any_letter_case(stored, tracker):
    opened = stored()
    edits.raise_skill(opened, "Ada", "mechanics", 1)
    edits.edit_character(opened, "Ada", {"name": "Adah"})
    edits.remove_character(opened, "Bo")
    assert "82 → 83" in tracker("log --who ADA").out
    assert "Removed Bo" in tracker("log --who bo").out
