"""The Timeline screen."""

from tests.ui.driver import drive


async def test_the_timeline_draws_working_hours_and_reminders(stored):
    opened = stored("""
        campaign.shift = "06:00-12:00"
        reminders = [{ at = "day 2 12:00", text = "Launch" }]
        jobs = [{ name = "Long", who = "Bo", task = "other", time = "12h" }]
    """)
    async with drive(opened) as gm:
        await gm.keys("8")
        # Three hours a cell: from 08:00 to noon, all of day 2's shift, and two hours of day 3's.
        # The job's number and name cover the first six cells.
        start = gm.line_with("│day 1").index("│day 1")
        assert gm.line_with("│ Bo ")[start:].rstrip("│ ") == "  1 Long╌╌━━╌╌╌╌╌╌━"
        assert gm.line_with("◆").index("◆") == start + 12
        await gm.keys("{tab}x")
        assert gm.stored.reminders == []
