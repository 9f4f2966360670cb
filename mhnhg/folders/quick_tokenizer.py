"""Loading a tokenizer without importing transformers, which takes longer than a headline does."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Any, cast

import tokenizers
import torch

from mhnhg.folders.cache import Copy, cached
from mhnhg.folders.folder import ModelFolder
from mhnhg.text.tokenizer import Tokenizer

_ATTRIBUTES = ("unk_token", "mask_token", "mask_token_id", "eos_token_id", "pad_token_id")


def quick_tokenizer(folder: ModelFolder, decodes: bool = True) -> Tokenizer:
    """Return the model's Rust tokenizer from the cache.

    transformers is used after all for a tokenizer that does some of its work in Python.
    """

    def of_transformers() -> Any:
        from mhnhg.folders.transformers_models import load_tokenizer

        return load_tokenizer(folder)

    def make() -> Copy:
        tokenizer = of_transformers()
        if not tokenizer.is_fast:
            return {}, {}
        facts = {name: getattr(tokenizer, name) for name in (*_ATTRIBUTES, "model_max_length")}
        text = bytearray(tokenizer.backend_tokenizer.to_str().encode())
        settings = {"facts": facts, "tidies": tokenizer.clean_up_tokenization_spaces}
        return settings, {"json": torch.frombuffer(text, dtype=torch.uint8)}

    key = f"{folder.tokenizer_fingerprint()} {version('transformers')} {tokenizers.__version__}"
    settings, tensors = cached("tokenizers", key, make)
    if not settings or (decodes and settings["tidies"]):
        return cast(Tokenizer, of_transformers())
    rust = tokenizers.Tokenizer.from_buffer(tensors["json"].numpy().tobytes())
    return cast(Tokenizer, _RustTokenizer(rust, settings["facts"]))


class _RustTokenizer:
    """The `Tokenizer` protocol, implemented on the `tokenizers` library alone."""

    model_max_length: int

    def __init__(self, rust: tokenizers.Tokenizer, facts: Mapping[str, object]) -> None:
        self._rust = rust
        rust.no_padding()
        vars(self).update(facts)

    def __call__(
        self,
        texts: str | list[str],
        text_pair: str | None = None,
        add_special_tokens: bool = True,
        truncation: bool = False,
        max_length: int | None = None,
        verbose: bool = False,
    ) -> dict[str, Any]:
        if truncation:
            self._rust.enable_truncation(max_length or self.model_max_length)
        else:
            self._rust.no_truncation()

        if isinstance(texts, str):
            return {"input_ids": self._rust.encode(texts, text_pair, False, add_special_tokens).ids}
        encodings = self._rust.encode_batch_fast(texts, False, add_special_tokens)
        return {"input_ids": [encoding.ids for encoding in encodings]}

    def __len__(self) -> int:
        return int(self._rust.get_vocab_size())

    def decode(self, ids: list[int], skip_special_tokens: bool = False) -> str:
        return str(self._rust.decode(ids, skip_special_tokens))

    def get_vocab(self) -> dict[str, int]:
        return dict(self._rust.get_vocab())
