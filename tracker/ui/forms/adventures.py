"""Setting out on an adventure, and going on to its end."""

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine.english import listed
from tracker.engine.errors import Refusal, refusals_at
from tracker.engine.model import Campaign, Character
from tracker.engine.values.comma_lists import join
from tracker.engine.values.fields import FLAG
from tracker.ui.dialogs.entries import rows_of
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.forms import clock
from tracker.ui.host import Host

LENGTHS = {"1d": "a day", "3d": "three days", "1w": "a week", "2w": "two weeks"}
MOST_NAMED = 8


def adventure(app: Host) -> None:
    campaign = app.campaign
    if under_way := campaign.adventure_under_way():
        ongoing = clock.OngoingAdvance(campaign.clock, under_way.end)
        if clock.awaits_decision(campaign):
            clock.decide(app, ongoing)
        else:
            clock.resume(app, ongoing)
    elif clock.awaits_decision(campaign):
        clock.decide(app)
    else:
        app.open(adventure_form(app))


def end_of(campaign: Campaign, typed: str) -> int:
    with refusals_at("long"):
        if (until := edits.typed_destination(campaign, typed)) is None:
            raise Refusal("an adventure needs a set end. Give a duration or a moment.")
    return until


def names_in_brief(names: list[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED:,} more"]
    return listed(names, "and") if names else "nobody"


def staying(campaign: Campaign, character: Character) -> str:
    if character.is_away(campaign.clock):
        return f"{character.name} ({character.away_for or 'away'})"
    return character.name


def adventure_form(app: Host) -> Form:
    campaign = app.campaign
    length = FormField("long", "A duration such as 3d, or the moment of its end.", label="How long")
    who = FormField(
        "who",
        "They do no work meanwhile. Clear a row to leave someone behind.",
        {each.name: each.player for each in campaign.crew()},
        label="Who goes",
        rows=True,
        refers_to="character",
    )
    name = FormField("name", "What it is called, if anything. Players may read this.")
    auto = clock.dont_stop()

    def going(values: Values) -> list[int]:
        names = [each for (each,) in rows_of(who, values["who"]) if each]
        if not names:
            raise Refusal("nobody goes. Name at least one character.", "who")
        return list(dict.fromkeys(app.campaign.character(each, "who").id for each in names))

    def save(run: ActionRunner, values: Values) -> Report[edits.Advance] | list[str]:
        now = app.campaign
        until = end_of(now, values["long"])
        ids = going(values)
        if run.dry_run:
            others = [staying(now, each) for each in now.crew() if each.id not in ids]
            return [
                f"Until {now.context.moment(until, full=True)}",
                f"Going: {names_in_brief([now.name_of(id) for id in ids])}",
                f"Staying: {names_in_brief(others)}",
            ]
        return edits.adventure(
            run.opened,
            lambda locked: end_of(locked, values["long"]),
            ids,
            values["name"],
            auto=auto.read(values, FLAG, now.context),
        )

    return Form(
        f"Adventure from {campaign.context.moment(campaign.clock, full=True)}",
        [length.offer(LENGTHS, closed=False), name, who, auto],
        save,
        {"long": "1d", "who": join([each.name for each in campaign.adventurers()], who.options)},
        preview=lambda lines: lines,
        watch=lambda now: now.clock,
        then=lambda report: clock.started(app, report),
        verb="Set out",
    )
