"""Values that are worked out only for a headline that asks for them: each, a share, a list."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from typing import Literal

from calc.article import Article
from calc.derivations import rules
from calc.derivations.derivation import Derivation, derived, operand
from calc.formulas.formula import call
from calc.quantities.currencies import CURRENCIES
from calc.quantities.directions import COMPARATIVES, Direction
from calc.quantities.nouns import counted
from calc.quantities.numerals import Numeral
from calc.quantities.units import PERIODS, read_unit

Portion = Literal["each", "in all"]

_EACH_AFTER = re.compile(
    r"(?i)(?: [a-z]+)?? (?:each(?![- ]\w)|each(?= (?:to|for|in|from|after)\b)|apiece\b)"
)
_PER = re.compile(r"(?i)(?: [a-z]+)?? (?:per|for each) ([a-z]{3,})")
_IN_ALL_AFTER = re.compile(
    r"(?i)(?: [a-z]+)?? (?:in (?:total|all(?![- ]\w))|altogether|combined)\b"
)
_IN_ALL_BEFORE = re.compile(r"(?i)\b(?:total(?: of|l?ing)?|combined) $")
_OF_THE = re.compile(r"(?i)\b(?:of|among)(?: (?:the|its|their|all))? $")
_LASTING = re.compile(r"(?i)\b(?:for|over|across|during)(?: each of)?(?: the)?(?: \w+)? $")
_OVER_YEARS = re.compile(
    r"(?i)(?:,? (?!and |but |while )[a-z'’-]+){0,9}?,? (?:over|across) "
    r"(?:the )?(?:next |coming |past |last )?(?!one |1 )(?:(?:\d+|[a-z]+)[- ]years|(?:a )?decade)\b"
)
_THAN = re.compile(r"(?i)(?: per ?cent| pct)? (\w+)(?: \w+)? than\b")
_NAME = re.compile(r"\b[A-Z][a-z]{1,20}(?: [A-Z][a-z]{1,20}){0,2}")
_LIST = re.compile(rf"(?:{_NAME.pattern}, ){{1,8}}{_NAME.pattern},? and {_NAME.pattern}")
_LISTING_SENTENCES = 5
_MOST_NUMERALS = 8  # In a sentence or two. More are a table.


def portion_of(before: str, after: str) -> Portion | None:
    """Whether the words round an amount say that it is each one's, or the whole."""
    per = _PER.match(after)
    if _EACH_AFTER.match(after) or (per and not read_unit(after, per.start(1))):
        return "each"
    return "in all" if _IN_ALL_AFTER.match(after) or _IN_ALL_BEFORE.search(before[-20:]) else None


def quotients(article: Article) -> Iterator[Derivation]:
    """`Six ferries for 270 million euros` as 45 million each."""
    for total, count in _near_pairs(article):
        is_whole = portion_of(article.before(total, 20), article.after(total, 40)) != "each"
        if total.unit and is_whole and _is_a_count(count, article):
            formula, each = (
                call("Divide", operand(total), operand(count)),
                total.figure / count.value,
            )
            yield derived(formula, each, rules.QUOTIENT, (total, count), total.unit, total.scale)


def proportions(article: Article) -> Iterator[Derivation]:
    """`Of the 1,200 tested, 300 had it` as 25%."""
    for whole, part in _near_pairs(article):
        is_alike = whole.unit == part.unit and whole.scale == part.scale
        is_beside = article.sentence_of(whole) == article.sentence_of(part)
        if is_alike and is_beside and part.value < whole.value:
            if _OF_THE.search(article.before(whole, 16)) and _may_be_its_part(part, whole, article):
                formula = call("Multiply", call("Divide", operand(part), operand(whole)), 100)
                share = 100 * part.value / whole.value
                yield derived(formula, share, rules.PERCENTAGE, (part, whole), "percent")


def gap_asked_for(after: str) -> Direction | None:
    """Return `down` for the words after the figure in `25% less than`, and `up` for `more than`."""
    match = _THAN.match(after)
    return COMPARATIVES.get(match[1].lower()) if match else None


def relative_gaps(article: Article, direction: Direction) -> Iterator[Derivation]:
    """`$60,000, and men earn $80,000` as 25% less, or as 33% more."""
    for low, high in _near_pairs(article):
        if (low.unit, low.scale) == (high.unit, high.scale) and low.value < high.value:
            base = high if direction == "down" else low
            gap = call("Subtract", operand(high), operand(low))
            formula = call("Multiply", call("Divide", gap, operand(base)), 100)
            share = 100 * (high.value - low.value) / base.value
            pair = (low, high) if direction == "down" else (high, low)
            yield derived(formula, share, rules.GAP, pair, "percent")


def totals_over_time(article: Article) -> Iterator[Derivation]:
    """`£3 million a year for five years` as £15 million."""
    for amount, length in _near_pairs(article):
        is_rate = amount.unit in CURRENCIES and length.unit == article.quantity(amount).per
        if is_rate and length.unit in PERIODS and _LASTING.search(article.before(length, 30)):
            formula = call("Multiply", operand(amount), operand(length))
            total, pair = amount.figure * length.figure, (amount, length)
            yield derived(formula, total, rules.OVER_TIME, pair, amount.unit, amount.scale)


def is_spread_over_years(after: str) -> bool:
    """Whether the words after an amount make it the total of several years: ` over six years`."""
    return bool(_OVER_YEARS.match(after))


def lists(article: Article) -> Iterator[Derivation]:
    """`Tarn, Velden and Osei` as three."""
    for match in _LIST.finditer(article.text, 0, article.sentences[:_LISTING_SENTENCES][-1][1]):
        named = _NAME.finditer(article.text, *match.span())
        names = tuple(Numeral(*name.span(), name[0], "implied", Fraction(1)) for name in named)
        formula = call("Add", *(call("Span", name.text) for name in names))
        yield derived(formula, len(names), rules.SPAN, names)


def _may_be_its_part(part: Numeral, whole: Numeral, article: Article) -> bool:
    """Return False if the whole has another part, as nine has in `two out of nine`."""
    previous = article.numerals[
        bisect_left(article.numerals, whole.start, key=lambda n: n.start) - 1
    ]
    return previous is part or article.text[previous.end : whole.start] not in (" of ", " out of ")


def _is_a_count(numeral: Numeral, article: Article) -> bool:
    is_whole = numeral.scale == 1 < numeral.figure and numeral.figure.denominator == 1
    return is_whole and not numeral.unit and bool(counted(article.after(numeral, 40)))


def _near_pairs(article: Article) -> Iterator[tuple[Numeral, Numeral]]:
    by_sentence: dict[int, list[Numeral]] = {}
    for numeral in article.numerals:
        if numeral.kind == "cardinal" and numeral.value > 0:
            by_sentence.setdefault(article.sentence_of(numeral), []).append(numeral)
    for index, in_sentence in by_sentence.items():
        near = (in_sentence + by_sentence.get(index + 1, []))[:_MOST_NUMERALS]
        yield from (
            pair
            for pair in permutations(near, 2)
            if pair[0] in in_sentence or pair[1] in in_sentence
        )
