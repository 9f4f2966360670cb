"""Numbers written in English words, read exactly."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * index for index, word in enumerate(words.split())}


CARDINALS = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen",
    0,
) | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    1,
) | _numbered(
    "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10
)
SCALE_WORDS = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_MULTIPLIERS = frozenset({*SCALE_WORDS, "lakh", "crore"})
_PARTS = {"half": 2, "quarter": 4} | {w: n for w, n in _ORDINALS.items() if 3 <= n <= 10}
# Words that stand for a number without being one.
_IMPLIED = {
    word: value
    for value, words in {
        1: "single lone sole top",
        2: "both pair couple duo twin twins twice double doubled doubles twofold another",
        3: "trio triplets thrice triple tripled triples threefold",
        4: "quartet quadruplets quadruple quadrupled quadruples fourfold",
        5: "quintet quintuplets fivefold",
        6: "sextuplets sixfold",
        7: "septuplets sevenfold",
        8: "octuplets eightfold",
        9: "ninefold",
        10: "tenfold",
    }.items()
    for word in words.split()
}
_PERIODS = frozenset("minute hour day week fortnight month year decade century millennium".split())
_MEASURES = frozenset("inch foot yard mile meter metre pound ton acre gallon point".split())
_LONG_PERIODS = frozenset({"decade", "century", "millennium", "fortnight"})
_AFTER_A_FRACTION = {""} | set(
    """of more less higher lower as in since to from are say over by on at last this while and but
    have were want think believe said""".split()
)
FIRST_WORDS = frozenset(
    {*CARDINALS, *_ORDINALS, *_IMPLIED, *_PARTS, *_LONG_PERIODS, "a", "an"}
    | {*SCALE_WORDS, *(word + "th" for word in SCALE_WORDS)}
)
_RUN = re.compile(r"[^\W\d_]+(?:(?:[- ]|\s+(?=[mb]illion\b))[^\W\d_]+){0,24}")
_WORD = re.compile(r"[^\W\d_]+")
_OPENS_A_COMPOUND = re.compile(r"(?<!\band) \w+-\w")
_AFTER_A = "|".join({*_MULTIPLIERS, *_PARTS, *_IMPLIED, *_PERIODS, *_MEASURES})
_MERE_ARTICLE = re.compile(rf"(?i)an?\b(?![-\s]+(?:{_AFTER_A}))")  # Only saves time.

WordKind = Literal["cardinal", "ordinal", "fraction", "implied"]


@dataclass(frozen=True)
class NumberWords:
    """A number that is written in words, and the offset where it ends."""

    value: Fraction
    end: int
    kind: WordKind


def read_words(text: str, start: int) -> NumberWords | None:
    """Read the longest number that begins at `text[start]`."""
    run = _RUN.match(text, start)
    if not run or _MERE_ARTICLE.match(text, start):
        return None
    matches = list(_WORD.finditer(text, start, run.end()))
    opening = {
        i for i, m in enumerate(matches) if i and _OPENS_A_COMPOUND.match(text, m.start() - 1)
    }
    parser = _Parser([match[0].lower() for match in matches], opening)
    reading = parser.fraction() or parser.whole() or parser.implied()
    if reading is None:
        return None
    return NumberWords(reading[0], matches[parser.at - 1].end(), reading[1])


class _Parser:
    """A recursive-descent parser.

    A method consumes one form, or returns None and consumes nothing.
    """

    def __init__(self, words: list[str], opening: set[int]) -> None:
        self.words = words
        self.opening = opening
        """The words that open a hyphenated one: `five` in `twenty five-year-olds`."""
        self.at = 0

    def peek(self, ahead: int = 0) -> str:
        return self.words[self.at + ahead] if self.at + ahead < len(self.words) else ""

    def fraction(self) -> tuple[Fraction, WordKind] | None:
        """Parse `half a million`, `two-thirds` or `a fifth of`, but not `a fifth man`."""
        first, second = self.peek(), self.peek(1)
        count = 1 if first in ("a", "an") else CARDINALS.get(first, 0)
        part = _PARTS.get(second.removesuffix("s"), 0)
        if first == "half" or (first == "quarter" and second in {*SCALE_WORDS, "century"}):
            value, self.at = Fraction(1, _PARTS[first]), 1
        elif 0 < count < part and (count > 1) == second.endswith("s"):
            is_ordinal = second in _ORDINALS and self.peek(2) not in _AFTER_A_FRACTION
            if first in ("a", "an") and is_ordinal:
                return None
            value, self.at = Fraction(count, part), 2
        else:
            return None
        link = 2 if (self.peek(), self.peek(1)) == ("of", "a") else int(self.peek() in ("a", "an"))
        if self.peek(link) in SCALE_WORDS:
            value *= SCALE_WORDS[self.peek(link)]
            self.at += link + 1
            return value, "cardinal"
        if self.peek(link) in _PERIODS:
            self.at += link
        return value, "fraction"

    def whole(self) -> tuple[Fraction, WordKind] | None:
        """Parse groups with falling scales: `three million two thousand and five`."""
        total, ceiling = Fraction(0), 10**15
        while True:
            before = self.at
            self.at += bool(before) and self.peek() == "and"
            group = self.group(opening=not before)
            word = self.peek()
            scale = SCALE_WORDS.get(word.removesuffix("th"), 1)
            if group is None or group * scale >= ceiling:
                self.at = before
                break
            total += group * scale
            if scale == 1 or (self.at and self.words[self.at - 1] in _ORDINALS):
                total -= group * (scale - 1)
                break
            self.at, ceiling = self.at + 1, scale
            if part := self.and_a_part():  # `a million and a half`
                return total + part * scale, "cardinal"
            if scale == 12 or word.endswith("th"):
                break
        if not self.at:
            return None
        last = self.words[self.at - 1]
        return total, "ordinal" if last in _ORDINALS or last.endswith("th") else "cardinal"

    def group(self, opening: bool) -> Fraction | None:
        """Parse up to the next scale word: `a`, `four hundred and six`, `two and a half`."""
        value: int | None
        if opening and (couple := self.couple()):
            value, self.at = 2, couple
        elif opening and self.peek() in ("a", "an") and self.peek(1) in _MULTIPLIERS:
            value, self.at = 1, self.at + 1
        elif opening and self.peek().removesuffix("th") in SCALE_WORDS:
            value = 1
        elif (value := self.below_hundred()) is None:
            return None
        if self.peek() == "hundred":
            value, self.at = 100 * value, self.at + 1
            after_hundred = self.at
            self.at += self.peek() == "and"
            if (rest := self.below_hundred()) is None:
                self.at = after_hundred
            value += rest or 0
        if part := self.and_a_part():
            return value + part
        digits = ""
        while self.peek() == "point" and CARDINALS.get(self.peek(len(digits) + 1), 10) < 10:
            digits += str(CARDINALS[self.peek(len(digits) + 1)])
        self.at += len(digits) + bool(digits)
        return Fraction(f"{value}.{digits}0")

    def couple(self) -> int:
        """Count the words before the scale in `a couple of hundred`, or return 0."""
        at = int(self.peek() == "a")
        scale = at + 1 + (self.peek(at + 1) == "of")
        return scale if self.peek(at) == "couple" and self.peek(scale) in SCALE_WORDS else 0

    def and_a_part(self) -> Fraction | None:
        """Parse `and a half` or `and three-quarters`."""
        count = {"a": 1, "one": 1, "three": 3}.get(self.peek(1))
        part = {"half": 2, "quarter": 4}.get(self.peek(2).removesuffix("s"))
        if self.peek() != "and" or not count or not part:
            return None
        self.at += 3
        return Fraction(count, part)

    def below_hundred(self) -> int | None:
        word = self.peek()
        value = CARDINALS.get(word, _ORDINALS.get(word))
        if value is None or (self.at in self.opening and (value < 20 or word in _ORDINALS)):
            return None  # `two million first-time buyers`
        self.at += 1
        ones = CARDINALS.get(self.peek(), _ORDINALS.get(self.peek(), 0))
        if word in CARDINALS and value >= 20 and 0 < ones < 10 and self.at not in self.opening:
            value, self.at = value + ones, self.at + 1
        return value

    def implied(self) -> tuple[Fraction, WordKind] | None:
        """Parse `both`, `a pair`, or the one that `a year` or a bare `decade` implies."""
        article = self.peek() in ("a", "an")
        word = self.peek(article)
        is_a_measure = article and word in _MEASURES and self.words[2:5] == ["and", "a", "half"]
        if word in _IMPLIED:
            self.at = article + 1
            return Fraction(_IMPLIED[word]), "implied"
        if word in _LONG_PERIODS or (article and word in _PERIODS) or is_a_measure:
            self.at = 1
            return Fraction(1), "implied"
        return None
