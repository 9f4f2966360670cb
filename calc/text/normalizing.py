"""Normalizing text as people type and paste it, with a map back to its original offsets."""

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
    """Replace non-breaking and thin spaces and hyphens with ordinary ones. No offset moves."""
    return _plain_but_for_tabs(text).replace("\t", " ")


def _plain_but_for_tabs(text: str) -> str:
    return _ODD_HYPHEN.sub("-", _ODD_SPACE.sub(" ", text))


@dataclass(frozen=True)
class MappedText:
    """A changed `text`, with the map from its offsets to those of the `original`."""

    original: str
    text: str
    shifts: tuple[tuple[int, int], ...] = ((0, 0),)
    """Pairs of an offset in `text`, and what to add from there on to get the original offset."""
    earlier: "MappedText | None" = None
    """The step that produced `original`, if that is not the user's own text."""

    def offset(self, at: int) -> int:
        """Return where a character of `text` is in `original`."""
        return at + self.shifts[bisect_right(self.shifts, at, key=lambda pair: pair[0]) - 1][1]

    def span(self, start: int, end: int) -> tuple[str, int, int]:
        """Return `text[start:end]` as the user gave it, with its offsets there."""
        is_empty, start, last = end <= start, self.offset(start), self.offset(end - 1)
        if last < start and not is_empty:  # It ends in a merged cell, repeated from a row above.
            start, last = last, start
        entity = ENTITY.match(self.original, last)
        end = entity.end() if entity else last + 1
        return (
            self.earlier.span(start, end)
            if self.earlier
            else (self.original[start:end], start, end)
        )


def normalize(given: str) -> MappedText:
    """Return the text that a person sees, with single spaces."""
    visible = visible_text(given)
    return collapse_spaces(visible.text, earlier=visible)


def visible_text(given: str, whole: bool = False) -> MappedText:
    """Remove markup, and mend ligatures and broken words. Tabs and other line breaks stay.

    With `whole`, as for a draft, the titles and teasers in markup stay too.
    """
    plain = _plain_but_for_tabs(given)
    step = MappedText(plain, plain)
    for _ in range(_ESCAPINGS):
        if not may_hold_markup(step.text):
            break
        from calc.text.markup.fields import pieces_of

        if (pieces := pieces_of(step.text, whole)) is None:
            break
        starts = accumulate((len(text) for _, text in pieces), initial=0)
        shifts = tuple((at, offset - at) for at, (offset, _) in zip(starts, pieces, strict=False))
        joined = _plain_but_for_tabs("".join(text for _, text in pieces))
        step = MappedText(step.text, joined, shifts, step)
    words = repair_words(step.text, step)
    return step if words.text == step.text else words


def repair_words(original: str, earlier: MappedText | None = None) -> MappedText:
    """Spell out ligatures, and join the halves of each word that is broken across lines."""
    parts, shifts, done, length = [], [(0, 0)], 0, 0
    for start, end, replacement in repairs(original):
        parts += [original[done:start], replacement]
        length += start - done
        shifts += [(at, start - at) for at in range(length, length + len(replacement))]
        done, length = end, length + len(replacement)
        shifts.append((length, end - length))
    return MappedText(original, "".join(parts) + original[done:], tuple(shifts), earlier)


def collapse_spaces(
    original: str, keep: tuple[int, int] = (0, 0), earlier: MappedText | None = None
) -> MappedText:
    """Replace each run of white space with a space or a blank line, except in the span `keep`."""
    parts, shifts, done = [], [(0, 0)], 0
    for run in _RUN.finditer(original):
        start, end = run.span()
        if keep[0] <= start < keep[1]:
            continue
        lines = run[0].count("\n") or run[0].count("\r")
        space = "\n\n" if lines > 1 else " "
        is_an_edge = lines == 1 or (not lines and "\t" in run[0])
        if (
            is_an_edge
            and original[start - 1 : start].isdigit()
            and original[end : end + 1].isdigit()
        ):
            space = "\n"  # A space would make 12 and 345 into 12 345.
        parts += [original[done:start], space]
        done, shift = end, shifts[-1][1] + len(run[0]) - len(space)
        shifts.append((end - shift, shift))
    text = ("".join(parts) + original[done:]).replace("\t", " ")  # Any in the span `keep`.
    return MappedText(original, text, tuple(shifts), earlier)
