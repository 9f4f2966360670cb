"""Loading a model folder as transformers and peft objects."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import torch
import transformers
from safetensors import SafetensorError

from calc.errors import ModelError
from mhnhg.devices import reporting_out_of_memory
from mhnhg.folders.folder import ModelFolder, check_is_t5
from mhnhg.folders.transformers_types import Network
from mhnhg.text.tokenizer import FullTokenizer

_LOAD_ERRORS = (OSError, EOFError, ValueError, KeyError, TypeError, RuntimeError)
Loaded = TypeVar("Loaded", bound=Network)


def load_tokenizer(folder: ModelFolder) -> FullTokenizer:
    """Load the base model's tokenizer with transformers."""
    base = folder.base()
    with reporting_load_errors(folder):
        tokenizer = transformers.AutoTokenizer.from_pretrained(base.path, trust_remote_code=False)
    # Without its files, transformers makes one that reads every word as unknown.
    names = sorted(tokenizer.vocab_files_names.values())
    if names and not any((base.path / name).exists() for name in (*names, "tokenizer.json")):
        raise ModelError(f"{base.name} has no tokenizer: copy in its {' or '.join(names)}")
    return cast(FullTokenizer, tokenizer)


def load_trainable(folder: ModelFolder, dropout: float = 0.0, masked_lm: bool = False) -> Network:
    """Load a T5 or a masked language model in float32, without merging its adapter."""
    base = folder.base()
    if not masked_lm:
        check_is_t5(base.name, base.path)
    with reporting_load_errors(folder):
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
    """Load the base model with the transformers class `auto`, and attach any adapter."""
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
    """Load a network in float32 for inference, with its adapter merged."""
    return merged(load_trainable(folder, masked_lm=masked_lm), folder).eval().requires_grad_(False)


def merged(network: Loaded, folder: ModelFolder) -> Loaded:
    """Merge the folder's adapter, if it has one, into the network's weights."""
    if not folder.is_adapter:
        return network
    from peft import PeftModel

    with warnings.catch_warnings():  # Flan-T5's output layer never was tied to its embeddings.
        warnings.filterwarnings("ignore", "Input and output embeddings are no longer tied")
        return cast(Loaded, cast(PeftModel, network).merge_and_unload())


@contextmanager
def reporting_load_errors(folder: ModelFolder) -> Iterator[None]:
    """Turn the libraries' errors on a damaged folder into a `ModelError`."""
    had_bars = transformers.logging.is_progress_bar_enabled()
    transformers.logging.disable_progress_bar()  # Reading from disk takes a moment only.
    try:
        with reporting_out_of_memory(f"the model {folder.name}"):
            yield
    except (*_LOAD_ERRORS, SafetensorError, UnpicklingError) as error:
        raise ModelError(f"the model {folder.name} cannot be loaded: {error}") from error
    finally:
        if had_bars:
            transformers.logging.enable_progress_bar()
