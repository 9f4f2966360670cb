"""The calculator's results in words, for a reader that cannot do sums."""

import re

from calc.derivations.derivation import Derivation
from calc.derivations.rules import PER_PERIOD, PRODUCT, RANK
from calc.quantities.currencies import SIGN_OF
from calc.quantities.numerals import LETTER_OF
from calc.quantities.units import plural
from calc.text.words import CARDINALS

_UNSAID = re.compile(r"[^\w.,]|,(?=\d{3})")  # The commas of `5,00,000` are a spelling of their own.


def aside(given: str, written: str) -> str:
    """Return a note such as ` ($640K)`, to follow the article's `$640,000`.

    The calculator has found the two to be equal, so the reader need not know that `23:00` is
    `11pm`. Small number words get no note, because the reader knows them.
    """
    one, other = (_UNSAID.sub("", text.lower()) for text in (given, written))
    is_alike = str(CARDINALS.get(one, one)) == str(CARDINALS.get(other, other))
    return "" if is_alike or not written else f" ({written})"


def conclusion(derived: Derivation) -> str:
    """Return a sentence that gives a computed value, and says what kind of value it is."""
    rule, amount = derived.rule, _amount(derived)
    if rule in PER_PERIOD.values():
        return f"That is {amount} {rule.name}."
    if rule is RANK:
        return f"That is in place {amount}."
    if rule.is_total or rule is PRODUCT:
        return f"Together that is {amount}."
    if rule.is_change:
        return f"That is a difference of {amount}."
    if rule.adds_one:
        return f"With one more, that is {amount}."
    if rule.is_an_age:
        return f"That is at the age of {_figure(derived)}."
    if derived.origin.kind == "dateline":
        return f"That year is {amount}."
    return f"That is {amount}."


def _figure(derivation: Derivation) -> str:
    sign = SIGN_OF.get(derivation.unit or "", "")
    figure = derivation.text if len(derivation.text) <= 10 else f"{float(derivation.figure):.4g}"
    percent = "%" if derivation.unit == "percent" else ""
    return sign + figure + LETTER_OF.get(derivation.scale, "") + percent


def _amount(derivation: Derivation) -> str:
    unit = derivation.unit
    if not unit or unit == "percent" or unit in SIGN_OF:
        return _figure(derivation)
    return f"{_figure(derivation)} {unit if derivation.figure == 1 else plural(unit)}"
