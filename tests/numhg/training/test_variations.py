import random

import pytest

from calc.article import read_article
from numhg.training.tasks import only_slot
from numhg.training.trees.variations import Labelled, other_fates

CRASH = "Three people were killed and eleven injured when a bus with 42 seats overturned."


def rewordings(article, masked, answer):
    row = Labelled(read_article(article), only_slot(masked), answer)
    reworded = (
        variation for seed in range(40) for variation in other_fates(row, random.Random(seed))
    )
    return {variation.slot.filled(variation.answer) for variation in reworded}


def test_a_toll_is_reworded_for_the_injured_and_for_both():
    assert rewordings(CRASH, "Bus Crash Kills ____", "3") == {
        "Bus Crash Injures 11",
        "Bus Crash Wounds 11",
        "Bus Crash Kills or Injures 14",
        "Bus Crash Kills or Wounds 14",
    }
    assert {"11 Hurt", "14 Dead or Injured", "14 Casualties"} < rewordings(CRASH, "____ Dead", "3")


def test_counts_in_different_sentences_are_not_added():
    article = "A flood killed 5 people. Another 1,200 are missing."
    assert rewordings(article, "____ Die in Flood", "5") == {"1,200 Missing in Flood"}


@pytest.mark.parametrize(
    ("article", "masked", "answer"),
    [
        (CRASH, "Bus With ____ Seats Kills Driver", "42"),
        ("A bomb killed 3 and injured 11. A second one injured 6.", "____ Dead", "3"),
        ("A quake killed 3,000 and injured 11,000.", "Quake Kills ____K", "3"),
    ],
    ids=["not a toll", "two counts of the injured", "in thousands"],
)
def test_nothing_is_made_where_the_answer_would_be_in_doubt(article, masked, answer):
    assert not rewordings(article, masked, answer)
