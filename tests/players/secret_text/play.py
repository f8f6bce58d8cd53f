"""Random play in which every private text is a marker, and the GM unmasks nothing on purpose."""

import inspect
from contextlib import suppress
from functools import partial

from tests.random_actions import random_step
from tests.support import EDITS
from tracker.actions import edits, history
from tracker.engine.errors import Refusal

WITH_A_PUBLIC_REASON = ("adjust_purse", "give_credits", "split_credits", "decline_request")
WITH_A_GM_NOTE = ("job", "character", "item", "stock")


def marked_values(game, action, values):
    """An action's fields, with markers for the private ones and no `secret=no`."""
    verb, _, noun = action.partition("_")
    values = dict(values)
    if values.get("secret") == "no":
        del values["secret"]
    if noun in WITH_A_GM_NOTE:
        values["gm_note"] = game.secret.new(f"gm_note in {action}")
    if verb == "add" and values.get("secret"):
        values["text" if noun == "entry" else "name"] = game.secret.new(f"name in {action}")
    if action == "add_reminder":
        values["text"] = game.secret.new("reminder")
    if action == "add_fault" and "hidden" not in values:
        values["what"] = game.secret.new("hidden fault")
    return values


def marked_chat(game, text):
    lines = [f"{line} ({game.secret.new('words in brackets')})" for line in text.splitlines()]
    return "\n".join([*lines, f"Pat: haha {game.secret.new('small talk')}"])


def marked_arguments(game, action, args, options):
    """The arguments of an action in `EDITS`, by name, with a marker in each private text."""
    signature = inspect.signature(EDITS[action].edit)
    arguments = signature.bind(None, *args, **options).arguments
    del arguments["game"]
    if "values" in arguments:
        arguments["values"] = marked_values(game, action, arguments["values"])
    if "reason" in signature.parameters and action not in WITH_A_PUBLIC_REASON:
        arguments["reason"] = game.secret.new(f"reason in {action}")
    if action == "settle_chat":
        arguments["text"] = marked_chat(game, arguments["text"])
    return arguments


def play(game, steps):
    """Try so many random actions. Some of them are refused."""
    for _ in range(steps):
        action, args, options = random_step(game.rng, history.whole(game.opened).campaign)
        with suppress(Refusal):
            if action == "advance":
                edits.advance(game.opened, partial(edits.destination, by=f"{args[0]}s"), auto=True)
            else:
                EDITS[action](game.opened, **marked_arguments(game, action, args, options))
