"""A blank in a headline, and what the characters around it say about the missing number."""

import re
from dataclasses import dataclass
from functools import cached_property

from calc.arguments import expect
from calc.errors import InputError
from calc.quantities.nouns import counted
from calc.quantities.numerals import Numeral
from calc.quantities.quantity import Quantity, read_quantity
from calc.quantities.scanning import find_numerals
from calc.text.normalizing import normalize

BLANK = "____"
MAX_HEADLINE = 1000
MAX_BLANKS = 8
_BLANKS = re.compile(r"_{3,}|\[MASK\]|<mask>|<extra_id_\d+>", re.IGNORECASE)
# This number is parsed in the blank's place. It can be a count, a day, an hour or a short year.
_STAND_IN = "17"


@dataclass(frozen=True)
class Slot:
    """A blank, as the text before it and the text after it."""

    before: str
    after: str

    def filled(self, number: str) -> str:
        """Return the headline with `number` in the blank."""
        return self.before + number + self.after

    def written(self, number: str) -> str:
        """Return the number with the blank's currency and scale: `$640K` for 640."""
        return self.shape.text.replace(_STAND_IN, number, 1)

    @cached_property
    def _numerals(self) -> tuple[Numeral, list[Numeral]]:
        numerals = find_numerals(self.filled(_STAND_IN))
        at_blank = [n for n in numerals if n.start <= len(self.before) < n.end]
        return (at_blank or find_numerals(_STAND_IN))[-1], [
            n for n in numerals if n not in at_blank
        ]

    @property
    def shape(self) -> Numeral:
        """The kind, scale, unit and hedge that any number in the blank would have."""
        return self._numerals[0]

    @cached_property
    def quantity(self) -> Quantity:
        """What the headline says of any number in the blank."""
        shape, text = self.shape, self.filled(_STAND_IN)
        return read_quantity(shape, text[: shape.start], text[shape.end :], in_headline=True)

    @property
    def counts_things(self) -> bool:
        """Whether a noun for what is counted follows the blank."""
        return bool(counted(re.sub(r"^[KMBT]\b", "", self.after)))

    @property
    def is_age(self) -> bool:
        """Whether the blank is someone's age."""
        stands_alone = self.after[:1] in ("", ",", ":", ";")
        return bool(
            re.match(r"(?i)\W(?:year|month|week|day)s?\Wold", self.after)
            or re.search(r"(?i)\b(?:aged?|turns) $", self.before)
            or (stands_alone and self.before.lower().endswith((", ", " at ")))
        )

    @property
    def others(self) -> list[Numeral]:
        """The numerals that the headline already has."""
        return self._numerals[1]


def split_at_blanks(masked_headline: str) -> list[str]:
    """Return the text before, between and after the blanks."""
    check_length(masked_headline, MAX_HEADLINE)
    parts = _BLANKS.split(normalize(masked_headline).text.strip())
    if len(parts) == 1:
        raise InputError(f"the headline {masked_headline!r} has no blank: mark one with {BLANK}")
    if len(parts) > MAX_BLANKS + 1:
        raise InputError(f"the headline has {len(parts) - 1} blanks; the limit is {MAX_BLANKS}")
    return parts


def check_length(headline: str, limit: int) -> None:
    """Refuse a headline that is not text, or that has more than `limit` characters."""
    expect("the headline", headline, str)
    if len(headline) > limit:
        raise InputError(f"the headline has {len(headline):,} characters; the limit is {limit:,}")


def slot_for(before: str, numeral: Numeral, after: str) -> Slot:
    """Blank out a numeral's figure, and leave its currency, scale and suffix standing."""
    text = numeral.text
    if figure := re.search(r"\.?\d(?:[\d,./\s]*\d)?", text):
        return Slot(before + text[: figure.start()], text[figure.end() :] + after)
    kept = re.search(r"(?i)[- ](?:thousand|[mb]illion|trillion|[mb]l?n|lakh|crore)$", text)
    if kept:
        return Slot(before, kept[0] + after)
    return Slot(before, text[-2:].lower() + after if numeral.is_rank else after)


def ordinal_suffix(number: str) -> str:
    """Return `st`, `nd`, `rd` or `th`."""
    if number[-2:] in ("11", "12", "13"):
        return "th"
    return {"1": "st", "2": "nd", "3": "rd"}.get(number[-1:], "th")
