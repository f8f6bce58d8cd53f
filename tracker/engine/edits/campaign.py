"""The campaign itself: settings, house rules and imports."""

from collections import Counter

from tracker.engine.document.reading import FileReader
from tracker.engine.document.sections import RECORDS, SECTIONS, Tables, sections_of
from tracker.engine.edits import edit
from tracker.engine.edits.characters import log_new_character
from tracker.engine.edits.items import log_new_item
from tracker.engine.edits.jobs import log_new_job
from tracker.engine.edits.stock import log_new_stock
from tracker.engine.errors import Problems, Refusal, refusals_at, unknown
from tracker.engine.game import GameState
from tracker.engine.model import Character, Item
from tracker.engine.model.events import About, EventKind, differences
from tracker.engine.rules import house_rules
from tracker.engine.rules.schema import defaults, tidy_house_rules
from tracker.engine.values import fields
from tracker.engine.values.fields import Change, Values
from tracker.engine.values.names import LONGEST_NAME
from tracker.engine.values.reasons import Why, because


@edit
def edit_campaign(game: GameState, values: Values) -> None:
    campaign, before = game.campaign, fields.clone(game.campaign)
    vars(campaign).update(vars(fields.revised(campaign, values, campaign.context)))
    if not campaign.name:
        raise Refusal("it is blank. Give the campaign a name.", "name")
    campaign.build_rules()
    if changes := differences(before, campaign, campaign.context):
        game.log(EventKind.EDITED, About.CAMPAIGN, changes=changes, by_gm=True)


@edit
def set_rule(game: GameState, key: str, value: str) -> None:
    """Set a house rule. A blank value goes back to the default."""
    campaign, path = game.campaign, house_rules.path_of(key)
    before = house_rules.in_force(campaign.house_rules, path)
    wanted = house_rules.from_text(value) if value.strip() else None
    if wanted is None and before is None:
        raise unknown(
            "rule", key, (row.key for row in house_rules.rows(campaign.house_rules)), "key"
        )
    if before is None:
        house_rules.refuse_dotted_name(campaign.house_rules, path, wanted)
    with refusals_at("rules"):
        tidied = tidy_house_rules(house_rules.with_rule(campaign.house_rules, path, wanted))
        campaign.house_rules = house_rules.differing(tidied, defaults())
        campaign.build_rules()
    after = house_rules.in_force(campaign.house_rules, path)
    if before != after:
        change = Change(".".join(path), house_rules.as_text(before), house_rules.as_text(after))
        game.log(EventKind.RULE, About.CAMPAIGN, changes=(change,), by_gm=True)


@edit
def add_file(game: GameState, document: Tables, source: str) -> dict[str, int]:
    """Add a file's characters, items, stock and jobs. Gives how many of each."""
    problems = Problems()
    tables = sections_of(document, problems)
    for name in tables:
        if name in SECTIONS and name not in ("format", *RECORDS):
            problems.add(
                "only characters, items, stock and jobs can be added. Take this table out.", name
            )
    records, jobs = FileReader(game, tables, problems, adding=True).read_records()
    reason = because(Why.IMPORTED, source[:LONGEST_NAME])
    for record in records:
        if isinstance(record, Character):
            log_new_character(game, record, reason)
        elif isinstance(record, Item):
            log_new_item(game, record, reason)
        else:
            log_new_stock(game, record, reason)
    for job in jobs:
        log_new_job(game, job, reason)
    kinds = (type(each).__name__.lower() for each in (*records, *jobs))
    return Counter("stock line" if kind == "stock" else kind for kind in kinds)
