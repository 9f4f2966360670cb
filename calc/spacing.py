"""White space as people type and paste it, made plain."""

import re
from bisect import bisect_right
from dataclasses import dataclass

_ODD_SPACE = re.compile(r"[^\S\r\n ]")
_ODD_HYPHEN = re.compile("[\u2010\u2011]")
_SPACE = r"(?:[\s\u200b\u2060\ufeff]|&(?:nbsp|thinsp|ensp|emsp|#160|#8239|#8201|#x[aA]0);)"
_RUN = re.compile(rf"(?! [^\s&\u200b\u2060\ufeff]){_SPACE}+")  # A lone space is plain already.


def plain_spaces(text: str) -> str:
    """With ordinary spaces and hyphens for non-breaking and thin ones. No offset moves."""
    return _ODD_HYPHEN.sub("-", _ODD_SPACE.sub(" ", text))


@dataclass(frozen=True)
class Spaced:
    """`text` is `typed` with one space for each run, or a blank line for a paragraph's end."""

    typed: str
    text: str
    shifts: tuple[tuple[int, int], ...]
    """From each offset in `text` on, how much further along `typed` is."""

    def offset(self, at: int) -> int:
        """Where a character of `text` stands in `typed`."""
        return at + self.shifts[bisect_right(self.shifts, at, key=lambda pair: pair[0]) - 1][1]

    def span(self, start: int, end: int) -> tuple[str, int, int]:
        """`text[start:end]` as it was typed, and its offsets there."""
        start, end = self.offset(start), self.offset(end - 1) + 1
        return self.typed[start:end], start, end


def spaced(typed: str, keep: tuple[int, int] = (0, 0)) -> Spaced:
    """The span `keep` stays as it is."""
    typed = plain_spaces(typed)
    parts, shifts, done = [], [(0, 0)], 0
    for run in _RUN.finditer(typed):
        start, end = run.span()
        if keep[0] <= start < keep[1]:
            continue
        lines = run[0].count("\n") or run[0].count("\r")
        space = "\n\n" if lines > 1 else " "
        if lines == 1 and typed[start - 1 : start].isdigit() and typed[end : end + 1].isdigit():
            space = "\n"  # A space would make 12 and 345 into 12 345.
        parts += [typed[done:start], space]
        done, shift = end, shifts[-1][1] + len(run[0]) - len(space)
        shifts.append((end - shift, shift))
    return Spaced(typed, "".join(parts) + typed[done:], tuple(shifts))
