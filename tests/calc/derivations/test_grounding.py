import json

import pytest

from calc.article import read_article
from calc.derivations.grounding import Operands, is_grounded
from calc.derivations.listing import derivations
from calc.formulas.formula import parse


@pytest.mark.parametrize(
    ("formula", "grounded"),
    [
        ("Multiply(Divide(Trans(three),1,500),100)", True),
        ("Round(Paraphrase(1500,K),0)", True),
        ("Subtract(2014,1974)", True),
        ("Subtract(2018,1974)", False),
        ("Trans(four)", False),
        ("Copy(100)", False),
    ],
)
def test_operands_must_be_in_the_article(formula, grounded):
    article = read_article("(May 1, 2014) In 1974, three of 1,500 cows died.")
    assert is_grounded(parse(formula), article) == grounded


HERD = "(May 1, 2014) In 1974, three of 1,500 cows died. The 42 others cost $65,400 last year."


def allows(prefix):
    article = read_article(HERD)
    return Operands(article, derivations(article)).allow(prefix)


@pytest.mark.parametrize(
    ("prefix", "allowed"),
    [
        ("Cop", True),
        ("Copy(4", True),
        ("Copy(4)", False),
        ("Copy(43", False),
        ("Copy(100", False),
        ("Copy(1,5", True),
        ("Trans(Thr", True),
        ("Trans(four", False),
        ("Add(1,500,42", True),
        ("Add(1,500,43", False),
        ("Add(Trans(three), 4", True),
        ("Add(Trans(three), 41)", False),
        ("Paraphrase(65,400,K)", True),
        ("Paraphrase(65,000,K)", False),
        ("Subtract(2018", False),
        ("Multiply(42,1974)", True),
    ],
)
def test_a_prefix_keeps_to_the_operands(prefix, allowed):
    assert allows(prefix) == allowed


def test_every_opening_of_every_derivation_is_allowed(samples):
    for text in [
        HERD,
        *(row["news"] for row in json.loads((samples / "blanks.json").read_bytes())),
    ]:
        article = read_article(text)
        operands = Operands(article, listed := derivations(article))
        for formula in {str(derivation.formula) for derivation in listed}:
            assert all(operands.allow(formula[:n]) for n in range(len(formula) + 1)), formula
