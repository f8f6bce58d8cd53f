"""A campaign that a GM has open. Each action is one transaction and one undo step."""

from __future__ import annotations

import copy
import os
import pwd
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import Connection

from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.model import Campaign
from tracker.engine.model.events import Event
from tracker.migrations.upgrade import upgrade_campaign
from tracker.store import backups, folders, history
from tracker.store.database import Database
from tracker.store.folders import campaigns as campaigns
from tracker.store.folders import saves_folder as saves_folder
from tracker.store.records import UnitOfWork
from tracker.text.action_labels import action_label

P = ParamSpec("P")
T = TypeVar("T")


class Conflict(Refusal):
    """The refusal of an action because another change to the campaign came first."""


class View(NamedTuple):
    campaign: Campaign
    revision: int


@dataclass
class Report(Generic[T]):
    summary: str
    view: View
    value: T
    events: list[Event] = field(default_factory=list)


def current_account() -> str:
    # The account comes from the uid, since anyone can set $USER.
    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return f"uid {os.getuid()}"


class OpenCampaign:
    def __init__(self, folder: Path, account: str | None = None) -> None:
        self.folder = folder
        self.database = Database(folder)
        self.account = account or current_account()
        self.basis: tuple[int, Callable[[Campaign], bool]] | None = None
        self.upgraded = False

    def upgrade(self) -> None:
        if not self.upgraded:
            upgrade_campaign(self.database)
            self.upgraded = True

    def transaction(self, *, write: bool = False) -> AbstractContextManager[Connection]:
        self.upgrade()
        return self.database.transaction(write=write)

    def view(self) -> View:
        with self.transaction() as db:
            return View(UnitOfWork(db).campaign, history.revision(db))

    def revision(self) -> int:
        with self.transaction() as db:
            return history.revision(db)

    def based_on(
        self, revision: int, still_holds: Callable[[Campaign], bool] = lambda _: False
    ) -> OpenCampaign:
        """A copy of this open campaign whose actions are refused once it is past `revision`.

        They still go ahead if `still_holds` returns true for the campaign as it is then.
        """
        based = copy.copy(self)
        based.basis = revision, still_holds
        return based

    def refuse_if_changed(self, db: Connection) -> None:
        if self.basis is None or self.basis[0] == history.revision(db):
            return
        if not self.basis[1](UnitOfWork(db).campaign):
            (latest,) = history.journal(db, 1)
            raise Conflict(
                f"{latest.account} got there first ({latest.what}). Nothing of yours was applied."
            )

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self.transaction(write=True) as db:
            self.refuse_if_changed(db)
            yield db
        backups.keep_rolling(self.database)

    def save(
        self,
        unit: UnitOfWork,
        game: GameState,
        label: str,
        value: T,
        step: int | None = None,
        **details: Any,
    ) -> Report[T]:
        revision = history.revision(unit.db) + 1
        for event in game.events:
            event.account, event.revision = self.account, event.revision or revision
        db = unit.db
        rows = unit.changes(game.events)
        if not rows and step is None:
            return Report("Nothing changed", View(game.campaign, history.revision(db)), value)
        step = step or history.open_step(db, self.account, **details)
        history.write(db, step, rows)
        revision = history.close_step(db, step, label, self.account)
        return Report(label, View(game.campaign, revision), value, game.events)


def find(saves: Path, wanted: str | None) -> OpenCampaign:
    return OpenCampaign(folders.locate(saves, wanted))


def game_of(unit: UnitOfWork, *, auto: bool = False) -> GameState:
    return GameState(unit.campaign, auto=auto, archive=unit.load_closed)


class Action(Generic[P, T]):
    """Wraps an edit of the engine, so that a call loads the campaign, edits it and saves it."""

    def __init__(self, edit: Callable[Concatenate[GameState, P], T]) -> None:
        self.edit = edit

    def __call__(self, opened: OpenCampaign, /, *args: P.args, **kwargs: P.kwargs) -> Report[T]:
        with opened.writing() as db:
            unit = UnitOfWork(db)
            game = game_of(unit)
            value = self.edit(game, *args, **kwargs)
            return opened.save(unit, game, action_label(game.events), value)

    def preview(
        self, opened: OpenCampaign, /, *args: P.args, **kwargs: P.kwargs
    ) -> tuple[GameState, T]:
        """Run the edit without saving, and return the changed game and the edit's result."""
        with opened.transaction() as db:
            game = game_of(UnitOfWork(db))
            return game, self.edit(game, *args, **kwargs)
