"""Removing from a tree the teasers for other stories."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from calc.text.markup.tree import BLOCKS, OFFSET, Element, empty, paragraphs, words_in
from calc.text.titles_and_teasers import TEASER_LABEL

_NAMED = re.compile(
    r"(?i)(?<![a-z])(?:related|promo|teaser|recommend|recirc|trending|outbrain|taboola|newsletter"
    r"|comments|sponsored|advert|breadcrumb|(?:up|read|see|also)[-_]?(?:next|also|read)"
    r"|most[-_]?(?:read|popular|viewed)|(?:more|other|next|prev)[-_]?(?:stor|news|article|from))"
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_CARD = (
    ".//*[self::h1 or self::h2 or self::h3 or self::h4]//a | parent::a"
    " | self::*[contains(@class, 'card')]"
)
_LINES = BLOCKS - {"body", "summary"}
_LISTS = ("ul", "ol", "dl", "table")
_LONGEST_LABEL = 60
_MOSTLY = 0.8


def remove_teasers(root: Element) -> None:
    """Empty each teaser, but never an element that contains the story's heading or its lead."""
    heading = root.xpath("(//article//h1 | //main//h1)[1]") or root.xpath("(//h1)[1]")
    if (lead := _lead(root, heading)) is None:
        return
    story = {element for part in (*heading, lead) for element in (part, *part.iterancestors())}
    for element in list(_teasers(root, story)):
        if element not in story:
            empty(element)


def _lead(root: Element, heading: list[Element]) -> Element | None:
    """Return the first prose outside any teaser. A story's wrapper may have a teaser's name."""
    everything = list(paragraphs(root))
    after = next((at for at, p in enumerate(everything) if p.block in heading), 0)
    prose = [p for p in everything[after:] if _is_prose(OFFSET.sub("", p.text).strip())]
    lengths: Counter[Element] = Counter()
    for block, text in prose:
        lengths.update(dict.fromkeys((block, *block.iterancestors()), len(text)))
    for block, _ in prose:
        named = filter(_is_named, (block, *block.iterancestors()))
        if all(lengths[box] > lengths[root] / 2 for box in named):
            return block
    return None


def _teasers(root: Element, story: set[Element]) -> Iterator[Element]:
    has_own_article = any(element.tag == "article" for element in story)
    for element in root.iter("*"):
        if _is_named(element) or element.tag == "nav":
            yield element
        elif element.tag == "article" and has_own_article:
            if element.xpath(_CARD):
                yield element
        elif element.tag == "a" and _is_labelled(element):
            yield element
        elif element.tag in _LINES and not any(e.tag in BLOCKS for e in element):
            yield from _from_line(element, story)


def _from_line(line: Element, story: set[Element]) -> Iterator[Element]:
    """Yield a label with what it introduces, or another story's linked title with its card."""
    text, parent = words_in(line), line.getparent()
    is_label = len(text) < _LONGEST_LABEL and TEASER_LABEL.fullmatch(text.strip(" :.…»>"))
    if not (is_label or _is_a_link(line)):
        return
    yield line
    is_a_title = is_label or line.tag in _HEADINGS
    if is_a_title and parent not in story and words_in(parent).startswith(text):
        yield parent
    elif is_label:
        yield from _introduced_by(line)


def _introduced_by(label: Element) -> list[Element]:
    """Return the links after a label or, if it has none, everything up to the next heading."""
    following = [element for element in label.itersiblings("*") if words_in(element)]
    links = list(takewhile(lambda block: block.tag in _LISTS or _is_a_link(block), following))
    if label.tag not in _HEADINGS or (links and links[0].tag not in _HEADINGS):
        return links
    closing = _HEADINGS[: _HEADINGS.index(label.tag) + 1]
    return list(takewhile(lambda block: block.tag not in closing, following))


def _is_named(element: Element) -> bool:
    names = " ".join(element.get(name, "") for name in ("class", "id", "aria-label"))
    is_a_box = element.tag in BLOCKS or any(child.tag in BLOCKS for child in element)
    return is_a_box and bool(_NAMED.search(names))


def _is_labelled(link: Element) -> bool:
    """Return whether a link has a label such as `Read more:` in it, or just before it."""
    text = words_in(link)
    texts = link.xpath("preceding-sibling::node()[position() < 4]/descendant-or-self::text()")
    before = OFFSET.sub("", " ".join(texts)).rpartition(". ")[2].strip()
    is_within = ":" in text and TEASER_LABEL.match(text)
    is_before = (before.isupper() or before.endswith(":")) and TEASER_LABEL.match(before)
    return bool(is_within or is_before)


def _is_a_link(block: Element) -> bool:
    """Return whether a block is a link to another page, and is worded like a title."""
    links = block.xpath("(.//a | parent::a)[@href and not(starts-with(@href, '#'))]")
    if not links or block.tag == "tr":
        return False
    text = words_in(block)
    is_linked = sum(len(words_in(link)) for link in links) > _MOSTLY * len(text)
    return is_linked and not text.endswith(".")


def _is_prose(text: str) -> bool:
    return text.rstrip("\"'”’").endswith((".", "!", "?")) and not TEASER_LABEL.match(text)
