"""Linear layers in int8, for a CPU."""

import logging
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

log = logging.getLogger(__name__)
# Without VNNI, the kernel adds pairs of products in 16 bits. Weights of seven bits keep that from
# overflowing, and leave all eight to the activations, which have the outliers.
_MAX_WEIGHT = 63
_ROTATION_BLOCK = 64
_STEP, _ZERO = 1 / 127, 128  # How an activation maps to a byte.
_TINY = 1e-12


class Quantized(NamedTuple):
    """A weight matrix in int8, with a scale for each output.

    A few of T5's activations are so large that the rest would lose their precision. If `rotated`,
    the weights and the inputs are both multiplied by one orthogonal matrix, which keeps their
    product and spreads the outliers.
    """

    values: Tensor
    scales: Tensor
    rotated: bool

    @classmethod
    def of(cls, weight: Tensor, rotated: bool = False) -> "Quantized":
        """Quantize a float matrix."""
        weight = _rotate(weight.detach()) if rotated else weight.detach()
        scales = (weight.abs().amax(1) / _MAX_WEIGHT).clamp(min=_TINY)
        return cls((weight / scales[:, None]).round_().to(torch.int8), scales, rotated)


Kernel = Callable[[Tensor], Tensor]
"""Rounds rows whose entries are from -1 to 1 to bytes, and multiplies them by a packed matrix."""
Packer = Callable[[Quantized], Kernel]


def _pack_for_fbgemm(weight: Quantized) -> Kernel:
    """Use torch's fastest kernel for the few rows of a search. torch has deprecated it."""
    zeros = torch.zeros(len(weight.scales), dtype=torch.long)
    tensor = torch._make_per_channel_quantized_tensor(
        weight.values, weight.scales.double(), zeros, 0
    )
    matrix = torch.ops.quantized.linear_prepack(tensor, None)
    multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
    return lambda rows: multiply(rows, _STEP, _ZERO, matrix)


def _pack_for_onednn(weight: Quantized) -> Kernel:
    """Use the kernel that torch supports. `torch._int_mm` would be far slower without VNNI."""
    scales, zeros = weight.scales, torch.zeros(len(weight.scales), dtype=torch.long)
    matrix = torch.ops.onednn.qlinear_prepack(weight.values, None)
    plain_output: tuple[object, ...] = (None, 1.0, 0, torch.float32, "none", [], "")

    def multiply(rows: Tensor) -> Tensor:
        flat = rows.div(_STEP).round_().add_(_ZERO).to(torch.uint8).view(-1, rows.shape[-1])
        # oneDNN keeps compiled code for every shape that it sees, so pad to fewer shapes.
        padding = -len(flat) % (1 << max(0, len(flat).bit_length() - 4))
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            functional.pad(flat, (0, 0, 0, padding)),
            _STEP,
            _ZERO,
            matrix,
            scales,
            zeros,
            *plain_output,
        )
        return product[: len(flat)].view(*rows.shape[:-1], -1)

    return multiply


class Int8Linear(nn.Module):
    """An int8 linear layer. Each token has its own scale, so results do not depend on the batch."""

    weight = None  # transformers' feed-forward layer reads this to match its dtype.

    def __init__(self, kernel: Kernel, rotated: bool) -> None:
        super().__init__()
        self.kernel, self.rotated = kernel, rotated
        self.bias: Tensor | None = None

    def forward(self, states: Tensor) -> Tensor:
        """Apply the layer."""
        return self.product(*self.prepare(states))

    def prepare(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """Scale each row to the range from -1 to 1, and return the rows with their scales."""
        rows = (_rotate(states) if self.rotated else states).float()
        scaled = rows.abs()
        scales = scaled.amax(-1, keepdim=True).clamp_(min=_TINY)
        return torch.div(rows, scales, out=scaled), scales

    def product(self, rows: Tensor, scales: Tensor) -> Tensor:
        """Apply the layer to the result of `prepare`."""
        product = self.kernel(rows).mul_(scales)
        return product if self.bias is None else product.add_(self.bias)


def packed(weights: Sequence[Quantized], pack: Packer | None = None) -> list[Int8Linear]:
    """Pack the matrices into layers. That is the slowest part of loading, so it is parallel."""
    if not weights:
        return []
    pack = pack or working_packer()
    assert pack, "nothing is quantized where no kernel works"
    with warnings.catch_warnings(), ThreadPoolExecutor(torch.get_num_threads()) as pool:
        warnings.filterwarnings("ignore", ".*deprecated")
        return list(map(Int8Linear, pool.map(pack, weights), (w.rotated for w in weights)))


@cache
def working_packer() -> Packer | None:
    """Return the first of torch's int8 kernels that gives a right product on this processor."""
    weight = torch.linspace(-1, 1, 512).view(8, 64)
    for pack in (_pack_for_fbgemm, _pack_for_onednn):
        with suppress(AttributeError, RuntimeError, TypeError):
            (layer,) = packed([Quantized.of(weight)], pack)
            if torch.allclose(layer(weight), weight @ weight.T, atol=0.5):
                return pack
    log.warning("torch has no working int8 kernels for this processor, so float32 is used.")
    return None


def has_int8() -> bool:
    """Return whether models can run in int8 here."""
    return working_packer() is not None


def quantise(part: nn.Module, rotated: bool = False) -> None:
    """Replace the linear layers of a frozen module with int8 ones, which pass no gradient."""
    linears = list(_linear_layers(part)) if has_int8() else []
    layers = packed([Quantized.of(old.weight, rotated) for *_, old in linears])
    for (parent, name, old), layer in zip(linears, layers, strict=True):
        layer.bias = old.bias
        setattr(parent, name, layer)


def _linear_layers(part: nn.Module) -> Iterator[tuple[nn.Module, str, nn.Linear]]:
    for parent in part.modules():
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                yield parent, name, child


def _rotate(rows: Tensor) -> Tensor:
    # oneDNN would be faster here, but it keeps half a megabyte for each number of rows.
    size = math.gcd(rows.shape[-1], _ROTATION_BLOCK)
    return (rows.reshape(-1, size) @ _hadamard(size)).view(rows.shape)


@cache
def _hadamard(size: int) -> Tensor:
    """Return an orthogonal Hadamard matrix. `size` is a power of two."""
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1, 1], [1, -1]]) / math.sqrt(2), _hadamard(size // 2))
