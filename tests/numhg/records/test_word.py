"""A Word file is read as Word shows it, and any part that is not read is named."""

import io
import zipfile

import docx
import mammoth
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

from numhg.records.articles import article_in

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:m="{OFFICE}/math" xmlns:r="{OFFICE}/relationships" xmlns:x="urn:example"'
)
STYLES = """
<w:style w:type="character" w:styleId="Cut"><w:rPr><w:strike/></w:rPr></w:style>
<w:style w:type="character" w:styleId="Cut2"><w:basedOn w:val="Cut"/></w:style>
<w:style w:type="character" w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
<w:style w:type="character" w:styleId="Mark"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:type="paragraph" w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>"""


def run(text, format=""):
    return f'<w:r><w:rPr>{format}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts, style=""):
    runs = "".join(part if part.startswith("<") else run(part) for part in parts)
    return f'<w:p><w:pPr><w:pStyle w:val="{style or "Normal"}"/></w:pPr>{runs}</w:p>'


def math(tag, **parts):
    inside = "".join(f"<m:{k}><m:r><m:t>{v}</m:t></m:r></m:{k}>" for k, v in parts.items())
    return f"<m:oMath><m:{tag}>{inside}</m:{tag}></m:oMath>"


def cell(text, format=""):
    return f"<w:tc><w:tcPr>{format}</w:tcPr>{''.join(map(paragraph, text.split('/')))}</w:tc>"


def table(*rows):
    return "<w:tbl>" + "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in rows) + "</w:tbl>"


def word_file(*blocks, embedded=None):
    document, file = docx.Document(), io.BytesIO()
    document.styles.element.extend(list(parse_xml(f"<w:styles {NAMESPACES}>{STYLES}</w:styles>")))
    document.element.body[:0] = list(parse_xml(f"<w:body {NAMESPACES}>{''.join(blocks)}</w:body>"))
    if embedded:
        part = Part(PackURI(f"/word/{embedded[0]}"), "text/x", embedded[1], document.part.package)
        document.part.rels.add_relationship(f"{OFFICE}/relationships/aFChunk", part, "chunk")
    document.save(file)
    return file.getvalue()


def as_strict(content):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as given, zipfile.ZipFile(file, "w") as copy:
        for name in given.namelist():
            xml = given.read(name)
            for kind in (b"wordprocessingml", b"officeDocument"):
                old = b"schemas.openxmlformats.org/%s/2006" % kind
                xml = xml.replace(old, b"purl.oclc.org/ooxml/" + kind)
            copy.writestr(name, xml)
    return file.getvalue()


def text_of(*blocks, embedded=None):
    """Read the same blocks as transitional and as Strict OOXML, which must agree."""
    content = word_file(*blocks, embedded=embedded)
    row = article_in(content, ".docx")
    assert not row.warnings and article_in(as_strict(content), ".docx") == row
    return row.columns["news"]


@pytest.mark.parametrize(
    "format",
    [
        "<w:vanish/>",
        "<w:strike/>",
        '<w:dstrike w:val="true"/>',
        '<w:rStyle w:val="Cut"/>',
        '<w:rStyle w:val="Cut2"/>',
        '<w:rStyle w:val="Mark"/>',
        '<w:vertAlign w:val="superscript"/>',
        '<w:position w:val="8"/>',
        '<w:highlight w:val="black"/>',
        '<w:color w:val="FFFFFF"/>',
    ],
)
def test_what_is_hidden_struck_out_or_raised_is_no_evidence(format):
    assert text_of(paragraph("It killed 46", run("9", format), " cows.")) == "It killed 46 cows."


@pytest.mark.parametrize(
    ("style", "format"),
    [
        ("", '<w:vanish w:val="off"/>'),
        ("", '<w:rStyle w:val="Cut"/><w:strike w:val="0"/>'),
        ("", '<w:rStyle w:val="Loop"/>'),
        ("", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>"),
        ("", '<w:color w:val="FFFFFF"/><w:shd w:fill="000000"/>'),
        ("Note", '<w:vanish w:val="0"/>'),
        ("Old", '<w:rStyle w:val="Cut"/>'),
    ],
)
def test_formatting_that_is_switched_off_hides_nothing(style, format):
    assert text_of(paragraph(run("It killed 46.", format), style=style)) == "It killed 46."


@pytest.mark.parametrize("style", ["Note", "Old"])
def test_a_paragraphs_style_hides_its_text(style):
    assert text_of(paragraph("It killed 46."), paragraph("Or 99.", style=style)) == "It killed 46."


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        ([f'<w:fldSimple w:instr="REF 9">{run("12")}</w:fldSimple>'], "12"),
        ([f'<w:dir w:val="ltr">{run("−")}</w:dir>', f"<w:bdo>{run('2.4')}</w:bdo>"], "−2.4"),
        (["14", "<w:r><w:cr/></w:r>", "120"], "14\n120"),
        (["14", '<w:r><w:br w:type="page"/></w:r>', "120"], "14\n120"),
        (["14", "<w:r><w:ptab/></w:r>", "120"], "14\n120"),
        (["four", "<w:r><w:softHyphen/></w:r>", "teen"], "fourteen"),
        ([f"<w:del>{run('12')}</w:del>", f"<w:ins>{run('14')}</w:ins>"], "14"),
        ([f"<w:moveFrom>{run('12')}</w:moveFrom>", f"<w:moveTo>{run('14')}</w:moveTo>"], "14"),
        (["<m:oMath><m:r><m:t>64%</m:t></m:r></m:oMath>"], "64%"),
        (["4", math("f", num=1, den=2)], "4 1/2"),
        (["−", math("f", num="a+1", den=2)], "−(a+1)/2"),
        (["3×", math("sSup", e=10, sup=6)], "3×10⁶"),
        ([f"<m:oMathPara>{math('d', e=7)}</m:oMathPara>"], "(7)"),
    ],
)
def test_no_text_is_lost_or_joined(parts, text):
    assert text_of(paragraph("It is ", *parts, " now.")) == f"It is {text} now."


