"""From a model folder to the objects of transformers and peft."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import torch
import transformers
from safetensors import SafetensorError

from calc.errors import ModelError
from mhnhg.devices import needing_memory
from mhnhg.folders.folder import ModelFolder, check_is_t5
from mhnhg.folders.transformers_types import Network
from mhnhg.text.tokenizer import WholeTokenizer

_DAMAGE = (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError)
Loaded = TypeVar("Loaded", bound=Network)


def load_tokenizer(folder: ModelFolder) -> WholeTokenizer:
    base = folder.base()
    with reading_model(folder):
        tokenizer = transformers.AutoTokenizer.from_pretrained(base.path, trust_remote_code=False)
    # Without its files, transformers makes one that reads every word as unknown.
    names = sorted(tokenizer.vocab_files_names.values())
    if names and not any((base.path / name).exists() for name in (*names, "tokenizer.json")):
        raise ModelError(f"{base.name} has no tokenizer: copy in its {' or '.join(names)}")
    return cast(WholeTokenizer, tokenizer)


def load_trainable(folder: ModelFolder, dropout: float = 0.0, masked_lm: bool = False) -> Network:
    """The network in float32, with its adapter, if it has one, still apart."""
    base = folder.base()
    if not masked_lm:
        check_is_t5(base.name, base.path)
    with reading_model(folder):
        config = transformers.AutoConfig.from_pretrained(base.path, trust_remote_code=False)
        if masked_lm and config.is_encoder_decoder:
            raise ModelError(
                f"{folder.name} is a {config.model_type} model, "
                "and a masked language model is needed"
            )
        if not masked_lm:
            config.dropout_rate = dropout
            if config.dense_act_fn == "gelu_new":  # The same function, in one kernel, not eight.
                config.dense_act_fn = "gelu_pytorch_tanh"
        auto = (
            transformers.AutoModelForMaskedLM if masked_lm else transformers.AutoModelForSeq2SeqLM
        )
        return load_weights(folder, auto, config)


def load_weights(folder: ModelFolder, auto: Any, config: object) -> Network:
    """The base model as transformers' class `auto` builds it, and any adapter on it."""
    base = folder.base()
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

        if not (folder.adapter_path / "adapter_model.safetensors").exists():
            raise ModelError(f"{folder.name} is damaged: adapter_model.safetensors is missing")
        network = PeftModel.from_pretrained(
            network, str(folder.adapter_path), is_trainable=True, torch_device="cpu"
        )
    if any(weight.detach().sum().isnan() for weight in network.parameters()):
        raise ModelError(f"{folder.name} is damaged: some of its weights are not numbers")
    return cast(Network, network)


def load_merged(folder: ModelFolder, masked_lm: bool = False) -> Network:
    """The network in float32, for inference."""
    return merged(load_trainable(folder, masked_lm=masked_lm), folder).eval().requires_grad_(False)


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
        with needing_memory(f"the model {folder.name}"):
            yield
    except (*_DAMAGE, SafetensorError, UnpicklingError) as error:
        raise ModelError(f"the model {folder.name} cannot be loaded: {error}") from error
    finally:
        if had_bars:
            transformers.logging.enable_progress_bar()
