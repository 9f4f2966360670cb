import os
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from calc.errors import InputError
from mhnhg.folders.folder import resolve
from mhnhg.folders.manifest import Manifest
from mhnhg.folders.transformers_models import load_merged, load_tokenizer, load_trainable
from mhnhg.runtime.from_folder import load_t5
from mhnhg.search.engine import Searcher
from mhnhg.search.requests import Search
from mhnhg.training.checkpoint import Checkpoint, DataDigests
from mhnhg.training.examples import TextPair
from mhnhg.training.learners import TextLearner
from mhnhg.training.options import TrainOptions
from mhnhg.training.trainer import fit

TARGETS = {"red": "1 fox", "green": "5 elk", "blue": "3 jay", "pink": "4 pig"}
PAIRS = [TextPair(*pair) for pair in TARGETS.items()]
CPU = torch.device("cpu")


def learn(base, pairs, held_out, output, options):
    return fit(
        resolve(base), pairs, held_out, output, options, TextLearner, DataDigests(str(pairs))
    )


def logits(network):
    ids = torch.tensor([[5, 6, 7, 1]])
    with torch.no_grad():
        return network.eval()(input_ids=ids, decoder_input_ids=ids).logits


@pytest.mark.parametrize("rank", [0, 8])
def test_a_model_learns_and_is_the_same_after_reloading(tiny_t5, tmp_path, rank):
    options = TrainOptions(epochs=150, lora_rank=rank, learning_rate=0.01, device="cpu")
    outcome = learn(tiny_t5, PAIRS, PAIRS, tmp_path, options)
    assert outcome.progress.examples == 600
    Manifest("headline", str(tiny_t5), None, None, "", 600, "").write(tmp_path)
    folder = resolve(tmp_path)
    network, tokenizer = load_merged(folder), load_tokenizer(folder)

    assert not torch.equal(network.lm_head.weight, network.shared.weight)
    assert torch.allclose(logits(network), logits(load_trainable(folder)), atol=1e-3)
    sources, targets = map(list, zip(*TARGETS.items(), strict=True))
    for quantised in (False, True):
        results = Searcher(load_t5(folder, CPU, quantised), tokenizer).search(sources, Search(4))
        assert [hypotheses[0].text for hypotheses in results] == targets
    losses = [
        network(**tokenizer(s, text_target=t, return_tensors="pt")).loss for s, t in TARGETS.items()
    ]
    assert sum(losses) / 4 == pytest.approx(outcome.validation_loss, abs=0.01)


def test_a_killed_run_resumes_to_the_same_weights(tiny_t5, tmp_path, monkeypatch):
    options = TrainOptions(epochs=3, batch_size=2, dropout=0.1, checkpoint_minutes=0, device="cpu")
    whole, killed = tmp_path / "whole", tmp_path / "killed"
    whole.mkdir(), killed.mkdir()
    learn(tiny_t5, PAIRS, [], whole, options)
    save, steps = Checkpoint.save, []

    def save_then_die(self, progress):
        save(self, progress)
        steps.append(progress.steps)
        if progress.steps == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", save_then_die)
    with pytest.raises(KeyboardInterrupt):
        learn(tiny_t5, PAIRS, [], killed, options)
    with pytest.raises(InputError, match=r"other settings \(data, seed\)"):
        learn(tiny_t5, PAIRS[1:], [], killed, replace(options, seed=1))
    learn(tiny_t5, PAIRS, [], killed, options)

    assert steps == [1, 2, 3, 4, 5, 6]
    one, other = (load_file(folder / "adapter_model.safetensors") for folder in (whole, killed))
    assert all(torch.equal(one[name], other[name]) for name in one)
    assert {tensor.dtype for tensor in one.values()} == {torch.float16}


def test_a_budget_in_minutes_ends_the_run(tiny_t5, tmp_path):
    options = TrainOptions(minutes=1e-6, epochs=1000, batch_size=2, device="cpu")
    assert learn(tiny_t5, PAIRS, [], tmp_path, options).progress.examples == 2


def test_a_batch_that_does_not_fit_is_learned_in_parts(tiny_t5, tmp_path, monkeypatch):
    options, loss, sizes = TrainOptions(epochs=3, device="cpu"), TextLearner.loss, set()
    (whole := tmp_path / "whole").mkdir()
    expected = learn(tiny_t5, PAIRS, PAIRS, whole, options).validation_loss

    def scarce(self, rows):
        if len(rows) > 2:
            raise torch.OutOfMemoryError
        sizes.add(len(rows))
        return loss(self, rows)

    monkeypatch.setattr(TextLearner, "loss", scarce)
    outcome = learn(tiny_t5, PAIRS, PAIRS, tmp_path, options)
    assert outcome.validation_loss == pytest.approx(expected, rel=1e-4) and sizes == {2}


def test_int8_lower_layers_leave_a_model_that_reloads(tiny_t5, tmp_path):
    options = TrainOptions(epochs=40, encoder_layers=1, int8=True, learning_rate=0.01, device="cpu")
    outcome = learn(tiny_t5, PAIRS, PAIRS, tmp_path, options)
    Manifest("headline", str(tiny_t5), None, None, "", 160, "").write(tmp_path)
    network, tokenizer = load_merged(resolve(tmp_path)), load_tokenizer(resolve(tmp_path))
    losses = [
        network(**tokenizer(s, text_target=t, return_tensors="pt")).loss for s, t in TARGETS.items()
    ]
    assert sum(losses) / 4 == pytest.approx(outcome.validation_loss, abs=0.05)


@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o007, 0o660)])
@pytest.mark.parametrize("rank", [0, 8])
def test_saved_files_follow_the_umask(tiny_t5, tmp_path, rank, umask, mode):
    usual = os.umask(umask)
    try:
        learn(tiny_t5, PAIRS, [], tmp_path, TrainOptions(lora_rank=rank, device="cpu"))
    finally:
        os.umask(usual)
    assert {path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == {mode}
