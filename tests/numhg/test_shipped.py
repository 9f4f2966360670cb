"""The shipped models, on the samples and on real rows.

A gate on dev stands a few rows under what those rows score, since processors round differently.
"""

import csv
import json
import re

import pytest

import numhg
from mhnhg.folders.manifest import MANIFEST
from numhg.metrics.numerals import official_numerals
from numhg.model_choice import shipped
from numhg.options import WEIGHTS

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def filler():
    return numhg.BlankFiller()


@pytest.fixture(scope="module")
def writer():
    return numhg.HeadlineWriter()


@pytest.fixture(scope="module")
def verifier():
    return numhg.Verifier()


def first_rows(shared, name, count, folder):
    (folder / name).write_text(
        json.dumps(json.loads((shared / "numhg" / name).read_bytes())[:count])
    )
    return folder / name


def test_the_weights_are_small_and_plain():
    files = [path for path in WEIGHTS.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= 80e6
    assert {path.suffix for path in files} == {".json", ".safetensors", ".gz"}


def test_each_adapter_names_its_base_model_for_peft():
    adapters = sorted(WEIGHTS.glob("*/adapter_config.json"))
    assert adapters
    for path in adapters:
        config, manifest = (json.loads(p.read_bytes()) for p in (path, path.with_name(MANIFEST)))
        assert config["base_model_name_or_path"] == manifest["base_model"]
        assert config["revision"] == manifest["base_revision"]


def test_blanks_on_dev(filler, shared, tmp_path):
    gold = first_rows(shared, "Dev_Numerical_Reasoning.json", 100, tmp_path)
    numhg.run_file(filler, gold, tmp_path / "out.json")
    assert numhg.score(tmp_path / "out.json", gold)[0].metrics["accuracy"].value >= 89
    for row in json.loads((tmp_path / "out.json").read_bytes()):
        assert numhg.calculate(row["calculation"]) == row["ans"]


@pytest.mark.parametrize(
    ("options", "passes"), [({"numerals": "one"}, True), ({"method": "plain"}, False)]
)
def test_headlines_on_dev_pass_a_gate_that_plain_beam_search_fails(
    shared, tmp_path, options, passes
):
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(**options))
    gold = first_rows(shared, "Dev_Headline_Generation.json", 32, tmp_path)
    numhg.run_file(writer, gold, tmp_path / "out.txt")
    (scores,) = numhg.score(tmp_path / "out.txt", gold, metrics=["rouge", "numerals"])
    rouge, numerals = (scores.metrics[m].value for m in ("rougeL", "numeral_accuracy.overall"))
    assert (rouge >= 32 and numerals >= 62) == passes, (rouge, numerals)


def test_the_default_method_is_mhnhg(writer, samples):
    result = writer.write((samples / "article.txt").read_text(encoding="utf-8"))
    kinds = {"greedy", "sampling", "beam", "stochastic-beam", "cool-sampling"}
    assert {node.search for node in result.nodes} == kinds
    assert sum(node.weight for node in result.nodes) == pytest.approx(1)
    assert "640K" in result.headline


@pytest.mark.parametrize("amount", ["$640K", "$460K", "$640M"])
def test_a_draft_shapes_the_headline_and_its_wrong_number_does_not_survive(writer, samples, amount):
    article = (samples / "article.txt").read_text(encoding="utf-8")
    written = writer.write(article, [f"Library Gets {amount} From Late Janitor"])
    assert written.headline.startswith("Library Gets $640K")


def test_a_draft_about_something_else_is_passed_over(writer, samples):
    article = (samples / "article.txt").read_text(encoding="utf-8")
    headline = writer.write(article, ["Bananas Are Yellow"]).headline
    assert "640K" in headline and "Bananas" not in headline


@pytest.mark.parametrize("size", ["base", "large"])
def test_mhnhg_stands_on_the_headline_models_adapter(size):
    voting, headline = (shipped(task, size) for task in ("mhnhg", "headline"))
    assert voting.adapter_path.samefile(headline.path)
    assert not list(voting.path.glob("adapter_*"))


