"""A text as a person sees it, in sentences, with its tables written as sentences too."""

import datetime
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from calc.preemption import preemption_point
from calc.quantities.scanning import check_size
from calc.rewriting import Span, rewritten
from calc.tables.cells import Cell
from calc.tables.sentences import as_sentences
from calc.text.date_stamps import headed_day, says_published, stamped_day, without_updates
from calc.text.dates import find_dateline
from calc.text.normalizing import MappedText, collapse_spaces, normalize, visible_text
from calc.text.sentences import sentence_spans
from calc.text.terms import terms_in
from calc.text.titles_and_teasers import without_first_line_title, without_teasers, without_title


@dataclass(frozen=True)
class Document:
    """A text in sentences. Offsets are into `text`, and `source` maps them to the user's own."""

    source: MappedText
    text: str
    sentences: tuple[Span, ...]
    cells: Mapping[int, Cell]
    """The cells of its tables, each by the index of the sentence that states it."""
    date: datetime.date | None

    @cached_property
    def terms(self) -> list[set[str]]:
        """Return the content words of each sentence."""
        return [terms_in(self.text[start:end]) for start, end in self.sentences]


def read_document(text: str, date: datetime.date | None = None, title: str | None = "") -> Document:
    """Read a text of any length. `date` is the day of publication, if it has no dateline.

    A headline above the story is no part of the document, and nor is an echo of `title` there.
    With a `title` of None, both are kept.
    """
    check_size(text)
    source = visible_text(text)
    original, date = _as_first_published(without_teasers(source.text), date)
    kept = original if title is None else _untitled(original, title)
    pieces, cells = as_sentences(original, kept)
    if cells:
        source = rewritten(original, pieces, source)
        kept = source.text
    source = collapse_spaces(kept, _dateline_span(kept), source)
    dateline = find_dateline(source.text)
    sentences, placed = _sentences(source, dateline.end if dateline else 0, cells)
    date = dateline.date if dateline else date or headed_day(original)
    return Document(source, source.text, tuple(sentences), placed, date)


def _sentences(
    source: MappedText, start: int, cells: Mapping[Cell, Span]
) -> tuple[list[Span], dict[int, Cell]]:
    """Split the prose into sentences. Each cell's span in `source.original` is one more."""
    text = source.text
    spans: list[Span] = []
    placed = {}
    for cell, span in cells.items():
        preemption_point()
        at, end = (bisect_left(range(len(text)), o, lo=start, key=source.offset) for o in span)
        if prose := text[start:at].strip() and sentence_spans(text[start:at]):
            spans += [(start + first, start + last) for first, last in prose]
        placed[len(spans)], start = cell, min(len(text), end + len("\n\n"))
        spans.append((at, start))
    if start < len(text) or not spans:
        spans += sentence_spans(text, start)
    return spans, placed


def _untitled(text: str, title: str) -> str:
    _, end = _dateline_span(text)
    untitled = without_title(text, normalize(title).text, end)
    return untitled if untitled != text else without_first_line_title(text, end)


def _dateline_span(text: str) -> Span:
    opening = len(text) - len(text.lstrip())
    dateline = find_dateline(text[opening:])
    return (opening, opening + dateline.end) if dateline else (0, 0)


def _as_first_published(text: str, given: datetime.date | None) -> tuple[str, datetime.date | None]:
    """Blank out the stamps of updates, unless they are the only date. Return the text and date."""
    if says_published(text):
        return without_updates(text), stamped_day(text) or given
    updated = stamped_day(text, of_update=True)
    return without_updates(text) if given and updated and given < updated else text, given
