import pytest

from tests.support import do, game_with
from tracker.actions.opened import View
from tracker.engine.errors import Problems, Refusal
from tracker.ui.dialogs.fields import FormField, yes_or_no
from tracker.ui.dialogs.state import AFRESH, MORE, FormState


@pytest.fixture
def view():
    return View(game_with().campaign, 1)


def begun(view, values=None, draft=None, **options):
    fields = [
        FormField("name"),
        FormField("who", refers_to="character").offer(["Ada", "Bo"]),
        yes_or_no("secret", ""),
        FormField("note", more=True),
    ]
    state = FormState(lambda: view, fields, values, **options)
    state.begin(draft)
    return state


def type_in(state, name, text):
    state.go_to(name)
    state.put(text)
    state.refresh()


def test_the_start_of_an_option_picks_it(view):
    state = begun(view)
    type_in(state, "who", "b")
    assert state.given() == {"name": "", "who": "Bo", "secret": "", "note": ""}


def test_an_edit_gives_only_its_changes_and_keeps_line_breaks(view):
    state = begun(view, {"name": "Fix", "note": "one\ntwo"}, only_changes=True)
    assert state.given() == {}
    type_in(state, "note", state.values["note"] + "!")
    assert state.given() == {"note": "one\ntwo!"}


def test_more_opens_when_the_cursor_goes_under_it(view):
    state = begun(view)
    assert (state.stop_after(-1), state.stop_after(8), state.stop_after(-8)) == (MORE, MORE, "name")
    state.go_to("note")
    assert list(state.stops) == ["name", "who", "secret", "note"]


def test_only_a_real_change_leaves_a_draft(view):
    state = begun(view, {"name": "Fix"})
    type_in(state, "name", "Mend")
    draft = state.draft()
    type_in(state, "name", "Fix")
    assert state.draft() is None
    again = begun(view, {"name": "Fix"}, draft)
    assert again.values["name"] == "Mend" and AFRESH in again.stops
    again.begin()
    assert again.values["name"] == "Fix" and AFRESH not in again.stops


def test_a_value_that_the_form_fills_in_is_no_draft(view):
    state = begun(view)
    state.fill_in = lambda: {"who": "Ada"}
    state.refresh()
    assert (state.given()["who"], state.is_given("who"), state.draft()) == ("Ada", False, None)


def test_an_error_stays_with_its_field_until_that_is_retyped(view):
    state = begun(view)
    problems = Problems()
    problems.add("it is missing.", "job", "name")
    problems.add("the disk is full.")
    state.note_errors(Refusal(problems))
    assert state.error_texts() == ["The disk is full.", "Name: It is missing."]
    type_in(state, "name", "Fix")
    assert state.error_texts() == ["The disk is full."]


def test_a_field_follows_a_rename():
    game = game_with()
    state = begun(View(game.campaign.copy(), 1), {"who": "Ada"})
    do(game, "edit_character", "Ada", {"name": "Adele"})
    state.view = lambda: View(game.campaign, 2)
    assert state.refresh() == ["who"]
    assert state.given()["who"] == "Adele"
