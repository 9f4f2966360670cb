"""The exact value of a formula. sympy gets rationals built from the tree, and never text."""

import datetime
import functools
import operator
import re
from dataclasses import dataclass
from fractions import Fraction

import sympy

from calc.arguments import expect
from calc.errors import FormulaError
from calc.formulas.decimals import rounded, spell
from calc.formulas.formula import Call, Formula, Operand, call, parse
from calc.quantities.numerals import MAX_DIGITS, SCALE_LETTERS, Numeral
from calc.quantities.scanning import find_numerals, roman_value
from calc.quantities.units import YEARS_IN
from calc.text.dates import MONTH, month_number
from calc.text.words import SCALE_WORDS

_OPERATORS = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "Divide": operator.truediv,
}
_SCALES = {letter.lower(): size for letter, size in SCALE_LETTERS.items()} | SCALE_WORDS
_PAST = re.compile(r"(?i)(?:the )?(?:last|previous) (?:year|month|week)|yesterday")
_COMMON_YEAR = 2001


@dataclass(frozen=True)
class Value:
    """A formula's exact value, and its `text` as a headline would spell it."""

    exact: Fraction
    text: str


def evaluate(formula: Formula | str, article: str = "") -> Value:
    """Evaluate a formula. One that has no value raises a `FormulaError` with a position."""
    tree = parse(formula, article) if isinstance(formula, str) else formula
    if isinstance(tree, Call) and tree.operation in ("Copy", "Trans"):
        operand = tree.arguments[0]
        if date := _date(operand):
            return Value(Fraction(date.month, date.day), f"{date.month}/{date.day}")
        if tree.operation == "Copy" and isinstance(operand, Operand):
            numeral = _numeral(operand)
            if numeral.digits:
                figure = -numeral.figure if numeral.negative else numeral.figure
                return Value(figure, f"-{numeral.digits}" if numeral.negative else numeral.digits)
    exact = _fraction(_value(tree))
    return Value(exact, spell(exact))


def calculate(formula: str, article: str = "") -> str:
    """Return a formula's value as a headline would spell it. `article` settles ambiguous commas."""
    expect("the formula", formula, str)
    expect("the article", article, str)
    return evaluate(formula, article).text


def gives(formula: str, answer: str, article: str = "") -> bool:
    """Return whether a formula has a value, and spells it as `answer`."""
    try:
        return evaluate(formula, article).text == answer
    except FormulaError:
        return False


def _value(node: Formula) -> sympy.Rational:
    if isinstance(node, Operand):
        numeral = _numeral(node)
        value = numeral.value / 100 if node.text.endswith("%") else numeral.value
        return sympy.Rational(value.numerator, value.denominator)
    result = _apply(node)
    if abs(result) >= 10**MAX_DIGITS or result.q >= 10 ** (4 * MAX_DIGITS):
        raise FormulaError(f"{node.operation} gives more than {MAX_DIGITS} digits", node.position)
    return result


def _apply(node: Call) -> sympy.Rational:
    first, last = node.arguments[0], node.arguments[-1]
    match node.operation:
        case "Span":
            return sympy.Integer(1)
        case "Copy" | "Trans":
            return _stated(first, node.operation) if isinstance(first, Operand) else _value(first)
        case "Paraphrase":
            if (scale := _SCALES.get(str(last).lower())) is None:
                raise FormulaError(f"{last} is not a scale: use K, M, B or T", last.position)
            return _value(first) / scale
        case "Round" | "SRound":
            places = _value(last) if len(node.arguments) == 2 else sympy.Integer(0)
            if places.q != 1 or abs(places) > MAX_DIGITS:
                limits = f"from -{MAX_DIGITS} to {MAX_DIGITS}"
                raise FormulaError(f"the decimals must be a whole number {limits}", last.position)
            value = rounded(_fraction(_value(first)), int(places), node.operation == "SRound")
            return sympy.Rational(value.numerator, value.denominator)
        case "Subtract" if (later := _date(first)) and (earlier := _date(last)):
            days = (later - earlier).days
            return sympy.Integer(days % 365 if later.year == earlier.year == _COMMON_YEAR else days)
    values = [_value(argument) for argument in node.arguments]
    if node.operation == "Divide" and values[1] == 0:
        raise FormulaError("division by zero", last.position)
    if _steps_back(node):
        values[-1] = -values[-1]
    return functools.reduce(_OPERATORS[node.operation], values)


def plain(formula: Formula) -> Formula:
    """Rewrite NumHG's `Add(2011,Span(last year))`, which steps back, as a `Subtract`."""
    if not isinstance(formula, Call):
        return formula
    *others, last = arguments = tuple(map(plain, formula.arguments))
    if _steps_back(formula):
        return call("Subtract", call("Add", *others) if others[1:] else others[0], last)
    return Call(formula.operation, arguments, formula.position)


def _steps_back(node: Call) -> bool:
    first, last = node.arguments[0], node.arguments[-1]
    if node.operation != "Add" or not isinstance(last, Call) or last.operation != "Span":
        return False
    try:
        return bool(_PAST.fullmatch(str(last.arguments[0])) and _value(first) > 1000)
    except FormulaError:
        return False


def _stated(operand: Operand, operation: str) -> sympy.Rational:
    """Evaluate `Copy`, which drops a scale word, or `Trans`, for which `two decades` is 20."""
    if re.fullmatch(MONTH, operand.text, re.IGNORECASE):
        return sympy.Integer(month_number(operand.text))
    numeral = _numeral(operand)
    if operation == "Copy":
        value = numeral.value / numeral.scale
    else:
        value = numeral.value * YEARS_IN.get(numeral.unit or "", 1)
    return sympy.Rational(value.numerator, value.denominator)


def _numeral(operand: Operand) -> Numeral:
    text = operand.text
    if sum(c.isdecimal() for c in text) > MAX_DIGITS:
        raise FormulaError(f"a number has more than {MAX_DIGITS} digits", operand.position)
    if re.fullmatch(r"\d+/0+", text):
        raise FormulaError("division by zero", operand.position)
    if value := roman_value(text):
        return Numeral(0, len(text), text, "roman", Fraction(value))
    # A bare `quarter` is a number nowhere but in a formula.
    numerals = find_numerals("a quarter" if text.lower() == "quarter" else text)
    is_exponent = re.fullmatch(r"[\d.]+[eE][-+]?\d+", text)
    if len(numerals) != 1 or is_exponent or numerals[0].kind == "day":
        raise FormulaError(f"{text!r} is not one number", operand.position)
    return numerals[0]


def _date(node: Formula) -> datetime.date | None:
    match = re.fullmatch(rf"({MONTH}) ?(\d\d?)(?:st|nd|rd|th)?(?: (\d{{4}}))?", str(node), re.I)
    if not match:
        return None
    try:
        leap_day = (month_number(match[1]), int(match[2])) == (2, 29)
        year = int(match[3] or _COMMON_YEAR - leap_day)
        return datetime.date(year, month_number(match[1]), int(match[2]))
    except ValueError:
        raise FormulaError(f"{node} is not a date", node.position) from None


def _fraction(value: sympy.Rational) -> Fraction:
    return Fraction(int(value.p), int(value.q))
