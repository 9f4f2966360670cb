"""Choosing among a model's hypotheses: by likelihood, by consensus, and by their numerals."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from numhg.metrics.numerals import official_numerals
from numhg.options import WEIGHTS
from numhg.verification.checker import NumeralCheck

TERMS = (
    *("log_probability", "mean_log_probability", "words", "word_consensus", "pair_consensus"),
    *("numeral_consensus", "support", "repaired", "repeats", "in_lead"),
)
CHOICE_WEIGHTS = WEIGHTS / "choice.json"
_LEAST_SUPPORT = 0.01
# Beam search's probabilities are too sharp to use as they are for a vote.
_VOTE_TEMPERATURE = 2.0


@dataclass(frozen=True)
class Candidate:
    text: str
    log_probability: float
    tokens: int
    checks: tuple[NumeralCheck, ...]
    repaired: bool = False

    @property
    def flagged(self) -> bool:
        return any(check.verdict != "supported" for check in self.checks)

    @property
    def unsupported(self) -> bool:
        return any(check.verdict == "unsupported" for check in self.checks)


def terms(candidates: Sequence[Candidate], lead: str) -> list[list[float]]:
    """One row a candidate, with the columns `TERMS`."""
    best = max(candidate.log_probability for candidate in candidates)
    odds = [math.exp((c.log_probability - best) / _VOTE_TEMPERATURE) for c in candidates]
    votes = [value / sum(odds) for value in odds]
    stems = [_stems(candidate.text) for candidate in candidates]
    words = [Counter(row) for row in stems]
    pairs = [Counter(map(" ".join, pairwise(row))) for row in stems]
    numerals = [official_numerals(candidate.text) for candidate in candidates]
    lead_stems = set(_stems(lead))

    def consensus(bags: list[Counter[str]], own: Counter[str]) -> float:
        overlaps = (2 * (own & bag).total() / max(1, own.total() + bag.total()) for bag in bags)
        return sum(vote * overlap for vote, overlap in zip(votes, overlaps, strict=True))

    return [
        [
            candidate.log_probability,
            candidate.log_probability / candidate.tokens,
            len(stems[i]),
            consensus(words, words[i]),
            consensus(pairs, pairs[i]),
            sum(vote for vote, other in zip(votes, numerals, strict=True) if other == numerals[i]),
            math.log(_LEAST_SUPPORT + min((c.probability for c in candidate.checks), default=1)),
            candidate.repaired,
            len(stems[i]) - len(words[i]),
            len(lead_stems.intersection(stems[i])) / max(1, len(words[i])),
        ]
        for i, candidate in enumerate(candidates)
    ]


def scores(candidates: Sequence[Candidate], lead: str) -> list[float]:
    return [
        sum(_weights()[term] * value for term, value in zip(TERMS, row, strict=True))
        for row in terms(candidates, lead)
    ]


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(CHOICE_WEIGHTS.read_bytes())["weights"])


def _stems(text: str) -> list[str]:
    return [word[:5].removesuffix("s") for word in re.findall(r"[^\W_]+", text.lower())]
