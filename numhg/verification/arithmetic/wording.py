"""A calculation in words: its operands for the reader, and its working for an editor."""

import re
from collections.abc import Set
from dataclasses import replace

from calc.derivations.calculations import IN_A_YEAR, Calculation
from calc.derivations.derivation import Derivation
from calc.derivations.rules import RANK
from calc.formulas.formula import Call, Formula
from calc.quantities.currencies import SIGN_OF
from calc.quantities.numerals import Numeral
from calc.quantities.units import SHARES, plural
from calc.text.words import SCALE_WORDS
from numhg.verification.claims import Claim

_HEDGE = re.compile(
    r"(?i)\b(?:just )?(?:about|around|roughly|approximately|some|nearly|almost|close to|at least"
    r"|(?:more|less|fewer) than|over|under) $"
)
_UNIT = re.compile(
    r"(?i)[- ]?(?:(?:percentage|basis)[- ])?(?:per ?cent|pct|pc|points?|times|fold)\b"
)
_SCALE_NAMES = {size: word for word, size in SCALE_WORDS.items() if size >= 10**6}
_CONNECTIVES = {"share": " of ", "total": " and ", "average": " and ", "product": " times "}
_CONNECTIVES |= {"quotient": " across "}
_OPERATORS = {
    "Add": " plus ",
    "Subtract": " minus ",
    "Multiply": " times ",
    "Divide": " divided by ",
}
_SCALES_BY_LETTER = {"K": "thousands", "M": "millions", "B": "billions", "T": "trillions"}


def figure_phrase(claim: Claim) -> str:
    """Return the claim's figure with its hedge and its word for percent: `nearly 16 per cent`."""
    hedge, unit = _HEDGE.search(claim.before), _UNIT.match(claim.after)
    return (hedge[0] if hedge else "") + claim.numeral.text + (unit[0] if unit else "")


def operands_phrase(calculation: Calculation, said: Set[Numeral]) -> str | None:
    """Return the words that replace the figure, so that the reader can check the operands.

    Examples are `from 8.0 million to 9.2 million` and `$24 million of $96 million`, which the
    reader was trained on. None means that the result is given to the reader as a conclusion
    instead. That happens for other operations, and for a change between two figures that the
    sentence has `said` already.
    """
    figures = list(map(as_stated, calculation.operands))
    if calculation.direction:
        base, value = figures
        is_base_said, is_value_said = (operand.origin in said for operand in calculation.operands)
        if is_base_said and is_value_said:
            return None
        if calculation.is_over_time and (is_base_said or is_value_said):
            return f"to {value}" if is_base_said else f"from {base}"
        return f"from {base} to {value}" if calculation.is_over_time else f"{value} against {base}"
    link = _CONNECTIVES.get(calculation.operation)
    return link.join(figures) if link else None


def working(calculation: Calculation) -> str:
    """Return a sentence such as `44,300 to 31,000 is a fall of 30%`."""
    figures, operation = list(map(as_stated, calculation.operands)), calculation.operation
    result, is_up = in_words(readable(calculation.result)), calculation.direction == "up"
    if operation == "multiple":
        return f"{figures[1]} is {result} {figures[0]}"
    if calculation.direction and calculation.is_over_time:
        return f"{figures[0]} to {figures[1]} is a {'rise' if is_up else 'fall'} of {result}"
    if calculation.direction:
        return f"{figures[1]} is {result} {'more' if is_up else 'less'} than {figures[0]}"
    if operation == "years between":
        return f"{figures[0]} to {figures[1]} is {result}"
    if operation == "part of a year":
        period = calculation.result.rule.name.removeprefix("per ")
        return f"{figures[0]} over {IN_A_YEAR[period]} {period}s is {result} a {period}"
    if operation == "average":
        return f"the mean of {' and '.join(figures)} is {result}"
    link = {"total": " plus ", "quotient": " divided by "}.get(operation) or _CONNECTIVES[operation]
    return f"{link.join(figures)} is {result}"


