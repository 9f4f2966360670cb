"""What is used of a transformers tokenizer. Importing it loads no torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol, overload


class Tokenizer(Protocol):
    unk_token: str
    mask_token: str | None
    """None in a T5, which has no `mask_token_id` either."""
    mask_token_id: int
    eos_token_id: int
    pad_token_id: int
    model_max_length: int

    @overload
    def __call__(self, text: str, /, **options: object) -> Mapping[str, list[int]]: ...
    @overload
    def __call__(self, texts: list[str], /, **options: object) -> Mapping[str, list[list[int]]]: ...
    def __len__(self) -> int: ...
    def decode(self, ids: list[int], /, skip_special_tokens: bool = False) -> str: ...
    def get_vocab(self) -> dict[str, int]: ...


class WholeTokenizer(Tokenizer, Protocol):
    """transformers' own, which training and the metrics use."""

    def convert_ids_to_tokens(self, ids: list[int]) -> list[str]: ...
    def save_pretrained(self, folder: Path, /) -> object: ...


def forbidden_tokens(tokenizer: Tokenizer) -> dict[str, int]:
    """`<unk>` and the sentinels, which no reader should see."""
    return {
        token: index
        for token, index in tokenizer.get_vocab().items()
        if token == tokenizer.unk_token or token.startswith("<extra_id_")
    }
