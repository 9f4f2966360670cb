"""The one trainer: within a budget, resumable, and on any number of processes."""

import hashlib
import itertools
import json
import logging
import math
import os
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from datasets import Dataset
from tqdm import tqdm

from calc.errors import InputError
from mhnhg.batches import BatchSize
from mhnhg.checkpoint import Checkpoint, Progress
from mhnhg.folder import CHECKPOINT, ModelFolder
from mhnhg.learners import Example, Learner, Row, TextLearner, labels_in
from mhnhg.loading import choose_device, precision
from mhnhg.options import TrainOptions

log = logging.getLogger(__name__)

_WARMUP = 0.03
_BATCHES_SORTED_TOGETHER = 32
_MINUTES_BETWEEN_VALIDATIONS = 45


@dataclass(frozen=True)
class Outcome:
    examples_seen: int
    minutes: float
    validation_loss: float | None
    is_main_process: bool


def fit(
    base: ModelFolder,
    training: Sequence[Example],
    validation: Sequence[Example],
    output: Path,
    options: TrainOptions,
    make_learner: Callable[[ModelFolder, TrainOptions, torch.device], Learner] = TextLearner,
) -> Outcome:
    """Train, from the checkpoint in `output` if it holds one."""
    device = choose_device(options.device)
    bfloat16 = precision(device) == torch.bfloat16 or (options.bfloat16 and device.type == "cpu")
    # accelerate keeps its device and precision for the life of a process, which may train twice.
    # So it only joins the processes of a launch.
    is_launched = "WORLD_SIZE" in os.environ
    accelerator = Accelerator(cpu=is_launched and device.type == "cpu")
    device = accelerator.device if is_launched else device
    autocast = partial(torch.autocast, device.type, torch.bfloat16) if bfloat16 else nullcontext
    set_seed(options.seed)
    learner = make_learner(base, options, device)
    weights = {name: w for name, w in learner.network.named_parameters() if w.requires_grad}
    peak = options.learning_rate or (1e-3 if options.lora_rank else 1e-4)
    optimizer = torch.optim.AdamW(weights.values(), peak, betas=(0.9, 0.98), weight_decay=0.0)
    checkpoint = Checkpoint(output / CHECKPOINT, _recipe(training, options), weights, optimizer)
    progress = checkpoint.restore()
    if progress.steps:
        log.info("Resuming after %d examples.", progress.examples)

    data, held_out = (
        Dataset.from_dict(learner.encode(part) if part else {}) for part in (training, validation)
    )
    if not len(data):
        raise InputError("no row can be learned from: a masked model needs answers of one token")
    passes = _Passes(
        learner, accelerator, autocast, list(weights.values()), BatchSize(options.batch_size)
    )
    batches = _batches([len(ids) for ids in data["input_ids"]], options.batch_size, options.seed)
    spent = _spent(progress, len(data), options)
    saved_at = validated_at = progress.seconds
    bar = tqdm(
        total=100,
        initial=min(100, int(100 * spent)),
        desc="Training",
        bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
        disable=None if accelerator.is_main_process else True,
    )
    for batch in itertools.islice(batches, progress.steps, None):
        if spent >= 1:
            break
        started = time.monotonic()
        set_seed(options.seed + progress.steps)  # So that a resumed run drops the same units.
        midway = min(1.0, spent + 0.5 * len(batch) / len(data) / (options.epochs or math.inf))
        optimizer.param_groups[0]["lr"] = peak * max(0.02, min(midway / _WARMUP, 1 - midway))
        loss = passes.learn([data[i] for i in batch])
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()

        # Every process must agree on the time, or they would stop at different steps.
        seconds = torch.tensor(time.monotonic() - started, device=device)
        progress.seconds += float(accelerator.reduce(seconds, "mean"))
        progress.steps += 1
        progress.examples += len(batch)
        spent = _spent(progress, len(data), options)
        bar.set_postfix_str(f"{progress.examples} examples, loss {loss:.2f}", refresh=False)
        bar.update(min(100, int(100 * spent)) - bar.n)
        if not accelerator.is_main_process:
            continue
        if spent >= 1 or progress.seconds - saved_at >= 60 * options.checkpoint_minutes:
            checkpoint.save(progress)
            saved_at = progress.seconds
            log.info("%d examples, %.0f%% of the budget: saved.", progress.examples, 100 * spent)
        if spent < 1 and progress.seconds - validated_at >= 60 * _MINUTES_BETWEEN_VALIDATIONS:
            passes.validate(held_out)
            validated_at = progress.seconds
    bar.close()

    validation_loss = None
    if accelerator.is_main_process:
        learner.save(output)
        validation_loss = passes.validate(held_out)
    accelerator.wait_for_everyone()
    minutes = progress.seconds / 60
    return Outcome(progress.examples, minutes, validation_loss, accelerator.is_main_process)


@dataclass(frozen=True)
class _Passes:
    """Rows go through the network in parts that fit the device, to the same result."""

    learner: Learner
    accelerator: Any
    autocast: Callable[[], Any]
    weights: list[torch.nn.Parameter]
    part: BatchSize

    def learn(self, batch: list[Row]) -> float:
        """Leave the gradient of the batch's mean loss in the weights.

        The processes' gradients are summed here, and not by DistributedDataParallel, which would
        hang if one process had to start its share again in smaller parts.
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
            for weight in self.weights:
                own = torch.zeros_like(weight) if weight.grad is None else weight.grad
                weight.grad = self.accelerator.reduce(own, "sum")
        return loss * labels_in(batch) / max(1, labels_in(share))

    @torch.no_grad()
    def validate(self, data: Dataset) -> float | None:
        """The mean loss a token."""
        if not len(data):
            return None
        rows = sorted(data, key=lambda row: len(row["input_ids"]))
        self.learner.network.eval()
        total = self.part.attempt(
            lambda size: sum(
                self._loss(rows[i : i + size]).item() for i in range(0, len(rows), size)
            )
        )
        mean = total / labels_in(rows)
        log.info("Validation loss %.3f, perplexity %.2f.", mean, math.exp(mean))
        return mean

    def _loss(self, rows: list[Row]) -> torch.Tensor:
        with self.autocast():
            return self.learner.loss(rows)


def _recipe(training: Sequence[Example], options: TrainOptions) -> dict[str, Any]:
    """The budget is left out, so that a finished or interrupted run can be given more."""
    free = ("epochs", "minutes", "checkpoint_minutes", "device")
    digest = hashlib.sha256(json.dumps(list(training)).encode()).hexdigest()
    return {"data": digest} | {k: v for k, v in asdict(options).items() if k not in free}


def _spent(progress: Progress, size: int, options: TrainOptions) -> float:
    """The share of the budget that is used up."""
    epochs = options.epochs or (math.inf if options.minutes else 1)
    return max(
        progress.examples / size / epochs, progress.seconds / 60 / (options.minutes or math.inf)
    )


def _batches(lengths: list[int], size: int, seed: int) -> Iterator[list[int]]:
    """Endless epochs of shuffled batches, each of examples of about one length."""
    shuffler = random.Random(seed)
    while True:
        order = shuffler.sample(range(len(lengths)), len(lengths))
        epoch = []
        for start in range(0, len(order), stride := size * _BATCHES_SORTED_TOGETHER):
            pool = sorted(order[start : start + stride], key=lengths.__getitem__)
            epoch += [pool[i : i + size] for i in range(0, len(pool), size)]
        yield from shuffler.sample(epoch, len(epoch))
