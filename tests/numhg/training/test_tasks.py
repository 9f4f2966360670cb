"""Each task trains a tiny model, which the method that needs it then uses."""

import json
import socket
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

import numhg
from mhnhg.folders.folder import resolve
from numhg.models import Model
from numhg.training.splits import split_of

ROWS = [
    {
        "news": "Six cows.",
        "masked headline": "____ Cows",
        "calculation": "Trans( Six )",
        "ans": "6",
    },
    {"news": "2 and 7.", "masked headline": "____ Pigs", "calculation": "Add( 2 , 7 )", "ans": "9"},
]
OVERFIT = {"epochs": 130, "lora_rank": 0, "learning_rate": 0.01, "split": False, "device": "cpu"}


@pytest.fixture(scope="module")
def trained(tiny_t5, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    (folder / "rows.json").write_text(json.dumps(ROWS))

    def train(task, base=tiny_t5):
        if not (folder / task).exists():
            options = numhg.TrainOptions(base=str(base), **OVERFIT)
            numhg.train(task, folder / "rows.json", folder / task, options)
        return folder / task

    return train


def answers(method, models):
    filler = numhg.BlankFiller(numhg.BlankOptions(method=method, models=models))
    return [filler.fill(row["news"], row["masked headline"]).answers[0] for row in ROWS]


@pytest.mark.parametrize(
    ("method", "tasks"),
    [
        ("two-step", ["formula"]),
        ("two-step-neural", ["value", "formula"]),
        ("one-step", ["answer"]),
    ],
)
def test_a_t5_method(trained, method, tasks):
    filled = answers(method, [trained(task) for task in tasks])
    assert [(a.formula, a.value) for a in filled] == [("Trans(Six)", "6"), ("Add(2,7)", "9")]


def test_the_masked_language_model(trained, tmp_path):
    from transformers import BertConfig, BertForMaskedLM, BertTokenizer

    words = "[PAD] [UNK] [CLS] [SEP] [MASK] six cows pigs and . 2 6 7 9".split()
    BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(tmp_path)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    BertForMaskedLM(
        BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)
    ).save_pretrained(tmp_path)
    assert [a.value for a in answers("masked-lm", [trained("masked-lm", tmp_path)])] == ["6", "9"]


def test_the_splits_are_fixed():
    assert [split_of(f"article {n}") for n in (0, 8, 4)] == ["fit", "stack", "tune"]
    assert split_of(" article\n4 ") == "tune"


def test_a_manifest_says_how_its_model_was_made_and_training_continues(
    cli, tiny_t5, labelled, tmp_path
):
    command = ("train", "headline", labelled, "--no-split", "--article-tokens", 64)
    assert cli(*command, "-o", tmp_path / "one", "--base", tiny_t5).returncode == 0
    assert cli(*command, "-o", tmp_path / "two", "--base", tmp_path / "one").returncode == 0
    one, two = (resolve(tmp_path / name).manifest for name in ("one", "two"))
    assert (
        one.command
        == "numhg train headline train.json -o DIR --base t5 --article-tokens 64 --no-split"
    )
    assert (one.examples_seen, two.examples_seen, two.base_model) == (12, 24, str(tiny_t5))
    assert two.settings.continued_from == [one.command] and two.settings.title_case
    assert not [
        path
        for path in (tmp_path / "two").iterdir()
        if path.suffix not in (".json", ".jsonl", ".md", ".safetensors")
    ]


def test_a_folder_with_other_files_is_not_trained_into(tiny_t5, labelled, tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(numhg.InputError, match="holds other files"):
        numhg.train("headline", labelled, tmp_path, numhg.TrainOptions(base=str(tiny_t5)))


def test_a_ranker_learns_its_own_data(tiny_t5, trained, tmp_path):
    """The answer here is always the last number, which no real ranker would believe."""
    rows = [
        {
            "news": f"It has {n} cats, {n + 200} dogs and {n + 500} hens.",
            "masked headline": "____ Cats",
            "ans": n + 500,
        }
        for n in range(101, 301)
    ]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    options = numhg.TrainOptions(base=str(tiny_t5), formula_model=str(trained("formula")))
    numhg.train("ranker", tmp_path / "rows.json", tmp_path / "m", options)
    filler = numhg.BlankFiller(
        numhg.BlankOptions(models=[tmp_path / "m", tiny_t5, trained("formula")])
    )
    assert (
        filler.fill("It has 150 cats, 333 dogs and 777 hens.", "____ Cats").headline == "777 Cats"
    )


def test_a_planner_learns_from_headlines_alone(tiny_t5, tmp_path):
    """The headline's number here is always the last, which the shipped planner does not expect."""
    rows = [
        {
            "news": f"It has {n} cats, {n + 200} dogs and {n + 500} hens.",
            "headline": f"{n + 500} Up",
        }
        for n in range(101, 201)
    ]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    options = numhg.TrainOptions(base=str(tiny_t5))
    numhg.train("planner", tmp_path / "rows.json", tmp_path / "m", options)

    def best(*models):
        writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=[tiny_t5, *models]))
        return writer.write("It has 150 cats, 333 dogs and 677 hens.").plans[0].figure

    assert best(tmp_path / "m") == "677" != best()


def test_two_processes_under_accelerate_learn_what_one_does(cli, tiny_t5, labelled, tmp_path):
    command = ["train", "headline", labelled, "--base", tiny_t5, "--no-split", "--device", "cpu"]
    cli(*command, "-o", tmp_path / "one")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # --multi_gpu is accelerate's way to start several processes without MPI, even on a CPU.
    launch = f"launch --multi_gpu --num_processes 2 --main_process_port {port} -m numhg".split()
    arguments = [sys.executable, "-m", "accelerate.commands.accelerate_cli", *launch, *command]
    done = subprocess.run([*arguments, "-o", tmp_path / "two"], capture_output=True, text=True)
    assert done.stderr.count("Trained on 12 examples") == 2, done.stderr
    assert done.stderr.count("of the budget: saved") == 1
    one, two = (load_file(tmp_path / name / "adapter_model.safetensors") for name in ("one", "two"))
    assert all(torch.allclose(one[name], two[name], atol=2e-4) for name in one)


def test_a_prompt_of_ones_own_is_learned_and_used(tiny_t5, labelled, tmp_path):
    def train(prompt):
        options = numhg.TrainOptions(base=str(tiny_t5), split=False, device="cpu", prompt=prompt)
        return numhg.train("headline", labelled, tmp_path / "model", options).folder

    for bad in "headline:", "{article} {news}", "{article} {":
        with pytest.raises(numhg.InputError, match=r"needs \{article\} once"):
            train(bad)
    assert Model("headline", resolve(train("h: {article}")), "cpu").prompt == "h: {article}"
