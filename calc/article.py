"""An article, read once: its numerals, sentences and date."""

import datetime
from bisect import bisect_right
from dataclasses import dataclass, field
from fractions import Fraction

from calc.quantities.numerals import Numeral
from calc.quantities.quantity import Quantity, read_quantity
from calc.quantities.scanning import check_size, find_numerals
from calc.text.date_stamps import says_published, stamped_day, without_updates
from calc.text.dates import find_dateline
from calc.text.sentences import sentence_spans
from calc.text.spacing import Spaced, seen, spaced, squeezed
from calc.text.titles_and_teasers import without_first_line_title, without_teasers, without_title

MAX_NUMERALS = 2000


@dataclass(frozen=True)
class Article:
    """Every offset is into `text`. `source` turns them into the offsets of what the user gave."""

    source: Spaced
    text: str
    numerals: tuple[Numeral, ...]
    """Those of the body."""
    sentences: tuple[tuple[int, int], ...]
    date: datetime.date | None
    year: Numeral | None
    """The year of publication. Its span is empty when the date was given apart."""
    is_cut: bool = False
    """`text` stops short, at the limit on numerals."""
    _quantities: dict[tuple[int, int, str], Quantity] = field(default_factory=dict, compare=False)

    def sentence_of(self, numeral: Numeral) -> int:
        return max(0, bisect_right(self.sentences, (numeral.start, len(self.text))) - 1)

    def before(self, numeral: Numeral, characters: int) -> str:
        start = max(self.sentences[self.sentence_of(numeral)][0], numeral.start - characters)
        return self.text[start : numeral.start]

    def after(self, numeral: Numeral, characters: int) -> str:
        end = min(self.sentences[self.sentence_of(numeral)][1], numeral.end + characters)
        return "" if numeral.kind == "dateline" else self.text[numeral.end : end]

    def quantity(self, numeral: Numeral) -> Quantity:
        key = (numeral.start, numeral.end, numeral.kind)
        if key not in self._quantities:
            around = self.before(numeral, 240), self.after(numeral, 160)
            self._quantities[key] = read_quantity(numeral, *around)
        return self._quantities[key]


def read_article(text: str, date: datetime.date | None = None, title: str | None = "") -> Article:
    """`date` is the day of publication, for an article that has no dateline.

    A headline above the story is no part of the article, and nor is an echo of `title` there.
    With a `title` of None, both are kept.
    """
    check_size(text)
    visible = seen(text)
    typed, date = _as_first_published(without_teasers(visible.text), date)
    _, end = _dateline_span(typed)
    if title is not None:
        untitled = without_title(typed, spaced(title).text, end)
        typed = untitled if untitled != typed else without_first_line_title(typed, end)
    source = squeezed(typed, _dateline_span(typed), visible)
    text, dateline = source.text, find_dateline(source.text)
    numerals = find_numerals(text, MAX_NUMERALS + 1 + bool(dateline))
    year = None
    if dateline:
        date, year = dateline.date, numerals.pop(0)
    elif date:
        year = Numeral(0, 0, str(date.year), "dateline", Fraction(date.year), str(date.year))
    if is_cut := len(numerals) > MAX_NUMERALS:
        text = text[: max(numerals.pop().start, numerals[-1].end)]
    sentences = sentence_spans(text, dateline.end if dateline else 0)
    return Article(source, text, tuple(numerals), tuple(sentences), date, year, is_cut)


def _dateline_span(text: str) -> tuple[int, int]:
    opening = len(text) - len(text.lstrip())
    dateline = find_dateline(text[opening:])
    return (opening, opening + dateline.end) if dateline else (0, 0)


def _as_first_published(text: str, given: datetime.date | None) -> tuple[str, datetime.date | None]:
    """The day of an update counts only where no earlier day is known."""
    if says_published(text):
        return without_updates(text), stamped_day(text) or given
    updated = stamped_day(text, of_update=True)
    return without_updates(text) if given and updated and given < updated else text, given
