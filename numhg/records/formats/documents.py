"""A Word or PDF file, as one row."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from calc.errors import InputError
from calc.text.date_stamps import stamped_day
from calc.text.markup.story import story_in
from calc.text.markup.tree import parse
from numhg.records.formats.pages import article_row, take_top_heading
from numhg.records.formats.rows import BadRow, Row

_LARGEST_UNPACKED = 50_000_000  # Bytes of text and markup. Pictures are not unpacked.
_WORD = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
_HIDDEN = "//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]"
_UNNAMED_CHARACTER = re.compile(r"\(cid:\d+\)")  # pdfminer's mark for one. It holds no figure.
_BROKEN_WORD = re.compile(r"(?<=il)-\s+(?=lion)|(?<=thou)-\s+(?=sand)|(?<=hun)-\s+(?=dred)")
_STYLES = "p[style-name='Title'] => h1:fresh"


def word_row(content: bytes) -> Row:
    """As it reads with its tracked changes accepted, and without its comments."""
    try:
        with _reading("Word"):
            import mammoth

            html = mammoth.convert_to_html(
                _without_hidden_text(content), style_map=_STYLES, convert_image=lambda _: []
            ).value
        root = parse(html or "<p>")
    except InputError as error:
        return BadRow({"news": ""}, str(error))
    titles = take_top_heading(root)
    story = story_in(root, titles)
    date = stamped_day("\n".join(paragraph.text for paragraph in story))
    return article_row(story, titles[0] if titles else "", date)


def _without_hidden_text(content: bytes) -> io.BytesIO:
    """The file's markup alone. mammoth would read text that Word does not show."""
    visible = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as given, zipfile.ZipFile(visible, "w") as copy:
        parts = [part for part in given.infolist() if part.filename.endswith((".xml", ".rels"))]
        if sum(part.file_size for part in parts) > _LARGEST_UNPACKED:
            raise InputError(f"it unpacks to more than {_LARGEST_UNPACKED // 10**6} MB")
        for part in parts:
            root = etree.fromstring(given.read(part), etree.XMLParser(resolve_entities=False))
            for run in root.xpath(_HIDDEN, namespaces=_WORD):
                run.getparent().remove(run)
            copy.writestr(part.filename, etree.tostring(root))
    return visible


def pdf_row(content: bytes) -> Row:
    try:
        with _reading("PDF"):
            from pdfminer.high_level import extract_text

            text = extract_text(io.BytesIO(content))
    except InputError as error:
        return BadRow({"news": ""}, str(error))
    text = _BROKEN_WORD.sub("", _UNNAMED_CHARACTER.sub("\ufffd", text).replace("\f", ""))
    if not re.search(r"\w", text):
        return BadRow({"news": ""}, "it is a scan, with no text layer: run it through OCR first")
    return {"news": text.strip()}


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except ImportError:
        raise InputError(f"a {kind} file needs the extra: pip install 'numhg[documents]'") from None
    except Exception as error:  # The libraries pass on whatever their parsers raise.
        raise InputError(
            f"it is damaged, locked by a password, or not a {kind} file ({type(error).__name__})"
        ) from None
