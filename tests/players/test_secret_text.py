"""No secret text reaches players, however it entered the campaign and whatever is played after."""

import pytest

from tests.players.secret_text import commands, screens, sheets
from tests.players.secret_text.markers import MarkedCampaign
from tests.players.secret_text.play import play
from tests.random_actions import SEEDS

WAYS = (
    commands.by_commands,
    commands.on_the_sheets_of_npcs,
    commands.by_queueing_chat,
    commands.by_requests,
    sheets.by_csv_of_characters,
    sheets.by_csv_of_items_jobs_and_stock,
    sheets.by_a_workbook,
    screens.in_forms,
    screens.in_the_review,
)
STEPS = 20


# By default each way has one seed, to keep the test quick. TEST_SEEDS=60 gives each ten.
@pytest.mark.parametrize("seed", SEEDS[::6])
@pytest.mark.parametrize("enter", WAYS, ids=lambda way: way.__name__)
def test_no_secret_text_reaches_players(enter, seed, saves, tracker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # On a busy machine the progress dialog would open, and take the keys that were sent ahead.
    monkeypatch.setattr("tracker.ui.app.SHOW_PROGRESS_AFTER_SECONDS", 60)
    game = MarkedCampaign(f"{enter.__name__} {seed}", saves, tracker)
    enter(game)
    assert game.leaks(game.what_players_get()) == {}

    game.run("advance 3d --auto")
    texts = game.what_players_get()
    assert game.leaks(texts) == {}

    # The search proves something only if the secrets went in, and other words come out.
    assert game.secret.found_in(game.run("export").casefold()) == set(game.secret)
    assert game.public.found_in(texts["board.json"]) == set(game.public)
    assert [place for place, text in texts.items() if not game.public.found_in(text)] == []

    play(game, STEPS)
    assert game.leaks(game.what_players_get()) == {}
