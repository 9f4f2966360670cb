"""What the trainer needs to know of each kind of network: its loss, and how it is saved."""

import logging
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, cast

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from peft.tuners.lora import LoraLayer
from safetensors.torch import save_file
from torch.nn.functional import cross_entropy
from transformers import DataCollatorForSeq2Seq

from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.fusion_weights import load_fusion, save_fusion
from mhnhg.folders.manifest import MANIFEST
from mhnhg.folders.transformers_models import load_tokenizer, load_trainable, merged
from mhnhg.folders.transformers_types import T5, Network
from mhnhg.model.joint import Inputs, form_of
from mhnhg.model.joint_loss import Trainable
from mhnhg.runtime.decoder import Tokens
from mhnhg.runtime.encoder import IGNORED, Encoder, padded
from mhnhg.runtime.int8 import quantise
from mhnhg.runtime.masked_lm import encode_masked, logits_at
from mhnhg.search.traces import hypothesis_ids
from mhnhg.text.tokenizer import Tokenizer
from mhnhg.training.options import TrainOptions
from mhnhg.training.teacher_forcing import taught

log = logging.getLogger(__name__)

# A source and a target, and then whatever else a learner's inputs are made from.
Example = tuple[str, ...]
Row = dict[str, Any]
_MAX_TARGET_TOKENS = 128
_CHOICE_WEIGHT = 2.0  # In tokens.


class Learner(Protocol):
    predicts_tokens: bool

    @property
    def network(self) -> torch.nn.Module: ...

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        """Columns, with `input_ids` and `labels` among them."""

    def loss(self, rows: list[Row]) -> torch.Tensor:
        """Summed over the rows' labels."""

    def save(self, output: Path) -> None: ...


def labels_in(rows: Sequence[Row]) -> int:
    return sum(label != IGNORED for row in rows for label in row["labels"])


class TextLearner:
    """T5, or a masked language model."""

    predicts_tokens = True

    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        masked_lm: bool = False,
    ) -> None:
        self.base, self.tokenizer, self.masked_lm = base, load_tokenizer(base), masked_lm
        self.network = _with_trainable_weights(base, options, masked_lm).to(device)
        if not masked_lm:
            _narrow_frozen_layers(cast(T5, self.network), options)

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        sources, targets = [e[0] for e in examples], [e[1] for e in examples]
        if self.masked_lm:
            return encode_masked(self.tokenizer, sources, targets)
        return _tokenised(self.tokenizer, examples)

    def loss(self, rows: list[Row]) -> torch.Tensor:
        if self.masked_lm:
            batch = DataCollatorForSeq2Seq(self.tokenizer)(rows).to(self.network.device)
            labels = batch["labels"]
            wanted = labels != IGNORED
            logits = logits_at(self.network, batch["input_ids"], batch["attention_mask"], wanted)
            return cross_entropy(logits.float(), labels[wanted], reduction="sum")
        scores = self._taught(rows, [[tuple(row["labels"])] for row in rows])
        return -torch.cat(scores).sum()

    def _taught(self, rows: list[Row], targets: list[list[Tokens]]) -> list[torch.Tensor]:
        t5 = cast(T5, self.network)
        ids = padded([row["input_ids"] for row in rows], t5.device)
        states = Encoder.within(t5)(ids.clamp(min=0), ids != IGNORED)
        memories = [own[: len(row["input_ids"])] for own, row in zip(states, rows, strict=True)]
        return taught(t5, memories, targets)

    def save(self, output: Path) -> None:
        save_network(self.network, self.tokenizer, self.base, output)


class ChoiceLearner(TextLearner):
    """T5, which also learns to find a right text likelier than its near misses."""

    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        contest: Callable[[Example], list[str]],
    ) -> None:
        """`contest` gives an example's texts to choose from, if any, with the right one first."""
        super().__init__(base, options, device)
        self.contest = contest

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        return super().encode(examples) | {"example": [list(e) for e in examples]}

    def loss(self, rows: list[Row]) -> torch.Tensor:
        """Validation leaves the choice out, so that its loss compares with any other run's."""
        if not self.network.training:
            return super().loss(rows)
        targets = [[tuple(row["labels"]), *self._contest(row)] for row in rows]
        scores = self._taught(rows, targets)
        choices = [_CHOICE_WEIGHT * own[1:].log_softmax(0)[0] for own in scores if len(own) > 1]
        return -torch.stack([*(own[0] for own in scores), *choices]).sum()

    def _contest(self, row: Row) -> list[Tokens]:
        return [tuple(self.tokenizer(text)["input_ids"]) for text in self.contest(row["example"])]


