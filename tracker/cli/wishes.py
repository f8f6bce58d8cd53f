"""`tracker read` and `tracker queue`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tracker.cli.declaring import argument, command, flag, group, option
from tracker.cli.lazy import as_json, jobs, wishes, wishes_text
from tracker.cli.session import Session
from tracker.engine.chat.wishes import Kind, Wish
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.model import Campaign

if TYPE_CHECKING:
    from tracker.actions.wishes import TriedWish

commands = group()

LARGEST_CHAT_FILE = 10**6
Lines = Annotated[list[str] | None, argument("Chat, or a wish to a line.", "[TEXT]...")]
ChatFile = Annotated[Path | None, option("F", "Read the text from a file; - is stdin.", "--file")]


def wishes_in(session: Session, given: list[str] | None, file: Path | None) -> list[Wish]:
    from tracker.engine.chat.reader import read_chat
    from tracker.files.text_file import read_text

    if given and file:
        raise Refusal("give the text or --file, and not both.")
    text = "\n".join(given or ())
    if file:
        text = read_text(file, LARGEST_CHAT_FILE)
    return read_chat(session.opened.view().campaign, text)


def said(wish: Wish) -> str:
    return f"{wish.speaker}: {wish.words}" if wish.speaker else wish.words


def described(campaign: Campaign, outcome: "TriedWish") -> list[str]:
    """Lines that show a wish's words, how they were read, and any question or warning."""
    if outcome.wish.kind is Kind.TALK:
        return [f"Small talk  {said(outcome.wish)}"]
    status = "Ready" if outcome.is_ready else "Question"
    notes = [wishes_text.line(outcome)]
    if outcome.question:
        notes.append(outcome.question.text)
    notes += [f"Warning: {each}" for each in wishes_text.warnings(campaign, outcome)]
    return [f"{status:<10}  {said(outcome.wish)}", *(f"{'':<14}{note}" for note in notes)]


@command(commands, "read --file chat.txt", 'read "Pat: gonna fix the pump, 4 hrs"', changes=False)
def read(session: Session, given: Lines = None, file: ChatFile = None) -> None:
    """Show the wishes that are found in chat, and change nothing. A ~ marks an assumed value."""
    game, outcomes = wishes.preview(session.opened, wishes_in(session, given, file))
    real = [each for each in outcomes if each.wish.kind is not Kind.TALK]
    if session.as_json:
        session.show([wishes_text.wish_json(game.campaign, each) for each in real], [])
    else:
        lines = [line for each in outcomes for line in described(game.campaign, each)]
        session.show([], lines or ["There is no text."])


@command(
    commands,
    'queue "Bo repair Water pump 1d" "Dee design Fuel scoop 6 weeks with Ada"',
    "queue --ready --file chat.txt",
)
def queue(
    session: Session,
    given: Lines = None,
    file: ChatFile = None,
    ready: Annotated[bool, flag("--ready", "Carry out those that raise no question.")] = False,
) -> None:
    """Carry out the wishes in chat or in typed lines, as one undo step: all of them, or none."""
    found = wishes_in(session, given, file)
    chosen = [each for each in found if each.kind is not Kind.TALK]
    left = [wishes.TriedWish(each) for each in found if each.kind is Kind.TALK]
    if ready:
        outcomes = wishes.preview(session.opened, found).outcomes
        ready_wishes = [wish for wish, each in zip(found, outcomes, strict=True) if each.is_ready]
        # With no wish ready, all are kept, so that the refusal lists their questions.
        if ready_wishes:
            chosen = ready_wishes
        left = [each for each in outcomes if not each.is_ready]
    report = wishes.settle(session.opened, chosen)
    campaign = report.view.campaign
    lines = []
    for outcome in report.value:
        lines += carried_out(campaign, outcome)
    for outcome in left:
        lines += described(campaign, outcome)
    game = GameState(campaign)
    added = [each.job for each in report.value if each.job and each.wish.adds_a_job]
    session.report(
        report,
        lines,
        jobs=[as_json.job_json(game, job) for job in added],
        questions=[wishes_text.wish_json(campaign, each) for each in left if each.question],
        small_talk=[said(each.wish) for each in left if not each.question],
    )


def carried_out(campaign: Campaign, outcome: "TriedWish") -> list[str]:
    job, wish = outcome.job, outcome.wish
    if not (job and job.is_open and wish.adds_a_job):
        return [wishes_text.line(outcome)]
    lines = [f"Added {job.label}: {jobs.heading(campaign, job)} · {jobs.time_sum(campaign, job)}"]
    if wish.assumed:
        values = (f"{key}={wish.values[key]}" for key in wish.assumed if key in wish.values)
        lines.append(f"  Assumed: {', '.join(values)}")
    return lines + [f"  Warning: {each}" for each in wishes_text.warnings(campaign, outcome)]
