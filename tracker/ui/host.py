"""What a form, a dialog or a pane may ask of the app that it runs in."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, cast

from textual.binding import Binding
from textual.dom import DOMNode
from textual.message_pump import MessagePump
from textual.screen import Screen

from tracker.actions.history import LogFilter
from tracker.actions.opened import OpenCampaign, View
from tracker.engine.errors import Refusal
from tracker.engine.model import Campaign, Named
from tracker.engine.model.events import Event, Request
from tracker.text.attention import Notice

if TYPE_CHECKING:
    from tracker.text.digest import DigestSection

P = ParamSpec("P")
T = TypeVar("T")
H = TypeVar("H", bound="Host")


class Host(Protocol):
    """The part of the app that forms and dialogs may use."""

    opened: OpenCampaign
    view: View
    requests: list[Request]
    """The players' open requests, as last read from the inbox."""

    @property
    def campaign(self) -> Campaign: ...

    def as_seen(self) -> OpenCampaign:
        """The open campaign, made to refuse actions if it differs from what the GM has seen."""

    def attempt(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] | None = None,
        refused: Callable[[Refusal], object] | None = None,
    ) -> None:
        """Run `work`, and pass its result to `then` or its refusal to `refused`.

        A report is shown once it is committed. Slow work shows a progress dialog meanwhile.
        """

    def act(
        self,
        action: Callable[Concatenate[OpenCampaign, P], Any],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Run an action on the open campaign with these arguments, and show its result or refusal."""

    def read(self, query: Callable[[], list[T]]) -> list[T]:
        """The result of `query`. If the query is refused, show why and return an empty list."""

    def say(self, text: str, *, problem: bool = False) -> None:
        """Show a message above the key bar, where it stays until the next message."""

    def take_skipped(self) -> str:
        """Return and clear the message about skipped inbox files. It comes back if they remain."""

    def select_job(self, number: int) -> None:
        """Put the cursor on a job, if the current list is of jobs."""

    def show_job(self, number: int) -> None:
        """Go to the queue and open a job, whether or not it has ended."""

    def show_in_queue(self, number: int) -> None:
        """Go to the queue, with the cursor on a job."""

    def show_record(self, record: Named) -> None:
        """Go to a character on the Crew screen, or to an item or stock in the Workshop."""

    def show_skill(self, who: int, skill: str) -> None:
        """Go to a character's skill on the Skills screen."""

    def show_purse(self, purse: int) -> None:
        """Go to a purse's balance, the schedule and the ledger."""

    def show_digest(
        self,
        title: str,
        sections: "list[DigestSection]",
        onward: tuple[str, Callable[[], object]] | None,
        then: tuple[str, Callable[[], object]] | None,
    ) -> None:
        """Open the digest of an advance, as a `DigestScreen` with these arguments."""

    def forecast_group(self, name: str) -> None:
        """Go to the forecast, with the jobs on that group's items chosen."""

    def background(
        self, group: str, compute: Callable[[], T], deliver: Callable[[T], object], delay: float = 0
    ) -> None: ...
    def run_in_thread(self, work: Callable[[], None]) -> None: ...
    def call_later(self, callback: Callable[..., Any], *args: Any) -> bool: ...
    def set_view(self, view: View) -> None: ...
    def refuse(self, refusal: Refusal) -> None: ...
    def open(self, screen: Screen[Any]) -> None: ...
    def wait_for(self, change: Awaitable[Any]) -> None: ...
    def copy_to_clipboard(self, text: str) -> None: ...


class PaneHost(Host, Protocol):
    future: Campaign | None
    """A copy of the campaign with its queue run forward, for due times.

    Like `notices`, it is updated a moment after each change.
    """
    notices: list[Notice]
    idle: int
    """How many of the crew have nothing to do."""

    def update_projection(self) -> None: ...
    def log_lines(self, wanted: LogFilter, most: int | None) -> list[Event]: ...
    def run_key(self, binding: Binding, owner: DOMNode) -> None: ...
    def show_keys(self) -> None: ...


class ShowsMessages:
    """A dialog that may cover the message line, and so shows the app's messages itself."""

    def say(self, text: str, *, problem: bool) -> None:
        raise NotImplementedError


class HasHost(Generic[H]):
    """A mixin that gives a widget or a screen its app as `host`, typed as the protocol `H`."""

    @property
    def host(self) -> H:
        return cast(H, cast(MessagePump, self).app)

    @property
    def campaign(self) -> Campaign:
        return self.host.campaign
