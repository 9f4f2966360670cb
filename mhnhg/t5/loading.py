"""From a model folder to a network on a device."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

import torch
import transformers
from safetensors import SafetensorError

from calc.errors import InputError, ModelError
from mhnhg.t5.folder import ModelFolder
from mhnhg.t5.int8 import quantise
from mhnhg.t5.parts import T5, Network
from mhnhg.t5.tokenizer import Tokenizer

Loaded = TypeVar("Loaded", bound=Network)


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


def load_tokenizer(folder: ModelFolder) -> Tokenizer:
    with reading_model(folder):
        path = folder.base().path
        return cast(
            Tokenizer, transformers.AutoTokenizer.from_pretrained(path, trust_remote_code=False)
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
        auto = transformers.AutoModelForSeq2SeqLM if is_t5 else transformers.AutoModelForMaskedLM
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
    return cast(Network, network)


def load_network(
    folder: ModelFolder, device: torch.device, int8: bool = False, rotated: bool = False
) -> T5:
    """The network for inference, with its adapter merged in. `int8` is for a CPU.

    Most of int8's error is the decoder's. `rotated` spends a little time there to lessen it.
    """
    t5 = cast(T5, load_trainable(folder))
    if int8 and device.type == "cpu":
        quantise(t5.decoder, rotated)
        quantise(t5.encoder)
    return _for_inference(t5, folder, device)


def load_masked_lm(folder: ModelFolder, device: torch.device) -> Network:
    return _for_inference(load_trainable(folder, masked_lm=True), folder, device)


def _for_inference(network: Loaded, folder: ModelFolder, device: torch.device) -> Loaded:
    return merged(network, folder).to(device, precision(device)).eval().requires_grad_(False)


def merged(network: Loaded, folder: ModelFolder) -> Loaded:
    if not folder.is_adapter:
        return network
    from peft import PeftModel

    with warnings.catch_warnings():  # Flan-T5's output layer never was tied to its embeddings.
        warnings.filterwarnings("ignore", "Input and output embeddings are no longer tied")
        return cast(Loaded, cast(PeftModel, network).merge_and_unload())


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
