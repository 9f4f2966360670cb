"""Text as people type and paste it, made plain, with the way back to its offsets."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from calc.text.broken_words import repairs
from calc.text.markup import ENTITY, may_hold_markup

_ODD_SPACE = re.compile(r"[^\S\t\r\n ]")
_ODD_HYPHEN = re.compile("[\u2010\u2011]")
_RUN = re.compile(r"(?! [^\s\u200b\u2060\ufeff])[\s\u200b\u2060\ufeff]+")  # A lone space is plain.
_ESCAPINGS = 2  # A feed escapes its HTML once more.


def plain_spaces(text: str) -> str:
    """With ordinary spaces and hyphens for non-breaking and thin ones. No offset moves."""
    return _plain_but_for_tabs(text).replace("\t", " ")


def _plain_but_for_tabs(text: str) -> str:
    return _ODD_HYPHEN.sub("-", _ODD_SPACE.sub(" ", text))


@dataclass(frozen=True)
class Spaced:
    """`text` is `typed`, with its markup or its runs of white space made shorter."""

    typed: str
    text: str
    shifts: tuple[tuple[int, int], ...] = ((0, 0),)
    """From each offset in `text` on, how much further along `typed` is."""
    earlier: "Spaced | None" = None
    """The step that gave `typed`, if that is not what the user gave."""

    def offset(self, at: int) -> int:
        """Where a character of `text` stands in `typed`."""
        return at + self.shifts[bisect_right(self.shifts, at, key=lambda pair: pair[0]) - 1][1]

    def span(self, start: int, end: int) -> tuple[str, int, int]:
        """`text[start:end]` as the user gave it, and its offsets there."""
        is_empty, start, last = end <= start, self.offset(start), self.offset(end - 1)
        if last < start and not is_empty:  # It ends in a merged cell, repeated from a row above.
            start, last = last, start
        entity = ENTITY.match(self.typed, last)
        end = entity.end() if entity else last + 1
        return (
            self.earlier.span(start, end) if self.earlier else (self.typed[start:end], start, end)
        )


def spaced(given: str) -> Spaced:
    """What a person sees of it, with single spaces."""
    visible = seen(given)
    return squeezed(visible.text, earlier=visible)


def seen(given: str, whole: bool = False) -> Spaced:
    """Remove markup, and mend ligatures and broken words. Tabs and other line breaks stay.

    With `whole`, as for a draft, the titles and teasers in markup stay too.
    """
    plain = _plain_but_for_tabs(given)
    step = Spaced(plain, plain)
    for _ in range(_ESCAPINGS):
        if not may_hold_markup(step.text):
            break
        from calc.text.markup.fields import pieces_of

        if (pieces := pieces_of(step.text, whole)) is None:
            break
        starts = accumulate((len(text) for _, text in pieces), initial=0)
        shifts = tuple((at, offset - at) for at, (offset, _) in zip(starts, pieces, strict=False))
        joined = _plain_but_for_tabs("".join(text for _, text in pieces))
        step = Spaced(step.text, joined, shifts, step)
    words = mended(step.text, step)
    return step if words.text == step.text else words


def mended(typed: str, earlier: Spaced | None = None) -> Spaced:
    """Spell out ligatures, and join the halves of each word that is broken across lines."""
    parts, shifts, done, length = [], [(0, 0)], 0, 0
    for start, end, replacement in repairs(typed):
        parts += [typed[done:start], replacement]
        length += start - done
        shifts += [(at, start - at) for at in range(length, length + len(replacement))]
        done, length = end, length + len(replacement)
        shifts.append((length, end - length))
    return Spaced(typed, "".join(parts) + typed[done:], tuple(shifts), earlier)


def squeezed(typed: str, keep: tuple[int, int] = (0, 0), earlier: Spaced | None = None) -> Spaced:
    """One space for each run, or a blank line for a paragraph's end. The span `keep` stays."""
    parts, shifts, done = [], [(0, 0)], 0
    for run in _RUN.finditer(typed):
        start, end = run.span()
        if keep[0] <= start < keep[1]:
            continue
        lines = run[0].count("\n") or run[0].count("\r")
        space = "\n\n" if lines > 1 else " "
        is_an_edge = lines == 1 or (not lines and "\t" in run[0])
        if is_an_edge and typed[start - 1 : start].isdigit() and typed[end : end + 1].isdigit():
            space = "\n"  # A space would make 12 and 345 into 12 345.
        parts += [typed[done:start], space]
        done, shift = end, shifts[-1][1] + len(run[0]) - len(space)
        shifts.append((end - shift, shift))
    text = ("".join(parts) + typed[done:]).replace("\t", " ")  # Any in the span `keep`.
    return Spaced(typed, text, tuple(shifts), earlier)
