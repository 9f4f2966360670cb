"""What a trained folder holds beside its weights: losses, the best checkpoint, and a card."""

import json
from dataclasses import replace

import peft
import pytest
import torch
import yaml

import numhg
from mhnhg.folders.folder import BEST_CHECKPOINT, CHECKPOINT, LOSSES, resolve
from mhnhg.folders.transformers_models import load_tokenizer, load_trainable
from mhnhg.training import batches

ROWS = [{"news": f"It has {n} cats.", "headline": "cats"} for n in range(8)]
# The model first learns that a headline is short, and then that it is never this one.
OTHERS = [{"news": "It has a dog.", "headline": "cot"}]


@pytest.fixture
def train(tiny_t5, tmp_path):
    for name, rows in (("rows", ROWS), ("others", OTHERS)):
        (tmp_path / f"{name}.json").write_text(json.dumps(rows))
    usual = numhg.TrainOptions(
        base=str(tiny_t5), epochs=12, batch_size=4, learning_rate=0.02, split=False, device="cpu"
    )

    def run(folder="m", validation=tmp_path / "others.json", task="headline", **changes):
        options = replace(usual, **{"validate_every": 1} | changes)
        return numhg.train(
            task, tmp_path / "rows.json", tmp_path / folder, options, validation=validation
        )

    return run


def logged(folder, measure):
    lines = map(json.loads, (folder / LOSSES).read_text().splitlines())
    return [(line["step"], line[measure]) for line in lines if measure in line]


def loss_on_others(folder):
    model, (row,) = resolve(folder), OTHERS
    source = model.manifest.prompt.format(article=row["news"])
    inputs = load_tokenizer(model)(source, text_target=row["headline"], return_tensors="pt")
    return load_trainable(model).eval()(**inputs).loss.item()


def test_the_weights_with_the_lowest_validation_loss_are_kept(train):
    trained = train()
    steps, losses = zip(*logged(trained.folder, "validation_loss"), strict=True)
    assert steps == tuple(range(2, 25, 2))
    assert [step for step, _ in logged(trained.folder, "loss")] == list(range(1, 25))
    assert trained.validation_loss == min(losses) < losses[-1] - 0.1
    assert loss_on_others(trained.folder) == pytest.approx(min(losses), abs=0.01)
    assert "--validation others.json" in resolve(trained.folder).manifest.command
    assert trained.folder / BEST_CHECKPOINT not in resolve(trained.folder).files()


def test_a_killed_or_repeated_run_has_the_log_and_weights_of_an_unbroken_one(train, monkeypatch):
    whole, learn, left = train("whole"), batches.Passes.learn, iter(range(9))

    def dying(self, batch):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return learn(self, batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(batches.Passes, "learn", dying)
        train()
    for resumed in (train(), train()):
        for name in (LOSSES, "adapter_model.safetensors"):
            assert (resumed.folder / name).read_bytes() == (whole.folder / name).read_bytes()


def test_a_pause_leaves_the_latest_weights_and_the_best_survives_it(train, monkeypatch):
    whole, minutes = train("whole"), iter(range(0, 10**6, 60))
    monkeypatch.setattr("mhnhg.training.trainer.monotonic", lambda: next(minutes))
    paused = train(pause_after=20)
    assert loss_on_others(paused.folder) == pytest.approx(paused.validation_loss, abs=0.01)
    assert paused.validation_loss > whole.validation_loss + 0.1
    with pytest.raises(numhg.InputError, match="paused run"):
        train(validation=None)
    (paused.folder / CHECKPOINT).unlink()
    assert train().validation_loss == whole.validation_loss


def test_without_a_validation_file_the_last_weights_are_kept(train):
    trained = train(validation=None)
    assert not (trained.folder / BEST_CHECKPOINT).exists()
    assert loss_on_others(trained.folder) > train("best").validation_loss + 0.1


def test_validation_rows_are_checked(train, tmp_path, caplog):
    train(validation=tmp_path / "rows.json", epochs=1)
    assert "8 rows of" in caplog.text and "an article that is trained on" in caplog.text
    with pytest.raises(numhg.InputError, match="is for networks"):
        train("trees", task="planner")
    (tmp_path / "bad.json").write_text('[{"news": "A dog.", "headline": ""}]')
    with pytest.raises(numhg.InputError, match="no usable row to validate on"):
        train("bad", validation=tmp_path / "bad.json")


def test_peft_loads_a_trained_folder_by_itself(train):
    folder, ids = train(epochs=1).folder, torch.tensor([[5, 6, 7, 1]])
    theirs = peft.AutoPeftModelForSeq2SeqLM.from_pretrained(folder)
    logits = [
        network.eval()(input_ids=ids, decoder_input_ids=ids).logits
        for network in (theirs, load_trainable(resolve(folder)))
    ]
    assert torch.allclose(*logits, atol=1e-4)


def test_peft_loads_a_trained_reader_by_itself(tiny_deberta, tmp_path):
    rows = [row | {"supported": at % 2 == 0} for at, row in enumerate(ROWS)]
    (tmp_path / "pairs.json").write_text(json.dumps(rows))
    options = numhg.TrainOptions(base=str(tiny_deberta), split=False, device="cpu")
    folder = numhg.train("reader", tmp_path / "pairs.json", tmp_path / "m", options).folder
    loaded = peft.AutoPeftModel.from_pretrained(folder)
    assert type(loaded.get_base_model()).__name__ == "DebertaV2ForSequenceClassification"


def test_the_card_follows_the_run_until_its_owner_edits_it(train, tmp_path):
    card = train(epochs=1).folder / "README.md"
    _, metadata, text = card.read_text().split("---\n")
    assert yaml.safe_load(metadata)["library_name"] == "peft"
    assert "Examples seen: 8\n" in text and str(tmp_path.parent) not in metadata + text
    train(epochs=2)
    assert "Examples seen: 16\n" in card.read_text()
    card.write_text("My own words.")
    train(epochs=3)
    assert card.read_text() == "My own words."
