"""The tokenizer's interface, and special token sequences. Importing this loads no torch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol, overload


class Tokenizer(Protocol):
    """The part of a transformers tokenizer that inference uses."""

    unk_token: str
    mask_token: str | None
    """None for a T5, which has no `mask_token_id` either."""
    mask_token_id: int
    eos_token_id: int
    pad_token_id: int
    model_max_length: int

    @overload
    def __call__(self, text: str, /, **options: object) -> Mapping[str, list[int]]: ...
    @overload
    def __call__(self, texts: list[str], /, **options: object) -> Mapping[str, list[list[int]]]: ...
    def __len__(self) -> int: ...
    def decode(self, ids: list[int], /, skip_special_tokens: bool = False) -> str:
        """Convert token ids to text."""

    def get_vocab(self) -> dict[str, int]:
        """Return each token's id."""


class FullTokenizer(Tokenizer, Protocol):
    """The further methods of a transformers tokenizer that training and the metrics use."""

    def convert_ids_to_tokens(self, ids: list[int]) -> list[str]:
        """Return each id's token."""

    def save_pretrained(self, folder: Path, /) -> object:
        """Write the tokenizer's files."""


def forbidden_tokens(tokenizer: Tokenizer) -> dict[str, int]:
    """Return `<unk>` and the sentinel tokens, which must never be printed."""
    return {
        token: index
        for token, index in tokenizer.get_vocab().items()
        if token == tokenizer.unk_token or token.startswith("<extra_id_")
    }


_CUE_END = "<extra_id_0>"  # No search writes it, so a headline cannot be mistaken for a cue.


def cue_ids(tokenizer: Tokenizer, cue: str) -> tuple[int, ...]:
    """Tokenize a cue: a few words that are forced as the decoder's prefix, to say what is wanted.

    Cues are not in the encoder's prompt, so that all of an article's searches share one encoding.
    """
    return tuple(tokenizer(cue + _CUE_END, add_special_tokens=False)["input_ids"]) if cue else ()
