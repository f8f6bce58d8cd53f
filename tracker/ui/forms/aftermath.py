"""The form after an adventure: its damage, wounds, loot, used stock and raises, as one step."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from tracker.actions import edits
from tracker.actions.opened import OpenCampaign, Report
from tracker.actions.subjects import GuardedCampaign, Subject
from tracker.engine.english import credits_text, listed, quote
from tracker.engine.errors import Problems, Refusal
from tracker.engine.model import Campaign, Character
from tracker.engine.model.events import Event, EventKind
from tracker.engine.values.fields import FLAG
from tracker.engine.values.goods import PARTY
from tracker.engine.values.names import spoken
from tracker.text import events as wording
from tracker.ui.dialogs.entries import rows_of
from tracker.ui.dialogs.fields import (
    ActionRunner,
    FormField,
    Values,
    count_cell,
    yes_or_no,
)
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.references import record_named
from tracker.ui.forms.giving import among_field
from tracker.ui.host import Host
from tracker.ui.widgets import styles
from tracker.ui.widgets.lines import Line

TITLE = "After an adventure"
NOTHING_ENTERED = f"Enter or esc skips this. Find has it for later, as “{TITLE}”."
PARTS = {
    "damage": "damage",
    "wounds": "wounds",
    "credits": "loot",
    "stock": "loot",
    "used": "used stock",
    "raises": "raises",
}
"""What the confirmation calls each field that was filled in."""
HP_HELP = "The HP that it has now, or the damage as a negative number: -15."
AWAY_HELP = "They do nothing until then: 2w, or day 5 08:00."


def entered(field: FormField, values: Values) -> list[tuple[str, str]]:
    """The name and the value in each row of a table that is not blank."""
    return [(name, value) for name, value in rows_of(field, values.get(field.name, "")) if name]


def damage_field(campaign: Campaign) -> FormField:
    return FormField(
        "damage",
        "hu -15, pu -4 damages the hull and the pump: two letters will do. "
        "With no minus, it is the HP left.",
        {each.name: f"{each.hp}/{each.max_hp}" for each in campaign.items.values()},
        label="HP or -damage",
        rows=True,
        second=lambda _: FormField("hp", HP_HELP),
        refers_to="item",
    )


def wounds_field(campaign: Campaign) -> FormField:
    return FormField(
        "wounds",
        "ma 2w lays Mara up for two weeks.",
        dict.fromkeys((each.name for each in campaign.crew()), ""),
        rows=True,
        second=lambda _: FormField("away", AWAY_HELP),
        refers_to="character",
    )


def cause_field(character: Character) -> FormField:
    about = f"Why {character.name} is away, such as burns. Players may read this."
    return FormField(f"why {character.id}", about, label=f"Why: {character.name}")


def loot_field(campaign: Campaign) -> FormField:
    return FormField(
        "stock",
        "What was found, such as 4 parts, 1 fuse. A new name is added to the stock.",
        {each.name: f"{each.count:,}" for each in campaign.stock.values()},
        closed=False,
        label="Loot: stock",
        rows=True,
        second=count_cell("1"),
        refers_to="stock",
    )


def used_field(campaign: Campaign) -> FormField:
    return FormField(
        "used",
        "2 me, 9 ra uses up 2 medkits and 9 rations.",
        {each.name: f"{each.count:,}" for each in campaign.stock.values()},
        label="Stock used",
        rows=True,
        second=count_cell("1"),
        refers_to="stock",
    )


def ship_share_field() -> FormField:
    about = "The party's purse keeps this before the split: 200, or 25%."
    return FormField("ship_share", about, hint="0", label="Ship's share")


def split_field() -> FormField:
    about = "Give equal shares of the loot's credits. The party keeps any remainder."
    return yes_or_no("split", about, label="Split credits")


def sharers_field(campaign: Campaign) -> FormField:
    field = among_field(campaign, "Blank is all who went or were away. ↓ adds another.")
    field.hint = ", ".join(each.name for each in edits.sharers(campaign))
    return field


def read_sharers(campaign: Campaign, values: Values) -> list[int]:
    """The ids of the characters who share the loot's credits. Empty if the party keeps them."""
    if not split_field().read(values, FLAG, campaign.context):
        return []
    names = [name for name, *_ in rows_of(sharers_field(campaign), values.get("among", "")) if name]
    people = [campaign.character(name, "among") for name in names] or edits.sharers(campaign)
    if not people:
        raise Refusal("name those who get a share.", "among")
    return list(dict.fromkeys(each.id for each in people))


