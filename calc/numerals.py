"""Finding the numerals in an article or a headline."""

import re
import unicodedata
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from calc.dates import MONTH, find_dateline, month_number
from calc.errors import InputError
from calc.sentences import plain_spaces
from calc.units import CURRENCIES, CURRENCY_CODES, CURRENCY_SIGNS, read_unit
from calc.words import FIRST_WORDS, SCALE_WORDS, read_words

MAX_CHARACTERS = 1_000_000
MAX_DIGITS = 30
SCALE_LETTERS = {"K": 10**3, "M": 10**6, "B": 10**9, "T": 10**12}
LETTER_OF = {size: letter for letter, size in SCALE_LETTERS.items()}

Kind = Literal[
    "cardinal", "ordinal", "fraction", "implied", "year", "day", "clock", "name", "dateline"
]
Hedge = Literal["about", "nearly", "under", "over", "at least", "up to"]


@dataclass(frozen=True, slots=True)
class Numeral:
    """A number in a text. For `nearly $9.7 million`, the examples below."""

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

    @property
    def is_amount(self) -> bool:
        """Whether it can be rounded and scaled."""
        return self.kind in ("cardinal", "ordinal", "fraction")

    @property
    def is_label(self) -> bool:
        """Whether it names something, and so can only be copied."""
        return self.kind in ("name", "clock", "day")

    @property
    def is_rank(self) -> bool:
        return self.kind == "ordinal"

    @property
    def counts(self) -> bool:
        """Whether it says how many, or which in a row."""
        return self.kind in ("cardinal", "ordinal")

    @property
    def value(self) -> Fraction:
        if self.scale == 1 and not self.negative:
            return self.figure  # The usual case, and fractions are slow.
        return self.figure * (-self.scale if self.negative else self.scale)


_VULGAR = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_TOKEN = re.compile(
    rf"""(?P<word>[A-Za-z]+)
       | (?P<mixed>\d{{1,3}}(?:\ ?[{_VULGAR}]|[ -][13]/[24](?![\d/])) | [{_VULGAR}])
       | (?P<digits>[1-9]\d{{0,2}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?
           | [1-9]\d{{0,2}}(?:\ \d{{3}})+(?![\d,-]\w|\w)(?:\.\d+)?
           | \d+/\d+ | \d+\.\d+ | (?<![\w.)])\.\d+ | \d+)""",
    re.VERBOSE,
)
_LOOK_BACK = 32
_SIGN_AND_CURRENCY = re.compile(
    rf"""(?P<sign>(?<![^\s(\[:"“'‘])[-−]|(?<![^\s(])–|\b[Mm]inus[ -]|\b[Nn]egative\ )?
        (?:(?:\b[A-Z]{{1,2}})?(?P<symbol>[{"".join(CURRENCY_SIGNS)}])\s?
          |\b(?P<code>{"|".join(CURRENCY_CODES)})\.?\s?)?$""",
    re.VERBOSE,
)
_NAME_PREFIX = re.compile(r"(?:[A-Za-z][A-Za-z\d]*|\b[A-Z][A-Za-z]*-|\b(?i:covid)[- ])$")
_NOT_A_NAME = re.compile(
    r"(?i)(?:mid|post|pre|under|over|sub|top|magnitude|minus|plus|age|size|early|late|since|near"
    r"|in|of|to|for|and|by|on|an|ex|anti|pro|non|about|nearly|almost|then|now|all|category)-|(?-i:x)"
)
_LETTERS = re.compile(r"[A-Za-z][A-Za-z\d]*")
_SCALE = re.compile(
    rf"[-\s]?(?i:({'|'.join(SCALE_WORDS)})(?:th)?|(bn|mn|tn|mil|bil|mln|bln))\b|([KMBTkmb])\b"
)
_COUNTED = re.compile(r" (?i:people|children|men|women|[a-z]{3,}s)\b")
_MONTH_BEFORE = re.compile(rf"\b({MONTH})\s$")
_MONTH_AFTER = re.compile(rf"(?:st|nd|rd|th)?\s(?:of\s)?({MONTH})(?! [A-Z])")
_CLOCK = re.compile(r"(?::\d\d){1,2}(?!\d)(?:\s?[ap]\.?m\b)?|\s?(?:[ap]\.?m\b|o'clock)", re.I)
_HOUR_BEFORE = re.compile(r"\d\d?:$")
_BETWEEN = re.compile(r"(?i)between\s$")
_BEFORE_A_PERIOD = re.compile(r"(?i)\b(?:first|second|per|split|last|next|this|other)[- ]$")
_QUOTATION_ENDS = re.compile(r" [^'’]{1,40}\S['’](?!\w)")
_BEFORE_ZERO = re.compile(r"(?i)\b(?:below|above|sub|ground|net)[- ]$")
_BELOW_ZERO = re.compile(r"(?: degrees?)? below (?:zero|freezing)", re.IGNORECASE)
_RANGE_LINK = re.compile(r"\s?[-–—]\s?|[- ]{1,2}(?:to|or|and)[- ]", re.IGNORECASE)
_HEDGES: dict[Hedge, str] = {
    "at least": "at least|no (?:fewer|less) than|minimum of",
    "up to": "up to|as (?:many|much|high|long) as|at most|no more than|maximum of",
    "nearly": "nearly|almost|just under|(?:just )?shy of|nears|nearing|approaching",
    "under": "under|(?:less|fewer) than|below",
    "over": "over|(?:more|greater) than|above|upwards? of|tops|exceeds?|in excess of",
    "about": "about|around|roughly|approximately|some|close to|estimated|circa",
}
_HEDGE = re.compile(
    r"(?:\b(?:" + "|".join(f"({words})" for words in _HEDGES.values()) + r")\s+|~)$", re.IGNORECASE
)


