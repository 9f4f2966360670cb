"""An encoder such as DistilRoBERTa, guessing the one token that a mask hides."""

from collections.abc import Sequence
from typing import Any

import torch

from mhnhg.t5.parts import Network
from mhnhg.t5.tokenizer import Tokenizer


def encode_masked(
    tokenizer: Tokenizer, sources: Sequence[str], answers: Sequence[str]
) -> dict[str, Any]:
    """Inputs, with labels at the mask only. An answer of several tokens cannot be learned."""
    inputs, labels = [], []
    for source, answer in zip(sources, answers, strict=True):
        space = " " * (f" {tokenizer.mask_token}" in source)
        target = tokenizer(space + answer, add_special_tokens=False)["input_ids"]
        ids = tokenizer(source, truncation=True)["input_ids"]
        if len(target) == 1 and tokenizer.mask_token_id in ids:
            inputs.append(ids)
            labels.append(
                [target[0] if token == tokenizer.mask_token_id else -100 for token in ids]
            )
    return {"input_ids": inputs, "labels": labels}


@torch.inference_mode()
def likeliest_tokens(
    network: Network, tokenizer: Tokenizer, source: str, count: int
) -> list[tuple[str, float]]:
    """The `count` likeliest tokens at the first mask, with their probabilities."""
    ids = tokenizer(source, truncation=True)["input_ids"]
    logits = network(torch.tensor([ids], device=network.device)).logits[0]
    probabilities = logits[ids.index(tokenizer.mask_token_id)].float().softmax(-1)
    best = probabilities.topk(min(count, len(probabilities)))
    return [
        (tokenizer.decode([token]).strip(), probability)
        for token, probability in zip(best.indices.tolist(), best.values.tolist(), strict=True)
    ]
