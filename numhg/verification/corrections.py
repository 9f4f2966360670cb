"""What to write in place of a wrong numeral."""

import re
from collections.abc import Sequence
from fractions import Fraction

from calc.article import Article
from calc.derivation import Derivation
from calc.numerals import LETTER_OF, Numeral
from calc.units import CURRENCY_SIGNS, read_unit, same_unit
from mhnhg.t5.spelling import is_title_case
from numhg.ranking.ranker import Option
from numhg.ranking.slot import ordinal_suffix
from numhg.verification.agreement import Claim

_WORTH_SUGGESTING = 0.3
_SIGNS = {unit: sign for sign, unit in CURRENCY_SIGNS.items()}
_PLURALS = {"foot": "feet", "inch": "inches", "century": "centuries", "mph": "mph", "kph": "kph"}
_HEDGE = re.compile(
    r"(?i)\b(?:just )?(?:nearly|almost|under|over|(?:more|less|fewer) than"
    r"|at least|up to|above|below) $"
)


# Each of an article's quantities, with the ways in which a headline would write it.
Forms = Sequence[tuple[Derivation, Sequence[Derivation]]]


def likeliest(claim: Claim, options: Sequence[Option], article: Article) -> Derivation | None:
    """The ranker's choice, if it is likely enough and can stand in the claim's place."""
    if not options or options[0].probability < _WORTH_SUGGESTING:
        return None
    best = options[0].derivation
    if not best.is_amount and claim.slot.counts_things and claim.numeral.kind != "year":
        return None
    return None if claim.objection(best, article) and not claim.hedge else best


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
        if not (quantity.is_stated and quantity.is_amount and is_alike and numeral.figure):
            continue
        for form in reversed(written):
            ratio, same_scale = form.figure / numeral.figure, form.scale == numeral.scale
            has_point = form.rounding == "exact" and "." in form.text + numeral.digits
            if ratio in (10, Fraction(1, 10)) and same_scale and has_point:
                return form
            if ratio == 1 and not same_scale:
                return form
    return None


def corrected(claim: Claim, right: Derivation, drop_hedge: bool = False) -> tuple[str, str]:
    """The right numeral, and the headline with it in place."""
    numeral, headline = claim.numeral, claim.headline
    if numeral.kind == "year":
        return right.text, claim.slot.filled(right.text)
    before, after = headline[: numeral.start], headline[numeral.end :]
    if right.scale not in (1, *LETTER_OF):
        right = right.in_scale(1)
    unit = _new_unit(numeral, right)
    sign = "-" * (right.is_stated and right.origin.negative)
    has_symbol = unit or any(symbol in numeral.text for symbol in CURRENCY_SIGNS)
    symbol = _SIGNS.get(unit or numeral.unit or "", "") if has_symbol else ""
    text = sign + symbol + right.text.lstrip("-") + LETTER_OF.get(right.scale, "")
    if numeral.is_rank:
        text += ordinal_suffix(right.text)
    if unit == "percent" or (not unit and numeral.text.endswith("%")):
        text += "%"
    elif unit and unit not in _SIGNS:
        text += _unit_words(unit, right, after.startswith("-"), is_title_case(headline))
    if unit and (old := read_unit(after, 0)):
        after = after[old[1] :]
    return text, (_HEDGE.sub("", before) if drop_hedge else before) + text + after


def _new_unit(numeral: Numeral, right: Derivation) -> str | None:
    """The unit, if it must be written anew: because it was wrong, or for its plural."""
    is_symbol = (*_SIGNS, "percent")
    if right.unit and not same_unit(right.unit, numeral.unit):
        return right.unit if numeral.unit or right.unit in is_symbol else None
    changes_number = (numeral.figure == 1) != (right.figure == 1)
    return numeral.unit if changes_number and numeral.unit not in is_symbol else None


def _unit_words(unit: str, right: Derivation, hyphenated: bool, title: bool) -> str:
    is_plural = right.figure != 1 and not hyphenated
    words = _PLURALS.get(unit, unit.removesuffix("s") + "s") if is_plural else unit
    return ("-" if hyphenated else " ") + (words.title() if title else words)
