"""Linear layers in int8 inside torch, for the work that CTranslate2 cannot do."""

import math
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch

from mhnhg.t5.parts import Weighted

# Without VNNI, the kernel adds pairs of products in 16 bits. Weights of seven bits keep that from
# overflowing, and leave all eight to the activations, which have the outliers.
_LARGEST_WEIGHT = 63
_EXACT_LOGITS = 24
_ROTATED_TOGETHER = 64


class Int8Linear(torch.nn.Module):
    """Each token has its own scale, so a result does not depend on its batch.

    A few of T5's activations are far larger than the rest, which then round to little. `rotated`
    turns weights and inputs by one orthogonal matrix: that keeps their product, and spreads the
    large ones out.
    """

    weight = None  # T5's feed-forward layer looks for one, to match its type.

    def __init__(self, weight: torch.Tensor, rotated: bool = False) -> None:
        super().__init__()
        self.rotation = _hadamard(math.gcd(weight.shape[1], _ROTATED_TOGETHER)) if rotated else None
        weight = self._rotate(weight)
        scales = (torch.maximum(weight.amax(1), -weight.amin(1)) / _LARGEST_WEIGHT).clamp(min=1e-12)
        zeros = torch.zeros(len(scales), dtype=torch.long)
        whole = torch.quantize_per_channel(weight, scales.double(), zeros, 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(whole, None)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        rows = self._rotate(states.reshape(-1, states.shape[-1]).float())
        scales = rows.abs().amax(-1, keepdim=True).clamp_(min=1e-12)
        # The kernel takes one range for all rows. A last row of 1 and -1 makes it the same always.
        scaled = rows.new_empty(len(rows) + 1, rows.shape[1])
        torch.div(rows, scales, out=scaled[:-1])
        scaled[-1], scaled[-1, 0] = 1, -1
        product: torch.Tensor = torch.ops.quantized.linear_dynamic(scaled, self.packed, False)
        return product[:-1].mul_(scales).view(*states.shape[:-1], -1)

    def _rotate(self, rows: torch.Tensor) -> torch.Tensor:
        if self.rotation is None:
            return rows
        return (rows.reshape(-1, len(self.rotation)) @ self.rotation).view(rows.shape)


def _hadamard(size: int) -> torch.Tensor:
    """Orthogonal, with entries of one magnitude. `size` is a power of two."""
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1, 1], [1, -1]]) / math.sqrt(2), _hadamard(size // 2))


class Int8Output(torch.nn.Module):
    """An output layer for searches: int8 finds the likely tokens, whose logits are then exact."""

    def __init__(self, layer: Weighted) -> None:
        super().__init__()
        self.rough, self.exact = _in_int8([layer], rotated=True)[0], layer.weight

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        """[rows, d] to [rows, vocabulary]."""
        logits: torch.Tensor = self.rough(states)
        likely = logits.topk(min(_EXACT_LOGITS, logits.shape[1]), sorted=False).indices
        exact = torch.nn.functional.embedding(likely, self.exact).mul_(states[:, None]).sum(-1)
        return logits.scatter_(1, likely, exact)


def is_quantised(network: torch.nn.Module) -> bool:
    return any(isinstance(layer, Int8Linear) for layer in network.modules())


def quantise(part: torch.nn.Module, rotated: bool = False) -> None:
    """Replace the linear layers in part of a T5, if this processor has the kernel.

    No gradient passes through them afterwards. The output layer stays as it is: alone, it would
    add more error than all the others.
    """
    if torch.backends.quantized.engine not in ("x86", "fbgemm"):
        return
    places = list(_linear_layers(part))
    layers = _in_int8([old for *_, old in places], rotated)
    for (parent, name, _), layer in zip(places, layers, strict=True):
        setattr(parent, name, layer)


def _linear_layers(parent: torch.nn.Module) -> Iterator[tuple[torch.nn.Module, str, Any]]:
    """Bare, or under plain LoRA. Any other adapter's layers are left for peft to merge."""
    for name, child in parent.named_children():
        if name == "lm_head":
            continue
        if hasattr(child, "base_layer"):
            if getattr(child, "lora_variant", None) == {} and child.lora_A:
                yield parent, name, child
        elif isinstance(child, torch.nn.Linear):
            yield parent, name, child
        else:
            yield from _linear_layers(child)


def _in_int8(layers: list[Any], rotated: bool) -> list[Int8Linear]:
    """Packing one layer uses one core, and is the slowest part of loading a model."""

    @torch.no_grad()
    def pack(layer: Any) -> Int8Linear:
        if hasattr(layer, "base_layer"):  # Merging in place would copy the whole mapped file.
            return Int8Linear(layer.get_delta_weight("default").add_(layer.weight), rotated)
        return Int8Linear(layer.weight.detach(), rotated)

    with warnings.catch_warnings(), ThreadPoolExecutor(torch.get_num_threads()) as pool:
        # The successor of these kernels is slower on the few rows of a search.
        warnings.filterwarnings("ignore", ".*deprecated")
        return list(pool.map(pack, layers))
