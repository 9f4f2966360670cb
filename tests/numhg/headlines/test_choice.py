"""The figure is chosen first, and then the wording."""

import numpy as np
import pytest

import numhg
from calc.intake import take_article
from mhnhg.search.requests import Hypothesis, Node
from numhg.headlines.choice import Weights
from numhg.headlines.planner import Planner
from numhg.headlines.pool import Pool
from numhg.headlines.request import Request
from numhg.headlines.searches import next_search
from numhg.headlines.story import Story
from numhg.headlines.toolkit import Toolkit
from numhg.model_choice import generate_models
from numhg.training.trees.linear import fit_expected_reward, fit_likelihood
from numhg.training.trees.planner import fit_choice

QUAKE = "An earthquake killed 52 people in Chile on Monday. The mayor, who is 61, spoke."
DOW = "The Dow rose 80.1 points on Monday, after 12 banks reported profits."


@pytest.fixture
def pool_of(tiny_t5, monkeypatch):
    def make(article, samples, weights=None, search="sampling"):
        """Each sample is less likely than the one before it."""
        if weights:
            monkeypatch.setattr(Planner, "weights_for", lambda *_: weights)
        options = numhg.GenerateOptions(models=[tiny_t5])
        toolkit = Toolkit(options, generate_models(options), numhg.ModelStore())
        story = Story.plan(toolkit, Request(article, take_article(article)[0]))
        hypotheses = [Hypothesis(text, -5.0 - i, 8, search) for i, text in enumerate(samples)]
        return Pool(story).with_nodes([Node(text, "sampling", 1.0) for text in samples], hypotheses)

    return make


def test_no_wording_makes_up_for_a_less_likely_figure(pool_of):
    samples = ["mayor, 61, speaks", "quake kills 52"]
    pool = pool_of(QUAKE, samples, Weights({"plan": 0.01}, {"likelihood": 100}))
    assert pool.ranked()[0].text == "quake kills 52"


def test_the_wording_is_the_one_that_the_hypotheses_agree_with(pool_of):
    samples = ["52 perish", "quake in Chile kills 52", "quake kills 52", "Chile quake kills 52"]
    pool = pool_of(QUAKE, samples, Weights({}, {"consensus": 1}))
    assert pool.ranked()[0].text == "Chile quake kills 52"


@pytest.mark.parametrize(
    ("sample", "weights", "searched"),
    [
        ("mayor, 61, speaks", {"plan": 1}, "52"),
        ("mayor, 61, speaks", {"plan": 0.01, "amount_share": 1}, None),
        ("Obama, 61, speaks", {"plan": 0.01, "amount_share": 1}, "52"),
    ],
    ids=["it could win", "it has too few votes", "the leader has a fault"],
)
def test_a_missing_figure_is_searched_for_only_if_it_could_win(pool_of, sample, weights, searched):
    search = next_search(pool_of(QUAKE, [sample], Weights(weights, {}), search="beam"))
    assert (search and search.figure) == searched


def test_the_roundings_of_one_amount_share_their_hypotheses(pool_of):
    pool = pool_of(DOW, ["Dow up 80.1", "Dow gains 80.1", "Dow up 80", "12 banks report"])
    choices, features = pool.figure_features([0.0] * len(pool.candidates))
    shares = dict(zip(choices, np.exp(features["amount_share"]).round(2), strict=True))
    assert shares == {("80.1",): 0.78, ("80",): 0.78, ("12",): 0.28}
    assert features["rounded"].tolist() == [choice == ("80",) for choice in choices]


def test_a_second_figure_gains_no_share_from_the_first(pool_of):
    samples = ["quake kills 52, mayor, 61, says", "quake kills 52", "52 die"]
    pool = pool_of(QUAKE, samples, Weights({"amount_share": 1}, {"likelihood": 1}))
    assert pool.ranked()[0].text == "quake kills 52"


@pytest.mark.parametrize("gold", ["Dow up 80", "Dow up 80.1"])
def test_training_learns_how_the_editors_round(pool_of, gold):
    samples = ["Dow up 80.1", "Dow up 80"]
    weights = fit_choice({pool_of(DOW, samples): gold for _ in range(20)})
    assert pool_of(DOW, samples, weights).ranked()[0].figures == (gold.split()[-1],)


@pytest.mark.parametrize(("supports", "chosen"), [("doubts", "52"), ("disbelieves", "61")])
def test_only_a_strong_doubt_passes_over_the_likeliest_figure(
    write, reader, monkeypatch, supports, chosen
):
    monkeypatch.setattr(
        Planner, "weights_for", lambda *_: Weights({"wording": 0.3}, {"likelihood": 1})
    )
    setattr(reader, supports, ["storm"])
    beams = ["storm kills 52", "quake kills 52", "mayor, 61, speaks"]
    assert chosen in write(beams, article=QUAKE, numerals="one").headline


@pytest.mark.parametrize("fit", [fit_likelihood, fit_expected_reward])
def test_a_linear_model_learns_from_cases_of_any_size(fit):
    cases = [({"good": np.arange(n), "bad": np.ones(n)}, [0] * (n - 1) + [1]) for n in (2, 3, 5)]
    weights = fit(cases * 20, {"bad": 0.5})
    assert weights["good"] > 1 and weights["bad"] == pytest.approx(0.5, abs=1e-3)
    assert fit([], {"bad": 0.5}) == {"bad": 0.5}
