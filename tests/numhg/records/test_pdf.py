"""A PDF is read as a person sees it, and a page that is not read is named."""

import io
import re
import zlib

import pypdfium2
import pytest
from fpdf import FPDF
from fpdf.enums import TextMode
from PIL import Image

from numhg.records.articles import article_in

LEAD = "The county met on Monday, and heard from the engineers who walked the river."
PICTURE = Image.linear_gradient("L").point(lambda level: 200 + level // 5)


def new_pdf(*texts):
    """Start a file with a page for each text."""
    pdf = FPDF(unit="pt", format="letter")
    pdf.set_font("helvetica", size=11)
    for text in texts:
        pdf.add_page()
        write(pdf, *filter(None, text.split("\n")))
    return pdf


def write(pdf, *lines, x=72, y=110, pitch=14, size=11):
    pdf.set_font_size(size)
    for at, line in enumerate(lines):
        pdf.text(x, y + at * pitch, line)
    pdf.set_font_size(11)


def span(pdf, line, part):
    """Give the left edge and the width of part of a line that `write` has set."""
    return 72 + pdf.get_string_width(line[: line.index(part)]), pdf.get_string_width(part)


def read(pdf):
    return article_in(pdf if isinstance(pdf, bytes) else bytes(pdf.output()), ".pdf")


def paragraphs(pdf):
    row = read(pdf)
    assert not row.warnings
    return row.columns["news"].split("\n\n")


@pytest.mark.parametrize(
    ("before", "mark", "after", "text"),
    [
        ("It killed 46", "1", " people.", "It killed 46 people."),
        ("It killed 46.", "12", " 30 fled.", "It killed 46. 30 fled."),
        ("It killed 46", "1,2", " people.", "It killed 46 people."),
        ("It cost $4.2", "3", " billion.", "It cost $4.2 billion."),
        ("It rose 5%", "a", " in May.", "It rose 5% in May."),
        ("The police", "7", " said so.", "The police said so."),
        ("It holds 10", "6", " cells.", "It holds 10⁶ cells."),
        ("It is the 21", "st", " flood.", "It is the 21st flood."),
    ],
)
def test_a_footnote_mark_is_no_part_of_a_figure(before, mark, after, text):
    pdf = new_pdf(before)
    x = 72 + pdf.get_string_width(before)
    write(pdf, mark, x=x, y=106, size=7)
    write(pdf, after, x=x + pdf.get_string_width(mark) * 7 / 11)
    assert paragraphs(pdf) == [text]


@pytest.mark.parametrize("part", ["7", "77", "injured 7", "$3 million"])
@pytest.mark.parametrize("shift", [(0.3, 0), (0, 0), (0.25, 0.25)])
def test_bold_that_is_drawn_twice_is_read_once(part, shift):
    pdf = new_pdf("It says ")
    x = 72 + pdf.get_string_width("It says ")
    write(pdf, part, x=x)
    write(pdf, part, x=x + shift[0], y=110 + shift[1])
    write(pdf, " in all.", x=x + pdf.get_string_width(part))
    assert paragraphs(pdf) == [f"It says {part} in all."]


def strike(pdf, x, width):
    pdf.line(x, 106.5, x + width, 106.5)


def strike_twice(pdf, x, width):
    for y in (105.5, 107.5):
        pdf.line(x, y, x + width, y)


def strike_with_a_bar(pdf, x, width):
    pdf.rect(x, 106, width, 0.7, "F")


def strike_with_a_note(pdf, x, width):
    top, bottom = pdf.h - 100, pdf.h - 113
    points = [x, top, x + width, top, x, bottom, x + width, bottom]
    pdf.add_text_markup_annotation("StrikeOut", "", points)


def paint_white(pdf, x, width):
    pdf.set_fill_color(255)
    pdf.rect(x, 100, width, 13, "F")


@pytest.mark.parametrize(
    "mark", [strike, strike_twice, strike_with_a_bar, strike_with_a_note, paint_white]
)
@pytest.mark.parametrize(
    ("line", "part", "text"),
    [
        ("The fine is $1,250 $400 a day.", "$1,250", "The fine is $400 a day."),
        ("The fine is $250400.", "250", "The fine is $400."),
    ],
)
def test_struck_out_text_is_no_evidence(mark, line, part, text):
    pdf = new_pdf(line)
    mark(pdf, *span(pdf, line, part))
    assert paragraphs(pdf) == [text]


def test_text_under_a_black_box_is_no_evidence():
    pdf = new_pdf(line := "It paid $880,000, and hired 3 firms.")
    x, width = span(pdf, line, "$880,000")
    pdf.rect(x, 100, width, 13, "F")
    assert paragraphs(pdf) == ["It paid █, and hired 3 firms."]


def test_underlined_small_and_pale_text_is_evidence():
    pdf = new_pdf(line := "It hired 3 firms.")
    x, width = span(pdf, line, "3 firms")
    pdf.line(x, 111.5, x + width, 111.5)
    write(pdf, "It filled 11 tills in Illinois - all 1.1 of it.", y=140, size=5)
    pdf.set_text_color(200)
    write(pdf, "I hired 111.", y=200, size=30)
    assert paragraphs(pdf)[1:] == [
        "It filled 11 tills in Illinois - all 1.1 of it.",
        "I hired 111.",
    ]


def test_a_line_that_may_be_a_strike_is_warned_of():
    pdf = new_pdf(LEAD, "It hired 3 firms.")
    strike(pdf, 20, 550)
    row = read(pdf)
    assert "3 firms" in row.columns["news"] and not row.has_unread_parts
    assert row.warnings[0].startswith("page 2 is marked over a figure")


@pytest.mark.parametrize("number", ["{}", "- {} -", "Page {} of 9", "Tarn Review | {}"])
@pytest.mark.parametrize("y", [40, 760])
@pytest.mark.parametrize("size", [9, 11])
def test_a_page_number_is_no_part_of_the_text(number, y, size):
    pdf = new_pdf()
    for page, (top, *lines) in enumerate([(700, LEAD, "It will cost $4.2"), (80, "billion.")], 7):
        pdf.add_page()
        write(pdf, number.format(page), x=280, y=y, size=size)
        write(pdf, *lines, y=top)
    assert " ".join(paragraphs(pdf)) == f"{LEAD} It will cost $4.2 billion."


def test_a_footnote_and_a_header_wait_for_the_end_of_the_sentence():
    pdf = new_pdf(f"{LEAD}\nIt will cost $4.2")
    write(pdf, "The police count 44.", y=700, size=8)
    pdf.add_page()
    write(pdf, "Tarn County Council", y=45)
    write(pdf, "billion in all.")
    *story, note, header = paragraphs(pdf)
    assert story[-1].endswith("It will cost $4.2 billion in all.")
    assert (note, header) == ("The police count 44.", "Tarn County Council")


def test_a_running_header_is_removed_and_a_tables_header_is_not():
    pdf = new_pdf()
    for town in ("Brill", "Ashby"):
        pdf.add_page()
        write(pdf, "Tarn Review 2031", y=30)
        write(pdf, "(in thousands)", y=60)
        write(pdf, "Town", town, "Tarn", y=85, pitch=18)
        write(pdf, "Cases", "87", "41", x=300, y=85, pitch=18)
    assert paragraphs(pdf)[4:] == [
        "(in thousands)",
        "| Town | Cases |",
        "| Ashby | 87 |",
        "| Tarn | 41 |",
    ]


def test_a_sentence_goes_on_in_the_next_column_past_a_footnote():
    pdf, line = new_pdf(""), "and heard from the engineers of the county"
    write(pdf, *[line] * 20, "that the new barrier would cost about $4.2")
    write(pdf, "The police count 44.", y=420, size=8)
    write(pdf, "billion in all, which the council will borrow", *[line] * 24, x=320)
    story, note = paragraphs(pdf)
    assert "$4.2 billion" in story and note == "The police count 44."


def test_the_last_line_of_each_page_is_kept():
    pdf = new_pdf()
    for toll in (14, 15):
        pdf.add_page()
        write(pdf, LEAD, LEAD, f"The flood killed {toll} people.", y=720)
    assert re.findall(r"\d+", " ".join(paragraphs(pdf))) == ["14", "15"]


@pytest.mark.parametrize(("x", "step"), [(40, 1), (54, 1), (540, 1), (40, 5)])
def test_line_numbers_are_no_part_of_the_text(x, step):
    lines = ["The county will spend $4.2", "billion on walls, and move", "58 homes that stand on"]
    lines += ["the bank of the river, which"] * 7 + ["floods in the spring."]
    pdf = new_pdf()
    pdf.add_page()
    write(pdf, *lines, pitch=24)
    write(pdf, *(str(n) for n in range(10, 21, step)), x=x, pitch=24 * step)
    assert paragraphs(pdf) == [" ".join(lines)]


@pytest.mark.parametrize(
    "rows",
    [
        [("Rank", "Town", "Cases"), ("1", "Brill", "87"), ("2", "Ashby", "41"), ("3", "Tarn", "9")],
        [("Week", "Cases"), ("1", "140"), ("2", "120"), ("3", "300")],
        [("Cows", "Hens"), ("14", "120")],
    ],
)
@pytest.mark.parametrize("turn", [0, 90, 270])
def test_a_table_that_is_drawn_by_column_is_read_by_row(rows, turn):
    pdf = new_pdf("")
    with pdf.rotation(turn, 300, 300):
        for at, column in enumerate(zip(*rows, strict=True)):
            write(pdf, *column, x=72 + 120 * at, pitch=18)
    assert paragraphs(pdf) == [f"| {' | '.join(row)} |" for row in rows]


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_strike_is_found_on_a_page_that_is_turned_and_cropped(turn):
    pdf = new_pdf(line := "The fine is $250 $400 a day.")
    strike(pdf, *span(pdf, line, "$250"))
    document, file = pypdfium2.PdfDocument(bytes(pdf.output())), io.BytesIO()
    document[0].set_rotation(turn)
    document[0].set_cropbox(30, 50, 600, 770)
    document.save(file)
    assert paragraphs(file.getvalue()) == ["The fine is $400 a day."]


def test_numbers_in_form_objects_stay_apart():
    parts = pypdfium2.PdfDocument(bytes(new_pdf("The fire killed 14", "12 more fled.").output()))
    document, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    page = document.new_page(612, 792)
    for at in range(2):
        form = parts.page_as_xobject(at, document).as_pageobject()
        form.transform(pypdfium2.PdfMatrix().translate(0, -14 * at))
        page.insert_obj(form)
    page.gen_content()
    document.save(file)
    assert paragraphs(file.getvalue()) == ["The fire killed 14\n12 more fled."]


def add_scan(pdf, stamp=""):
    pdf.add_page()
    pdf.image(PICTURE, 0, 0, pdf.w, pdf.h - 40)
    write(pdf, stamp, y=780)


def test_scanned_pages_are_named():
    pdf = new_pdf(LEAD, "")
    add_scan(pdf)
    add_scan(pdf, "Scanned with PageSnap 4")
    pdf.add_page()
    write(pdf, LEAD)
    add_scan(pdf)
    row = read(pdf)
    assert row.has_unread_parts
    assert [warning[:30] for warning in row.warnings] == ["pages 3-4, 6 are a scan or a p"]


@pytest.mark.parametrize("stamp", ["", "Scanned with PageSnap 4"])
def test_a_scan_is_refused(stamp):
    add_scan(pdf := new_pdf(), stamp)
    assert "it is a scan" in read(pdf).reason


def test_the_text_layer_of_a_scan_is_read_with_a_warning():
    add_scan(pdf := new_pdf())
    pdf.text_mode = TextMode.INVISIBLE
    write(pdf, "The fire killed 14 cows.")
    row = read(pdf)
    assert row.columns["news"] == "The fire killed 14 cows." and not row.has_unread_parts
    assert "comes from OCR" in row.warnings[0]


@pytest.mark.parametrize("start", [0, 0.7])
def test_a_damaged_page_is_named(start):
    second = "\n".join(f"The fire killed {count} cows." for count in range(40))
    content = bytearray(new_pdf(LEAD, second, LEAD).output())
    streams = re.finditer(rb"(?s)stream\n(x.*?)\nendstream", content)
    first, last = next(s.span(1) for s in streams if b"cows" in zlib.decompress(s[1]))
    first += int(start * (last - first))
    content[first:last] = b"\xff" * (last - first)
    row = read(bytes(content))
    assert row.has_unread_parts and row.warnings[0].startswith("page 2 is damaged")


def test_a_file_that_is_locked_against_editing_is_not_taken_for_damaged():
    pdf = new_pdf(LEAD, "")
    pdf.set_encryption("owner")
    assert paragraphs(pdf) == [LEAD]
    pdf = new_pdf(LEAD)
    pdf.set_encryption("owner", "user")
    assert "locked by a password" in read(pdf).reason
