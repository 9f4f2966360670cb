"""Hypotheses together with the decoder's states, whether a search wrote them or they were given."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

import torch
from torch import Tensor

from mhnhg.runtime.decoder import Tokens
from mhnhg.runtime.likelihood import read_targets
from mhnhg.runtime.t5 import Runtime
from mhnhg.search.requests import GIVEN, Hypothesis
from mhnhg.text.tokenizer import Tokenizer

_MAX_TOKENS = 64
_AT_ONCE = 16  # Of one article's texts. Memory grows with the square of their tokens.


@dataclass(frozen=True, eq=False)
class Trace:
    hypothesis: Hypothesis
    ids: Tokens
    states: Tensor
    """[tokens, d]: the decoder's, before each of `ids`."""


def hypothesis_ids(tokenizer: Tokenizer, texts: Sequence[str]) -> list[list[int]]:
    return list(tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS)["input_ids"])


@torch.inference_mode()
def retrace(
    t5: Runtime, tokenizer: Tokenizer, asked: Sequence[tuple[Tensor, Sequence[str]]]
) -> list[list[Trace]]:
    """Each article's texts, as if the model had written them from that article's [tokens, d]."""

    def work(batch: Sequence[tuple[Tensor, Sequence[str]]]) -> list[list[Trace]]:
        targets = [hypothesis_ids(tokenizer, texts) for _, texts in batch]
        totals, step = read_targets(t5, [memory for memory, _ in batch], targets)
        by_article = []
        for (_, texts), tokens, sums, rows in zip(batch, targets, totals, step.rows, strict=True):
            states = torch.split(step.states[rows], list(map(len, tokens)))
            by_article.append(
                [
                    Trace(Hypothesis(text, total, len(ids), GIVEN), tuple(ids), along)
                    for text, total, ids, along in zip(texts, sums, tokens, states, strict=True)
                ]
            )
        return by_article

    pieces = [
        (memory, texts[at : at + _AT_ONCE])
        for memory, texts in asked
        for at in range(0, len(texts), _AT_ONCE)
    ]
    traces = chain(*t5.together.map(work, pieces, lambda pair: len(pair[0])))
    return [list(islice(traces, len(texts))) for _, texts in asked]
