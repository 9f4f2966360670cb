import json

import pytest

import numhg
from numhg.metrics.gold import read_gold
from numhg.metrics.numerals import official_numerals
from numhg.metrics.statistics import difference, estimate

CHEAP = ("numerals", "rouge")


def lines(path, *texts):
    path.write_text("".join(f"{text}\n" for text in texts))
    return path


def values(scores):
    return {name: metric.value for name, metric in scores.metrics.items()}


@pytest.mark.parametrize(
    ("headline", "numerals"),
    [
        ("$1,500K Fine", ["1,500"]),
        ("9/11 Fund Gets $2.5M", ["9/11", "2.5"]),
        ("COVID-19 Kills Three", ["19"]),
        ("1,234.5 Acres", ["1,234", "5"]),
    ],
)
def test_the_official_reading_of_numerals(headline, numerals):
    assert official_numerals(headline) == numerals


def test_blank_accuracy_is_by_spelling_with_value_match_beside_it(tmp_path):
    gold = lines(tmp_path / "gold.txt", "1,500", "2.50", "3", "4")
    (scores,) = numhg.score(lines(tmp_path / "p.txt", "1500", "2.5", "3", ""), gold, task="blank")
    assert values(scores) == {"accuracy": 25, "value_accuracy": 75}


def test_an_empty_prediction_scores_zero_and_keeps_its_line(tmp_path):
    gold = lines(tmp_path / "gold.txt", "Fire Kills 14 Cows", "3 Dogs Saved")
    (scores,) = numhg.score(lines(tmp_path / "p.txt", "", '"3 dog saves"'), gold, metrics=CHEAP)
    assert {tuple(column) for column in scores.per_row.values()} == {(0, 1)}
    assert "numerals:first-in-headline,no-types" in scores.signature


def test_gold_numerals_come_from_the_file_or_from_the_blank_task(samples, labelled):
    scores = numhg.score(labelled, labelled, task="generate", metrics=["numerals"])[0]
    headlines, blanks = samples / "headlines.json", samples / "blanks.json"
    joined = numhg.score(headlines, headlines, operations=blanks, metrics=["numerals"])[0]
    assert scores.metrics == joined.metrics
    assert [metric.rows for metric in scores.metrics.values()] == [12, 2, 10, 12]


def test_what_is_refused(samples, labelled, tmp_path):
    gold = samples / "blanks.json"
    with pytest.raises(numhg.InputError, match=r"has 2 rows, but .* has 12"):
        numhg.score(lines(tmp_path / "p.txt", 1, 2), gold)
    with pytest.raises(numhg.InputError, match="--task"):
        numhg.score(labelled, labelled)
    with pytest.raises(numhg.InputError, match="not 'bleu'"):
        numhg.score(gold, gold, metrics=["bleu"])
    (tmp_path / "p.json").write_text(json.dumps(json.loads(gold.read_bytes())[::-1]))
    with pytest.raises(numhg.InputError, match="same order"):
        numhg.score(tmp_path / "p.json", gold)


def test_intervals_and_the_paired_test_match_their_theory():
    half = estimate([0, 1] * 200)
    assert (half.low, half.high) == pytest.approx((50 - 4.9, 50 + 4.9), abs=0.5)
    five_wins = difference([1] * 5 + [0, 1] * 50, [0] * 5 + [0, 1] * 50)
    assert five_wins.p_value == pytest.approx(2 / 2**5, abs=0.015)
    assert difference([0, 1], [0, 1]).p_value == 1


def test_output_formats(cli, samples, tmp_path):
    gold = samples / "blanks.json"
    careless = tmp_path / "care_less.txt"
    careless.write_text((samples / "careless-answers.txt").read_text())
    both = ("score", gold, careless, "--gold", gold)
    second = json.loads(cli(*both, "--json", "--per-row", tmp_path / "rows.jsonl").stdout)[
        "systems"
    ][1]
    assert second["accuracy"] == pytest.approx(100 * 4 / 12, abs=1e-3)
    assert second["first_less_this"]["accuracy"]["difference"] == pytest.approx(
        100 * 8 / 12, abs=1e-3
    )
    assert len((tmp_path / "rows.jsonl").read_text().splitlines()) == 24
    assert r"care\_less | 33.33 (8.3 to 58.3) |" in cli(*both, "--markdown").stdout
    assert "+66.67" in cli(*both).stdout


def test_hinokis_blank_accuracy(shared):
    gold = shared / "numhg/Dev_Numerical_Reasoning.json"
    (scores,) = numhg.score(shared / "peers/hinoki/dev-answers.txt", gold)
    assert scores.metrics["accuracy"].value == pytest.approx(90.20, abs=0.005)


