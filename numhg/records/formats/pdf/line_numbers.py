"""The numbers that count a page's lines, as in a bill or a court's filing."""

from collections.abc import Sequence
from itertools import pairwise

from numhg.records.formats.pdf.layout import Line, Word, lines_across
from numhg.records.formats.pdf.margins import depth, margin

_YEARS = range(1900, 2100)


def remove_line_numbers(words: Sequence[Word], height: float) -> None:
    """Remove the numbers that count a page's lines in its margin."""
    lines = lines_across(words)
    for side in (0, -1):
        ends = {line.words[side]: line for line in lines if _is_a_count(line.words[side].text)}
        if not ends:
            continue
        # A line of prose may open or end with a figure too, but that figure is further in.
        edge = min(ends, key=lambda word: -word.box.right if side else word.box.left).box
        numbers = [w for w in ends if w.box.left < edge.right and w.box.right > edge.left]
        if _counts_lines(numbers, [ends[word] for word in numbers], lines, side, height):
            for word in numbers:
                word.edited = ""
            return


def _is_a_count(text: str) -> bool:
    return len(text) < 5 and text.isascii() and text.isdigit() and int(text) not in _YEARS


def _counts_lines(
    numbers: list[Word], numbered: list[Line], lines: list[Line], side: int, height: float
) -> bool:
    # The count may start again at 1, as it does for a page's footnotes.
    steps = {int(b.text) - int(a.text) for a, b in pairwise(numbers) if b.text != "1"}
    if steps not in ({1}, {5}, {10}):
        return False
    edge = max(word.box.right for word in numbers), min(word.box.left for word in numbers)
    counted = set(numbers)
    for line in lines:
        is_in_the_body = depth(line, height) > margin(height)
        is_near = numbers[0].box.top - 3 * line.size < line.box.top < numbers[-1].box.bottom
        others = [word.box for word in line.words if word not in counted]
        if others and (is_in_the_body or is_near):
            if others[0].left < edge[0] if side == 0 else others[-1].right > edge[1]:
                return False
    rests = [
        Line(rest) for line in numbered if (rest := [w for w in line.words if w not in counted])
    ]
    is_prose = 2 * sum(len(rest.cells) == 1 and len(rest.words) > 2 for rest in rests) > len(rests)
    runs_on = any(rest.text[0].islower() for rest in rests)
    is_set_apart = all(
        _gap_beside(line, side) > 0.5 * line.size for line in numbered if len(line.words) > 1
    )
    if side:  # A column of figures on the right is more often a table's.
        return is_prose and is_set_apart and runs_on
    # Lines that count their own subjects, as in "1 man died" and "2 were hurt", are not spaced so.
    return is_prose and is_set_apart and (runs_on or len(numbers) > 2)


def _gap_beside(line: Line, side: int) -> float:
    before, after = line.words[:2] if side == 0 else line.words[-2:]
    return after.box.left - before.box.right
