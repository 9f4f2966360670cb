"""The entailment model, asked about headlines."""

from collections.abc import Sequence
from dataclasses import dataclass

from numhg.models import Model
from numhg.reader.passages import LONG, SHORT, Statement, hypothesis, premise

_BATCH = 8
_WORTH_A_SECOND_LOOK = 0.0  # In log odds.


@dataclass(frozen=True)
class Reader:
    """Its model loads when it is first asked something."""

    model: Model

    def glance(self, statements: Sequence[Statement]) -> list[float]:
        """The log odds that each headline is true, from a short passage."""
        return self._log_odds([(premise(own, SHORT), hypothesis(own)) for own in statements])

    def read(self, statement: Statement) -> float:
        """The same, but a headline in doubt also gets a longer passage, and the better belief."""
        (first,) = self.glance([statement])
        longer = premise(statement, LONG)
        if first >= _WORTH_A_SECOND_LOOK or longer == premise(statement, SHORT):
            return first
        return max(first, *self._log_odds([(longer, hypothesis(statement))]))

    def _log_odds(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        import torch

        from mhnhg.entailment.network import pair_ids

        ids = [pair_ids(self.model.tokenizer, *pair) for pair in pairs]
        with torch.inference_mode():
            batches = (ids[at : at + _BATCH] for at in range(0, len(ids), _BATCH))
            return [odds for batch in batches for odds in self.model.entailment(batch).tolist()]
