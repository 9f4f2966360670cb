"""Finding the numerals in an article or a headline."""

import re
import unicodedata
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from calc.errors import InputError
from calc.preemption import preemption_point
from calc.quantities import vagueness
from calc.quantities.amounts import read_amount, read_scale
from calc.quantities.currencies import money_after, money_before
from calc.quantities.neighbours import joined
from calc.quantities.nouns import counted, is_people
from calc.quantities.numerals import MAX_DIGITS, Kind, Numeral
from calc.quantities.units import read_unit
from calc.text import words
from calc.text.dates import MONTH, find_dateline, month_number
from calc.text.normalizing import plain_spaces

MAX_CHARACTERS = 1_000_000

_VULGAR = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN = re.compile(
    rf"""(?P<address>https?://\S+ | www\.\S+ | [@\#](?<!\w.)[A-Za-z_]\w*
           | <[A-Z\d]{{1,8}}(?:\.[A-Za-z]{{1,3}})?>)
       | (?P<word>[A-Za-z]+)
       | (?P<power>(?:(?P<times>\d\.\d{{1,9}}|\d)\ ?[×x*·]\ ?)?
           10(?P<exponent>⁻?[{_RAISED}]{{1,2}}(?![{_RAISED}]) | \^[-−]?\d\d?(?!\d)))
       | (?P<mixed>\d{{1,3}}(?:\ ?[{_VULGAR}]|[ -](?:1/2|[13]/4|[1357]/8|1?[13579]/16)(?![\d/]))
           | [{_VULGAR}])
       | (?P<digits>[1-9]\d?(?:,\d\d)+,\d{{3}}(?!\d)
           | [1-9]\d{{0,2}}(?:,\d{{3}})+(?!\d)(?:\.\d+)?
           | [1-9]\d{{0,2}}(?:\ \d{{3}})+(?![\d,-]\w|\w)(?:\.\d+)?
           | (?:1[89]|20)\d\d(?=/(?:\d\d){{1,2}}(?![\d/]))
           | \d\d(?=/\d\d(?:\ (?i:cts|cents|pct|mln)|%))
           | \d+/\d+ | \d+\.\d+ | (?<![\w.)])\.\d+ | \d+)""",
    re.VERBOSE,
)
_DECIMAL_COMMA = re.compile(
    r"(?<!\d,)(?:0,[0-9]+|(?:[0-9]{1,3}(?:[. ][0-9]{3})+|[0-9]+),(?:[0-9]{1,2}|[0-9]{4,}(?= ?%)))"
    r"(?![,.]?\d)"
)
_FIRST_WORDS = words.FIRST_WORDS | vagueness.FIRST_WORDS
_LOOK_BACK = 32
_LARGEST_EXPONENT = MAX_DIGITS // 2
_NAME_PREFIX = re.compile(r"(?:[A-Za-z][A-Za-z\d]*|\b[A-Z][A-Za-z]*-|\b(?i:covid)[- ])$")
_NOT_A_NAME = re.compile(
    r"(?i)(?:mid|post|pre|under|over|sub|top|magnitude|minus|plus|age|size|early|late|since|near"
    r"|in|of|to|for|and|by|on|an|ex|anti|pro|non|about|nearly|almost|then|now|all|category|end"
    r"|foot|ft)-|(?-i:x)|\d?ft"
)
_LETTERS = re.compile(r"[A-Za-z][A-Za-z\d]*")
_MONTH_BEFORE = re.compile(rf"\b({MONTH})\s$")
_MONTH_AFTER = re.compile(rf"(?i:st|nd|rd|th)?\s(?:(?i:of)\s)?({MONTH})(?! [A-Z][a-z])")
_IN_A_MONTH = re.compile(r"(?i)\b(?:in|last|this|since|during) $")
_CLOCK = re.compile(
    r"(?::\d\d){1,2}(?!\d)(?:\s?[ap]\.?m\b)?|\s?(?:[ap]\.?m\b|o'clock)"
    r"|(?<=\d{4}) ?(?:GMT|BST|UTC|hrs)\b",
    re.I,
)
_HOUR_BEFORE = re.compile(r"\d\d?:$")
_BEFORE_A_PERIOD = re.compile(r"(?i)\b(?:first|second|per|split|last|next|this|other)[- ]$")
_QUOTATION_ENDS = re.compile(r" [^'’]{1,40}\S['’](?!\w)")
_BEFORE_ZERO = re.compile(r"(?i)\b(?:below|above|sub|ground|net)[- ]$")
_BEFORE_A_YEAR = re.compile(
    rf"(?:(?i:\b(?:in|since|until|during|the|its|their|his|her|an?|fiscal|early|late|mid))|['’]s"
    rf"|\b{MONTH}(?: \d\d?,?)?)[- ]$"
)
_NEXT_NOUN = re.compile(r"(?i)^(?: (?:new|more|extra|other))? \w+")
_ROMAN = re.compile(r"(XL|L?X{0,3})(IX|IV|V?I{0,3})")
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50}
_NUMBERED_NAME = re.compile(r"\b[A-Z][a-z]+ $|\b(?:WAR|BOWL|PART|PHASE) $")
_OFTEN_NUMBERED = re.compile(r"(?i)\b(?:war|part|phase|chapter|title|bowl|division|grade|stage) $")


