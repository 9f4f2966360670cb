"""Scoring given texts by teacher forcing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from mhnhg.runtime.decoder import CacheMemory, Tokens
from mhnhg.runtime.steps import Encoding, Scored, States, score
from mhnhg.runtime.t5 import Runtime
from mhnhg.search.requests import GIVEN, Hypothesis
from mhnhg.text.tokenizer import Tokenizer, cue_ids

Targets = tuple[str, Sequence[str]]
"""A source text, and the target texts to score for it."""
_MAX_TOKENS = 64
_TEXTS_PER_PASS = 16  # Memory grows with the square of the texts' total length.


def log_likelihoods(
    t5: Runtime, tokenizer: Tokenizer, asked: Sequence[Targets]
) -> list[list[float]]:
    """Return log P(target | source) for each source and each of its targets."""
    memory = CacheMemory()

    def ids(texts: Sequence[str]) -> list[Tokens]:
        return list(map(tuple, tokenizer(list(texts), verbose=False)["input_ids"]))

    def work(batch: Sequence[Targets]) -> list[list[float]]:
        encodings = t5.encode(ids([source for source, _ in batch]))
        scored = score(t5, encodings, [ids(targets) for _, targets in batch], memory)
        return [[sum(text.log_probabilities) for text in of_source] for of_source in scored]

    return t5.attention_batch.map(work, asked, lambda pair: len(pair[0]))


@dataclass(frozen=True, eq=False)
class Trace:
    """A hypothesis with its token ids and the decoder's states, which the voting network needs."""

    hypothesis: Hypothesis
    ids: Tokens
    states: States


def hypothesis_ids(tokenizer: Tokenizer, texts: Sequence[str]) -> list[list[int]]:
    """Tokenize hypotheses, and cut any that are too long."""
    return list(tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS)["input_ids"])


class TextsToScore(NamedTuple):
    """Texts to be scored for one article, after a cue."""

    encoding: Encoding
    texts: Sequence[str]
    cue: str = ""


def score_texts(
    t5: Runtime, tokenizer: Tokenizer, asked: Sequence[TextsToScore]
) -> list[list[Trace]]:
    """Score each article's texts as if the model had written them."""
    memory = CacheMemory()

    def work(batch: Sequence[TextsToScore]) -> list[list[Trace]]:
        cues = [cue_ids(tokenizer, piece.cue) for piece in batch]
        targets = [
            [(*cue, *ids) for ids in hypothesis_ids(tokenizer, piece.texts)]
            for piece, cue in zip(batch, cues, strict=True)
        ]
        scored = score(t5, [piece.encoding for piece in batch], targets, memory)
        return [
            list(map(partial(_after_cue, len(cue)), piece.texts, its_targets, its_scored))
            for piece, cue, its_targets, its_scored in zip(
                batch, cues, targets, scored, strict=True
            )
        ]

    pieces = [
        whole._replace(texts=whole.texts[at : at + _TEXTS_PER_PASS])
        for whole in asked
        for at in range(0, len(whole.texts), _TEXTS_PER_PASS)
    ]
    traces = chain(*t5.attention_batch.map(work, pieces, lambda piece: len(piece.encoding)))
    return [list(islice(traces, len(whole.texts))) for whole in asked]


def _after_cue(start: int, text: str, ids: Tokens, scored: Scored) -> Trace:
    hypothesis = Hypothesis(text, sum(scored.log_probabilities[start:]), len(ids) - start, GIVEN)
    return Trace(hypothesis, ids[start:], scored.states[start:])
