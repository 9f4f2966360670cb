"""The training loop of every network. It keeps to a budget, resumes, and can be distributed."""

import itertools
import logging
import math
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from time import monotonic

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from tqdm import tqdm

from calc.errors import InputError
from mhnhg.devices import BatchSize, choose_device, precision, reporting_out_of_memory
from mhnhg.folders.folder import CHECKPOINT, ModelFolder
from mhnhg.folders.manifest import Progress
from mhnhg.folders.weight_files import publish
from mhnhg.training.batches import Passes, shuffled_batches
from mhnhg.training.checkpoint import Checkpoint, DataDigests
from mhnhg.training.examples import Example
from mhnhg.training.history import History
from mhnhg.training.learners import Learner
from mhnhg.training.options import TrainOptions

log = logging.getLogger(__name__)

_WARMUP = 0.03
_WARMUP_STEPS = 4


@dataclass(frozen=True)
class Outcome:
    """The result of a call to `fit`."""

    progress: Progress
    is_finished: bool
    validation_loss: float | None
    is_main_process: bool


def fit(
    base: ModelFolder,
    training: Sequence[Example],
    validation: Sequence[Example],
    output: Path,
    options: TrainOptions,
    make_learner: Callable[[ModelFolder, TrainOptions, torch.device], Learner[Example]],
    digests: DataDigests,
    start: Progress | None = None,
) -> Outcome:
    """Train from the checkpoint in `output` if there is one, and otherwise from `base` at `start`.

    If the validation rows are the user's own, a finished run saves its best weights.
    """
    device = choose_device(options.device)
    bfloat16 = precision(device) == torch.bfloat16 or (options.bfloat16 and device.type == "cpu")
    # accelerate keeps its device and precision for the life of a process, which may train twice.
    # So it is used only to connect the processes of a distributed launch.
    is_launched = "WORLD_SIZE" in os.environ
    accelerator = Accelerator(cpu=is_launched and device.type == "cpu")
    device = accelerator.device if is_launched else device
    autocast = partial(torch.autocast, device.type, torch.bfloat16) if bfloat16 else nullcontext
    set_seed(options.seed)
    with reporting_out_of_memory(f"the model {base.name}"):
        learner = make_learner(base, options, device)
    weights = {name: w for name, w in learner.network.named_parameters() if w.requires_grad}
    peak = options.learning_rate or (1e-3 if options.lora_rank else 1e-4)
    optimizer = torch.optim.AdamW(weights.values(), peak, betas=(0.9, 0.98), weight_decay=0.0)
    recipe, keeps_best = asdict(digests) | options.recipe(), digests.validation is not None
    checkpoint = Checkpoint(output / CHECKPOINT, recipe, weights, optimizer)
    progress = checkpoint.restore() or replace(start or Progress())
    if progress.steps:
        log.info("Resuming after %d examples.", progress.examples)

    data, held_out = (learner.encode(part) if part else [] for part in (training, validation))
    if not data:
        raise InputError("no row can be learned from: a masked model needs answers of one token")
    passes = Passes(learner, accelerator, autocast, BatchSize(options.batch_size))
    batches = shuffled_batches(
        [len(row.input_ids) for row in data], options.batch_size, options.seed
    )
    spent = _spent(progress, len(data), options)
    saved_at, between_validations = progress.seconds, options.validate_every * len(data)
    is_main = accelerator.is_main_process
    history = History(checkpoint, progress, len(data), keeps_best) if is_main else None
    pause_at = progress.seconds + 60 * (options.pause_after or math.inf)
    bar = tqdm(
        total=100,
        initial=min(100, int(100 * spent)),
        desc="Training",
        bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
        disable=None if is_main else True,
    )
    for batch in itertools.islice(batches, progress.skipped + progress.steps, None):
        if spent >= 1 or progress.seconds >= pause_at:
            break
        started = monotonic()
        set_seed(options.seed + progress.steps)  # So that a resumed run drops the same units.
        midway = min(1.0, spent + 0.5 * len(batch) / len(data) / (options.epochs or math.inf))
        rate = peak * max(0.02, min(midway / _WARMUP, 1 - midway))
        optimizer.param_groups[0]["lr"] = rate * _warmup_factor(optimizer, progress)
        loss = passes.learn([data[i] for i in batch])
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()

        # Every process must agree on the time, or they would stop at different steps.
        seconds = torch.tensor(monotonic() - started, device=device)
        progress.seconds += float(accelerator.reduce(seconds, "mean"))
        progress.steps += 1
        progress.examples += len(batch)
        spent = _spent(progress, len(data), options)
        bar.set_postfix_str(f"{progress.examples} examples, loss {loss:.2f}", refresh=False)
        bar.update(min(100, int(100 * spent)) - bar.n)
        if not history:
            continue
        history.learned(progress, loss, optimizer.param_groups[0]["lr"])
        if spent < 1 and progress.examples % between_validations < len(batch):
            history.validated(progress, passes.validate(held_out))
        is_last = spent >= 1 or progress.seconds >= pause_at
        if is_last or progress.seconds - saved_at >= 60 * options.checkpoint_minutes:
            checkpoint.save(progress)
            saved_at = progress.seconds
            log.info("%d examples, %.0f%% of the budget: saved.", progress.examples, 100 * spent)
    bar.close()

    validation_loss = None
    if history:
        validation_loss = passes.validate(held_out)
        if spent >= 1:  # A pause must not change which checkpoint is the best.
            history.validated(progress, validation_loss)
            validation_loss = history.restore_best(validation_loss)
        _save(learner, output)
    accelerator.wait_for_everyone()
    return Outcome(progress, spent >= 1, validation_loss, is_main)


def _warmup_factor(optimizer: torch.optim.Optimizer, progress: Progress) -> float:
    """Return a factor that warms Adam up again if its state was lost, and otherwise 1."""
    taken = max((int(state.get("step", 0)) for state in optimizer.state.values()), default=0)
    return min(1.0, (taken + 1) / _WARMUP_STEPS) if taken < progress.steps else 1.0


def _save(learner: Learner[Example], output: Path) -> None:
    """Save through a temporary folder, since the weights in use may be mapped from `output`."""
    with tempfile.TemporaryDirectory(dir=output, prefix=".") as temporary:
        learner.save(Path(temporary))
        for path in Path(temporary).iterdir():
            publish(path, output / path.name)


def _spent(progress: Progress, size: int, options: TrainOptions) -> float:
    """Return the share of the budget that is used up."""
    epochs = options.epochs or (math.inf if options.minutes else 1)
    return max(
        progress.examples / size / epochs, progress.seconds / 60 / (options.minutes or math.inf)
    )
