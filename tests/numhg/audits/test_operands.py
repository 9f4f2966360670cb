"""What the audit takes for evidence, and what it finds in the article."""

import json
import re

import pytest

import numhg


def audited(folder, row, prediction):
    (folder / "gold.json").write_text(json.dumps([row]))
    (folder / "ours.txt").write_text(prediction)
    task = "generate" if "headline" in row else "blank"
    return numhg.audit(folder / "ours.txt", folder / "gold.json", task=task)


@pytest.mark.parametrize(
    ("news", "masked", "formula", "answer", "marked"),
    [
        ("At 11:30am, cows fled. Eleven died.", "____ Cows Fled", "Copy(11)", "11", ["Eleven"]),
        ("It shuts at 11:30am.", "It Shuts at ____:30am", "Copy(11)", "11", ["11:30am"]),
        ("Ann and 4 aides left. Gate 1 shut.", "____ Leave", "Add(4,1)", "5", ["4"]),
        ("It killed 4 men and 1 boy.", "____ Die", "Add(4,1)", "5", ["4", "1"]),
        ("It took 3 years. 12 men came.", "____ Months", "Multiply(3,12)", "36", ["3"]),
        ("The richest 1% own it.", "____% Own Nothing", "Subtract(100,1)", "99", ["1%"]),
        ("It has 22 cats and 40 hens.", "____ Pets", "Add(22,Copy(40", "62", ["22", "40"]),
    ],
)
def test_the_gold_evidence(tmp_path, news, masked, formula, answer, marked):
    row = {"news": news, "masked": masked, "calculation": formula, "ans": answer}
    page = audited(tmp_path, row, answer).as_html().partition("<details")[2]
    assert re.findall(r'<mark class="gold">(.*?)</mark>', page) == marked
    assert "Not found" not in page
    assert ("is malformed" in page) == (formula.count("(") != formula.count(")"))


@pytest.mark.parametrize(
    ("headline", "cause"),
    [
        ("Man Jailed for '82 Theft", "wrong number chosen"),
        ("Man Jailed Over .22 Rifle", "wrong number chosen"),
        ("Man Jailed for 83 Thefts", "not in the article"),
    ],
)
def test_a_numeral_is_what_a_person_reads(tmp_path, headline, cause):
    news = "A man who stole a .22 rifle in 1982 was jailed for 7 years."
    row = {"news": news, "headline": "Man Gets 7 Years", "calculation": "Copy(7)", "ans": "7"}
    report = audited(tmp_path, row, headline)
    assert report.systems[0].causes == {cause: 1}
    assert "Gold numeral: 7" in report.as_html()


@pytest.mark.parametrize(
    ("headline", "marked"),
    [("Man Fined 2K", "$2,000"), ("Man Held at 2:15", "2:15am"), ("Man's 1st Arrest", "first")],
)
def test_a_figure_that_the_article_spells_otherwise_is_found(tmp_path, headline, marked):
    news = "A man was held at 2:15am for the first time. He was fined $2,000, and got 7 years."
    report = audited(tmp_path, {"news": news, "headline": "Man Gets 7 Years"}, headline)
    page = report.as_html().partition("<details")[2]
    assert "".join(re.findall(r'<mark class="chosen">(.*?)</mark>', page)) == marked
    assert "Not found" not in page and report.systems[0].causes == {"wrong number chosen": 1}


def test_each_numeral_of_a_headline_is_judged(tmp_path):
    row = {"news": "In all, 12 men stole $1.64 million.", "headline": "Gang Steals $1.6M"}
    assert audited(tmp_path, row, "12 Men Steal $1.64M").systems[0].causes == {"rounding": 1}


@pytest.mark.parametrize(
    ("one", "other", "disagree"),
    [
        ("3 Dead, 5 Hurt", "5 Hurt, 3 Dead", False),
        ("3M Flee", "3 Million Flee", False),
        ("3M Flee", "They Flee 3 Times", True),
    ],
)
def test_systems_disagree_by_their_figures(tmp_path, one, other, disagree):
    (tmp_path / "gold.json").write_text(json.dumps([{"news": "3 fled.", "headline": "3 Flee"}]))
    files = [tmp_path / "one.txt", tmp_path / "other.txt"]
    for file, headline in zip(files, (one, other), strict=True):
        file.write_text(headline)
    assert (" data-disagree" in numhg.audit(files, tmp_path / "gold.json").as_html()) == disagree