class FusionLearner:
    """MH-NHG with joint layers. In `shared` its T5 is frozen, and still writes hypotheses."""

    predicts_tokens = True

    def __init__(
        self,
        base: ModelFolder,
        options: TrainOptions,
        device: torch.device,
        hypotheses: Callable[[list[Example]], list[list[str]]],
    ) -> None:
        """`hypotheses` is asked batch by batch, so that a short run pays for few of them."""
        self.base, self.options, self.hypotheses = base, options, hypotheses
        self.tokenizer = load_tokenizer(base)
        if options.setting == "shared":
            t5 = merged(load_trainable(base, options.dropout), base).requires_grad_(False)
        else:
            t5 = _with_trainable_weights(base, options, masked_lm=False)
        self.t5 = cast(T5, t5)
        if base.task == "mhnhg" and not base.votes:
            self.network = Trainable(self.t5, *form_of(base))
            load_fusion(self.network, base)
        else:
            self.network = Trainable(self.t5, options.setting)
        self.network.to(device)
        _narrow_frozen_layers(self.t5, options)

    def encode(self, examples: Sequence[Example]) -> dict[str, Any]:
        return _tokenised(self.tokenizer, examples) | {"example": [list(e) for e in examples]}

    def loss(self, rows: list[Row]) -> torch.Tensor:
        with torch.autocast(self.t5.device.type, enabled=False):  # As `generate` writes them.
            found = self.hypotheses([tuple(row["example"]) for row in rows])
        hypotheses = [hypothesis_ids(self.tokenizer, texts) for texts in found]
        inputs = Inputs.of([row["input_ids"] for row in rows], hypotheses, self.t5.device)
        labels = padded([row["labels"] for row in rows], self.t5.device)
        loss: torch.Tensor = self.network(inputs, labels, self.options.all_nodes)
        return loss

    def save(self, output: Path) -> None:
        if self.options.setting == "shared":
            copy_t5(self.base, output)
        else:
            save_network(self.t5, self.tokenizer, self.base, output)
        save_fusion(self.network, output)


def copy_t5(base: ModelFolder, output: Path) -> None:
    for path in base.files():
        if path.name != MANIFEST:
            shutil.copyfile(path, output / path.name)


def _tokenised(tokenizer: Tokenizer, examples: Sequence[Example]) -> dict[str, Any]:
    targets = tokenizer([e[1] for e in examples], truncation=True, max_length=_MAX_TARGET_TOKENS)
    sources = tokenizer([e[0] for e in examples], verbose=False)
    return {"input_ids": sources["input_ids"], "labels": targets["input_ids"]}


def _with_trainable_weights(base: ModelFolder, options: TrainOptions, masked_lm: bool) -> Network:
    network = load_trainable(base, options.dropout, masked_lm)
    if not options.lora_rank:
        return merged(network, base).requires_grad_(True)
    sizes: dict[str, Any] = {"r": options.lora_rank, "lora_alpha": 4 * options.lora_rank}
    if masked_lm:
        lora = LoraConfig(target_modules="all-linear", **sizes)
    else:
        top = range(cast(T5, network).config.num_layers)[::-1][: options.encoder_layers]
        blocks = "|".join([r"decoder\.block\.\d+", *(rf"encoder\.block\.{layer}" for layer in top)])
        modules = rf"({blocks})\..*\.(q|k|v|o|wi|wi_0|wi_1|wo)"
        lora = LoraConfig(task_type="SEQ_2_SEQ_LM", target_modules=modules, **sizes)
    return with_adapter(network, base, options, lora)


def with_adapter(
    network: Network, base: ModelFolder, options: TrainOptions, lora: LoraConfig
) -> Network:
    """A new adapter as `lora` describes it, unless `base` has one to continue."""
    if not base.is_adapter:
        return cast(Network, get_peft_model(network, lora))
    own, usual = cast(Any, network).peft_config["default"], TrainOptions()
    if options.lora_rank not in (usual.lora_rank, own.r):
        log.warning("%s keeps its rank of %d: --lora-rank is for a new adapter.", base.name, own.r)
    if options.encoder_layers != usual.encoder_layers and lora.target_modules != own.target_modules:
        log.warning("%s keeps its layers: --encoder-layers is for a new adapter.", base.name)
    return network


def _narrow_frozen_layers(t5: T5, options: TrainOptions) -> None:
    if t5.device.type != "cpu":
        return
    for block in t5.encoder.block if options.int8 else ():
        if any(weight.requires_grad for weight in block.parameters()):
            break
        quantise(block)
    if not options.bfloat16:
        return
    t5.decoder.config._attn_implementation = "eager"  # The fused kernel is slow in bfloat16.
    for layer in t5.modules():
        if isinstance(layer, LoraLayer):
            layer.cast_input_dtype_enabled = False  # Autocast would only cast it back.
        elif isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
            # Once, and not at every step. A new parameter leaves tied embeddings as they are.
            layer.weight = torch.nn.Parameter(layer.weight.bfloat16(), requires_grad=False)


def save_network(network: Network, tokenizer: Tokenizer, base: ModelFolder, output: Path) -> None:
    """An adapter names its base model as peft does, so that `AutoPeftModel` loads it."""
    if not isinstance(network, PeftModel):
        network.save_pretrained(output)
        tokenizer.save_pretrained(output)
        return
    adapter = get_peft_model_state_dict(network, save_embedding_layers=False)
    save_file({k: v.half() for k, v in adapter.items()}, output / "adapter_model.safetensors")
    config, full, kind = network.peft_config["default"], base.base(), type(network.get_base_model())
    config.base_model_name_or_path, config.revision = full.lasting_name, full.revision
    mapping = {"base_model_class": kind.__name__, "parent_library": kind.__module__}
    config.save_pretrained(str(output), auto_mapping_dict=None if config.task_type else mapping)
