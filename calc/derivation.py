"""A derivation: a formula, its exact value, and the article's numerals that it uses."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from calc.decimals import rounded, spell
from calc.formula import Formula, call
from calc.numerals import SCALE_LETTERS, Numeral

Rule = Literal[
    "copy",
    "words",
    "piece",
    "span",
    "date",
    "short year",
    "era",
    "years since",
    "years between",
    "year offset",
    "time since",
    "conversion",
    "percentage",
    "one in",
    "complement",
    "sum",
    "one more",
    "one fewer",
    "difference",
    "product",
    "ratio",
    "change",
    "proposed",  # By a model.
]
Rounding = Literal["exact", "round", "truncate"]
_LETTERS = {size: letter for letter, size in SCALE_LETTERS.items()}


@dataclass(frozen=True, slots=True)
class Derivation:
    """A value that a headline could state. For `$65,400` as `$65K`, the examples below."""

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
    def is_stated(self) -> bool:
        """Whether the article gives this amount itself, with no arithmetic."""
        return self.rule in ("copy", "words")

    @property
    def is_amount(self) -> bool:
        """Whether it can be rounded and scaled, as a year, a date or a name cannot."""
        if self.is_stated:
            return self.evidence[0].kind in ("cardinal", "ordinal", "fraction")
        return self.rule not in ("short year", "era", "year offset", "date", "piece")

    def in_scale(self, scale: int) -> "Derivation":
        if scale == self.scale:
            return self
        if self.scale == 1 and scale in _LETTERS:
            formula = call("Paraphrase", self.as_operand(), _LETTERS[scale])
        elif self.scale % scale == 0:
            formula = call("Multiply", self.as_operand(), self.scale // scale)
        else:
            formula = call("Divide", self.as_operand(), spell(Fraction(scale, self.scale)))
        return self._restated(formula, self.figure * self.scale / scale, scale, self.rounding)

    def to_places(self, places: int, truncate: bool = False) -> "Derivation":
        figure = rounded(self.figure, places, truncate)
        if figure == self.figure:
            return self
        formula = call("SRound" if truncate else "Round", self.as_operand(), places)
        return self._restated(formula, figure, self.scale, "truncate" if truncate else "round")

    def as_operand(self) -> Formula | str:
        """Inside another operation, NumHG writes a copied figure bare."""
        return (
            self.text if self.rule == "copy" and str(self.formula)[:4] == "Copy" else self.formula
        )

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
    value = figure if isinstance(figure, Fraction) else Fraction(figure)
    quantity = value if scale == 1 else value * scale
    return Derivation(formula, value, spell(value), rule, evidence, quantity, scale, unit)


def operand(numeral: Numeral) -> Formula | str:
    """The numeral's unsigned figure, without its scale word, as an argument in a formula."""
    if numeral.digits:
        return numeral.digits
    words = numeral.text.lstrip("$€£¥₹ ")
    if numeral.negative or numeral.scale != 1 or not (words.isascii() and words[0].isalpha()):
        whole = numeral.figure.denominator == 1
        return str(numeral.figure) if whole else call("Divide", *numeral.figure.as_integer_ratio())
    if numeral.kind == "implied" and words.lower() in ("a", "an"):
        return call("Span", f"{words} {numeral.unit}")
    if numeral.kind == "implied" and words.lower() == numeral.unit:
        return call("Span", words)
    return call("Trans", words.removesuffix("%"))
