"""The ways into the review."""

from pathlib import Path
from weakref import WeakKeyDictionary

from tracker.engine.chat.wishes import WishKind
from tracker.ui.host import Host
from tracker.ui.review.screen import ReviewScreen
from tracker.ui.review.wish_list import WishList
from tracker.ui.widgets.keys import key_for

KEPT: WeakKeyDictionary[object, dict[Path, WishList]] = WeakKeyDictionary()


def wish_list_of(app: Host) -> WishList:
    return KEPT.setdefault(app, {}).setdefault(app.opened.folder, WishList())


def review_paste(app: Host, text: str) -> None:
    app.open(ReviewScreen(wish_list_of(app), lambda screen: screen.add_text(text)))


def enter_lines(app: Host) -> None:
    """Open the review on what is left to settle. If nothing is, prompt for a typed wish."""
    kept = wish_list_of(app)
    if any(row.is_wish or row.kind is WishKind.UNREAD for row in kept.rows):
        app.open(ReviewScreen(kept, lambda screen: screen.run(screen.review.try_and_move_on)))
    else:
        kept.pastes = ()
        screen = ReviewScreen(kept, ReviewScreen.draw)
        app.open(screen)
        screen.action_type_line()


def review_requests(app: Host) -> None:
    skipped = app.take_skipped()
    if app.requests:
        app.open(ReviewScreen(wish_list_of(app), lambda screen: screen.add_requests(skipped)))
    else:
        none = f"No request is open. {key_for('publish')} says whether the board takes them."
        app.say(skipped or none, problem=bool(skipped))
