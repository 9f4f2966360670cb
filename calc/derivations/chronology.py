"""Derivations from years, dates and the dateline."""

import calendar
import datetime
import itertools
import re
from collections.abc import Iterator
from fractions import Fraction

from calc.article import Article
from calc.derivations import rules
from calc.derivations.derivation import Derivation, derived, operand
from calc.formulas.formula import call
from calc.quantities.numerals import Numeral
from calc.text.dates import MONTH, month_number

_NEXT_OR_LAST = re.compile(
    r"\b(?:(next)|last) (?:year|spring|summer|fall|autumn|winter|season)\b", re.IGNORECASE
)
_LONE_MONTH = re.compile(rf"(?:(?<=\b[Ii]n )|(?<=[Ss]ince )|(?<=[Ll]ast )){MONTH}(?<!\.)(?! \d)")
_AGO = re.compile(r"\W*years? (?:ago|earlier)")
_AHEAD = re.compile(r"\b(?:in|within|next)\s$")


def calendar_derivations(article: Article) -> Iterator[Derivation]:
    """Yield what follows from the article's years and dates, and from its dateline."""
    years = [n for n in article.numerals if n.kind == "year" and len(n.digits) == 4]
    for year in years:
        yield from _ways_to_write(year)
    for one, other in itertools.pairwise(years):
        if one.figure != other.figure:
            late, early = sorted((one, other), key=lambda year: -year.figure)
            formula = call("Subtract", late.digits, early.digits)
            yield derived(
                formula, late.figure - early.figure, rules.YEARS_BETWEEN, (one, other), "year"
            )
    for day in article.numerals:
        if day.kind == "day" and day.month == 9 and day.figure == 11:
            # The one date that headlines write as a name.
            value = Fraction(9, 11)
            yield Derivation(call("Trans", "Sept. 11"), value, "9/11", rules.DATE, (day,), value)
    if article.year and article.date:
        yield from _years_from_today(article, article.year, years)
        yield from _time_since(article, article.year, article.date)


def _ways_to_write(year: Numeral) -> Iterator[Derivation]:
    """Yield the other names of a year: 1987 gives '87, the 1980s and the '80s."""
    value = int(year.figure)
    short = Fraction(value % 100)
    yield Derivation(
        call("Copy", year.digits[2:]), short, year.digits[2:], rules.SHORT_YEAR, (year,), short
    )
    decade = call("SRound", year.digits, -1)
    if value % 10 and value < 2000:
        yield derived(decade, value // 10 * 10, rules.ERA, (year,))
        if value > 1920:
            yield derived(
                call("Subtract", decade, 1900), value % 100 // 10 * 10, rules.ERA, (year,)
            )
    if value < 1900:
        yield derived(call("SRound", year.digits, -2), value // 100 * 100, rules.ERA, (year,))
        century = call("Add", call("SRound", call("Divide", year.digits, 100), 0), 1)
        yield derived(century, value // 100 + 1, rules.ERA, (year,), "century")


def _years_from_today(
    article: Article, today: Numeral, years: list[Numeral]
) -> Iterator[Derivation]:
    for year in years:
        if gap := today.figure - year.figure:
            operands = (today.digits, year.digits) if gap > 0 else (year.digits, today.digits)
            yield derived(
                call("Subtract", *operands), abs(gap), rules.YEARS_SINCE, (year, today), "year"
            )
    words = {bool(match[1]): match for match in _NEXT_OR_LAST.finditer(article.text)}
    for ahead, operation in ((False, "Subtract"), (True, "Add")):
        value = today.figure + (1 if ahead else -1)
        if match := words.get(ahead):
            phrase = Numeral(*match.span(), match[0], "implied", Fraction(1), unit="year")
            formula = call(operation, today.digits, call("Span", match[0]))
            yield derived(formula, value, rules.YEAR_OFFSET, (phrase, today))
        else:
            yield derived(call(operation, today.digits, 1), value, rules.YEAR_OFFSET, (today,))
    for span in article.numerals:
        if span.unit == "year" and span.scale == 1 and span.figure.denominator == 1:
            if span.figure < today.figure and _AGO.match(article.after(span, 20)):
                formula = call("Subtract", today.digits, operand(span))
                yield derived(formula, today.figure - span.figure, rules.YEAR_OFFSET, (span, today))
            elif _AHEAD.search(article.before(span, 10)):
                formula = call("Add", today.digits, operand(span))
                yield derived(formula, today.figure + span.figure, rules.YEAR_OFFSET, (span, today))


def _time_since(article: Article, today: Numeral, date: datetime.date) -> Iterator[Derivation]:
    """Yield the days or months between the dateline and each date that has no year."""
    for day in article.numerals:
        if day.kind != "day" or not day.month or re.match(r",? \d{4}", article.after(day, 6)):
            continue
        if not 1 < date.year < 9999 or day.figure > calendar.monthrange(1, day.month)[1]:
            continue
        nearby = (datetime.date(date.year + y, day.month, int(day.figure)) for y in (-1, 0, 1))
        early, late = sorted((date, min(nearby, key=lambda other: abs(other - date))))
        if early != late:
            dates = (f"{calendar.month_abbr[d.month]} {d.day} {d.year:04}" for d in (late, early))
            gap = (late - early).days
            yield derived(call("Subtract", *dates), gap, rules.TIME_SINCE, (day, today), "day")
    for match in _LONE_MONTH.finditer(article.text, article.sentences[0][0]):
        month = month_number(match[0])
        if months := (date.month - month) % 12:
            named = Numeral(*match.span(), match[0], "implied", Fraction(month), month=month)
            formula = call("Subtract", month + months, call("Trans", match[0]))
            yield derived(formula, months, rules.TIME_SINCE, (named, today), "month")
