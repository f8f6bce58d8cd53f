"""Finding, creating, importing and exporting campaigns."""

from pathlib import Path
from typing import Any

from tracker.actions.desk import Desk, current_account
from tracker.engine import fields
from tracker.engine.clock import Units
from tracker.engine.document import read_document, write_document
from tracker.engine.errors import Problems
from tracker.engine.names import match, pick
from tracker.files import atomic, campaign_file
from tracker.store import folders, history, queries
from tracker.store.folders import campaigns, saves_folder
from tracker.store.records import Loaded

__all__ = [
    "campaigns",
    "create",
    "examples",
    "export",
    "export_to",
    "import_file",
    "open_campaign",
    "open_example",
    "saves_folder",
]

examples = campaign_file.examples


def open_campaign(saves: Path, wanted: str | None) -> Desk:
    return Desk(folders.locate(saves, wanted))


def create(
    saves: Path, document: dict[str, Any], name: str = "", fallback: str = "Campaign"
) -> Desk:
    """A new campaign, kept under `name`, else under its own. Nothing is made unless all is sound."""
    play = read_document(document)
    campaign = play.campaign
    with (problems := Problems()).at("name"):
        name = fields.NAME.read(name or campaign.name or fallback, Units())
    problems.refuse_any()
    campaign.name = campaign.name or name
    with (
        folders.creating(saves, name) as database,
        database.transaction(write=True, create=True) as db,
    ):
        history.put(db, Loaded(db, campaign).changes(play.events))
        history.note(db, f"Created {name}", current_account())
    return Desk(saves / folders.folder_name(name))


def import_file(saves: Path, path: Path, name: str = "") -> Desk:
    return create(saves, campaign_file.load(path), name, path.stem[: fields.LONGEST_NAME])


def open_example(saves: Path, example: str = "kestrel") -> Desk:
    """An example campaign, created if it isn't there yet."""
    document = campaign_file.load(examples()[pick("example", example, examples())])
    existing = match(document["campaign"]["name"], campaigns(saves))
    return Desk(saves / existing) if existing else create(saves, document)


def export(desk: Desk) -> str:
    with desk.database.transaction() as db:
        loaded = Loaded(db)
        loaded.load_jobs()
        log = queries.events(db, queries.LogFilter())
    return campaign_file.dump(write_document(loaded.campaign, log))


def export_to(desk: Desk, path: Path) -> None:
    atomic.write(path, export(desk))