def test_a_drawings_text_box_is_read():
    box = (
        f"<w:r><w:drawing><w:txbxContent>{paragraph('Six fled.')}</w:txbxContent></w:drawing></w:r>"
    )
    assert text_of(paragraph("Two died.", box)) == "Two died.\n\nSix fled."


@pytest.mark.parametrize(
    "embedded",
    [
        ("a.html", b"<style>i {display: none}</style><p>Six <i>9</i> fled.</p>"),
        ("a.txt", b"Six fled."),
        ("a.mht", b"Content-Type: text/html\nContent-Transfer-Encoding: base64\n\nU2l4IGZsZWQu"),
    ],
)
def test_an_embedded_page_is_read(embedded):
    blocks = paragraph("Two died."), '<w:altChunk r:id="chunk"/>', paragraph("It is over.")
    assert text_of(*blocks, embedded=embedded) == "Two died.\n\nSix fled.\n\nIt is over."


@pytest.mark.parametrize(
    ("block", "warning", "is_unread"),
    [
        ('<w:altChunk r:id="chunk"/>', "an embedded document is not read", True),
        (paragraph("<w:r><w:drawing><x:chart/></w:drawing></w:r>"), "a chart is not read", True),
        (paragraph(f"<x:new>{run('Six fled.')}</x:new>"), "'Six fled.' is not read (An unr", True),
        (paragraph('<w:r><w:sym w:font="Odd" w:char="F0AA"/></w:r>'), "w:sym", False),
        (paragraph(math("nary", sub=1, sup=9)), "without its layout, as '(1; 9)'", False),
    ],
)
def test_what_is_not_read_is_named(block, warning, is_unread):
    content = word_file(paragraph("Two died."), block, embedded=("a.rtf", b"{}"))
    row = article_in(content, ".docx")
    assert len(row.warnings) == 1 and warning in row.warnings[0]
    assert row.has_unread_parts == is_unread


def test_a_tables_columns_line_up():
    rows = [
        [cell("Cases", '<w:gridSpan w:val="3"/>')],
        [cell("Town", '<w:vMerge w:val="restart"/>'), cell("2024", '<w:gridSpan w:val="2"/>')],
        [cell("", "<w:vMerge/>"), cell("May"), cell("June/or July")],
        ['<w:trPr><w:gridBefore w:val="1"/></w:trPr>', cell("14/120"), cell("a|b")],
        [cell("All", '<w:hMerge w:val="restart"/>'), cell("", "<w:hMerge/>"), cell("5")],
        ["<w:trPr><w:del/></w:trPr>", cell("Old"), cell("8"), cell("9")],
        [cell("More"), cell(""), cell("7")],
    ]
    assert text_of(table(*rows)).split("\n\n") == [
        "| Cases | | |",
        "| Town | 2024 | 2024 |",
        "| Town | May | June or July |",
        "| | 14;120 | a¦b |",
        "| All | All | 5 |",
        "| More | | 7 |",
    ]


def test_a_heading_above_a_table_stays_with_it():
    heading = paragraph("Sales in millions", style="Heading1")
    sales = table([cell("Pumps"), cell("12")], [cell("Fans"), cell("9")])
    expected = "Sales in millions\n\n| Pumps | 12 |\n\n| Fans | 9 |"
    assert text_of(heading, sales) == expected
    assert text_of(paragraph("Sales rose."), heading, sales) == f"Sales rose.\n\n{expected}"


def test_a_long_file_is_refused_before_it_is_converted(monkeypatch):
    monkeypatch.delattr(mammoth, "convert_to_html")
    content = word_file(paragraph("It killed 46 cows. " * 100) * 600)
    assert "the limit is 1,000,000" in article_in(content, ".docx").reason
