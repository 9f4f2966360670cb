"""T5 for inference, built from exported tensors. It needs neither transformers nor peft."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

import torch
from torch import Tensor
from torch.nn import functional

from calc.errors import ModelError
from mhnhg.devices import BatchSize, gpu_batch
from mhnhg.folders.transformers_types import Layer
from mhnhg.runtime.encoder import IGNORED, Encoder, EncoderLayer, padded
from mhnhg.runtime.export import SCALES, TABLES, Architecture, is_rotated
from mhnhg.runtime.int8 import Quantized, packed
from mhnhg.runtime.output_layer import Int8Output

_CACHED_TOKENS = 1536  # For one article: its own 512, and room for its prefixes.
_CROSS_ATTENTION = ("cross_query", "cross_output")
_ACTIVATIONS: dict[str, Layer] = {
    "relu": functional.relu,
    "gelu": functional.gelu,
    "gelu_pytorch_tanh": partial(functional.gelu, approximate="tanh"),
    "silu": functional.silu,
    "swish": functional.silu,
}


@dataclass(frozen=True)
class DecoderLayer(EncoderLayer):
    """An encoder layer with cross-attention added."""

    cross_query: Layer
    """Applies the layer norm, and projects to the cross-attention's queries."""
    cross_output: Layer


@dataclass(frozen=True)
class Runtime:
    """A T5 that is ready for inference."""

    encoder: Encoder
    layers: Sequence[DecoderLayer]
    """The decoder's layers."""
    cross_key_values: Callable[[Tensor], Iterator[Tensor]]
    """Yields each decoder layer's concatenated keys and values for an encoded article."""
    norm: Layer
    """The decoder's final layer norm."""
    logits: Layer
    bias: Callable[[Tensor], Tensor]
    """Maps key positions minus query positions to the decoder's attention bias, [heads, ...]."""
    start_token: int
    vocabulary: int
    heads: int
    head_size: int
    attention_batch: BatchSize
    """How many articles are padded to share an attention call. On a CPU it is one, because padding
    costs more there than extra calls, and would make int8 results depend on the batch."""
    _in_use: WeakValueDictionary[tuple[int, ...], Tensor] = field(
        default_factory=WeakValueDictionary
    )

    @property
    def device(self) -> torch.device:
        """The device that the weights are on."""
        return self.encoder.gains.device

    @torch.inference_mode()
    def encode(self, texts: Sequence[Sequence[int]]) -> list[Tensor]:
        """Encode each text to [tokens, d]. An encoding that a caller still holds is reused."""

        def work(batch: Sequence[Sequence[int]]) -> list[Tensor]:
            ids = padded(batch, self.device)
            states = self.encoder(ids.clamp(min=0), ids != IGNORED if len(batch) > 1 else None)
            return [row[: len(text)] for row, text in zip(states, batch, strict=True)]

        wanted, known = list(map(tuple, texts)), dict(self._in_use)
        new = [text for text in dict.fromkeys(wanted) if text not in known]
        known.update(zip(new, self.attention_batch.map(work, new, len), strict=True))
        self._in_use.update(known)
        return [known[text] for text in wanted]


def assemble(
    architecture: Architecture,
    tensors: dict[str, Tensor],
    device: torch.device,
    dtype: torch.dtype = torch.float32,
) -> Runtime:
    """Build a runnable T5 from exported tensors."""
    if architecture.activation not in _ACTIVATIONS:
        raise ModelError(f"a T5 with the activation {architecture.activation} cannot be run")
    parts = _Weights(architecture, tensors, device, dtype)
    embeddings = parts.floats["embeddings"]
    encoder_bias = partial(_bias_at, parts.floats["encoder.bias"])
    encoder = Encoder(
        lambda ids: functional.embedding(ids, embeddings).to(dtype),
        [EncoderLayer(*parts.block(f"encoder.{at}")) for at in range(architecture.encoder_layers)],
        parts.norm("encoder"),
        parts.floats["encoder.norm"],
        lambda n: encoder_bias(torch.arange(1 - n, n, device=device)).unfold(1, n, 1).flip(1)[None],
    )
    layers = [
        DecoderLayer(
            *parts.block(name), *(parts.linear(f"{name}.{part}") for part in _CROSS_ATTENTION)
        )
        for name in (f"decoder.{at}" for at in range(architecture.decoder_layers))
    ]
    output = parts.linear("decoder.output")
    if "decoder.output.exact" in tensors:
        output = Int8Output(output, tensors["decoder.output.exact"])
    heads, width = len(tensors["decoder.bias"]), len(tensors["decoder.0.cross_query"])
    cache_bytes = len(layers) * 2 * width * _CACHED_TOKENS * dtype.itemsize
    return Runtime(
        encoder,
        layers,
        partial(
            parts.shared_input,
            [f"decoder.{at}.cross_key_values" for at in range(architecture.decoder_layers)],
        ),
        parts.norm("decoder"),
        output,
        partial(_bias_at, parts.floats["decoder.bias"]),
        architecture.start_token,
        len(tensors["decoder.output"]),
        heads,
        width // heads,
        BatchSize(1 if device.type == "cpu" else gpu_batch(device, cache_bytes)),
    )


def _bias_at(table: Tensor, distances: Tensor) -> Tensor:
    reach = table.shape[1] // 2
    return table[:, distances.clamp(-reach, reach) + reach]


class _Weights:
    def __init__(
        self,
        architecture: Architecture,
        tensors: dict[str, Tensor],
        device: torch.device,
        dtype: torch.dtype,
    ) -> None:
        self.architecture = architecture
        values = [name for name in tensors if name + SCALES in tensors]
        quantized = [Quantized(tensors[n], tensors[n + SCALES], is_rotated(n)) for n in values]
        self.int8 = dict(zip(values, packed(quantized), strict=True))
        self.floats = {
            name: tensor if tensor.dtype == TABLES else tensor.to(device, dtype)
            for name, tensor in tensors.items()
            if name not in self.int8
        }

    def norm(self, name: str) -> Layer:
        gains, epsilon = self.floats[f"{name}.norm"], self.architecture.epsilon
        return lambda states: functional.rms_norm(states, [len(gains)], gains, epsilon)

    def linear(self, name: str) -> Layer:
        """Return a linear layer, preceded by its layer norm if it has one."""
        layer: Layer = (
            self.int8[name].forward
            if name in self.int8
            else partial(functional.linear, weight=self.floats[name])
        )
        if f"{name}.norm" not in self.floats:
            return layer
        norm = self.norm(name)
        return lambda states: layer(norm(states))

    def shared_input(self, names: Sequence[str], states: Tensor) -> Iterator[Tensor]:
        """Apply several layers that have no norm to one input, which is quantized only once."""
        if not self.int8:
            return (functional.linear(states, self.floats[name]) for name in names)
        prepared = self.int8[names[0]].prepare(states)
        return (self.int8[name].product(*prepared) for name in names)

    def block(self, name: str) -> tuple[Layer, Layer, Layer]:
        expand, contract = self.linear(f"{name}.expand"), self.linear(f"{name}.contract")
        activate, is_gated = _ACTIVATIONS[self.architecture.activation], self.architecture.is_gated

        def feed_forward(states: Tensor) -> Tensor:
            if not is_gated:
                return contract(activate(expand(states))).add_(states)
            gate, value = expand(states).chunk(2, -1)
            return contract(activate(gate).mul_(value)).add_(states)

        return self.linear(f"{name}.qkv"), self.linear(f"{name}.attention_output"), feed_forward
