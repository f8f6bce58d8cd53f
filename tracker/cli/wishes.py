"""`tracker read` and `tracker queue`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from tracker.cli.declaring import argument, command, flag, group, option
from tracker.cli.lazy import campaign_json, jobs, wishes, wishes_json, wishes_text
from tracker.cli.output import table
from tracker.cli.session import Session
from tracker.engine.chat.wishes import Wish, WishKind
from tracker.engine.errors import Refusal
from tracker.engine.game import GameState
from tracker.engine.model import Campaign

if TYPE_CHECKING:
    from tracker.actions.wishes import TriedWish

commands = group()

LARGEST_CHAT_FILE = 10**6
Lines = Annotated[list[str] | None, argument("Chat, or a wish to a line.", "[TEXT]...")]
ChatFile = Annotated[Path | None, option("F", "Read the text from a file; - is stdin.", "--file")]


LABELS = {WishKind.TALK: "Small talk"}
LABEL_WIDTH = 12
INDENT = " " * (LABEL_WIDTH + 2)


def rows_in(session: Session, given: list[str] | None, file: Path | None) -> list[Wish]:
    from tracker.files.text_file import read_text

    if given and file:
        raise Refusal("give the text or --file, and not both.")
    text = read_text(file, LARGEST_CHAT_FILE) if file else "\n".join(given or ())
    return wishes.read_chat(session.opened, text)


def said(wish: Wish) -> str:
    return f"{wish.speaker}: {wish.words}" if wish.speaker else wish.words


def described(campaign: Campaign, outcome: "TriedWish", prospects: str = "") -> list[str]:
    """Lines that show a row's words, how they were read, and any question or warning."""
    row = outcome.wish
    if row.is_wish:
        label = "Ready" if outcome.is_ready else "Question"
        warnings = (f"Warning: {each}" for each in wishes_text.warnings(campaign, outcome))
        notes = [wishes_text.line(outcome), row.question_text, prospects, *warnings]
    else:
        label = LABELS.get(row.kind, row.kind.capitalize())
        notes = [f"By: {row.note}" if row.kind is WishKind.WITHDRAWN else row.note]
    return [f"{label:<{LABEL_WIDTH}}{said(row)}", *(INDENT + note for note in notes if note)]


def explained(row: Wish) -> list[str]:
    return [INDENT + line for line in table(wishes_text.explanation(row))]


@command(
    commands,
    "read --file chat.txt",
    'read --explain "Pat: gonna fix the pump, 4 hrs"',
    changes=False,
)
def read(
    session: Session,
    given: Lines = None,
    file: ChatFile = None,
    every: Annotated[
        bool, flag("--all", "With --json, list the rows that are no wish too.")
    ] = False,
    explain: Annotated[bool, flag("--explain", "Show what each word was taken for.")] = False,
) -> None:
    """Show how chat is read, and change nothing. A ~ marks an assumed value."""
    preview = wishes.preview(session.opened, rows_in(session, given, file))
    campaign = preview.game.campaign
    if session.as_json:
        listed = [each for each in preview.outcomes if every or each.wish.is_wish]
        rows = [wishes_json.row_json(campaign, each) for each in listed]
        for row, outcome in zip(rows, listed if explain else (), strict=False):
            row["taken_for"] = wishes_text.explanation(outcome.wish)
        session.show(rows, [])
        return
    lines = []
    for outcome, prospects in zip(preview.outcomes, preview.prospects(), strict=True):
        lines += described(campaign, outcome, prospects)
        lines += explained(outcome.wish) if explain else []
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
    found = rows_in(session, given, file)
    outcomes = wishes.preview(session.opened, found).outcomes
    ready_wishes = [wish for wish, each in zip(found, outcomes, strict=True) if each.is_ready]
    # With no wish ready, all are kept, so that the refusal lists their questions.
    report = wishes.settle(session.opened, ready_wishes if ready and ready_wishes else found)
    campaign = report.view.campaign
    game, left = GameState(campaign), [each for each in outcomes if not each.is_ready]
    lines = []
    all_prospects = wishes.Preview(game, report.value).prospects()
    for outcome, prospects in zip(report.value, all_prospects, strict=True):
        lines += carried_out(campaign, outcome, prospects)
    for outcome in left:
        lines += described(campaign, outcome)
    added = [each.job for each in report.value if each.job and each.wish.adds_a_job]
    session.report(
        report,
        lines,
        jobs=[campaign_json.job_json(game, job) for job in added],
        questions=[wishes_json.row_json(campaign, each) for each in left if each.question],
        small_talk=[said(each.wish) for each in left if each.wish.kind is WishKind.TALK],
        left=[wishes_json.row_json(campaign, each) for each in left],
    )


def carried_out(campaign: Campaign, outcome: "TriedWish", prospects: str) -> list[str]:
    job, wish = outcome.job, outcome.wish
    if not (job and job.is_open and wish.adds_a_job):
        return [wishes_text.line(outcome)]
    lines = [f"Added {job.label}: {jobs.heading(campaign, job)} · {jobs.time_sum(campaign, job)}"]
    lines.append(f"  {prospects}")
    lines += [f"  Cancelled {each.label}, which it replaces." for each in outcome.replaced]
    if wish.assumed:
        values = (f"{key}={wish.values[key]}" for key in wish.assumed if key in wish.values)
        lines.append(f"  Assumed: {', '.join(values)}")
    return lines + [f"  Warning: {each}" for each in wishes_text.warnings(campaign, outcome)]
