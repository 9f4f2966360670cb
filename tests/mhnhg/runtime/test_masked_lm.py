import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModelForMaskedLM

from mhnhg.runtime.masked_lm import logits_at

SIZES = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 30}


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "electra"])
@pytest.mark.parametrize("has_adapter", [False, True])
def test_the_wanted_places_score_as_they_do_among_all(kind, has_adapter):
    torch.manual_seed(0)
    network = AutoModelForMaskedLM.from_config(AutoConfig.for_model(kind, **SIZES))
    if has_adapter:
        network = get_peft_model(network, LoraConfig(target_modules="all-linear"))
    network.eval()
    ids = torch.tensor([[5, 4, 7, 8], [4, 9, 4, 1]])
    attended, wanted = (ids != 1).long(), ids == 4
    contract = logits_at(network, ids, attended, wanted)
    values = network(input_ids=ids, attention_mask=attended).logits
    torch.testing.assert_close(contract, values[wanted])
