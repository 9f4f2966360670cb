"""What the trees are told about rounding, and about wholes and parts."""

import pytest

from calc.article import read_article
from calc.derivations.listing import derivations
from numhg.ranking.features.slot_fit import features
from numhg.ranking.slot import Slot

CRASH = "Three people were killed and 11 were injured when a bus overturned."
CREW = "The crash killed 283 passengers and 15 crew."


def row(text, masked_headline, formula):
    article = read_article(text)
    listed = derivations(article)
    table = features(article, Slot(*masked_headline.split("____")), listed)
    at = [str(derivation.formula) for derivation in listed].index(formula)
    return {name: column[at] for name, column in table.items()}


@pytest.mark.parametrize(
    ("amount", "formula", "digits", "exact_digits", "dropped", "halved"),
    [
        ("$102,500", "SRound(Paraphrase(102,500,K),0)", 3, 4, 0.5, 1),
        ("$102,500", "Round(Paraphrase(102,500,K),0)", 3, 4, 0.5, -1),
        ("$1.537 billion", "Round(1.537,1)", 2, 4, 0.37, 0),
    ],
)
def test_what_a_rounding_keeps_and_drops(amount, formula, digits, exact_digits, dropped, halved):
    features = row(f"It sold for {amount}.", "Sold for $____K", formula)
    values = [features[name] for name in ("digits", "exact_digits", "dropped", "halved")]
    assert values == [digits, exact_digits, dropped, halved]


@pytest.mark.parametrize(
    ("text", "formula", "whole", "part"),
    [
        (CRASH, "Add(Trans(Three),11)", "____ Casualties in Crash", "____ Hurt in Crash"),
        (CRASH, "Add(Trans(Three),11)", "____ Dead or Hurt in Crash", "Crash Kills ____"),
        (CREW, "Add(283,15)", "Crash Kills ____", "Crash Kills ____ Passengers"),
        ("Police found two men and a teenager.", "Add(Trans(two),1)", "____ Found", "____ Men"),
    ],
)
def test_a_headline_that_covers_both_parts_speaks_for_their_total(text, formula, whole, part):
    assert row(text, whole, formula)["wholeness"] > row(text, part, formula)["wholeness"]


def test_counts_that_and_does_not_join_speak_less_for_it():
    apart = "The crash killed 283 passengers. The airline has 15 jets."
    joined, other = (row(text, "Crash Kills ____", "Add(283,15)") for text in (CREW, apart))
    assert joined["wholeness"] > other["wholeness"]
    assert row(CREW, "Crash Kills ____", "Copy(283)")["wholeness_of_its_total"] == 3
