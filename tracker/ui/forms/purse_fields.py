"""The field that names a purse, and how a preview shows purses changing."""

from tracker.engine.english import credits_text
from tracker.engine.model import Campaign
from tracker.engine.model.common import PARTY_NAME
from tracker.engine.values.goods import PARTY
from tracker.text.purse import purse_title
from tracker.ui.dialogs.fields import FormField


def offer_purses(field: FormField, campaign: Campaign, hint: str = PARTY_NAME) -> FormField:
    """Give the field every purse as an option: the party's first, and retired characters' last."""
    people = sorted(campaign.characters.values(), key=lambda each: each.retired)
    purses = (PARTY, *(each.id for each in people))
    field.hint = hint
    field.refers_to = "purse"
    return field.offer(
        {campaign.purse_name(id): credits_text(campaign.holder_of(id).credits) for id in purses}
    )


def purse_field(campaign: Campaign, help: str, name: str = "purse") -> FormField:
    return offer_purses(FormField(name, help), campaign)


def purse_changes(before: Campaign, after: Campaign) -> dict[str, int]:
    """The change in each purse that differs, keyed by a text such as `Ada's purse 50 → 80 cr`."""
    changes = {}
    for id in (PARTY, *after.characters):
        old, new = before.holder_of(id).credits, after.holder_of(id).credits
        if old != new:
            changes[f"{purse_title(after, id)} {old:,} → {credits_text(new)}"] = new - old
    return changes
