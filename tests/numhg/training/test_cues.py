"""A headline model that learns a second voice, a given figure, or to rank its hypotheses."""

import json

import pytest

import numhg
from mhnhg.folders.folder import resolve
from mhnhg.search.requests import Search
from mhnhg.search.scoring import TextsToScore, log_likelihoods, score_texts
from numhg.headlines.candidates.house_style import cue_for
from numhg.models import Model

PETS = "It has 15 cats and 65 hens."


def saved(path, *rows):
    path.write_text(json.dumps(rows))
    return path


def quickly(base, **options):
    return numhg.TrainOptions(
        base=str(base), split=False, lora_rank=0, learning_rate=0.01, **options
    )


@pytest.fixture(scope="module")
def cued(tiny_t5, tmp_path_factory):
    work = tmp_path_factory.mktemp("cued")
    house = [{"news": PETS, "headline": text} for text in ("15 Cats", "15 Cats", "65 Hens")]
    house, plain = (
        saved(work / "a.json", *house),
        saved(work / "b.json", {"news": PETS, "headline": "Farm"}),
    )
    options = quickly(tiny_t5, epochs=120, figures=True)
    return numhg.train("headline", house, work / "model", options, plain_voice=plain).folder


@pytest.mark.parametrize(
    ("learned", "is_plain", "figure", "cue"),
    [
        (["plain", "figure"], True, "4.2 billion", "plain with 4.2"),
        (["plain", "figure"], False, "30,154", "with 30,154"),
        (["plain", "figure"], False, "", ""),
        (["plain"], True, "640K", "plain"),
        (["figure"], True, "640K", "with 640"),
        ([], True, "640K", ""),
    ],
)
def test_a_model_is_told_only_what_it_has_learned(learned, is_plain, figure, cue):
    assert cue_for(learned, is_plain, figure) == cue


def test_each_cue_is_learned(cued):
    model = Model("headline", resolve(cued), "cpu", int8=False)
    searches = [Search(1, kind="greedy", cue=cue) for cue in ("", "with 65", "plain")]
    (written,) = model.searcher.search([model.prompt.format(article=PETS)], *searches)
    assert [hypothesis.text for hypothesis in written] == ["15 cats", "65 hens", "farm"]
    assert model.folder.settings.title_case, "the plain rows have no say in the house style"
    assert "--plain-voice b.json" in model.folder.manifest.command


@pytest.mark.parametrize(
    ("options", "first"),
    [({}, "15 cats"), ({"style": "sentence"}, "farm"), ({"number": "65"}, "65 hens")],
)
def test_generate_gives_the_cue_that_its_options_call_for(cued, options, first):
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=[cued], int8=False, **options))
    assert writer.write(PETS).hypotheses[0].text == first


def test_a_search_for_a_plan_is_scored_without_the_figures_cue(cued):
    options = numhg.GenerateOptions(models=[cued], int8=False, style="sentence", numerals="one")
    written = numhg.HeadlineWriter(options).write(PETS).hypotheses
    held = next(hypothesis for hypothesis in written if "65" in hypothesis.text)
    model = Model("headline", resolve(cued), "cpu", int8=False)
    ((_, memory),) = model.searcher.encode([model.prompt.format(article=PETS)])
    asked = [TextsToScore(memory, [held.text], cue) for cue in ("plain", "plain with 65")]
    usual, flattered = (
        trace.hypothesis.log_probability
        for (trace,) in score_texts(model.network, model.tokenizer, asked)
    )
    assert held.log_probability == pytest.approx(usual, abs=1e-3) and abs(flattered - usual) > 0.1


def test_votes_keep_their_headline_models_cues(cued, tmp_path):
    rows = saved(tmp_path / "rows.json", {"news": PETS, "headline": "15 Cats"})
    options = numhg.TrainOptions(base=str(cued), split=False)
    folder = numhg.train("mhnhg", rows, tmp_path / "votes", options).folder
    assert resolve(folder).settings.cues == ["plain", "figure"]


def test_the_better_hypothesis_becomes_the_likelier(tiny_t5, tmp_path):
    """The gold is as near to either in its letters, and is never a hypothesis."""

    def margin(gold):
        row = {"news": PETS, "headline": gold, "hypotheses": ["hens cats", "hens acts"]}
        options = quickly(tiny_t5, epochs=30, rank=True)
        folder = numhg.train(
            "headline", saved(tmp_path / "r.json", row), tmp_path / gold, options
        ).folder
        model = Model("headline", resolve(folder), "cpu", int8=False)
        asked = [(model.prompt.format(article=PETS), row["hypotheses"])]
        ((cats, acts),) = log_likelihoods(model.network, model.tokenizer, asked)
        return cats - acts

    assert margin("CATS") > 2 and margin("ACTS") < -2


@pytest.mark.parametrize(
    ("task", "flags", "message"),
    [
        ("formula", ["--figures"], "for training a headline model"),
        ("headline", ["--rank"], "numhg hypotheses"),
        ("headline", ["--figures", "--rivals"], "a run of its own"),
    ],
)
def test_what_cannot_be_learned_is_refused(cli, tiny_t5, labelled, tmp_path, task, flags, message):
    done = cli("train", task, labelled, "-o", tmp_path / "m", "--base", tiny_t5, *flags)
    assert done.returncode and message in done.stderr
