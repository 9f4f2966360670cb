"""Working in smaller batches when a device's memory runs out."""

import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

import torch

from calc.errors import ModelError

log = logging.getLogger(__name__)
Item = TypeVar("Item")
Result = TypeVar("Result")


class BatchSize:
    """A batch size that halves when memory runs out, and stays halved."""

    def __init__(self, size: int) -> None:
        self.size = size

    def attempt(self, work: Callable[[int], Result]) -> Result:
        """Call `work` with the size, again and again until it fits."""
        while True:
            try:
                return work(self.size)
            except torch.OutOfMemoryError:
                if self.size == 1:
                    raise ModelError(
                        "the device has too little memory for even one row: "
                        "use a smaller model, or --device cpu"
                    ) from None
            self.size //= 2
            torch.cuda.empty_cache()  # Not in the handler, whose traceback holds the tensors.
            log.info("Memory ran out, so batches now hold %d.", self.size)

    def map(
        self, work: Callable[[Sequence[Item]], Sequence[Result]], items: Sequence[Item]
    ) -> list[Result]:
        results: list[Result] = []
        while len(results) < len(items):
            results.extend(self.attempt(lambda size: work(items[len(results) :][:size])))
        return results
