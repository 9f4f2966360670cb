"""How likely a T5 model finds each of several outputs for an input."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

import torch
from torch import Tensor

from mhnhg.runtime.decoder import Decoder, Step
from mhnhg.runtime.t5 import Runtime
from mhnhg.text.tokenizer import Tokenizer

Asked = tuple[str, Sequence[str]]


@torch.inference_mode()
def log_likelihoods(t5: Runtime, tokenizer: Tokenizer, asked: Sequence[Asked]) -> list[list[float]]:
    """log P(target | source), for each source and each of its targets.

    One pass of the decoder reads them all, and an opening that targets share only once.
    """
    return t5.together.map(partial(_score, t5, tokenizer), asked, lambda pair: len(pair[0]))


def _score(t5: Runtime, tokenizer: Tokenizer, asked: Sequence[Asked]) -> list[list[float]]:
    memories = t5.encode(tokenizer([source for source, _ in asked], verbose=False)["input_ids"])
    targets = [tokenizer(list(texts), verbose=False)["input_ids"] for _, texts in asked]
    by_token, _ = read_targets(t5, memories, targets)
    return [list(map(sum, of_source)) for of_source in by_token]


def read_targets(
    t5: Runtime, memories: Sequence[Tensor], targets: Sequence[Sequence[Sequence[int]]]
) -> tuple[list[list[list[float]]], Step]:
    """Each target's tokens' log probabilities, and the step that has a row for each token."""
    openings = [
        [tuple(ids[:n]) for ids in of_source for n in range(len(ids))] for of_source in targets
    ]
    step = Decoder(t5, memories).advance(openings)
    tokens = [token for of_source in targets for ids in of_source for token in ids]
    each = iter(step.scores[[row for rows in step.rows for row in rows], tokens].tolist())
    return [[list(islice(each, len(ids))) for ids in of_source] for of_source in targets], step
