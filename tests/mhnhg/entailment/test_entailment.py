import pytest
import torch

import numhg
from mhnhg.entailment.classifier import entailment_within, load_classifier
from mhnhg.entailment.export import load_entailment
from mhnhg.entailment.network import pair_ids
from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import load_tokenizer

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def pairs(tiny_deberta):
    """Shorter than the exact distances, longer, and past the window."""
    tokenizer = load_tokenizer(resolve(tiny_deberta))
    texts = [("a", "b"), ("A fire killed 6 cows.", "6 die"), ("It rained. " * 80, "rain")]
    return [pair_ids(tokenizer, *pair) for pair in texts]


def test_it_gives_transformers_result_alone_and_in_a_batch(tiny_deberta, pairs):
    network = load_entailment(resolve(tiny_deberta), CPU)
    classifier = load_classifier(resolve(tiny_deberta))
    logits = torch.cat([classifier(torch.tensor([ids])).logits for ids in pairs])
    expected = logits.softmax(1)[:, 1].logit()
    assert len(pairs[-1]) == 512 and expected.std() > 0.01
    assert torch.allclose(network(pairs), expected, atol=1e-4)
    assert torch.allclose(torch.cat([network([ids]) for ids in pairs]), expected, atol=1e-4)


def test_training_and_inference_run_one_network(tiny_deberta, pairs):
    within = entailment_within(load_classifier(resolve(tiny_deberta)))
    assert torch.allclose(
        within(pairs), load_entailment(resolve(tiny_deberta), CPU)(pairs), atol=1e-5
    )


def test_int8_is_close(tiny_deberta, pairs):
    exact, rough = (load_entailment(resolve(tiny_deberta), CPU, int8) for int8 in (False, True))
    assert torch.allclose(rough(pairs), exact(pairs), atol=0.2)


def test_another_kind_of_model_is_refused(tiny_t5):
    with pytest.raises(numhg.ModelError, match="is a t5 model, and a DeBERTa-v3"):
        load_entailment(resolve(tiny_t5), CPU)
