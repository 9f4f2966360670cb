"""The formula model as a scorer, and the formulas that it proposes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from calc.derivations.derivation import Derivation
from calc.derivations.grounding import Operands, traced
from calc.errors import FormulaError
from calc.formulas.formula import parse
from mhnhg.search.requests import Search
from mhnhg.text.excerpts import WINDOW, excerpt
from mhnhg.text.spelling import fold
from numhg.models import Model
from numhg.ranking.scorer import Question, Scores, ScoringRequest
from numhg.ranking.settings import SETTINGS
from numhg.ranking.slot import Slot

_MARGIN = -math.log(SETTINGS.proposal_smoothing)

ScoredTexts = Sequence[tuple[str, float]]
"""A model's outputs, each with its probability."""


@dataclass(frozen=True)
class Proposal:
    """A formula that the model wrote, with its probability."""

    derivation: Derivation
    probability: float


class Proposer:
    """Runs the formula model, at most once for each question."""

    def __init__(self, model: Model, margin: float = _MARGIN) -> None:
        self.model, self._margin = model, margin
        self._proposed: WeakKeyDictionary[Question, list[Proposal]] = WeakKeyDictionary()

    def score(self, asked: Sequence[ScoringRequest]) -> list[Scores]:
        """Return the log of the total probability of the formulas that give each value."""

        def votes(proposals: Sequence[Proposal], text: str) -> float:
            return SETTINGS.proposal_smoothing + sum(
                p.probability for p in proposals if p.derivation.text == text
            )

        pairs = zip(self.proposals([question for question, _ in asked]), asked, strict=True)
        return [
            np.log([votes(proposals, d.text) for d in candidates])
            for proposals, (_, candidates) in pairs
        ]

    def proposals(self, questions: Sequence[Question]) -> list[list[Proposal]]:
        """Return the best formulas, without those that fail or that invent an operand."""
        new = [question for question in questions if question not in self._proposed]
        by_question = best_outputs(self.model, new, constrained=True, margin=self._margin)
        for question, formulas in zip(new, by_question, strict=True):
            self._proposed[question] = list(_valid(question, formulas))
        return [self._proposed[question] for question in questions]


def _valid(question: Question, formulas: ScoredTexts) -> Iterator[Proposal]:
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


def best_outputs(
    model: Model, questions: Sequence[Question], constrained: bool = False, margin: float = math.inf
) -> list[ScoredTexts]:
    """Run beam search for each question. `constrained` allows only the article's operands."""
    if not questions:
        return []
    sources = [blank_source(model, question.article.text, question.slot) for question in questions]
    guards = (Operands(q.article, q.listed).allow if constrained else _any for q in questions)
    searches = (
        [Search(SETTINGS.formula_beams, max_tokens=64, allows=guard, margin=margin)]
        for guard in guards
    )
    by_question = model.searcher.decode(
        list(zip(model.searcher.encode(sources), searches, strict=True))
    )
    return [[(b.text, math.exp(b.log_probability)) for b in beams] for beams in by_question]


def _any(prefix: str) -> bool:
    return True


def blank_source(model: Model, article: str, slot: Slot, tokens: int = WINDOW) -> str:
    """Return a model's input for a blank. The headline is first, so truncation spares it."""
    shown = excerpt(article, model.tokenizer, tokens, about=slot.filled(" "))
    before, after = fold(slot.filled("\0")).split("\0", 1)
    headline = before + (model.tokenizer.mask_token or "<extra_id_0>") + after
    return model.prompt.format(article=shown, headline=headline)
