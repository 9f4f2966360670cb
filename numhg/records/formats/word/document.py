"""A Word file, as one row."""

import re
from collections.abc import Iterable, Iterator

import mammoth

from calc.errors import InputError
from calc.quantities.scanning import MAX_CHARACTERS
from calc.text.markup.tree import Element, parse
from numhg.records.formats.pages import document_row
from numhg.records.formats.rows import BadRow, Row, WarnedRow
from numhg.records.formats.word.embedded import insert_pages, take_pages, unread_objects
from numhg.records.formats.word.equations import spaced_fractions, write_out_equations
from numhg.records.formats.word.formatting import Styles, apply_formatting
from numhg.records.formats.word.package import Package, W
from numhg.records.formats.word.simplifying import simplify

_STYLES = "p[style-name='Title'] => h1:fresh"
_SKIPPED_ELEMENT = re.compile(r"An unrecognised element was ignored: (?:\{.*\}|.*:)?(?P<name>.*)")
# Messages about looks and pictures, which lose no text.
_HARMLESS = re.compile(r"(?i)Unrecognised \w+ style|\w+ style with ID|.*\bimage")
_NOTE_BACKLINKS = (
    "//li/*/a[starts-with(@href, '#footnote-ref') or starts-with(@href, '#endnote-ref')]"
)


def word_row(content: bytes, whole: bool = False) -> Row | WarnedRow:
    """Read a Word file with its tracked changes accepted, and without its comments.

    With `whole`, as for a draft, teasers are kept.
    """
    package = Package(content)
    parts = package.parts_with_root(f"{W}document", f"{W}footnotes", f"{W}endnotes")
    _check_length(parts.values())
    styles = Styles(package.parts_with_root(f"{W}styles").values())
    notes: list[str] = []
    unread: list[str] = []
    pages: dict[str, Element] = {}
    for name, part in parts.items():
        apply_formatting(part, styles)
        simplify(part)
        notes += write_out_equations(part)
        pages |= take_pages(package, name)
        unread += unread_objects(part)
    result = mammoth.convert_to_html(
        package.saved(), style_map=_STYLES, include_embedded_style_map=False, convert_image=_nothing
    )
    for message in (message.message for message in result.messages):
        if skipped := _SKIPPED_ELEMENT.fullmatch(message):
            unread += _skipped_text(skipped["name"], parts.values(), message)
        elif not _HARMLESS.match(message):
            notes.append(message)
    root = parse(spaced_fractions(result.value) or "<p>")
    insert_pages(root, pages)
    for link in root.xpath(_NOTE_BACKLINKS):
        link.text = None
    row = document_row(root, whole=whole)
    warnings = tuple(dict.fromkeys([*unread, *notes]))
    if isinstance(row, BadRow):
        return BadRow(row.columns, "; ".join(["it has no text", *warnings]))
    return WarnedRow(row, warnings, has_unread_parts=bool(unread))


def _check_length(parts: Iterable[Element]) -> None:
    """Refuse a long file before mammoth, which is slow, has read it."""
    count = 0
    for part in parts:
        count += sum(len(text.text or "") for text in part.iter(f"{W}t"))
        count += 2 * sum(p.find(f".//{W}t") is not None for p in part.iter(f"{W}p"))
    if count > MAX_CHARACTERS:
        raise InputError(f"the text has {count:,} characters; the limit is {MAX_CHARACTERS:,}")


def _skipped_text(name: str, parts: Iterable[Element], message: str) -> Iterator[str]:
    """Yield mammoth's message with the text that was lost. Most skipped elements hold none."""
    for element in (element for part in parts for element in part.iter(f"{{*}}{name}")):
        if text := "".join(run.text or "" for run in element.iter("{*}t")).strip():
            yield f"the text {text[:40]!r} is not read ({message})"
            return


def _nothing(_picture: object) -> list[object]:
    return []
