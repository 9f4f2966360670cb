"""The operations that reporters do, on operands that may be anywhere in an article."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from calc.derivations import rules
from calc.derivations.derivation import Derivation, derived
from calc.formulas.formula import Formula, call
from calc.quantities.directions import Direction

Operation = Literal[
    "percent change", "difference", "multiple", "share", "total", "average", "product",
    "quotient", "part of a year", "years between",
]  # fmt: skip
COMPARISONS: tuple[Operation, ...] = ("percent change", "difference", "multiple")
IN_A_YEAR = {"day": 365, "week": 52, "month": 12}


@dataclass(frozen=True)
class Calculation:
    """An operation, its operands, and its exact result.

    Where two amounts are compared, the first is the base: the earlier, or what the claim's subject
    is set against. A share has the part first, and a product or a quotient has the amount first.
    """

    operation: Operation
    operands: tuple[Derivation, ...]
    result: Derivation
    is_over_time: bool = False
    """Whether the two amounts are one thing at two times, rather than two things."""

    @property
    def direction(self) -> Direction | None:
        """Return which way the second amount lies from the base, if two are compared."""
        if self.operation not in COMPARISONS:
            return None
        base, value = self.operands
        if base.origin.negative != value.origin.negative:
            return "up" if base.origin.negative else "down"
        return "up" if value.size > base.size else "down"


def compared(
    operation: Operation, base: Derivation, value: Derivation, is_over_time: bool
) -> Calculation:
    """Compare two amounts by their difference, their change in percent, or their ratio."""
    scale, (a, b) = _in_common_scale(base, value)
    old, new = abs(base.quantity), abs(value.quantity)
    gap = call("Subtract", b, a) if new > old else call("Subtract", a, b)
    pair = (base, value)
    if base.origin.negative != value.origin.negative:  # From a loss to a profit, or the reverse.
        gap, old = call("Add", a, b), -old
    if operation == "multiple":
        result = _result(call("Divide", b, a), new / old, rules.RATIO, pair, "times")
    elif operation == "percent change":
        formula = call("Multiply", call("Divide", gap, a), 100)
        result = _result(formula, 100 * abs(new - old) / old, rules.CHANGE, pair, "percent")
    else:
        unit = "percentage point" if base.unit == "percent" else _unit_of(pair)
        result = _result(gap, abs(new - old) / scale, rules.DIFFERENCE, pair, unit, scale)
    return Calculation(operation, pair, result, is_over_time)


def share(part: Derivation, whole: Derivation) -> Calculation:
    """Give a part as a percentage of a whole."""
    _, (a, b) = _in_common_scale(part, whole)
    formula = call("Multiply", call("Divide", a, b), 100)
    percent = 100 * abs(part.quantity / whole.quantity)
    pair = (part, whole)
    return Calculation("share", pair, _result(formula, percent, rules.SHARE, pair, "percent"))


def total(parts: Sequence[Derivation], is_averaged: bool = False) -> Calculation:
    """Add amounts up, or take their mean."""
    scale, operands = _in_common_scale(*parts)
    formula, figure = call("Add", *operands), Fraction(sum(abs(p.quantity) for p in parts), scale)
    if is_averaged:
        formula, figure = call("Divide", formula, len(parts)), figure / len(parts)
    rule = rules.QUOTIENT if is_averaged else rules.SUM
    result = _result(formula, figure, rule, parts, _unit_of(parts), scale)
    return Calculation("average" if is_averaged else "total", tuple(parts), result)


def product(amount: Derivation, count: Derivation) -> Calculation:
    """Multiply an amount for each year or each head by their number, or take a percentage of it."""
    formula = call("Multiply", amount.as_operand(), count.in_scale(1).as_operand())
    figure, pair = amount.figure * count.quantity, (amount, count)
    if count.unit == "percent":
        formula, figure = call("Divide", formula, 100), figure / 100
    result = _result(formula, figure, rules.PRODUCT, pair, amount.unit, amount.scale)
    return Calculation("product", pair, result)


def quotient(amount: Derivation, count: Derivation) -> Calculation:
    """Spread an amount over a number of heads, things or years."""
    formula = call("Divide", amount.in_scale(1).as_operand(), count.in_scale(1).as_operand())
    figure, pair = abs(amount.quantity) / count.quantity, (amount, count)
    result = _result(formula, figure, rules.QUOTIENT, pair, _unit_of([amount]))
    return Calculation("quotient", pair, result)


def part_of_a_year(amount: Derivation, period: str) -> Calculation:
    """Spread a year's amount over its days, weeks or months."""
    formula = call("Divide", amount.in_scale(1).as_operand(), IN_A_YEAR[period])
    figure = abs(amount.quantity) / IN_A_YEAR[period]
    result = _result(formula, figure, rules.PER_PERIOD[period], [amount], _unit_of([amount]))
    return Calculation("part of a year", (amount,), result)


def years_between(earlier: Derivation, later: Derivation, counts_both: bool = False) -> Calculation:
    """Count the years from one to another. A table's columns for 2018 and 2019 are two years."""
    formula, pair = call("Subtract", later.text, earlier.text), (earlier, later)
    formula = call("Add", formula, 1) if counts_both else formula
    years = later.figure - earlier.figure + counts_both
    return Calculation(
        "years between", pair, _result(formula, years, rules.YEARS_BETWEEN, pair, "year")
    )


def _result(
    formula: Formula,
    figure: Fraction,
    rule: rules.Rule,
    operands: Sequence[Derivation],
    unit: str | None,
    scale: int = 1,
) -> Derivation:
    evidence = tuple(numeral for operand in operands for numeral in operand.evidence)
    return derived(formula, figure, rule, evidence, unit, scale)


def _unit_of(operands: Sequence[Derivation]) -> str | None:
    """Return the first unit that an operand has. In `boarded 9 million times`, there is none."""
    return next((d.unit for d in operands if d.unit not in (None, "times")), None)


def _in_common_scale(*operands: Derivation) -> tuple[int, list[Formula | str]]:
    scale = operands[0].scale if len({d.scale for d in operands}) == 1 else 1
    return scale, [operand.in_scale(scale).as_operand() for operand in operands]