def find_numerals(text: str, limit: int | None = None) -> list[Numeral]:
    """Return every numeral in order, or the first `limit`.

    A dateline gives only its year, since its time of day is no evidence.
    """
    check_size(text)
    text, position = plain_spaces(text), 0
    numerals: list[Numeral] = []
    if dateline := find_dateline(text):
        year = dateline.date.year
        numerals.append(
            Numeral(*dateline.year_span, str(year), "dateline", Fraction(year), str(year))
        )
        position = dateline.end
    while len(numerals) != limit and (token := _TOKEN.search(text, position)):
        position = token.end()
        if token.lastgroup == "address":
            continue
        if word := token["word"]:
            is_possible = word.lower() in _FIRST_WORDS or word[-1] in _ROMAN_VALUES
            if not (numeral := _in_words(text, token) if is_possible else None):
                continue
            previous = numerals[-1] if numerals else None
            if previous and previous.unit == token[0].lower() and token.start() <= previous.end + 1:
                continue  # `30-second ad`, `a decade`
            position = numeral.end
        elif token["power"]:
            numeral = _power_of_ten(text, token)
            position = numeral.end
        elif token["mixed"]:
            numeral = read_amount(text, *token.span(), "fraction", _mixed_value(token[0]))
        elif decimal := _with_decimal_comma(text, token.start()):
            numeral, position = decimal, decimal.end
        else:
            if " " in token[0] and _MONTH_BEFORE.search(text, *_before(token.start())):
                token = _TOKEN.match(text, token.start(), text.index(" ", token.start())) or token
            numeral = _in_digits(text, token)
            position = token.end() if numeral.is_label else numeral.end
        if numerals:
            numerals[-1], numeral = joined(text, numerals[-1], numeral)
        numerals.append(numeral)
        preemption_point()
    return numerals


def check_size(text: str) -> None:
    """Refuse a text that is too long to read."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")


def roman_value(letters: str) -> int | None:
    """Return a Roman numeral's value, or None if the letters are not one."""
    if not (letters and _ROMAN.fullmatch(letters)):
        return None
    values = [_ROMAN_VALUES[letter] for letter in letters]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))


def _before(start: int) -> tuple[int, int]:
    return max(0, start - _LOOK_BACK), start


def _mixed_value(text: str) -> Fraction:
    if text[-1] in _VULGAR:
        part = Fraction(unicodedata.numeric(text[-1])).limit_denominator(10)
        return int(text[:-1].strip() or 0) + part
    return sum(map(Fraction, re.split("[ -]", text)), Fraction(0))


def _power_of_ten(text: str, token: re.Match[str]) -> Numeral:
    """Read `10⁶`, `10^6` or `2.5 × 10⁻³`. The numeral's digits are its value, written out."""
    exponent = unicodedata.normalize("NFKC", token["exponent"]).lstrip("^").replace("−", "-")
    if abs(int(exponent)) > _LARGEST_EXPONENT:
        return Numeral(*token.span(), token[0], "name", Fraction(0))
    value = Decimal(token["times"] or 1).scaleb(int(exponent))
    return read_amount(text, *token.span(), "cardinal", Fraction(value), f"{value:,f}")


def _with_decimal_comma(text: str, start: int) -> Numeral | None:
    """Read `3,5%` or `€1.234,50`. Without a unit or a scale, `3,5` may be a list instead."""
    if not (match := _DECIMAL_COMMA.match(text, start)) or len(match[0]) > MAX_DIGITS:
        return None
    digits = re.sub(r"[. ]", "", match[0]).replace(",", ".")
    numeral = read_amount(text, start, match.end(), "cardinal", Fraction(digits), digits)
    return numeral if numeral.unit or numeral.scale > 1 else None


def _in_words(text: str, token: re.Match[str]) -> Numeral | None:
    start, word = token.start(), token[0].lower()
    if token[0][-1] in _ROMAN_VALUES and (roman := _in_roman(text, token)):
        return roman
    if word in vagueness.FIRST_WORDS and (vague := vagueness.read_vague(text, start)):
        least, ceiling, end = vague
        return replace(read_amount(text, start, end, "vague", Fraction(least)), ceiling=ceiling)
    if word not in words.FIRST_WORDS or text[start - 1 : start].isalnum():
        return None
    if not (read := words.read_words(text, start)):
        return None
    is_part = word in ("second", "half", "decade", "century")
    if is_part and _BEFORE_A_PERIOD.search(text, *_before(start)):
        return None  # `split second`, `first half`, `last century`
    if word == "zero" and _BEFORE_ZERO.search(text, *_before(start)):
        return None
    numeral = read_amount(text, start, read.end, read.kind, read.value)
    if numeral.counts and numeral.text.lower() in ("a", "an"):
        return None
    is_rough = numeral.counts and "couple" in numeral.text.lower()
    return replace(numeral, hedge="about") if is_rough else numeral


