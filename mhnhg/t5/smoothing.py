"""Rescaling T5's decoder so that int8 loses less of it: SmoothQuant (Xiao et al., 2023).

A few channels of a layer's input are far larger than the rest, which then round to little. Each
channel is divided by a factor where it is made, and multiplied by it where it is read. The network
computes what it did, at the same speed, and with no operation that a runtime may lack.
"""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from mhnhg.t5.encoder import token_ids
from mhnhg.t5.parts import T5, Weighted
from mhnhg.t5.tokenizer import Tokenizer

# Much the same channels are large for any text, so an invented one finds them.
_SAMPLE = (
    "Ferry service to Calder Island stopped on Tuesday, after a storm tore 40 feet from the pier. "
    'Repairs will cost $2.3 million and take six weeks, the mayor said. "Nobody was hurt, but our '
    "1,200 residents can't get to work or school.\" Police are asking why the warning came so late."
)


@torch.no_grad()
def smooth(t5: T5, tokenizer: Tokenizer) -> None:
    """Rescale a float32 T5 in place."""
    links = list(_links(t5))
    peaks = _peaks(t5, tokenizer, [readers[0] for _, readers in links])
    for maker, readers in links:
        peak = peaks[readers[0]]
        weight = torch.cat([reader.weight for reader in readers]).square().mean(0).sqrt()
        # A channel that is quiet in the sample may not be so elsewhere.
        factors = (peak.clamp(min=peak.median() + 1e-6) / (weight + 1e-6)).sqrt()
        factors /= factors.median()
        # New parameters, because an output layer may share its own with the embeddings.
        maker.weight = nn.Parameter((maker.weight.t() / factors).t(), False)
        for reader in readers:
            reader.weight = nn.Parameter(reader.weight * factors, False)


def _links(t5: T5) -> Iterator[tuple[Weighted, list[Weighted]]]:
    """Each layer whose output channels can be scaled freely, and all the layers that read them."""
    for block in t5.decoder.block:
        own, cross, feed_forward = block.layer
        yield own.layer_norm, [own.SelfAttention.q, own.SelfAttention.k, own.SelfAttention.v]
        yield cross.layer_norm, [cross.EncDecAttention.q]
        dense = feed_forward.DenseReluDense
        if t5.config.is_gated_act:
            yield dense.wi_1, [dense.wo]
    yield t5.decoder.final_layer_norm, [t5.lm_head]


def _peaks(t5: T5, tokenizer: Tokenizer, layers: list[nn.Module]) -> dict[nn.Module, Tensor]:
    """The largest magnitude in each input channel, as the network copies the sample."""
    peaks: dict[nn.Module, Tensor] = {}

    def record(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[layer] = inputs[0][0].abs().amax(0)

    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    ids = token_ids(tokenizer, _SAMPLE, t5.device)
    t5(ids, labels=ids, use_cache=False)
    for hook in hooks:
        hook.remove()
    return peaks
