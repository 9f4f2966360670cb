"""What to write in place of a wrong numeral."""

import re
from fractions import Fraction

from calc.currencies import SIGN_OF, dollar_sign, money_after
from calc.derivation import Derivation
from calc.numerals import LETTER_OF, Numeral
from calc.units import read_unit, same_unit
from mhnhg.t5.spelling import is_title_case
from numhg.ranking.slot import ordinal_suffix
from numhg.verification.claims import Claim
from numhg.verification.findings import Finding
from numhg.verification.support import Forms

_PLURALS = {"foot": "feet", "inch": "inches", "century": "centuries", "penny": "pence"}
_PLURALS |= {unit: unit for unit in "mph kph won yuan rand baht naira ringgit rupiah".split()}
_HEDGE = re.compile(
    r"(?i)\b(?:just )?(?:nearly|almost|under|over|(?:more|less|fewer) than"
    r"|at least|up to|above|below) $"
)


def as_stated(numeral: Numeral | None, claim: Claim, forms: Forms) -> Derivation | None:
    """The article's `numeral`, in the claim's scale if a headline would write it so."""
    for quantity, written in forms:
        if quantity.is_stated and quantity.origin is numeral:
            return next((d for d in written if d.scale == claim.numeral.scale), quantity)
    return None


def in_another_scale(claim: Claim, forms: Forms) -> Derivation | None:
    """A stated figure with the claim's digits, and its point or its scale word elsewhere."""
    numeral = claim.numeral
    for quantity, written in forms:
        is_alike = not numeral.unit or same_unit(quantity.unit, numeral.unit)
        if not (
            quantity.is_stated
            and quantity.is_amount
            and is_alike
            and numeral.figure
            and numeral.kind == "cardinal"
        ):
            continue
        for form in reversed(written):
            ratio, same_scale = form.figure / numeral.figure, form.scale == numeral.scale
            has_point = form.rounding == "exact" and "." in form.text + numeral.digits
            if ratio in (10, Fraction(1, 10)) and same_scale and has_point:
                return form
            is_written = quantity.origin.digits or quantity.quantity > 1
            if ratio == 1 and not same_scale and form.rounding != "truncate" and is_written:
                return form
    return None


def corrected(finding: Finding) -> tuple[str, str]:
    """The right numeral, and the headline with it in place."""
    claim, right = finding.claim, finding.right
    assert right is not None
    numeral, headline = claim.numeral, claim.headline
    before, after = headline[: numeral.start], headline[numeral.end :]
    unit = _new_unit(numeral, right)
    if numeral.kind == "year":
        text = re.sub(r"\d+", right.text, numeral.text, count=1)
    elif right.is_stated and right.scale not in (1, *LETTER_OF) and right.origin.digits:
        text = (
            right.origin.text.title() if is_title_case(headline) else right.origin.text
        )  # Crores.
    else:
        right = right if right.scale in LETTER_OF else right.in_scale(1)
        sign = "-" * (right.is_stated and right.origin.negative)
        text = (
            sign + _symbol(numeral, right, unit) + right.text.lstrip("-") + _scale(numeral, right)
        )
    if numeral.is_rank:
        text += ordinal_suffix(right.text)
    if unit == "percent" or (not unit and numeral.text.endswith("%")):
        text += "%"
    elif unit and unit not in SIGN_OF:
        text += _unit_words(unit, right, after.startswith("-"), is_title_case(headline))
    if unit and (old := money_after(after, 0, numeral.scale > 1) or read_unit(after, 0)):
        after = after[old[1] :]
    return text, (_HEDGE.sub("", before) if finding.drops_hedge else before) + text + after


def _symbol(numeral: Numeral, right: Derivation, new_unit: str | None) -> str:
    """The currency before the figure: the headline's own, unless that was wrong."""
    code = right.origin.currency
    if (new_unit or numeral.unit) == "dollar" and code and numeral.currency not in (None, code):
        return dollar_sign(code)
    if new_unit:
        return SIGN_OF.get(new_unit, "")
    lead = re.match(r"(?:[-−–]|(?i:minus|negative)[- ])?(\D*?)[-−(]?\.?\d", numeral.text)
    return lead[1] if lead else ""


def _scale(numeral: Numeral, right: Derivation) -> str:
    """The headline's own `bn` or `million`, where that is still right."""
    own = re.search(r"(?<=\d)[- ]?[A-Za-z]+$", numeral.text)
    return own[0] if own and right.scale == numeral.scale > 1 else LETTER_OF.get(right.scale, "")


def _new_unit(numeral: Numeral, right: Derivation) -> str | None:
    """The unit, if it must be written anew: because it was wrong, or for its plural."""
    is_symbol = (*SIGN_OF, "percent")
    if right.unit and not same_unit(right.unit, numeral.unit):
        return right.unit if numeral.unit or right.unit in is_symbol else None
    changes_number = (numeral.figure == 1) != (right.figure == 1) and right.scale == 1
    return numeral.unit if changes_number and numeral.unit not in is_symbol else None


def _unit_words(unit: str, right: Derivation, hyphenated: bool, title: bool) -> str:
    is_plural = right.figure != 1 and not hyphenated
    words = _PLURALS.get(unit, unit.removesuffix("s") + "s") if is_plural else unit
    return ("-" if hyphenated else " ") + (words.title() if title else words)
