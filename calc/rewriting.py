"""A text that is assembled from pieces of another, with a map back to the other's offsets."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from calc.text.normalizing import MappedText

Span = tuple[int, int]


class Piece(NamedTuple):
    """Text that stands for the span from `start` to `end` of an earlier text."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Rewritten(MappedText):
    """`text` is the pieces joined. They may repeat parts of `original`, in any order."""

    pieces: Sequence[Piece] = ()
    starts: Sequence[int] = ()

    def span(self, start: int, end: int) -> tuple[str, int, int]:
        """Return the user's own text for a span. A reworded piece maps to the whole original."""
        (first, after_first), (before_last, last) = self._origin(start), self._origin(end - 1)
        start, end = min(first, before_last), max(after_first, last)
        return (
            self.earlier.span(start, end)
            if self.earlier
            else (self.original[start:end], start, end)
        )

    def _origin(self, at: int) -> tuple[int, int]:
        index = bisect_right(self.starts, at) - 1
        piece = self.pieces[index]
        if len(piece.text) != piece.end - piece.start or not self.original.startswith(
            piece.text, piece.start
        ):
            return piece.start, piece.end
        offset = piece.start + at - self.starts[index]
        return offset, offset + 1


def rewritten(original: str, pieces: Sequence[Piece], earlier: MappedText) -> Rewritten:
    """Join pieces of `original`, which is the text of the step `earlier`."""
    pieces = [piece for piece in pieces if piece.text]
    starts = list(accumulate((len(piece.text) for piece in pieces[:-1]), initial=0))
    text = "".join(piece.text for piece in pieces)
    return Rewritten(original, text, earlier=earlier, pieces=pieces, starts=starts)
