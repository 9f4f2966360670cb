"""A numeral: one number in a text, with its kind, scale, unit and hedge."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from calc.quantities.hedges import Hedge

MAX_DIGITS = 30
SCALE_LETTERS = {"K": 10**3, "M": 10**6, "B": 10**9, "T": 10**12}
LETTER_OF = {size: letter for letter, size in SCALE_LETTERS.items()}
BEFORE_A_RANK = re.compile(r"(?i)(?:\bno\. ?|#)$")

Kind = Literal[
    "cardinal", "ordinal", "fraction", "implied", "vague",
    "year", "day", "clock", "name", "roman", "dateline",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Numeral:
    """A number in a text. The examples below are for `nearly $9.7 million`."""

    start: int
    end: int
    text: str
    """`$9.7 million`: the span, with its sign, currency and scale; or the whole name or date."""
    kind: Kind
    figure: Fraction
    """9.7, never negative."""
    digits: str = ""
    """`9.7` as it is spelled. Empty for a number in words."""
    scale: int = 1
    negative: bool = False
    unit: str | None = None
    """`dollar`"""
    hedge: Hedge | None = None
    month: int | None = None
    range_end: Literal["low", "high"] | None = None
    currency: str | None = None
    """`USD`, only where the text says whose dollar it is."""
    ceiling: int | None = None
    """The upper bound of a vague amount. Its `figure` is the lower bound."""
    part: Literal["major", "minor"] | None = None
    """Its place in a measure such as `4 years and 6 months`."""
    may_be_meters: bool = False
    """Whether its `m` was read as millions, though nothing around it rules out meters."""

    @property
    def is_amount(self) -> bool:
        """Whether it can be rounded and scaled."""
        return self.kind in ("cardinal", "ordinal", "fraction")

    @property
    def is_label(self) -> bool:
        """Whether it names something, and so can only be copied."""
        return self.kind in ("name", "roman", "clock", "day")

    @property
    def is_rank(self) -> bool:
        """Whether it is an ordinal."""
        return self.kind == "ordinal"

    @property
    def counts(self) -> bool:
        """Whether it is a cardinal or an ordinal."""
        return self.kind in ("cardinal", "ordinal")

    @property
    def value(self) -> Fraction:
        """The figure with its sign and its scale."""
        if self.scale == 1 and not self.negative:
            return self.figure  # The usual case, and fractions are slow.
        return self.figure * (-self.scale if self.negative else self.scale)
