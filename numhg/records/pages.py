"""A saved web page or a Markdown file, as one row: its text, and its title and date apart."""

import re
from typing import Any

from numhg.records.rows import BadRow, Row

# A year alone, as in a copyright line, is no day of publication.
_DATING = {"original_date": True, "extensive_search": False}


def web_page_row(page: str | bytes) -> Row:
    """Bytes are read in the encoding that the page declares. Nothing is fetched."""
    import trafilatura

    tree = trafilatura.load_html(page)
    headings = [] if tree is None else [h1.text_content() for h1 in tree.iter("h1")]
    found = tree is not None and trafilatura.bare_extraction(
        tree, with_metadata=True, include_comments=False, date_extraction_params=dict(_DATING)
    )
    if not found:
        return _row([], None, None)
    # The title of a tab often adds the site's name to the heading.
    own = (h for h in map(_squeezed, headings) if len(h.split()) > 2 and h in (found.title or ""))
    titles = {_squeezed(title) for title in (found.title or "", *headings)}
    paragraphs = [line for line in (found.text or "").splitlines() if _squeezed(line) not in titles]
    return _row(paragraphs, next(own, found.title), found.date)


def markdown_row(source: str) -> Row:
    """The title is the front matter's, or else a heading at the top."""
    import frontmatter
    import lxml.html
    import yaml
    from markdown_it import MarkdownIt

    try:
        stated, body = frontmatter.parse(re.sub(r"\r\n?", "\n", source))
    except (yaml.YAMLError, ValueError) as error:
        return BadRow({"news": source}, f"its front matter cannot be read: {_squeezed(str(error))}")
    about = {str(key).lower(): value for key, value in stated.items()}
    html = MarkdownIt().enable(["table", "strikethrough"]).render(re.sub(r"[\0-\b]", "", body))
    tree = lxml.html.fragment_fromstring(html, create_parent=True)
    for unseen in tree.xpath(".//script | .//style | .//s"):
        unseen.drop_tree()
    for block in tree.iter("p", "li", "tr", "pre", "div", *(f"h{level}" for level in range(1, 7))):
        block.tail = "\u2029" + (block.tail or "")
    top = next((block for block in tree.iterchildren("*") if block.text_content().strip()), None)
    heading = top.text_content() if top is not None and re.fullmatch(r"h\d", top.tag) else ""
    title = str(about.get("title") or about.get("headline") or heading)
    titles = {_squeezed(title), _squeezed(heading)}
    paragraphs = [p for p in tree.text_content().split("\u2029") if _squeezed(p) not in titles]
    return _row(paragraphs, title, about.get("date"))


def _row(paragraphs: list[str], title: str | None, date: Any) -> Row:
    text = "\n\n".join(filter(None, map(_squeezed, paragraphs)))
    row = {"news": text, "headline": _squeezed(title or "") or None, "date": date and str(date)}
    return row if text else BadRow(row, "no article was found in the page")


def _squeezed(text: str) -> str:
    return " ".join(text.split())
