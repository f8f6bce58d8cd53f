"""Random use of the app: its declared keys, typing in forms, pastes and resizes."""

from textual import events
from textual.keys import key_to_character

from tracker.ui.dialogs.form import Form
from tracker.ui.widgets.keys import declared_keys

MOVES = ["down", "down", "down", "up", "end", "home", "pagedown", "pageup", "tab", "shift+tab"]
EDITS = ["tab", "tab", "shift+tab", "down", "up", "left", "right", "backspace", "ctrl+u", "space"]
# None leads out of the current folder when it is typed as a path.
WORDS = [
    "0", "1", "2", "3", "-1", "20", "99999999999999", "1.5", "²", "2h", "3d", "day 3 08:00", "yes",
    "no", "a", "e", "r", "s", "#1", "1d6", "50%", ",", "[b]x[/", "{x", "漢字", "'\"", "x" * 90,
    "repair", "design", "build", "earn", "research",
]  # fmt: skip
SIZES = [(80, 24), (80, 24), (100, 30), (119, 24), (120, 24), (80, 40), (150, 40)]


def press(gm, *keys):
    for key in keys:
        character = key_to_character(key)
        gm.app.post_message(events.Key(key, character))
        gm.presses += 1


def words(rng, campaign):
    records = [*campaign.crew(), *campaign.items.values(), *campaign.stock.values()]
    return rng.choice([each.name for each in records] if records and rng.random() < 0.4 else WORDS)


def keys_of(*owners):
    declared = (each for owner in owners for each in declared_keys(type(owner)))
    return [each.key.split(",")[0] for each in declared if "quit" not in each.action]


async def random_move(gm, rng):
    """A few keys that suit the screen, or a paste, or a resize."""
    app, chance = gm.app, rng.random()
    screen = app.screen
    if chance < 0.03:
        await gm.pilot.resize_terminal(*rng.choice(SIZES))
    elif chance < 0.06:
        lines = (" ".join(words(rng, app.campaign) for _ in range(3)) for _ in range(2))
        app.post_message(events.Paste("\n".join(lines)))
    elif screen is app.main:
        if chance < 0.25:
            press(gm, str(rng.randint(1, 9)), *rng.choices(MOVES, k=2))
        else:
            owner = screen if chance < 0.45 else screen.pane.current
            press(gm, *rng.choices(MOVES[:-2], k=rng.randrange(3)), rng.choice(keys_of(owner)))
    elif chance < 0.22:
        press(gm, "escape")
    elif chance < 0.45:
        press(gm, *["down"] * rng.choice([0, 0, 1, 2, 5]), "enter")
    elif isinstance(screen, Form) or chance < 0.7:
        press(gm, *rng.choices(EDITS, k=rng.randrange(3)))
        gm.send(words(rng, app.campaign)[: rng.choice([1, 12, 12, 12, 20])])
        press(gm, *["tab"] * rng.choice([0, 1, 1, 2, 4]))
    else:
        press(gm, rng.choice([*MOVES, *keys_of(screen)]))
    await gm.settle()
    # Drawing is where a wrong value most often shows.
    assert len(gm.lines) == app.size.height
