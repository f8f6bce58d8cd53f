"""The tables in a Markdown text."""

import re
from collections.abc import Iterator
from itertools import takewhile

from markdown_it import MarkdownIt

from tracker.files.sheets.rows import MOST_COLUMNS, Sheet, check_row_count, rows_from

UNDER_THE_HEADER = re.compile(r"(?=.*\|)(?=.*-)[ \t|:-]+")
BETWEEN_CELLS = re.compile(r"(?<!\\)\|")
MARKUP = re.compile(r"[*_`\[<\\&~]")
WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
LONGEST_CELL_WITH_MARKUP = 1000
PARSER = MarkdownIt("commonmark").enable("strikethrough")


def plain(cell: str) -> str:
    """A Markdown cell as plain text, without emphasis, links or tags.

    Struck-out text keeps its ~~.
    """
    if len(cell) > LONGEST_CELL_WITH_MARKUP or not MARKUP.search(cell):
        return cell
    text = ""
    for token in PARSER.parseInline(WIKI_LINK.sub(r"\1", cell))[0].children or ():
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
    cells = [cell.strip().replace("\\|", "|") for cell in BETWEEN_CELLS.split(inner, MOST_COLUMNS)]
    if cells[0].startswith("**") and cells[1:] and not any(cells[1:]):
        # Bold text alone in its row is a section's heading, which a colon marks in any source.
        return [plain(cells[0]).removesuffix(":") + ":"]
    return list(map(plain, cells))


def tables_in(text: str) -> Iterator[Sheet]:
    """Each table in a Markdown text as a sheet, named after the heading above it.

    A row's number is that of its line in the text.
    """
    lines = text.split("\n")
    heading = ""
    end = 0
    for at, line in enumerate(lines):
        if line.startswith("#"):
            heading = line
        if at > end and "|" in lines[at - 1] and UNDER_THE_HEADER.fullmatch(line):
            body = list(takewhile(lambda n: "|" in lines[n], range(at + 1, len(lines))))
            check_row_count(len(body))
            numbered = ((n + 1, cells_of(lines[n])) for n in (at - 1, *body))
            yield Sheet(rows_from(numbered), plain(heading.strip("# ")))
            end = at + len(body)
