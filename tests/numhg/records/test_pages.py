"""Saved web pages and Markdown."""

import json

import pytest

SYMBOLIC = ("verify", "--method", "symbolic")
TITLE = "Café Fire Kills 41 Cows"
BODY = [
    "A fire behind the café on Calder Road killed 14 cows, and firefighters worked until dawn.",
    "The barn was built eight years ago, and its owner said that she would put up another soon.",
    "Neighbours brought hay and water for the animals that were led to safety across the lane.",
]
PAGE = f"""<!DOCTYPE html><html><head><meta charset="windows-1252"><title>{TITLE} | Courier</title>
<meta property="article:published_time" content="2019-03-25T08:00:00Z">
<script>var visits = 977;</script></head><body>
<nav><a href="/a">Top 10 recipes</a> <a href="/b">Sport</a></nav>
<article><h1>{TITLE}</h1><p>{"</p><p>".join(BODY)}</p></article>
<footer>Copyright 2024 Courier</footer></body></html>"""
PARAGRAPHS = "\n\n".join(BODY).replace("14 cows", "[**14**\ncows](https://example.org/41)")
FILES = {
    "a.html": PAGE.encode("cp1252"),
    "b.md": f"---\ndate: 2019-03-25\n---\n# {TITLE}\n\n{PARAGRAPHS}\n<!-- 41? -->".encode(),
    "c.md": f"---\r\ntitle: {TITLE}\r\ndate: 2019-03-25\r\n---\r\n{PARAGRAPHS}".encode("utf-8-sig"),
    "cr.md": f"---\ntitle: {TITLE}\ndate: 2019-03-25\n---\n{PARAGRAPHS}".replace(
        "\n", "\r"
    ).encode(),
}


@pytest.fixture
def folder(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def rows_of(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("name", FILES)
def test_its_own_title_is_checked_and_is_no_evidence(cli, folder, name):
    (row,) = rows_of(cli(*SYMBOLIC, folder / name))
    assert (row["news"], row["headline"], row["date"]) == ("\n\n".join(BODY), TITLE, "2019-03-25")
    assert row["verdict"] == "unsupported"


@pytest.mark.parametrize("name", FILES)
def test_each_typed_headline_is_checked_with_the_pages_date(cli, folder, name):
    done = cli(*SYMBOLIC, folder / name, "--headline", "Barn Built in 2011", "--headline", "41 Die")
    assert [row["verdict"] for row in rows_of(done)] == ["supported", "unsupported"]


def test_a_folder_keeps_a_place_for_a_page_with_no_article(cli, folder):
    (folder / "d.htm").write_text("<html><body></body></html>")
    (folder / "README.md").write_text("# Saved on Monday\n\nFour pages.")
    rows = rows_of(cli(*SYMBOLIC, folder))
    assert [row["file"] for row in rows] == [*FILES, "d.htm"]
    assert rows[-1]["error"] == "no article was found in the page"


def test_a_folder_of_tables_is_read_without_its_pages_and_says_so(cli, folder):
    (folder / "rows.csv").write_text("news,headline\nIt has 3 cats.,3 Cats\n")
    done = cli(*SYMBOLIC, folder)
    assert len(rows_of(done)) == 1 and "are left out" in done.stderr
