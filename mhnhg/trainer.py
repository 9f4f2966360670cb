"""The one trainer: LoRA or all weights, within a budget, and resumable."""

import hashlib
import itertools
import json
import logging
import math
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from datasets import Dataset
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from tqdm import tqdm
from transformers import DataCollatorForSeq2Seq

from calc.errors import InputError
from mhnhg.checkpoint import Checkpoint, Progress
from mhnhg.folder import CHECKPOINT, ModelFolder
from mhnhg.loading import Network, choose_device, load_tokenizer, load_trainable, merged, precision
from mhnhg.masked_lm import encode_masked
from mhnhg.options import TrainOptions
from mhnhg.quantised import quantise

log = logging.getLogger(__name__)

Example = tuple[str, str]
_WARMUP = 0.03
_BATCHES_SORTED_TOGETHER = 32
_VALIDATIONS = 1
_MAX_TARGET_TOKENS = 128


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
    masked_lm: bool = False,
) -> Outcome:
    """Train on (source, target) pairs, from the checkpoint in `output` if it holds one."""
    device = choose_device(options.device)
    bfloat16 = precision(device) == torch.bfloat16
    accelerator = Accelerator(
        cpu=device.type == "cpu", mixed_precision="bf16" if bfloat16 else "no"
    )
    set_seed(options.seed)
    tokenizer = load_tokenizer(base)
    network = _with_trainable_weights(base, options, masked_lm).to(accelerator.device)
    if options.int8 and device.type == "cpu" and not masked_lm:
        for block in network.get_encoder().block:
            if any(weight.requires_grad for weight in block.parameters()):
                break
            quantise(block)
    weights = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
    peak = options.learning_rate or (1e-3 if options.lora_rank else 1e-4)
    optimizer = torch.optim.AdamW(weights.values(), peak, betas=(0.9, 0.98), weight_decay=0.0)
    checkpoint = Checkpoint(output / CHECKPOINT, _recipe(training, options), weights, optimizer)
    progress = checkpoint.restore()
    if progress.steps:
        log.info("Resuming after %d examples.", progress.examples)
    parallel = accelerator.prepare(network)

    data, held_out = (_tokenise(part, tokenizer, masked_lm) for part in (training, validation))
    if not len(data):
        raise InputError("no row can be learned from: a masked model needs answers of one token")
    collate = DataCollatorForSeq2Seq(tokenizer)
    processes, process = accelerator.num_processes, accelerator.process_index
    batches = _batches([len(ids) for ids in data["input_ids"]], options.batch_size, options.seed)
    spent = _spent(progress, len(data), options)
    saved_at = progress.seconds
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
        share = batch[process::processes] or batch[:1]
        loss = parallel.train()(**collate([data[i] for i in share]).to(accelerator.device)).loss
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(weights.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()

        # Every process must agree on the time, or they would stop at different steps.
        seconds = torch.tensor(time.monotonic() - started, device=accelerator.device)
        progress.seconds += float(accelerator.reduce(seconds, "mean"))
        progress.steps += 1
        progress.examples += len(batch)
        before, spent = spent, _spent(progress, len(data), options)
        bar.set_postfix_str(f"{progress.examples} examples, loss {loss.item():.2f}", refresh=False)
        bar.update(min(100, int(100 * spent)) - bar.n)
        if not accelerator.is_main_process:
            continue
        if spent >= 1 or progress.seconds - saved_at >= 60 * options.checkpoint_minutes:
            checkpoint.save(progress)
            saved_at = progress.seconds
            log.info("%d examples, %.0f%% of the budget: saved.", progress.examples, 100 * spent)
        if int(before * _VALIDATIONS) < int(spent * _VALIDATIONS) < _VALIDATIONS:
            _validate(network, held_out, collate, options.batch_size)
    bar.close()

    validation_loss = None
    if accelerator.is_main_process:
        validation_loss = _validate(network, held_out, collate, options.batch_size)
        _save(accelerator.unwrap_model(parallel, keep_fp32_wrapper=False), tokenizer, output)
    accelerator.wait_for_everyone()
    minutes = progress.seconds / 60
    return Outcome(progress.examples, minutes, validation_loss, accelerator.is_main_process)


def _with_trainable_weights(base: ModelFolder, options: TrainOptions, masked_lm: bool) -> Network:
    network = load_trainable(base, options.dropout, masked_lm)
    if not options.lora_rank:
        return merged(network, base).requires_grad_(True)
    if base.is_adapter:
        return network
    sizes: dict[str, Any] = {"r": options.lora_rank, "lora_alpha": 4 * options.lora_rank}
    if masked_lm:
        return get_peft_model(network, LoraConfig(target_modules="all-linear", **sizes))
    top = range(network.config.num_layers)[::-1][: options.encoder_layers]
    blocks = "|".join([r"decoder\.block\.\d+", *(rf"encoder\.block\.{layer}" for layer in top)])
    modules = rf"({blocks})\..*\.(q|k|v|o|wi|wi_0|wi_1|wo)"
    lora = LoraConfig(task_type="SEQ_2_SEQ_LM", target_modules=modules, **sizes)
    return get_peft_model(network, lora)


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


def _tokenise(examples: Sequence[Example], tokenizer: Any, masked_lm: bool) -> Dataset:
    if not examples:
        return Dataset.from_list([])
    sources, targets = map(list, zip(*examples, strict=True))
    if masked_lm:
        return Dataset.from_dict(encode_masked(tokenizer, sources, targets))
    labels = tokenizer(targets, truncation=True, max_length=_MAX_TARGET_TOKENS)["input_ids"]
    inputs = tokenizer(sources, verbose=False)["input_ids"]
    return Dataset.from_dict({"input_ids": inputs, "labels": labels})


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


@torch.no_grad()
def _validate(network: Network, data: Dataset, collate: Any, size: int) -> float | None:
    """The mean loss a token."""
    if not len(data):
        return None
    rows = sorted(data, key=lambda row: len(row["input_ids"]))
    total = tokens = 0.0
    for start in range(0, len(rows), size):
        batch = collate(rows[start : start + size]).to(network.device)
        count = int((batch["labels"] != -100).sum())
        total += count * network.eval()(**batch).loss.item()
        tokens += count
    log.info("Validation loss %.3f, perplexity %.2f.", total / tokens, math.exp(total / tokens))
    return total / tokens


def _save(network: Network, tokenizer: Any, output: Path) -> None:
    if not isinstance(network, PeftModel):
        network.save_pretrained(output)
        tokenizer.save_pretrained(output)
        return
    adapter = get_peft_model_state_dict(network, save_embedding_layers=False)
    save_file({k: v.half() for k, v in adapter.items()}, output / "adapter_model.safetensors")
    config = network.peft_config["default"]
    config.base_model_name_or_path = None  # A path in this machine's cache; the manifest names it.
    config.save_pretrained(str(output))
