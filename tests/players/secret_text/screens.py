"""Enters marked text on the real screens: in forms, and in the review."""

import asyncio

from tests.players.secret_text.commands import CHAT, REQUESTS, send_request
from tests.ui.driver import drive
from tracker.ui.dialogs.form import Form

SPY = "{secret[spy]}"
# Each entry has the keys that open a form, and the text for its fields.
FORMS = (
    ("2n", {"name": SPY, "skill": "{secret[skill]}=50", "secret": "yes"}),
    ("2e", {"gm_note": "{secret[character's gm_note]}", "reason": "{secret[reason for an edit]}"}),
    ("4n", {"name": "{public[item]}", "gm_note": "{secret[item's gm_note]}"}),
    ("4n", {"name": "{secret[item]}", "secret": "yes"}),
    ("1n", {"name": "{secret[job]}", "who": "Cy", "task": "other", "time": "1h", "secret": "yes"}),
    ("$", {"amount": "40", "reason": "{secret[secret income]}", "secret": "yes"}),
    ("$", {"amount": "40", "reason": "{public[income]}"}),
    ("9{tab}{home}e", {"amount": "45", "reason": "{secret[reason for correcting the ledger]}"}),
    (">", {"amount": "5", "from": "Ada", "to": SPY, "reason": "{secret[gift to a spy]}"}),
    ("m", {"at": "9d", "text": "{secret[reminder]}"}),
    ("V", {"long": "1h", "who": SPY, "name": "{secret[adventure]}", "auto": "yes"}),
    (":after an{enter}", {"credits": "300", "stock": "parts=2, {secret[new loot]}=1"}),
)


async def back_to_the_main_screen(gm):
    while gm.app.screen is not gm.app.main:
        await gm.keys("{escape}")


async def fill_in(game, gm, values):
    """Clear some of the open form's fields, fill them in as a click on an option does, and save."""
    form = gm.app.screen
    assert isinstance(form, Form), gm.screen
    for name, text in values.items():
        form.state.values[name] = ""
        form.go_to(name)
        form.pick(game.marked(text))
    await gm.keys("{enter}")
    assert gm.app.screen is not form, gm.screen


async def use_forms(game):
    async with drive(game.opened) as gm:
        for keys, values in FORMS:
            await gm.keys(keys)
            await fill_in(game, gm, values)
            await back_to_the_main_screen(gm)


async def accept_with_first_answers(gm, most_questions):
    await gm.keys("a")
    for _ in range(most_questions):
        if gm.app.screen is not gm.app.main:
            await gm.keys("1a")
    await back_to_the_main_screen(gm)


async def use_the_review(game):
    async with drive(game.opened) as gm:
        await gm.keys("W")
        await accept_with_first_answers(gm, len(REQUESTS))
        await gm.paste(game.marked("Sam: I'll visit the {secret[wish made secret by S]} for 1h"))
        await gm.keys("Sa")
        await gm.paste(game.marked("Pat: secretly visit the {secret[wish in its form]} for 1h"))
        await gm.keys("f")
        await fill_in(game, gm, {"time": "2h"})
        await gm.keys("a")
        await back_to_the_main_screen(gm)
        await gm.paste(game.marked("\nCy: ok\n".join(game.shuffled(CHAT))))
        await accept_with_first_answers(gm, len(CHAT))


def in_forms(game):
    asyncio.run(use_forms(game))


def in_the_review(game):
    for words in REQUESTS:
        send_request(game, words)
    asyncio.run(use_the_review(game))
