"""From a model folder to a network on a device."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from calc.errors import InputError, ModelError
from mhnhg.t5.folder import ModelFolder
from mhnhg.t5.int8 import quantise

# A transformers model, or one wrapped by peft. Their attributes are dynamic.
Network = Any


def choose_device(name: str) -> torch.device:
    available = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if name == "auto":
        name = next(device for device, present in available.items() if present)
    if not available.get(name):
        raise InputError(f"the device {name!r} is not available here: use --device cpu")
    return torch.device(name)


def precision(device: torch.device) -> torch.dtype:
    """Never float16, in which Flan-T5 overflows."""
    fast = device.type == "cuda" and torch.cuda.is_bf16_supported()
    return torch.bfloat16 if fast else torch.float32


def load_tokenizer(folder: ModelFolder) -> Any:
    with reading_model(folder):
        return transformers.AutoTokenizer.from_pretrained(
            folder.base().path, trust_remote_code=False
        )


def load_trainable(folder: ModelFolder, dropout: float = 0.0, masked_lm: bool = False) -> Network:
    """The network in float32, with its adapter, if it has one, still apart."""
    base = folder.base()
    with reading_model(folder):
        config = transformers.AutoConfig.from_pretrained(base.path, trust_remote_code=False)
        is_t5 = config.is_encoder_decoder and hasattr(config, "d_kv")
        if is_t5 == masked_lm:
            needed = "a masked language model" if masked_lm else "T5"
            raise ModelError(
                f"{folder.name} is a {config.model_type} model, and {needed} is needed"
            )
        if is_t5:
            config.dropout_rate = dropout
            if config.dense_act_fn == "gelu_new":  # The same function, in one kernel, not eight.
                config.dense_act_fn = "gelu_pytorch_tanh"
        auto: Any = (
            transformers.AutoModelForSeq2SeqLM if is_t5 else transformers.AutoModelForMaskedLM
        )
        network, report = auto.from_pretrained(
            base.path,
            config=config,
            dtype=torch.float32,
            trust_remote_code=False,
            output_loading_info=True,
        )
        if report["missing_keys"]:
            raise ModelError(f"{base.name} lacks weights, such as {min(report['missing_keys'])}")
        if folder.is_adapter:
            from peft import PeftModel

            if not (folder.path / "adapter_model.safetensors").exists():
                raise ModelError(f"{folder.name} is damaged: adapter_model.safetensors is missing")
            network = PeftModel.from_pretrained(network, str(folder.path), is_trainable=True)
    return network


def load_network(
    folder: ModelFolder,
    device: torch.device,
    masked_lm: bool = False,
    int8: bool = False,
    rotated: bool = False,
) -> Network:
    """The network for inference, with its adapter merged in. `int8` is for a T5 on a CPU.

    Most of int8's error is the decoder's. `rotated` spends a little time there to lessen it.
    """
    network = load_trainable(folder, masked_lm=masked_lm)
    if int8 and device.type == "cpu" and not masked_lm:
        quantise(network.decoder, rotated)
        quantise(network.encoder)
    return merged(network, folder).to(device, precision(device)).eval().requires_grad_(False)


def merged(network: Network, folder: ModelFolder) -> Network:
    if not folder.is_adapter:
        return network
    with warnings.catch_warnings():  # Flan-T5's output layer never was tied to its embeddings.
        warnings.filterwarnings("ignore", "Input and output embeddings are no longer tied")
        return network.merge_and_unload()


@contextmanager
def reading_model(folder: ModelFolder) -> Iterator[None]:
    """Turn the libraries' failures on a damaged folder into our own."""
    had_bars = transformers.logging.is_progress_bar_enabled()
    transformers.logging.disable_progress_bar()  # Reading from disk takes a moment only.
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"the model {folder.name} cannot be loaded: {error}") from error
    finally:
        if had_bars:
            transformers.logging.enable_progress_bar()
