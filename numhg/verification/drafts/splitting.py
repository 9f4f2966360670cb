"""Where each of a draft's sentences starts and ends."""

import re
from itertools import pairwise

from calc.errors import InputError
from calc.quantities.scanning import check_size
from calc.text.dates import find_dateline
from calc.text.normalizing import MappedText, collapse_spaces, visible_text
from calc.text.sentences import sentence_spans

_BETWEEN_BARS = re.compile(r"\| (?=\|)")


def sentence_spans_of(draft: str) -> list[tuple[int, int]]:
    """Return the trimmed offsets, in the draft as given, of every sentence that a person sees.

    Titles, teasers and the rows of tables are sentences too. An opening dateline is not.
    """
    try:
        check_size(draft)
        visible = visible_text(draft, whole=True)
    except InputError as error:
        raise InputError(f"'draft': {error}") from None
    if not visible.text.strip():
        raise InputError("'draft' is empty")
    opening = len(visible.text) - len(visible.text.lstrip())
    dateline = find_dateline(visible.text[opening:])
    start = opening + dateline.end if dateline else 0
    source = collapse_spaces(visible.text, (0, start), visible)
    starts = {at for at, _ in sentence_spans(source.text, start)} | _row_starts(source)
    spans = []
    for first, last in pairwise([*sorted(starts), len(source.text)]):
        text = source.text[first:last]
        if any(map(str.isalnum, text)):
            trimmed = last - len(text.lstrip()), first + len(text.rstrip())
            spans.append(source.span(*trimmed)[1:])
    return spans


def _row_starts(source: MappedText) -> set[int]:
    """Find the rows of a table that only one line break parts from the row above."""
    return {
        bars.end()
        for bars in _BETWEEN_BARS.finditer(source.text)
        if "\n" in source.original[source.offset(bars.start()) : source.offset(bars.end())]
    }
