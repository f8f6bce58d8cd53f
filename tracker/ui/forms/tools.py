"""The tools that the crew shares."""

from typing import TYPE_CHECKING

from tracker.actions import edits
from tracker.actions.opened import Report
from tracker.engine import fields
from tracker.engine.model import Campaign
from tracker.engine.names import match
from tracker.ui.dialogs.doer import Doer
from tracker.ui.dialogs.entries import Entry, Values
from tracker.ui.dialogs.form import Form

if TYPE_CHECKING:
    from tracker.ui.app import TrackerApp


def other_tools(campaign: Campaign, name: str) -> dict[str, int]:
    return {each: count for each, count in campaign.tools.items() if each != name}


def edit_tool(app: "TrackerApp", name: str = "") -> None:
    tools, units = app.campaign.tools, app.campaign.units
    named = [each for job in app.campaign.open_jobs() for each in job.tools or ()]
    tool = Entry("tool", "A job that names it holds one while it runs.")
    tool.offer([each for each in named if each not in tools], closed=False)
    count = Entry("count", "How many the crew has.")

    def save(do: Doer, values: Values) -> Report[None]:
        new, changed = tool.read(values, fields.NAME, units), other_tools(app.campaign, name)
        changed[match(new, changed) or new] = count.read(values, fields.COUNT, units)
        return do(edits.edit_campaign, {"tools": changed})

    values, start = {"tool": name, "count": str(tools.get(name, 1))}, "count" if name else ""
    app.open(
        Form("Shared tool", [tool, count], save, values, watch=lambda now: now.tools, start=start)
    )


def remove_tool(app: "TrackerApp", name: str) -> None:
    opened, others = app.as_seen(), other_tools(app.campaign, name)
    app.attempt(lambda: edits.edit_campaign(opened, {"tools": others}))
