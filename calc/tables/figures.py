"""A cell's figure, written out with the sign, currency, scale and unit that its table gives it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from calc.preemption import preemption_point
from calc.quantities.currencies import SIGNS
from calc.quantities.units import read_unit

_SIGN = rf"(?:\b(?:US|AU|A|C|S|HK|NZ|NT|R))?[{SIGNS}]"
_CURRENCY = rf"{_SIGN}|\b(?:USD|EUR|GBP|JPY|CHF|RMB|CNY|INR|AUD|CAD|SEK|NOK|DKK|Rs\.?)"
FOOTNOTE_MARK = r"(?:[*†‡§¹²³⁴⁵⁶⁷⁸⁹]+|[ ]?[(\[](?:[a-h]|\d)(?:,[ ]?\d)*[)\]])"
_FIGURE = re.compile(
    rf"""(?P<opening>[-−–+(]?)\ ?(?P<currency>{_CURRENCY})?\ ?(?P<inner>[-−–+(]?)\ ?
        (?P<digits>\d{{1,3}}(?:[,\ ]\d{{3}})+(?:\.\d+)?|\d*[.,]?\d+)\ ?\)?
        (?P<unit>\ ?(?:%|[{SIGNS}]|°?[A-Za-z]{{1,12}}(?:\ [A-Za-z]{{1,12}})?))?
        \)?{FOOTNOTE_MARK}*""",
    re.VERBOSE,
)
_SCALE_WORDS = {"t": "thousand", "k": "thousand", "0": "thousand", "m": "million", "b": "billion"}
_SCALE_WORDS |= {"l": "lakh", "c": "crore"}
_PLURAL_SCALE = "thousands|millions|billions|lakhs|crores"
_NAMES = {"dollars": "$", "euros": "€", "pounds": "£", "sterling": "£", "yen": "¥", "rupees": "₹"}
_NAME = re.compile(rf"(?i)\b(?:{'|'.join(_NAMES)})\b")
_NAMED_SIGN = re.compile(rf"(?:{_CURRENCY})(?![A-Za-z]{{3}}|\ ?(?!['’]?000)\d)")
SCALE_NOTE = re.compile(
    rf"""(?ix)(?:(?:amounts?|figures|dollars|{_CURRENCY})\ )?\bin\ ?(?:(?:{_CURRENCY})\ ?)?
            (?P<words>{_PLURAL_SCALE}|thousand|million|billion)\b(?:\ of\ \S+)?
      | (?:{_CURRENCY}|\()[\ '’]?
            (?P<short>{_PLURAL_SCALE}|thousand|million|billion|crore|mn|mm|bn|mln)\b
      | (?:{_CURRENCY})\ ?(?P<letter>[kmb])\b
      | (?:{_CURRENCY})?(?<![\d,.])['’‘]?(?P<zeros>000)(?:['’]?s)?\b(?!,\d)
      | (?<=[a-z]\ )\((?:x\ ?)?1,?(?P<thousand>000)s?\)
      | (?:^|,\ )(?P<bare>{_PLURAL_SCALE})
            (?=$|\)|\ of\ (?:\S+\ )?(?:{"|".join(_NAMES)}|[{SIGNS}]))"""
)
_PERCENT = re.compile(r"(?i)(?<![\d ])\ ?%|^%|(?<=\D) %|\bper ?cent(?:age)?\b(?![- ]points?)")
_POINTS = re.compile(r"(?i)\((?:% |percentage )?(?:points|pts|pp)\)|percentage points")
_BRACKETED = re.compile(r"[(\[](?:in )?|, (?:in )?(?=\w+$)|\bin (?=\w+s\b)")
_DURATION = re.compile(r"(?i)(?:^|(?:median|average|mean|of) )(days|weeks|hours|minutes)\b(?! end)")
# A table's scale is for its totals. It does not reach these, whether or not a note says so.
_UNSCALED = re.compile(
    r"(?i)\b(?:per(?! cent)|EPS|headcount)\b|date fair value"
    r"|\b(?:ratio|rate|yield|term|life|(?:exercise|share|stock|average|median) price)(?:$| \()"
)
_COUNT = re.compile(
    r"(?i)\bnumber\b|\bno\. of|\bshares\b|\bunits\b|\bheadcount\b|\bdays\b(?! past| over| due)"
    r"|^(?:total )?(?:employees|staff|customers|subscribers|stores)\b"
)
_EXCEPT_COUNTS = re.compile(r"(?i)except[^)]*(?:(?<!per )(?<!per-)\bshares?\b|number|employee)")


class Figure(NamedTuple):
    """A cell that holds one number, in its parts."""

    sign: str
    currency: str
    digits: str
    unit: str


def read_figure(text: str) -> Figure | None:
    """Return the parts of `$(1,200)` or `3.5 %`, or None if the cell is not one number."""
    preemption_point()
    if not (match := _FIGURE.fullmatch(text)):
        return None
    marks, digits = match["opening"] + match["inner"], match["digits"].replace(" ", ",")
    if re.fullmatch(r"\d+,\d\d?", digits):
        digits = digits.replace(",", ".")
    sign = "+" if "+" in marks else "-" if marks else ""
    unit = match["unit"] or ""
    return Figure(sign, match["currency"] or "", digits, "%" if unit == " %" else unit)


def scale_in(text: str) -> str:
    """Return `thousand` for `(In thousands)` or `$000s`, and nothing if no scale is named."""
    note = SCALE_NOTE.search(text)
    return _SCALE_WORDS[note[note.lastgroup or 0][0].lower()] if note else ""


def written_out(figure: Figure, labels: Sequence[str], notes: Sequence[str], usual: Figure) -> str:
    """Return the figure as prose would give it, such as `-$1,200 thousand`.

    `labels` are the cell's own, and `notes` are the whole table's, both with the nearest first.
    `usual` has the currency and the unit that the other cells of its column show.
    """
    sign, currency, digits, unit = figure
    if not (unit or currency):
        unit = next(filter(None, map(_unit_in, labels)), "") or usual.unit
    is_a_share = unit.strip() in ("%", "percentage points")
    own_scale = "" if figure.unit or is_a_share else next(filter(None, map(scale_in, labels)), "")
    scale_note = next((note for note in notes if scale_in(note)), "")
    is_count = any(map(_COUNT.search, labels[:2]))
    if not (unit or currency or is_count):
        currency = next(filter(None, map(_currency_in, (*labels, *notes))), usual.currency)
    if not (unit or currency):
        unit = next(filter(None, map(_unit_in, notes[:2] if not scale_note else ())), "")
    if is_count:
        names_shares = "share" in scale_note.partition("except")[0]
        is_of_money = bool(_currency_in(scale_note)) and not names_shares
        is_exempt = is_of_money or bool(_EXCEPT_COUNTS.search(scale_note))
    else:
        is_exempt = any(map(_UNSCALED.search, labels))
    if is_exempt and not is_count and not any(map(scale_in, labels[::2])):
        own_scale = ""  # Earnings per share, in a column headed `£m`.
    scale = own_scale or ("" if unit or is_exempt else scale_in(scale_note))
    gap = " " if currency[-1:].isalpha() else ""
    return f"{sign}{currency}{gap}{digits}{' ' if scale else ''}{scale}{unit}"


def _currency_in(text: str) -> str:
    if sign := _NAMED_SIGN.search(text):
        return sign[0]
    name = _NAME.search(text) if scale_in(text) or len(text) < 40 else None
    return _NAMES[name[0].lower()] if name else ""


def _unit_in(label: str) -> str:
    """Return `%` for `Share (%)`, and ` GWh` for `Output (GWh)`, ready to follow a figure."""
    label = label.partition("except")[0]
    if _POINTS.search(label):
        return " percentage points"
    if _PERCENT.search(label) and len(label) < 80:
        return "%"
    for opening in _BRACKETED.finditer(label):
        unit = read_unit(label, opening.end())
        if unit and label[unit[1] : unit[1] + 1] in ("", ")", "]") and not _currency_in(label):
            return " " + label[opening.end() : unit[1]].strip()
    duration = _DURATION.search(label)
    return f" {duration[1].lower()}" if duration else ""
