"""The entailment model as a transformers classifier, for training and for export."""

from functools import cache, partial
from typing import Any

import torch
import transformers
from torch import Tensor
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from calc.errors import ModelError
from mhnhg.entailment.network import MAX_TOKENS, Entailment, EntailmentLayer, RelativePositions
from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.transformers_models import load_weights, reporting_load_errors
from mhnhg.folders.transformers_types import Network


def load_classifier(folder: ModelFolder, dropout: float = 0.0) -> Network:
    """Load the classifier in float32, without merging its adapter."""
    with reporting_load_errors(folder):
        config = transformers.AutoConfig.from_pretrained(
            folder.base().path, trust_remote_code=False
        )
        if not _is_supported(config):
            raise ModelError(
                f"{folder.name} is a {config.model_type} model, "
                "and a DeBERTa-v3 with the label 'entailment' is needed"
            )
        config.hidden_dropout_prob = dropout
        return load_weights(folder, transformers.AutoModelForSequenceClassification, config)


def entailment_within(classifier: Any) -> Entailment:
    """Return our forward pass over the classifier's own layers, which are not copied."""
    encoder, labels = classifier.deberta.encoder, _labels(classifier.config)
    span, positions = encoder.position_buckets, torch.arange(MAX_TOKENS)
    apart = make_log_bucket_position(
        positions[:, None] - positions, span, encoder.max_relative_positions
    )
    embeddings = classifier.deberta.embeddings
    return Entailment(
        lambda ids: embeddings.dropout(embeddings.LayerNorm(embeddings.word_embeddings(ids))),
        [_layer_within(layer, encoder) for layer in encoder.layer],
        lambda firsts: classifier.classifier(classifier.pooler(firsts[:, None])),
        (apart.long() + span).clamp(0, 2 * span - 1),
        classifier.config.num_attention_heads,
        labels["entailment"],
        classifier.device,
    )


def _layer_within(layer: Any, encoder: Any) -> EntailmentLayer:
    attention = layer.attention.self

    def qkv(states: Tensor) -> Tensor:
        parts = attention.query_proj, attention.key_proj, attention.value_proj
        return torch.cat([part(states) for part in parts], -1)

    def finish(attended: Tensor, residual: Tensor) -> Tensor:
        attended = layer.attention.output(attended, residual)
        states: Tensor = layer.output(layer.intermediate(attended), attended)
        return states

    distances = partial(_distances, attention, encoder)
    is_frozen = not any(weight.requires_grad for weight in attention.parameters())
    return EntailmentLayer(qkv, cache(distances) if is_frozen else distances, finish)


def _distances(attention: Any, encoder: Any) -> RelativePositions:
    table = encoder.get_rel_embedding()
    return RelativePositions(attention.query_proj(table), attention.key_proj(table))


def _labels(config: Any) -> dict[str, int]:
    return {name.lower(): index for index, name in config.id2label.items()}


def _is_supported(config: Any) -> bool:
    """Return whether the model has DeBERTa-v3's architecture and an entailment label."""
    return bool(
        config.model_type == "deberta-v2"
        and "entailment" in _labels(config)
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not (getattr(config, "conv_kernel_size", 0) or config.position_biased_input)
        and not config.type_vocab_size
        and getattr(config, "embedding_size", config.hidden_size) == config.hidden_size
        and config.hidden_act == config.pooler_hidden_act == "gelu"
    )
