"""What is printed above and below the text: page numbers, running headers and footnotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from numhg.records.formats.pdf.layout import Line, Word, lines_across

_WIDEST_MARGIN, _NARROWEST_MARGIN = 105, 52  # In points.
_SMALLER = 0.93
_MAX_LINES = 3  # In a header or a footer.
_PAGE_NUMBER = re.compile(
    r"""(?ix) [-–—\[(|\ ]* (?:(?:page|p\.|pg\.?)\ ?)? (?:\d{1,3}|1[0-8]\d\d|[ivx]{1,6})
        (?:\ ?(?:of|/)\ ?\d+)?
        [-–—\])|\ ]* | .*\bpage\ \d+(?:\ of\ \d+)? | page\ \d+\b.*[^.]"""
)
_CAPTION = re.compile(r"(?i)\bin (?:thousands|millions|billions)\b|\b000s\b|^(?:table|figure) \d")


def margin(height: float) -> float:
    """Return how far from the edge of a page a header or a footer may stand."""
    return min(_WIDEST_MARGIN, height / 4)


def depth(line: Line, height: float) -> float:
    """Return how far a line is from the top or the bottom of its page, whichever is nearer."""
    return min(line.box.top, height - line.box.bottom)


def clear_margins(pages: Sequence[tuple[Sequence[Word], float]]) -> set[Word]:
    """Remove page numbers and running headers. Each page is given as its words and its height.

    Return the words of the asides: footnotes and other lines that must not interrupt a sentence.
    """
    lines = [lines_across(words) for words, _ in pages]
    sizes = Counter(round(word.size, 1) for words, _ in pages for word in words)
    size = max(sizes, key=lambda size: (sizes[size], size), default=0.0)
    pitches = sorted(b.box.top - a.box.top for page in lines for a, b in pairwise(page))
    pitch = min(pitches[len(pitches) // 4] if pitches else 0, 2.6 * size)
    edges = [dict(_edges(page, height)) for page, (_, height) in zip(lines, pages, strict=True)]
    repeated = _repeated(edges)
    asides = {word for words, _ in pages for word in words if word.size < _SMALLER * size}
    for at, (_, height) in enumerate(pages):
        for line, step in edges[at].items():
            is_outer = depth(line, height) < _NARROWEST_MARGIN
            is_apart = step > 1.4 * pitch or (is_outer and step > 2 * line.size)
            is_at_the_top = line.box.top < height / 2
            if _PAGE_NUMBER.fullmatch(line.text):
                is_running = is_apart or is_outer or line in repeated
            elif line.text.endswith("."):
                is_running = False
            else:
                is_small = line.size < _SMALLER * size
                is_a_header = at > 0 and is_at_the_top and is_small and is_outer and is_apart
                is_running = is_a_header or (line in repeated and step > 1.5 * line.size)
            if is_running and not _CAPTION.search(line.text):
                for word in line.words:
                    word.edited = ""
            elif is_apart and (at > 0 or not is_at_the_top):
                if line in repeated or _is_a_label(line, is_outer and is_at_the_top):
                    asides.update(line.words)
        _remove_note_numbers(lines[at], size)
    return asides


def _edges(lines: list[Line], height: float) -> Iterator[tuple[Line, float]]:
    """Yield a page's outermost lines, each with the widest step between it and the text."""
    for ordered in (lines, lines[::-1]):
        is_near = (
            (line.box.top if ordered is lines else height - line.box.bottom) < margin(height)
            for line in ordered[:_MAX_LINES]
        )
        outer = ordered[: sum(is_near)]
        steps = [abs(b.box.top - a.box.top) for a, b in pairwise(ordered[: len(outer) + 1])]
        for at, line in enumerate(outer):
            inner = ordered[at + 1 : at + 3]
            width = len(line.cells)
            is_a_row = width > 1 and {len(row.cells) for row in inner} == {width}
            if is_a_row and steps[at] < 3 * line.size:
                break
            # The gap above a footer must not make a header of the lines before it.
            own = [step for step in steps[at + 1 :] if step < margin(height)]
            yield line, max([*steps[at : at + 1], *own], default=0 if at else height)


def _repeated(edges: Sequence[dict[Line, float]]) -> set[Line]:
    """Find the lines that other pages repeat in the same place, but for the page's number."""
    alike: defaultdict[tuple[object, ...], set[Line]] = defaultdict(set)
    for page, lines in enumerate(edges):
        for line in lines:
            parts, place = re.split(r"(\d{1,9})", line.text), round(line.box.top / 6)
            alike[place, line.text].add(line)
            for at in range(1, len(parts), 2):
                alike[place, *parts[:at], int(parts[at]) - page, *parts[at + 1 :]].add(line)
    return {line for lines in alike.values() if len(lines) > 1 for line in lines}


def _is_a_label(line: Line, is_at_the_very_top: bool) -> bool:
    """Tell a header or a footer that appears once from a line of the text near the edge."""
    is_a_title = line.text[0].isupper() and not line.text.endswith((".", ",", ":"))
    capitals = sum(not word.text[0].islower() for word in line.words)
    return is_a_title and (is_at_the_very_top or 2 * capitals > len(line.words))


def _remove_note_numbers(lines: list[Line], size: float) -> None:
    """Raise the number that opens a footnote, so that it is left out as the note's mark is."""
    marks: set[str] = set()
    for line in lines:
        first = line.words[0]
        number = re.match(r"(\d+)[.)]?(?=[A-Z]|$)", first.html)
        if number and number[1] in marks and line.size < _SMALLER * size and len(line.cells) < 3:
            marks.remove(number[1])
            first.edited = f"<sup>{number[1]}</sup>{first.html[number.end() :]}"
            continue
        for word in line.words:
            for raised in re.findall(r"<sup>(.*?)</sup>", word.edited or ""):
                marks.update(re.findall(r"\d+", raised))
