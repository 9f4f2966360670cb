"""Tracing a formula that a model wrote back to its article."""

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
    """For a formula that no rule of the calculator lists."""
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
    """Whether each operand is in the article, or is a constant of arithmetic such as 100."""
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
