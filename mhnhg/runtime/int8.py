"""Linear layers in int8, for a CPU."""

import logging
import math
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn

log = logging.getLogger(__name__)
# Without VNNI, the kernel adds pairs of products in 16 bits. Weights of seven bits keep that from
# overflowing, and leave all eight to the activations, which have the outliers.
_MAX_WEIGHT = 63
_ROTATION_BLOCK = 64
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


class Int8Linear(nn.Module):
    """An int8 linear layer. Each token has its own scale, so results do not depend on the batch."""

    weight = None  # transformers' feed-forward layer reads this to match its dtype.

    def __init__(self, quantized: Quantized) -> None:
        super().__init__()
        values, scales, self.rotated = quantized
        zeros = torch.zeros(len(scales), dtype=torch.long)
        tensor = torch._make_per_channel_quantized_tensor(values, scales.double(), zeros, 0)
        self.bias: Tensor | None = None
        self.packed = torch.ops.quantized.linear_prepack(tensor, None)
        self.multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32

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
        product: Tensor = self.multiply(rows, 1 / 127, 128, self.packed).mul_(scales)
        return product if self.bias is None else product.add_(self.bias)


def packed(weights: Sequence[Quantized]) -> list[Int8Linear]:
    """Pack the matrices into layers, in parallel.

    Packing is the slowest part of loading a model.
    """
    with warnings.catch_warnings(), ThreadPoolExecutor(torch.get_num_threads()) as pool:
        # The successor of these kernels is slower on the few rows of a search.
        warnings.filterwarnings("ignore", ".*deprecated")
        return list(pool.map(Int8Linear, weights))


@cache
def has_int8() -> bool:
    """Return whether torch has int8 kernels that give a right product on this processor."""
    weight = torch.linspace(-1, 1, 512).view(8, 64)
    try:
        product = packed([Quantized.of(weight)])[0](weight)
        if torch.allclose(product, weight @ weight.T, atol=0.5):
            return True
    except (AttributeError, RuntimeError, TypeError):
        pass
    log.warning("torch has no working int8 kernels for this processor, so float32 is used.")
    return False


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
    size = math.gcd(rows.shape[-1], _ROTATION_BLOCK)
    return (rows.reshape(-1, size) @ _hadamard(size)).view(rows.shape)


@cache
def _hadamard(size: int) -> Tensor:
    """Return an orthogonal Hadamard matrix. `size` is a power of two."""
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1, 1], [1, -1]]) / math.sqrt(2), _hadamard(size // 2))
