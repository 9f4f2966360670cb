"""Each script that makes a published figure runs, on a few rows of the samples."""

import json
import runpy
import sys
from pathlib import Path

import pytest

from numhg.training.splits import split_of

SCRIPTS = Path(__file__).parent.parent / "scripts"


@pytest.fixture
def script(monkeypatch, capsys):
    """Run a script in this process, and return what it prints."""
    monkeypatch.syspath_prepend(SCRIPTS)

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(SCRIPTS / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_lines(path):
    return list(map(json.loads, path.read_bytes().splitlines()))


def test_blank_figures(script, labelled, tmp_path):
    answers = [row | {"confidence": 0.75} for row in json.loads(labelled.read_bytes())]
    (tmp_path / "answers.json").write_text(json.dumps(answers))
    printed = script("blank_figures.py", labelled, tmp_path / "answers.json")
    assert "Gold formulas that give the gold answer: 100.00% of 12 rows" in printed
    assert "Expected calibration error, 10 bins: 25.00 points" in printed


def test_minor_figures(script, tmp_path):
    story = {"news": "A quake killed 212 people on Monday. Rescuers had 40 dogs."}
    stories = write_lines(tmp_path / "stories.jsonl", [story])
    script("minor_figures.py", stories, "-o", tmp_path / "rows.jsonl")
    assert read_lines(tmp_path / "rows.jsonl") == [story | {"number": "40"}]


def test_tune_figures(script, tiny_t5, tmp_path):
    articles = (f"Tarn has {cats} cats. Velden has 65 cats." for cats in range(100, 200))
    blank = {"masked headline": "Town Has ____ Cats", "ans": "65", "headline": "Town Has 65 Cats"}
    rows = [blank | {"news": article} for article in articles]
    (tmp_path / "train.json").write_text(json.dumps(rows))
    count = sum(split_of(row["news"]) == "tune" for row in rows)
    assert f"Headline loss, {count} rows" in script(
        "tune_figures.py", tmp_path / "train.json", tiny_t5
    )


def test_slips_are_made_and_traded_off(script, labelled, tmp_path):
    slips = tmp_path / "slips.jsonl"
    script("make_slips.py", labelled, "-o", slips, "--splits", "fit", "stack", "tune")
    assert all(
        (row["headline"] == row["true"]) == (row["kind"] == "gold") for row in read_lines(slips)
    )
    printed = script("verify_tradeoff.py", slips)
    assert "gold passed (12)" in printed and "| 0.5 (default) |" in printed


def test_an_unrelated_story_is_another_with_the_same_numbers(script, tmp_path):
    stories = [
        {"news": "A fire killed 3 cows.", "headline": "Fire Kills 3"},
        {"news": "The band made 3 records.", "headline": "Band Splits After 9 Years"},
    ]
    (tmp_path / "stories.json").write_text(json.dumps(stories))
    script("unrelated_pairs.py", tmp_path / "stories.json", "-o", tmp_path / "pairs.jsonl")
    assert read_lines(tmp_path / "pairs.jsonl") == [stories[1] | {"headline": "Fire Kills 3"}]


def test_desk_cases_are_checked_and_counted(script, tmp_path):
    case = {"part": "arithmetic", "sources": "Riders fell from 44,300 to 31,000.", "right": "30%"}
    cases = [
        case | {"draft": "Riders fell 30%.", "kind": "true"},
        case | {"draft": "Riders fell 43%.", "kind": "wrong base"},
    ]
    cases = write_lines(tmp_path / "cases.jsonl", cases)
    script("verify_desk.py", cases, "-o", tmp_path / "desk.jsonl")
    printed = script("verify_figures.py", tmp_path, tmp_path)
    for measure in ("true headlines passed", "wrong headlines flagged"):
        assert f"| Desk arithmetic: {measure} | 100.0 " in printed


@pytest.fixture
def data(labelled, tmp_path):
    """A data folder in which the samples stand in for dev."""
    (tmp_path / "numhg").mkdir()
    for name in ("Dev_Numerical_Reasoning.json", "Dev_Headline_Generation.json"):
        (tmp_path / "numhg" / name).write_bytes(labelled.read_bytes())
    return tmp_path


def test_bench(script, data):
    assert script("bench.py", data, "verify", "--rows", 3).startswith("| verify |")


def test_bench_documents(script, data):
    (data / "sources").mkdir()
    story = {
        "draft": "Fire killed 41 cows.",
        "sources": {"a": "Fire killed 14 cows."},
        "wrong": ["41"],
    }
    write_lines(data / "sources/drafts.jsonl", [story])
    printed = script("bench_documents.py", data)
    assert "| A draft, 8 sources |" in printed and "| Reading a PDF of 200 pages |" in printed


@pytest.mark.slow
@pytest.mark.models
def test_bench_service(script, data):
    printed = script("bench_service.py", data, "latency")
    assert [line.split(":")[0] for line in printed.splitlines()] == ["verify", "blank", "generate"]


@pytest.mark.slow
@pytest.mark.models
def test_bench_interfaces(script, data):
    story = {"news": "A barn fire killed 14 cows.", "headline": "Fire Kills 14 Cows"}
    filing = {
        "kind": "true",
        "sources": {"table.csv": "Route,2023,2024\nHarbour,80,92\n"},
        "draft": "Harbour rose 15%.",
    }
    for name, row in {"news/modern-dev.jsonl": story, "sources/filings.jsonl": filing}.items():
        (data / name).parent.mkdir()
        write_lines(data / name, [row])
    printed = script("bench_interfaces.py", data, "verify", "--rows", 3)
    timed = [line.split(" | ")[1] for line in printed.splitlines()[2:]]
    assert timed == ["A short story", "A long story", "A PDF", "A table", "3 rows"]
