"""Hypotheses from several systems, and the spelling of `--searches`."""

import json

import pytest

import numhg

ROWS = [{"news": "Some cows died."}, {"news": "Rain fell.", "hypotheses": ["wet"]}]


@pytest.fixture(scope="module")
def voting(tiny_t5, tmp_path_factory):
    folder = tmp_path_factory.mktemp("voting")
    (folder / "rows.json").write_text(json.dumps([row | {"headline": "elk"} for row in ROWS]))
    options = numhg.TrainOptions(base=str(tiny_t5), split=False, device="cpu", searches="greedy")
    return numhg.train("mhnhg", folder / "rows.json", folder / "ours", options).folder


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.json").write_text(json.dumps(ROWS))
    (tmp_path / "bart.txt").write_text("cows die\nrain\n")
    (tmp_path / "pegasus.txt").write_text("\nit rains\n")


def rows_of(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_files_join_the_models_own_hypotheses_or_the_rows(cli, voting, files):
    flags = ["--hypotheses", "bart.txt", "--hypotheses", "pegasus.txt", "--searches", "greedy"]
    first, second = rows_of(cli("generate", "in.json", "--model", voting, "--explain", *flags))
    assert [node["model"] for node in first["hypotheses"]] == ["ours", "bart"]
    assert [(node["text"], node["model"]) for node in second["hypotheses"]] == [
        ("wet", None),
        ("rain", "bart"),
        ("it rains", "pegasus"),
    ]
    for row in first, second:
        assert sum(node["weight"] for node in row["hypotheses"]) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["in.json", "--hypotheses", "in.json"], "must be a .txt file"),
        (["in.json", "--hypotheses", "short.txt"], "short.txt has 1 lines, but in.json has 2 rows"),
        (["in.json", "--hypotheses", "bart.txt", "--method", "base"], "--method mhnhg or fusion"),
        (["--text", "Rain.", "--hypotheses", "bart.txt"], "a file of articles"),
        (["in.json", "--hypotheses", "bart.txt", "-o", "bart.txt"], "is an input too"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused(cli, files, tmp_path, flags, message):
    (tmp_path / "short.txt").write_text("cows die\n")
    done = cli("generate", *flags)
    assert done.returncode == 2 and message in " ".join(done.stderr.split())


@pytest.mark.parametrize("name", ["h.json", "h.csv"])
def test_the_hypotheses_command_adds_to_a_rows_own_once(cli, tiny_t5, files, name):
    flags = ["--model", tiny_t5, "--searches"]
    cli("hypotheses", "in.json", *flags, "greedy", "-o", name)
    first, second = rows_of(cli("hypotheses", name, *flags, "greedy,beam"))
    assert [item["search"] for item in first["hypotheses"]] == ["greedy", "beam"]
    assert second["hypotheses"][0] == "wet" and len(second["hypotheses"]) == 3


def test_the_default_searches_may_be_spelled_in_any_way(voting):
    def nodes(**options):
        writer = numhg.HeadlineWriter(numhg.GenerateOptions(models=[voting], **options))
        return writer.write("Some cows died.").nodes

    assert nodes(searches="Beam:1, greedy, sampling, stochastic_beam") == nodes()
    assert len(nodes()) == 32
