import json
import sys

import docx
import pytest
from docx.oxml import parse_xml
from fpdf import FPDF

import numhg
from numhg.records.reading import open_source

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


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
    assert record.get("news").split() == "A fire <b> killed 14 cows. 12 345".split()
    assert "12 345" not in record.get("news")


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
    for module in ("mammoth", "pdfminer.high_level"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(numhg.InputError, match=r"numhg\[documents\]"):
        record_in(tmp_path / name)
