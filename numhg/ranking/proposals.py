"""The formula model as a scorer, and the formulas that it proposes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from calc.derivation import Derivation
from calc.errors import FormulaError
from calc.formula import parse
from calc.grounding import traced
from mhnhg.search.requests import Search
from mhnhg.t5.spelling import fold
from mhnhg.t5.window import WINDOW, excerpt
from numhg.models import Model
from numhg.ranking.scorer import Question, Scores
from numhg.ranking.slot import Slot

BEAMS = 5
_UNPROPOSED = 0.02


@dataclass(frozen=True)
class Proposal:
    derivation: Derivation
    probability: float


class Proposer:
    """Writes for each question once, however often it is asked about it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._made: WeakKeyDictionary[Question, list[Proposal]] = WeakKeyDictionary()

    def score(self, question: Question, candidates: Sequence[Derivation]) -> Scores:
        """The log probability of the proposals that give each candidate's value."""
        made = self.proposals(question)
        votes = [
            sum(p.probability for p in made if p.derivation.text == d.text) for d in candidates
        ]
        return np.log([_UNPROPOSED + vote for vote in votes])

    def proposals(self, question: Question) -> list[Proposal]:
        """The model's best formulas, without those that fail or that invent an operand."""
        if question not in self._made:
            self._made[question] = list(self._propose(question))
        return self._made[question]

    def _propose(self, question: Question) -> Iterator[Proposal]:
        from calc.evaluation import evaluate

        article, known = question.article, {str(d.formula): d for d in reversed(question.listed)}
        for text, probability in written(self.model, question):
            try:
                formula = parse(text, article.text)
                value = evaluate(formula).text
            except FormulaError:
                continue
            if derivation := known.get(str(formula)) or traced(formula, value, article):
                yield Proposal(derivation, probability)


def written(model: Model, question: Question) -> list[tuple[str, float]]:
    source = blank_source(model, question.article.text, question.slot)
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
