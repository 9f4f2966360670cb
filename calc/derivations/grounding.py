"""Keeping a model's formulas to their article: while they are written, and afterwards."""

import re
from collections.abc import Iterable
from fractions import Fraction

from calc.article import Article
from calc.derivations import rules
from calc.derivations.derivation import Derivation
from calc.formulas.formula import ARITHMETIC, Formula, Operand, calls
from calc.quantities.conversions import usual_ratios
from calc.quantities.numerals import Numeral
from calc.quantities.scanning import find_numerals

# Operands that need no mention in the article, as the ratios of units need none.
_CONSTANTS = {1, 100, 1000, 1900, 2000}


def traced(formula: Formula, value: str, article: Article) -> Derivation | None:
    """Return the derivation of a formula that the calculator does not list, if it is grounded."""
    numerals = find_numerals(value)
    if not numerals or not is_grounded(formula, article):
        return None
    used: list[Numeral] = []
    for operand in (a for node in calls(formula) for a in node.arguments if isinstance(a, Operand)):
        text = operand.text.lower()
        mentions = (n for n in (*article.numerals, article.year) if n and n not in used)
        used += [n for n in mentions if text in (n.digits, n.text.lower())][:1]
    figure = Fraction(numerals[0].value)
    return Derivation(formula, figure, value, rules.PROPOSED, tuple(used), figure)


def is_grounded(formula: Formula, article: Article) -> bool:
    """Return whether each operand is in the article, or is a constant such as 100."""
    figures = {n.figure for n in (*article.numerals, article.year) if n}
    text = " ".join(article.text.lower().split())
    for node in calls(formula):
        is_arithmetic = node.operation in ARITHMETIC
        for argument in node.arguments if is_arithmetic else node.arguments[:1]:
            if not isinstance(argument, Operand):
                continue
            numerals = find_numerals(argument.text)
            if node.operation in ("Trans", "Span") or not numerals:
                if argument.text.lower() not in text:
                    return False
            elif numerals[0].kind != "day" and (figure := numerals[0].figure) not in figures:
                if not (is_arithmetic and (figure in _CONSTANTS or figure in usual_ratios())):
                    return False
    return bool(calls(formula))


_LEAF = re.compile(r"(?i)(copy|trans|span) ?\(([^()]*)(?:\)|$)")
_FIGURES = re.compile(r"\d[\d,./]*")
_DECIMALS = {"0", "1", "2", "3"}


class Operands:
    """The operands that a constrained search may write for one article.

    Words must be quoted from the article. Figures must be among those that its derivations use,
    which include the constants of arithmetic, but they may be combined in any way.
    """

    def __init__(self, article: Article, listed: Iterable[Derivation]) -> None:
        self._text = " ".join(article.text.lower().split())
        self._used: dict[str, set[str]] = {"copy": set(), "trans": set(), "span": set()}
        self._figures = set(_DECIMALS)
        for node in (node for derivation in listed for node in calls(derivation.formula)):
            for text in (a.text for a in node.arguments if isinstance(a, Operand)):
                self._used.get(node.operation.lower(), set()).add(text.lower())
                self._figures.update(_FIGURES.findall(text))

    def allow(self, prefix: str) -> bool:
        """Return whether a formula may start with `prefix`. Its last operand may be unfinished."""
        for leaf in _LEAF.finditer(prefix):
            operation, text = leaf[1].lower(), leaf[2].strip().lower()
            is_quoted = operation != "copy" and text in self._text
            if not (is_quoted or _is_among(text, self._used[operation], leaf[0][-1] != ")")):
                return False
        rest = _LEAF.sub("_", prefix)
        return all(self._splits(run[0], run.end() == len(rest)) for run in _FIGURES.finditer(rest))

    def _splits(self, run: str, is_open: bool) -> bool:
        """Return whether digits and commas can be read as one known figure, or as several."""
        if not run or _is_among(run, self._figures, is_open):
            return True
        commas = (at for at, character in enumerate(run) if character == ",")
        return any(
            run[:at] in self._figures and self._splits(run[at + 1 :], is_open) for at in commas
        )


def _is_among(text: str, known: set[str], is_open: bool) -> bool:
    return text in known or (is_open and any(whole.startswith(text) for whole in known))
