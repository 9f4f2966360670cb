"""The entailment model, asked about headlines."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from numhg.models import Model
from numhg.reader.passages import LONG, SHORT, Statement, hypothesis, premise

_WORTH_A_SECOND_LOOK = 0.0  # In log odds.
_REMEMBERED = 1024  # `blank` and `generate` ask again about the candidate that they choose.


def probability(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2  # The logistic function, with no overflow.


class Reader:
    """Its model loads when it is first asked something."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._remembered = lru_cache(_REMEMBERED)(self.log_odds)

    @property
    def weights(self) -> Mapping[str, float]:
        """For joining its opinion with the calculator's."""
        return self.model.folder.settings.blend

    def glance(self, *statements: Statement) -> float:
        """The log odds that the headline is true, from a short passage.

        Several statements are one headline against several articles, which are read together.
        """
        return self._ask(statements, SHORT)

    def read(self, *statements: Statement) -> float:
        """The same, but a headline in doubt also gets a longer passage.

        A better belief there lifts it half way, since more text also lets more false ones pass.
        """
        if (first := self.glance(*statements)) >= _WORTH_A_SECOND_LOOK:
            return first
        return max(first, (first + self._ask(statements, LONG)) / 2)

    def _ask(self, statements: Sequence[Statement], characters: int) -> float:
        passages = (premise(statement, characters // len(statements)) for statement in statements)
        return self._remembered(" ".join(passages), hypothesis(statements[0]))

    def log_odds(self, passage: str, headline: str) -> float:
        import torch

        from mhnhg.entailment.network import pair_ids

        network = self.model.entailment
        with torch.inference_mode():
            return float(network([pair_ids(self.model.tokenizer, passage, headline)]))
