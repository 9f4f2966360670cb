"""Words and lines on a page. Lengths are in points, from the page's top left corner."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import pairwise
from typing import NamedTuple

from liteparse.types import AnnotationRect, TextItem, WordBox

# Gaps in a line, in font sizes: within a word, between words, between figures, and between cells.
_NO_GAP, _SPACE, _TAB_GAP, _CELL_GAP = 0.08, 0.3, 0.6, 1.5
SEGMENT_GAP = 0.7  # The narrowest gap between columns, of text or of a table.
_OPENING = re.compile(r"[$£€•◦▪●■\uf0b7]|\(?(?:\d{1,2}|[a-z])[.)]")  # It belongs with what follows.


ColumnEdges = tuple[float, float]
"""The left and right edges of a table's column."""


class Box(NamedTuple):
    """A rectangle on a page."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of(cls, shape: AnnotationRect | TextItem | WordBox) -> "Box":
        """Convert one of liteparse's rectangles."""
        return cls(shape.x, shape.y, shape.x + shape.width, shape.y + shape.height)

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        """Return the smallest box that holds all of the given boxes."""
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    def holds(self, other: "Box") -> bool:
        """Return whether the centre of another box is inside this box."""
        x, y = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def is_level_with(self, other: "Box") -> bool:
        """Return whether two boxes share at least half of the smaller height."""
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return 2 * shared >= min(self.bottom - self.top, other.bottom - other.top)


@dataclass(eq=False, slots=True)
class Word:
    """A word on a page."""

    text: str
    box: Box
    size: float
    is_bold: bool
    item: int
    """The index of liteparse's run of text that holds the word."""
    edited: str | None = None
    """HTML to use in place of `text`. It is empty for a word that is no part of the story."""

    @property
    def html(self) -> str:
        """The word's HTML, after any edit."""
        return escape(self.text) if self.edited is None else self.edited


@dataclass(frozen=True, eq=False)
class Line:
    """Words that are level with one another, from left to right."""

    words: Sequence[Word]

    @cached_property
    def box(self) -> Box:
        """The rectangle around the words."""
        return Box.around(word.box for word in self.words)

    @cached_property
    def text(self) -> str:
        """The words, joined by spaces."""
        return " ".join(word.text for word in self.words)

    @cached_property
    def size(self) -> float:
        """The median font size."""
        return sorted(word.size for word in self.words)[len(self.words) // 2]

    @cached_property
    def cells(self) -> list[str]:
        """The line's HTML, split only at gaps too wide for prose. `segments` splits at more."""
        cells = [self.words[0].html]
        for before, word in pairwise(self.words):
            # Only liteparse's runs of text can be parted by anything but a plain space.
            gap = (
                (word.box.left - before.box.right) / self.size
                if word.item != before.item
                else _SPACE
            )
            if gap > _CELL_GAP:
                cells.append(word.html)
            elif abs(gap) < _NO_GAP or word.html.startswith("<sup>"):
                cells[-1] += word.html
            else:
                cells[-1] += ("\t" if gap > _TAB_GAP else " ") + word.html
        return cells

    @property
    def html(self) -> str:
        """The line's HTML, with a tab between its cells."""
        return "\t".join(self.cells)

    @cached_property
    def segments(self) -> list["Line"]:
        """The line's words, split at each gap or dot leader that could separate two columns."""
        groups: list[list[Word]] = []
        for word in [word for word in self.words if word.text.strip(".…")] or self.words:
            last = groups[-1] if groups else []
            is_near = last and word.box.left - last[-1].box.right < SEGMENT_GAP * self.size
            opens = len(last) == 1 and _OPENING.fullmatch(last[0].text)
            if is_near or opens or (last and word.text in ("%", ")")):
                last.append(word)
            else:
                groups.append([word])
        return list(map(Line, groups))

    def overlaps(self, below: "Line") -> bool:
        """Return whether the next line is less than a line lower, as beside a cell that wraps."""
        return below.box.bottom - self.box.bottom < 0.8 * below.size

    def seen(self) -> list["Line"]:
        """Return the line without its removed words, or no line if it has no others."""
        words = [word for word in self.words if word.edited != ""]
        return [Line(words)] if words else []


def words_of(items: Sequence[TextItem]) -> list[Word]:
    """Split a page's runs of text into words."""
    words = []
    for at, item in enumerate(items):
        size, is_bold = (
            item.font_height or item.height or 1.0,
            "bold" in (item.font_name or "").lower(),
        )
        spelled = "".join(word.text for word in item.words)
        is_split = not item.rotation and spelled == "".join(item.text.split())
        parts: Sequence[TextItem | WordBox] = item.words if is_split else [item]
        words += [Word(part.text, Box.of(part), size, is_bold, at) for part in parts]
    return [word for word in words if word.text.strip()]


def lines_across(words: Iterable[Word], keep_removed: bool = False) -> list[Line]:
    """Group words into lines from the top down, whatever their columns."""
    items: dict[int, list[Word]] = {}
    for word in words:
        if keep_removed or word.edited != "":
            items.setdefault(word.item, []).append(word)
    groups: list[list[Word]] = []
    for item in sorted(items.values(), key=lambda item: item[0].box.top + item[0].box.bottom):
        if groups and _is_on(groups[-1], item[0]):
            groups[-1] += item
        else:
            groups.append(item)
    return [Line(sorted(group, key=lambda word: word.box.left)) for group in groups]


def _is_on(line: list[Word], word: Word) -> bool:
    return line[0].box.is_level_with(word.box) or line[-1].box.is_level_with(word.box)
