"""The names of the shipped models."""

import pytest

import numhg
from numhg.model_choice import named


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("shipped:large", "headline-large"),
        ("shipped:reader", "reader"),
        ("shipped:reader-large", "reader"),
        ("shipped:formula", "formula"),
        ("shipped:mhnhg-base", "mhnhg-base"),
    ],
)
def test_a_shipped_name_resolves(name, folder):
    assert named(name, "headline").path.name == folder


@pytest.mark.parametrize("name", ["shipped:headline", "shipped:huge", "shipped:../weights/reader"])
def test_an_unknown_name_lists_the_known_ones(name):
    with pytest.raises(numhg.ModelError, match=r"shipped:headline-base, .*shipped:reader"):
        named(name, "headline")


def test_verify_takes_the_shipped_reader_by_name():
    verifier = numhg.Verifier(numhg.VerifyOptions(models=["shipped:reader"]))
    assert verifier.verify("Fire killed 14 cows.", "14 Cows Die").verdict == "supported"
