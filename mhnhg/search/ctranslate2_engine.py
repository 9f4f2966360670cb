"""Beam search in int8 through CTranslate2, from a converted copy of the model kept in a cache."""

import hashlib
import logging
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import torch
from filelock import FileLock
from platformdirs import user_cache_path

from mhnhg.search.requests import Hypothesis, Search
from mhnhg.t5.folder import ModelFolder
from mhnhg.t5.loading import load_network, reading_model
from mhnhg.t5.parts import T5
from mhnhg.t5.smoothing import smooth
from mhnhg.t5.tokenizer import Tokenizer, forbidden_tokens

log = logging.getLogger(__name__)
_BATCH = 8
_MOST_WORKERS = 4


class CTranslate2Beams:
    def __init__(self, folder: ModelFolder, tokenizer: Tokenizer, smoothed: bool = False) -> None:
        self.tokenizer = tokenizer
        path = converted(folder, tokenizer, smoothed)
        # Batches side by side use cores better than threads within one small batch do.
        threads = torch.get_num_threads()
        workers = min(threads, _MOST_WORKERS)
        with reading_model(ModelFolder(f"converted into {path} (delete it)", path, None)):
            self.translator = ctranslate2.Translator(
                str(path),
                compute_type="int8",
                inter_threads=workers,
                intra_threads=threads // workers,
            )

    def search(self, sources: Sequence[str], search: Search) -> list[list[Hypothesis]]:
        tokenizer = self.tokenizer
        encoded = tokenizer(list(sources), verbose=False)["input_ids"]
        results = self.translator.translate_batch(
            [tokenizer.convert_ids_to_tokens(ids) for ids in encoded],
            max_batch_size=_BATCH,
            beam_size=search.width,
            num_hypotheses=search.width,
            patience=2,  # Or short endings fill the list before the best hypothesis has ended.
            max_input_length=0,
            max_decoding_length=search.max_tokens,
            suppress_sequences=[[token] for token in forbidden_tokens(tokenizer, search.digits)],
            return_scores=True,
            return_end_token=True,
        )
        return [
            [
                Hypothesis(self._text(tokens), mean * len(tokens), len(tokens))
                for tokens, mean in zip(result.hypotheses, result.scores, strict=True)
            ]
            for result in results
        ]

    def _text(self, tokens: list[str]) -> str:
        ids = self.tokenizer.convert_tokens_to_ids(tokens)
        return self.tokenizer.decode(ids, skip_special_tokens=True).strip()


def converted(folder: ModelFolder, tokenizer: Tokenizer, smoothed: bool = False) -> Path:
    """The folder of the int8 copy. It appears whole or not at all, and is made only once."""
    cache = Path(os.environ.get("NUMHG_CACHE") or user_cache_path("numhg")) / "int8"
    key = f"{ctranslate2.__version__} {folder.fingerprint()} {folder.base().fingerprint()}"
    key += " smoothed" if smoothed else ""
    path = cache / hashlib.sha256(key.encode()).hexdigest()[:24]
    if path.exists():
        return path
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            log.info("Converting the model to int8. This happens once.")
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                converter = _Converter(folder, tokenizer, smoothed)
                converter.convert(f"{scratch}/model", quantization="int8")
                Path(scratch, "model").rename(path)
    return path


class _Converter(ctranslate2.converters.TransformersConverter):  # type: ignore[misc]
    def __init__(self, folder: ModelFolder, tokenizer: Tokenizer, smoothed: bool) -> None:
        super().__init__(str(folder.base().path))
        self.folder, self.tokenizer, self.smoothed = folder, tokenizer, smoothed

    def load_model(self, *_: object, **__: object) -> T5:
        network = load_network(self.folder, torch.device("cpu"))
        if self.smoothed:
            smooth(network, self.tokenizer)
        return network

    def load_tokenizer(self, *_: object, **__: object) -> Tokenizer:
        return self.tokenizer
