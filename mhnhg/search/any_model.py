"""Beam search by transformers itself, for encoder-decoders other than T5."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from calc.errors import ModelError
from mhnhg.devices import BatchSize
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.transformers_models import load_tokenizer, load_weights, reporting_load_errors
from mhnhg.search.requests import Hypothesis, Search
from mhnhg.text.excerpts import WINDOW

_BATCH = 8


class AnySearcher:
    """Generates with the checkpoint's own settings, except for the number of beams."""

    def __init__(self, folder: ModelFolder, device: torch.device) -> None:
        with reporting_load_errors(folder):
            config = transformers.AutoConfig.from_pretrained(folder.path, trust_remote_code=False)
            if not config.is_encoder_decoder:
                raise ModelError(
                    f"{folder.name} is a {config.model_type} model, "
                    "and an encoder-decoder is needed"
                )
            network: Any = load_weights(folder, transformers.AutoModelForSeq2SeqLM, config)
            self._network = network.to(device).eval()
        self._tokenizer: Any = load_tokenizer(folder)
        positions = getattr(config, "max_position_embeddings", None) or WINDOW
        self._window = min(positions, self._tokenizer.model_max_length)
        self._batches = BatchSize(_BATCH)

    def search(self, sources: Sequence[str], search: Search) -> list[list[Hypothesis]]:
        """Return each source's best beams."""
        return self._batches.map(lambda batch: self._search(batch, search), sources, len)

    def _search(self, sources: Sequence[str], search: Search) -> list[list[Hypothesis]]:
        network, kept = self._network, search.keep or search.width
        inputs = self._tokenizer(
            list(sources),
            padding=True,
            truncation=True,
            max_length=self._window,
            return_token_type_ids=False,
            return_tensors="pt",
        )
        defaults = network.generation_config
        limit = (
            {}
            if defaults.max_length or defaults.max_new_tokens
            else {"max_length": search.max_tokens}
        )
        beams = network.generate(
            **inputs.to(network.device),
            **limit,
            do_sample=False,
            num_beams=search.width,
            num_return_sequences=kept,
            output_scores=True,
            return_dict_in_generate=True,
        )
        scores = network.compute_transition_scores(
            beams.sequences, beams.scores, getattr(beams, "beam_indices", None), search.width == 1
        )
        hypotheses = list(map(self._hypothesis, beams.sequences[:, 1:], scores))
        return [hypotheses[at : at + kept] for at in range(0, len(hypotheses), kept)]

    def _hypothesis(self, ids: torch.Tensor, scores: torch.Tensor) -> Hypothesis:
        """Decode one beam, without the padding after its end token."""
        tokens, end = ids.tolist(), self._tokenizer.eos_token_id
        length = tokens.index(end) + 1 if end in tokens else len(tokens)
        text = " ".join(self._tokenizer.decode(tokens[:length], skip_special_tokens=True).split())
        return Hypothesis(text, float(scores[:length].sum()), length)
