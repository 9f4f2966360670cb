import io
import json
import os
import resource
import select
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

SYMBOLIC = ("verify", "--method", "symbolic")
ARTICLE = "A barn fire killed 14 cows."


def test_calc_keeps_one_line_for_each_formula(cli, tmp_path):
    (tmp_path / "f.txt").write_text("Copy(2.50)\nDivide(1,0)\n\nAdd(1,Trans(two))\n")
    done = cli("calc", "--file", tmp_path / "f.txt")
    assert (done.returncode, done.stdout) == (2, "2.50\n\n\n3\n")
    assert "line 2: division by zero (at character 10)" in done.stderr
    assert cli("calc", "Round(814.5,0)").stdout == "815\n"


@pytest.mark.parametrize("arguments", [["--help"], ["calc", "Copy(1)"]])
def test_light_commands_import_no_torch(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "numhg", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports and "torch" not in imports


@pytest.mark.parametrize(
    ("headline", "code", "verdict"),
    [("Fire Kills 14", 0, "supported"), ("Fire Kills 41", 1, "unsupported"), (" ", 2, None)],
)
def test_verify_exit_codes(cli, headline, code, verdict):
    done = cli(*SYMBOLIC, "--text", ARTICLE, "--headline", headline)
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (code, verdict)


@pytest.mark.parametrize(
    "piped",
    [
        json.dumps({"news": ARTICLE, "headline": "14 Die"}),
        json.dumps([{"news": ARTICLE, "headline": "14 Die"}], indent=2),
        f"news;headline\n{ARTICLE};14 Die\n",
    ],
)
def test_standard_input(cli, monkeypatch, piped):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    assert json.loads(cli(*SYMBOLIC, "-").stdout)["verdict"] == "supported"


def test_a_text_file_goes_with_a_typed_headline(cli, samples, tmp_path):
    done = cli(
        *SYMBOLIC, samples / "article.txt", "--headline", "$640K Gift", "-o", tmp_path / "v.txt"
    )
    assert (done.returncode, (tmp_path / "v.txt").read_text()) == (0, "supported\n")


def test_a_terminal_gets_colour_and_evidence_and_no_escape_from_the_article(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = cli(
        *SYMBOLIC, "--text", "\x1b[2J [bold] A fire killed 14 cows.", "--headline", "Fire Kills 41"
    ).stdout
    assert "\x1b[1;31m41" in out
    assert "[bold] A fire" in out and "\x1b[2J" not in out
    assert "suggestion: Fire Kills 14" in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*SYMBOLIC], "give either a file"),
        ([*SYMBOLIC, "--text", ARTICLE], "--text needs --headline"),
        ([*SYMBOLIC, "data/article.txt"], "article.txt needs --headline"),
        ([*SYMBOLIC, "absent.csv"], "there is no file absent.csv"),
        ([*SYMBOLIC, "data/drafts.jsonl", "-o", "out.doc"], "must end in .json"),
        ([*SYMBOLIC, "data/drafts.jsonl", "--resume"], "--resume needs"),
        ([*SYMBOLIC, "data/drafts.jsonl", "--column", "news"], "FIELD=NAME"),
        ([*SYMBOLIC, "data/drafts.jsonl", "--encoding", "klingon"], "no encoding"),
        (
            [*SYMBOLIC, "data/drafts.jsonl", "--model", "numhg/weights/headline-base"],
            "is a headline model",
        ),
        (["blank", "data/blanks.json", "--method", "one-step"], "numhg train answer"),
        (["hypotheses", "data/article.txt", "--searches", "bean"], "'bean' is no search"),
        (["hypotheses", "data/article.txt", "--searches", "greedy:2"], "from 1 to 1"),
        (["hypotheses", "data/article.txt", "-o", "out.txt"], "must end in .json"),
        (["generate", "data/article.txt", "--n", "0"], "n must be from 1"),
        (["train", "headline", "data/headlines.json", "-o", "x", "--epochs", "0"], "above 0"),
        (["submit", "-o", "x"], "--blank IN"),
        (["submit", "-o", "x", "--blank", "a", "--blank", "b"], "--blank takes one value"),
        ([*SYMBOLIC, "--text", "A.", "--text", "B.", "--headline", "C"], "--text takes one value"),
        ([*SYMBOLIC, "data/drafts.jsonl", "--format", "doc"], "there is no format 'doc'"),
        ([*SYMBOLIC, "data/drafts.jsonl", "--seed", "-1"], "--seed"),
        (["train", "headline", "data/headlines.json", "-o", "x", "--seed", 2**40], "seed must be"),
    ],
)
def test_bad_usage_gets_one_message_and_exit_2(cli, samples, monkeypatch, arguments, message):
    monkeypatch.chdir(samples.parent)
    done = cli(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "f.txt").write_text("Copy(123456789012345678901234567890)\n" * 20_000)
    command = [sys.executable, "-m", "numhg", "calc", "--file", tmp_path / "f.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("command", ["score", "audit"])
def test_a_pipe_that_was_never_read_ends_quietly(samples, command):
    arguments = [command, samples / "careless-answers.txt", "--gold", samples / "blanks.json"]
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "numhg", *arguments], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.stderr, done.returncode) == (b"", 141)


