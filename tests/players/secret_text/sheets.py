"""Enters marked text by sheets: CSV, the tracker's own CSV, and workbooks."""

import openpyxl

SHEETS = {
    "characters": """Name,Player,Mechanics,Tools,Note,Notes,Secret
{public[character]},Lee,50,{public[tool]},{public[character's note]},{secret[character's Notes]},
{secret[character]},,50,{secret[tool]},{secret[secret character's note]},,yes
""",
    "items": """Name,HP,Max HP,Note,Description,Hidden,Owner's plan,Parts needed
{public[item]},5,9,{public[item's note]},{secret[Description]},no,{unkept[unknown column]},2 {public[part]}
{secret[item]},5,9,{secret[secret item's note]},,yes,,2 {secret[part that only a secret item names]}
""",
    "stock": """Name,Qty,GM note,Secret
{public[stock]},3,{secret[stock's GM note]},
{secret[stock]},3,,yes
""",
    "jobs": """Name,Who,Task,Time,Makes,Notes,Secret
{public[job]},Cy,other,1h,,{secret[job's Notes]},
{secret[job]},Ada,construct,1h,{secret[stock that a secret job makes]}=2,,yes
""",
}


def import_sheet(game, table):
    (game.folder / "sheet.csv").write_text(game.marked(SHEETS[table]), encoding="utf-8")
    game.run(f"import sheet.csv --add --table {table}")


def update_from_the_trackers_own_sheet(game, table):
    game.run(f"csv {table} --output own.csv")
    game.run("import own.csv --add --update")


def by_csv_of_characters(game):
    import_sheet(game, "characters")
    update_from_the_trackers_own_sheet(game, "characters")
    # The recap names only the characters who have done something.
    game.run("job add {public[job]} --who Ada --task other --time 1h")


def by_csv_of_items_jobs_and_stock(game):
    for table in game.shuffled(("items", "jobs", "stock")):
        import_sheet(game, table)
    update_from_the_trackers_own_sheet(game, "stock")


def by_a_workbook(game):
    book = openpyxl.Workbook()
    for row in (
        ("Name", "HP", "Max HP", "Note"),
        ("{public[shown row]}", "5", "9", "{secret[hidden Note column]}"),
        ("{secret[hidden row]}", "5", "9", ""),
    ):
        book.active.append([game.marked(cell) for cell in row])
    book.active.row_dimensions[3].hidden = True
    book.active.column_dimensions["D"].hidden = True
    hidden_sheet = book.create_sheet("Plots")
    hidden_sheet.sheet_state = "hidden"
    hidden_sheet.append(["Name", "HP"])
    hidden_sheet.append([game.unkept["hidden sheet"], 5])
    book.save(game.folder / "ship.xlsx")
    game.run("import ship.xlsx --add --table items")
