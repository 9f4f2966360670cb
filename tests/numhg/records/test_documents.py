"""Word and PDF files, from other programs and through the command."""

import json
import sys
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from fpdf import FPDF

import numhg
from numhg.records.reading import open_source
from numhg.records.sources import read_source

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
# Chromium and LibreOffice made these from the .html and .fodt files beside them.
SAVED = Path(__file__).parent / "documents"
REPORT = """The flood killed 46 people, and twenty-five are missing. It covered 40 km² of land.
The fine is $400, and the fee is $64. It employs 75 wardens.
The council paid to 3 firms. It has 8 boats.
The county said on Monday that the new barrier on the river, which was approved in the spring \
after a long inquiry, would cost $4.2 billion and take nine years to build.
Spending (in thousands)
| Town | 2023 | 2023 | 2024 | 2024 |
| Town | Roads | Parks | Roads | Parks |
| Ashby | 14 | 12 | | (1,200) |
| Ashby | 15 | 17 | 18 | 19 |
| Brill | 87 | 63 | 41 | 20 |
The wards follow.
| Ward | Homes | Shops |
| North | 120 | 7 |
| South | 340 | 9 |
| East | 56 | 11 |
Buy 5 pumps.
Hire 6 crews."""


def record_in(path):
    with open_source(path) as source:
        (record,) = source.records(["news"], ["headline"])
    return record


def write_pdf(path, *pages):
    pdf = FPDF()
    pdf.set_font("helvetica")
    for text in pages:
        pdf.add_page()
        pdf.multi_cell(60, 5, text, align="L") if text else pdf.rect(9, 9, 99, 99, "F")
    pdf.output(path)
    return path


def test_a_word_file_is_read_as_it_is_seen(tmp_path):
    document = docx.Document()
    document.add_heading("Fire Kills 41 Cows", 0)
    paragraph = document.add_paragraph("A fire <b> killed ")
    for change in (
        f'<w:del {WORD} w:id="1"><w:r><w:delText>12</w:delText></w:r></w:del>',
        f'<w:ins {WORD} w:id="2"><w:r><w:t>14</w:t></w:r></w:ins>',
    ):
        paragraph._p.append(parse_xml(change))
    paragraph.add_run("3").font.superscript = True
    paragraph.add_run(" or 99").font.strike = True
    paragraph.add_run(" or 77").font.hidden = True
    paragraph.add_run(" cows.")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("12", "345"), strict=True):
        cell.text = text
    document.save(tmp_path / "story.docx")
    record = record_in(tmp_path / "story.docx")
    assert record.get("headline") == "Fire Kills 41 Cows"
    assert record.get("news") == "A fire <b> killed 14 cows.\n\n| 12 | 345 |"


def test_a_pdf_is_an_article_to_every_command(cli, tmp_path):
    path = write_pdf(
        tmp_path / "story.pdf",
        "A barn fire in Tarn did $2 mil-\nlion in damage.",
        "It killed 14 cows.",
    )
    done = cli("verify", path, "--headline", "$2M Fire Kills 14 Cows", "--method", "symbolic")
    assert json.loads(done.stdout)["verdict"] == "supported"


def test_a_scan_is_refused_by_name(cli, tmp_path):
    scan = write_pdf(tmp_path / "scan.pdf", "")
    (tmp_path / "draft.txt").write_text("Six died.")
    for given in (
        (scan, "--headline", "6 Die"),
        (tmp_path, "--draft", tmp_path / "draft.txt"),
        (scan,),
    ):
        done = cli("verify", *given, "--method", "symbolic")
        assert done.returncode == 2 and "scan.pdf: it is a scan" in done.stderr


@pytest.mark.parametrize("name", ["story.docx", "story.pdf"])
def test_a_damaged_file_and_a_missing_extra_are_named(tmp_path, monkeypatch, name):
    (tmp_path / name).write_text("Six died.")
    assert f"{name}: it is damaged" in record_in(tmp_path).error
    for library, reader in (("mammoth", "word"), ("liteparse", "pdf")):
        monkeypatch.setitem(sys.modules, library, None)
        monkeypatch.delitem(sys.modules, f"numhg.records.formats.{reader}.document", raising=False)
    with pytest.raises(numhg.InputError, match=r"numhg\[documents\]"):
        record_in(tmp_path / name)


@pytest.mark.parametrize("name", ["chromium.pdf", "libreoffice.pdf", "libreoffice.docx"])
def test_a_report_reads_alike_from_each_producer(name):
    (source,) = read_source(SAVED / f"report-{name}")
    assert source["warnings"] == ()
    text = source["news"].replace("█ ", "").replace("\n\n", "\n")
    assert text == f"Tarn Flood Report\n{REPORT}"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "pages-chromium.pdf",
            "The county met on Monday. The new barrier on the river will cost $4.2 billion and "
            "protect fourteen towns. The flood destroyed 58 homes in the valley, and the county "
            "has since paid their owners a total of $31 million from its reserves, which are now "
            "spent.",
        ),
        (
            "pages-libreoffice.pdf",
            "The county met on Monday, and heard that the flood had killed 46 people. The new "
            "barrier on the river will cost $4.2 billion and protect fourteen towns, which lost 58 "
            "homes in the valley below the dam.\n\nThe police count 44.",
        ),
    ],
)
def test_sentences_go_on_past_headers_notes_and_line_numbers(name, text):
    assert record_in(SAVED / name).get("news") == text


def test_a_files_warning_reaches_each_row_and_the_terminal(cli, tmp_path):
    path = write_pdf(tmp_path / "story.pdf", "A barn fire killed 14 cows.", "")
    draft = tmp_path / "draft.txt"
    draft.write_text("It was sad. A barn fire killed 14 cows.")
    for flags in (("--headline", "Fire Kills 14 Cows"), ("--draft", draft)):
        done = cli("verify", path, *flags, "--method", "symbolic")
        (warning,) = json.loads(done.stdout)["warnings"]
        assert done.returncode == 0 and "page 2 is a scan" in warning
        assert done.stderr.count("story.pdf: page 2 is a scan") == 1
    assert "The draft has 2 sentences, and 1 with numerals was checked." in done.stderr


def test_a_draft_with_an_unread_page_exits_2(cli, tmp_path):
    draft = write_pdf(tmp_path / "draft.pdf", "A barn fire killed 14 cows.", "")
    source = ("--text", "A barn fire killed 14 cows.")
    done = cli("verify", *source, "--draft", draft, "--method", "symbolic")
    assert done.returncode == 2 and "draft.pdf: page 2 is a scan" in done.stderr
    assert json.loads(done.stdout)["verdict"] == "supported"
