"""A headline model that also learns each row's blank."""

import json

import pytest

import numhg
from mhnhg.folders.folder import resolve
from mhnhg.search.scoring import log_likelihoods
from mhnhg.training.examples import PairWithBlank
from numhg.model_choice import shipped
from numhg.models import Model
from numhg.ranking.ranker import Ranker
from numhg.training.networks.language_models import choices_for

PETS = "It has 15 cats and 65 hens."


@pytest.mark.parametrize(
    ("article", "masked", "answer", "expected"),
    [
        (PETS, "____ Pets", "65", ["65 pets", "80 pets"]),
        ("A fire killed 212 people.", "Fire Kills ____", "212", []),
        ("A fire killed 212 people.", "Fire Kills ____", "7", ["Fire kills 7", "Fire kills 212"]),
    ],
)
def test_the_rivals_are_what_the_trees_confuse(article, masked, answer, expected):
    ranker = Ranker.load(shipped("ranker", "base"))
    choices = choices_for(ranker, PairWithBlank("", "", article, "", masked, answer))
    assert [text.lower() for text in choices[:2]] == [text.lower() for text in expected]


def test_the_choice_is_learned_beside_the_headline(tiny_t5, tmp_path):
    """The headline has no number here, so only the choice can teach one."""

    def margin(answer):
        row = {"news": PETS, "headline": "Farm", "masked headline": "____ Pets", "ans": answer}
        (tmp_path / "rows.json").write_text(json.dumps([row]))
        options = numhg.TrainOptions(
            base=str(tiny_t5), epochs=40, learning_rate=0.01, split=False, rivals=True
        )
        numhg.train("headline", tmp_path / "rows.json", tmp_path / answer, options)
        model = Model("headline", resolve(tmp_path / answer), "cpu", int8=False)
        source = model.prompt.format(article=PETS)
        asked = [(source, ["15 pets", "65 pets"])]
        ((cats, hens),) = log_likelihoods(model.network, model.tokenizer, asked)
        return cats - hens

    assert margin("15") > 2 and margin("65") < -2


def test_rivals_need_a_headline_model_and_blanks(cli, tiny_t5, labelled, tmp_path):
    flags = ("-o", tmp_path / "m", "--base", tiny_t5, "--rivals")
    assert "for training a headline model" in cli("train", "formula", labelled, *flags).stderr
    assert (
        "not --targets" in cli("train", "headline", labelled, "--targets", labelled, *flags).stderr
    )
    (tmp_path / "rows.json").write_text(json.dumps([{"news": PETS, "headline": "15 Cats"}]))
    assert "masked headline" in cli("train", "headline", tmp_path / "rows.json", *flags).stderr
