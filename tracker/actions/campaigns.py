"""Finding, creating, importing and exporting campaigns."""

from pathlib import Path
from typing import Any

from tracker.actions.opened import OpenCampaign, current_account, find
from tracker.actions.requests import take_in_before_copy
from tracker.engine.document.reading import read_with_requests
from tracker.engine.document.writing import write_document
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.values import fields
from tracker.engine.values.names import LONGEST_NAME, match, pick
from tracker.files import atomic, campaign_file, spreadsheet
from tracker.migrations.upgrade import upgrade_document
from tracker.store import folders, history, queries, requests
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
    "open_example",
    "saves_folder",
    "sheet",
    "sheet_to",
]

examples = campaign_file.examples
SHEETS = ("log", "ledger", *spreadsheet.OF_RECORDS)


def create(
    saves: Path, document: dict[str, Any], name: str = "", fallback: str = "Campaign"
) -> OpenCampaign:
    """Create and open a campaign from a campaign file's tables. Any problem refuses the whole file.

    The campaign is kept under `name`, or else the file's own name for it, or else `fallback`.
    """
    game, open_requests = read_with_requests(upgrade_document(document))
    campaign = game.campaign
    with refusals_at("name"):
        name = fields.NAME.read(name or campaign.name or fallback)
    campaign.name = campaign.name or name
    with (
        folders.creating(saves, name) as database,
        database.transaction(write=True, create=True) as db,
    ):
        history.put(db, UnitOfWork(db, campaign).changes(game.events))
        # Answered requests are stored too, so that their numbers aren't used again.
        answered = [event.request for event in game.events if event.request]
        requests.add(db, answered + open_requests)
        history.note(db, f"Created {name}", current_account())
    return OpenCampaign(saves / folders.folder_name(name))


def import_file(saves: Path, path: Path, name: str = "") -> OpenCampaign:
    from tracker.actions import imports

    given = imports.load(path)
    if not isinstance(given, imports.CampaignFile):
        raise Refusal(
            "a sheet adds to a campaign. Make one with `tracker new NAME` if need be, "
            "then run `tracker import FILE --add`.",
            str(path),
        )
    return create(saves, given.tables, name, path.stem[:LONGEST_NAME])


def open_example(saves: Path, example: str = "kestrel") -> OpenCampaign:
    """Open an example campaign, first creating it if it isn't among the saves."""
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
    """The campaign's log, ledger, characters, stock or schedule as CSV. `what` says which."""
    what = pick("sheet", what, SHEETS)
    with opened.transaction() as db:
        campaign = UnitOfWork(db).campaign
        if what in spreadsheet.OF_RECORDS:
            return spreadsheet.OF_RECORDS[what](campaign)
        events = queries.events(db, queries.LogFilter(ledger=what == "ledger"))
    return spreadsheet.log(events, campaign.context, ledger=what == "ledger")


def sheet_to(opened: OpenCampaign, what: str, path: Path) -> None:
    atomic.write(path, spreadsheet.BYTE_ORDER_MARK + sheet(opened, what))
