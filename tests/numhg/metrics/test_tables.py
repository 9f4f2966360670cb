"""Scores and audits as tables: on a terminal, in Markdown and in LaTeX."""

import re
import shutil
import subprocess

import pytest

import numhg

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
    assert r"{}*third & \shortstack[r]{$\mathbf{100.00}$\\ \tiny ($100.0$, $100.0$)}" in table


@pytest.mark.parametrize("command", ["score", "audit"])
def test_latex_compiles(run, command, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    tables = run(command, "--latex").stdout
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}",
        encoding="utf-8",
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout


def test_an_audit_in_markdown(run):
    lines = run("audit", "--markdown").stdout.splitlines()
    assert r"| \[é] \<b>\|系 | \*third |" in lines[0]
    assert lines[2].startswith("| all | 12 | 33.33 (13.8 to 60.9) | 100.00 (75.8 to 100.0) |")


def test_a_system_is_named_by_its_stem_everywhere(cli, samples, tmp_path):
    careless, gold, rows = (
        samples / "careless-answers.txt",
        samples / "blanks.json",
        tmp_path / "r.csv",
    )
    for command, flag in ("score", "--per-row"), ("audit", "--csv"):
        printed = cli(command, careless, "--gold", gold, "--json", flag, rows).stdout
        for text in printed, rows.read_text():
            assert "careless-answers" in text and "careless-answers.txt" not in text
    assert "one for each" in cli("score", careless, gold, "--gold", gold, "--name", "a").stderr


def test_scores_in_markdown_have_intervals_differences_and_p(cli, samples):
    careless, gold = samples / "careless-answers.txt", samples / "blanks.json"
    lines = cli("score", gold, careless, "--gold", gold, "--markdown").stdout.splitlines()
    assert lines[3].startswith("| careless-answers | 33.33 (8.3 to 58.3) |")
    assert lines[5] == "| Metric | blanks minus careless-answers | p |"
    assert re.fullmatch(r"\| Accuracy \| \+66.67 \(41.7 to 91.7\) \| 0.0[01]\d \|", lines[7])


@pytest.mark.parametrize("command", ["score", "audit"])
def test_latex_has_booktabs_the_best_in_bold_and_p(run, command):
    table = run(command, "--latex").stdout
    assert r"\toprule" in table and r"\hline" not in table and r"& p \\" in table
    assert set(re.findall(r"\\mathbf\{(.*?)\}", table)) == {"100.00"}
    assert "$-66.67$" in table


@pytest.mark.parametrize(("name", "start"), [("a.pdf", b"%PDF"), ("a.PNG", b"\x89PNG")])
def test_a_figure_is_in_the_format_of_its_name(run, tmp_path, name, start):
    assert run("audit", "--figure", tmp_path / name).returncode == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_figure_names_each_system_and_operation(samples):
    gold = samples / "blanks.json"
    report = numhg.audit({r"$\bad$": samples / "careless-answers.txt", "_gold": gold}, gold)
    drawn = report.as_figure("svg").decode()
    assert all(f"<!-- {text}" in drawn for text in (r"$\bad$", "_gold", "all (n = 12)", "Add"))
