"""Finding, creating, importing and exporting campaigns."""

from pathlib import Path
from typing import Any

from tracker.actions.opened import OpenCampaign, Report, View, current_account, find, game_of
from tracker.actions.requests import take_in_before_copy
from tracker.engine.document.reading import read_with_requests
from tracker.engine.document.writing import write_document
from tracker.engine.edits.campaign import add_file
from tracker.engine.english import printable
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.values import fields
from tracker.engine.values.clock import Context
from tracker.engine.values.names import LONGEST_NAME, match, pick
from tracker.files import atomic, campaign_file, csv_import, spreadsheet
from tracker.files.csv_import import Added
from tracker.migrations.upgrade import upgrade_document
from tracker.store import folders, history, queries, requests
from tracker.store.folders import campaigns, saves_folder
from tracker.store.records import UnitOfWork, load_whole

__all__ = [
    "SHEETS",
    "TABLES",
    "Added",
    "campaigns",
    "create",
    "examples",
    "export",
    "export_to",
    "find",
    "import_file",
    "import_more",
    "is_sheet",
    "open_example",
    "saves_folder",
    "sheet",
    "sheet_to",
]

examples = campaign_file.examples
TABLES = tuple(csv_import.TABLES)
SHEETS = ("log", "ledger", *spreadsheet.OF_RECORDS)


def create(
    saves: Path, document: dict[str, Any], name: str = "", fallback: str = "Campaign"
) -> OpenCampaign:
    """A new campaign, kept under `name`, else under its own. Nothing is made unless all is sound."""
    game, open_requests = read_with_requests(upgrade_document(document))
    campaign = game.campaign
    with refusals_at("name"):
        name = fields.NAME.read(name or campaign.name or fallback, Context())
    campaign.name = campaign.name or name
    with (
        folders.creating(saves, name) as database,
        database.transaction(write=True, create=True) as db,
    ):
        history.put(db, UnitOfWork(db, campaign).changes(game.events))
        # The answered ones are stored too, so that their numbers don't come again.
        answered = [event.request for event in game.events if event.request]
        requests.add(db, answered + open_requests)
        history.note(db, f"Created {name}", current_account())
    return OpenCampaign(saves / folders.folder_name(name))


def import_file(saves: Path, path: Path, name: str = "") -> OpenCampaign:
    if is_sheet(path):
        raise Refusal(
            "a spreadsheet adds to a campaign. Make one with `tracker new NAME` if need be, "
            "then run `tracker import FILE.csv --add`.",
            str(path),
        )
    return create(saves, campaign_file.load(path), name, path.stem[:LONGEST_NAME])


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in csv_import.ENDINGS


def import_more(
    opened: OpenCampaign, path: Path, table: str = "", *, dry_run: bool = False
) -> Report[Added]:
    """Add a file's characters, items, stock and jobs, as one step. With a `table`, it is a sheet."""
    content = csv_import.load(path) if table or is_sheet(path) else campaign_file.load(path)
    source = printable(path.name)
    with opened.transaction() if dry_run else opened.writing() as db:
        game = game_of(unit := UnitOfWork(db))
        if isinstance(content, str):
            added = csv_import.add_sheet(game, content, source, table)
        else:
            added = Added(add_file(game, content, source))
        if not added.counts:
            raise Refusal("it holds no characters, items, stock or jobs.", str(path))
        summary = f"Imported {added.what} from {source}"
        if dry_run:
            return Report(summary, View(game.campaign, 0), added, game.events)
        return opened.save(unit, game, summary, added)


def open_example(saves: Path, example: str = "kestrel") -> OpenCampaign:
    """An example campaign, created if it isn't there yet."""
    document = campaign_file.load(examples()[pick("example", example, examples())])
    existing = match(document["campaign"]["name"], campaigns(saves))
    return OpenCampaign(saves / existing) if existing else create(saves, document)


def export(opened: OpenCampaign) -> str:
    take_in_before_copy(opened)
    with opened.transaction() as db:
        campaign = load_whole(db)
        log = queries.events(db, queries.LogFilter())
        open_requests = requests.unanswered(db)
    return campaign_file.dump(write_document(campaign, log, open_requests))


def export_to(opened: OpenCampaign, path: Path) -> None:
    atomic.write(path, export(opened))


def sheet(opened: OpenCampaign, what: str) -> str:
    """One of `SHEETS`, as CSV."""
    what = pick("sheet", what, SHEETS)
    with opened.transaction() as db:
        campaign = UnitOfWork(db).campaign
        if what in spreadsheet.OF_RECORDS:
            return spreadsheet.OF_RECORDS[what](campaign)
        events = queries.events(db, queries.LogFilter(ledger=what == "ledger"))
    return spreadsheet.log(events, campaign.context, ledger=what == "ledger")


def sheet_to(opened: OpenCampaign, what: str, path: Path) -> None:
    atomic.write(path, spreadsheet.BYTE_ORDER_MARK + sheet(opened, what))
