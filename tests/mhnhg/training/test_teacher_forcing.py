"""The decoder that training uses, against transformers' own."""

import pytest
import torch
from peft import LoraConfig, get_peft_model

from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import load_trainable
from mhnhg.training.teacher_forcing import target_log_likelihoods

SOURCES = [[5, 6, 7, 1], [8, 9, 10, 11, 12, 13, 1]]
TARGETS = [[(30, 31, 1), (30, 32, 33, 1), (30, 31, 1), (34, 31, 1)], [(35, 1)]]


@pytest.mark.parametrize("is_adapted", [False, True])
@pytest.mark.parametrize("is_scaled", [False, True])
def test_likelihoods_and_gradients_equal_those_of_transformers(tiny_t5, is_adapted, is_scaled):
    t5 = load_trainable(resolve(tiny_t5))
    t5.config.scale_decoder_outputs = is_scaled
    if is_adapted:
        torch.manual_seed(0)
        lora = LoraConfig(
            target_modules=["q", "k", "v", "o", "wo"], lora_alpha=16, init_lora_weights=False
        )
        t5 = get_peft_model(t5, lora)
    weights = [weight for weight in t5.parameters() if weight.requires_grad]
    memories = [t5.encoder(torch.tensor([ids])).last_hidden_state[0] for ids in SOURCES]
    ours = torch.cat(target_log_likelihoods(t5, memories, TARGETS))
    theirs = torch.stack(
        [
            -t5(input_ids=torch.tensor([source]), labels=torch.tensor([ids])).loss * len(ids)
            for source, targets in zip(SOURCES, TARGETS, strict=True)
            for ids in targets
        ]
    )
    assert torch.allclose(ours, theirs, atol=1e-4)
    gradients = (torch.autograd.grad(scores.sum(), weights) for scores in (ours, theirs))
    assert all(torch.allclose(a, b, atol=2e-3, rtol=1e-3) for a, b in zip(*gradients, strict=True))
