"""Spans of years that have a name: `the 1930s`, `her forties`, `2022/23`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from calc.quantities.numerals import Numeral

_IN_WORDS = "twenties thirties forties fifties sixties seventies eighties nineties".split()
_DECADE = re.compile(
    rf"""(?:\b(?P<whose>his|her|their|my|your|our|the)\ )?(?:\b(?P<part>early|mid|late)[- ])?
        (?P<text>(?<![\w$£€.,])(?<![A-Z]-)(?P<clipped>['’‘])?(?P<digits>(?:1\d|20)\d0|[1-9]0)
                 (?:['’]?s|(?P<something>-?somethings?))
          | \b(?P<word>{"|".join(_IN_WORDS)}))\b""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_A_BOUND = re.compile(r"(?i)\b(?:over|under|top)[- ]$")
_PARTS = {"early": range(5), "mid": range(3, 8), "late": range(5, 10), "": range(10)}
_SEASON = re.compile(
    r"(?<![\d/$£€.,-])(?:((?:1[89]|20)\d\d)[-–/]((?:1[89]|20)?\d\d)|(\d\d)/(\d\d))(?![\d%]|[-/.,]\d)"
)


@dataclass(frozen=True)
class Decade:
    """A decade of the calendar, or of someone's age."""

    numeral: Numeral
    """Its figure is the decade's first year, as it is written: 1930, or 30."""
    kind: Literal["age", "calendar"] | None
    """None for a bare `90s`, which may be either, or a temperature."""
    part: str = ""

    def holds(self, figure: Fraction) -> bool:
        """Return whether a year or age is in the decade. `The 1800s` may also be a century."""
        first = int(self.numeral.figure)
        if first < 100 and figure >= 1000:
            return int(figure) % 100 - first in _PARTS[self.part]
        is_in_century = first % 100 == 0 and (figure - first) // 10 in _PARTS[self.part]
        return is_in_century or int(figure) - first in _PARTS[self.part]

    def agrees_with(self, other: "Decade") -> bool:
        """Return whether this decade may name the same span as another, or contain it."""
        one, two = sorted((self.numeral.figure, other.numeral.figure))
        is_same = one == two or (one < 100 and one == two % 100)
        is_within = self.numeral.figure == one and one % 100 == 0 and two - one < 100
        is_same_part = self.part == other.part or not (self.part and other.part)
        is_same_kind = self.kind == other.kind or not (self.kind and other.kind)
        return is_same_kind and ((is_same and is_same_part) or is_within)


@dataclass(frozen=True)
class Season:
    """`2022/23`, or a longer span such as `1914-18`."""

    numeral: Numeral
    years: tuple[int, int]
    """The last two digits of each year."""


def find_decades(text: str) -> Iterator[Decade]:
    """Yield each decade that a text names."""
    for match in _DECADE.finditer(text):
        start, digits = match.start("text"), match["digits"] or ""
        if digits == "1000" or _A_BOUND.search(text, max(0, start - 6), start):
            continue
        first = int(digits) if digits else 20 + 10 * _IN_WORDS.index(match["word"].lower())
        numeral = Numeral(*match.span("text"), match["text"], "name", Fraction(first), digits)
        part = (match["part"] or "").lower()
        if first > 100 or match["clipped"]:
            yield Decade(numeral, "calendar", part)
        elif match["something"] or (match["whose"] or "the").lower() != "the":
            yield Decade(numeral, "age", part)
        else:
            yield Decade(numeral, None, part)


def find_seasons(text: str) -> Iterator[Season]:
    """Yield each season or span of years that a text names."""
    for match in _SEASON.finditer(text):
        first, last = filter(None, match.groups())
        years = int(first) % 100, int(last) % 100
        if 0 < (years[1] - years[0]) % 100 <= (30 if len(first) == 4 else 1):
            yield Season(Numeral(*match.span(), match[0], "name", Fraction(first), first), years)
