"""Running the entailment model on headlines."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from numhg.models import Model
from numhg.reader.passages import LONG, SHORT, Statement, hypothesis, premise

if TYPE_CHECKING:
    from mhnhg.devices import BatchSize

Pair = tuple[str, str]
"""A passage and a headline."""
_UNDECIDED = (-4.0, 1.0)  # In log odds. Chosen on `stack` and `tune`.
_REMEMBERED = 1024  # `blank` and `generate` ask again about the candidate that they choose.
_GPU_BATCH = 4


def probability(log_odds: float) -> float:
    """Convert log odds to a probability."""
    return (1 + math.tanh(log_odds / 2)) / 2  # The logistic function, with no overflow.


class Reader:
    """Reads headlines against their articles. Its model loads on first use."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._known: dict[Pair, float] = {}

    @property
    def weights(self) -> Mapping[str, float]:
        """The calibration's weights, which combine the reader's score with the calculator's."""
        return self.model.folder.settings.blend

    def read_short(self, *statements: Statement) -> float:
        """Return the log odds that the headline is true, from a short passage.

        Several statements are one headline against several articles, which are read together.
        """
        return self._ask([_pair(statements, SHORT)])[0]

    def read_short_each(self, cases: Sequence[Sequence[Statement]]) -> list[float]:
        """Return what `read_short` would for each case, read in batches."""
        return self._ask([_pair(statements, SHORT) for statements in cases])

    def read_rewordings(
        self, rewordings: Sequence[str], statements: Sequence[Statement]
    ) -> list[float]:
        """Return the log odds of each rewording, against the original headline's short passage."""
        passage, _ = _pair(statements, SHORT)
        reworded = (replace(_as_one(statements), headline=text) for text in rewordings)
        return self._ask([(passage, hypothesis(statement)) for statement in reworded])

    def read(self, *statements: Statement) -> float:
        """Return the log odds that the headline is true. A long passage decides a close case."""
        if not _UNDECIDED[0] <= (first := self.read_short(*statements)) < _UNDECIDED[1]:
            return first
        return self._ask([_pair(statements, LONG)])[0]

    def read_ahead(self, statements: Iterable[Statement]) -> None:
        """Read many statements in batches, which is faster, and cache the results."""
        self._ask([_pair([statement], SHORT) for statement in islice(statements, _REMEMBERED)])

    def _ask(self, pairs: Sequence[Pair]) -> list[float]:
        # Copy the cached results first, since another batch may evict them while this one waits.
        known = {pair: self._known[pair] for pair in pairs if pair in self._known}
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            known.update(zip(new, self.log_odds(new), strict=True))
        self._known |= known
        for oldest in list(islice(self._known, max(0, len(self._known) - _REMEMBERED))):
            del self._known[oldest]
        return [known[pair] for pair in pairs]

    def log_odds(self, pairs: Sequence[Pair]) -> list[float]:
        """Run the model on pairs of a passage and a headline, without the cache."""
        import torch

        from mhnhg.entailment.network import pair_ids

        network = self.model.entailment
        encoded = [pair_ids(self.model.tokenizer, *pair) for pair in pairs]
        with torch.inference_mode():
            return self._batches.map(lambda batch: network(batch).tolist(), encoded, len)

    @cached_property
    def _batches(self) -> "BatchSize":
        from mhnhg.devices import BatchSize

        # One passage fills a CPU's cache, and more are slower.
        return BatchSize(1 if self.model.entailment.device.type == "cpu" else _GPU_BATCH)


def _pair(statements: Sequence[Statement], characters: int) -> Pair:
    passages = (premise(statement, characters // len(statements)) for statement in statements)
    return " ".join(passages), hypothesis(_as_one(statements))


def _as_one(statements: Sequence[Statement]) -> Statement:
    """Return the first statement with the sources of all, each of which may reword the headline."""
    return replace(statements[0], sources=[source for s in statements for source in s.sources])
