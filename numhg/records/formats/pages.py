"""A saved web page, as one row: its story, and its title and date apart."""

import copy
import re
import warnings
from collections.abc import Sequence

from htmldate import find_date

from calc.errors import InputError
from calc.text.date_stamps import bare_day, says_published, stamped_day, without_updates
from calc.text.markup.story import everything_in, story_in
from calc.text.markup.tree import Element, Paragraph, empty, paragraphs, parse, words_in
from calc.text.normalizing import collapse_spaces, plain_spaces, repair_words
from numhg.records.formats.rows import BadRow, Row

with warnings.catch_warnings(action="ignore"):  # Of a package that only its downloads need.
    import trafilatura
    from trafilatura.utils import decode_file

_SITE_NAME_MARK = re.compile(r"\s[|»•·–—-]\s|\s::\s")
_OF_AN_UPDATE = re.compile(r"(?i)updat|modif|revis|last-?mod")
_FURNITURE = ("aside", "footer", "menu")
_OF_THE_SITE = "//nav | //footer[not(ancestor::article or ancestor::main or ancestor::blockquote)]"
_INSETS = ("ul", "ol", "dl", "table", "details")
_PHRASE = 3  # Words in a row, by which a paragraph is known again.
_BYLINE = 5  # The lines above a story that may say when it was published.
_USUAL_DEPTH = 60


def decoded(page: str | bytes) -> str:
    """Decode a page as it declares, or else as its bytes suggest."""
    return str(decode_file(page))


def web_page_row(page: str | bytes, whole: bool = False) -> Row:
    """Read a page, and fetch nothing. With `whole`, all but the site's menus and footer is kept."""
    try:
        root = parse(decoded(page))
        titles, original = _titles(root), copy.deepcopy(root)
        if whole:
            for element in root.xpath(_OF_THE_SITE):
                empty(element)
            return article_row(_without_title(everything_in(root), titles[0]), titles[0], None)
        seen = story_in(root, titles)
    except InputError as error:
        return BadRow({"news": ""}, str(error))
    story = _main(seen, root)
    lead = seen.index(story[0]) if story else 0
    byline = [paragraph for paragraph in seen[:lead] if not _is_furniture(paragraph)][-_BYLINE:]
    date = _published(original, "\n".join(paragraph.text for paragraph in (*byline, *story)))
    return article_row(story, titles[0], date)


def document_row(
    root: Element, titles: Sequence[str] = (), date: object = None, whole: bool = False
) -> Row:
    """Read a tree that has no site around it. A heading at the top is a title too."""
    heading = _top_heading(root)
    above_a_table = heading is not None and heading.xpath("following-sibling::*[1][self::table]")
    caption = [Paragraph(heading, words_in(heading))] if above_a_table and not whole else []
    if heading is not None:
        titles = [*titles, words_in(heading)]
        if not whole or titles[-1] == titles[0]:
            empty(heading)
    for section in root.iter("h1"):
        section.tag = "h2"
    story = everything_in(root) if whole else [*caption, *story_in(root, titles)]
    date = date or stamped_day("\n".join(paragraph.text for paragraph in story))
    return article_row(story, titles[0] if titles else "", date)


def story_text(story: Sequence[Paragraph]) -> str:
    """Join paragraphs with blank lines, with their spaces made plain and their words whole."""
    texts = (collapse_spaces(repair_words(paragraph.text).text).text for paragraph in story)
    return "\n\n".join(filter(None, (plain_spaces(text).strip() for text in texts)))


def article_row(story: Sequence[Paragraph], title: str, date: object) -> Row:
    """Make the row of an article, which fails if it has no text."""
    text = story_text(story)
    row = {"news": text, "headline": " ".join(title.split()) or None, "date": date and str(date)}
    return row if text else BadRow(row, "no article was found in the page")


def _top_heading(root: Element) -> Element | None:
    """Find a heading that opens a document, or a main heading that comes before any sentence."""
    for at, (block, text) in enumerate(paragraphs(root)):
        if re.fullmatch(r"h1" if at else r"h\d", block.tag):
            return block
        if block.tag == "tr" or text.rstrip().endswith((".", "!", "?")):
            break
    return None


def _without_title(story: list[Paragraph], title: str) -> list[Paragraph]:
    own = next((p for p in story if p.text.split() == title.split()), None)
    return [paragraph for paragraph in story if paragraph is not own]


