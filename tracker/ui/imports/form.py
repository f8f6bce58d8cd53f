"""The import form. It adds a campaign file's records, and hands a sheet to the preview."""

from os.path import isfile

from rich.text import Text

from tracker.actions import imports
from tracker.actions.imports import Imported
from tracker.actions.opened import Report
from tracker.engine.english import counted
from tracker.engine.errors import Problem, Refusal
from tracker.files.sheets.columns import Choices
from tracker.files.sheets.sources import Source, is_a_table
from tracker.ui import pastes
from tracker.ui.dialogs.fields import ActionRunner, FormField, Values
from tracker.ui.dialogs.form import Form
from tracker.ui.forms.files import nearby_files, path_in
from tracker.ui.host import Host
from tracker.ui.imports import results
from tracker.ui.imports.screen import ImportPreview
from tracker.ui.widgets.lines import Line

ENDINGS = (".toml", ".json", ".csv", ".tsv", ".md", ".xlsx")
MOST_PREVIEWED = 50
INTRO = " Paste a spreadsheet's cells here, with their headers, or name a file."
FILE_HELP = "On this server: CSV, TSV, Markdown, xlsx, Hephaistos JSON or a campaign in TOML."
ENCODING_HELP = "Give one, such as cp1250, if a sheet's accents come out wrong."


def read_file(run: ActionRunner, values: Values) -> Source | Report[Imported]:
    """Read the file that the form names.

    A sheet is returned for the preview, while a campaign file's records are added at once.
    """
    path = path_in(values)
    if not isfile(path):
        raise Refusal("there is no such file. Check the path.", "file")
    try:
        given = imports.load(path, values.get("encoding", "").strip())
        if isinstance(given, Source):
            return given
        return imports.add(run.opened, given, Choices(), dry_run=run.dry_run)
    except Refusal as refusal:
        raise Refusal([Problem((), str(each)) for each in refusal.problems]) from None


def preview_lines(found: Source | Report[Imported]) -> list[Line]:
    if isinstance(found, Source):
        sheets = counted(len(found.sheets), "sheet")
        return [f"It has {sheets}. Enter shows the cells first.", found.encoding_note()]
    return [Text(results.headline(found)), *map(results.line_of, found.events[:MOST_PREVIEWED])]


class ImportForm(Form):
    def __init__(self) -> None:
        file = FormField("file", FILE_HELP).offer(nearby_files(*ENDINGS), closed=False)
        encoding = FormField("encoding", ENCODING_HELP, hint="found by itself")
        super().__init__(
            "Import more",
            [file, encoding],
            read_file,
            intro=[INTRO],
            preview=preview_lines,
            preview_rows=8,
            then=self.open_preview,
            verb="Import",
        )
        self.editor.take_paste = self.take_paste

    def open_preview(self, found: Source | Report[Imported]) -> None:
        if isinstance(found, Source):
            self.host.open(ImportPreview(found))

    def is_paste(self, text: str) -> bool:
        """Whether a burst of text is pasted cells, and not a path and an enter typed ahead."""
        return text.count("\n") > 1 or is_a_table(text, is_expected=True)

    def take_paste(self, pasted: str) -> bool:
        """Open the preview on pasted cells or JSON.

        Returns False for a path, which the field takes.
        """
        text = pastes.with_plain_newlines(pasted)
        if "\n" not in text.strip() and not is_a_table(text, is_expected=True):
            return False
        self.host.attempt(lambda: imports.from_paste(text), self.saved, self.refused)
        return True


def import_more(app: Host) -> None:
    app.open(ImportForm())
