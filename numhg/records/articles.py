"""One article from the bytes of a page or a document, wherever they came from."""

from numhg.records.fields import DOCUMENTS
from numhg.records.formats.rows import Row


def article_in(content: bytes, ending: str, codec: str = "utf-8-sig") -> Row:
    """`ending` is one of `PAGES`. Each reader is slow to import."""
    if ending in DOCUMENTS:
        from numhg.records.formats.documents import pdf_row, word_row

        return pdf_row(content) if ending == ".pdf" else word_row(content)
    if ending in (".html", ".htm"):
        from numhg.records.formats.pages import web_page_row

        # Unless the user names an encoding, a page's own declaration holds.
        return web_page_row(content if codec == "utf-8-sig" else content.decode(codec))
    from numhg.records.formats.markdown import markdown_row

    return markdown_row(without_nul(content.decode(codec)))


def without_nul(text: str) -> str:
    """UTF-16 with no byte-order mark is valid UTF-8, but for these."""
    if "\0" in text:
        raise UnicodeError("it holds NUL characters")
    return text
