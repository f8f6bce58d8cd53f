"""What a GM can do to a campaign. Each edit changes a `GameState` and logs it, or refuses.

A refusal may leave the state half changed, so the caller throws it away.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from tracker.engine import normalise
from tracker.engine.errors import Problems, refusals_at
from tracker.engine.game import GameState
from tracker.engine.lookup import Lookup
from tracker.engine.model.events import EventKind
from tracker.engine.resolution.work import reconcile
from tracker.engine.values.fields import NOTE, Kind
from tracker.engine.values.reasons import Why, because

P = ParamSpec("P")
T = TypeVar("T")


def edit(change: Callable[Concatenate[GameState, P], T]) -> Callable[Concatenate[GameState, P], T]:
    """Decorate an edit, so that afterwards the campaign is validated and blocked work is stopped."""

    @wraps(change)
    def run(game: GameState, /, *args: P.args, **kwargs: P.kwargs) -> T:
        value = change(game, *args, **kwargs)
        problems = Problems()
        normalise.normalise(Lookup(game), problems)
        problems.refuse_any()
        reconcile(game)
        return value

    return run


def log_first_named(game: GameState) -> None:
    """List any new stock and log it, so that the GM notices a misspelt name."""
    for stock in normalise.list_new_stock(game.campaign):
        game.log(EventKind.ADDED, stock, reason=because(Why.FIRST_NAMED))


def read_value(game: GameState, name: str, kind: Kind, raw: object) -> Any:
    """A typed value, or a refusal that names its field."""
    with refusals_at(name):
        return kind.read(raw, game.campaign.context)


def read_reason(game: GameState, reason: str) -> str:
    return str(read_value(game, "reason", NOTE, reason))
