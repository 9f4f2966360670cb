"""`score` and `audit` on lists, which must give what the same rows in files do."""

import json

import numpy as np
import pytest

import numhg

GOLD = ["Fire Kills 14 Cows", "Town Gets $2M", "3 Hurt"]
OWN = ["Fire Kills 14 Cows in 2 Barns", "Town Gets\n$2M", ""]


def means(scores):
    return {name: round(estimate.value) for name, estimate in scores.metrics.items()}


def test_headlines_in_lists():
    (scores,) = numhg.score(OWN, GOLD, metrics=["numerals"])
    assert means(scores) == {"numeral_accuracy.overall": 33, "holds_gold_numeral": 67}


def test_lists_give_what_files_do(samples):
    gold, answers = samples / "blanks.json", samples / "careless-answers.txt"
    rows, lines = json.loads(gold.read_bytes()), answers.read_text().splitlines()
    (expected,) = numhg.score(answers, gold, names=["a"])
    for predictions in (
        lines,
        iter(lines),
        np.array(lines),
        [{"ans": line} for line in lines],
        answers,
    ):
        assert numhg.score(predictions, rows, names=["a"]) == [expected]
    assert numhg.score(lines, gold, names=["a"]) == [expected]
    formulas = [row["calculation"] for row in rows]
    audited = numhg.audit({"a": lines}, rows, formulas=[formulas])
    assert [row["predicted formula"] for row in audited.rows()] == formulas
    assert [row["cause"] for row in numhg.audit(lines, rows).rows()] == [
        row["cause"] for row in numhg.audit(answers, gold).rows()
    ]


def test_several_systems_in_order_or_by_name(tmp_path):
    (tmp_path / "theirs.txt").write_text("\n".join(GOLD))
    first, second = numhg.score([OWN, tmp_path / "theirs.txt"], GOLD, metrics=["numerals"])
    assert (first.name, second.name) == ("system 1", "theirs")
    named = numhg.score({"v1.2": OWN, "gold": GOLD}, GOLD, metrics=["numerals"])
    assert [scores.name for scores in named] == ["v1.2", "gold"]
    assert named[1].differences == second.differences


def test_answers_may_be_numbers():
    (scores,) = numhg.score([14, 2.0, 1.5, None], ["14", 2, "1.5", 7], task="blank")
    assert means(scores)["accuracy"] == 75


def test_a_misspelt_file_is_missed_and_not_scored_as_a_headline(tmp_path):
    (there := tmp_path / "a.txt").write_text("x\ny\n")
    for names in (["no.txt", "nor.json"], [str(there), "b"]):
        with pytest.raises(numhg.InputError, match="there is no file"):
            numhg.score(names, GOLD[:2])
    headlines = ["Sites Drop robots.txt", "A headline / with " + "many words " * 40]
    assert means(numhg.score(headlines, headlines, metrics=["rouge"])[0])["rouge1"] == 100


def test_a_prediction_column_beside_the_gold_one():
    rows = [{"ans": "1", "prediction": digit} for digit in "12"]
    (scores,) = numhg.score(rows, rows, read=numhg.ReadOptions(columns={"ans": "prediction"}))
    assert means(scores)["accuracy"] == 50


@pytest.mark.parametrize(
    ("predictions", "gold", "message"),
    [
        (OWN[:2], GOLD, "predictions has 2 rows, but the gold has 3"),
        ([*OWN, ""], GOLD, "has 4 rows"),
        (set(OWN), GOLD, "must be a file's name or a list"),
        ([object()] * 3, GOLD, "row 1 of predictions must be text"),
        (OWN, [{"headline": "A"}, "B", "C"], "row 2 is no dictionary"),
        (OWN, [], "has no rows"),
    ],
)
def test_bad_lists_are_named(predictions, gold, message):
    with pytest.raises(numhg.InputError, match=message):
        numhg.score(predictions, gold, metrics=["numerals"])