def working_of(value: Derivation) -> str:
    """Return the working of any derivation, from its formula: `2019 minus 1979 is 40`."""
    exact = value.formula
    if value.rule is RANK and isinstance(exact, Call):
        rows = exact.arguments if exact.operation == "Add" else (exact,)
        return f"counting {', '.join(map(_spoken, rows))} gives place {value.text}"
    while isinstance(exact, Call) and exact.operation in ("Round", "SRound", "Paraphrase"):
        exact = exact.arguments[0]
    result = "about " * (value.rounding != "exact")
    result += value.text if value.is_year or not value.is_amount else in_words(value)
    if isinstance(exact, Call) and exact.operation in _OPERATORS:
        return f"{_spoken(exact)} is {result}"
    return f"“{'” and “'.join(numeral.text for numeral in value.evidence)}” gives {result}"


def _spoken(formula: Formula, is_inside: bool = False) -> str:
    if not isinstance(formula, Call):
        return formula.text
    if formula.operation == "Paraphrase":
        figure, letter = formula.arguments
        return f"{_spoken(figure, is_inside)} in {_SCALES_BY_LETTER[str(letter).upper()]}"
    if formula.operation == "Span" and str(formula.arguments[0]).endswith(" year"):
        return "one year"  # `last year` or `next year`
    if formula.operation not in _OPERATORS:
        return _spoken(formula.arguments[0], is_inside)
    words = _OPERATORS[formula.operation].join(_spoken(part, True) for part in formula.arguments)
    return f"({words})" if is_inside else words


def as_stated(operand: Derivation) -> str:
    """Return an operand as the article writes it."""
    if not operand.is_stated:  # A measure, such as `6 minutes 10 seconds`.
        return " ".join(f"{part.text} {plural(part.unit or '')}" for part in operand.evidence)
    text = operand.origin.text
    return text + "%" * (operand.unit == "percent" and not text.endswith("%"))


def as_a_guess(exact: Derivation, claim: Claim) -> str:
    """Return a value in words that can replace `figure_phrase`, which leaves most units out."""
    if exact.is_stated and exact.scale != 1000:
        return as_stated(exact)
    keeps_unit = exact.unit in SIGN_OF or exact.unit in SHARES
    value = readable(exact, claim.numeral)
    return in_words(value if keeps_unit else replace(value, unit=None))


def readable(exact: Derivation, like: Numeral | None = None) -> Derivation:
    """Scale and round a value as a reporter would, and no more coarsely than the numeral `like`."""
    places = len(like.digits.partition(".")[2]) if like else 0
    is_in_full = like and like.scale == 1 and exact.size < 1000 * max(1.0, abs(float(like.value)))
    scales = [scale for scale in _SCALE_NAMES if scale <= exact.size and not is_in_full]
    if like and like.scale <= exact.size < 1000 * like.scale:
        scales.append(like.scale)
    scaled = exact.in_scale(max(scales, default=1))
    size = abs(scaled.figure)
    least = 2 if size < 1 else 1 if size < 10 or (scaled.scale > 1 and size < 100) else 0
    is_as_printed = scaled.scale == exact.scale and (exact.is_stated or exact.rule.is_exact)
    is_as_printed |= exact.rule.is_exact and size < 10 and (100 * size).denominator == 1
    return scaled if is_as_printed else scaled.to_places(max(places, least))


def in_words(value: Derivation) -> str:
    """Return a value with its currency, scale and unit: `$2.6 million`, `30%`, `9 days`."""
    unit, sign = value.unit or "", SIGN_OF.get(value.unit or "", "")
    whole, point, part = value.text.replace(",", "").partition(".")
    figure = f"{int(whole):,}{point}{part}" if whole.isdigit() else value.text
    scale = {1: "", 1000: " thousand"}.get(value.scale, f" {_SCALE_NAMES.get(value.scale)}")
    if sign or unit in ("", "percent"):
        return f"{sign}{figure}{scale}{'%' * (unit == 'percent')}"
    return f"{figure}{scale} {unit if value.quantity == 1 else plural(unit)}"
