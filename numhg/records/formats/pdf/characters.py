"""A page's characters and their places. liteparse gives nothing smaller than a word."""

import ctypes
import math
from functools import cached_property

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
"""One flag for each character of a page."""

_UNIT = 100_000  # PDFium gives device coordinates as whole numbers.
_LINE_END_HYPHENS = (0x2, 0xFFFE)  # PDFium's marks for a hyphen that may break a word.
_LAST_CODE_POINT = 0x10FFFF


class Characters:
    """A page's characters. `boxes` has the left, top, right and bottom of each one in `text`."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page, self._text_page = page, page.get_textpage()
        handle, count = self._text_page.raw, self._text_page.count_chars()
        self.text = "".join(_character(pdfium.FPDFText_GetUnicode(handle, i)) for i in range(count))
        self.inked = np.array([not letter.isspace() for letter in self.text], dtype=bool)
        rectangles = (pdfium.FS_RECTF * count)()
        for at in np.flatnonzero(self.inked).tolist():
            pdfium.FPDFText_GetLooseCharBox(handle, at, rectangles[at])
        corners = self._on_screen(np.frombuffer(rectangles, np.float32).reshape(count, 2, 2))
        self.boxes = np.hstack([corners.min(axis=1), corners.max(axis=1)])
        self.centres = corners.mean(axis=1)

    def inside(self, box: tuple[float, float, float, float]) -> Mask:
        """Flag the characters whose centres are in a box."""
        is_within = (self.centres >= box[:2]) & (self.centres <= box[2:])
        mask: Mask = is_within.all(axis=1) & self.inked
        return mask

    def baseline(self, at: int) -> float:
        """Return how far below the top of the page a character stands."""
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(self._text_page.raw, at, x, y)
        return float(self._on_screen(np.array([x.value, y.value]))[1])

    def size(self, at: int) -> float:
        """Return a character's font size as it is drawn."""
        matrix = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._text_page.raw, at, matrix)
        nominal = float(pdfium.FPDFText_GetFontSize(self._text_page.raw, at))
        return abs(nominal) * math.hypot(matrix.c, matrix.d)

    def is_from_ocr(self) -> bool:
        """Return whether the text is an invisible layer, as OCR programs lay over a scan."""
        if not self.inked.any():
            return False
        middle = int(np.flatnonzero(self.inked)[self.inked.sum() // 2])
        text = pdfium.FPDFText_GetTextObject(self._text_page.raw, middle)
        mode = pdfium.FPDFTextObj_GetTextRenderMode(text)
        return bool(mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)

    def _on_screen(self, points: NDArray[np.floating]) -> NDArray[np.float64]:
        origin, inverse = self._transform
        return np.asarray((points - origin) @ inverse, dtype=np.float64)

    @cached_property
    def _transform(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The map from the page's coordinates to the screen's, which undoes crop and rotation."""
        convert = pypdfium2.PdfPosConv(self._page, (0, 0, _UNIT, _UNIT, 0))
        corners = ((0, 0), (_UNIT, 0), (0, _UNIT))
        origin, *ends = (np.array(convert.to_page(*corner)) for corner in corners)
        axes = (np.array(ends) - origin) / np.array(self._page.get_size())[:, None]
        return origin, np.linalg.inv(axes).astype(np.float64)


def _character(code: int) -> str:
    if code in _LINE_END_HYPHENS:
        return "-"
    return chr(code) if 0 < code <= _LAST_CODE_POINT else "\ufffd"
