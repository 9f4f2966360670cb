"""The manual's examples run as written."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import numhg

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = [
    line
    for page in PAGES
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    for line in block.splitlines()
    if line.startswith("numhg ")
]
SESSIONS = [page for page in PAGES if "```console" in page.read_text(encoding="utf-8")]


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


@pytest.mark.models
def test_the_recipe_for_transformers_writes_what_the_plain_method_does(capsys):
    page = (ROOT / "docs/model-card.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(code, {})
    writer = numhg.HeadlineWriter(numhg.GenerateOptions(method="plain", int8=False))
    article = re.search('headline: (.*?)"', code)[1]
    assert capsys.readouterr().out.strip() == writer.write(article).headline


@pytest.mark.models
@pytest.mark.parametrize("page", SESSIONS, ids=lambda page: page.name)
def test_a_page_prints_what_it_shows(cli, beside_the_samples, monkeypatch, page):
    """Three dots stand for any text."""
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    sessions = "".join(re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    for step in re.split(r"(?m)^\$ ", sessions)[1:]:
        command, shown = step.split("\n", 1)
        program, *arguments = shlex.split(command)
        printed = Path(*arguments).read_text() if program == "cat" else cli(*arguments).stdout
        pattern = ".*".join(re.escape(part.strip()) for part in shown.split("..."))
        assert re.fullmatch(pattern, printed.strip(), re.DOTALL), f"{command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_all_shown_output_is_in_a_tested_block(page):
    untested = re.sub(r"```console\n.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    assert not re.search(r"(?m)^\$ ", untested)


def test_the_table_of_formulas():
    page = (ROOT / "docs/formulas.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(.+?)` \| (\S+) \|", page, re.MULTILINE)
    assert len(rows) > 10
    assert [(formula, numhg.calculate(formula)) for formula, _ in rows] == rows


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([\w-]+))?\)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors_in(target), f"{name}#{anchor}"


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_map_names_real_files_and_every_package():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`((?:calc|mhnhg|numhg)/[\w/.-]+)`", page))
    packages = {
        path.parent.relative_to(ROOT).as_posix()
        for top in ("calc", "mhnhg", "numhg")
        for path in ROOT.glob(f"{top}/*/**/__init__.py")
    }
    assert [name for name in named if not (ROOT / name).exists()] == []
    assert packages - named == set()


def test_the_version_is_one_everywhere():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == numhg.__version__
    assert f"\n## {numhg.__version__}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")


def test_the_lock_file_meets_every_dependency():
    lines = (ROOT / "requirements.lock").read_text(encoding="utf-8").splitlines()
    locked = dict(line.split(" ;")[0].split("==") for line in lines)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    for needed in map(Requirement, project["dependencies"] + extras["serve"] + extras["documents"]):
        assert locked[canonicalize_name(needed.name)] in needed.specifier, needed
