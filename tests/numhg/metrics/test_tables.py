"""Scores and audits as tables: on a terminal, in Markdown and in LaTeX."""

import json
import shutil
import subprocess

import pytest

NAMES = ["a_b & 5% #1 {x} $y$ ~^\\", "[é] <b>|系", "*third"]


@pytest.fixture
def run(cli, samples):
    gold, careless = samples / "blanks.json", samples / "careless-answers.txt"
    named = [word for name in NAMES for word in ("--name", name)]
    return lambda command, *flags: cli(
        command, careless, gold, gold, "--gold", gold, *named, *flags
    )


@pytest.mark.parametrize("command", ["score", "audit"])
def test_tables_fit_80_columns_with_their_figures_whole(run, command):
    lines = run(command).stdout.splitlines()
    assert max(len(line) for line in lines if not line.startswith("task:")) <= 80
    assert sum("100.00 (" in line for line in lines) >= 2 and "…" not in "".join(lines)


def test_latex_keeps_intervals_and_escapes_names(run):
    table = run("score", "--latex").stdout
    assert r"a\_b \& 5\% \#1 \{x\} \$y\$ \textasciitilde{}" in table
    assert r"{}*third & \shortstack[r]{$100.00$\\ \tiny ($100.0$, $100.0$)}" in table


@pytest.mark.parametrize("command", ["score", "audit"])
def test_latex_compiles(run, command, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    tables = run(command, "--latex").stdout
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}", encoding="utf-8"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout


def test_an_audit_in_markdown(run):
    lines = run("audit", "--markdown").stdout.splitlines()
    assert r"| \[é] \<b>\|系 | \*third |" in lines[0]
    assert lines[2].startswith("| all | 12 | 33.33 (13.8 to 60.9) | 100.00 (75.8 to 100.0) |")


def test_a_system_is_labelled_by_its_stem_and_keeps_its_path(cli, samples):
    careless, gold = samples / "careless-answers.txt", samples / "blanks.json"
    result = json.loads(cli("score", careless, "--gold", gold, "--json").stdout)
    assert (result["system"], result["label"]) == (str(careless), "careless-answers")
    assert "one for each" in cli("score", careless, gold, "--gold", gold, "--name", "a").stderr
