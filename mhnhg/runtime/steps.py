"""What the searches ask of the runtime: one decoding step, and the scores of given tokens.

Tokens and floats go in and come out. Callers only pass an `Encoding` or `States` along, so the
searches do not depend on how the network is run.
"""

import math
from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

import torch
from torch import Tensor

from mhnhg.runtime.decoder import CacheMemory, Decoder, Prefixes, Tokens
from mhnhg.runtime.t5 import Runtime
from mhnhg.runtime.top_k import TokenScores, TopK, TopKRequest

Encoding: TypeAlias = Tensor
"""An article's encoder output, [tokens, d]."""
States: TypeAlias = Tensor
"""The decoder's state before each token of a text, [tokens, d]."""
Guide = Callable[[States], tuple[Tensor, Tensor]]
"""Maps decoder states, [rows, d], to some tokens, [n], and the bonus for each, [rows, n]."""
_MAX_SCORED_PREFIXES = 96  # Each takes 128 KB, and more would overflow a CPU's cache.


class Stepper:
    """Decodes a batch of articles one token at a time, and keeps their KV cache."""

    @torch.inference_mode()
    def __init__(
        self, t5: Runtime, top_k: TopK, encodings: Sequence[Encoding], memory: CacheMemory
    ) -> None:
        self._decoder, self._top_k = Decoder(t5, encodings, memory), top_k
        self._part_size = _MAX_SCORED_PREFIXES * t5.attention_batch.size

    @torch.inference_mode()
    def prefill(self, prefixes: Prefixes) -> None:
        """Put forced prefixes into the cache, without scoring their tokens."""
        self._decoder.extend_cache([_before_each_token(of_article) for of_article in prefixes])

    @torch.inference_mode()
    def step(
        self,
        prefixes: Prefixes,
        requests: Sequence[TopKRequest],
        guides: Sequence[Guide | None] = (),
        banned: int | None = None,
    ) -> list[TokenScores]:
        """Answer one request for each prefix, article by article, with no `banned` token.

        An article's guide, if it has one, adds to its scores.
        """
        self._decoder.extend_cache(prefixes)
        results: list[TokenScores] = []
        for part in _parts(prefixes, self._part_size):
            step = self._decoder.advance([p if at in part else [] for at, p in enumerate(prefixes)])
            for guide, rows in zip(guides, step.rows, strict=False):
                if guide and rows:
                    span = slice(min(rows), max(rows) + 1)
                    step.scores[span].index_add_(1, *guide(step.states[span]))
            if banned is not None:
                step.scores[:, banned] = -math.inf
            rows = list(chain(*step.rows))
            results += self._top_k.make(step.scores, rows, requests[len(results) :][: len(rows)])
        return results

    @torch.inference_mode()
    def states(self, texts: Prefixes) -> list[States]:
        """Return the states of texts that have been decoded, article by article."""
        lengths = [len(text) for text in chain(*texts)]
        prefixes = [_before_each_token(of_article) for of_article in texts]
        return list(self._decoder.states(prefixes).split_with_sizes(lengths)) if lengths else []


class Scored(NamedTuple):
    """A text that was scored by teacher forcing."""

    log_probabilities: list[float]
    """One for each token."""
    states: States


@torch.inference_mode()
def score(
    t5: Runtime, encodings: Sequence[Encoding], texts: Prefixes, memory: CacheMemory | None = None
) -> list[list[Scored]]:
    """Score each article's texts in one pass, which computes a shared prefix only once."""
    prefixes = [_before_each_token(of_article) for of_article in texts]
    step = Decoder(t5, encodings, memory).advance(prefixes)
    rows, every_text = list(chain(*step.rows)), list(chain(*texts))
    scores = iter(step.scores[rows, list(chain(*every_text))].tolist())
    by_text = step.states[rows].split_with_sizes(list(map(len, every_text)))
    scored = (Scored(list(islice(scores, len(states))), states) for states in by_text)
    return [list(islice(scored, len(of_article))) for of_article in texts]


def _before_each_token(texts: Sequence[Tokens]) -> list[Tokens]:
    return [text[:length] for text in texts for length in range(len(text))]


def _parts(prefixes: Prefixes, most: int) -> list[list[int]]:
    """Split the articles that have prefixes into runs of up to `most` prefixes, or one article."""
    parts: list[list[int]] = []
    room = 0
    for at, of_article in enumerate(prefixes):
        if len(of_article) > max(room, 0):
            parts.append([])
            room = most
        if of_article:
            parts[-1].append(at)
            room -= len(of_article)
    return parts
