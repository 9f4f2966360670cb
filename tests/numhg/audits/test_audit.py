import csv
import json
import shutil

import pytest

import numhg
from numhg.audits.causes import Case, parsed
from numhg.metrics.inputs import GoldRow

ARTICLE = (
    "(May 1, 2014  9:00 AM) A fire in 1974 killed 22 cows and four pigs, and cost $81,500. "
    "The farm has 1,500 acres and 40 hens. Shares fell 115.57 points."
)


@pytest.mark.parametrize(
    ("gold", "formula", "numbers", "written", "cause"),
    [
        ("22", "Copy(22)", ["40"], "", "wrong number chosen"),
        ("4", "Trans(four)", ["40"], "Copy(40)", "wrong number chosen"),
        ("26", "Add(22,Trans(four))", ["22"], "", "wrong operation"),
        ("26", "Add(22,Trans(four))", ["18"], "Subtract(22,Trans(four))", "wrong operation"),
        ("22", "Copy(22)", ["26"], "Add(22,Trans(four))", "wrong operation"),
        ("116", "Round(115.57,0)", ["115"], "", "rounding"),
        ("81.5", "Paraphrase(81,500,K)", ["82"], "", "rounding"),
        ("81.5", "Paraphrase(81,500,K)", ["81,500"], "", "scale"),
        ("22", "Copy(22)", ["2.2"], "", "scale"),
        ("26", "Add(22,Trans(four))", ["28"], "Add(Trans(four),22)", "arithmetic slip"),
        ("40", "Subtract(2014,1974)", ["39"], "", "arithmetic slip"),
        ("1,500", "Copy(1,500)", ["1500"], "", "spelling only"),
        ("22", "Copy(22)", ["93"], "", "not in the article"),
        ("40", "Subtract(2014,1974)", ["44"], "Subtract(2018,1974)", "not in the article"),
        ("22", "Copy(22)", [], "", "numeral missing"),
        ("22", "Copy(22)", ["4", "22"], "", "extra numeral"),
        ("47", "Trans(four)", ["4"], "", "gold formula and gold answer disagree"),
    ],
)
def test_cause(gold, formula, numbers, written, cause):
    case = Case(GoldRow(gold, gold, formula, None, ARTICLE))
    assert case.cause(numbers, parsed(written, ARTICLE)) == cause


def test_the_report_in_each_format(cli, samples, tmp_path):
    gold = samples / "blanks.json"
    both = ("audit", samples / "careless-answers.txt", gold, "--gold", gold)
    careless, perfect = json.loads(cli(*both, "--json", "--csv", tmp_path / "a.csv").stdout)[
        "systems"
    ]
    assert sum(careless["causes"].values()) == 8
    assert {k: (e["rows"], e["value"]) for k, e in careless["by_depth"].items()} == {
        "1": (9, pytest.approx(400 / 9)),
        "2": (2, 0),
        "3": (1, 0),
    }
    assert careless["by_operation"]["Copy"]["low"] == pytest.approx(34.2, abs=0.1)
    assert (careless["formulas"], perfect["confusion"]["Trans"]) == ({}, {"Trans": 3})
    with (tmp_path / "a.csv").open(newline="") as file:
        assert [row["cause"] for row in csv.DictReader(file)][:2] == ["arithmetic slip", ""]
    assert "value accuracy given a right formula" in cli(*both).stdout


def test_headlines(samples, tmp_path):
    gold = samples / "headlines.json"
    texts = [row["headline"] for row in json.loads(gold.read_bytes())]
    texts[:3] = ["Seascape Found", "2 Lanes Shut for $9.7M Repair", "Bus Crash Kills 11"]
    (tmp_path / "p.txt").write_text("\n".join(texts))
    report = numhg.audit(tmp_path / "p.txt", gold, operations=samples / "blanks.json")
    assert list(report.systems[0].causes) == [
        "numeral missing",
        "extra numeral",
        "wrong number chosen",
    ]
    assert "ROUGE-L" in report.as_html()


def test_hinokis_published_breakdown(shared):
    peer, gold = shared / "peers/hinoki", shared / "numhg/Dev_Numerical_Reasoning.json"
    (system,) = numhg.audit(
        peer / "dev-answers.txt", gold, formulas=[peer / "dev-formulas.txt"]
    ).systems
    assert sum(system.causes.values()) == 2572 - 2320
    assert system.by_group["copied"].value == pytest.approx(95.0, abs=0.05)
    arithmetic = system.by_group["arithmetic"]
    assert (arithmetic.rows, round(arithmetic.value * arithmetic.rows / 100)) == (116, 29)


def test_the_page_in_a_browser(samples, tmp_path):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    rows = json.loads((samples / "blanks.json").read_bytes())
    rows[2]["news"] += " <script>document.title = 'ran'</script><img src=picture.png>"
    gold = tmp_path / "gold.json"
    gold.write_text(json.dumps(rows))
    html = numhg.audit([samples / "careless-answers.txt", gold], gold).as_html()
    (tmp_path / "audit.html").write_text(html, encoding="utf-8")

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        requests, errors = [], []
        page.on("request", requests.append)
        page.on("pageerror", errors.append)
        page.goto((tmp_path / "audit.html").as_uri())
        shown = page.locator("details:visible")
        assert (shown.count(), page.title(), len(requests), errors) == (8, "numhg audit", 1, [])
        page.select_option("[name=cause]", "rounding")
        assert shown.count() == 2
        page.select_option("[name=cause]", "error")
        page.select_option("[name=operation]", "Trans")
        assert shown.locator("mark.gold").all_inner_texts() == ["Three"]
        assert shown.locator("mark.chosen").all_inner_texts() == ["eleven"]
        assert "<script>" in shown.inner_text()
