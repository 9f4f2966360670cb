"""Gives random weights to each model in a Hugging Face cache that has its settings but no weights.

    python scripts/random_weights.py HUB_CACHE

This is for timing on a machine that cannot download: copy there only each snapshot's small files,
run this, and set HF_HUB_CACHE and HF_HUB_OFFLINE=1. Never use that cache for anything else.
"""

import sys
import tempfile
from pathlib import Path

import torch
import transformers

WEIGHTS = "model.safetensors"
LOGIT_SPREAD = 3.0


def fill(snapshot: Path) -> None:
    config = transformers.AutoConfig.from_pretrained(snapshot)
    torch.manual_seed(0)
    network = getattr(transformers, config.architectures[0])(config)
    if config.model_type == "t5":  # Flan-T5 has an output layer of its own.
        output = torch.randn_like(network.shared.weight) * LOGIT_SPREAD / config.d_model**0.5
        network.lm_head.weight = torch.nn.Parameter(output)
    with tempfile.TemporaryDirectory(dir=snapshot) as scratch:
        network.save_pretrained(scratch)
        Path(scratch, WEIGHTS).rename(snapshot / WEIGHTS)


if __name__ == "__main__":
    for settings in Path(sys.argv[1]).glob("models--*/snapshots/*/config.json"):
        if not any(settings.parent.glob("*.safetensors")):
            fill(settings.parent)