@pytest.mark.parametrize(
    ("system", "numerals", "rouge"),
    [
        ("zearing", (56.07, 60.02, 47.45), (44.1, 20.3, 39.9)),
        ("pleban", (54.00, 57.31, 46.77), (43.7, 20.1, 39.5)),
    ],
)
def test_hinokis_headlines_through_the_official_flags(cli, shared, system, numerals, rouge):
    done = cli(
        *("score", "--json", "--metrics", "numerals,rouge"),
        *("--pre_path", shared / f"peers/hinoki/dev-headlines-{system}.txt"),
        *("--tgt_path", shared / "official/target.txt"),
        *("--num_gt_path", shared / "official/number_gt.txt"),
        *("--num_type_path", shared / "official/number_type.txt"),
    )
    scores = json.loads(done.stdout)
    assert tuple(scores["numeral_accuracy"].values()) == pytest.approx(numerals, abs=0.005)
    assert (scores["rouge1"], scores["rouge2"], scores["rougeL"]) == pytest.approx(rouge, abs=0.1)


def test_joined_operations_equal_the_official_files(shared):
    dev = shared / "numhg"
    gold = read_gold(
        dev / "Dev_Headline_Generation.json", None, dev / "Dev_Numerical_Reasoning.json"
    )
    assert [row.numeral for row in gold.rows] == (
        shared / "official/number_gt.txt"
    ).read_text().split()
    types = (shared / "official/number_type.txt").read_text().split()
    assert [row.is_copy for row in gold.rows] == [kind == "0" for kind in types]


@pytest.mark.models
def test_bertscore_tokenises_with_no_leading_space(monkeypatch):
    from bert_score.utils import sent_encode

    from numhg.metrics.bertscore import open_scorer

    monkeypatch.setattr("numhg.metrics.bertscore.MODEL", "FacebookAI/roberta-base")  # Same tokens.
    monkeypatch.setattr("numhg.metrics.bertscore.LAYER", 10)
    tokenizer = open_scorer("cpu")._tokenizer
    tokens = tokenizer.convert_ids_to_tokens(sent_encode(tokenizer, " Fire Kills"))
    assert tokens[:2] == ["<s>", "Fire"]


@pytest.mark.models
def test_bertscore_is_the_librarys_own_rescaled_score():
    import bert_score

    from numhg.metrics.bertscore import LAYER, MODEL, bertscore

    written, gold = ["Blaze Kills 14 Cows", "Dog Saved"], ["14 Cattle Die in Fire", "3 Cats Lost"]
    raw = bert_score.score(written, gold, model_type=MODEL, num_layers=LAYER, device="cpu")[2]
    baseline = 0.83122575  # Its table's F1 for that layer.
    rescaled = ((raw - baseline) / (1 - baseline)).tolist()
    assert bertscore([written], gold, "cpu")[0]["bertscore.f1"] == pytest.approx(rescaled, abs=1e-3)


@pytest.mark.models
def test_bertscore_takes_a_tokenizer_with_no_limit(monkeypatch):
    from bert_score import scorer

    from numhg.metrics.bertscore import bertscore

    def unlimited(*names, get=scorer.get_tokenizer):
        tokenizer = get(*names)
        tokenizer.model_max_length = int(1e30)
        return tokenizer

    monkeypatch.setattr(scorer, "get_tokenizer", unlimited)
    (scores,) = bertscore([["cat " * 600]], ["cat " * 700], "cpu")
    assert scores["bertscore.f1"] == pytest.approx([1], abs=1e-3)


@pytest.mark.models
def test_the_neural_metrics_give_an_empty_prediction_zero_and_a_perfect_one_100(tmp_path):
    gold = lines(tmp_path / "gold.txt", "Fire Kills 14 Cows", "3 Dogs Saved")
    predictions = lines(tmp_path / "p.txt", " ", "3 Dogs Saved")
    (scores,) = numhg.score(predictions, gold, metrics=["bertscore", "moverscore"])
    assert list(scores.per_row.values()) == [pytest.approx([0, 1], abs=1e-3)] * 4


@pytest.mark.models
@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        pytest.param("bertscore", [47.84, 45.24, 46.55], marks=pytest.mark.slow),
        ("moverscore", [59.13]),
    ],
)
def test_hinokis_neural_scores(shared, metric, expected):
    predictions = shared / "peers/hinoki/dev-headlines-zearing.txt"
    (scores,) = numhg.score(predictions, shared / "official/target.txt", metrics=[metric])
    assert list(values(scores).values()) == pytest.approx(expected, abs=0.1)
