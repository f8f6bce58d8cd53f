"""The campaign itself: its settings and house rules."""

from tracker.engine.edits import edit
from tracker.engine.errors import Refusal, refusals_at, unknown
from tracker.engine.game import GameState
from tracker.engine.model.events import About, EventKind, differences
from tracker.engine.rules import house_rules
from tracker.engine.rules.building import defaults, tidy_house_rules
from tracker.engine.values import fields
from tracker.engine.values.fields import Change, Values


@edit
def edit_campaign(game: GameState, values: Values) -> None:
    campaign = game.campaign
    before = fields.clone(game.campaign)
    vars(campaign).update(vars(fields.revised(campaign, values, campaign.context)))
    if not campaign.name:
        raise Refusal("it is blank. Give the campaign a name.", "name")
    campaign.build_rules()
    if changes := differences(before, campaign, campaign.context):
        game.log(EventKind.EDITED, About.CAMPAIGN, changes=changes, by_gm=True)


@edit
def set_rule(game: GameState, key: str, value: str) -> None:
    """Set a house rule. A blank value goes back to the default."""
    campaign = game.campaign
    path = house_rules.path_of(key)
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
