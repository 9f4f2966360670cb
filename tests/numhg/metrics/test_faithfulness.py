"""Scores and audits with no gold, from what `verify` says of each headline."""

import json

import pytest

import numhg
from numhg.metrics.statistics import difference, difference_of_ratios, ratio

ARTICLE = "A barn fire killed 14 cows and nine pigs on Monday. It did $200,000 in damage."
ARTICLES = [ARTICLE] * 4
TRUE = ["Fire Kills 14 Cows", "Fire Kills 9 Pigs", "Fire Does $200K Damage", "Barn Burns"]
CARELESS = ["Fire Kills 14 Cows, 9 Pigs", "Fire Kills 77 Pigs", "Fire Does $200M Damage", ""]


def shares(scores):
    return {name: round(estimate.value) for name, estimate in scores.metrics.items()}


def test_headlines_and_numerals_are_counted_apart():
    true, careless = numhg.score({"true": TRUE, "careless": CARELESS}, articles=ARTICLES)
    assert shares(true) == {"faithfulness.headlines": 100, "faithfulness.numerals": 100}
    assert shares(careless) == {"faithfulness.headlines": 25, "faithfulness.numerals": 50}
    assert [gap.value for gap in careless.differences.values()] == [75, 50]
    assert [row["faithfulness.numerals"] for row in careless.rows()] == [100, 0, 0, None]


def test_a_headline_with_the_wrong_words_fails(reader):
    reader.disbelieves = ["spares"]
    (scores,) = numhg.score(["Fire Spares 14 Cows", "Fire Kills 14 Cows"], articles=ARTICLES[:2])
    assert shares(scores)["faithfulness.headlines"] == 50


def test_the_signature_names_the_reader_and_follows_the_articles():
    one, other = (
        numhg.score(["Fire"], articles=[text])[0].signature for text in (ARTICLE, "Fire.")
    )
    assert "faithfulness:DeBERTa-v3-large" in one and "threshold-0.5" in one
    assert one != other and "gold:" not in one


def test_gold_and_articles_go_together(cli, tmp_path):
    rows = [{"body": ARTICLE, "headline": headline} for headline in TRUE]
    (gold := tmp_path / "gold.json").write_text(json.dumps(rows))
    (ours := tmp_path / "ours.txt").write_text("\n".join(CARELESS) + "\n")
    done = cli("score", ours, "--gold", gold, "--articles", gold, "--metrics", "numerals", "--json")
    result = json.loads(done.stdout)
    assert result["faithfulness"] == {"headlines": 25, "numerals": 50}
    assert result["numeral_accuracy"] == {"overall": 25}


def test_a_rows_date_is_used():
    row = {"news": "The mill opened in 1987. It closed today."}
    rows = [row | {"date": day} for day in ("2019-05-01", "2009-05-01")]
    (scores,) = numhg.score(["Mill Closes After 32 Years"] * 2, articles=rows)
    assert scores.per_row["faithfulness.headlines"] == [1, 0]


def test_a_system_with_no_numerals_is_compared_on_headlines_alone(cli, tmp_path):
    for name, line in ("in", ARTICLE), ("a", "Barn Burns"), ("b", "14 Cows Die"):
        (tmp_path / f"{name}.txt").write_text(line + "\n")
    done = cli("score", tmp_path / "a.txt", tmp_path / "b.txt", "--articles", tmp_path / "in.txt")
    assert done.stdout.count("Faithful headlines") == 2
    assert done.stdout.count("Faithful numerals") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "--gold, or the articles with --articles"),
        ({"articles": ARTICLES[:3]}, "has 4 rows, but the articles has 3"),
        ({"articles": [*ARTICLES[:3], ""]}, "the articles, row 4"),
        ({"articles": ARTICLES, "task": "blank"}, "not the answers to blanks"),
        (
            {"articles": ARTICLES, "gold": [{"news": "Rain.", "headline": "x"}] * 4},
            "another article",
        ),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(numhg.InputError, match=message):
        numhg.score(TRUE, **arguments)


def test_a_headline_that_verify_refuses_is_named():
    with pytest.raises(numhg.InputError, match="row 2 of ours"):
        numhg.score({"ours": ["Fire", "1 cow, " * 50]}, articles=ARTICLES[:2])


def test_an_audit_counts_errors_by_operation():
    report = numhg.audit({"careless": CARELESS}, articles=ARTICLES)
    (system,) = report.as_dict()["faithfulness"]
    unsupported = {name: counts["unsupported"] for name, counts in system["errors"].items()}
    # A wrong figure counts under the operation of its correction, if it has one.
    assert unsupported["all"] == 2 and unsupported["Paraphrase"] == 1 and unsupported["Copy"] == 0
    rows = list(report.rows())
    assert [row["verdict"] for row in rows] == ["supported", "unsupported", "unsupported", "empty"]
    assert rows[2]["flagged numerals"] == "$200M (Paraphrase)"
    assert b"Supported numerals" in report.as_figure("svg")
    with pytest.raises(numhg.InputError, match="give --gold"):
        report.as_html()


def test_a_ratio_with_one_item_a_row_is_a_mean():
    one, other = [1] * 30 + [0] * 10, [1] * 20 + [0] * 15 + [1] * 5
    as_mean = difference(one, other)
    as_ratio = difference_of_ratios([(x, 1) for x in one], [(x, 1) for x in other])
    assert (as_ratio.value, as_ratio.low, as_ratio.high) == pytest.approx(
        (as_mean.value, as_mean.low, as_mean.high)
    )
    assert as_ratio.p_value == pytest.approx(as_mean.p_value, abs=0.03)


def test_a_ratio_weighs_a_row_by_its_items():
    assert ratio([(3, 3), (0, 1), (0, 0)]).value == 75
