"""T5 for inference, made from exported tensors. It needs neither transformers nor peft."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

import torch
from torch import Tensor
from torch.nn import functional

from calc.errors import ModelError
from mhnhg.devices import BatchSize, precision
from mhnhg.folders.transformers_types import Layer
from mhnhg.runtime.encoder import IGNORED, Encoder, EncoderLayer, padded
from mhnhg.runtime.export import SCALES, TABLES, Build, is_rotated
from mhnhg.runtime.int8 import Rounded, packed
from mhnhg.runtime.output_layer import Int8Output

_ON_A_GPU = 64
_CROSSING = ("ask", "mix_read")
_ACTIVATIONS: dict[str, Layer] = {
    "relu": functional.relu,
    "gelu": functional.gelu,
    "gelu_pytorch_tanh": partial(functional.gelu, approximate="tanh"),
    "silu": functional.silu,
    "swish": functional.silu,
}


@dataclass(frozen=True)
class DecoderLayer(EncoderLayer):
    ask: Layer
    """The norm, and then the queries for the article."""
    mix_read: Layer


@dataclass(frozen=True)
class Runtime:
    encoder: Encoder
    layers: Sequence[DecoderLayer]
    """The decoder's."""
    read: Callable[[Tensor], Iterator[Tensor]]
    """For each of those, an article's keys and values, side by side."""
    norm: Layer
    """The decoder's last."""
    logits: Layer
    bias: Callable[[Tensor], Tensor]
    """The decoder's, from keys' places less their query's to [heads, ...]."""
    start_token: int
    vocabulary: int
    heads: int
    head_size: int
    together: BatchSize
    """How many articles are padded to share an attention call. On a CPU it is one: padding there
    costs more than calls do, and would let a row's company change how int8 rounds it."""
    _in_use: WeakValueDictionary[tuple[int, ...], Tensor] = field(
        default_factory=WeakValueDictionary
    )

    @property
    def device(self) -> torch.device:
        return self.encoder.gains.device

    def encode(self, texts: Sequence[Sequence[int]]) -> list[Tensor]:
        """Each text's [tokens, d]. One that a caller still holds is not worked out again."""

        def work(batch: Sequence[Sequence[int]]) -> list[Tensor]:
            ids = padded(batch, self.device)
            states = self.encoder(ids.clamp(min=0), ids != IGNORED if len(batch) > 1 else None)
            return [row[: len(text)] for row, text in zip(states, batch, strict=True)]

        wanted, known = list(map(tuple, texts)), dict(self._in_use)
        new = [text for text in dict.fromkeys(wanted) if text not in known]
        known.update(zip(new, self.together.map(work, new, len), strict=True))
        self._in_use.update(known)
        return [known[text] for text in wanted]


def assemble(build: Build, tensors: dict[str, Tensor], device: torch.device) -> Runtime:
    if build.activation not in _ACTIVATIONS:
        raise ModelError(f"a T5 with the activation {build.activation} cannot be run")
    parts = _Parts(build, tensors, device)
    embeddings, kind = parts.floats["embeddings"], precision(device)
    encoder_bias = partial(_bias_at, parts.floats["encoder.bias"])
    encoder = Encoder(
        lambda ids: functional.embedding(ids, embeddings).to(kind),
        [EncoderLayer(*parts.block(f"encoder.{at}")) for at in range(build.encoder_layers)],
        parts.norm("encoder"),
        parts.floats["encoder.norm"],
        lambda n: encoder_bias(torch.arange(1 - n, n, device=device)).unfold(1, n, 1).flip(1)[None],
    )
    layers = [
        DecoderLayer(*parts.block(name), *(parts.linear(f"{name}.{part}") for part in _CROSSING))
        for name in (f"decoder.{at}" for at in range(build.decoder_layers))
    ]
    output = parts.linear("decoder.output")
    if "decoder.output.exact" in tensors:
        output = Int8Output(output, tensors["decoder.output.exact"])
    return Runtime(
        encoder,
        layers,
        partial(parts.each_of, [f"decoder.{at}.read" for at in range(build.decoder_layers)]),
        parts.norm("decoder"),
        output,
        partial(_bias_at, parts.floats["decoder.bias"]),
        build.start_token,
        len(tensors["decoder.output"]),
        heads := len(tensors["decoder.bias"]),
        len(tensors["decoder.0.ask"]) // heads,
        BatchSize(1 if device.type == "cpu" else _ON_A_GPU),
    )


def _bias_at(table: Tensor, distances: Tensor) -> Tensor:
    reach = table.shape[1] // 2
    return table[:, distances.clamp(-reach, reach) + reach]


class _Parts:
    def __init__(self, build: Build, tensors: dict[str, Tensor], device: torch.device) -> None:
        self.build = build
        whole = [name for name in tensors if name + SCALES in tensors]
        rounded = [Rounded(tensors[n], tensors[n + SCALES], is_rotated(n)) for n in whole]
        self.int8 = dict(zip(whole, packed(rounded), strict=True))
        self.floats = {
            name: tensor if tensor.dtype == TABLES else tensor.to(device, precision(device))
            for name, tensor in tensors.items()
            if name not in self.int8
        }

    def norm(self, name: str) -> Layer:
        gains, epsilon = self.floats[f"{name}.norm"], self.build.epsilon
        return lambda states: functional.rms_norm(states, [len(gains)], gains, epsilon)

    def linear(self, name: str) -> Layer:
        """With the norm before it, where it has one."""
        layer: Layer = (
            self.int8[name].forward
            if name in self.int8
            else partial(functional.linear, weight=self.floats[name])
        )
        if f"{name}.norm" not in self.floats:
            return layer
        norm = self.norm(name)
        return lambda states: layer(norm(states))

    def each_of(self, names: Sequence[str], states: Tensor) -> Iterator[Tensor]:
        """Layers that have no norm and read one input, which int8 then prepares only once."""
        if not self.int8:
            return (functional.linear(states, self.floats[name]) for name in names)
        prepared = self.int8[names[0]].prepare(states)
        return (self.int8[name].product(*prepared) for name in names)

    def block(self, name: str) -> tuple[Layer, Layer, Layer]:
        widen, narrow = self.linear(f"{name}.widen"), self.linear(f"{name}.narrow")
        activate, is_gated = _ACTIVATIONS[self.build.activation], self.build.is_gated

        def feed_forward(states: Tensor) -> Tensor:
            if not is_gated:
                return narrow(activate(widen(states))).add_(states)
            gate, value = widen(states).chunk(2, -1)
            return narrow(activate(gate).mul_(value)).add_(states)

        return self.linear(f"{name}.project"), self.linear(f"{name}.mix"), feed_forward
