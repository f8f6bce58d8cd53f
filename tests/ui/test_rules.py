"""The Rules screen, and the settings."""

from tests.ui.driver import drive


async def test_house_rules_are_set_marked_and_reset(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("7/d100.near_miss{enter}elots{enter}")
        assert "not a whole number" in gm.screen
        await gm.keys("10{enter}")
        assert gm.stored.rules.d100.near_miss == 10 and "house rule" in gm.line_with("10 over")
        await gm.keys("x")
        assert gm.stored.house_rules == {}


async def test_a_grade_is_edited_and_a_grade_and_a_skill_are_added(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("7/lock.grades.good{enter}e28{enter}{escape}")
        await gm.keys(
            "n{enter}{tab}starship{tab}30{tab}{tab}4h{enter}n{down}{enter}gunsmith{enter}"
        )
        rules = gm.stored.rules
        assert rules.d20.tasks["lock"].grades["good"].dc == 28
        assert rules.d20.tasks["repair"].grades["starship"].time.unit == 4 * 3600
        assert rules.skills["gunsmith"].like == "mechanics"


async def test_settings_turn_on_physical_dice_and_presets(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("sask{tab}{tab}{tab}critical{tab}quality{enter}")
        assert (gm.stored.dice, gm.stored.presets) == ("ask", {"critical": "quality"})
