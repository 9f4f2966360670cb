"""Whether an amount is for each or for all, and how many things a list names."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal

from calc.article import Article
from calc.derivations import rules
from calc.derivations.derivation import Derivation, derived
from calc.formulas.formula import call
from calc.quantities.numerals import Numeral
from calc.quantities.units import read_unit

Portion = Literal["each", "in all"]

_EACH_AFTER = re.compile(
    r"(?i)(?: [a-z]+)?? (?:each(?![- ]\w)|each(?= (?:to|for|in|from|after)\b)|apiece\b)"
)
_PER = re.compile(r"(?i)(?: [a-z]+)?? (?:per|for each) ([a-z]{3,})")
_IN_ALL_AFTER = re.compile(
    r"(?i)(?: [a-z]+)?? (?:in (?:total|all(?![- ]\w))|altogether|combined)\b"
)
_IN_ALL_BEFORE = re.compile(r"(?i)\b(?:total(?: of|l?ing)?|combined) $")
_OVER_YEARS = re.compile(
    r"(?i)(?:,? (?!and |but |while )[a-z'’-]+){0,9}?,? (?:over|across) "
    r"(?:the )?(?:next |coming |past |last )?(?!one |1 )(?:(?:\d+|[a-z]+)[- ]years|(?:a )?decade)\b"
)
_NAME = re.compile(r"\b[A-Z][a-z]{1,20}(?: [A-Z][a-z]{1,20}){0,2}")
_LIST = re.compile(rf"(?:{_NAME.pattern}, ){{1,8}}{_NAME.pattern},? and {_NAME.pattern}")
_LISTING_SENTENCES = 5


def portion_of(before: str, after: str) -> Portion | None:
    """Return whether the words around an amount make it the amount for each, or for all."""
    per = _PER.match(after)
    if _EACH_AFTER.match(after) or (per and not read_unit(after, per.start(1))):
        return "each"
    return "in all" if _IN_ALL_AFTER.match(after) or _IN_ALL_BEFORE.search(before[-20:]) else None


def is_spread_over_years(after: str) -> bool:
    """Return whether the words after an amount make it a total, as ` over six years` does."""
    return bool(_OVER_YEARS.match(after))


def lists(article: Article) -> Iterator[Derivation]:
    """Yield the length of each list of names: `Tarn, Velden and Osei` gives three."""
    for match in _LIST.finditer(article.text, 0, article.sentences[:_LISTING_SENTENCES][-1][1]):
        named = _NAME.finditer(article.text, *match.span())
        names = tuple(Numeral(*name.span(), name[0], "implied", Fraction(1)) for name in named)
        formula = call("Add", *(call("Span", name.text) for name in names))
        yield derived(formula, len(names), rules.SPAN, names)
