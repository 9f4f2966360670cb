"""Hypotheses together with the decoder's states, whether a search wrote them or they were given."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

import torch
from torch import Tensor

from mhnhg.runtime.decoder import Tokens
from mhnhg.runtime.likelihood import read_targets
from mhnhg.runtime.t5 import Runtime
from mhnhg.search.requests import GIVEN, Hypothesis
from mhnhg.text.cues import cue_ids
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


class ToRead(NamedTuple):
    memory: Tensor
    """An article's [tokens, d]."""
    texts: Sequence[str]
    cue: str = ""


@torch.inference_mode()
def retrace(t5: Runtime, tokenizer: Tokenizer, asked: Sequence[ToRead]) -> list[list[Trace]]:
    """Each article's texts, as if the model had written them."""

    def work(batch: Sequence[ToRead]) -> list[list[Trace]]:
        cues = [cue_ids(tokenizer, piece.cue) for piece in batch]
        targets = [
            [(*cue, *ids) for ids in hypothesis_ids(tokenizer, piece.texts)]
            for piece, cue in zip(batch, cues, strict=True)
        ]
        scores, step = read_targets(t5, [piece.memory for piece in batch], targets)
        by_article = []
        for at, (piece, cue) in enumerate(zip(batch, cues, strict=True)):
            states = torch.split(step.states[step.rows[at]], list(map(len, targets[at])))
            read = zip(piece.texts, targets[at], scores[at], states, strict=True)
            by_article.append([_after_cue(len(cue), *of_text) for of_text in read])
        return by_article

    pieces = [
        whole._replace(texts=whole.texts[at : at + _AT_ONCE])
        for whole in asked
        for at in range(0, len(whole.texts), _AT_ONCE)
    ]
    traces = chain(*t5.together.map(work, pieces, lambda piece: len(piece.memory)))
    return [list(islice(traces, len(whole.texts))) for whole in asked]


def _after_cue(start: int, text: str, ids: Tokens, scores: list[float], states: Tensor) -> Trace:
    hypothesis = Hypothesis(text, sum(scores[start:]), len(ids) - start, GIVEN)
    return Trace(hypothesis, ids[start:], states[start:])
