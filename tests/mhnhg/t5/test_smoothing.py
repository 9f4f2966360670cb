import copy

import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

from mhnhg.search import ctranslate2_engine
from mhnhg.t5.folder import resolve
from mhnhg.t5.loading import load_network, load_tokenizer
from mhnhg.t5.smoothing import smooth


def predictions(network, tokenizer):
    batch = tokenizer("Three cows walked home.", text_target="3 cows fled", return_tensors="pt")
    return network(**batch).logits[0].log_softmax(-1)


@pytest.mark.parametrize("activation", ["gated-gelu", "relu", "gelu"])
@pytest.mark.parametrize("tied", [False, True])
def test_the_network_computes_what_it_did(tiny_t5, activation, tied):
    tokenizer = load_tokenizer(resolve(tiny_t5))
    shape = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
    config = T5Config(
        vocab_size=len(tokenizer), feed_forward_proj=activation, decoder_start_token_id=0, **shape
    )
    torch.manual_seed(0)
    network = T5ForConditionalGeneration(config).eval().requires_grad_(False)
    assert network.lm_head.weight is network.shared.weight
    if not tied:
        network.lm_head.weight = torch.nn.Parameter(torch.randn_like(network.shared.weight), False)
    network.decoder.final_layer_norm.weight[0] = network.lm_head.weight[:, 1] = 0
    before = copy.deepcopy(network)
    smooth(network, tokenizer)
    assert not torch.allclose(network.lm_head.weight, before.lm_head.weight)
    assert torch.allclose(
        predictions(network, tokenizer), predictions(before, tokenizer), atol=1e-4
    )


def test_the_smoothed_copy_is_nearer_to_float32_where_a_channel_is_huge(tiny_t5, tmp_path):
    tokenizer = load_tokenizer(resolve(tiny_t5))
    network = load_network(resolve(tiny_t5), torch.device("cpu"))
    network.decoder.final_layer_norm.weight[3] *= 200
    network.lm_head.weight[:, 3] /= 200
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    source = tokenizer.tokenize("Three cows walked home.", add_special_tokens=True)
    target = tokenizer("3 cows fled")["input_ids"]
    exact = predictions(network, tokenizer)[range(len(target)), target]

    def error(smoothed):
        translator = ctranslate2_engine.CTranslate2Beams(
            resolve(tmp_path), tokenizer, smoothed
        ).translator
        (scored,) = translator.score_batch([source], [tokenizer.tokenize("3 cows fled")])
        return (torch.tensor(scored.log_probs) - exact).norm()

    assert error(smoothed=True) < 0.5 * error(smoothed=False)
