"""Derivations by arithmetic: conversions, shares, and pairs of numerals that stand close."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from calc.article import Article
from calc.derivations import rules
from calc.derivations.derivation import Derivation, derived, operand
from calc.formulas.decimals import spell
from calc.formulas.formula import Formula, call
from calc.quantities.conversions import USUAL, ratio_of
from calc.quantities.currencies import CURRENCIES
from calc.quantities.numerals import Numeral
from calc.quantities.units import PERIODS, TEMPERATURES, YEARS_IN

# Only so many following numerals pair with each one, which keeps the work linear.
_NEIGHBOURS = 3
_OUT_OF = re.compile(
    r"(?: [a-z]+)?[- ](?:in|out of|of)[- ](?:every |(?:the|its|their) (?:[\w']+ )?)?", re.I
)
_RATE = re.compile(r"\b(?:each|apiece|per)\b")
_AHEAD_OF = re.compile(r"\b(?:before|(?:eve|shy|short|ahead) of|approaching) \w+ $")
_COMPARED = re.compile(r"\b(?:from|compared (?:to|with)|against|versus|vs\.?)(?: [\w-]+){0,4} $")
_AGES = re.compile(r"\bage[ds]? (?:of )?$")
_SINGLE = re.compile(r"\b(?:[Aa]n?|[Tt]he) [A-Za-z]+")
_THING = (
    r"(?:(?:[Aa]n?|[Hh]is|[Hh]er)(?: [a-z-]{2,20}){1,3}?|[A-Z][a-z]{1,20}(?: [A-Z][a-z]{1,20})?)"
)
_COUPLE = re.compile(rf"\b({_THING}) and ({_THING})\b")


def from_one_quantity(stated: Derivation) -> Iterator[Derivation]:
    """Yield a value in the other units that headlines commonly use."""
    if stated.unit is None or stated.scale != 1 or stated.figure <= 0 or stated.origin.part:
        return
    source, figure, evidence = stated.as_operand(), stated.figure, stated.evidence
    for larger, smaller in USUAL:
        if stated.unit not in (larger, smaller) or not (ratio := ratio_of(larger, smaller)):
            continue
        if stated.unit == larger and (figure <= 12 or ratio.denominator != 1):
            formula = call("Multiply", source, spell(ratio))
            if larger in YEARS_IN and str(source).startswith(("Trans", "Span")):
                formula = call("Trans", _with_unit(evidence[0], larger))
            is_idle = larger == "minute" or (larger == "dollar" and figure >= 1)
            if not is_idle and (larger, smaller) != ("year", "day"):
                yield derived(formula, figure * ratio, rules.CONVERSION, evidence, smaller)
        elif stated.unit == smaller and larger not in ("fortnight", "millennium"):
            is_part = larger in ("century", "hour") and ratio / figure in (2, 4)  # `Half a Century`
            if is_part or Fraction(9, 10) <= figure / ratio < 1000:
                formula = call("Divide", source, spell(ratio))
                yield derived(formula, figure / ratio, rules.CONVERSION, evidence, larger)


def converted(stated: Derivation, unit: str, is_a_change: bool = False) -> Derivation | None:
    """Convert a value to `unit`, or return None if the two units do not convert."""
    if {stated.unit, unit} <= TEMPERATURES:
        return _on_the_other_scale(stated, unit, is_a_change)
    if ratio := ratio_of(stated.unit, unit):
        operation, figure = "Multiply", stated.figure * ratio
    elif ratio := ratio_of(unit, stated.unit):
        operation, figure = "Divide", stated.figure / ratio
    else:
        return None
    formula = call(operation, stated.as_operand(), spell(ratio))
    rule = rules.CONVERSION if stated.is_stated else stated.rule
    return derived(formula, figure, rule, stated.evidence, unit, stated.scale)


def _on_the_other_scale(stated: Derivation, unit: str, is_a_change: bool) -> Derivation | None:
    """Convert between Celsius and Fahrenheit. A change of temperature has no offset of 32."""
    if stated.unit in ("degree", unit) or (stated.origin.negative and stated.figure > 0):
        return None
    source, start, ratio = stated.as_operand(), 0 if is_a_change else 32, Fraction("1.8")
    if stated.unit == "celsius":
        formula = call("Multiply", source, spell(ratio))
        formula = call("Add", formula, start) if start else formula
        figure, other = stated.figure * ratio + start, "fahrenheit"
    else:
        formula = call("Divide", call("Subtract", source, start) if start else source, spell(ratio))
        figure, other = (stated.figure - start) / ratio, "celsius"
    return derived(formula, figure, rules.CONVERSION, stated.evidence, other)


def measures(article: Article) -> Iterator[Derivation]:
    """Yield a two-part measure in both units: `4 years and 6 months` as 4.5 years or 54 months."""
    for major, minor in pairwise(article.numerals):
        if major.part == "major" and (ratio := ratio_of(major.unit, minor.unit)):
            a, b, size, pair = operand(major), operand(minor), spell(ratio), (major, minor)
            total = major.figure * ratio + minor.figure
            larger = call("Add", a, call("Divide", b, size))
            yield derived(larger, total / ratio, rules.MEASURE, pair, major.unit)
            smaller = call("Add", call("Multiply", a, size), b)
            yield derived(smaller, total, rules.MEASURE, pair, minor.unit)


def _with_unit(numeral: Numeral, unit: str) -> str:
    if numeral.text.lower() == unit:
        return numeral.text
    plural = {"century": "centuries", "millennium": "millennia"}.get(unit, unit + "s")
    return f"{numeral.text} {plural if numeral.figure > 1 else unit}"


def shares(numeral: Numeral) -> Iterator[Derivation]:
    """Yield a fraction as a percentage and as `1 in N`, and a percentage's complement."""
    source, figure, evidence = operand(numeral), numeral.figure, (numeral,)
    if numeral.kind == "fraction" and 0 < figure < 1 and numeral.unit is None:
        yield derived(
            call("Multiply", source, 100), 100 * figure, rules.PERCENTAGE, evidence, "percent"
        )
        yield derived(
            call("Divide", figure.numerator, source), figure.denominator, rules.ONE_IN, evidence
        )
        if figure.numerator > 1:
            top = call("Multiply", source, figure.denominator)
            yield derived(top, figure.numerator, rules.ONE_IN, evidence)
    elif numeral.unit == "percent" and 0 < figure < 100:
        yield derived(
            call("Subtract", 100, source), 100 - figure, rules.COMPLEMENT, evidence, "percent"
        )
        if 5 <= figure <= 50:
            formula = call("Round", call("Divide", 100, source), 0)
            yield derived(formula, int(100 / figure + Fraction(1, 2)), rules.ONE_IN, evidence)


