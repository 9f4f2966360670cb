"""Reading predictions beside their gold."""

import json

import pytest

import numhg


def jsonl(path, rows):
    path.write_text("".join((r if isinstance(r, str) else json.dumps(r)) + "\n" for r in rows))
    return path


def accuracy(predictions, gold, **columns):
    (scores,) = numhg.score(predictions, gold, read=numhg.ReadOptions(columns=columns))
    return scores.metrics["accuracy"].value


@pytest.mark.parametrize("gold", ["ans", "Answer"])
def test_a_prediction_column_is_scored_against_the_gold_one(tmp_path, gold):
    both = jsonl(tmp_path / "both.jsonl", [{gold: "1", "prediction": p} for p in "12"])
    assert accuracy(both, both, ans="prediction") == 50


def test_a_named_column_is_the_golds_only_where_it_must_be(tmp_path):
    gold = jsonl(tmp_path / "gold.jsonl", [{"ans": "1", "other": "2"}])
    (tmp_path / "p.txt").write_text("2\n")
    assert accuracy(tmp_path / "p.txt", gold, ans="other") == 100
    assert accuracy(jsonl(tmp_path / "p.jsonl", [{"other": "2"}]), gold, ans="other") == 0
    both = jsonl(tmp_path / "both.jsonl", [{"truth": "1", "other": "2"}])
    with pytest.raises(numhg.InputError, match="scored against itself"):
        accuracy(both, both, ans="other")


@pytest.mark.parametrize("job", [numhg.score, numhg.audit])
@pytest.mark.parametrize("bad", ['{"ans": "2', {"ans": {"value": 2}}])
def test_an_unreadable_prediction_is_refused_by_row(tmp_path, job, bad):
    gold = jsonl(tmp_path / "gold.jsonl", [{"news": "1 or 2.", "ans": n} for n in "12"])
    with pytest.raises(numhg.InputError, match=r"p\.jsonl, row 2: "):
        job(jsonl(tmp_path / "p.jsonl", [{"ans": "1"}, bad]), gold)


@pytest.mark.parametrize(("lines", "expected"), [("1\n2\n\n \n", 100), ("1\n\n\n\n", 50)])
def test_blank_lines_after_the_last_prediction(tmp_path, lines, expected):
    (tmp_path / "p.txt").write_text(lines)
    gold = jsonl(tmp_path / "gold.jsonl", [{"ans": n} for n in "12"])
    assert accuracy(tmp_path / "p.txt", gold) == expected


def test_rouge_warns_of_text_that_it_cannot_read(tmp_path, caplog):
    (tmp_path / "p.txt").write_text("Fire kills 3\nПожар убил 3\n", encoding="utf-8")
    (tmp_path / "g.txt").write_text("Fire kills 3\nFire kills 3\n")
    numhg.score(tmp_path / "p.txt", tmp_path / "g.txt", metrics=["rouge"])
    assert "in 1 of the rows of p, the first being row 2" in caplog.text