def _titles(root: Element) -> list[str]:
    """List the page's titles, with the headline first. A tab's title often adds the site's name."""
    stated = [*root.xpath("//meta[@property='og:title' or @name='twitter:title']/@content")]
    stated += map(words_in, root.xpath("//title[not(ancestor::svg)]"))
    headings = [text for text in map(words_in, root.iter("h1")) if len(text.split()) > 2]
    confirmed = [heading for heading in headings if any(heading in title for title in stated)]
    bare = [max(_SITE_NAME_MARK.split(title), key=len) for title in stated]
    confirmed += [title for title in bare if title and any(h.endswith(title) for h in headings)]
    return [*confirmed, *(headings if len(headings) == 1 else ()), *bare, *headings, ""]


def _published(root: Element, text: str) -> object:
    """Return the date that the page shows, or else its metadata's. An update's date comes last."""
    if day := stamped_day(text):
        return day

    def stated(tree: Element) -> object:
        # A year alone, as in a copyright line, is no day of publication.
        return find_date(tree, extensive_search=False, original_date=True)

    first = copy.deepcopy(root)
    for element in list(first.iter("meta", "time", "abbr", "span", "p", "li", "div")):
        about = " ".join(value for name, value in element.items() if name != "content")
        is_short = len(element) < 3 and len(words := words_in(element)) < 80
        if is_short and "publish" not in about.lower():
            if _OF_AN_UPDATE.search(about) or without_updates(words) != words:
                empty(element)
    bare = (bare_day(" ".join(line.split())) for line in text.split("\n")[: 2 * _BYLINE])
    if original := stated(first) or next(filter(None, bare), None):
        return original
    return None if says_published(text) else stated(root) or stamped_day(text, of_update=True)


def _main(seen: Sequence[Paragraph], root: Element) -> list[Paragraph]:
    """Return the story's paragraphs, without menus, comments and the like.

    trafilatura only chooses the paragraphs. Its own text would run cells together, and would drop
    deeply nested parts.
    """
    extracted = trafilatura.extract(root, include_comments=False) or ""
    words = _words(extracted)
    phrases = {phrase for size in range(1, _PHRASE + 1) for phrase in _phrases(words, size)}

    def is_chosen(paragraph: Paragraph) -> bool:
        its_words = _words(paragraph.text)
        asked = _phrases(its_words, min(_PHRASE, len(its_words))) if its_words else []
        return 2 * sum(phrase in phrases for phrase in asked) > len(asked)

    chosen = [is_chosen(paragraph) for paragraph in seen]
    homes = {p.block.getparent() for p, is_main in zip(seen, chosen, strict=True) if is_main}
    tables = {_table_of(p) for p, is_main in zip(seen, chosen, strict=True) if is_main} - {None}
    return [
        p
        for p, is_main in zip(seen, chosen, strict=True)
        if is_main or _table_of(p) in tables or _is_inset(p, homes)
    ]


def _table_of(paragraph: Paragraph) -> Element | None:
    """Return the table of a row or a caption. A table is kept whole, or not at all."""
    is_a_part = paragraph.block.tag in ("tr", "caption")
    return next(paragraph.block.iterancestors("table"), None) if is_a_part else None


def _is_inset(paragraph: Paragraph, homes: set[Element]) -> bool:
    """Return whether a paragraph is deeply nested, or in a plain block within the story."""
    if _is_furniture(paragraph):
        return False
    lineage = [paragraph.block, *paragraph.block.iterancestors()]
    beside = [element for element in lineage if element.getparent() in homes]
    is_plain = any(e.tag in _INSETS or (e.tag == "p" and not e.attrib) for e in beside)
    return len(lineage) > _USUAL_DEPTH or (is_plain and not _opens_with_link(paragraph.block))


def _is_furniture(paragraph: Paragraph) -> bool:
    return any(e.tag in _FURNITURE for e in (paragraph.block, *paragraph.block.iterancestors()))


def _opens_with_link(block: Element) -> bool:
    return block.tag != "tr" and block.find("a") is not None and not (block.text or "").strip()


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _phrases(words: list[str], size: int) -> list[tuple[str, ...]]:
    return [tuple(words[at : at + size]) for at in range(len(words) - size + 1)]
