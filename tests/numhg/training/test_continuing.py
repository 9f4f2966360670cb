"""A run goes on from its model folder alone, and never learns from an input that gold chose."""

import json
import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

import numhg
from mhnhg.folders.folder import CHECKPOINT, resolve
from mhnhg.training import batches
from numhg.models import Model
from numhg.training.networks.language_models import pairs_of

ROWS = [{"news": f"It has {n} cats{'.' * (n % 5)}", "headline": f"{n} cats"} for n in range(10, 58)]


@pytest.fixture
def data(tmp_path):
    (tmp_path / "rows.json").write_text(json.dumps(ROWS))
    return tmp_path / "rows.json"


@pytest.fixture
def steps(monkeypatch):
    """Each step's rows. A step takes a minute."""
    seen, learn = [], batches.Passes.learn

    def recording(self, batch):
        seen.append([row.input_ids for row in batch])
        return learn(self, batch)

    monkeypatch.setattr(batches.Passes, "learn", recording)
    monkeypatch.setattr("mhnhg.training.trainer.monotonic", lambda: 60.0 * len(seen))
    return seen


def weights(folder):
    (path,) = folder.glob("*model.safetensors")
    return torch.cat([w.float().flatten() for _, w in sorted(load_file(path).items())])


@pytest.mark.parametrize("rank", [8, 0])
def test_a_run_in_three_parts_ends_close_to_an_unbroken_one(tiny_t5, data, tmp_path, steps, rank):
    options = numhg.TrainOptions(
        base=str(tiny_t5), epochs=4, batch_size=2, lora_rank=rank, split=False, device="cpu"
    )
    numhg.train("headline", data, tmp_path / "first", replace(options, pause_after=1))
    steps.clear()
    numhg.train("headline", data, tmp_path / "whole", options)
    unbroken, parts = list(steps), []
    steps.clear()
    for part in range(3):
        folder = tmp_path / f"machine {part}"
        if part:
            shutil.move(tmp_path / f"machine {part - 1}", folder)
            (folder / CHECKPOINT).unlink()
        parts.append(numhg.train("headline", data, folder, replace(options, pause_after=32)))

    assert [(p.examples_seen, p.is_finished) for p in parts] == [
        (64, False),
        (128, False),
        (192, True),
    ]
    assert steps == unbroken
    whole = weights(tmp_path / "whole")
    assert (weights(folder) - whole).norm() < 0.25 * (weights(tmp_path / "first") - whole).norm()
    assert resolve(folder).settings.continued_from == []


def test_a_new_run_begins_with_the_rows_that_its_base_has_not_seen(tiny_t5, data, tmp_path, steps):
    options = numhg.TrainOptions(base=str(tiny_t5), epochs=0.5, split=False, device="cpu")
    numhg.train("headline", data, tmp_path / "one", options)
    more = replace(options, base=str(tmp_path / "one"))
    assert numhg.train("headline", data, tmp_path / "two", more).examples_seen == len(ROWS)
    assert len({tuple(row) for step in steps for row in step}) == len(ROWS)


def test_a_paused_run_is_not_overwritten_by_another(tiny_t5, data, tmp_path, steps):
    options = numhg.TrainOptions(base=str(tiny_t5), pause_after=1, split=False, device="cpu")
    numhg.train("headline", data, tmp_path / "m", options)
    (tmp_path / "m" / CHECKPOINT).unlink()
    with pytest.raises(numhg.InputError, match="paused run"):
        numhg.train("headline", data, tmp_path / "m", replace(options, seed=1))


@pytest.mark.parametrize(("begun_with", "is_stored"), [(True, True), (True, False), (False, False)])
def test_a_run_goes_on_at_another_precision(
    tiny_t5, data, tmp_path, steps, monkeypatch, begun_with, is_stored
):
    """Some bookmarks of format 4 hold the precision."""
    options = numhg.TrainOptions(
        base=str(tiny_t5), pause_after=1, learning_rate=1e-05, split=False, device="cpu"
    )
    recipe = numhg.TrainOptions.recipe
    with monkeypatch.context() as patch:
        if is_stored:
            patch.setattr(type(options), "recipe", lambda o: recipe(o) | {"bfloat16": o.bfloat16})
            patch.setattr("mhnhg.folders.manifest.FORMAT_VERSION", 4)
        numhg.train("headline", data, tmp_path / "m", replace(options, bfloat16=begun_with))
    moved = replace(options, bfloat16=not begun_with)
    assert numhg.train("headline", data, tmp_path / "m", moved).examples_seen == 16
    assert len({tuple(row) for step in steps for row in step}) == 16


@pytest.mark.parametrize("task", ["headline", "mhnhg", "formula", "answer"])
def test_no_input_depends_on_the_gold(tiny_t5, task):
    news = "A fair opened. It has 12 cats. Rain fell. It has 30 hens."
    golds = [("12 Cats", "Copy(12)", "12"), ("30 Hens", "Copy(30)", "30")]
    shared = {"news": news, "masked headline": "Fair Shows ____", "hypotheses": "[]"}
    rows = [shared | dict(zip(("headline", "calculation", "ans"), g, strict=True)) for g in golds]
    one, other = pairs_of(Model(task, resolve(tiny_t5), "cpu"), rows, 34)
    assert one.source == other.source and one.target != other.target and news not in one.source


def test_a_second_run_into_one_folder_is_refused(tiny_t5, data, tmp_path, monkeypatch):
    options, refusals = numhg.TrainOptions(base=str(tiny_t5), epochs=0.1, device="cpu"), []

    def learn(*_):
        with pytest.raises(numhg.InputError, match="another run is writing") as refusal:
            numhg.train("headline", data, tmp_path / "m", options)
        refusals.append(refusal)
        return 0.0

    monkeypatch.setattr(batches.Passes, "learn", learn)
    assert numhg.train("headline", data, tmp_path / "m", options).is_finished and refusals


@pytest.mark.parametrize(
    ("shape", "ignored"),
    [
        ({}, []),
        ({"lora_rank": 4, "encoder_layers": 1}, []),
        ({"lora_rank": 16}, ["--lora-rank"]),
        ({"encoder_layers": 0}, ["--encoder-layers"]),
    ],
)
def test_an_adapter_keeps_its_shape_and_says_so(tiny_t5, data, tmp_path, caplog, shape, ignored):
    options = numhg.TrainOptions(epochs=0.1, split=False, device="cpu")
    first = replace(options, base=str(tiny_t5), lora_rank=4, encoder_layers=1)
    numhg.train("headline", data, tmp_path / "one", first)
    more = replace(options, base=str(tmp_path / "one"), **shape)
    numhg.train("headline", data, tmp_path / "two", more)
    assert [flag for flag in ("--lora-rank", "--encoder-layers") if flag in caplog.text] == ignored
    assert weights(tmp_path / "two").shape == weights(tmp_path / "one").shape
