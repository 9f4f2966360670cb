import json
from contextlib import nullcontext

import pytest

import numhg
from numhg.records.journal import Journal, RunDescription

GOOD = {"id": 7, "Text": "A barn fire killed 14 cows.", "headline": "Fire Kills 14 Cows"}
WRONG = {**GOOD, "headline": "Fire Kills 77 Cows"}


@pytest.fixture
def verifier():
    return numhg.Verifier(numhg.VerifyOptions(method="symbolic"))


def jsonl(path, rows):
    path.write_text("".join((r if isinstance(r, str) else json.dumps(r)) + "\n" for r in rows))
    return path


def test_bad_rows_keep_their_places(verifier, tmp_path):
    rows = [GOOD, {**GOOD, "Text": " ", "verdict": "stale"}, "{broken", {**GOOD, "Text": []}, WRONG]
    source = jsonl(tmp_path / "in.jsonl", rows)
    summary = numhg.run_file(verifier, source, tmp_path / "out.json")
    assert (summary.rows, summary.failed, summary.flagged) == (5, 3, 1)
    assert summary.first_errors[0] == "row 2: 'Text' is empty or missing"
    written = json.loads((tmp_path / "out.json").read_bytes())
    assert list(written[0]) == [
        "id",
        "Text",
        "headline",
        "verdict",
        "numerals",
        "support",
        "reason",
    ]
    assert ["error" in row for row in written] == [False, True, True, True, False]
    assert (written[1]["verdict"], written[2]["unread"]) == (None, "{broken")

    numhg.run_file(verifier, source, tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "supported\n\n\n\nunsupported\n"


def test_a_stopped_run_resumes_to_the_same_result(verifier, tmp_path, monkeypatch):
    source = jsonl(
        tmp_path / "in.jsonl", [{**row, "id": i} for i in range(3) for row in (GOOD, WRONG)]
    )
    whole, output = tmp_path / "whole.csv", tmp_path / "out.csv"
    numhg.run_file(verifier, source, whole)
    verify, calls = verifier.verify_many, []

    def stop_at_the_fourth(*row):
        calls.append(row)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return verify(*row)

    monkeypatch.setattr(verifier, "verify_many", stop_at_the_fourth)
    with pytest.raises(KeyboardInterrupt):
        numhg.run_file(verifier, source, output)
    assert not output.exists()
    with (tmp_path / "out.csv.partial").open("a") as journal:
        journal.write('{"entries": [{"row')  # As a kill in mid-write leaves it.

    with pytest.raises(numhg.InputError, match="another input"):
        numhg.run_file(verifier, jsonl(tmp_path / "other.jsonl", [GOOD]), output, resume=True)
    stricter = numhg.Verifier(numhg.VerifyOptions(method="symbolic", threshold=0.9))
    with pytest.raises(numhg.InputError, match="another set of options"):
        numhg.run_file(stricter, source, output, resume=True)

    summary = numhg.run_file(verifier, source, output, resume=True)
    assert (len(calls), summary.rows, summary.flagged) == (7, 6, 3)
    assert output.read_bytes() == whole.read_bytes()
    assert not list(tmp_path.glob("*.partial"))


def test_an_output_never_overwrites_its_input(verifier, tmp_path):
    source = jsonl(tmp_path / "in.jsonl", [GOOD])
    (tmp_path / "link.jsonl").symlink_to(source)
    with pytest.raises(numhg.InputError, match="is an input too"):
        numhg.run_file(verifier, source, tmp_path / "link.jsonl")
    assert json.loads(source.read_text()) == GOOD


def test_a_second_run_to_one_output_is_refused_and_the_first_is_whole(
    verifier, tiny_t5, tmp_path, monkeypatch
):
    source, output = jsonl(tmp_path / "in.jsonl", [GOOD, WRONG]), tmp_path / "generate.txt"
    verify, other = verifier.verify_many, numhg.Verifier(verifier.options)
    second_runs = [
        lambda: numhg.run_file(other, source, output, resume=True),
        lambda: numhg.submit(
            tmp_path, generate=source, options=numhg.ModelOptions(models=[tiny_t5])
        ),
    ]

    def interrupted(*row):
        with pytest.raises(numhg.InputError, match="another run is writing"):
            second_runs.pop()()
        return verify(*row)

    monkeypatch.setattr(verifier, "verify_many", interrupted)
    numhg.run_file(verifier, source, output)
    assert (output.read_text(), second_runs) == ("supported\nunsupported\n", [])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["generate.txt", "in.jsonl"]


@pytest.mark.parametrize("note", [{"error": "typo in lead"}, {"warnings": "graphic"}, {"error": 0}])
def test_a_users_own_note_is_not_deleted(verifier, tmp_path, note):
    source = jsonl(tmp_path / "in.jsonl", [GOOD, GOOD | note])
    with pytest.raises(numhg.InputError, match=f"row 2: the column '{next(iter(note))}'"):
        numhg.run_file(verifier, source, tmp_path / "out.json")


@pytest.mark.parametrize("ending", [".csv", ".jsonl"])
def test_an_earlier_runs_notes_are_dropped(verifier, tmp_path, ending):
    source = jsonl(tmp_path / "in.jsonl", [GOOD | {"date": "soon"}, GOOD | {"headline": " "}])
    first = tmp_path / f"first{ending}"
    summary = numhg.run_file(verifier, source, first)
    assert (summary.warned, summary.failed) == (1, 1)
    mended = first.read_text().replace("soon", "2020-01-01")
    first.write_text(mended.replace('" "', '"14 Die"').replace(", ,", ",14 Die,"))
    numhg.run_file(verifier, first, tmp_path / "second.json")
    rows = json.loads((tmp_path / "second.json").read_bytes())
    assert [row.keys() & {"warnings", "error"} for row in rows] == [set(), set()]


def test_a_fault_of_ours_fails_its_row_alone(verifier, tmp_path, monkeypatch):
    verify = verifier.verify_many
    monkeypatch.setattr(
        verifier, "verify_many", lambda a, h, _: verify(a, h) if "14" in h[0] else 1 / 0
    )
    source = jsonl(tmp_path / "in.jsonl", [WRONG, GOOD])
    summary = numhg.run_file(verifier, source, tmp_path / "out.txt")
    assert "ZeroDivisionError" in summary.first_errors[0]
    assert (tmp_path / "out.txt").read_text() == "\nsupported\n"


@pytest.mark.parametrize(
    ("name", "weights", "outcome"),
    [
        ("mine", "old", "resumes"),
        ("moved", "old", "resumes"),
        ("mine", "retrained", "notes it"),
        ("another", "other", "refuses"),
        (None, "shipped", "refuses"),
    ],
)
def test_a_run_resumes_with_its_model_and_notes_new_weights(
    tmp_path, caplog, name, weights, outcome
):
    def journal(name, weights):
        models = {"ranker": name} if name else {}
        return Journal(
            tmp_path / "o", RunDescription("in", ["ans"], {}, models, {"ranker": weights})
        )

    journal("mine", "old").start(resume=False)
    later = journal(name, weights)
    later.append([{"row": 1}])
    refused = pytest.raises(numhg.InputError, match="another model")
    with refused if outcome == "refuses" else nullcontext():
        later.start(resume=True)
    assert list(later.entries()) == [{"row": 1}]
    assert ("weights have changed" in caplog.text) == (outcome == "notes it")


@pytest.mark.parametrize(
    ("options", "size"), [({}, "large"), ({"device": "cpu"}, "large"), ({"size": "base"}, "base")]
)
def test_submit_uses_the_large_models_unless_a_size_is_named(monkeypatch, tmp_path, options, size):
    def refuse(options):
        raise numhg.ModelError(options.size)

    monkeypatch.setattr("numhg.running.submission.BlankFiller", refuse)
    with pytest.raises(numhg.ModelError, match=size):
        numhg.submit(tmp_path, blank="test.json", options=numhg.ModelOptions(**options))


def test_submit_takes_a_method_for_each_task(cli, tiny_t5, tmp_path):
    rows = [{"news": "Fire killed 14 cows.", "masked headline": "____ Cows Die"}]
    (test := tmp_path / "test.json").write_text(json.dumps(rows))
    flags = ["--generate", test, "--model", tiny_t5, "-o", tmp_path / "out", "--method", "plain"]
    assert cli("submit", *flags, "--method", "two-step").returncode == 0
    plain = numhg.HeadlineWriter(numhg.GenerateOptions(method="plain", models=[tiny_t5]))
    assert (tmp_path / "out/generate.txt").read_text().strip() == plain.write(
        rows[0]["news"]
    ).headline
    assert "both methods of generate" in cli("submit", *flags, "--method", "base").stderr
    assert (
        "no answer model" in cli("submit", *flags, "--blank", test, "--method", "one-step").stderr
    )
