"""HTML as a tree, and a tree as text."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from lxml import etree, html

from calc.errors import InputError

Element = Any
"""An lxml element. lxml has no type annotations."""

MAX_DEPTH = 1000
# The parser reports no offsets, so they are written into the text, between two of the characters
# that Unicode keeps for a program's own use.
OFFSET = re.compile("\ufdd0(\\d+)\ufdd1")
BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol "
    "p pre section summary table tr ul".split()
)
CELLS = ("td", "th")
_UNFIT = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PARTINGS = {"br": "\n", "td": " | ", "th": " | ", "img": " "}


class Paragraph(NamedTuple):
    """A run of text, and the block that contains it."""

    block: Element
    text: str


def offset_mark(offset: int) -> str:
    """Return the mark by which an offset is written into a text."""
    return f"\ufdd0{offset}\ufdd1"


def parse(source: str) -> Element:
    """Parse a page, or a fragment of one."""
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    # The parser would close the document at these, where a browser reads on.
    source = re.sub(r"(?i)</(?:body|html)\s*>", "", source)
    root = etree.fromstring(f"<html>{_UNFIT.sub(' ', source)}".encode(), parser)
    depth = 0
    for event, _ in etree.iterwalk(root, ("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > MAX_DEPTH:
            raise InputError(
                f"its tags are nested more than {MAX_DEPTH:,} deep, which is the limit"
            )
    return root


def words_in(element: Element) -> str:
    """Return an element's text on one line, without offset marks."""
    return " ".join(OFFSET.sub("", " ".join(p.text for p in paragraphs(element))).split())


def empty(element: Element) -> None:
    """Clear an element. A block or a cell keeps its place, so that its neighbours keep theirs."""
    spans = {name: element.get(name) for name in ("colspan", "rowspan") if element.get(name)}
    element.clear(keep_tail=True)
    if element.tag in CELLS:
        element.attrib.update(spans)
    elif element.tag not in BLOCKS:
        element.tag = "span"


def paragraphs(root: Element, rows: Mapping[Element, str] | None = None) -> Iterator[Paragraph]:
    """Yield the runs of text between the edges of blocks. A table's row is one, with bars in it.

    `rows` gives the text of data tables' rows. With it, the cells of any other table are blocks.
    """
    edges = BLOCKS if rows is None else BLOCKS.union(CELLS)
    walk = etree.iterwalk(root, ("start", "end"))
    blocks: list[Element] = [root]
    parts: list[str] = []
    for event, element in walk:
        is_opening = event == "start"
        if element.tag in edges or element is root:
            if OFFSET.sub("", text := "".join(parts)).strip():
                yield Paragraph(blocks[-1], text)
            parts = []
            if is_opening:
                blocks.append(element)
            else:
                blocks.pop()
        elif is_opening and element.tag in _PARTINGS and any(map(str.strip, parts)):
            parts.append(_PARTINGS[element.tag])
        if is_opening and rows and element in rows:
            parts.append(rows[element])
            walk.skip_subtree()
        else:
            parts.append((element.text if is_opening else element.tail) or "")
