"""The Crew screen."""

from tests.ui.driver import drive


async def test_a_new_character_starts_idle_with_their_kit(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("2nFay{tab}eng{tab}7{tab}2{enter}")
        fay = gm.stored.character("Fay")
        assert fay.tools == ("engineering kit",) and vars(fay.skills["engineering"]) == {
            "bonus": 7,
            "ranks": 2,
        }
        assert "idle" in gm.line_with("Fay")


async def test_a_character_is_renamed_retired_and_removed(kestrel):
    async with drive(kestrel) as gm:
        await gm.keys("2eAdah{enter}")
        assert gm.stored.name_of(gm.stored.jobs[1].order.who) == "Adah"
        await gm.keys("zDee{enter}")
        assert gm.stored.name_of(
            gm.stored.jobs[1].order.who
        ) == "Dee" and "retired" in gm.line_with("Adah  Mech")
        await gm.keys("x")
        assert "Adah" not in [each.name for each in gm.stored.characters.values()]
