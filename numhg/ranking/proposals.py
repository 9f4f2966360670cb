"""The formula model as a scorer, and the formulas that it proposes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from calc.derivations.derivation import Derivation
from calc.derivations.formula_prefixes import Operands
from calc.derivations.grounding import traced
from calc.errors import FormulaError
from calc.formulas.formula import parse
from mhnhg.search.requests import Search
from mhnhg.text.excerpts import WINDOW, excerpt
from mhnhg.text.spelling import fold
from numhg.models import Model
from numhg.ranking.scorer import Asked, Question, Scores
from numhg.ranking.slot import Slot

BEAMS = 5
_UNPROPOSED = 0.02
# A formula that is further behind the likeliest would count for less than that.
_MARGIN = -math.log(_UNPROPOSED)

Written = Sequence[tuple[str, float]]
"""A model's texts, each with its probability."""


@dataclass(frozen=True)
class Proposal:
    derivation: Derivation
    probability: float


class Proposer:
    """Writes for each question once, however often it is asked about it."""

    def __init__(self, model: Model, margin: float = _MARGIN) -> None:
        self.model, self._margin = model, margin
        self._proposed: WeakKeyDictionary[Question, list[Proposal]] = WeakKeyDictionary()

    def score(self, asked: Sequence[Asked]) -> list[Scores]:
        """The log probability of the proposals that give each candidate's value."""

        def votes(proposals: Sequence[Proposal], text: str) -> float:
            return _UNPROPOSED + sum(p.probability for p in proposals if p.derivation.text == text)

        pairs = zip(self.proposals([question for question, _ in asked]), asked, strict=True)
        return [
            np.log([votes(proposals, d.text) for d in candidates])
            for proposals, (_, candidates) in pairs
        ]

    def proposals(self, questions: Sequence[Question]) -> list[list[Proposal]]:
        """The model's best formulas, without those that fail or that invent an operand."""
        new = [question for question in questions if question not in self._proposed]
        by_question = written(self.model, new, held=True, margin=self._margin)
        for question, formulas in zip(new, by_question, strict=True):
            self._proposed[question] = list(_sound(question, formulas))
        return [self._proposed[question] for question in questions]


def _sound(question: Question, formulas: Written) -> Iterator[Proposal]:
    from calc.formulas.evaluation import evaluate, plain

    article, known = question.article, {str(d.formula): d for d in reversed(question.listed)}
    for text, probability in formulas:
        try:
            formula = plain(parse(text, article.text))
            value = evaluate(formula).text
        except FormulaError:
            continue
        if derivation := known.get(str(formula)) or traced(formula, value, article):
            yield Proposal(derivation, probability)


def written(
    model: Model, questions: Sequence[Question], held: bool = False, margin: float = math.inf
) -> list[Written]:
    """`held` keeps a formula to the article's operands. With no question, no model is loaded."""
    if not questions:
        return []
    sources = [blank_source(model, question.article.text, question.slot) for question in questions]
    guards = (Operands(q.article, q.listed).allow if held else None for q in questions)
    searches = ([Search(BEAMS, max_tokens=64, allows=guard, margin=margin)] for guard in guards)
    by_question = model.searcher.decode(
        list(zip(model.searcher.encode(sources), searches, strict=True))
    )
    return [[(h.text, math.exp(h.log_probability)) for h in beams] for beams in by_question]


def blank_source(model: Model, article: str, slot: Slot, tokens: int = WINDOW) -> str:
    """The headline comes first, so that a model's own truncation cannot reach the blank."""
    shown = excerpt(article, model.tokenizer, tokens, about=slot.filled(" "))
    before, after = fold(slot.filled("\0")).split("\0", 1)
    headline = before + (model.tokenizer.mask_token or "<extra_id_0>") + after
    return model.prompt.format(article=shown, headline=headline)
