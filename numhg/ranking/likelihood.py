"""The headline model as a scorer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calc.derivation import Derivation
from mhnhg.t5.spelling import article_case, fold
from mhnhg.t5.window import excerpt
from numhg.models import Model
from numhg.ranking.scorer import Question, Scores

_ARTICLE_TOKENS = 176


@dataclass(frozen=True)
class Likelihood:
    model: Model

    def score(self, question: Question, candidates: Sequence[Derivation]) -> Scores:
        """The log probability of each filled headline, given the sentences with the evidence."""
        from mhnhg.t5.likelihood import log_likelihoods

        model, article, slot = self.model, question.article.text, question.slot
        anchors = [numeral.start for candidate in candidates for numeral in candidate.evidence]
        shown = excerpt(article, model.tokenizer, _ARTICLE_TOKENS, slot.filled(" "), anchors)
        source, plain = model.prompt.format(article=shown.text), fold(article)
        headlines = [article_case(fold(slot.filled(d.text)), plain) for d in candidates]
        return np.array(log_likelihoods(model.network, model.tokenizer, source, headlines))
