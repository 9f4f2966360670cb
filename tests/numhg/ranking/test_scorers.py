"""Each scorer behind the one seam, and the ranker that joins them."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest

from calc.article import read_article
from calc.derivations.listing import derivations
from calc.errors import ModelError
from mhnhg.folders.folder import resolve
from mhnhg.search.engine import Searcher
from mhnhg.search.requests import Hypothesis
from mhnhg.search.scoring import log_likelihoods
from numhg.model_choice import shipped
from numhg.models import Model
from numhg.ranking import trees
from numhg.ranking.features import slot_fit
from numhg.ranking.likelihood import Likelihood
from numhg.ranking.proposals import Proposer
from numhg.ranking.ranker import Ranker, Shortlist
from numhg.ranking.scorer import Question
from numhg.ranking.slot import Slot

FIRE = (
    "(May 1, 2014) Three people died and 11 were hurt in a fire that cost $65,400, or 20% more "
    "than one in 1987."
)
PETS = "It has 15 cats and 65 hens."


def question(text, masked_headline):
    article = read_article(text)
    return Question(article, Slot(*masked_headline.split("____")), derivations(article))


def stated(asked):
    return [derivation for derivation in asked.listed if derivation.is_stated]


@pytest.fixture(scope="module")
def ranker():
    return Ranker.load(shipped("ranker", "base"))


@pytest.mark.parametrize(
    ("headline", "best"),
    [
        ("Fire Kills ____", "3"),
        ("Fire Injures ____", "11"),
        ("Fire Leaves ____ Hurt", "11"),
        ("Fire Kills or Injures ____", "14"),
        ("Fire Costs Over $____K", "65"),
        ("Worst Fire in ____ Years", "27"),
    ],
)
def test_the_trees_choose_by_the_slot(ranker, headline, best):
    assert ranker.rank(question(FIRE, headline))[0].text == best


def test_the_headline_model_scores_each_filled_headline(tiny_t5):
    model, asked = Model("headline", resolve(tiny_t5), "cpu"), question(PETS, "____ Pets")
    source, targets = f"Write a headline: {PETS}", ["15 pets", "65 pets"]
    expected = log_likelihoods(model.network, model.tokenizer, [(source, targets)])[0]
    assert Likelihood(model).score([(asked, stated(asked))])[0].tolist() == expected


@pytest.fixture
def proposing(tiny_t5, monkeypatch):
    def proposer(chances):
        results = [[Hypothesis(text, math.log(p), 4) for text, p in chances.items()]]
        monkeypatch.setattr(Searcher, "decode", lambda *_: results)
        return Proposer(Model("formula", resolve(tiny_t5), "cpu"))

    return proposer


def test_the_formula_model_scores_a_value_by_all_its_formulas(proposing):
    proposer = proposing({"Copy(65)": 0.5, "Round(65,0)": 0.28, "Copy(999)": 0.1})
    asked = question(PETS, "____")
    assert np.exp(proposer.score([(asked, stated(asked))])[0]) == pytest.approx([0.02, 0.8])


def test_a_proposal_that_steps_back_a_year_is_written_as_a_subtraction(proposing):
    asked = question("(May 1, 2011) The mill shut last year.", "Mill Shut in ____")
    ((proposal,),) = proposing({"Add(2011,Span(last year))": 0.9}).proposals([asked])
    assert str(proposal.derivation.formula) == "Subtract(2011,Span(last year))"
    assert proposal.derivation.text == "2010"


def test_any_scorer_joins_the_blend_under_its_weight(ranker):
    class Prefers:
        def __init__(self, text):
            self.text = text

        def score(self, asked):
            return [
                np.array([float(c.text == self.text) for c in candidates])
                for _, candidates in asked
            ]

    asked = question(FIRE, "Fire Kills ____")
    options = ranker.rank(asked)
    neural_scorers = {"likelihood": Prefers("3"), "new": Prefers("11")}
    judged = replace(ranker, neural_scorers=neural_scorers, weights={"new": math.log(3)})
    first, second, *rest = judged.blend([Shortlist(asked, options, options[:2])])[0]
    mass = options[0].probability + options[1].probability
    assert (first.text, second.text, rest) == ("11", "3", options[2:])
    assert (first.probability, second.probability) == pytest.approx((0.75 * mass, 0.25 * mass))


def test_trees_find_their_features_by_name(ranker, monkeypatch):
    asked = question(FIRE, "Fire Kills ____")
    expected = ranker.rank(asked)

    def rearranged(*given):
        return {"new": [1] * len(asked.listed)} | dict(reversed(slot_fit.features(*given).items()))

    monkeypatch.setattr(trees, "features", rearranged)
    assert ranker.rank(asked) == expected
    monkeypatch.setattr(trees, "features", lambda *_: {})
    with pytest.raises(ModelError, match="feature 'slot_kind'"):
        ranker.rank(asked)


def test_a_rule_that_the_trees_never_saw_is_scored(ranker):
    asked = question(PETS, "____ Cats")
    renamed = [replace(d, rule=replace(d.rule, name="new")) for d in stated(asked)]
    cats, hens = ranker.trees.score([(asked, renamed)])[0]
    assert cats > hens


def test_a_ranker_without_its_blend_is_damaged(copy_of):
    folder = copy_of(shipped("ranker", "base").path)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    (folder / "manifest.json").write_text(json.dumps(manifest | {"settings": {}}))
    with pytest.raises(ModelError, match="lacks the blend"):
        Ranker.load(resolve(folder))
