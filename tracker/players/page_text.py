"""Text as HTML in which right-to-left names keep their place and numbers stay on one line.

Typed text is put between Unicode's isolate marks before it goes into a sentence, and `as_html` turns
those into `<bdi>`. Nobody can type the marks, since every text field refuses them.
"""

import re
from dataclasses import replace
from typing import TypeVar

from markupsafe import Markup, escape

from tracker.players.view import PublicGoods, PublicLine

Goods = TypeVar("Goods", bound=PublicGoods)

START, END = "\u2068", "\u2069"
RIGHT_TO_LEFT = (
    "[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
ISOLATED_OR_BARE = re.compile(
    f"{START}[^{END}]*{END}|({RIGHT_TO_LEFT}(?:[ \u200c\u200d'\"-]*{RIGHT_TO_LEFT})*)"
)
NUMBER = re.compile(r"((?:\b[Dd]ay )?[+-]?\d+(?:[,.:/]\d+)*(?: (?:cr|HP|hours?|days?|weeks?)\b)?)")
LONGEST_NUMBER = 24
"""A longer run of digits may break, since it would not fit on a phone."""


def isolated(typed: str) -> str:
    """Typed text, marked so that it can't change the order of the words around it."""
    return f"{START}{typed}{END}" if re.search(RIGHT_TO_LEFT, typed) else typed


def isolated_goods(goods: Goods) -> Goods:
    return replace(
        goods,
        purse=isolated(goods.purse),
        other=goods.other and isolated(goods.other),
        stock=tuple(replace(each, name=isolated(each.name)) for each in goods.stock),
    )


def isolated_line(line: PublicLine) -> PublicLine:
    return replace(
        isolated_goods(line),
        who=isolated(line.who),
        job=isolated(line.job),
        item=isolated(line.item),
        reason=isolated(line.reason),
        people=tuple(map(isolated, line.people)),
        broken=tuple(map(isolated, line.broken)),
    )


def as_html(text: str) -> Markup:
    """The tracker's words as HTML, with any `isolated` text in them.

    Other right-to-left words are isolated here, such as a month's name in a date.
    """
    text = ISOLATED_OR_BARE.sub(lambda found: isolated(found[0]) if found[1] else found[0], text)
    html = with_whole_numbers(text)
    return html.replace(START, Markup("<bdi>")).replace(END, Markup("</bdi>"))


def with_whole_numbers(text: str) -> Markup:
    """Text as HTML in which no line ends within a number, or between it and its unit."""
    parts = []
    for part in NUMBER.split(text):
        if len(part) <= LONGEST_NUMBER and NUMBER.fullmatch(part):
            parts.append(Markup('<span class="number">{}</span>').format(part))
        else:
            parts.append(escape(part))
    return Markup().join(parts)
