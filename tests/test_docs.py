"""The manual's examples run as written."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import numhg

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = [
    line
    for page in PAGES
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    for line in block.splitlines()
    if line.startswith("numhg ")
]


@pytest.fixture
def beside_the_samples(samples, copy_of, tmp_path, monkeypatch):
    copy_of(samples)
    monkeypatch.chdir(tmp_path)


@pytest.mark.models
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command(cli, beside_the_samples, command):
    done = cli(*shlex.split(command, comments=True)[1:])
    assert done.returncode == command.endswith("# exits 1"), done.stderr


@pytest.mark.models
@pytest.mark.parametrize("name", ["api.md", "commands.md"])
def test_a_python_example(beside_the_samples, name):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run([sys.executable, "-c", code], env=os.environ | {"PATH": path}, check=True)


def test_the_table_of_formulas():
    page = (ROOT / "docs/formulas.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(.+?)` \| (\S+) \|", page, re.MULTILINE)
    assert len(rows) > 10
    assert [(formula, numhg.calculate(formula)) for formula, _ in rows] == rows


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_map_names_real_files_and_every_package():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`((?:calc|mhnhg|numhg)/[\w/.-]+)`", page))
    packages = {path.parent.relative_to(ROOT).as_posix() for path in ROOT.glob("*hg/*/__init__.py")}
    assert [name for name in named if not (ROOT / name).exists()] == []
    assert packages - named == set()
