"""The modules that commands use, imported only on first use so that `--help` is quick."""

from typing import TYPE_CHECKING

from tracker.lazy import lazy_modules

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
    from tracker.engine.forecasting import forecast as forecasting
    from tracker.engine.forecasting import odds as job_odds
    from tracker.engine.forecasting import parallel, planner, projection, simulation, supply
    from tracker.text import (
        attention,
        digest,
        events,
        jobs,
        records,
        stock,
        timeline,
    )
    from tracker.text import forecast as forecast_text
    from tracker.text import odds as odds_text
    from tracker.text import schedule as schedule_text
    from tracker.text import wishes as wishes_text
    from tracker.text.as_json import campaign as campaign_json
    from tracker.text.as_json import forecast as forecast_json
    from tracker.text.as_json import odds as odds_json
    from tracker.text.as_json import wishes as wishes_json
else:
    globals().update(lazy_modules(__file__))
