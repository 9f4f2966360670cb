"""Scoring given texts by teacher forcing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import torch
from torch import Tensor

from mhnhg.runtime.decoder import Decoder, Step, Tokens
from mhnhg.runtime.t5 import Runtime
from mhnhg.search.requests import GIVEN, Hypothesis
from mhnhg.text.tokenizer import Tokenizer, cue_ids

Targets = tuple[str, Sequence[str]]
"""A source text, and the target texts to score for it."""


@torch.inference_mode()
def log_likelihoods(
    t5: Runtime, tokenizer: Tokenizer, asked: Sequence[Targets]
) -> list[list[float]]:
    """Return log P(target | source) for each source and each of its targets.

    One pass of the decoder scores them all, and computes a shared prefix only once.
    """
    return t5.attention_batch.map(partial(_score, t5, tokenizer), asked, lambda pair: len(pair[0]))


def _score(t5: Runtime, tokenizer: Tokenizer, asked: Sequence[Targets]) -> list[list[float]]:
    memories = t5.encode(tokenizer([source for source, _ in asked], verbose=False)["input_ids"])
    targets = [tokenizer(list(texts), verbose=False)["input_ids"] for _, texts in asked]
    by_token, _ = score_targets(t5, memories, targets)
    return [list(map(sum, of_source)) for of_source in by_token]


def score_targets(
    t5: Runtime, memories: Sequence[Tensor], targets: Sequence[Sequence[Sequence[int]]]
) -> tuple[list[list[list[float]]], Step]:
    """Return the log probability of each token of each target, and the decoder's step."""
    prefixes = [
        [tuple(ids[:n]) for ids in of_source for n in range(len(ids))] for of_source in targets
    ]
    step = Decoder(t5, memories).advance(prefixes)
    tokens = [token for of_source in targets for ids in of_source for token in ids]
    each = iter(step.scores[[row for rows in step.rows for row in rows], tokens].tolist())
    return [[list(islice(each, len(ids))) for ids in of_source] for of_source in targets], step


_MAX_TOKENS = 64
_TEXTS_PER_PASS = 16  # Memory grows with the square of the texts' total length.


@dataclass(frozen=True, eq=False)
class Trace:
    """A hypothesis with its token ids and the decoder's states, which the voting network needs."""

    hypothesis: Hypothesis
    ids: Tokens
    states: Tensor
    """The decoder's state before each token, [tokens, d]."""


def hypothesis_ids(tokenizer: Tokenizer, texts: Sequence[str]) -> list[list[int]]:
    """Tokenize hypotheses, and cut any that are too long."""
    return list(tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS)["input_ids"])


class TextsToScore(NamedTuple):
    """Texts to be scored for one article, after a cue."""

    memory: Tensor
    """The article's encoder output, [tokens, d]."""
    texts: Sequence[str]
    cue: str = ""


@torch.inference_mode()
def score_texts(
    t5: Runtime, tokenizer: Tokenizer, asked: Sequence[TextsToScore]
) -> list[list[Trace]]:
    """Score each article's texts as if the model had written them."""

    def work(batch: Sequence[TextsToScore]) -> list[list[Trace]]:
        cues = [cue_ids(tokenizer, piece.cue) for piece in batch]
        targets = [
            [(*cue, *ids) for ids in hypothesis_ids(tokenizer, piece.texts)]
            for piece, cue in zip(batch, cues, strict=True)
        ]
        scores, step = score_targets(t5, [piece.memory for piece in batch], targets)
        by_article = []
        for at, (piece, cue) in enumerate(zip(batch, cues, strict=True)):
            states = torch.split(step.states[step.rows[at]], list(map(len, targets[at])))
            read = zip(piece.texts, targets[at], scores[at], states, strict=True)
            by_article.append([_after_cue(len(cue), *of_text) for of_text in read])
        return by_article

    pieces = [
        whole._replace(texts=whole.texts[at : at + _TEXTS_PER_PASS])
        for whole in asked
        for at in range(0, len(whole.texts), _TEXTS_PER_PASS)
    ]
    traces = chain(*t5.attention_batch.map(work, pieces, lambda piece: len(piece.memory)))
    return [list(islice(traces, len(whole.texts))) for whole in asked]


def _after_cue(start: int, text: str, ids: Tokens, scores: list[float], states: Tensor) -> Trace:
    hypothesis = Hypothesis(text, sum(scores[start:]), len(ids) - start, GIVEN)
    return Trace(hypothesis, ids[start:], states[start:])
