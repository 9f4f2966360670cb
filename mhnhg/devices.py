"""Which device to use, in what precision, and what to do when its memory runs out."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import torch

from calc.errors import InputError, ModelError

log = logging.getLogger(__name__)
Item = TypeVar("Item")
Result = TypeVar("Result")
# Only CUDA has an error class for this. MPS and the CPU's allocators use these messages.
_OUT_OF_MEMORY = ("out of memory", "invalid buffer size", "allocate memory", "not enough memory")


def choose_device(name: str) -> torch.device:
    """Return the named device. For `auto`, prefer CUDA, then MPS, then the CPU."""
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if name == "auto":
        name = next(device for device, present in available.items() if present)
    if not available.get(name):
        raise InputError(f"the device {name!r} is not available here: use --device cpu")
    if name == "cuda" and (rank := os.environ.get("LOCAL_RANK")):  # Set by a multi-GPU launcher.
        return torch.device(name, int(rank) % torch.cuda.device_count())
    return torch.device(name)


def precision(device: torch.device) -> torch.dtype:
    """Return the dtype to run in. It is never float16, in which Flan-T5 overflows."""
    fast = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if fast else torch.float32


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
            torch.cuda.empty_cache()  # Outside `except`, whose traceback keeps the tensors alive.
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
