"""A masked language model, such as DistilRoBERTa, predicting one hidden token."""

from typing import Any

import torch
from torch import Tensor

from mhnhg.folders.transformers_types import Network
from mhnhg.runtime.encoder import IGNORED
from mhnhg.text.tokenizer import Tokenizer


def encode_masked(
    tokenizer: Tokenizer, source: str, answer: str
) -> tuple[list[int], list[int]] | None:
    """Return the input ids and the labels, or None if the answer is not a single token."""
    spaced = f" {answer}" if f" {tokenizer.mask_token}" in source else answer
    target = tokenizer(spaced, add_special_tokens=False)["input_ids"]
    ids = tokenizer(source, truncation=True)["input_ids"]
    if len(target) != 1 or tokenizer.mask_token_id not in ids:
        return None
    return ids, [target[0] if token == tokenizer.mask_token_id else IGNORED for token in ids]


def logits_at(network: Network, ids: Tensor, attended: Tensor, wanted: Tensor) -> Tensor:
    """Return the logits at the `wanted` positions only, which halves the work."""

    def contract(_encoder: object, _inputs: object, output: Any) -> None:
        output.last_hidden_state = output.last_hidden_state[wanted][None]

    bare: Any = getattr(network, "get_base_model", lambda: network)()  # Without peft's wrapper.
    with bare.base_model.register_forward_hook(contract):
        return network(input_ids=ids, attention_mask=attended).logits[0]


@torch.inference_mode()
def likeliest_tokens(
    network: Network, tokenizer: Tokenizer, source: str, count: int
) -> list[tuple[str, float]]:
    """Return the `count` likeliest tokens at the first mask, with their probabilities."""
    ids = torch.tensor([tokenizer(source, truncation=True)["input_ids"]], device=network.device)
    logits = logits_at(network, ids, torch.ones_like(ids), ids == tokenizer.mask_token_id)
    probabilities = logits[0].float().softmax(-1)
    best = probabilities.topk(min(count, len(probabilities)))
    return [
        (tokenizer.decode([token]).strip(), probability)
        for token, probability in zip(best.indices.tolist(), best.values.tolist(), strict=True)
    ]
