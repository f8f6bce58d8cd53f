"""The tables in a Markdown text."""

import re
from collections.abc import Iterator
from itertools import takewhile

from markdown_it import MarkdownIt

from tracker.files.sheets.rows import Sheet, rows_from

UNDER_THE_HEADER = re.compile(r"(?=.*\|)(?=.*-)[ \t|:-]+")
BETWEEN_CELLS = re.compile(r"(?<!\\)\|")
MARKUP = re.compile(r"[*_`\[<\\&~]")
LONGEST_CELL_WITH_MARKUP = 1000
PARSER = MarkdownIt("commonmark").enable("strikethrough")


def plain(cell: str) -> str:
    """A cell's text, without its emphasis, links or tags. Struck-out text keeps its marks."""
    if len(cell) > LONGEST_CELL_WITH_MARKUP or not MARKUP.search(cell):
        return cell
    text = ""
    for token in PARSER.parseInline(cell)[0].children or ():
        if token.type in ("text", "code_inline"):
            text += token.content
        elif token.type in ("s_open", "s_close"):
            text += token.markup
        elif token.type == "html_inline" and token.content.lower().startswith("<br"):
            text += "\n"
    return text


def cells_of(line: str) -> list[str]:
    inner = line.strip().removeprefix("|")
    if not inner.endswith("\\|"):
        inner = inner.removesuffix("|")
    return [plain(cell.strip().replace("\\|", "|")) for cell in BETWEEN_CELLS.split(inner)]


def tables_in(text: str) -> Iterator[Sheet]:
    """Each table is named after the heading above it. Its rows keep the numbers of their lines."""
    lines, heading, end = text.split("\n"), "", 0
    for at, line in enumerate(lines):
        if line.startswith("#"):
            heading = plain(line.strip("# "))
        if at > end and "|" in lines[at - 1] and UNDER_THE_HEADER.fullmatch(line):
            body = list(takewhile(lambda n: "|" in lines[n], range(at + 1, len(lines))))
            numbered = ((n + 1, cells_of(lines[n])) for n in (at - 1, *body))
            yield Sheet(rows_from(numbered), heading)
            end = at + len(body)
