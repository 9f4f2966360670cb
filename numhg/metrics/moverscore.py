"""MoverScore, version 2: 1 / (1 + the earth mover's distance between two texts' word vectors)."""

import math
import string
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from scipy.stats import wasserstein_distance_nd

from mhnhg.devices import BatchSize, choose_device
from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import load_tokenizer, reporting_load_errors
from mhnhg.folders.transformers_types import Network
from mhnhg.text.tokenizer import FullTokenizer

MODEL = "distilbert/distilbert-base-uncased"
_BATCH = 64
_PUNCTUATION = frozenset(string.punctuation)

Floats = NDArray[np.float64]


def moverscore(
    systems: Sequence[Sequence[str]], references: Sequence[str], device: str
) -> list[dict[str, list[float]]]:
    """Return each system's MoverScore for each row."""
    folder = resolve(MODEL)
    tokenizer = load_tokenizer(folder)
    with reporting_load_errors(folder):
        network = transformers.AutoModel.from_pretrained(folder.path)
        network.to(choose_device(device), torch.float32)
    texts = list(dict.fromkeys(text for part in (references, *systems) for text in part))
    tokens = dict(zip(texts, tokenizer(texts, truncation=True)["input_ids"], strict=True))
    vectors = _vectors(network.eval(), tokenizer, tokens)

    def weights(corpus: Sequence[str]) -> list[Floats]:
        return _weights([tokens[text] for text in corpus], tokenizer)

    def score(text: str, masses: Floats, reference: str, gold_masses: Floats) -> float:
        return (
            _score(vectors[text], masses, vectors[reference], gold_masses) if text.strip() else 0.0
        )

    gold = weights(references)
    return [{"moverscore": list(map(score, s, weights(s), references, gold))} for s in systems]


@torch.inference_mode()
def _vectors(
    network: Network, tokenizer: FullTokenizer, tokens: dict[str, list[int]]
) -> dict[str, torch.Tensor]:
    """Return each text's last-layer vectors, normalized to unit length."""

    def embed(batch: Sequence[str]) -> list[torch.Tensor]:
        inputs = tokenizer(list(batch), truncation=True, padding=True)
        tensors = {name: torch.tensor(rows, device=network.device) for name, rows in inputs.items()}
        states = network(**tensors).last_hidden_state.float()
        rows = torch.nn.functional.normalize(states, dim=-1).cpu()
        return [row[: len(tokens[text])] for text, row in zip(batch, rows, strict=True)]

    vectors = BatchSize(_BATCH).map(embed, list(tokens), lambda text: len(tokens[text]))
    return dict(zip(tokens, vectors, strict=True))


def _weights(corpus: list[list[int]], tokenizer: FullTokenizer) -> list[Floats]:
    """Return each text's normalized IDF weights. Punctuation and `##` pieces weigh nothing."""
    spread = Counter(token for text in corpus for token in set(text))
    idf = {
        token: 0.0
        if piece in _PUNCTUATION or "##" in piece
        else math.log((len(corpus) + 1) / (count + 1))
        for (token, count), piece in zip(
            spread.items(), tokenizer.convert_ids_to_tokens(list(spread)), strict=True
        )
    }
    weights = [np.array([idf[token] for token in text]) for text in corpus]
    # IDF is zero for a token that every text has, as in a corpus of one. Then all weigh alike.
    return [w / w.sum() if w.sum() else np.full(len(w), 1 / len(w)) for w in weights]


def _score(one: torch.Tensor, mass: Floats, other: torch.Tensor, other_mass: Floats) -> float:
    distance = wasserstein_distance_nd(
        one.double().numpy(), other.double().numpy(), mass, other_mass
    )
    return 1 / (1 + float(distance))
