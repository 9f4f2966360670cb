"""The formulas that a T5 model proposes for a blank."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from calc.article import Article
from calc.derivation import Derivation
from calc.errors import FormulaError
from calc.formula import ARITHMETIC, Formula, Operand, calls, parse
from calc.numerals import Numeral, find_numerals
from calc.units import CONVERSIONS
from mhnhg.beams import Search
from mhnhg.window import WINDOW
from numhg.blanks.slot import Slot
from numhg.models import Model
from numhg.tasks import blank_source

BEAMS = 5
# Operands that need no mention in the article.
_CONSTANTS = {1, 100, 1000, 1900, 2000, *(ratio for _, _, ratio in CONVERSIONS)}


@dataclass(frozen=True)
class Proposal:
    derivation: Derivation
    probability: float


def proposals(
    model: Model, article: Article, slot: Slot, listed: Sequence[Derivation]
) -> list[Proposal]:
    """The model's best formulas, without those that fail or that invent an operand."""
    from calc.evaluation import evaluate

    found = []
    known = {str(derivation.formula): derivation for derivation in reversed(listed)}
    for text, probability in written(model, article, slot):
        try:
            formula = parse(text, article.text)
            value = evaluate(formula).text
        except FormulaError:
            continue
        if derivation := known.get(str(formula)) or _derivation(formula, value, article):
            found.append(Proposal(derivation, probability))
    return found


def _derivation(formula: Formula, value: str, article: Article) -> Derivation | None:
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
    return Derivation(formula, figure, value, "proposed", tuple(used), figure)


def is_grounded(formula: Formula, article: Article) -> bool:
    """Whether each operand is in the article, or is a constant of arithmetic such as 100."""
    figures = {n.figure for n in (*article.numerals, article.year) if n}
    text = " ".join(article.text.lower().split())
    for node in calls(formula):
        is_arithmetic = node.operation in ARITHMETIC
        for argument in node.arguments if is_arithmetic else node.arguments[:1]:
            if not isinstance(argument, Operand):
                continue
            known = figures | _CONSTANTS if is_arithmetic else figures
            numerals = find_numerals(argument.text)
            if node.operation in ("Trans", "Span") or not numerals:
                if argument.text.lower() not in text:
                    return False
            elif numerals[0].kind != "day" and numerals[0].figure not in known:
                return False
    return bool(calls(formula))


def written(model: Model, article: Article, slot: Slot) -> list[tuple[str, float]]:
    source = blank_source(model.prompt, article.text, slot, model.tokenizer, WINDOW)
    hypotheses = model.beams.search([source], Search(BEAMS, max_tokens=64))[0]
    return [(hypothesis.text, math.exp(hypothesis.log_probability)) for hypothesis in hypotheses]
