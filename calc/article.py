"""An article: a document whose numerals have been read."""

import datetime
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from calc.document import Document, read_document
from calc.quantities.directions import Direction
from calc.quantities.movement import Movement
from calc.quantities.numerals import Numeral
from calc.quantities.quantity import Quantity, read_quantity
from calc.quantities.scanning import find_numerals
from calc.tables.cells import Cell
from calc.text.dates import find_dateline

MAX_NUMERALS = 2000
_YEAR = re.compile(r"(?:19|20)\d\d")
_OF_A_CHANGE = re.compile(r"(?i)\b(?:change|growth|increase|variance)\b")


@dataclass(frozen=True)
class Article(Document):
    """A document with its numerals, of which it holds the first `MAX_NUMERALS`."""

    numerals: tuple[Numeral, ...]
    """The body's numerals. One in a table's label is listed once, however many cells it heads."""
    year: Numeral | None
    """The year of publication. Its span is empty if the date was given separately."""
    is_cut: bool = False
    """Whether `text` was cut short at the limit on numerals."""
    _quantities: dict[tuple[int, int, str], Quantity] = field(default_factory=dict, compare=False)

    def sentence_of(self, numeral: Numeral) -> int:
        """Return the index of a numeral's sentence."""
        return max(0, bisect_right(self.sentences, (numeral.start, len(self.text))) - 1)

    def cell_of(self, numeral: Numeral) -> Cell | None:
        """Return the cell whose figure this is. A numeral in prose or in a label has none."""
        cell = self.cells.get(self.sentence_of(numeral)) if self.cells else None
        return cell if cell and not self.is_in_a_label(numeral) and numeral.end else None

    def is_in_a_label(self, numeral: Numeral) -> bool:
        """Return whether the numeral stands in the name of a table's row or column."""
        if not (self.cells and numeral.end) or (at := self.sentence_of(numeral)) not in self.cells:
            return False
        return numeral.end <= self.text.rfind(self.cells[at].value.text, *self.sentences[at])

    def before(self, numeral: Numeral, characters: int) -> str:
        """Return up to so many characters of the numeral's sentence before it."""
        start = max(self.sentences[self.sentence_of(numeral)][0], numeral.start - characters)
        return self.text[start : numeral.start]

    def after(self, numeral: Numeral, characters: int) -> str:
        """Return up to so many characters of the numeral's sentence after it."""
        end = min(self.sentences[self.sentence_of(numeral)][1], numeral.end + characters)
        return "" if numeral.kind == "dateline" else self.text[numeral.end : end]

    def quantity(self, numeral: Numeral) -> Quantity:
        """Return what the article says about a numeral, such as its hedge and its direction."""
        key = (numeral.start, numeral.end, numeral.kind)
        if key not in self._quantities:
            read = read_quantity(numeral, self.before(numeral, 240), self.after(numeral, 160))
            cell = self.cell_of(numeral)
            self._quantities[key] = _in_its_cell(read, cell) if cell else read
        return self._quantities[key]


def read_article(text: str, date: datetime.date | None = None, title: str | None = "") -> Article:
    """Read a text and its numerals. The arguments are those of `read_document`."""
    return article_of(read_document(text, date, title))


def article_of(document: Document) -> Article:
    """Read a document's numerals. One that has too many is cut short."""
    text, date, sentences = document.text, document.date, document.sentences
    has_dateline = bool(find_dateline(text))
    numerals = find_numerals(text, MAX_NUMERALS + 1 + has_dateline)
    year = numerals.pop(0) if has_dateline else None
    if date and not year:
        year = Numeral(0, 0, str(date.year), "dateline", Fraction(date.year), str(date.year))
    if is_cut := len(numerals) > MAX_NUMERALS:
        text = text[: max(numerals.pop().start, numerals[-1].end)]
        sentences = tuple((at, min(end, len(text))) for at, end in sentences if at < len(text))
    cells = {at: cell for at, cell in document.cells.items() if at < len(sentences)}
    article = Article(document.source, text, sentences, cells, date, tuple(numerals), year, is_cut)
    return replace(article, numerals=tuple(_without_repeats(article))) if cells else article


def _without_repeats(article: Article) -> Iterator[Numeral]:
    """Yield each label's numerals once. `2015` is a year in a label, and an amount in a cell."""
    seen = set()
    for numeral in article.numerals:
        is_like_a_year = _YEAR.fullmatch(numeral.text)
        if not article.is_in_a_label(numeral):
            cell = article.cell_of(numeral)
            is_an_amount = is_like_a_year and cell and "year" not in cell.column_name.lower()
            yield replace(numeral, kind="cardinal") if is_an_amount else numeral
        elif (key := (numeral.text, article.source.span(numeral.start, numeral.end))) not in seen:
            seen.add(key)
            yield replace(numeral, kind="year", unit=None) if is_like_a_year else numeral


def _in_its_cell(quantity: Quantity, cell: Cell) -> Quantity:
    """Read a cell's movement. In a column of changes, a figure with no minus sign is a rise."""
    movement = Movement()
    if _OF_A_CHANGE.search(cell.column_name) or cell.value.text.startswith("+"):
        direction: Direction = "down" if quantity.numeral.negative else "up"
        movement = Movement("change", direction, direction, is_firm=False)
    return replace(quantity, movement=movement, is_in_a_table=True)
