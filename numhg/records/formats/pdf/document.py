"""A PDF file, as one row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import groupby

import pypdfium2
from liteparse import LiteParse
from liteparse.types import ParsedPage

from calc.errors import InputError
from calc.quantities.scanning import MAX_CHARACTERS
from calc.text.markup.story import everything_in
from calc.text.markup.tree import parse
from numhg.records.formats.pages import story_text
from numhg.records.formats.pdf.damage import exported, has_broken_stream, has_stream
from numhg.records.formats.pdf.flow import as_html
from numhg.records.formats.pdf.margins import clear_margins
from numhg.records.formats.pdf.page import Fault, Page
from numhg.records.formats.rows import WarnedRow

_MAX_PAGES = 2000


def pdf_row(content: bytes) -> WarnedRow:
    """Read a PDF's text layer, with a warning for each page that is not read in full."""
    # liteparse would hand a file that opens in any other way to a converter.
    content = content[content.index(b"%PDF-", 0, 1024) :]
    with pypdfium2.PdfDocument(content) as document:
        if len(document) > _MAX_PAGES:
            raise InputError(f"it has {len(document):,} pages; the limit is {_MAX_PAGES:,}")
        pages = _pages(content, document)
        damaged = _damaged(content, document, pages)
    asides = clear_margins([(page.words, page.parsed.height) for page in pages.values()])
    html = as_html([part for page in pages.values() for part in page.parts(asides)])
    text = story_text(everything_in(parse(html or "<p>")))
    faults = {fault: [at for at in pages if fault in pages[at].faults] for fault in Fault}
    faults[Fault.DAMAGED] = damaged
    warnings = tuple(f"{_named(at)} {fault.value}" for fault, at in faults.items() if at)
    # What text a scan has is a scanner's stamp, and no article.
    if not re.search(r"\w", text) or not any(_has_own_text(page) for page in pages.values()):
        if damaged or not faults[Fault.SCANNED]:
            raise InputError("; ".join(["it has no text that can be read", *warnings]))
        raise InputError("it is a scan, with no text layer: run it through OCR first")
    has_unread_parts = any(fault.loses_text for fault, numbers in faults.items() if numbers)
    return WarnedRow({"news": text}, warnings, has_unread_parts)


def _pages(content: bytes, document: pypdfium2.PdfDocument) -> dict[int, Page]:
    """Read each page that can be opened. The keys are the pages' numbers, from 1."""
    parsed = _parsed(content, [])
    count = sum(len(item.text) for page in parsed for item in page.text_items)
    if count > MAX_CHARACTERS:
        raise InputError(f"the text has {count:,} characters; the limit is {MAX_CHARACTERS:,}")
    turns = {page.page_num: angle for page in parsed if (angle := _turn(page))}
    pages = {}
    for page in _parsed(content, list(turns.items())) if turns else parsed:
        with suppress(pypdfium2.PdfiumError), closing(document[page.page_num - 1]) as drawn:
            if angle := turns.get(page.page_num, 0):
                drawn.set_rotation((drawn.get_rotation() - angle) % 360)
            pages[page.page_num] = Page.read(page, drawn)
    return pages


def _parsed(content: bytes, turns: list[tuple[int, int]]) -> list[ParsedPage]:
    parser = LiteParse(
        ocr_enabled=False,  # With it on, liteparse may download a model.
        quiet=True,
        max_pages=_MAX_PAGES,
        continue_on_page_error=True,
        page_orientation_corrections=turns,
        skip_diagonal_text=True,  # Watermarks.
        keep_headers_footers=True,  # Its own rule also drops a table's header and its scale.
        include_complexity=True,
        extract_links=False,
        emit_word_boxes=True,
        extract_annotations=True,
        extract_text_metadata=True,
        extract_vector_graphics=True,
    )
    return list(parser.parse(content).pages)


def _turn(page: ParsedPage) -> int:
    """Return the angle of most of a page's text, which is not 0 for a table set sideways."""
    angles: Counter[int] = Counter()
    for item in page.text_items:
        angles[round(item.rotation / 90) % 4 * 90] += len(item.text)
    return max(angles, key=lambda angle: angles[angle], default=0)


def _damaged(content: bytes, document: pypdfium2.PdfDocument, pages: dict[int, Page]) -> list[int]:
    is_suspect = has_broken_stream(content)

    def is_damaged(number: int) -> bool:
        if number not in pages:
            return True
        if not (is_suspect or pages[number].is_blank):
            return False
        alone = exported(document, number - 1)
        return has_broken_stream(alone) or not has_stream(alone)

    return list(filter(is_damaged, range(1, len(document) + 1)))


def _has_own_text(page: Page) -> bool:
    is_a_sentence = len(page.words) > 12 and any(word.text.endswith(".") for word in page.words)
    return bool(page.words) and (Fault.SCANNED not in page.faults or is_a_sentence)


def _named(numbers: Sequence[int]) -> str:
    """Begin a sentence about some pages: `page 2 is`, or `pages 2-4, 7 are`."""

    def ranges() -> Iterator[str]:
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            first, *rest = (number for _, number in run)
            yield f"{first}-{rest[-1]}" if rest else str(first)

    return f"pages {', '.join(ranges())} are" if numbers[1:] else f"page {numbers[0]} is"
