"""A field that holds HTML, as a publishing system exports it."""

import re

from calc.text.markup import ENTITY, without_shortcodes
from calc.text.markup.story import everything_in, story_in
from calc.text.markup.tree import OFFSET, offset_mark, parse, words_in

Fragment = tuple[int, str]
"""The offset in the field where some text starts, and that text."""

_TAG = re.compile(
    r"""<(?P<closing>/)?(?P<name>[A-Za-z][\w:-]*+)
        (?P<rest>(?:[\s/](?:="[^"]*+"|='[^']*+'|[^<>])*+)?)>""",
    re.VERBOSE,
)
_DECLARATION = re.compile(r"(?i)<(?:!--|!doctype\s|\?xml\s)")
_NEEDS_NO_CLOSING = frozenset(
    "body br dd div dt hr html img li ol p span table td th tr ul wbr".split()
)
_ATTRIBUTE = re.compile(r"\s[\w:-]+=\S|\shidden\b|/$")
_TOKEN = re.compile(rf"{ENTITY.pattern}|[<&]|>\s*")
_LESS_THAN, _AMPERSAND = "\ufdd2", "\ufdd3"  # In the place of those that are text.
_RESERVED = re.compile("[\ufdd0-\ufdd3]")


def pieces_of(field: str, whole: bool = False) -> list[Fragment] | None:
    """Return the visible text, or None if there is no markup. `whole` keeps titles and teasers.

    A `<` or a `&` that opens no markup is text: `<IBM>`, `AT&T`.
    """
    source = without_shortcodes(field)
    tags = _tag_starts(source)
    if not (tags or ENTITY.search(source) or source != field):
        return None
    source = _RESERVED.sub(" ", source).replace("\r\n", " \n").replace("\r", "\n")

    def with_offset(token: re.Match[str]) -> str:
        if token[0] == "<":
            return "<" if token.start() in tags else _LESS_THAN
        if token[0] == "&":
            return _AMPERSAND
        return token[0] if token.end() in tags else token[0] + offset_mark(token.end())

    start = len(source) - len(source.lstrip())
    opening = "" if start in tags else offset_mark(start)
    root = parse(opening + _TOKEN.sub(with_offset, source).lstrip())
    titles = [words_in(title) for title in root.iter("title")]
    story = everything_in(root) if whole else story_in(root, titles)
    text = "\n\n".join(paragraph.text for paragraph in story)
    first, *parts = OFFSET.split(text.replace(_LESS_THAN, "<").replace(_AMPERSAND, "&"))
    return [(0, first), *zip(map(int, parts[::2]), parts[1::2], strict=True)]


def _tag_starts(source: str) -> set[int]:
    """Return the offsets of real tags. A ticker like `<S>` is never closed and has no attribute."""
    tags = list(_TAG.finditer(source))
    closed = {tag["name"].lower() for tag in tags if tag["closing"]}

    def is_markup(tag: re.Match[str]) -> bool:
        name = tag["name"].lower()
        is_bare = name in _NEEDS_NO_CLOSING and not tag["rest"].strip()
        return name in closed or is_bare or bool(_ATTRIBUTE.search(tag["rest"]))

    return {match.start() for match in (*filter(is_markup, tags), *_DECLARATION.finditer(source))}
