"""One article from the bytes of a page or a document, wherever they came from."""

from calc.errors import InputError
from numhg.records.fields import DOCUMENTS
from numhg.records.formats.rows import BadRow, Row, WarnedRow


def article_in(
    content: bytes, ending: str, codec: str = "utf-8-sig", whole: bool = False
) -> Row | WarnedRow:
    """Read a file whose `ending` is one of `PAGES`. With `whole`, as for a draft, teasers stay."""
    # Each reader is slow to import.
    if ending in DOCUMENTS:
        return _document_in(content, ending, whole)
    if ending in (".html", ".htm"):
        from numhg.records.formats.pages import web_page_row

        # Unless the user names an encoding, a page's own declaration holds.
        return web_page_row(content if codec == "utf-8-sig" else content.decode(codec), whole)
    from numhg.records.formats.markdown import markdown_row

    return markdown_row(without_nul(content.decode(codec)), whole)


def _document_in(content: bytes, ending: str, whole: bool) -> Row | WarnedRow:
    kind = "PDF" if ending == ".pdf" else "Word"
    try:
        if ending == ".pdf":
            from numhg.records.formats.pdf.document import pdf_row

            return pdf_row(content)
        from numhg.records.formats.word.document import word_row

        return word_row(content, whole)
    except InputError as error:
        reason = str(error)
    except ImportError:
        reason = f"a {kind} file needs the extra: pip install 'numhg[documents]'"
    except Exception as error:  # The libraries pass on whatever their parsers raise.
        cause = type(error).__name__
        reason = f"it is damaged, locked by a password, or not a {kind} file ({cause})"
    return BadRow({"news": ""}, reason)


def without_nul(text: str) -> str:
    """Refuse text that has NUL characters, which is how UTF-16 looks when it is read as UTF-8."""
    if "\0" in text:
        raise UnicodeError("it holds NUL characters")
    return text
