"""The headline model as a scorer."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field

import numpy as np

from calc.derivations.derivation import Derivation
from mhnhg.text.excerpts import WINDOW, excerpt
from mhnhg.text.spelling import article_case, fold
from numhg.models import Model
from numhg.ranking.scorer import Question, Scores, ScoringRequest
from numhg.ranking.slot import Slot

_WORD = re.compile(r"\b[A-Z]{2,}\b")
_REMEMBERED = 2000


@dataclass(frozen=True)
class Likelihood:
    """Scores each candidate by the headline model's likelihood of the filled headline."""

    model: Model
    _known: dict[tuple[str, str], float] = field(default_factory=dict, compare=False)
    """A cache by source and headline. `blank` verifies its answer, which needs the same scores."""

    def score(self, asked: Sequence[ScoringRequest]) -> list[Scores]:
        """Return each filled headline's log probability. An excerpt keeps their evidence."""
        from mhnhg.search.scoring import log_likelihoods

        texts = [self._texts(*one) for one in asked]
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        new = [
            (s, filled)
            for s, filled in texts
            if any((s, text) not in self._known for text in filled)
        ]
        scored = log_likelihoods(self.model.network, self.model.tokenizer, new) if new else []
        for (source, headlines), scores in zip(new, scored, strict=True):
            self._known.update(zip(((source, text) for text in headlines), scores, strict=True))
        return [
            np.array([self._known[source, text] for text in filled]) for source, filled in texts
        ]

    def _texts(self, question: Question, candidates: Sequence[Derivation]) -> tuple[str, list[str]]:
        model, article, slot = self.model, question.article.text, question.slot
        anchors = [numeral.start for candidate in candidates for numeral in candidate.evidence]
        shown = excerpt(article, model.tokenizer, WINDOW, slot.filled(" "), anchors)
        source, plain = model.prompt.format(article=shown), fold(article)
        if slot.filled("").isupper():  # T5 cuts words in capitals into pieces that it cannot copy.
            names = set(_WORD.findall(plain))
            slot = Slot(
                *(
                    _WORD.sub(lambda w: w[0] if w[0] in names else w[0].title(), side)
                    for side in astuple(slot)
                )
            )
        return source, [article_case(fold(slot.filled(d.text)), plain) for d in candidates]
