"""The declared types, against what transformers really loads."""

import torch
from transformers.models.t5.modeling_t5 import T5DenseActDense

from mhnhg.folders import transformers_types
from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import load_merged, load_tokenizer
from mhnhg.text.tokenizer import Tokenizer


def missing(declared, *real):
    names = {*declared.__annotations__, *(name for name in vars(declared) if name[0] != "_")}
    return {name for name in names if not any(hasattr(one, name) for one in real)}


def test_a_t5_has_every_declared_part(tiny_t5):
    t5 = load_merged(resolve(tiny_t5))
    attending, cross, feed_forward = t5.decoder.block[0].layer
    ids = torch.tensor([[5, 1]])
    real = {
        transformers_types.Output: [t5(ids, labels=ids), t5.encoder(ids)],
        transformers_types.Network: [t5],
        transformers_types.T5: [t5],
        transformers_types.Config: [t5.config],
        transformers_types.Stack: [t5.encoder],
        transformers_types.Block: [t5.encoder.block[0]],
        transformers_types.Sublayer: [attending, cross, feed_forward],
        transformers_types.Attention: [attending.SelfAttention],
        transformers_types.Dense: [feed_forward.DenseReluDense, T5DenseActDense(t5.config)],
        transformers_types.Weighted: [attending.layer_norm],
    }
    assert {kind: missing(kind, *instances) for kind, instances in real.items()} == {
        k: set() for k in real
    }


def test_a_tokenizer_has_every_declared_member(tiny_t5):
    assert missing(Tokenizer, load_tokenizer(resolve(tiny_t5))) == set()