def find_numerals(text: str) -> list[Numeral]:
    """Every numeral, in order. A dateline gives its year alone: its clock time is no evidence."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    text, numerals, position = plain_spaces(text), [], 0
    if dateline := find_dateline(text):
        year = dateline.date.year
        numerals.append(
            Numeral(*dateline.year_span, str(year), "dateline", Fraction(year), str(year))
        )
        position = dateline.end
    while token := _TOKEN.search(text, position):
        position = token.end()
        if token["word"]:
            if token["word"].lower() not in FIRST_WORDS or not (found := _in_words(text, token)):
                continue
            previous = numerals[-1] if numerals else None
            if previous and previous.unit == token[0].lower() and token.start() <= previous.end + 1:
                continue  # `30-second ad`, `a decade`
            position = found.end
        elif token["mixed"]:
            found = _quantity(text, *token.span(), "fraction", _mixed_value(token[0]))
        else:
            if " " in token[0] and _MONTH_BEFORE.search(text, *_before(token.start())):
                token = _TOKEN.match(text, token.start(), text.index(" ", token.start())) or token
            found = _in_digits(text, token)
            position = token.end() if found.is_label else found.end
        if numerals and _is_range(text, numerals[-1], found):
            numerals[-1], found = _as_range(numerals[-1], found)
        numerals.append(found)
    return numerals


def _before(start: int) -> tuple[int, int]:
    return max(0, start - _LOOK_BACK), start


def _mixed_value(text: str) -> Fraction:
    if text[-1] in _VULGAR:
        part = Fraction(unicodedata.numeric(text[-1])).limit_denominator(10)
        return int(text[:-1].strip() or 0) + part
    return int(text[:-4]) + Fraction(text[-3:])


def _in_words(text: str, token: re.Match[str]) -> Numeral | None:
    start = token.start()
    if text[start - 1 : start].isalnum() or not (words := read_words(text, start)):
        return None
    is_part = token[0].lower() in ("second", "half", "decade", "century")
    if is_part and _BEFORE_A_PERIOD.search(text, *_before(start)):
        return None  # `split second`, `first half`, `last century`
    if token[0].lower() == "zero" and _BEFORE_ZERO.search(text, *_before(start)):
        return None
    numeral = _quantity(text, start, words.end, words.kind, words.value)
    if words.kind == "implied" and (period := read_unit(text, start)):
        return replace(numeral, unit=period[0])
    return numeral


def _in_digits(text: str, token: re.Match[str]) -> Numeral:
    start, end = token.span()
    digits = "".join(
        str(int(c)) if c.isdecimal() else "," if c.isspace() else c
        for c in token[0][: 2 * MAX_DIGITS]
    )
    top, _, bottom = digits.replace(",", "").partition("/")
    if len(token[0]) > MAX_DIGITS or (bottom and not int(bottom)):
        return Numeral(start, end, token[0], "name", Fraction(0))
    figure = Fraction(top) / int(bottom or 1)

    def labelled(kind: Kind, first: int, last: int, month: int | None = None) -> Numeral:
        return Numeral(first, last, text[first:last], kind, figure, digits, month=month)

    letters = _LETTERS.match(text, end)
    suffix = letters[0].lower() if letters else ""
    prefix = _NAME_PREFIX.search(text, *_before(start))
    if prefix and prefix[0] not in CURRENCY_CODES and not _NOT_A_NAME.fullmatch(prefix[0]):
        return labelled("name", prefix.start(), end + (0 if suffix == "s" else len(suffix)))
    if bottom:
        if figure < 1 and int(bottom) in (2, 3, 4, 5, 8, 10, 16) and text[end : end + 1] != "/":
            return _quantity(text, start, end, "fraction", figure, digits)
        return labelled("name", start, end)
    if clock := _CLOCK.match(text, end):
        return labelled("clock", start, clock.end())
    if hour := _HOUR_BEFORE.search(text, *_before(start)):
        return labelled("clock", hour.start(), end)
    if digits.isdigit() and 1 <= figure <= 31 and not read_unit(text, end):
        if month := _MONTH_BEFORE.search(text, *_before(start)):
            return labelled("day", month.start(), end, month_number(month[1]))
        if month := _MONTH_AFTER.match(text, end):
            return labelled("day", start, month.end(), month_number(month[1]))
    if suffix in ("st", "nd", "rd", "th"):
        return _quantity(text, start, end + 2, "ordinal", figure, digits)
    if suffix not in ("", "s") and not (_SCALE.match(text, end) or read_unit(text, end)):
        return labelled("name", start, end + len(suffix))
    numeral = _quantity(text, start, end, "cardinal", figure, digits)
    if digits.isdigit() and numeral.text == token[0] and numeral.unit is None:
        clipped = len(digits) == 2 and text[start - 1 : start] in ("'", "’", "‘")
        if len(digits) == 4 and 1000 < figure <= 2100 and numeral.hedge in (None, "about"):
            return labelled("year", start, end + len(suffix))
        if clipped and (suffix == "s" or not _QUOTATION_ENDS.match(text, end)):
            return labelled("year", start - 1, end + len(suffix))
    return numeral


def _quantity(
    text: str, start: int, end: int, kind: Kind, figure: Fraction, digits: str = ""
) -> Numeral:
    """Read what stands round a figure: hedge, sign and currency before; scale and unit after."""
    lead = _SIGN_AND_CURRENCY.search(text, *_before(start))
    assert lead is not None  # Every part of the pattern is optional.
    unit = CURRENCY_SIGNS.get(lead["symbol"]) or CURRENCY_CODES.get(lead["code"])
    scale = 1
    if not text[start].isalpha() and (word := _SCALE.match(text, end)):
        if word[3] == "m" and not unit and not _COUNTED.match(text, word.end()):
            unit = "meter"
        elif word[1]:
            scale = SCALE_WORDS[word[1].lower()]
        else:
            scale = SCALE_LETTERS[(word[2] or word[3])[0].upper()]
        end = word.end()
    if not unit and (following := read_unit(text, end)):
        unit = following[0]
        end += text[end : end + 1] == "%"
    hedge: Hedge | None = None
    if words := _HEDGE.search(text, *_before(lead.start())):
        hedge = list(_HEDGES)[words.lastindex - 1] if words.lastindex else "about"
    if text[end : end + 5].lower().startswith(("+", "-plus")):
        hedge = "at least"
    negative = bool(lead["sign"] or _BELOW_ZERO.match(text, end))
    start = lead.start()
    return Numeral(start, end, text[start:end], kind, figure, digits, scale, negative, unit, hedge)


def _is_range(text: str, low: Numeral, high: Numeral) -> bool:
    link = _RANGE_LINK.fullmatch(text, low.end, max(low.end, high.start))
    if not link or not low.kind == high.kind == "cardinal" or low.range_end:
        return False
    if low.unit and high.unit and low.unit != high.unit:
        return False
    between = _BETWEEN.search(text, *_before(low.start))
    return low.value < high.value and (bool(between) or "and" not in link[0].lower())


def _as_range(low: Numeral, high: Numeral) -> tuple[Numeral, Numeral]:
    """In `$5 to 7 million`, each end lends the other what it leaves out."""
    unit = high.unit or (low.unit if low.unit in CURRENCIES else None)
    scale = high.scale if low.scale == 1 and low.figure < high.figure else low.scale
    return (
        replace(low, unit=low.unit or unit, scale=scale, range_end="low"),
        replace(high, unit=unit, range_end="high"),
    )
