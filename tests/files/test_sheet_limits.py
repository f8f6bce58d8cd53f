"""The command refuses a sheet past the limits, in a process with little memory."""

import resource
import subprocess
import sys

import pytest

from tests.files.workbooks import with_xml, workbook

MOST_MEMORY_BYTES = 400 * 2**20
LAST_CELL = b'<row r="%d"><c r="XFD%d"/></row>'


def workbook_with(rows):
    data = workbook([["Name", "HP"], ["Hull", 1]])
    return with_xml(data, b"</sheetData>", rows + b"</sheetData>")


TOO_LARGE = {
    "bytes.csv": lambda: b"a" * 5_000_001,
    "bytes.json": lambda: b'{"a": "' + b"a" * 5_000_001,
    "rows.csv": lambda: b"Name,HP\n" + b"a,1\n" * 1_200_000,
    "columns.tsv": lambda: b"Name\tHP\n" + b"a\t" * 2_000_000,
    "rows.md": lambda: b"Name|HP\n-|-\n" + b"*a*|1\n" * 800_000,
    "columns.md": lambda: b"Name|HP\n-|-\n" + b"*a*|" * 1_200_000,
    "unpacked.xlsx": lambda: workbook_with(b" " * 21_000_000),
    "rows.xlsx": lambda: workbook_with(b"<row><c><v>1</v></c></row>" * 6000),
    "tags.xlsx": lambda: workbook_with(b"<row>" + b"<c/>" * 4_000_000 + b"</row>"),
    "columns.xlsx": lambda: workbook_with(b"<row>" + b"<c/>" * 990_000 + b"</row>"),
    "empty-cells.xlsx": lambda: workbook_with(b"".join(LAST_CELL % (n, n) for n in range(3, 9000))),
    "empty-rows.xlsx": lambda: workbook_with(b'<row r="999999999"/>'),
}


def limit_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))


def run_import(saves, path, *python_options):
    command = ["-m", "tracker", "import", path, "--add", "--saves", saves]
    return subprocess.run(
        [sys.executable, *python_options, *command],
        capture_output=True,
        text=True,
        preexec_fn=limit_memory,
        check=False,
    )


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_sheet_past_a_limit_is_refused(stored, saves, tmp_path, name):
    stored()
    (path := tmp_path / name).write_bytes(TOO_LARGE[name]())
    assert f"{name}: it is too large" in run_import(saves, path).stderr


@pytest.mark.parametrize(
    ("name", "loaded"), [("a.toml", []), ("a.csv", ["chardet"]), ("a.xlsx", ["openpyxl"])]
)
def test_a_library_is_loaded_only_for_the_files_that_need_it(stored, saves, tmp_path, name, loaded):
    stored()
    files = {
        "a.toml": b'items = [{ name = "Hull" }]',
        "a.csv": b"Name,HP\nHull,1",
        "a.xlsx": workbook_with(b""),
    }
    (path := tmp_path / name).write_bytes(files[name])
    ran = run_import(saves, path, "-X", "importtime")
    assert "Imported 1 item" in ran.stdout
    assert [each for each in ("chardet", "openpyxl") if f" {each}\n" in ran.stderr] == loaded
