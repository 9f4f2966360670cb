"""The one way from markup to text, for pages, for Markdown and for a field that holds HTML."""

from collections.abc import Sequence

from calc.text.markup.tables import table_rows
from calc.text.markup.teasers import remove_teasers
from calc.text.markup.tree import (
    OFFSET,
    Element,
    Paragraph,
    empty,
    offset_mark,
    paragraphs,
    words_in,
)
from calc.text.markup.visibility import remove_unseen
from calc.text.titles_and_teasers import without_echoes


def everything_in(root: Element) -> list[Paragraph]:
    """Return all that a person sees, with the titles and teasers. The tree is changed."""
    remove_unseen(root)
    return list(paragraphs(root, table_rows(root)))


def story_in(root: Element, titles: Sequence[str] = ()) -> list[Paragraph]:
    """Return what a person reads as the story, without its titles. The tree is changed."""
    remove_unseen(root)
    remove_teasers(root)
    headings = [words_in(heading) for heading in root.iter("h1")]
    if words_in(root) == " ".join(headings):
        return list(paragraphs(root, table_rows(root)))
    for heading in list(root.iter("h1")):
        empty(heading)
    distinct = list(dict.fromkeys([*titles, *headings[:1]]))
    rows = table_rows(root)
    story = list(paragraphs(root, rows))
    return [
        Paragraph(block, text if block in rows else _without(distinct, text, len(story) > 1))
        for block, text in story
    ]


def _without(titles: Sequence[str], text: str, has_other_paragraphs: bool) -> str:
    """Blank out the titles' echoes, and keep the offset marks inside them."""
    parts = OFFSET.split(text)
    plain = "".join(parts[::2])
    for title in titles:
        plain = without_echoes(plain, title, may_have_stop=has_other_paragraphs)
    start = 0
    for at in range(0, len(parts), 2):
        parts[at], start = plain[start : start + len(parts[at])], start + len(parts[at])
    for at in range(1, len(parts), 2):
        parts[at] = offset_mark(int(parts[at]))
    return "".join(parts)
