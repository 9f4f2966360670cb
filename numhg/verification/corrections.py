"""What to write in place of a wrong numeral."""

import re

from calc.derivation import Derivation
from calc.numerals import SCALE_LETTERS
from calc.units import CURRENCY_SIGNS, read_unit, same_unit
from mhnhg.spelling import is_title_case
from numhg.blanks.slot import ordinal_suffix
from numhg.verification.agreement import Claim

_LETTERS = {size: letter for letter, size in SCALE_LETTERS.items()}
_SIGNS = {unit: sign for sign, unit in CURRENCY_SIGNS.items()}
_PLURALS = {"foot": "feet", "inch": "inches", "century": "centuries", "mph": "mph", "kph": "kph"}
_HEDGE = re.compile(
    r"(?i)\b(?:just )?(?:nearly|almost|under|over|(?:more|less|fewer) than"
    r"|at least|up to|above|below) $"
)


def corrected(claim: Claim, right: Derivation, drop_hedge: bool = False) -> tuple[str, str]:
    """The right numeral, and the headline with it in place."""
    numeral, headline = claim.numeral, claim.headline
    if numeral.kind in ("name", "clock", "day", "year"):
        return right.text, claim.slot.filled(right.text)
    before, after = headline[: numeral.start], headline[numeral.end :]
    unit = right.unit if right.unit and not same_unit(right.unit, numeral.unit) else None
    if numeral.unit is None and unit not in (*_SIGNS, "percent"):
        unit = None
    if numeral.unit not in (None, *_SIGNS, "percent") and (numeral.figure == 1) != (
        right.figure == 1
    ):
        unit = unit or numeral.unit  # Written anew, for its plural.
    if right.scale not in (1, *_LETTERS):
        right = right.in_scale(1)
    text = (
        _SIGNS.get(unit or numeral.unit or "", "")
        if unit or numeral.text[0] in CURRENCY_SIGNS
        else ""
    )
    is_negative = right.is_stated and right.evidence[0].negative
    text = "-" * is_negative + text + right.text.lstrip("-") + _LETTERS.get(right.scale, "")
    if numeral.kind == "ordinal":
        text += ordinal_suffix(right.text)
    if unit and (old := read_unit(after, 0)):
        after = after[old[1] :]
    if unit == "percent" or (not unit and numeral.text.endswith("%")):
        text += "%"
    elif unit and unit not in _SIGNS:
        hyphenated = headline[numeral.end :].startswith("-")
        text += _unit_words(unit, right, hyphenated, is_title_case(headline))
    return text, (_HEDGE.sub("", before) if drop_hedge else before) + text + after


def _unit_words(unit: str, right: Derivation, hyphenated: bool, title: bool) -> str:
    is_plural = right.figure != 1 and not hyphenated
    words = _PLURALS.get(unit, unit.removesuffix("s") + "s") if is_plural else unit
    return ("-" if hyphenated else " ") + (words.title() if title else words)
