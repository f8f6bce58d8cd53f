"""A part of the recap as a chat shows it: styled text, without the marks and escapes of Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from rich.console import Console
from rich.style import Style
from rich.text import Text

from tracker.ui.widgets import styles

# Only the marks that a recap uses are read, so anything else in it is drawn as it stands.
MARKDOWN = MarkdownIt("zero").enable(["heading", "list", "blockquote", "emphasis", "escape"])
HEADING_STYLES = {"h2": styles.STRONG + Style(underline=True), "h3": styles.STRONG + styles.ACCENT}
QUOTE_STYLE = Style(italic=True)


@dataclass
class Block:
    """A heading, or a bullet with any quotes under it."""

    text: Text
    is_heading: bool = False
    quotes: list[Text] = field(default_factory=list)
    job: int = 0


def styled(node: SyntaxTreeNode) -> Text:
    if not node.children:
        # The recap puts a zero-width space after each @, so that a mention calls nobody.
        return Text(node.content.replace("@\u200b", "@"))
    text = Text().join(map(styled, node.children))
    if node.type == "strong":
        text.stylize(styles.STRONG)
    return text


def blocks_of(markdown: str, jobs: Sequence[int]) -> list[Block]:
    """The headings and bullets of a part. `jobs` has the job of each bullet, or 0."""
    blocks = []
    job_numbers = iter(jobs)
    for node in SyntaxTreeNode(MARKDOWN.parse(markdown)).children:
        if node.type == "bullet_list":
            blocks += [bullet(item, next(job_numbers)) for item in node.children]
        else:
            text = styled(node)
            text.stylize(HEADING_STYLES.get(node.tag, styles.PLAIN))
            blocks.append(Block(text, is_heading=True))
    return blocks


def bullet(item: SyntaxTreeNode, job: int) -> Block:
    text, *quotes = map(styled, item.children)
    return Block(text, quotes=quotes, job=job)


def rows_of(block: Block, console: Console, width: int, *, selected: bool) -> list[Text]:
    """A block's screen rows. The cursor changes their style and their margin, but not their number."""

    def wrapped(text: Text, first: str, later: str, style: Style) -> Iterator[Text]:
        for number, row in enumerate(text.wrap(console, max(1, width - len(first)))):
            row.rstrip()
            row.stylize(style)
            yield Text.assemble(later if number else first, row, no_wrap=True)

    if block.is_heading:
        return list(wrapped(block.text, "", "", styles.PLAIN))
    if selected:
        rows = list(wrapped(block.text, "› ", "  ", styles.CURSOR))
    else:
        rows = list(wrapped(block.text, "• ", "  ", styles.PLAIN))
    for quote in block.quotes:
        rows += wrapped(quote, "  ▎ ", "  ▎ ", QUOTE_STYLE)
    return rows