class AftermathForm(Form):
    """The form for an adventure's damage, wounds, loot, used stock and raises.

    Each is a table with a row for each change, so the form stays short in a large campaign.
    """

    FIELDS_SHARE = 0.63

    def __init__(self, app: Host) -> None:
        campaign = app.campaign
        self.opening_view = app.view
        self.gm_app = app
        """The app, kept because the preview's thread can't look it up through `self.host`."""
        self.skills = {
            f"{each.name} {spoken(skill)}": (each, skill)
            for each in campaign.crew()
            for skill in each.skills
        }
        self.raises = FormField(
            "raises",
            "Whose skill, then the points.",
            {text: who.skills[skill].score_text for text, (who, skill) in self.skills.items()},
            rows=True,
            second=lambda _: FormField("points", "Added to the skill for free.", hint="1"),
        )
        name = campaign.adventure.name if campaign.adventure else ""
        super().__init__(
            f"{TITLE}: {name}" if name else TITLE,
            self.current_fields,
            self.enter,
            preview=preview_lines,
            preview_rows=4,
            then=self.confirm,
        )

    def current_fields(self, values: Values) -> Iterator[FormField]:
        campaign = self.campaign
        wounds = wounds_field(campaign)
        yield from (damage_field(campaign), wounds)
        for name, _ in entered(wounds, values):
            character = record_named(campaign, "character", name)
            if isinstance(character, Character):
                yield cause_field(character)
        yield FormField("credits", "Added to the purse.", label="Loot: credits")
        is_split = bool(values.get("credits")) and values.get("split") == "yes"
        if values.get("credits"):
            yield split_field()
        if is_split:
            yield ship_share_field()
        yield from (loot_field(campaign), used_field(campaign), self.raises)
        if is_split:
            yield sharers_field(campaign)

    def confirm(self, report: Report[None] | None) -> None:
        if report:
            filled = (what for name, what in PARTS.items() if self.state.values.get(name))
            self.gm_app.say(f"Saved the adventure's {listed(dict.fromkeys(filled), 'and')}.")

    def guarded(self) -> OpenCampaign:
        """The open campaign, which also refuses to save if a character with a raise has gone.

        A raise names its character inside a longer text, which `Form.guarded` can't read.
        """
        texts = (text for text, _ in entered(self.raises, self.state.values) if text in self.skills)
        raised = [Subject.seen(self.opening_view, self.skills[t][0], "raises") for t in texts]
        guarded = super().guarded()
        assert isinstance(guarded, GuardedCampaign)
        return GuardedCampaign(self.host.opened, (*guarded.subjects, *raised))

    def enter(self, run: ActionRunner, values: Values) -> Report[None] | None:
        """Save the aftermath as one undo step. An empty form saves nothing, and gives None."""
        if not any(text.strip() for text in values.values()):
            return None
        aftermath, places = self.read(values)
        try:
            return run(edits.enter_aftermath, aftermath)
        except Refusal as refusal:
            if not any(each.place and each.place[0] in places for each in refusal.problems):
                raise
            problems = Problems()
            for each in refusal.problems:
                problems.add(each.cause, *places.get("".join(each.place[:1]), each.place))
            raise Refusal(problems) from None

    def read(self, values: Values) -> tuple[edits.Aftermath, dict[str, tuple[str, str]]]:
        """The typed aftermath, and the field and row to mark for each place that a refusal names."""
        campaign = self.gm_app.campaign
        problems = Problems()
        places: dict[str, tuple[str, str]] = {}
        hit_points = {}
        wounds = {}
        raises = {}

        def note(place: str, field: str, name: str) -> None:
            if place in places:
                raise Refusal(f"{name} is given twice. Keep one.")
            places[place] = field, name

        for name, typed in entered(damage_field(campaign), values):
            with problems.at("damage"):
                item = campaign.item(name)
                note(f"hp {item.id}", "damage", item.name)
                if not typed:
                    raise Refusal(f"{item.name} has no number. Give its HP, or damage such as -15.")
                hit_points[item.id] = typed
        for name, typed in entered(wounds_field(campaign), values):
            with problems.at("wounds"):
                character = campaign.character(name)
                note(f"wound {character.id}", "wounds", character.name)
                if not typed:
                    raise Refusal(f"{character.name} has no time. Give one, such as 2w.")
                wounds[character.id] = typed, values.get(cause_field(character).name, "")
        for text, typed in entered(self.raises, values):
            with problems.at("raises"):
                if text not in self.skills:
                    raise Refusal(f"{quote(text)} is nobody's skill. Choose one from the list.")
                character, skill = self.skills[text]
                note(f"raise {character.id} {skill}", "raises", text)
                raises[character.id, skill] = typed or "1"
        problems.refuse_any()
        aftermath = edits.Aftermath(
            hit_points,
            wounds,
            credits=values.get("credits", ""),
            stock=values.get("stock", ""),
            raises=raises,
            split_among=read_sharers(campaign, values),
            ship_share=values.get("ship_share", ""),
            used=values.get("used", ""),
        )
        return aftermath, places


def preview_lines(report: Report[Any] | None) -> list[Line]:
    if report is None:
        return [Text(NOTHING_ENTERED, styles.QUIET)]
    others = [wording.line(each) for each in report.events if each.kind is not EventKind.GAVE]
    return [*split_lines(report.events), *others] or ["Nothing would change."]


def split_lines(events: Sequence[Event]) -> list[Line]:
    """One line for the whole split, of which the log has two lines for each share."""
    shares = [each for each in events if each.kind is EventKind.GAVE and each.purse != PARTY]
    if not shares:
        return []
    kept = sum(each.credits for each in events if each.purse == PARTY)
    names = listed([each.purse_name for each in shares], "and")
    to_whom = f"each to {names}" if len(shares) > 1 else f"to {names}"
    text = f"The party keeps {credits_text(kept)}, and pays {credits_text(shares[0].credits)} {to_whom}."
    return [Text(text, styles.STRONG)]


def enter_aftermath(app: Host) -> None:
    app.open(AftermathForm(app))