def test_a_swap_between_like_counts_is_caught(verifier):
    article = (
        "A quake killed 212 people on Monday, and destroyed 3,000 homes. Rescuers pulled 9 "
        "children from a school. The army sent 400 soldiers."
    )
    verify = verifier.verify
    verdicts = [verify(article, f"Army Sends {n} Soldiers to Quake Zone") for n in (400, 212)]
    assert [result.flagged for result in verdicts] == [False, True]


@pytest.mark.parametrize("source", ["article.txt", "ferries.csv"])
@pytest.mark.parametrize("headline", ["Online shopping boomed", "Senate Passes Farm Bill"])
def test_a_headline_about_something_else_is_flagged(verifier, samples, source, headline):
    assert verifier.verify((samples / source).read_text(encoding="utf-8"), headline).flagged


@pytest.mark.parametrize(
    ("article", "true", "false"),
    [
        (
            "Police said 71 people were arrested when a march in Tarnside turned violent.",
            "71 Arrested at Tarnside March",
            "71 Killed at Tarnside March",
        ),
        (
            "Velden Foods has agreed to buy Osei Dairies for $40 million, it said on Monday.",
            "Velden to Buy Osei for $40M",
            "Osei to Buy Velden for $40M",
        ),
        (
            "The ministry denied reports that 40 miners had died in the flood.",
            "Ministry Denies 40 Miners Died",
            "40 Miners Die in Flood",
        ),
        (
            "A former nurse is seeking $5 million from Tarnside Hospital in a lawsuit.",
            "Ex-Nurse Sues Hospital for $5M",
            "Ex-Nurse Wins $5M From Hospital",
        ),
        (
            "The last train will leave Tarnside at 23:00 from Monday.",
            "Last Train to Leave at 11pm",
            "First Train to Leave at 11pm",
        ),
    ],
)
def test_the_reader_knows_what_a_number_is_said_of(verifier, article, true, false):
    assert [verifier.verify(article, h).verdict for h in (true, false)] == ["supported", "doubtful"]


@pytest.mark.parametrize(
    ("article", "headline", "doubted"),
    [
        ("Rioters looted 85 shops in Tarnside on Monday.", "85 Shops Burned", ["Burned"]),
        (
            "The state will pay $120 to each of 800,000 homes.",
            "State to Pay $120 to 800,000 Homes",
            [],
        ),
        (
            "The council will save £3m a year for five years.",
            "Council to Save £15m Over 5 Years",
            [],
        ),
    ],
)
def test_the_reader_marks_the_words_in_doubt(verifier, article, headline, doubted):
    result = verifier.verify(article, headline)
    assert ([words.text for words in result.doubted_words], result.flagged) == (
        doubted,
        bool(doubted),
    )
    assert {check.verdict for check in result.numerals} == {"supported"}


@pytest.mark.parametrize(
    ("amount", "never"),
    [("30 billion won", r"\$30"), ("Rs 450 crore", r"450(?! crore)"), ("$25MM", r"\$25(?! ?m)")],
)
def test_no_headline_loses_a_currency_or_a_scale(writer, amount, never):
    article = f"The shipbuilder Hanbit will spend {amount} on a new dock, it said on Monday."
    assert not re.search(never, writer.write(article).headline, re.IGNORECASE)


@pytest.mark.slow
def test_the_large_models(samples):
    article = (samples / "article.txt").read_text(encoding="utf-8")
    filler = numhg.BlankFiller(numhg.BlankOptions(size="large"))
    assert (
        filler.fill(article, "Janitor Who Worked ____ Years Leaves Gift").answers[0].value == "31"
    )
    assert (
        "640K" in numhg.HeadlineWriter(numhg.GenerateOptions(size="large")).write(article).headline
    )


def test_gold_is_never_read_and_is_replaced_under_its_alias(filler, tmp_path):
    header = "text,summary,cloze,cloze_gt,cloze_annotation"
    (tmp_path / "in.csv").write_text(
        f"{header}\nFire killed six cows.,9 Die,____ Cows Die,9,Copy(9)\n"
    )
    numhg.run_file(filler, tmp_path / "in.csv", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="") as file:
        assert list(csv.reader(file)) == [
            header.split(","),
            ["Fire killed six cows.", "9 Die", "____ Cows Die", "6", "Trans(six)"],
        ]