def _in_roman(text: str, token: re.Match[str]) -> Numeral | None:
    """Read the numeral in `World War II` or `WWII`, but not the `X` of `Malcolm X`."""
    letters = token[0].removeprefix("WW")
    if not (value := roman_value(letters)):
        return None
    name = _NUMBERED_NAME if len(letters) > 1 and letters != "XL" else _OFTEN_NUMBERED
    if letters == token[0] and not name.search(text, *_before(token.start())):
        return None
    return Numeral(*token.span(), token[0], "roman", Fraction(value))


def _in_digits(text: str, token: re.Match[str]) -> Numeral:
    start, end = token.span()
    digits = "".join(
        str(int(c)) if c.isdecimal() else "," if c.isspace() else c
        for c in token[0][: 2 * MAX_DIGITS]
    )
    top, _, bottom = digits.replace(",", "").partition("/")
    if len(token[0]) > MAX_DIGITS or (bottom and not int(bottom)):
        return Numeral(start, end, token[0], "name", Fraction(0))
    if re.search(r",\d\d,", digits):  # Lakhs, whose commas a formula would take for its own.
        digits = f"{int(top):,}"
    figure = Fraction(top) / int(bottom) if bottom else Fraction(top if "." in top else int(top))

    def labelled(kind: Kind, first: int, last: int, month: int | None = None) -> Numeral:
        return Numeral(first, last, text[first:last], kind, figure, digits, month=month)

    letters = _LETTERS.match(text, end)
    suffix = letters[0].lower() if letters else ""
    is_scaled = bool(read_scale(text, end, True))
    is_money = bool(money_before(text, start, is_scaled or "," in digits))
    prefix = text[start - 1 : start] != " " and _NAME_PREFIX.search(text, *_before(start))
    prefix = prefix or (digits == "19" and _NAME_PREFIX.search(text, *_before(start)))
    if prefix and not is_money and not _NOT_A_NAME.fullmatch(prefix[0]):
        return labelled("name", prefix.start(), end + (0 if suffix == "s" else len(suffix)))
    if bottom:
        if figure < 1 and int(bottom) in (2, 3, 4, 5, 8, 10, 16) and text[end : end + 1] != "/":
            return read_amount(text, start, end, "fraction", figure, digits)
        return labelled("name", start, end)
    if clock := _CLOCK.match(text, end):
        return labelled("clock", start, clock.end())
    if text[start - 1 : start] == ":" and (hour := _HOUR_BEFORE.search(text, *_before(start))):
        return labelled("clock", hour.start(), end)
    if digits.isdigit() and 1 <= figure <= 31 and not is_money and (day := _day(text, start, end)):
        return labelled("day", *day)
    if suffix in ("st", "nd", "rd", "th"):
        return read_amount(text, start, end + 2, "ordinal", figure, digits)
    if suffix == "s" and digits in ("100", "1000", "1,000") and not is_money:
        vague = read_amount(text, start, end + 1, "vague", figure, digits)
        return replace(vague, ceiling=vagueness.ceiling_of(int(figure)))
    if suffix not in ("", "s") and not _is_measured(text, end, is_money):
        return labelled("name", start, end + len(suffix))
    numeral = read_amount(text, start, end, "cardinal", figure, digits)
    if digits.isdigit() and numeral.text == token[0] and numeral.unit is None:
        clipped = len(digits) == 2 and text[start - 1 : start] in ("'", "’", "‘")
        if len(digits) == 4 and _is_year(text, numeral):
            return labelled("year", start, end + len(suffix))
        is_inches = text[start - 2 : start - 1].isdigit()
        if clipped and not is_inches and (suffix == "s" or not _QUOTATION_ENDS.match(text, end)):
            return labelled("year", start - 1, end + len(suffix))
    return numeral


def _is_measured(text: str, end: int, is_money: bool) -> bool:
    """Return whether the letters joined to a figure are a scale or a unit."""
    return bool(
        read_scale(text, end, is_money) or read_unit(text, end) or money_after(text, end, False)
    )


def _day(text: str, start: int, end: int) -> tuple[int, int, int] | None:
    """Return the span and the month of the date that a figure is the day of."""
    if month := _MONTH_BEFORE.search(text, max(0, start - 12), start):
        is_count = counted(text[end : end + 40]) and _IN_A_MONTH.search(
            text, *_before(month.start())
        )
        if not (is_count or _is_measured(text, end, False)):  # `In March 23 people`
            return month.start(), end, month_number(month[1])
    if month := _MONTH_AFTER.match(text, end):
        return start, month.end(), month_number(month[1])
    return None


def _is_year(text: str, numeral: Numeral) -> bool:
    """Return whether a numeral is a year, as in `the 2016 elections` but not `1500 workers`."""
    if not 1000 < numeral.figure <= 2100:
        return False
    noun = counted("".join(_NEXT_NOUN.findall(text[numeral.end : numeral.end + 40])))
    if numeral.hedge not in (None, "about"):
        return not noun and 1900 < numeral.figure < 2100 and numeral.figure != 2000
    if not noun or _BEFORE_A_YEAR.search(text, *_before(numeral.start)):
        return True
    return numeral.figure > 1900 and numeral.figure % 100 != 0 and not is_people(noun)
