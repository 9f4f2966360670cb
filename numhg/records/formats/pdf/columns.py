"""The reading order of a page whose text may be set in columns."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from numhg.records.formats.pdf.layout import SEGMENT_GAP, Line, Word, lines_across

_MIN_WORDS = 3  # In a line of running text.
_MAX_IN_A_CELL = 4  # Words.


def in_columns(words: Sequence[Word]) -> list[list[Line]]:
    """Split a page into stretches of one column each, in reading order."""
    lines = lines_across(words, keep_removed=True)
    for edge in _left_edges(lines):
        bands = list(_bands(lines, edge))
        if any(_are_columns(band, edge) for band in bands):
            return [column for part in _parts(bands, edge) for column in in_columns(part)]
    return [lines] if lines else []


def _left_edges(lines: Sequence[Line]) -> list[float]:
    """Return the places where several lines of running text begin, away from the margin."""
    segments = [segment for line in lines for segment in line.segments]
    starts = Counter(round(segment.box.left) for segment in segments)
    of_prose = {round(segment.box.left) for segment in segments if _runs_on(segment)}
    margin = min((line.box.left + 4 * line.size for line in lines), default=0)
    return [x for x, count in starts.most_common() if count > 1 and x > margin and x in of_prose]


def _bands(lines: Sequence[Line], edge: float) -> Iterator[list[Word]]:
    """Cut the page across, above and below each line that runs through the gutter at `edge`."""
    words = [word for line in lines for word in line.words]
    crossing = [line.box for line in lines if _is_a_wide_row(line, edge)] + [
        word.box
        for word in words
        if word.box.left < edge - 1 and word.box.right > edge - SEGMENT_GAP * word.size
    ]
    cuts = sorted(y for box in crossing for y in (box.top, box.bottom))
    bands: dict[int, list[Word]] = {}
    for word in words:
        bands.setdefault(bisect(cuts, (word.box.top + word.box.bottom) / 2), []).append(word)
    yield from (bands[at] for at in sorted(bands))


def _is_a_wide_row(line: Line, edge: float) -> bool:
    """Return whether a line is a table's row that spans the gutter, though no word of it does."""
    lefts = [segment.box.left for segment in line.segments]
    is_in_cells = len(lefts) > 2 and all(len(s.words) <= _MAX_IN_A_CELL for s in line.segments)
    return is_in_cells and lefts[0] < edge < lefts[-1] and all(abs(x - edge) > 2 for x in lefts)


def _sides(band: Sequence[Word], edge: float) -> tuple[list[Word], list[Word]]:
    left = [word for word in band if word.box.left < edge - 1]
    return left, [word for word in band if word.box.left >= edge - 1]


def _are_columns(band: Sequence[Word], edge: float) -> bool:
    """Return whether there is running text on both sides of the gutter, which a table lacks."""
    counts = [sum(map(_runs_on, lines_across(side))) for side in _sides(band, edge)]
    return min(counts) > 0 and sum(counts) > 2


def _runs_on(line: Line) -> bool:
    in_lower_case = sum(word.text[0].islower() for word in line.words)
    return line.text[0].islower() and in_lower_case >= _MIN_WORDS


def _parts(bands: Sequence[list[Word]], edge: float) -> Iterator[list[Word]]:
    """Yield each band's two columns, and join the bands between that have only one."""
    for is_split, group in groupby(bands, lambda band: _are_columns(band, edge)):
        if is_split:
            yield from (side for band in group for side in _sides(band, edge))
        else:
            yield [word for band in group for word in band]
