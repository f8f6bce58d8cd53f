"""The tables in a Markdown text."""

import re
from collections.abc import Iterator
from itertools import takewhile

from markdown_it import MarkdownIt

from tracker.engine.errors import Refusal
from tracker.engine.values.fields import UNSAFE
from tracker.files.sheets.rows import MOST_COLUMNS, Sheet, check_row_count, rows_from

UNDER_THE_HEADER = re.compile(r"(?=.*\|)(?=.*-)[ \t|:-]+")
BETWEEN_CELLS = re.compile(r"(?<!\\)\|")
MARKUP = re.compile(r"[*_`\[<\\&~]")
WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
BOLD_START = re.compile(r"[ \t|]*(?:\*\*|__|<b>|<strong>)")
COMMENT = re.compile(
    r"^[ \t]*+<!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->|<!--(?:[^<\n-]++|<(?!!--)|-(?!->))*+-->",
    re.MULTILINE,
)
"""An HTML comment. Only one that starts its line may go on over several lines."""
EMPTY_COMMENT = "<!---->"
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


def lines_outside_comments(text: str) -> tuple[list[int], list[str]]:
    """The numbers and the text of the lines, without comments.

    A line that held only a comment is dropped, since a blank line would end its table.
    """
    marked = COMMENT.sub(lambda found: "\n".join(EMPTY_COMMENT for _ in found[0].split("\n")), text)
    numbers, lines = [], []
    for number, written in enumerate(marked.split("\n"), 1):
        line = written.replace(EMPTY_COMMENT, "")
        if line.strip() or line == written:
            numbers.append(number)
            lines.append(line)
    return numbers, lines


def tables_in(text: str) -> Iterator[Sheet]:
    """Each table in a Markdown text as a sheet, named after the heading above it.

    A row's number is that of its line in the text.
    """
    if "|" not in text:
        return
    numbers, lines = lines_outside_comments(text)
    heading = ""
    end = 0
    for at, line in enumerate(lines):
        if line.startswith("#"):
            heading = line
        if at > end and "|" in lines[at - 1] and UNDER_THE_HEADER.fullmatch(line):
            if UNSAFE.search(lines[at - 1]):
                # A colour code before the first bar would count as a cell, and shift the headers.
                raise Refusal(
                    "it holds a control character. Take it out.", f"row {numbers[at - 1]}"
                )
            body = list(takewhile(lambda n: "|" in lines[n], range(at + 1, len(lines))))
            check_row_count(len(body))
            rows = rows_from((numbers[n], cells_of(lines[n])) for n in (at - 1, *body))
            bold_rows = {numbers[n] for n in body if BOLD_START.match(lines[n])}
            yield Sheet(rows, plain(heading.strip("# ")), bold_rows=bold_rows)
            end = at + len(body)
