"""One page: its words as a person sees them, in reading order, and what may be missing."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from enum import Enum

import pypdfium2
from liteparse.types import ParsedPage

from numhg.records.formats.pdf.characters import Characters
from numhg.records.formats.pdf.columns import in_columns
from numhg.records.formats.pdf.editing import edit_words, superscripts
from numhg.records.formats.pdf.flow import Placed, Table, placed
from numhg.records.formats.pdf.layout import Line, Word, words_of
from numhg.records.formats.pdf.line_numbers import remove_line_numbers
from numhg.records.formats.pdf.ruled_cells import RulingLines
from numhg.records.formats.pdf.tables import with_tables
from numhg.records.formats.pdf.visibility import Picture, struck_out

_MOSTLY_PICTURE = 0.5  # As a share of the page's area.
_LONGEST_STAMP = 300  # The characters that a scanner or a court's filing system may add.


class Fault(Enum):
    """What can be wrong with a page. Each value ends a warning that begins with its number."""

    SCANNED = "a scan or a picture, whose text is not read: run the file through OCR"
    DAMAGED = "damaged, so some or all of the text is not read"
    GARBLED = "in a font that does not name its characters, so some text is not read"
    OCR = "a scan whose text comes from OCR, which may have misread or kept struck-out figures"
    CROSSED = "marked over a figure that is still read, though it may be struck out"

    @property
    def loses_text(self) -> bool:
        """Whether the fault leaves some of the page's text unread."""
        return self in (Fault.SCANNED, Fault.DAMAGED, Fault.GARBLED)


@dataclass
class Page:
    """One page, with its words and its faults."""

    parsed: ParsedPage
    words: list[Word]
    struck_out: set[Word]
    """The words that are struck out, covered or invisible."""
    is_blank: bool
    faults: set[Fault] = field(default_factory=set)

    @classmethod
    def read(cls, parsed: ParsedPage, drawn: pypdfium2.PdfPage) -> "Page":
        """Correct liteparse's reading of a page by its characters and by how it is drawn."""
        characters, picture = Characters(drawn), Picture(drawn)
        words, is_from_ocr = words_of(parsed.text_items), characters.is_from_ocr()
        unseen, blacked = picture.unseen(characters)
        struck, is_crossed = struck_out(characters, parsed)
        # The boxes of an OCR layer only roughly match the letters in its picture.
        is_rough = is_from_ocr and not picture.is_blank()
        removed = struck | (blacked if is_rough else unseen)
        raised = superscripts(characters) & (not is_rough)
        edit_words(words, characters, removed, blacked, raised)
        is_blank = not words and picture.is_blank()
        page = cls(parsed, words, {word for word in words if word.edited == ""}, is_blank)
        remove_line_numbers(words, parsed.height)
        signs, length = parsed.complexity, sum(len(word.text) for word in words)
        has_picture = signs and (signs.full_page_image or signs.image_coverage > _MOSTLY_PICTURE)
        is_outlined = signs and "vector-text" in signs.reasons
        looks_scanned = has_picture or is_outlined or not (words or is_blank)
        faults = {
            Fault.SCANNED: looks_scanned and length < _LONGEST_STAMP and not is_rough,
            Fault.GARBLED: (signs and signs.is_garbled) or "\ufffd" in characters.text,
            Fault.OCR: is_rough,
            Fault.CROSSED: is_crossed,
        }
        page.faults = {fault for fault, is_found in faults.items() if is_found}
        return page

    def parts(self, asides: Container[Word]) -> Iterator[Placed | Table]:
        """Yield the lines and tables in reading order.

        liteparse's own blocks are not used. They scramble lines that have a superscript, and join
        the rows and the headers of tables that are not ruled.
        """
        graphics = self.parsed.vector_graphics
        rules = RulingLines(graphics.lines if graphics else [])
        # A struck-out word stays, so that the gap which it leaves is not taken for a column's.
        words = [w for w in self.words if w.edited != "" or w in self.struck_out]
        for column in in_columns(words):
            blocks = list(with_tables(column, rules))
            lines = [seen for block in blocks if isinstance(block, Line) for seen in block.seen()]
            in_place = placed(lines, self.parsed.page_num, asides)
            for block in blocks:
                if isinstance(block, Table):
                    yield block
                elif block.seen():
                    yield next(in_place)
