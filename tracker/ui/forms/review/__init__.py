"""The review, on which pasted chat, typed lines and players' requests are settled."""

from tracker.ui.forms.review.screen import ReviewScreen
from tracker.ui.forms.review.wish_list import wish_list_of
from tracker.ui.host import Host
from tracker.ui.widgets.keys import key_for


def review_paste(app: Host, text: str) -> None:
    app.open(ReviewScreen(lambda screen: screen.add_text(text)))


def enter_lines(app: Host) -> None:
    """Open the review on the unsettled wishes. If there are none, prompt for a typed wish."""
    if wish_list_of(app).wishes:
        app.open(ReviewScreen(ReviewScreen.preview))
    else:
        screen = ReviewScreen(ReviewScreen.draw)
        app.open(screen)
        screen.action_type_line()


def review_requests(app: Host) -> None:
    skipped = app.take_skipped()
    if app.requests:
        app.open(ReviewScreen(lambda screen: screen.add_requests(skipped)))
    else:
        none = f"No request is open. {key_for('publish')} says whether the board takes them."
        app.say(skipped or none, problem=bool(skipped))
