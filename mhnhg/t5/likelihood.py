"""How likely a T5 model finds each of several outputs for an input."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

import torch

from mhnhg.t5.decoder import Decoder
from mhnhg.t5.runtime import Runtime
from mhnhg.t5.tokenizer import Tokenizer

Asked = tuple[str, Sequence[str]]


@torch.inference_mode()
def log_likelihoods(t5: Runtime, tokenizer: Tokenizer, asked: Sequence[Asked]) -> list[list[float]]:
    """log P(target | source), for each source and each of its targets.

    One pass of the decoder reads them all, and an opening that targets share only once.
    """
    return t5.together.map(partial(_score, t5, tokenizer), asked, lambda pair: len(pair[0]))


def _score(t5: Runtime, tokenizer: Tokenizer, asked: Sequence[Asked]) -> list[list[float]]:
    memories = t5.encode(tokenizer([source for source, _ in asked], verbose=False)["input_ids"])
    targets = [tokenizer(list(own), verbose=False)["input_ids"] for _, own in asked]
    openings = [[tuple(ids[:n]) for ids in own for n in range(len(ids))] for own in targets]
    scores, rows = Decoder(t5, memories, max(map(len, openings))).advance(openings)
    tokens = [token for own in targets for ids in own for token in ids]
    each = iter(scores[[row for own in rows for row in own], tokens].tolist())
    return [[sum(islice(each, len(ids))) for ids in own] for own in targets]
