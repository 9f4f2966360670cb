"""Finding damaged pages. PDFium draws as much of a broken stream as it can, and reports nothing."""

import io
import re
import zlib
from collections.abc import Iterator

import pypdfium2

_STREAM = re.compile(rb">>\s*stream\r?\n")
_CHAINED = re.compile(rb"/(?:ASCII85|ASCIIHex|LZW|RunLength)Decode")
_BLOCK, _LARGEST = 2**16, 2**26  # In bytes. A larger stream is not checked to its end.


def has_broken_stream(content: bytes) -> bool:
    """Return whether any compressed stream but a picture's is corrupt or cut short.

    The streams of an encrypted file all seem so, until `exported` has decrypted them.
    """
    return any(
        b"/FlateDecode" in entries and not _CHAINED.search(entries) and not _inflates(data)
        for entries, data in _streams(content)
        if not re.search(rb"/Subtype\s*/Image", entries)
    )


def has_stream(content: bytes) -> bool:
    """Return whether an exported page has content. Programs write some even for a blank page."""
    return next(_streams(content), None) is not None


def exported(document: pypdfium2.PdfDocument, index: int) -> bytes:
    """Return one page as a file of its own, with its streams still compressed as they were."""
    file = io.BytesIO()
    with pypdfium2.PdfDocument.new() as single:
        single.import_pages(document, [index])
        single.save(file)
    return file.getvalue()


def _streams(content: bytes) -> Iterator[tuple[bytes, memoryview]]:
    done = 0
    while start := _STREAM.search(content, done):
        entries = content[max(done, content.rfind(b" obj", done, start.start())) : start.start()]
        end = content.find(b"endstream", start.end())
        done = len(content) if end < 0 else end
        yield entries, memoryview(content)[start.end() : done]


def _inflates(data: memoryview) -> bool:
    inflater, size = zlib.decompressobj(), 0
    try:
        for at in range(0, len(data), _BLOCK):
            size += len(inflater.decompress(data[at : at + _BLOCK]))
            if inflater.eof or size > _LARGEST:
                return True
    except zlib.error:
        return False
    return len(data) <= len(b"\r\n")
