"""Amounts that give only a size: `dozens`, `several hundred`, `six-figure`."""

import re

from calc.text.words import CARDINALS, SCALE_WORDS

_SIZES = SCALE_WORDS | {"ten": 10, "score": 20, "lakh": 10**5, "crore": 10**7}
_SIZE = "|".join(SCALE_WORDS)
_DIGITS = {"single": 1, "double": 2, "triple": 3} | {
    w: n for w, n in CARDINALS.items() if 3 < n < 11
}
_VAGUE = re.compile(
    rf"""(?P<many>ten|dozen|hundred)s\ of\ (?P<of>thousand|million|billion)s\b
       | (?P<plural>{_SIZE}|lakh|crore|score(?=s\ of\ [a-z]))s\b
       | (?:(?:several|a\ few|few|many)\ |multi-?)(?P<few>{_SIZE})s?\b
       | (?P<digits>{"|".join(_DIGITS)})[- ](?:figure|digit)s?\b""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
FIRST_WORDS = frozenset(
    {*(size + "s" for size in _SIZES), *("multi" + size for size in SCALE_WORDS), *_DIGITS}
    | {"several", "a", "few", "many", "multi"}
)


def ceiling_of(size: int) -> int:
    """Return a vague amount's upper bound. `Hundreds` stop at 2,000, where `thousands` start."""
    return 200 if size < 100 else 2000 if size == 100 else 1000 * size


def read_vague(text: str, start: int) -> tuple[int, int, int] | None:
    """Return the lower bound, the upper bound and the end of a vague amount at `start`."""
    if not (match := _VAGUE.match(text, start)):
        return None
    if match["digits"]:
        least = 10 ** (_DIGITS[match["digits"].lower()] - 1)
        return least, 10 * least, match.end()
    if match["many"]:
        least = _SIZES[match["many"].lower()] * _SIZES[match["of"].lower()]
        return least, 20 * least, match.end()
    size = _SIZES[(match["plural"] or match["few"]).lower()]
    if match["few"]:
        return 2 * size, (1000 if match[0].lower().startswith("m") else 10) * size, match.end()
    return size, ceiling_of(size), match.end()