def counts(article: Article) -> Iterator[Derivation]:
    """Yield the one or two things that the lead names, and small counts plus or minus one."""
    if match := _SINGLE.search(article.text, *article.sentences[0]):
        single = Numeral(*match.span(), match[0], "implied", Fraction(1))
        yield derived(call("Span", match[0]), 1, rules.SPAN, (single,))
    if match := _COUPLE.search(article.text, article.sentences[0][0], article.sentences[:3][-1][1]):
        both = tuple(Numeral(*match.span(g), match[g], "implied", Fraction(1)) for g in (1, 2))
        yield derived(
            call("Add", call("Span", match[1]), call("Span", match[2])), 2, rules.SPAN, both
        )
    for numeral in article.numerals:
        is_count = numeral.unit is None and numeral.value.denominator == 1 and numeral.scale == 1
        if is_count and numeral.counts and 1 <= numeral.value <= 100:
            source, figure = operand(numeral), numeral.figure
            yield derived(call("Add", source, 1), figure + 1, rules.ONE_MORE, (numeral,))
            if figure > 2:
                rule = rules.BIRTHDAY if _is_birthday_ahead(numeral, article) else rules.ONE_FEWER
                yield derived(call("Subtract", source, 1), figure - 1, rule, (numeral,))


def _is_birthday_ahead(numeral: Numeral, article: Article) -> bool:
    before = article.before(numeral, 40)
    if numeral.is_rank:
        return article.after(numeral, 9) == " birthday" and bool(_AHEAD_OF.search(before))
    return before.endswith(("would have turned ", "will turn ", "before turning "))


