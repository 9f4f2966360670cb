"""One page: its words as a person sees them, in reading order, and what may be missing."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from enum import Enum

import pypdfium2
from liteparse.types import LayoutBlock, ParsedPage

from numhg.records.formats.pdf.characters import Characters
from numhg.records.formats.pdf.editing import edit_words, superscripts
from numhg.records.formats.pdf.flow import Placed, Table, placed
from numhg.records.formats.pdf.layout import Box, Line, Word, lines_across, lines_of, words_of
from numhg.records.formats.pdf.line_numbers import remove_line_numbers
from numhg.records.formats.pdf.tables import is_fully_edited, table_cells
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
    UNCORRECTED = "laid out so that a footnote mark or a struck-out figure may remain in a table"

    @property
    def loses_text(self) -> bool:
        return self in (Fault.SCANNED, Fault.DAMAGED, Fault.GARBLED)


@dataclass
class Page:
    parsed: ParsedPage
    words: list[Word]
    line_numbers: list[Word]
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
        page = cls(parsed, words, remove_line_numbers(words, parsed.height), is_blank)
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
        """Yield the lines and tables in reading order."""
        blocks = self._blocks()
        lines = [block for block in blocks if isinstance(block, Line)]
        in_place = placed(lines, self.parsed.page_num, asides)
        return (block if isinstance(block, Table) else next(in_place) for block in blocks)

    def _blocks(self) -> list[Line | Table]:
        items: dict[int, list[Word]] = {}
        for word in self.words:
            items.setdefault(word.item, []).append(word)
        if self.line_numbers:  # liteparse takes those for a column, or for the items of a list.
            return [*lines_across(self.words)]
        rules = self.parsed.vector_graphics.lines if self.parsed.vector_graphics else []
        claimed = {
            at
            for block in self.parsed.blocks or ()
            if block.kind != "table"
            for at in block.text_item_indices
        }
        blocks: list[Line | Table] = []
        for block in self.parsed.blocks or ():
            if block.kind == "table" and block.bbox:
                box = Box.of(block.bbox)
                inside = [w for w in self.words if w.item not in claimed and box.holds(w.box)]
                blocks.append(Table(table_cells(block, inside, rules)))
                if not is_fully_edited(block, inside):
                    self.faults.add(Fault.UNCORRECTED)
                for word in inside:
                    items.pop(word.item, None)
            else:
                blocks += lines_of(w for at in self._in_order(block) for w in items.pop(at, ()))
        return [*blocks, *lines_of(word for words in items.values() for word in words)]

    def _in_order(self, block: LayoutBlock) -> Iterator[int]:
        """Yield a block's runs in the order of its text. Its own list goes across columns."""
        text = _letters(re.sub(r"</?(?:su[bp]|u)>", "", f"{block.marker or ''}{block.text or ''}"))
        waiting = {at: _letters(self.parsed.text_items[at].text) for at in block.text_item_indices}
        done = 0
        while waiting:
            fitting = (at for at, run in waiting.items() if text.startswith(run, done))
            yield (chosen := next(fitting, next(iter(waiting))))
            done += len(waiting.pop(chosen))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
