"""DeBERTa-v3's forward pass (He et al., 2021), over the layers that transformers loads.

It gives transformers' result in about half the time on short texts: nothing is padded, only the
distances that occur are scored, and the last layer is worked out for the first token alone.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from mhnhg.folders.transformers_types import Network
from mhnhg.text.tokenizer import Tokenizer

MAX_TOKENS = 512


class Distances(NamedTuple):
    """A layer's view of how far apart two tokens stand: (heads, distances, head size) each."""

    queries: Tensor
    keys: Tensor


def pair_ids(tokenizer: Tokenizer, premise: str, hypothesis: str) -> list[int]:
    encoded = tokenizer(premise, text_pair=hypothesis, truncation=True, max_length=MAX_TOKENS)
    return encoded["input_ids"]


def entailment_label(config: Any) -> int | None:
    labels = {name.lower(): index for index, name in config.id2label.items()}
    return labels.get("entailment")


def is_supported(config: Any) -> bool:
    """Whether this is a model of DeBERTa-v3's build that has learned entailment."""
    return bool(
        config.model_type == "deberta-v2"
        and entailment_label(config) is not None
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not getattr(config, "conv_kernel_size", 0)
    )


class Entailment(nn.Module):
    def __init__(self, classifier: Network) -> None:
        super().__init__()
        self.classifier: Any = classifier
        self._kept: dict[int, Distances] = {}

    @property
    def layers(self) -> Sequence[Any]:
        return list(self.classifier.deberta.encoder.layer)

    def forward(self, pairs: Sequence[Sequence[int]]) -> Tensor:
        """(pairs,): the log odds that each premise entails its hypothesis."""
        model, device = self.classifier, self.classifier.device
        lengths = [len(ids) for ids in pairs]
        rows = [model.deberta.embeddings(torch.tensor([ids], device=device))[0] for ids in pairs]
        states = torch.cat(rows)  # (all tokens, width)
        buckets = [self._buckets(length).to(device) for length in lengths]
        for depth, layer in enumerate(self.layers):
            asking, wanted = states, buckets
            if depth == len(self.layers) - 1:
                asking = torch.stack([row[0] for row in states.split_with_sizes(lengths)])
                wanted = [table[:1] for table in buckets]
            attended = _attend(layer.attention.self, asking, states, wanted, self._distances(depth))
            attended = layer.attention.output(attended, asking)
            states = layer.output(layer.intermediate(attended), attended)
        logits = model.classifier(model.pooler(states[:, None])).float()
        entails = torch.arange(logits.shape[1], device=device) == entailment_label(model.config)
        log_odds: Tensor = logits[:, entails][:, 0] - logits[:, ~entails].logsumexp(1)
        return log_odds

    def _buckets(self, length: int) -> Tensor:
        """(length, length): the row of the distances' table that each pair of tokens uses."""
        encoder = self.classifier.deberta.encoder
        span, places = encoder.position_buckets, torch.arange(length)
        apart = make_log_bucket_position(
            places[:, None] - places, span, encoder.max_relative_positions
        )
        buckets: Tensor = (apart.long() + span).clamp(0, 2 * span - 1)
        return buckets

    def _distances(self, depth: int) -> Distances:
        """A frozen layer's are the same for every text."""
        if depth in self._kept:
            return self._kept[depth]
        attention = self.layers[depth].attention.self
        table = self.classifier.deberta.encoder.get_rel_embedding()
        projections = attention.query_proj, attention.key_proj
        distances = Distances(*(_by_head(project(table), attention) for project in projections))
        if not any(weight.requires_grad for weight in attention.parameters()):
            self._kept[depth] = distances
        return distances


def _by_head(states: Tensor, attention: Any) -> Tensor:
    return states.view(len(states), attention.num_attention_heads, -1).transpose(0, 1)


def _attend(
    attention: Any, asking: Tensor, states: Tensor, buckets: Sequence[Tensor], distances: Distances
) -> Tensor:
    """Each text attends to itself. Its `buckets` are (asking tokens, tokens)."""
    asked, lengths = zip(*(table.shape for table in buckets), strict=True)
    queries = _by_head(attention.query_proj(asking), attention).split_with_sizes(asked, 1)
    keys = _by_head(attention.key_proj(states), attention).split_with_sizes(lengths, 1)
    values = _by_head(attention.value_proj(states), attention).split_with_sizes(lengths, 1)
    scale = 1 / math.sqrt(3 * attention.attention_head_size)
    attended = []
    for query, key, value, table in zip(queries, keys, values, buckets, strict=True):
        nearest, furthest = int(table[0, -1]), int(table[-1, 0])
        used, index = slice(nearest, furthest + 1), (table - nearest).expand(len(query), -1, -1)
        from_query = (query @ distances.keys[:, used].mT).gather(2, index)
        from_key = (distances.queries[:, used] @ key.mT).gather(1, index)
        bias = (from_query + from_key) * scale
        mixed = scaled_dot_product_attention(
            query[None], key[None], value[None], bias[None], scale=scale
        )
        attended.append(mixed[0].transpose(0, 1).flatten(1))
    return torch.cat(attended)
