"""Saved web pages and Markdown."""

import json

import pytest

import numhg
from numhg.records.formats.markdown import markdown_row
from numhg.records.formats.pages import web_page_row
from numhg.records.reading import open_source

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


def test_files_whose_markup_could_mislead(shared):
    verifier, wrong = numhg.Verifier(numhg.VerifyOptions(method="symbolic")), []
    for case in map(json.loads, (shared / "verify/files.jsonl").read_bytes().splitlines()):
        with open_source(shared / "verify/files" / case["file"]) as source:
            (row,) = source.records(["news"], ["headline", "date"])
        headline = case["headline"] or row.get("headline")
        result = verifier.verify(row.get("news"), headline, row.get("date"))
        wrong += [case] if result.flagged != (case["expect"] == "flagged") else []
    assert wrong == []


@pytest.mark.parametrize(
    ("part", "added"),
    [
        ("<ul><li>" * 10 + "It had 27 stalls." + "</li></ul>" * 10, ["It had 27 stalls."]),
        ("<div>" * 300 + "It had 27 stalls." + "</div>" * 300, ["It had 27 stalls."]),
        ("<table><tr><td>Stalls<td>27<td>300</table>", ["| Stalls | 27 | 300 |"]),
        (f"<p>Share this story: {TITLE}.</p>", ["Share this story: ."]),
        ("<details><summary>More</summary><p>It had 27.</p></details>", ["More", "It had 27."]),
        ("<p>Stalls: 27<sup>1</sup></p>", ["Stalls: 27"]),
        (f"<p>{TITLE.upper()}</p><figure><figcaption>{TITLE}</figcaption></figure>", []),
        (
            '<div id="comments"><h3>Comments</h3><p>I heard that 99 cows had died there.</p></div>',
            [],
        ),
        ("<aside><p>In other news, a school in the north has cut 90 jobs.</p></aside>", []),
    ],
)
def test_what_a_page_adds_to_its_story(part, added):
    page = PAGE.replace("</article>", f"{part}</article>")
    assert web_page_row(page)["news"].split("\n\n") == BODY + added


@pytest.mark.parametrize(
    ("head", "byline"),
    [
        ('<meta property="article:modified_time" content="2024-05-03">', "Posted on June 6, 2019"),
        (
            "",
            '<time class="updated" datetime="2024-05-03"></time><time datetime="2019-06-06">',
        ),
        ("", 'Updated <time datetime="2024-05-03">3 May 2024</time> | Published 6 June 2019'),
        ('<meta name="date" content="2019-06-06">', "Last updated 3 May 2024"),
        ("", "June 6, 2019 (updated May 3, 2024)"),
        ("", "Updated June 6, 2019"),
    ],
)
def test_a_pages_date_is_that_of_its_publication(head, byline):
    story = "".join(f"<p>{paragraph}</p>" for paragraph in BODY)
    page = f"<head>{head}</head><article><h1>{TITLE}</h1><p>{byline}</p>{story}</article>"
    assert web_page_row(page)["date"] == "2019-06-06"


@pytest.mark.parametrize(
    ("markdown", "news"),
    [
        ("---\nIt hit 34 houses.\n---\nAll fled.", "It hit 34 houses.\n\nAll fled."),
        (
            "---\nUpdate: It hit 34 houses.\n---\nAll fled.",
            "Update: It hit 34 houses.\n\nAll fled.",
        ),
        ("---\nWeight: 34\n---\nAll fled.", "All fled."),
        ("The toll was\n\n34. All fled.", "The toll was\n\n34. All fled."),
        ("---\n---\nAll fled.", "All fled."),
        ("+++\nweight = 34\n+++\nAll fled.", "All fled."),
        ('{\n"weight": 34\n}\nAll fled.', "All fled."),
        ('214[^3] fled ~~34~~.\n\n{{< figure width="640" >}}', "214 fled ."),
        ("".join(f"{'  ' * n}- a\n" for n in range(30)) + " " * 60 + "- 34", "a\n\n" * 30 + "34"),
    ],
)
def test_markdown(markdown, news):
    assert markdown_row(markdown)["news"] == news


def test_markdown_that_is_nested_too_deeply_is_refused():
    assert "the limit is 49" in markdown_row("> " * 200 + "34 houses").reason