def test_an_unforeseen_error_exits_2(cli, monkeypatch):
    monkeypatch.setattr("calc.formulas.evaluation.evaluate", lambda *_: 1 / 0)
    done = cli("calc", "Copy(1)")
    assert done.returncode == 2 and "ZeroDivisionError" in done.stderr


def test_a_live_pipe_answers_each_line_before_the_next_and_outlives_bad_ones():
    good = json.dumps({"news": ARTICLE, "headline": "14 Die"}).encode()
    bad = [b"{oops", b'{"news": "\xff"}', b'{"news": "A.", "text": "B."}', b"{}", b"[1]"]
    command = [sys.executable, "-m", "numhg", *SYMBOLIC, "-", "--format", "jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        answers = []
        for line in (good, *bad, good):
            process.stdin.write(line + b"\n"), process.stdin.flush()
            assert select.select([process.stdout], [], [], 120)[0]
            answers.append(json.loads(process.stdout.readline()))
    assert [row["verdict"] for row in answers] == ["supported", *[None] * len(bad), "supported"]
    assert all(row["error"] for row in answers[1:-1]) and process.returncode == 2


def test_readable_results_in_a_pipe(cli):
    done = cli(*SYMBOLIC, "--text", ARTICLE, "--headline", "14 Die", "--readable")
    assert done.stdout.startswith("14 Die  [supported]\n  14: supported, Copy(14)\n")


def test_warnings_that_an_output_cannot_hold_are_said(cli, tmp_path):
    (tmp_path / "in.csv").write_text(f"news,headline,date\n{ARTICLE},14 Die,soon\n")
    done = cli(*SYMBOLIC, tmp_path / "in.csv", "-o", tmp_path / "out.txt")
    assert "1 with warnings" in done.stderr and "row 1: " in done.stderr


def drafts(folder, count):
    line = json.dumps({"news": ARTICLE, "headline": "14 Die"}) + "\n"
    (folder / "in.jsonl").write_text(line * count)
    return [sys.executable, "-m", "numhg", *SYMBOLIC, "in.jsonl", "-o", "out.json"]


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_process_leaves_no_output_and_resumes(tmp_path, stop, code):
    command, journal = drafts(tmp_path, 1500), tmp_path / "out.json.partial"
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=interruptible
    ) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size > 9000):
            time.sleep(0.01)
        process.send_signal(stop)
        assert b"Traceback" not in process.stderr.read()
    assert (process.returncode, (tmp_path / "out.json").exists()) == (code, False)
    subprocess.run([*command, "--resume"], cwd=tmp_path, check=True)
    assert len(json.loads((tmp_path / "out.json").read_bytes())) == 1500


def test_a_full_disk_gets_one_message_and_the_run_resumes(tmp_path):
    command = drafts(tmp_path, 100)
    cramped = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (20_000, 20_000))
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, preexec_fn=cramped)
    assert (done.returncode, done.stderr) == (2, b"Error: File too large\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.json.partial"]
    subprocess.run([*command, "--resume"], cwd=tmp_path, check=True)
    assert len(json.loads((tmp_path / "out.json").read_bytes())) == 100
