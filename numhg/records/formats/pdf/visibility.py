"""Which characters a person does not read: those that are covered, invisible or struck out."""

import re
from collections.abc import Iterator

import numpy as np
import pypdfium2
from liteparse.types import ParsedPage

from numhg.records.formats.pdf.characters import Characters, Mask
from numhg.records.formats.pdf.layout import Box

_SCALE, _MAX_PIXELS = 2.0, 4000  # Pixels to a point, and along a page's longer side.
_CONTRAST, _DARK = 10, 80  # In levels of grey, from 0 to 255.
_NARROWEST = 3  # In pixels. A narrower character goes with its neighbours.
_THICKEST_STROKE = 3.0
_STRIKE_HEIGHTS = (0.12, 0.58)  # Above the baseline, in font sizes.
_MOSTLY = 0.6


class Picture:
    """A page as it is drawn. A character that leaves its box one flat colour cannot be seen."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._scale = min(_SCALE, _MAX_PIXELS / max(page.get_size()))
        self._bitmap = page.render(scale=self._scale, grayscale=True)
        self._pixels = self._bitmap.to_numpy().reshape(self._bitmap.height, -1)

    def is_blank(self) -> bool:
        """Return whether nothing is drawn."""
        return bool(self._pixels.min() == self._pixels.max())

    def unseen(self, characters: Characters) -> tuple[Mask, Mask]:
        """Flag the characters that cannot be seen, and those among them that are blacked out."""
        flat, dark, known = self._probe(characters)
        unseen = np.zeros_like(flat)
        for word in re.finditer(r"\S+", characters.text) if flat.any() else ():
            tested = [at for at in range(*word.span()) if known[at]]
            if not flat[tested].any():
                continue
            for at in range(*word.span()):
                # A thin letter can look flat, and a dash does, so each needs a neighbour's word.
                before = [other for other in tested if other < at][-1:]
                near = flat[before + [other for other in tested if other > at][:1]]
                if known[at]:
                    is_digit = characters.text[at].isdigit()
                    unseen[at] = flat[at] and (is_digit or near.any() or not near.size)
                else:
                    unseen[at] = near.all() and (flat[at] or characters.text[at].isalnum())
        return unseen, unseen & dark

    def _probe(self, characters: Characters) -> tuple[Mask, Mask, Mask]:
        """Flag the boxes that are flat, those that are dark, and the letters that fill a box."""
        height, width = self._pixels.shape
        left, top, right, bottom = (characters.boxes * self._scale).T
        inset, tall = 0.12 * (right - left), bottom - top
        first = np.ceil(left + inset).clip(0, width - 1).astype(int)
        last = (np.floor(right - inset) - 1).clip(0, width - 1).astype(int)
        upper, lower = (np.rint(top + share * tall).clip(0, height) for share in (0.3, 0.8))
        usable = characters.inked & (lower > upper)
        bands = (upper * (height + 1) + lower).astype(int)
        flat, dark = np.zeros_like(usable), np.zeros_like(usable)
        for band in np.unique(bands[usable]):
            at = np.flatnonzero(usable & (bands == band))
            start, end = first[at].min(), max(first[at].max(), last[at].max()) + 1
            rows = self._pixels[slice(*divmod(band, height + 1)), start:end].astype(np.int16)
            # Only changes along a row count, so the top and bottom of a black box do not.
            edges = np.r_[0, (np.abs(np.diff(rows)) > _CONTRAST).any(axis=0).cumsum()]
            flat[at] = edges[(last[at] - start).clip(0)] <= edges[first[at] - start]
            dark[at] = rows[len(rows) // 2, first[at] - start] < _DARK
        is_letter = np.array([letter.isalnum() for letter in characters.text], dtype=bool)
        return flat, dark, usable & is_letter & (last - first + 1 >= _NARROWEST)


def struck_out(characters: Characters, page: ParsedPage) -> tuple[Mask, bool]:
    """Flag the struck-out characters, and tell whether any other stroke crosses a figure."""
    struck = np.zeros_like(characters.inked)
    is_digit = np.array([letter.isdigit() for letter in characters.text], dtype=bool)
    crossed = np.zeros_like(struck)
    for note in page.annotations or ():
        for box in map(Box.of, note.quadpoint_rects or ([note.rect] if note.rect else [])):
            if note.subtype.lower() in ("strikeout", "redact"):
                struck |= characters.inside(box)
            elif note.subtype.lower() in ("ink", "line", "polyline"):
                crossed |= characters.inside(box)
    left, top, right, bottom = characters.boxes.T
    margin, x = 0.2 * (bottom - top), characters.centres[:, 0]
    for start, end, y in _strokes(page):
        near = (top + margin < y) & (y < bottom - margin) & (start <= x) & (x <= end)
        through = [
            at
            for at in np.flatnonzero(near & characters.inked).tolist()
            if _is_through(characters, at, y)
        ]
        # A strike ends with its text. A longer line may be part of a chart or of a table.
        is_a_strike = (right[through] - left[through]).sum() > _MOSTLY * (end - start)
        (struck if is_a_strike else crossed)[through] = True
    return struck, bool((crossed & is_digit & ~struck).any())


def _strokes(page: ParsedPage) -> Iterator[tuple[float, float, float]]:
    """Yield the left, right and height of each thin level shape."""
    if not page.vector_graphics:
        return
    strokes = {
        (min(line.x1, line.x2), max(line.x1, line.x2), line.y1)
        for line in page.vector_graphics.lines
        if line.stroke and abs(line.y1 - line.y2) < 1
    }
    for shape in page.vector_graphics.shapes:
        x, y, width, height = shape.bbox
        if shape.fill and height <= _THICKEST_STROKE and width > height:
            strokes.add((x, x + width, y + height / 2))
    yield from strokes


def _is_through(characters: Characters, at: int, y: float) -> bool:
    lowest, highest = (share * characters.size(at) for share in _STRIKE_HEIGHTS)
    return lowest < characters.baseline(at) - y < highest
