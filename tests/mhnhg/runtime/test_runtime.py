"""Our T5 against transformers', and in int8."""

import pytest
import torch
import transformers

from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import load_tokenizer
from mhnhg.runtime import int8
from mhnhg.runtime.from_folder import load_t5
from mhnhg.runtime.int8 import Int8Linear, Quantized, has_int8, packed
from mhnhg.runtime.output_layer import Int8Output, largest
from mhnhg.search.scoring import log_likelihoods

CPU = torch.device("cpu")
SOURCE = "A barn burned, and three cows walked a very long way home."
TARGETS = ["3 cows fled", "3 cows walk a very long way home", "x"]
in_int8 = pytest.mark.skipif(not has_int8(), reason="torch has no int8 kernels here")


def scores(folder, targets=TARGETS, int8=False):
    t5, tokenizer = load_t5(resolve(folder), CPU, int8), load_tokenizer(resolve(folder))
    return log_likelihoods(t5, tokenizer, [(SOURCE, targets)])[0]


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("t5", {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}),
        ("t5", {"feed_forward_proj": "relu", "num_decoder_layers": 3}),
        ("t5", {"feed_forward_proj": "gated-silu", "layer_norm_epsilon": 0.1}),
        ("mt5", {}),
    ],
)
def test_likelihoods_equal_those_of_transformers(tiny_t5, tmp_path, kind, settings):
    """The texts are longer than the reach of the position bias."""
    tokenizer = load_tokenizer(resolve(tiny_t5))
    shape = {"d_model": 32, "d_kv": 6, "d_ff": 64, "num_layers": 2, "num_heads": 4}
    reach = {"relative_attention_num_buckets": 8, "relative_attention_max_distance": 12}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), decoder_start_token_id=0, **shape, **reach, **settings
    )
    torch.manual_seed(0)
    network = transformers.AutoModelForSeq2SeqLM.from_config(config).eval().requires_grad_(False)
    for weight in network.parameters():
        weight += 0.2 * torch.randn_like(weight)
    network.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    batches = [tokenizer(SOURCE, text_target=target, return_tensors="pt") for target in TARGETS]
    theirs = [-network(**batch).loss.item() * batch["labels"].numel() for batch in batches]
    assert scores(tmp_path) == pytest.approx(theirs, rel=1e-4)


@in_int8
def test_int8_keeps_the_probabilities(tiny_t5):
    rough, exact = scores(tiny_t5, int8=True), scores(tiny_t5)
    assert rough != exact and rough == pytest.approx(exact, rel=0.02)


@in_int8
@pytest.mark.parametrize("rotated", [False, True])
def test_a_row_is_rounded_alike_in_any_batch(rotated):
    torch.manual_seed(0)
    (layer,), states = packed([Quantized.of(torch.randn(40, 128), rotated)]), torch.randn(6, 128)
    states[5] *= 1000
    assert torch.allclose(layer(states)[:2], layer(states[:2]), atol=1e-5)


@in_int8
@pytest.mark.parametrize("width", [128, 96])
def test_rotation_lessens_the_error_that_an_outlier_causes(width):
    torch.manual_seed(0)
    weight, states = torch.randn(40, width), torch.randn(6, width)
    states[:, 3], weight[:, 3] = 100, 0
    layers = packed([Quantized.of(weight, rotated) for rotated in (False, True)])
    plain, rotated = ((layer(states) - states @ weight.T).norm() for layer in layers)
    assert rotated < 0.75 * plain


@in_int8
def test_the_int8_output_layer_is_exact_for_the_likely_tokens():
    torch.manual_seed(0)
    weight, states = torch.randn(500, 64) / 16, torch.randn(6, 64)
    logits, exact = Int8Output(*packed([Quantized.of(weight)]), weight)(states), states @ weight.T
    assert torch.allclose(logits.topk(9).values, exact.topk(9).values, atol=1e-4)
    assert torch.allclose(logits, exact, atol=0.1)


@pytest.mark.parametrize(("size", "count"), [(640, 3), (640, 30), (77, 9), (8, 20)])
def test_largest_is_topk(size, count):
    rows = torch.randn(5, size, generator=torch.Generator().manual_seed(0))
    rows[0, :6] += 9  # All in one block.
    assert all(map(torch.equal, largest(rows, count), rows.topk(min(count, size))))


def missing_kernel(*_):
    raise RuntimeError("Didn't find engine for operation quantized::linear_prepack NoQEngine")


@pytest.fixture
def probing_again():
    int8.working_packer.cache_clear()
    yield
    int8.working_packer.cache_clear()


@pytest.mark.parametrize("kernel", [missing_kernel, lambda _, rows: rows.new_zeros(8, 8)])
def test_a_kernel_that_fails_or_is_wrong_means_float32(
    tiny_t5, monkeypatch, caplog, probing_again, kernel
):
    monkeypatch.setattr(Int8Linear, "forward", kernel)
    assert scores(tiny_t5, int8=True) == scores(tiny_t5)
    assert caplog.text.count("float32 is used") == 1


@in_int8
def test_without_the_deprecated_kernel_the_supported_one_gives_the_same(
    tiny_t5, monkeypatch, probing_again
):
    expected = scores(tiny_t5, int8=True)
    monkeypatch.delattr(torch, "_make_per_channel_quantized_tensor")
    int8.working_packer.cache_clear()
    assert int8.working_packer() is int8._pack_for_onednn
    assert scores(tiny_t5, int8=True) == pytest.approx(expected, rel=1e-3)
