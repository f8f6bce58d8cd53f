"""Finding, creating, importing and exporting campaigns."""

from pathlib import Path
from typing import Any

from tracker.actions.opened import OpenCampaign, Report, current_account, game_of
from tracker.engine import fields
from tracker.engine.clock import Context
from tracker.engine.document import read_document, write_document
from tracker.engine.edits.campaign import add_file
from tracker.engine.errors import Refusal, counted, listed, printable, refusals_at
from tracker.engine.names import LONGEST_NAME, match, pick
from tracker.files import atomic, campaign_file, spreadsheet
from tracker.migrations.upgrade import upgrade_document
from tracker.store import folders, history, queries
from tracker.store.folders import campaigns, saves_folder
from tracker.store.records import UnitOfWork, load_whole

__all__ = [
    "SHEETS",
    "campaigns",
    "create",
    "examples",
    "export",
    "export_to",
    "find",
    "import_file",
    "import_more",
    "open_example",
    "saves_folder",
    "sheet",
    "sheet_to",
]

examples = campaign_file.examples
SHEETS = ("log", "ledger", *spreadsheet.OF_RECORDS)


def find(saves: Path, wanted: str | None) -> OpenCampaign:
    return OpenCampaign(folders.locate(saves, wanted))


def create(
    saves: Path, document: dict[str, Any], name: str = "", fallback: str = "Campaign"
) -> OpenCampaign:
    """A new campaign, kept under `name`, else under its own. Nothing is made unless all is sound."""
    game = read_document(upgrade_document(document))
    campaign = game.campaign
    with refusals_at("name"):
        name = fields.NAME.read(name or campaign.name or fallback, Context())
    campaign.name = campaign.name or name
    with (
        folders.creating(saves, name) as database,
        database.transaction(write=True, create=True) as db,
    ):
        history.put(db, UnitOfWork(db, campaign).changes(game.events))
        history.note(db, f"Created {name}", current_account())
    return OpenCampaign(saves / folders.folder_name(name))


def import_file(saves: Path, path: Path, name: str = "") -> OpenCampaign:
    return create(saves, campaign_file.load(path), name, path.stem[:LONGEST_NAME])


def import_more(opened: OpenCampaign, path: Path) -> Report[dict[str, int]]:
    """Add a file's characters, items and jobs, as one step."""
    document, source = campaign_file.load(path), printable(path.name)
    with opened.writing() as db:
        game = game_of(unit := UnitOfWork(db))
        counts = add_file(game, document, source)
        added = [counted(n, what) for what, n in counts.items()]
        if not added:
            raise Refusal("it holds no characters, items, stock or jobs.", str(path))
        return opened.save(unit, game, f"Imported {listed(added, 'and')} from {source}", counts)


def open_example(saves: Path, example: str = "kestrel") -> OpenCampaign:
    """An example campaign, created if it isn't there yet."""
    document = campaign_file.load(examples()[pick("example", example, examples())])
    existing = match(document["campaign"]["name"], campaigns(saves))
    return OpenCampaign(saves / existing) if existing else create(saves, document)


def export(opened: OpenCampaign) -> str:
    with opened.transaction() as db:
        campaign = load_whole(db)
        log = queries.events(db, queries.LogFilter())
    return campaign_file.dump(write_document(campaign, log))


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
