"""The order of a run's batches, and their forward and backward passes."""

import logging
import math
import random
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Generic

import torch
from accelerate import Accelerator

from mhnhg.devices import BatchSize
from mhnhg.training.examples import Example, Row, labels_in
from mhnhg.training.learners import Learner

log = logging.getLogger(__name__)
_BATCHES_SORTED_TOGETHER = 32


def shuffled_batches(lengths: list[int], size: int, seed: int) -> Iterator[list[int]]:
    """Yield batches of indices without end, shuffled each epoch and grouped by length."""
    shuffler = random.Random(seed)
    while True:
        order = shuffler.sample(range(len(lengths)), len(lengths))
        epoch = []
        for start in range(0, len(order), stride := size * _BATCHES_SORTED_TOGETHER):
            pool = sorted(order[start : start + stride], key=lengths.__getitem__)
            epoch += [pool[i : i + size] for i in range(0, len(pool), size)]
        yield from shuffler.sample(epoch, len(epoch))


@dataclass(frozen=True)
class Passes(Generic[Example]):
    """Runs a batch through the network in micro-batches that fit the device."""

    learner: Learner[Example]
    accelerator: Accelerator
    autocast: Callable[[], AbstractContextManager[object]]
    part: BatchSize

    def learn(self, batch: list[Row[Example]]) -> float:
        """Compute the gradient of the batch's mean loss, and return that loss.

        The processes' gradients are summed here, and not by DistributedDataParallel, which would
        hang if one process had to retry its share in smaller micro-batches.
        """
        share = batch[self.accelerator.process_index :: self.accelerator.num_processes]
        self.learner.network.train()

        def backward(size: int) -> float:
            self.learner.network.zero_grad()
            total = 0.0
            for start in range(0, len(share), size):
                loss = self._loss(share[start : start + size]) / labels_in(batch)
                torch.autograd.backward(loss)
                total += loss.item()
            return total

        loss = self.part.attempt(backward)
        if self.accelerator.num_processes > 1:
            for weight in (w for w in self.learner.network.parameters() if w.requires_grad):
                gradient = torch.zeros_like(weight) if weight.grad is None else weight.grad
                weight.grad = self.accelerator.reduce(gradient, "sum")
        return loss * labels_in(batch) / max(1, labels_in(share))

    @torch.no_grad()
    def validate(self, data: list[Row[Example]]) -> float | None:
        """Return the mean loss for each label, or None if there is no data."""
        if not data:
            return None
        rows = sorted(data, key=lambda row: len(row.input_ids))
        self.learner.network.eval()
        total = self.part.attempt(
            lambda size: sum(
                self._loss(rows[i : i + size]).item() for i in range(0, len(rows), size)
            )
        )
        mean = total / labels_in(rows)
        perplexity = f", perplexity {math.exp(mean):.2f}" if self.learner.predicts_tokens else ""
        log.info("Validation loss %.3f%s.", mean, perplexity)
        return mean

    def _loss(self, rows: list[Row[Example]]) -> torch.Tensor:
        with self.autocast():
            return self.learner.loss(rows)
