"""The modules that commands use, imported only on first use so that `--help` is quick."""

from typing import TYPE_CHECKING

from tracker.lazy import LazyModule

if TYPE_CHECKING:
    from tracker.actions import (
        backups,
        calendars,
        campaigns,
        edits,
        history,
        players,
        posting,
        recaps,
        requests,
        sharing,
        wishes,
    )
    from tracker.engine import present
    from tracker.engine.forecasting import projection, supply
    from tracker.text import (
        as_json,
        attention,
        digest,
        events,
        jobs,
        records,
        stock,
        timeline,
        wishes_json,
    )
    from tracker.text import schedule as schedule_text
    from tracker.text import wishes as wishes_text
else:
    backups = LazyModule("tracker.actions.backups")
    calendars = LazyModule("tracker.actions.calendars")
    campaigns = LazyModule("tracker.actions.campaigns")
    edits = LazyModule("tracker.actions.edits")
    history = LazyModule("tracker.actions.history")
    players = LazyModule("tracker.actions.players")
    posting = LazyModule("tracker.actions.posting")
    recaps = LazyModule("tracker.actions.recaps")
    requests = LazyModule("tracker.actions.requests")
    sharing = LazyModule("tracker.actions.sharing")
    wishes = LazyModule("tracker.actions.wishes")
    wishes_json = LazyModule("tracker.text.wishes_json")
    wishes_text = LazyModule("tracker.text.wishes")
    present = LazyModule("tracker.engine.present")
    projection = LazyModule("tracker.engine.forecasting.projection")
    as_json = LazyModule("tracker.text.as_json")
    attention = LazyModule("tracker.text.attention")
    digest = LazyModule("tracker.text.digest")
    events = LazyModule("tracker.text.events")
    jobs = LazyModule("tracker.text.jobs")
    records = LazyModule("tracker.text.records")
    schedule_text = LazyModule("tracker.text.schedule")
    stock = LazyModule("tracker.text.stock")
    supply = LazyModule("tracker.engine.forecasting.supply")
    timeline = LazyModule("tracker.text.timeline")
