"""Each kind of numeral claim, on true and false cases."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

import numhg


def read_cases():
    cases = defaultdict(list)
    for line in Path(__file__).with_name("kinds.txt").read_text(encoding="utf-8").splitlines()[3:]:
        if line.startswith("# "):
            kind = line[2:]
        elif not line.startswith(("+ ", "- ")):
            article = line.replace("\\n", "\n")
        else:
            headline, _, reason = line[2:].partition(" | ")
            cases[kind].append((article, headline, line[0] == "-", reason))
    return cases


CASES = read_cases()


@pytest.fixture(scope="module")
def verifier():
    return numhg.Verifier(numhg.VerifyOptions(method="symbolic"))


@pytest.mark.parametrize("kind", CASES)
def test_a_kind(verifier, kind):
    assert {is_wrong for _, _, is_wrong, _ in CASES[kind]} == {True, False}
    missed = []
    for article, headline, is_wrong, reason in CASES[kind]:
        result = verifier.verify(article, headline)
        reasons = " ".join(check.reason or "" for check in result.numerals)
        if result.flagged != is_wrong or reason not in reasons:
            missed.append((headline, result.verdict, reasons))
    assert not missed


def test_every_formula_has_a_value_and_every_correction_verifies(verifier):
    corrections = 0
    for article, headline, _, _ in (case for cases in CASES.values() for case in cases):
        checks = verifier.verify(article, headline).numerals
        for check in checks:
            assert headline[check.start : check.end] == check.text
            assert all(article[span.start : span.end] == span.text for span in check.evidence)
            assert not check.formula or numhg.calculate(check.formula)
            if check.corrected_headline and len(checks) == 1:
                corrections += 1
                assert verifier.verify(article, check.corrected_headline).verdict == "supported"
    assert corrections >= 40


@pytest.mark.parametrize("expected", ["supported", "flagged"])
def test_the_shared_kinds(verifier, shared, expected):
    rows = map(json.loads, (shared / "verify/kinds.jsonl").read_bytes().splitlines())
    results = [verifier.verify(r["news"], r["headline"]) for r in rows if r["expect"] == expected]
    verdicts = ["flagged" if result.flagged else result.verdict for result in results]
    assert verdicts.count(expected) >= 0.95 * len(verdicts)
