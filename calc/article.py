"""An article, read once: its numerals, sentences and date."""

import datetime
from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction

from calc.dates import find_dateline
from calc.errors import InputError
from calc.numerals import Numeral, find_numerals
from calc.sentences import plain_spaces, sentence_spans


@dataclass(frozen=True)
class Article:
    text: str
    numerals: tuple[Numeral, ...]
    """Those of the body."""
    sentences: tuple[tuple[int, int], ...]
    date: datetime.date | None
    year: Numeral | None
    """The year of publication. Its span is empty when the date was given apart."""

    def sentence_of(self, numeral: Numeral) -> int:
        return max(0, bisect_right(self.sentences, (numeral.start, len(self.text))) - 1)

    def before(self, numeral: Numeral, characters: int) -> str:
        start = max(self.sentences[self.sentence_of(numeral)][0], numeral.start - characters)
        return self.text[start : numeral.start]

    def after(self, numeral: Numeral, characters: int) -> str:
        end = min(self.sentences[self.sentence_of(numeral)][1], numeral.end + characters)
        return "" if numeral.kind == "dateline" else self.text[numeral.end : end]


def read_article(text: str, date: datetime.date | None = None) -> Article:
    """`date` is the day of publication, for an article that has no dateline."""
    text = plain_spaces(text)
    numerals = find_numerals(text)
    dateline = find_dateline(text)
    year = None
    if dateline:
        date, year = dateline.date, numerals.pop(0)
    elif date:
        year = Numeral(0, 0, str(date.year), "dateline", Fraction(date.year), str(date.year))
    sentences = sentence_spans(text, dateline.end if dateline else 0)
    return Article(text, tuple(numerals), tuple(sentences), date, year)


def checked_article(text: str, date: datetime.date | None) -> Article:
    """As `read_article`, for a job, which has no use for an empty one."""
    article = read_article(text, date)
    if not any(character.isalnum() for character in text[article.sentences[0][0] :]):
        raise InputError("the article is empty")
    return article
