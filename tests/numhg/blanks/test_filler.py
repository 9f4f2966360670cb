import json

import pytest

import numhg
from mhnhg.folders.folder import resolve
from mhnhg.folders.transformers_models import load_tokenizer
from mhnhg.search.engine import Searcher
from mhnhg.search.requests import Hypothesis
from numhg.models import Model
from numhg.ranking.proposals import Proposer


@pytest.fixture
def prefer(monkeypatch):
    """Make the headline model favour the headlines that contain a text, and tie the others."""

    def install(text):
        def likelihoods(network, tokenizer, asked):
            return [[0 if text in target else -99 for target in targets] for _, targets in asked]

        monkeypatch.setattr("mhnhg.search.scoring.log_likelihoods", likelihoods)

    return install


def test_a_proposal_that_no_rule_derives_joins_the_ranking(tiny_t5, monkeypatch, prefer):
    searched = []

    class Scripted:
        encode = staticmethod(list)

        def decode(self, asked):
            searched.extend(asked)
            texts = ["Multiply(Add(15,65),65)", "Copy(999)", "Add(15,"]
            return [[Hypothesis(text, -1.0, 8) for text in texts]]

    prefer("5200")
    monkeypatch.setattr(Model, "searcher", Scripted())
    monkeypatch.setattr(Model, "tokenizer", load_tokenizer(resolve(tiny_t5)))
    filler = numhg.BlankFiller(numhg.BlankOptions(models=[tiny_t5, "shipped:formula-base"]))
    filled = filler.fill("It has 15 cats and 65 hens.", "____ Pets")
    (answer,) = filled.answers
    assert (answer.value, [span.text for span in answer.evidence]) == ("5200", ["65", "15"])
    assert "999" not in [other.value for other in filled.alternatives[0]]
    assert len(searched) == 1  # Joining and scoring share one search.


def test_the_shipped_formula_model_joins_all_but_a_users_headline_model(tiny_t5):
    def uses_formulas(*models, **options):
        return "formula" in numhg.BlankFiller(numhg.BlankOptions(models=models, **options)).folders

    assert uses_formulas() and uses_formulas(size="large") and uses_formulas("shipped:ranker-base")
    assert not uses_formulas(tiny_t5)
    assert uses_formulas(tiny_t5, "shipped:formula-base")


@pytest.mark.models
def test_rows_filled_together_are_as_they_are_alone(tiny_t5, samples):
    rows = json.loads((samples / "blanks.json").read_bytes())[:5]
    rows.append({"news": "It has 15 cats and 65 hens.", "masked headline": "____ Pets, ____ Birds"})
    articles, masked = ([row[name] for row in rows] for name in ("news", "masked headline"))
    filler = numhg.BlankFiller(numhg.BlankOptions(models=[tiny_t5]))
    assert filler.fill_many(articles, masked) == list(map(filler.fill, articles, masked))
    with pytest.raises(numhg.InputError, match="6 articles have 5 masked headlines"):
        filler.fill_many(articles, masked[1:])


def test_the_reader_settles_a_close_contest_and_is_spared_a_clear_one(tiny_t5, reader, prefer):
    prefer("cats")
    filler = numhg.BlankFiller(numhg.BlankOptions(models=[tiny_t5]))
    assert filler.fill("A fire killed 6 cows.", "Fire Kills ____ Cows").answers[0].value == "6"
    assert not reader.asked
    for wrong, right in ("15", "65"), ("65", "15"):
        reader.disbelieves = [wrong, "80", "50"]
        filler = numhg.BlankFiller(numhg.BlankOptions(models=[tiny_t5]))
        assert (
            filler.fill("Tarn has 15 cats. Velden has 65 cats.", "Town Has ____ Cats")
            .answers[0]
            .value
            == right
        )


def test_the_reader_reads_a_rival_only_if_it_could_win(tiny_t5, reader, prefer):
    def answers():
        reader.asked.clear()
        filler = numhg.BlankFiller(numhg.BlankOptions(models=[tiny_t5]))
        filled = filler.fill("Tarn has 15 cats. Velden has 65 cats.", "Town Has ____ Cats")
        return filled.answers[0], filled.alternatives[0][0]

    prefer("cats")
    leader, rival = answers()
    assert {headline for _, headline in reader.asked} == {f"town has {leader.value} cats"}
    reader.disbelieves = [leader.value]
    winner, _ = answers()
    assert winner.value == rival.value
    assert winner.confidence > leader.confidence > rival.confidence > 0.01


def test_no_slower_model_runs_once_the_headline_model_is_sure(tiny_t5, reader, prefer, monkeypatch):
    prefer("65")
    monkeypatch.setattr(Proposer, "proposals", lambda _, asked: [pytest.fail() for _ in asked])
    filler = numhg.BlankFiller(numhg.BlankOptions(models=[tiny_t5, "shipped:formula-base"]))
    filled = filler.fill("Tarn has 15 cats. Velden has 65 cats.", "Town Has ____ Cats")
    assert filled.answers[0].value == "65"
    assert not reader.asked


@pytest.mark.parametrize(
    ("beams", "headline", "answer"),
    [
        ([("Add(1,500,65)", -2.0, 20), ("Copy(65)", -1.0, 4)], "____ Hens", "65"),
        ([("Copy(1,500)", -1.0, 4), ("Paraphrase(1,500,K)", -1.5, 4)], "____K Cats", "1.5"),
    ],
)
def test_two_steps_take_the_likeliest_formula_that_fits_the_blank(
    tiny_t5, monkeypatch, beams, headline, answer
):
    monkeypatch.setattr(Searcher, "decode", lambda *_: [[Hypothesis(*beam) for beam in beams]])
    filler = numhg.BlankFiller(numhg.BlankOptions(method="two-step", models=[tiny_t5]))
    assert filler.fill("It has 1,500 cats and 65 hens.", headline).answers[0].value == answer
