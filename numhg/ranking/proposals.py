"""The formulas that a T5 model proposes for a blank."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from calc.article import Article
from calc.derivation import Derivation
from calc.errors import FormulaError
from calc.formula import parse
from calc.grounding import traced
from mhnhg.search.requests import Search
from mhnhg.t5.spelling import fold
from mhnhg.t5.window import WINDOW, excerpt
from numhg.models import Model
from numhg.ranking.slot import Slot

BEAMS = 5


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
        if derivation := known.get(str(formula)) or traced(formula, value, article):
            found.append(Proposal(derivation, probability))
    return found


def written(model: Model, article: Article, slot: Slot) -> list[tuple[str, float]]:
    source = blank_source(model, article.text, slot)
    hypotheses = model.beams.search([source], Search(BEAMS, max_tokens=64))[0]
    return [(hypothesis.text, math.exp(hypothesis.log_probability)) for hypothesis in hypotheses]


def blank_source(
    model: Model, article: str, slot: Slot, tokens: int = WINDOW, anchors: Sequence[int] = ()
) -> str:
    """The headline comes first, so that a model's own truncation cannot reach the blank."""
    shown = excerpt(article, model.tokenizer, tokens, about=slot.filled(" "), anchors=anchors)
    before, after = fold(slot.filled("\0")).split("\0", 1)
    headline = before + (model.tokenizer.mask_token or "<extra_id_0>") + after
    return model.prompt.format(article=shown.text, headline=headline)
