"""Reading what is around a figure: sign and currency before it, and scale and unit after it."""

import re
from fractions import Fraction

from calc.quantities.currencies import Money, money_after, money_before, with_nation
from calc.quantities.hedges import read_hedge
from calc.quantities.numerals import Kind, Numeral
from calc.quantities.units import read_unit
from calc.text.words import SCALE_WORDS

_ABBREVIATIONS = {
    10**3: "k thsd",
    10**5: "lakh lakhs lac lacs",
    10**6: "m mn mln mil mill mio mm millions",
    10**7: "crore crores cr",
    10**9: "b bn bln bil bill billions",
    10**12: "t tn trn trln tril tln trillions",
}
_SCALES = SCALE_WORDS | {
    word: size for size, words in _ABBREVIATIONS.items() for word in words.split()
}
_SCALE = re.compile(
    rf"(?i)(-|\s*)({'|'.join(_SCALES)})(?:(?<=[dn])th)?(?![\w&]|-shirt|-bill)", re.ASCII
)
# In money these are always a scale. Otherwise they must touch the figure, and not be `mm` or `t`.
_TERSE = frozenset("k m b t mm cr".split())
_WORDS_TOO = frozenset({"mill", "bill"})
_SIGN = re.compile(
    r"""(?:(?<![^\s(\[:"“'‘])[-−]|(?<![^\s(])–|\b(?i:minus)[ -]|\b(?i:negative) )$"""
)
# Accounts write a loss as `a result of (£6m)`. After other words, brackets hold an aside.
_OPENS_A_LOSS = re.compile(r"(?i)(?:\b(?:of|was|were|is|at|to|from|against|totall?ed)|[:|]) \($")
_BELOW_ZERO = re.compile(r"(?i)(?: degrees?)? below (?:zero|freezing)")
_COUNTED = re.compile(r" (?i:people|children|men|women|[a-z]{3,}s)\b")
_BEFORE_A_LENGTH = re.compile(
    r"(?i)\b(?:(?:height|depth|length|altitude|distance|width)s? of|(?:wo)?men['’]s|olympic)"
    r"(?: \w+)? $"
)
_AFTER_A_LENGTH = re.compile(
    r"(?i)[- ](?:tall|high|long|deep|wide|away|thick|underground|underwater|offshore|dash|sprint"
    r"|race|relay|hurdles|freestyle|butterfly|medley|\w+stroke|champion|title|gold|cliff|waves?)\b"
)
_OF_A = re.compile(r"(?i)(?: of)?[- ]an?(?=[- ])")
_AND_A_HALF = re.compile(r"(?i)[- ]and[- ](?:a|one)[- ]half\b")
_MARKS = {'"': "inch", "”": "inch", "'": "foot", "’": "foot"}
_OPEN_QUOTATION = {
    "inch": re.compile(r"""(?:“|(?<![^\s(\[:])")[^"”]*$"""),
    "foot": re.compile(r"""(?:‘|(?<![^\s(\[:"“])')(?:[^'’]|['’]\w)*$"""),
}


def read_scale(text: str, end: int, is_money: bool) -> tuple[int, int] | None:
    """Return the scale after a figure that ends at `end`, and where that scale ends."""
    if not (match := _SCALE.match(text, end)):
        return None
    gap, word = match[1], match[2].lower()
    if word in _WORDS_TOO and (gap or not is_money):
        return None
    if word in _TERSE and not is_money and (gap or match[2] in ("mm", "t")):
        return None
    if gap == "-" and len(word) == 1:
        return None
    scale, end = _SCALES[word], match.end()
    more = _SCALE.match(text, end)  # `2 hundred thousand`, `1.5 lakh crore`
    if (
        more
        and more[2].lower() in ("thousand", "million", "billion", "crore")
        and _SCALES[more[2].lower()] > scale
    ):
        return scale * _SCALES[more[2].lower()], more.end()
    return scale, end


