"""Finding the cause of one wrong number."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

from calc.article import Article, read_article
from calc.derivations.derivation import Derivation
from calc.derivations.grounding import is_grounded
from calc.derivations.listing import derivations
from calc.errors import FormulaError
from calc.formulas.decimals import rounded
from calc.formulas.equivalence import equivalent, operand_values
from calc.formulas.evaluation import evaluate, gives
from calc.formulas.formula import ARITHMETIC, Call, Formula, calls, parse
from calc.quantities.numerals import Numeral
from calc.quantities.scanning import find_numerals
from calc.quantities.units import EXPLICIT_UNITS, same_unit
from numhg.metrics.gold import GoldRow
from numhg.metrics.numerals import official_numerals, same_value, value_of

Cause = Literal[
    "wrong number chosen",
    "wrong operation",
    "rounding",
    "scale",
    "arithmetic slip",
    "spelling only",
    "not in the article",
    "numeral missing",
    "extra numeral",
    "gold formula and gold answer disagree",
]
# Of a headline's several wrong numerals, the one that is nearest to the gold gives the cause.
_NEAREST_FIRST: tuple[Cause, ...] = (
    "spelling only",
    "gold formula and gold answer disagree",
    "rounding",
    "scale",
    "arithmetic slip",
    "wrong operation",
    "not in the article",
    "wrong number chosen",
    "numeral missing",
)
_POWERS_OF_TEN = {Fraction(10) ** power for power in range(-12, 13) if power}
_SLIP = Fraction(1, 10)


def parsed(text: str, article: str) -> Formula | None:
    """Parse a formula, or return None if it is malformed or has no operation."""
    try:
        formula = parse(text, article)
    except FormulaError:
        return None
    return formula if isinstance(formula, Call) else None


def numeral_in(headline: str, number: str) -> Numeral | None:
    """Return the headline's numeral that has these digits."""
    return next((n for n in find_numerals(headline) if n.digits == number), None)


def _may_be_alike(one: str | None, other: str | None) -> bool:
    """Return whether two units may be the same. Only money and percentages must be marked."""
    return same_unit(one, other) or (not (one and other) and (one or other) not in EXPLICIT_UNITS)


def _says_the_same(one: Numeral, other: Numeral) -> bool:
    if "clock" in (one.kind, other.kind):
        figures, others = (official_numerals(n.text) for n in (one, other))
        return other.kind == "clock" and one.scale == 1 and figures == others[: len(figures)]
    units_clash = one.unit and other.unit and not _may_be_alike(one.unit, other.unit)
    return abs(one.value) == abs(other.value) and not units_clash


def _sources(listed: Sequence[Derivation]) -> set[tuple[int, Fraction]]:
    return {(d.origin.start, d.quantity) for d in listed if d.is_stated}


