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