def read_amount(
    text: str, start: int, end: int, kind: Kind, figure: Fraction, digits: str = ""
) -> Numeral:
    """Return the whole numeral whose figure, in digits or words, is `text[start:end]`."""
    is_in_words = text[start].isalpha()
    is_bracketed = text[start - 1 : start] == "(" and text[end : end + 1] == ")"
    is_signed = text[start - 1 : start] in ("-", "−") or is_bracketed  # `$-37`, `$(4.2) million`
    is_scaled = bool(read_scale(text, end, True)) or "," in digits
    lead = None if is_in_words else money_before(text, start - is_signed, is_scaled)
    if is_signed and lead and text[start - 2].isalpha():
        lead = None
    negative = is_signed and bool(lead)
    if is_bracketed and (
        lead or text[end + 1 : end + 2] == "%" or read_scale(text, end + 1, False)
    ):
        negative, start, end = True, start - 1, end + 1
    money, start = lead or (None, start)
    if not is_in_words and kind == "cardinal" and (half := _AND_A_HALF.match(text, end)):
        figure, digits, end = figure + Fraction(1, 2), "", half.end()

    scale, unit, may_be_meters = 1, None, False
    if kind not in ("implied", "vague") and (scale_word := read_scale(text, end, bool(money))):
        letter, (scale, end) = text[end : scale_word[1]], scale_word
        may_be_meters = (
            letter == "M"
            and not money
            and bool(_AFTER_A_LENGTH.match(text, end) or not _COUNTED.match(text, end))
        )
        if letter == "m" and not money:
            is_length = _AFTER_A_LENGTH.match(text, end) or _search(_BEFORE_A_LENGTH, text, start)
            scale, unit = (1, "meter") if is_length else (scale, None)
            may_be_meters = not is_length and not _COUNTED.match(text, end)
    named = money_after(text, end, scale > 1 or (figure >= 1000 and not digits.isdigit()))
    if kind == "implied":
        money = None
    elif named and (not money or (named[0].code and named[0].unit == money.unit)):
        money = named[0]
    elif money and not money.code:
        money = with_nation(money, text, end)
    if not (money or unit):
        unit, end = _unit(text, start, end, kind)
    if unit and not money and scale == 1 and (rest := _and_a_half(text, end, kind)):
        figure, digits, end, kind = figure + Fraction(1, 2), "", rest, "cardinal"

    if kind != "vague" and (sign := _search(_SIGN, text, start)):
        negative, start = True, sign.start()
    elif money and text[end : end + 1] == ")" and _search(_OPENS_A_LOSS, text, start):
        negative, start, end = True, start - 1, end + 1
    negative = negative or bool(_BELOW_ZERO.match(text, end))
    unit, currency = money or Money(unit or "")
    hedge = read_hedge(text, start, end)
    return Numeral(
        *(start, end, text[start:end], kind, figure, digits, scale, negative, unit or None, hedge),
        currency=currency,
        may_be_meters=bool(may_be_meters and not unit),
    )


def _search(pattern: re.Pattern[str], text: str, end: int, reach: int = 24) -> re.Match[str] | None:
    return pattern.search(text, max(0, end - reach), end)


def _unit(text: str, start: int, end: int, kind: Kind) -> tuple[str | None, int]:
    """Return the unit and the numeral's end, which includes a `%` or an inch mark."""
    if kind == "implied" and (period := read_unit(text, start)):  # `decade`
        return period[0], end
    link = _OF_A.match(text, end) if kind == "fraction" else None  # `half a mile`
    if unit_word := read_unit(text, link.end() if link else end):
        return unit_word[0], end + (text[end : end + 1] == "%")
    if text[end : end + 2] == " m" and not text[end + 2 : end + 3].isalnum():
        return "meter", end
    mark = _MARKS.get(text[end : end + 1])
    if mark and text[end - 1].isnumeric() and not text[end + 1 : end + 2].isalpha():
        if not _search(_OPEN_QUOTATION[mark], text, start, 400):
            return mark, end + 1
    return None, end


def _and_a_half(text: str, end: int, kind: Kind) -> int | None:
    """Return where `a year and a half` ends, given where its `a` does."""
    unit = read_unit(text, end) if kind in ("cardinal", "implied") else None
    half = _AND_A_HALF.match(text, unit[1]) if unit else None
    return half.end() if half and not re.match(r" an?\b", text[half.end() :][:4]) else None
