"""A key is declared once. The key bar, help, menus and the palette all read the declaration."""

from collections.abc import Iterable

from textual.binding import Binding

from tracker.ui.widgets.bar import Hint

NAMES = {
    "question_mark": "?",
    "slash": "/",
    "colon": ":",
    "escape": "esc",
    "plus": "+",
    "exclamation_mark": "!",
    "dollar_sign": "$",
    "left": "←",
    "right": "→",
}


def key(
    keys: str, action: str, label: str = "", tooltip: str = "", *, show: bool = False
) -> Binding:
    """`show` puts it in the key bar; with no label it is left out of help too.

    Every binding has priority, which makes Textual act on it before it reads the next key.
    """
    return Binding(keys, action, label, show=show, tooltip=tooltip, id=action, priority=True)


def key_name(binding: Binding) -> str:
    first = binding.key.split(",")[0]
    return NAMES.get(first, first)


def declared_keys(owner: type) -> list[Binding]:
    """The labelled keys of a class and its bases. A subclass's wording stands for its base's."""
    found: dict[str, Binding] = {}
    for each in owner.__mro__:
        for binding in vars(each).get("BINDINGS", ()):
            if isinstance(binding, Binding) and binding.id and binding.description:
                found.setdefault(binding.key, binding)
    return list(found.values())


def hints(bindings: Iterable[Binding]) -> list[Hint]:
    return [Hint(key_name(b), b.description, b.key.split(",")[0]) for b in bindings if b.show]
