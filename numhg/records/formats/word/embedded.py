"""What a Word file embeds: pages and text are read, and anything else is named."""

import email
import email.policy
import html
from collections.abc import Iterator

from calc.text.markup.tree import Element, parse
from calc.text.markup.visibility import remove_unseen
from numhg.records.formats.pages import decoded
from numhg.records.formats.word.package import Package, W, text_run

_UNREAD = {
    "{*}chart": "a chart",
    "{*}relIds": "a SmartArt diagram",
    "{*}OLEObject": "an embedded object, such as a spreadsheet,",
    f"{W}subDoc": "a linked document",
    f"{W}altChunk": "an embedded document",
}


def take_pages(package: Package, name: str) -> dict[str, Element]:
    """Replace each page embedded in a part with a paragraph. Return the pages by its text."""
    pages: dict[str, Element] = {}
    for chunk in list(package.parts[name].iter(f"{W}altChunk")):
        identifier = next((value for key, value in chunk.items() if key.endswith("}id")), "")
        if (file := package.related(name, identifier)) and (markup := _as_html(*file)):
            placeholder = f"\u2063{name}:{len(pages)}"
            pages[placeholder] = page = parse(markup)
            remove_unseen(page)
            chunk.clear()
            chunk.tag = f"{W}p"
            chunk.append(text_run(placeholder))
    return pages


def insert_pages(root: Element, pages: dict[str, Element]) -> None:
    """Put each embedded page in the place of the paragraph that stands for it."""
    for paragraph in list(root.iter("p")):
        if (page := pages.get(paragraph.text)) is not None:
            paragraph.tag, paragraph.text = "div", None
            paragraph.extend(list(page))


def unread_objects(part: Element) -> Iterator[str]:
    """Yield a warning for each kind of embedded object whose text is not read."""
    for tag, name in _UNREAD.items():
        if next(part.iter(tag), None) is not None:
            yield f"{name} is not read"


def _as_html(name: str, content: bytes) -> str | None:
    ending = name.lower().rpartition(".")[2]
    if ending in ("mht", "mhtml"):
        body = email.message_from_bytes(content, policy=email.policy.default).get_body(("html",))
        return str(body.get_content()) if body else None
    if ending == "txt":
        return "".join(f"<p>{html.escape(line)}" for line in decoded(content).splitlines())
    return decoded(content) if ending in ("htm", "html", "xhtml") else None
