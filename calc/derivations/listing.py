"""Listing every value that a headline could state about an article."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from calc.article import Article
from calc.derivations import rules
from calc.derivations.arithmetic import counts, from_one_quantity, from_pairs, measures, shares
from calc.derivations.chronology import calendar_derivations
from calc.derivations.derivation import Derivation, derived, operand
from calc.formulas.decimals import decimal_places
from calc.formulas.formula import Call, call
from calc.quantities.numerals import MAX_DIGITS, SCALE_LETTERS, Numeral
from calc.quantities.units import YEARS_IN

# Arithmetic on values below this stays within the formula language's limit on digits.
_LARGEST = 10 ** (MAX_DIGITS // 2)


def exact_values(article: Article) -> list[Derivation]:
    """Return every amount that the article states or implies, unrounded and in its own scale."""
    numerals = (*filter(None, [article.year]), *article.numerals)
    stated = [derivation for numeral in numerals for derivation in _stated(numeral)]
    dated = list(calendar_derivations(article))
    convertible = [d for d in stated + dated if d.rule.converts and not d.origin.is_rank]
    computed = [
        *dated,
        *(converted for derivation in convertible for converted in from_one_quantity(derivation)),
        *(share for numeral in article.numerals for share in shares(numeral)),
        *measures(article),
        *counts(article),
        *from_pairs(article),
    ]
    return stated + [d for d in computed if d.size < _LARGEST]


def derivations(article: Article) -> list[Derivation]:
    """Return the exact values, each in the scales and roundings that headlines use."""
    return [form for quantity in exact_values(article) for form in forms(quantity)]


def _stated(numeral: Numeral) -> Iterator[Derivation]:
    evidence, unit, scale = (numeral,), numeral.unit, numeral.scale
    figure, digits = numeral.figure, numeral.digits
    if numeral.kind == "vague":
        formula = call("Copy", digits) if digits else call("Trans", numeral.text)
        yield replace(
            derived(formula, figure, rules.VAGUE, evidence, unit), text=digits or str(figure)
        )
    elif digits:
        yield Derivation(
            call("Copy", digits), figure, digits, rules.COPY, evidence, figure * scale, scale, unit
        )
        if numeral.may_be_meters:
            yield Derivation(
                call("Copy", digits), figure, digits, rules.COPY, evidence, figure, 1, "meter"
            )
        if numeral.negative:
            signed = (call("Copy", f"-{digits}"), -figure, f"-{digits}")
            yield Derivation(*signed, rules.COPY, evidence, numeral.value, scale, unit)
        for piece in digits.split("/") if "/" in digits else ():
            value = Fraction(piece.replace(",", ""))
            yield Derivation(call("Copy", piece), value, piece, rules.PIECE, evidence, value)
    elif numeral.kind != "name":
        source = operand(numeral)
        formula = source if isinstance(source, Call) else call("Copy", source)
        yield derived(formula, figure, rules.WORDS, evidence, unit, scale)


def forms(quantity: Derivation) -> Iterator[Derivation]:
    """Yield a value's written forms: `$65,400` gives 65,400, 65.4 (K) and 65 (K)."""
    if not quantity.is_amount:
        yield quantity
        return
    size = quantity.size
    if quantity.is_stated:
        yield quantity
        if quantity.rule.is_verbatim and "," in quantity.text and size < 10**4:
            plain = quantity.text.replace(",", "")
            yield replace(quantity, formula=call("Copy", plain), text=plain)
        if (quantity.origin.kind == "fraction" and size < 1) or size >= _LARGEST:
            return
    scales = [s for s in SCALE_LETTERS.values() if 0.9 * s <= size < 1000 * s]
    if size < 1000 or (size < 10**4 and not quantity.is_stated):
        scales.insert(0, 1)
    for scale in scales:
        scaled = quantity.in_scale(scale)
        places = decimal_places(scaled.figure)
        if not (scaled is quantity and quantity.is_stated) and places is not None and places <= 2:
            yield scaled
        yield from _roundings(scaled)


def _roundings(exact: Derivation) -> Iterator[Derivation]:
    size = abs(float(exact.figure))
    if exact.figure.denominator == 1 and not (exact.is_stated and size >= 90):
        return
    roundings = [exact.to_places(0)]
    if exact.is_stated or exact.unit in YEARS_IN:
        roundings.append(exact.to_places(0, truncate=True))
    if size < 100 and (exact.is_stated or exact.scale > 1):
        roundings.append(exact.to_places(1))
    if size < 10 and exact.is_stated:
        roundings += [exact.to_places(1, truncate=True), exact.to_places(2)]
    if size >= 90 and exact.is_stated:
        rough = exact.to_places(1 - len(str(int(size))))
        if abs(rough.figure - exact.figure) <= size / 20:
            roundings.append(rough)
    seen = {exact.figure, Fraction(0)}
    for form in roundings:
        if form.figure not in seen:
            seen.add(form.figure)
            yield form
