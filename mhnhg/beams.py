"""Beam search with a T5 model: in torch, which is the reference, or in int8 on a CPU."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from mhnhg.folder import ModelFolder

_BATCH = 8


@dataclass(frozen=True)
class Hypothesis:
    text: str
    log_probability: float
    tokens: int


@dataclass(frozen=True)
class Search:
    width: int
    max_tokens: int = 32
    digits: bool = True
    """False forbids every token that holds a digit."""
    prefix: str = ""
    """What each hypothesis must begin with."""


class Beams(Protocol):
    def search(self, sources: Sequence[str], search: Search) -> list[list[Hypothesis]]:
        """Each source's hypotheses, best first by mean log probability."""


def open_beams(folder: ModelFolder, tokenizer: Any, device: str, int8: bool) -> Beams:
    from mhnhg.loading import choose_device, load_network

    chosen = choose_device(device)
    if int8 and chosen.type == "cpu":
        from mhnhg.int8 import Int8Beams

        return Int8Beams(folder, tokenizer)
    return TorchBeams(load_network(folder, chosen), tokenizer)


def forbidden_tokens(tokenizer: Any, digits: bool) -> dict[str, int]:
    """`<unk>` and the sentinels, which no reader should see; and digits if they are unwanted."""
    return {
        token: index
        for token, index in tokenizer.get_vocab().items()
        if token == tokenizer.unk_token
        or token.startswith("<extra_id_")
        or (not digits and any(character.isdigit() for character in token))
    }


class TorchBeams:
    def __init__(self, network: Any, tokenizer: Any) -> None:
        self.network, self.tokenizer = network, tokenizer

    def search(self, sources: Sequence[str], search: Search) -> list[list[Hypothesis]]:
        import torch

        order = sorted(range(len(sources)), key=lambda index: -len(sources[index]))
        found: dict[int, list[Hypothesis]] = {}
        size = _BATCH * (4 if self.network.device.type == "cuda" else 1)
        while batch := order[len(found) : len(found) + size]:
            try:
                found.update(
                    zip(batch, self._batch([sources[i] for i in batch], search), strict=True)
                )
            except torch.OutOfMemoryError:
                if size == 1:
                    raise
                size //= 2
        return [found[index] for index in range(len(sources))]

    def _batch(self, sources: list[str], search: Search) -> list[list[Hypothesis]]:
        import torch

        network, tokenizer = self.network, self.tokenizer
        inputs = tokenizer(sources, padding=True, return_tensors="pt", verbose=False)
        prefix = tokenizer(search.prefix, add_special_tokens=False)["input_ids"]
        opening = [network.config.decoder_start_token_id, *prefix]
        width = max(2, search.width)  # With one beam, transformers gives no sequence scores.
        output = network.generate(
            **inputs.to(network.device),
            decoder_input_ids=torch.tensor([opening] * len(sources), device=network.device),
            num_beams=width,
            num_return_sequences=search.width,
            max_new_tokens=search.max_tokens,
            min_new_tokens=1,
            do_sample=False,
            early_stopping=False,
            length_penalty=1.0,
            suppress_tokens=sorted(forbidden_tokens(tokenizer, search.digits).values()),
            output_scores=True,
            return_dict_in_generate=True,
        )
        lengths = (output.beam_indices >= 0).sum(dim=1).tolist()
        texts = tokenizer.batch_decode(output.sequences, skip_special_tokens=True)
        hypotheses = [
            Hypothesis(text.strip(), mean * length, length)
            for text, mean, length in zip(
                texts, output.sequences_scores.tolist(), lengths, strict=True
            )
        ]
        return [hypotheses[i : i + search.width] for i in range(0, len(hypotheses), search.width)]