@pytest.mark.parametrize("blank", ["___", "[MASK]", "<mask>"])
def test_several_blanks(filler, blank):
    article = "Three people were killed and eleven injured when a bus with 42 seats overturned."
    filled = filler.fill(article, f"{blank} Hurt, {blank} Dead in Bus Crash")
    assert filled.headline == "11 Hurt, 3 Dead in Bus Crash"
    twice = "Eleven people were killed and eleven injured when a bus with 42 seats overturned."
    assert filler.fill(twice, f"{blank} Dead, {blank} Hurt").headline == "11 Dead, 11 Hurt"


@pytest.mark.parametrize(
    "headline",
    [
        "3 Dead in Bus Crash",
        "11 Hurt in Bus Crash",
        "Crash Injures 11",
        "2 Missing After Bus Crash",
        "14 Casualties in Bus Crash",
        "Bus Crash Kills or Injures 14",
    ],
)
def test_a_blank_counts_those_that_its_headline_names(filler, headline):
    article = (
        "Three people were killed and eleven injured when a bus with 42 seats crashed into a "
        "river. Two others are missing."
    )
    assert filler.fill(article, re.sub(r"\d+", "____", headline)).headline == headline


@pytest.mark.parametrize("article", ["Nothing happened.", "The mayor opened a library on Monday."])
def test_an_article_that_supports_no_answer_says_so(filler, article):
    filled = filler.fill(article, "Bridge Repair Costs $____M")
    assert filled.answers[0].confidence < 0.5
    assert "support" in filled.warnings[0]


def test_accents_survive_and_no_numeral_is_forced(writer):
    result = writer.write("Chef Tomás Ibáñez is closing his restaurant, Ibáñez told his staff.")
    assert "Ibáñez" in result.headline
    assert not result.numerals


def test_a_submission(cli, samples, tmp_path):
    rows = json.loads((samples / "blanks.json").read_bytes())[:3]
    rows[1]["news"] = ""
    for name, fields in (("b.json", ["news", "masked headline"]), ("g.json", ["news"])):
        (tmp_path / name).write_text(json.dumps([{f: row[f] for f in fields} for row in rows]))
    folder = tmp_path / "out"
    inputs = ("--blank", tmp_path / "b.json", "--generate", tmp_path / "g.json")
    one_job_each = ("--model", "shipped:mhnhg-base", "--model", "shipped:formula-base")
    done = cli("submit", *inputs, *one_job_each, "--size", "base", "-o", folder)
    assert done.returncode == 2 and "row 2: 'news' is empty" in done.stderr
    assert (folder / "blank.txt").read_text() == "32\n\n3\n"
    assert [list(row) for row in json.loads((folder / "blank.json").read_bytes())] == [
        list(rows[0])
    ] * 3
    headlines = (folder / "generate.txt").read_text().splitlines()
    assert [len(official_numerals(headline)) for headline in headlines] == [1, 0, 1]


@pytest.mark.parametrize("method", ["two-step", "two-step-neural"])
def test_two_steps_on_dev(shared, tmp_path, method):
    gold = first_rows(shared, "Dev_Numerical_Reasoning.json", 24, tmp_path)
    numhg.run_file(numhg.BlankFiller(numhg.BlankOptions(method=method)), gold, tmp_path / "out.txt")
    assert numhg.score(tmp_path / "out.txt", gold)[0].metrics["accuracy"].value >= 75


def test_the_papers_network_weighs_four_hypotheses(samples):
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(method="fusion"))
    written = writer.write((samples / "article.txt").read_text(encoding="utf-8"))
    assert {"Janitor", "Library"} <= set(written.headline.split())
    assert [n.search for n in written.nodes] == ["greedy", "sampling", "beam", "stochastic-beam"]
    assert sum(node.weight for node in written.nodes) == pytest.approx(1)
