from tests.ui.driver import drive


async def test_a_sheet_is_previewed_and_then_added(kestrel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop.csv").write_text("Name,Qty,Colour\nLathes,40,red\n")
    async with drive(kestrel) as gm:
        await gm.keys(":import more{enter}shop.csv")
        await gm.until("Adds 1 stock line.")
        assert "Lathes: count 40" in gm.screen
        assert "Left out the column Colour." in gm.screen
        assert "Lathes" not in gm.stored.names("stock")
        await gm.keys("{enter}")
        assert "Left out the column Colour." in gm.screen
        assert gm.stored.stock_line("Lathes").count == 40