def from_pairs(article: Article) -> Iterator[Derivation]:
    """Yield the sums, differences, changes, shares and products of nearby numerals."""
    amounts = [n for n in article.numerals if n.kind == "cardinal" and n.figure and not n.negative]
    for index, one in enumerate(amounts):
        following = amounts[index + 1 : index + 1 + 2 * _NEIGHBOURS]
        near = [n for n in following if article.sentence_of(n) - article.sentence_of(one) <= 3]
        alike = [n for n in near if is_comparable(one, n)]
        alike = [n for n in alike if not (one.range_end or n.range_end)][:_NEIGHBOURS]
        for other in alike:
            yield from _sum_and_difference(article, one, other)
        three = (one, *alike[:2])
        if len(three) == 3 and article.sentence_of(three[2]) - article.sentence_of(one) <= 1:
            scale, (a, b, c) = _in_common_scale(*three)
            total = Fraction(sum(n.value for n in three), scale)
            yield derived(
                call("Add", call("Add", a, b), c), total, rules.SUM, three, one.unit, scale
            )
        if near and article.sentence_of(near[0]) == article.sentence_of(one):
            yield from _share_and_product(article, one, near[0])


def is_comparable(one: Numeral, other: Numeral) -> bool:
    """Return whether two amounts are of one kind and of a similar size.

    The second often leaves its unit out, as in `4.6 billion dlrs, from 3.5 billion`.
    """
    is_implied = not other.unit and min(one.scale, other.scale) > 1
    sizes = float(one.value), float(other.value)
    return (one.unit == other.unit or is_implied) and max(sizes) <= 50 * min(sizes)


def _in_common_scale(*numerals: Numeral) -> tuple[int, list[Formula | str]]:
    if len({numeral.scale for numeral in numerals}) == 1:
        return numerals[0].scale, [operand(numeral) for numeral in numerals]
    return 1, [
        operand(n) if n.scale == 1 else call("Multiply", operand(n), n.scale) for n in numerals
    ]


def _sum_and_difference(article: Article, one: Numeral, other: Numeral) -> Iterator[Derivation]:
    scale, (a, b) = _in_common_scale(one, other)
    pair, unit = (one, other), one.unit
    if not _AGES.search(article.before(one, 16)):
        total = (one.value + other.value) / scale
        yield derived(call("Add", a, b), total, rules.SUM, pair, unit, scale)
    gap = abs(one.value - other.value)
    if not gap or article.sentence_of(other) - article.sentence_of(one) > 1:
        return
    difference = call("Subtract", a, b) if one.value > other.value else call("Subtract", b, a)
    unit = "percentage point" if unit == "percent" else unit
    yield derived(difference, gap / scale, rules.DIFFERENCE, pair, unit, scale)
    if old := earlier_of(one, other, article):
        base = a if old is one else b
        formula = call("Multiply", call("Divide", difference, base), 100)
        yield derived(formula, 100 * gap / old.value, rules.CHANGE, pair, "percent")
        new = max(one, other, key=lambda numeral: numeral.value)
        if new.value >= 2 * old.value:
            ratio = call("Divide", a if new is one else b, base)
            yield derived(ratio, new.value / old.value, rules.RATIO, pair, "times")


def earlier_of(one: Numeral, other: Numeral, article: Article) -> Numeral | None:
    """Return the older of two figures, if the article says which. `one` comes first in the text."""
    if article.cell_of(one) or article.cell_of(other):
        return earlier_cell_of(one, other, article)
    between = article.text[one.end : other.start]
    if _COMPARED.search(between[-60:]):
        return other
    return (
        one if " to " in between[-40:] and re.search(r"\bfrom\b", article.before(one, 16)) else None
    )


def earlier_cell_of(one: Numeral, other: Numeral, article: Article) -> Numeral | None:
    """Return the earlier of two cells that give the same thing for different periods."""
    first, second = article.cell_of(one), article.cell_of(other)
    if not (first and second and first.is_another_period_of(second)):
        return None
    return one if (first.period or ()) < (second.period or ()) else other


def _share_and_product(article: Article, one: Numeral, other: Numeral) -> Iterator[Derivation]:
    pair = (one, other)
    if one.value < other.value and _OUT_OF.fullmatch(article.text, one.end, other.start):
        _, (a, b) = _in_common_scale(one, other)
        formula = call("Multiply", call("Divide", a, b), 100)
        yield derived(formula, 100 * one.value / other.value, rules.PERCENTAGE, pair, "percent")
    price, count = sorted(pair, key=lambda numeral: numeral.unit not in CURRENCIES)
    is_count = (count.unit is None or count.unit in PERIODS) and count.scale == 1 < count.figure
    if is_count and price.unit in CURRENCIES and _RATE.search(article.after(price, 16)):
        formula = call("Multiply", operand(price), operand(count))
        yield derived(
            formula, price.figure * count.figure, rules.PRODUCT, pair, price.unit, price.scale
        )
