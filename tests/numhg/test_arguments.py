"""What callers pass by mistake gets an InputError, before any model is loaded."""

import pytest

import numhg

SYMBOLIC = numhg.VerifyOptions(method="symbolic")
MISTAKES = {
    "headline must be text, not list": lambda t5: numhg.BlankFiller(
        numhg.BlankOptions(method="one-step", models=[t5])
    ).fill("It has 3 cats.", ["____ Cats"]),
    "article must be text, not bytes": lambda _: numhg.Verifier(SYMBOLIC).verify(b"3 cats", "3"),
    "headline must be text, not NoneType": lambda _: numhg.Verifier(SYMBOLIC).verify("3", None),
    "must be a list of texts, not str": lambda t5: numhg.HeadlineWriter(
        numhg.GenerateOptions(models=[t5])
    ).write_many("3 cats"),
    "formula must be text": lambda _: numhg.calculate(b"Copy(3)"),
    "must be a VerifyOptions": lambda _: numhg.Verifier(numhg.BlankOptions()),
    "must be a GenerateOptions": lambda _: numhg.HeadlineWriter({"n": 2}),
    "must be a BlankOptions": lambda _: numhg.BlankFiller(numhg.BlankOptions),
    "method must be one of": lambda _: numhg.BlankFiller(SYMBOLIC),
    "must be a TrainOptions": lambda _: numhg.train("headline", "a", "b", SYMBOLIC),
    "must be a ReadOptions": lambda _: numhg.score("a.txt", "b.txt", read=SYMBOLIC),
    "job must be one such as": lambda _: numhg.run_file(SYMBOLIC, "a.csv", "b.csv"),
    "name must be text, not bytes": lambda _: numhg.score(b"a.txt", "b.txt"),
    "threshold must be a number": lambda _: numhg.VerifyOptions(threshold="0.5"),
    "threshold must be a number, not NoneType": lambda _: numhg.VerifyOptions(threshold=None),
    "beams must be a whole number": lambda _: numhg.GenerateOptions(beams=2.5),
    "epochs must be a number, not str": lambda _: numhg.TrainOptions(epochs="2"),
    "epochs must be above 0": lambda _: numhg.TrainOptions(epochs=0),
    "dropout must be from 0 to below 1": lambda _: numhg.TrainOptions(dropout=1),
    "int8 must be a bool": lambda _: numhg.BlankOptions(int8="no"),
    "date must be a date": lambda _: numhg.BlankOptions(date="2020-01-01"),
    "store must be a ModelStore": lambda _: numhg.HypothesisWriter(store="cache"),
    "seed must be from 0": lambda _: numhg.TrainOptions(seed=-1),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake(tiny_t5, message):
    with pytest.raises(numhg.InputError, match=message):
        MISTAKES[message](tiny_t5)
