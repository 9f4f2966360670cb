"""A saved web page, as one row: its story, and its title and date apart."""

import copy
import re
import warnings
from collections.abc import Sequence

from htmldate import find_date

from calc.errors import InputError
from calc.text.date_stamps import bare_day, says_published, stamped_day, without_updates
from calc.text.markup.story import story_in
from calc.text.markup.tree import Element, Paragraph, empty, paragraphs, parse, words_in
from calc.text.spacing import plain_spaces, squeezed
from numhg.records.formats.rows import BadRow, Row

with warnings.catch_warnings(action="ignore"):  # Of a package that only its downloads need.
    import trafilatura
    from trafilatura.utils import decode_file

_SITE_NAME_MARK = re.compile(r"\s[|»•·–—-]\s|\s::\s")
_OF_AN_UPDATE = re.compile(r"(?i)updat|modif|revis|last-?mod")
_FURNITURE = ("aside", "footer", "menu")
_INSETS = ("ul", "ol", "dl", "table", "details")
_PHRASE = 3  # Words in a row, by which a paragraph is known again.
_BYLINE = 5  # The lines above a story that may say when it was published.
_USUAL_DEPTH = 60


def web_page_row(page: str | bytes) -> Row:
    """Nothing is fetched."""
    try:
        root = parse(decode_file(page))
    except InputError as error:
        return BadRow({"news": ""}, str(error))
    titles, whole = _titles(root), copy.deepcopy(root)
    seen = story_in(root, titles)
    story = _main(seen, root)
    lead = seen.index(story[0]) if story else 0
    byline = [paragraph for paragraph in seen[:lead] if not _is_furniture(paragraph)][-_BYLINE:]
    date = _published(whole, "\n".join(paragraph.text for paragraph in (*byline, *story)))
    return article_row(story, titles[0], date)


def article_row(story: Sequence[Paragraph], title: str, date: object) -> Row:
    texts = (squeezed(plain_spaces(paragraph.text)).text.strip() for paragraph in story)
    text = "\n\n".join(filter(None, texts))
    row = {"news": text, "headline": " ".join(title.split()) or None, "date": date and str(date)}
    return row if text else BadRow(row, "no article was found in the page")


def take_top_heading(root: Element) -> list[str]:
    """The title of a document that opens with a heading, which is taken out of the tree."""
    top = next(paragraphs(root), None)
    if not (top and re.fullmatch(r"h\d", top.block.tag)):
        return []
    title = words_in(top.block)
    empty(top.block)
    return [title]


def _titles(root: Element) -> list[str]:
    """The headline comes first. The title of a tab often adds the site's name to the heading."""
    stated = [*root.xpath("//meta[@property='og:title' or @name='twitter:title']/@content")]
    stated += map(words_in, root.xpath("//title[not(ancestor::svg)]"))
    headings = [text for text in map(words_in, root.iter("h1")) if len(text.split()) > 2]
    confirmed = [heading for heading in headings if any(heading in title for title in stated)]
    bare = [max(_SITE_NAME_MARK.split(title), key=len) for title in stated]
    confirmed += [title for title in bare if title and any(h.endswith(title) for h in headings)]
    return [*confirmed, *(headings if len(headings) == 1 else ()), *bare, *headings, ""]


def _published(root: Element, text: str) -> object:
    """As the page shows it, or else as it tells search engines. An update's day comes last."""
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
    """Without menus, comments and the like. The extractor chooses the paragraphs, and no more:
    its own text runs cells together, and drops what is nested deeply."""
    extracted = trafilatura.extract(root, include_comments=False) or ""
    words = _words(extracted)
    phrases = {phrase for size in range(1, _PHRASE + 1) for phrase in _phrases(words, size)}

    def is_chosen(paragraph: Paragraph) -> bool:
        its_words = _words(paragraph.text)
        asked = _phrases(its_words, min(_PHRASE, len(its_words))) if its_words else []
        return 2 * sum(phrase in phrases for phrase in asked) > len(asked)

    chosen = [is_chosen(paragraph) for paragraph in seen]
    homes = {p.block.getparent() for p, is_main in zip(seen, chosen, strict=True) if is_main}
    return [p for p, is_main in zip(seen, chosen, strict=True) if is_main or _is_inset(p, homes)]


def _is_inset(paragraph: Paragraph, homes: set[Element]) -> bool:
    """Whether it is deeply nested, or in a plain block that stands among the story's paragraphs."""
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
