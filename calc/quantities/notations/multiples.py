"""Multiples in words: `doubles`, `more than triple`, `twice as many`, `threefold`, `two to one`."""

import re
from collections.abc import Iterator
from fractions import Fraction

from calc.quantities.numerals import Numeral
from calc.text.words import CARDINALS

_FACTORS: dict[str, int | Fraction] = {
    "doubl": 2,
    "twic": 2,
    "tripl": 3,
    "trebl": 3,
    "quadrupl": 4,
    "halv": Fraction(1, 2),
}
_WORD = re.compile(
    rf"""\b(?:({"|".join(_FACTORS)})(e[sd]?|ing)
           |(two|three|four|five|six|seven|eight|nine|ten)-?fold)\b
         (?![ ](?:down|up|back|champion|title|final|partner|pair|team|crown|match)\b)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Not in `cut from two to one`.
_TO_ONE = re.compile(
    r"(?i)(?<!from )\b(two|three|four|five|six|seven|eight|nine|ten)[- ]to[- ]one\b"
    r"(?![- ](?:hundred|thousand|\w+illion))"
)
# The bare word is a multiple only beside one of these: not in `double murder` or `asked twice`.
_COMPARISON = re.compile(r"(?i) (?:as|the|that|what|those|its|their|last year['’]s)\b")
_VERB_BEFORE = re.compile(r"(?i)\b(?:to|than|nearly|almost|will|would|could|may|might) $")
_VERB_AFTER = re.compile(
    r"(?i)\W*$|[,:;.]| (?:in|to|at|after|over|since|despite|on|by|amid|during|under|this|last)\b"
)


def find_multiples(text: str) -> Iterator[Numeral]:
    """Yield each such word as a numeral whose figure is its factor."""
    for match in _WORD.finditer(text):
        root, ending, count = (part.lower() for part in match.groups(""))
        is_compared = _COMPARISON.match(text, match.end())
        is_a_verb = root != "twic" and (
            _VERB_AFTER.match(text, match.end())
            or _VERB_BEFORE.search(text, max(0, match.start() - 8), match.start())
        )
        if ending != "e" or is_compared or is_a_verb:
            factor = Fraction(CARDINALS[count] if count else _FACTORS[root])
            yield Numeral(*match.span(), match[0], "implied", factor)
    for match in _TO_ONE.finditer(text):
        yield Numeral(*match.span(), match[0], "implied", Fraction(CARDINALS[match[1].lower()]))
