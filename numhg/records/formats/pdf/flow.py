"""Lines and tables in reading order, joined into paragraphs across columns and pages."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

from numhg.records.formats.pdf.layout import Line, Word

_ENDS_A_SENTENCE = re.compile(r"""[.!?:]["'”’)\]]*(?:<sup>[^<]*</sup>)?$""")
_RUNS_ON = re.compile(
    r"(?:[,$£€–-]|\b(?:a|an|and|at|by|for|from|in|of|on|or|than|that|the|to|was|were|with))$"
)
_ITEM = re.compile(r"[•◦▪●■\uf0b7]|\(?(?:\d{1,2}|[a-z])[.)] [A-Z]")
_ITEM_NUMBER = re.compile(r"^\d{1,2}[.)] (?=[A-Z])")
_SAME_SIZE = 0.07
_HALF_FULL = 0.55


@dataclass(frozen=True)
class Table:
    """A table on a page."""

    rows: list[list[str]]
    """Each cell is HTML."""


@dataclass(frozen=True)
class Placed:
    """A line, with what is known of its surroundings."""

    line: Line
    page: int
    right_edge: float
    """Where the longest line of its column ends."""
    is_aside: bool = False


def placed(lines: Sequence[Line], page: int, asides: Container[Word]) -> Iterator[Placed]:
    """Give each of a column's lines the right edge of the text. `asides` are words."""
    for line in lines:
        is_aside = 2 * sum(word in asides for word in line.words) > len(line.words)
        near = (o for o in lines if abs(o.box.left - line.box.left) < 4 * line.size)
        yield Placed(line, page, max((o.box.right for o in near), default=0), is_aside)


def as_html(parts: Iterable[Placed | Table]) -> str:
    """Join lines into paragraphs. An aside waits for the end of the paragraph that it falls in."""
    blocks: list[str] = []
    paragraph: list[Placed] = []
    waiting: list[Placed] = []
    for part in (*parts, Table([])):
        if isinstance(part, Placed) and part.is_aside:
            waiting.append(part)
            continue
        if isinstance(part, Placed) and paragraph and _continues(paragraph[-1], part):
            paragraph.append(part)
            continue
        blocks.append(_paragraph(paragraph))
        if waiting:
            blocks.append(as_html(Placed(p.line, p.page, p.right_edge) for p in waiting))
        paragraph, waiting = [part] if isinstance(part, Placed) else [], []
        if isinstance(part, Table) and part.rows:
            rows = ("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in part.rows)
            blocks.append(f"<table>{''.join(rows)}</table>")
    return "".join(blocks)


def _paragraph(lines: Sequence[Placed]) -> str:
    text = "\n".join(part.line.html for part in lines)
    return f"<p>{_ITEM_NUMBER.sub('', text)}</p>" if text else ""


def _continues(above: Placed, below: Placed) -> bool:
    first, second = above.line, below.line
    if abs(first.size - second.size) > _SAME_SIZE * first.size:
        return second.text[0].islower() and not _ENDS_A_SENTENCE.search(first.html)
    is_an_item = _ITEM.match(second.text) and (_may_end(above) or _ITEM.match(first.text))
    if second.html.startswith("<sup>") or is_an_item:
        return False
    if second.text[0].islower() or _RUNS_ON.search(first.text):
        return True
    next_word = second.words[0].box.right - second.words[0].box.left
    is_full = first.box.right + next_word + first.size > above.right_edge
    drop = second.box.top - first.box.top if above.page == below.page else 0
    if _ENDS_A_SENTENCE.search(first.html):
        return is_full and 0 < drop < 1.55 * first.size
    is_a_heading = all(w.is_bold for w in first.words) != all(w.is_bold for w in second.words)
    is_justified = first.box.right > above.right_edge - 1 and first.words[-1].text.islower()
    is_in_cells = len(first.cells) + len(second.cells) > 2 and not is_justified
    if is_a_heading or is_in_cells or drop > 3.2 * first.size:
        return False
    if second.text[0].isupper():
        return is_full and len(first.words) > 3
    return not _may_end(above)


def _may_end(part: Placed) -> bool:
    box = part.line.box
    is_short = box.right - box.left < _HALF_FULL * (part.right_edge - box.left)
    return is_short or bool(_ENDS_A_SENTENCE.search(part.line.html))
