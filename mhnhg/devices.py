"""Which device to use, in what precision, and what to do when its memory runs out."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import torch
from torch.nn import functional

from calc.errors import InputError, ModelError

log = logging.getLogger(__name__)
Item = TypeVar("Item")
Result = TypeVar("Result")
# Only CUDA has an error class for this. MPS and the CPU's allocators use these messages.
_OUT_OF_MEMORY = ("out of memory", "invalid buffer size", "allocate memory", "not enough memory")
_MAX_GPU_BATCH = 64
_BATCH_SHARE = 1 / 3  # The rest is for temporary tensors, and for models that load later.


@cache
def choose_device(name: str) -> torch.device:
    """Return the named device. `auto` takes the first of CUDA, MPS and the CPU that works."""
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if name == "auto":
        devices = (_device(kind) for kind, is_present in available.items() if is_present)
        while fault := _fault_of(device := next(devices)):
            log.warning("The device %s is not used, because %s.", device, fault)
        return device
    if not available.get(name):
        raise InputError(f"the device {name!r} is not available here: use --device cpu")
    if fault := _fault_of(device := _device(name)):
        raise InputError(f"the device {name!r} cannot be used, because {fault}: use --device cpu")
    return device


def _device(kind: str) -> torch.device:
    if kind == "cuda" and (rank := os.environ.get("LOCAL_RANK")):  # Set by a multi-GPU launcher.
        return torch.device(kind, int(rank) % torch.cuda.device_count())
    return torch.device(kind)


def _fault_of(device: torch.device) -> str | None:
    """Return why a GPU fails a small trial against the CPU, or None if it passes."""
    if device.type == "cpu":
        return None
    try:
        result = _probe(device)
    except (RuntimeError, TypeError, AssertionError) as error:  # torch asserts on a wrong build.
        first_line, _, _ = str(error).partition("\n")
        return f"torch fails on it ({first_line})"
    is_right = torch.allclose(result, _probe(torch.device("cpu")), atol=0.05)
    return None if is_right else "it gives other results than the CPU"


def _probe(device: torch.device) -> torch.Tensor:
    """Run the kinds of operation that decoding needs, on fixed numbers."""
    states = torch.randn(1, 2, 8, 64, generator=torch.Generator().manual_seed(0)).to(device)
    states = functional.rms_norm(states, [64])
    mixed = functional.scaled_dot_product_attention(states, states, states, states[..., :8])
    scores = functional.gelu(mixed @ states.mT / 64).log_softmax(-1)
    return scores.gather(-1, scores.topk(4).indices).cpu()


def precision(device: torch.device, is_reduced: bool = True) -> torch.dtype:
    """Return the dtype to run in. It is never float16, in which Flan-T5 overflows."""
    has_bfloat16 = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if is_reduced and has_bfloat16 else torch.float32


def gpu_batch(device: torch.device, bytes_per_item: int) -> int:
    """Return how many items fit in a share of the GPU's free memory.

    Halving a batch after an error is not enough on a Mac, which swaps long before it fails.
    """
    if device.type == "cuda":
        free, _ = torch.cuda.mem_get_info(device)
    else:
        free = torch.mps.recommended_max_memory() - torch.mps.driver_allocated_memory()
    return max(1, min(_MAX_GPU_BATCH, int(free * _BATCH_SHARE / bytes_per_item)))


def _is_out_of_memory(error: BaseException | None) -> bool:
    if isinstance(error, MemoryError | torch.OutOfMemoryError):
        return True
    return isinstance(error, RuntimeError) and any(
        words in str(error).lower() for words in _OUT_OF_MEMORY
    )


@contextmanager
def reporting_out_of_memory(purpose: str) -> Iterator[None]:
    """Turn an out-of-memory error into a `ModelError` that names `purpose`."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if not _is_out_of_memory(error):
            raise
        raise ModelError(
            f"the device has too little memory for {purpose}: "
            "use a smaller model, or another --device"
        ) from None


class BatchSize:
    """A batch size that halves when memory runs out, and stays halved."""

    def __init__(self, size: int) -> None:
        self.size = size

    def attempt(self, work: Callable[[int], Result]) -> Result:
        """Call `work` with the batch size, and halve the size until the work fits in memory."""
        while True:
            try:
                with reporting_out_of_memory("even one row"):
                    return work(self.size)
            except ModelError as error:
                if self.size == 1 or not _is_out_of_memory(error.__context__):
                    raise
            self.size //= 2
            # This stands outside `except`, whose traceback keeps the tensors alive.
            torch.cuda.empty_cache()
            if torch.backends.mps.is_available():
                torch.mps.empty_cache()
            log.info("Memory ran out, so batches now hold %d.", self.size)

    def map(
        self,
        work: Callable[[Sequence[Item]], Sequence[Result]],
        items: Sequence[Item],
        length: Callable[[Item], int],
    ) -> list[Result]:
        """Run `work` on batches of similar length, and return the results in the items' order."""
        order = sorted(range(len(items)), key=lambda at: -length(items[at]))
        waiting = [items[at] for at in order]
        results: list[Result] = []
        while len(results) < len(items):
            results.extend(self.attempt(lambda size: work(waiting[len(results) :][:size])))
        placed = dict(zip(order, results, strict=True))
        return [placed[at] for at in range(len(items))]
