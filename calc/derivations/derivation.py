"""A derivation: a formula, its exact value, and the article's numerals that it uses."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from calc.derivations.rules import COPY, SPAN, WORDS, Rule
from calc.formulas.decimals import rounded, spell
from calc.formulas.formula import Formula, call
from calc.quantities.numerals import LETTER_OF, Numeral

Rounding = Literal["exact", "round", "truncate"]


@dataclass(frozen=True, slots=True)
class Derivation:
    """A value that a headline could state. The examples below are for `$65,400` as `$65K`."""

    formula: Formula
    """Round(Paraphrase(65,400,K),0)"""
    figure: Fraction
    """65, the formula's value."""
    text: str
    """`65`, as the formula spells it."""
    rule: Rule
    evidence: tuple[Numeral, ...]
    quantity: Fraction
    """65400: the amount meant, before any rounding or scale."""
    scale: int = 1
    """1000: what the headline must multiply the figure by, with a K."""
    unit: str | None = None
    rounding: Rounding = "exact"

    @property
    def size(self) -> float:
        """The quantity's absolute value as a float, for fast tests that need not be exact."""
        top, bottom = self.quantity.as_integer_ratio()
        return abs(top / bottom)

    @property
    def origin(self) -> Numeral:
        """The first numeral that the derivation uses."""
        return self.evidence[0]

    @property
    def is_stated(self) -> bool:
        """Whether the article gives the value itself, with no arithmetic."""
        return self.rule.is_stated

    @property
    def is_given(self) -> bool:
        """Whether the article has the value, in these terms or in others: 21 days for 3 weeks."""
        return self.rule.is_stated or self.rule.restates

    @property
    def is_stated_cardinal(self) -> bool:
        """Whether it is a stated number like `14` or `fourteen`, and no rank, date or name."""
        return self.is_stated and self.origin.kind == "cardinal"

    @property
    def is_amount(self) -> bool:
        """Whether the value can be rounded and scaled."""
        return self.origin.is_amount if self.is_stated else self.rule.is_amount

    @property
    def is_label(self) -> bool:
        """Whether its digits name something, and count nothing: `U2`, `5pm`, `'87`."""
        if self.rule.recasts_year:
            return self.unit is None
        return (self.rule.is_verbatim or self.is_stated) and self.origin.is_label

    @property
    def is_year(self) -> bool:
        """Whether the value is a year."""
        is_named = not self.is_amount and self.origin.kind in ("year", "dateline")
        return is_named or self.rule.shifts_year

    def in_scale(self, scale: int) -> "Derivation":
        """Return the same value in thousands, millions or another scale."""
        if scale == self.scale:
            return self
        if self.scale == 1 and scale in LETTER_OF:
            formula = call("Paraphrase", self.as_operand(), LETTER_OF[scale])
        elif self.scale % scale == 0:
            formula = call("Multiply", self.as_operand(), self.scale // scale)
        elif scale % self.scale:  # Dozens.
            return self.in_scale(1).in_scale(scale)
        else:
            formula = call("Divide", self.as_operand(), scale // self.scale)
        return self._restated(formula, self.figure * self.scale / scale, scale, self.rounding)

    def to_places(self, places: int, truncate: bool = False) -> "Derivation":
        """Return the value rounded, or truncated, to so many decimal places."""
        figure = rounded(self.figure, places, truncate)
        if figure == self.figure:
            return self
        formula = call("SRound" if truncate else "Round", self.as_operand(), places)
        return self._restated(formula, figure, self.scale, "truncate" if truncate else "round")

    def as_operand(self) -> Formula | str:
        """Return it as an argument of another operation, where NumHG leaves out `Copy`."""
        is_copy = self.is_stated and self.rule.is_verbatim and str(self.formula)[:4] == "Copy"
        return self.text if is_copy else self.formula

    def _restated(
        self, formula: Formula, figure: Fraction, scale: int, rounding: Rounding
    ) -> "Derivation":
        source = (self.rule, self.evidence, self.quantity)
        return Derivation(formula, figure, spell(figure), *source, scale, self.unit, rounding)


def derived(
    formula: Formula,
    figure: Fraction | int,
    rule: Rule,
    evidence: tuple[Numeral, ...],
    unit: str | None = None,
    scale: int = 1,
) -> Derivation:
    """Make a derivation whose text and quantity follow from its figure."""
    value = figure if isinstance(figure, Fraction) else Fraction(figure)
    quantity = value if scale == 1 else value * scale
    return Derivation(formula, value, spell(value), rule, evidence, quantity, scale, unit)


def operand(numeral: Numeral) -> Formula | str:
    """Return a numeral's unsigned figure, without its scale, as an argument in a formula."""
    if numeral.digits:
        return numeral.digits
    words = numeral.text.removeprefix("WW")
    if numeral.negative or numeral.scale != 1 or not (words.isascii() and words[0].isalpha()):
        whole = numeral.figure.denominator == 1
        return str(numeral.figure) if whole else call("Divide", *numeral.figure.as_integer_ratio())
    if numeral.kind == "implied" and words.lower() in ("a", "an"):
        return call("Span", f"{words} {numeral.unit}")
    if numeral.kind == "implied" and words.lower() == numeral.unit:
        return call("Span", words)
    return call("Trans", words.removesuffix("%"))


def quoted(*evidence: Numeral) -> Derivation:
    """Make a derivation that only points at numerals, for a claim that needs no arithmetic."""
    first = evidence[0]
    if first.digits:
        figure = first.figure
        return Derivation(call("Copy", first.digits), figure, first.digits, COPY, evidence, figure)
    if first.kind in ("implied", "name"):
        return derived(call("Span", first.text), 1, SPAN, evidence)
    source = operand(first)
    formula = call("Copy", source) if isinstance(source, str) else source
    return derived(formula, first.figure, WORDS, evidence)
