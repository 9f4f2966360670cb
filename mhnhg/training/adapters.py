"""Choosing which weights are trained, compressing the frozen ones, and saving the result."""

import logging
import shutil
from pathlib import Path
from typing import Any, cast

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from peft.tuners.lora import LoraLayer
from safetensors.torch import save_file

from mhnhg.folders.folder import ModelFolder
from mhnhg.folders.manifest import MANIFEST
from mhnhg.folders.transformers_models import load_trainable, merged
from mhnhg.folders.transformers_types import T5, Network
from mhnhg.runtime.int8 import quantise
from mhnhg.text.tokenizer import FullTokenizer
from mhnhg.training.options import TrainOptions

log = logging.getLogger(__name__)


def with_trainable_weights(base: ModelFolder, options: TrainOptions, masked_lm: bool) -> Network:
    """Load a network with a LoRA adapter or, for rank 0, with all its weights trainable."""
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
    """Attach a new adapter as `lora` describes it, unless `base` has one to continue."""
    if not base.is_adapter:
        return cast(Network, get_peft_model(network, lora))
    existing, usual = cast(Any, network).peft_config["default"], TrainOptions()
    if options.lora_rank not in (usual.lora_rank, existing.r):
        log.warning(
            "%s keeps its rank of %d: --lora-rank is for a new adapter.", base.name, existing.r
        )
    if (
        options.encoder_layers != usual.encoder_layers
        and lora.target_modules != existing.target_modules
    ):
        log.warning("%s keeps its layers: --encoder-layers is for a new adapter.", base.name)
    return network


def compress_frozen_layers(t5: T5, options: TrainOptions) -> None:
    """On a CPU, convert the frozen layers to int8 or bfloat16 as the options ask."""
    if t5.device.type != "cpu":
        return
    for block in t5.encoder.block if options.int8 else ():
        if any(weight.requires_grad for weight in block.parameters()):
            break
        quantise(block)
    if not options.bfloat16:
        return
    t5.decoder.config._attn_implementation = "eager"  # The fused kernel is slow in bfloat16.
    store_frozen_in_bfloat16(t5)


def store_frozen_in_bfloat16(network: torch.nn.Module) -> None:
    """Cast the frozen linear layers once, so that autocast need not do so at every step."""
    for layer in network.modules():
        if isinstance(layer, LoraLayer):
            layer.cast_input_dtype_enabled = False  # Autocast would only cast it back.
        elif isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
            # A new parameter leaves tied embeddings as they are.
            layer.weight = torch.nn.Parameter(layer.weight.bfloat16(), requires_grad=False)


def save_network(
    network: Network, tokenizer: FullTokenizer, base: ModelFolder, output: Path
) -> None:
    """Save a whole model, or an adapter that names its base so that `AutoPeftModel` loads it."""
    if not isinstance(network, PeftModel):
        network.save_pretrained(output)
        tokenizer.save_pretrained(output)
        return
    adapter = get_peft_model_state_dict(network, save_embedding_layers=False)
    save_file({k: v.half() for k, v in adapter.items()}, output / "adapter_model.safetensors")
    config, full, kind = network.peft_config["default"], base.base(), type(network.get_base_model())
    config.base_model_name_or_path, config.revision = full.absolute_name, full.revision
    mapping = {"base_model_class": kind.__name__, "parent_library": kind.__module__}
    config.save_pretrained(str(output), auto_mapping_dict=None if config.task_type else mapping)


def copy_t5(base: ModelFolder, output: Path) -> None:
    """Copy the base folder's weights, without its manifest."""
    for path in base.files():
        if path.name != MANIFEST:
            shutil.copyfile(path, output / path.name)
