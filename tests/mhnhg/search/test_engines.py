from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from mhnhg.search import ctranslate2_engine
from mhnhg.search.requests import Search
from mhnhg.search.runtime import open_beams
from mhnhg.t5.folder import resolve
from mhnhg.t5.int8 import Int8Linear, Int8Output
from mhnhg.t5.likelihood import log_likelihoods
from mhnhg.t5.loading import load_network, load_tokenizer

SOURCES = ["A barn burned.", "Hi", "Three cows walked a very long way home."]
on_x86 = pytest.mark.skipif(torch.backends.quantized.engine != "x86", reason="needs x86 kernels")


@pytest.fixture(scope="module")
def model(tiny_t5):
    folder = resolve(tiny_t5)
    return folder, load_network(folder, torch.device("cpu")), load_tokenizer(folder)


def test_packed_targets_score_as_they_do_alone(model):
    _, network, tokenizer = model
    targets = ["3 cows", "a much longer headline", "x"]
    alone = []
    for target in targets:
        batch = tokenizer(SOURCES[0], text_target=target, return_tensors="pt")
        alone.append(-network(**batch).loss.item() * batch["labels"].numel())
    assert log_likelihoods(network, tokenizer, SOURCES[0], targets) == pytest.approx(
        alone, rel=1e-5
    )


def test_batch_company_changes_nothing(model):
    beams, search = open_beams(model[0], model[2], "cpu", int8=False), Search(3, max_tokens=6)
    together = [[h.text for h in found] for found in beams.search(SOURCES, search)]
    assert together == [[h.text for h in beams.search([s], search)[0]] for s in SOURCES]


@pytest.mark.parametrize("rotated", [False, True])
def test_int8_in_torch_keeps_the_probabilities_and_ignores_batch_company(model, rotated):
    folder, network, tokenizer = model
    quantised = load_network(folder, torch.device("cpu"), int8=True, rotated=rotated)
    targets = ["3 cows fled", "a much longer headline"]
    together = log_likelihoods(quantised, tokenizer, SOURCES[0], targets)
    exact = log_likelihoods(network, tokenizer, SOURCES[0], targets)
    assert together == pytest.approx(exact, rel=0.02)
    alone = log_likelihoods(quantised, tokenizer, SOURCES[0], targets[:1])
    assert together[0] == pytest.approx(alone[0], rel=1e-4)


@on_x86
@pytest.mark.filterwarnings("ignore:.*deprecated")
@pytest.mark.parametrize("width", [128, 96])
def test_rotation_lessens_the_error_that_an_outlier_causes(width):
    torch.manual_seed(0)
    weight, states = torch.randn(40, width), torch.randn(6, width)
    states[:, 3], weight[:, 3] = 100, 0
    plain, rotated = (
        (Int8Linear(weight, rotate)(states) - states @ weight.T).norm() for rotate in (False, True)
    )
    assert rotated < 0.75 * plain


@on_x86
def test_the_int8_output_layer_is_exact_for_the_likely_tokens():
    torch.manual_seed(0)
    layer, states = torch.nn.Linear(64, 500, bias=False).requires_grad_(False), torch.randn(6, 64)
    logits, exact = Int8Output(layer)(states), layer(states)
    assert torch.allclose(logits.topk(9).values, exact.topk(9).values, atol=1e-4)
    assert torch.allclose(logits, exact, atol=0.1)


@pytest.mark.parametrize("quantised", [False, True])
def test_a_search_obeys_its_ban_on_digits(model, quantised):
    beams = open_beams(model[0], model[2], "cpu", quantised)

    def texts(**options):
        return [h.text for found in beams.search(SOURCES, Search(16, **options)) for h in found]

    assert any(character.isdigit() for character in "".join(texts()))
    assert not any(character.isdigit() for character in "".join(texts(digits=False)))


def test_the_int8_copy_keeps_the_models_probabilities(model):
    folder, network, tokenizer = model
    translator = ctranslate2_engine.CTranslate2Beams(folder, tokenizer).translator
    source = tokenizer.convert_ids_to_tokens(tokenizer(SOURCES[0])["input_ids"])
    (scored,) = translator.score_batch([source], [tokenizer.tokenize("3 cows fled")])
    (exact,) = log_likelihoods(network, tokenizer, SOURCES[0], ["3 cows fled"])
    assert sum(scored.log_probs) == pytest.approx(exact, rel=0.05)


def test_a_model_is_converted_once_when_two_start_together(model, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMHG_CACHE", str(tmp_path))
    loads = []
    monkeypatch.setattr(
        ctranslate2_engine, "load_network", lambda *a: loads.append(a) or load_network(*a)
    )
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(lambda _: ctranslate2_engine.converted(model[0], model[2]), range(2))
    assert one == other and len(loads) == 1
    assert [path for path in one.parent.iterdir() if path.is_dir()] == [one]


@pytest.mark.cuda
@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_cuda_runs_in_bfloat16_and_agrees_with_the_cpu(model):
    folder, network, tokenizer = model
    on_gpu = load_network(folder, torch.device("cuda"))
    assert on_gpu.dtype == torch.bfloat16
    scores = [log_likelihoods(n, tokenizer, SOURCES[0], ["3 cows", "x"]) for n in (on_gpu, network)]
    assert scores[0] == pytest.approx(scores[1], rel=0.05)
    assert len(open_beams(folder, tokenizer, "cuda", int8=True).search(SOURCES, Search(4))[2]) == 4