@dataclass
class Case:
    """A gold row, with the calculator's view of it."""

    gold: GoldRow

    @cached_property
    def formula(self) -> Formula | None:
        """The gold formula, if it can be parsed."""
        return parsed(self.gold.formula, self.gold.article)

    @cached_property
    def formula_fault(self) -> str | None:
        """Why the gold formula cannot be read, if there is one and it cannot."""
        if self.formula or not self.gold.formula:
            return None
        try:
            parse(self.gold.formula, self.gold.article)
        except FormulaError as error:
            return str(error)
        return "it has no operation"

    @cached_property
    def article(self) -> Article:
        """The parsed article."""
        return read_article(self.gold.article)

    @cached_property
    def derivations(self) -> list[Derivation]:
        """Every value that the calculator lists for the article."""
        return derivations(self.article)

    @property
    def needs_arithmetic(self) -> bool:
        """Whether the gold formula does arithmetic, even if it is malformed."""
        return any(operation in self.gold.formula for operation in ARITHMETIC)

    def giving(self, number: str, headline: str = "") -> list[Derivation]:
        """Return a number's derivations, in the unit and scale that any `headline` gives it."""
        value, numeral = value_of(number), numeral_in(headline, number)
        equal = [d for d in self.derivations if d.figure == value]
        if numeral is None:
            return equal
        return [
            d for d in equal if d.scale == numeral.scale and _may_be_alike(d.unit, numeral.unit)
        ]

    def mentions_as_read(self, number: str, headline: str = "") -> list[Numeral]:
        """Return the mentions of `'82` or `.22`, where the scorer sees only the digits."""
        text = headline or self.gold.masked_headline.replace("____", number)
        numerals = [*filter(None, [self.article.year]), *self.article.numerals]
        mentions = [n for n in numerals if n.digits == f".{number}"]
        if re.search(rf"(?<!\d)\.{re.escape(number)}(?!\d)", text):
            mentions += [n for n in numerals if n.digits == f"0.{number}"]
        if re.search(rf"['’‘]{re.escape(number)}(?!\d)", text) and len(number) == 2:
            years = (n for n in numerals if n.kind in ("year", "dateline"))
            mentions += [year for year in years if year.digits.endswith(number)]
        return mentions

    def mentions_of_value(self, number: str, headline: str = "") -> list[Numeral]:
        """Return the article's numerals that say the same as the one which holds `number`.

        The two may differ in spelling, and one may lack the other's unit: `2K` and `$2,000`,
        `1st` and `first`, or `2:15am` and the `15` that the scorer sees in it.
        """
        text = (headline or self.gold.masked_headline or "____").replace("____", number)
        holding = [n for n in find_numerals(text) if number in official_numerals(n.text)]
        whole = max(holding, key=lambda numeral: len(numeral.text), default=None)
        stated = (numeral for numeral in self.article.numerals if numeral.kind != "implied")
        return [numeral for numeral in stated if whole and _says_the_same(whole, numeral)]

    def cause(self, numbers: Sequence[str], formula: Formula | None, headline: str = "") -> Cause:
        """Return the cause of an error. `numbers` is an answer, or a `headline`'s numerals."""
        if not numbers:
            return "numeral missing"
        if self.gold.numeral in numbers or not self.gold.numeral:
            return "extra numeral"
        causes = (self._cause_of(number, formula, headline) for number in numbers)
        return min(causes, key=_NEAREST_FIRST.index)

    def _cause_of(self, number: str, formula: Formula | None, headline: str) -> Cause:
        cause = self._by_the_derivations(number, formula, headline)
        is_stated = not formula and self.mentions_of_value(number, headline)
        return "wrong number chosen" if cause == "not in the article" and is_stated else cause

    def _by_the_derivations(self, number: str, formula: Formula | None, headline: str) -> Cause:
        gold = self.gold
        if same_value(number, gold.numeral):
            return "spelling only"
        if gold.formula and not self._gold_agrees():
            return "gold formula and gold answer disagree"
        value, wanted = value_of(number), value_of(gold.numeral)
        if value is None and not any(character.isdigit() for character in number):
            return "numeral missing"
        if value is None or wanted is None:
            return "wrong number chosen" if number in gold.article else "not in the article"
        stated = [d for d in self.giving(number, headline) if d.is_stated]
        if not stated and not formula and self.mentions_as_read(number, headline):
            return "wrong number chosen"
        predicted, in_gold = numeral_in(headline, number), numeral_in(gold.text, gold.numeral)
        if predicted and in_gold:
            is_shared = self._is_the_source(stated)
            is_vague = is_shared and _may_be_alike(predicted.unit, in_gold.unit)
            if not (
                same_unit(predicted.unit, in_gold.unit) or is_vague
            ):  # Two different quantities.
                return (
                    "wrong number chosen" if self.giving(number, headline) else "not in the article"
                )
            if is_shared and predicted.scale != in_gold.scale and predicted.value != in_gold.value:
                return "rounding"
        is_in_scale = not (predicted and in_gold) or predicted.scale == in_gold.scale
        if is_in_scale and self._is_rounding(value, wanted, stated):
            return "rounding"
        if formula and not gives(str(formula), number):
            is_right = self.formula and equivalent(formula, self.formula)
            if is_right or is_grounded(formula, self.article):
                return "arithmetic slip"
        is_shifted = wanted and value / wanted in _POWERS_OF_TEN
        if is_shifted and (not stated or self._is_the_source(stated)):
            return "scale"
        return self._wrong_choice(number, value, wanted, formula, bool(stated))

    def _gold_agrees(self) -> bool:
        gold = self.gold
        try:
            return same_value(evaluate(gold.formula, gold.article).text, gold.numeral)
        except FormulaError:
            return False

    def _is_the_source(self, stated: list[Derivation]) -> bool:
        return not _sources(stated).isdisjoint(_sources(self.giving(self.gold.numeral)))

    def _is_rounding(self, value: Fraction, wanted: Fraction, stated: list[Derivation]) -> bool:
        if not wanted or not Fraction(1, 2) <= value / wanted <= 2:
            return False
        if self._is_the_source(stated):
            return True
        if any(d.rounding == "exact" for d in stated):
            return False  # The article has this number too.
        inner = [wanted, value]
        for node in calls(self.formula) if self.formula else ():
            if node.operation in ("Round", "SRound"):
                inner.append(evaluate(node.arguments[0]).exact)
        return any(
            {value, wanted}
            <= {exact, *(rounded(exact, p, t) for p in range(3) for t in (False, True))}
            for exact in inner
        )

    def _wrong_choice(
        self, number: str, value: Fraction, wanted: Fraction, formula: Formula | None, stated: bool
    ) -> Cause:
        if formula and not is_grounded(formula, self.article):
            return "not in the article"
        operands = operand_values(self.formula) if self.formula else []
        predicted = operand_values(formula) if formula else [str(value)]
        computes = formula is not None and any(c.operation in ARITHMETIC for c in calls(formula))
        # The right numbers, or some of them, put through the wrong steps.
        if (self.needs_arithmetic and set(predicted) <= set(operands)) or (
            computes and set(operands) <= set(predicted) and operands
        ):
            return "wrong operation"
        if stated or formula:
            return "wrong number chosen"
        if self.needs_arithmetic:
            if any(operand_values(d.formula) == operands for d in self.giving(number)):
                return "wrong operation"
            if abs(value - wanted) <= max(Fraction(1), _SLIP * abs(wanted)):
                return "arithmetic slip"
        return "not in the article"
