"""Checking `Doubles`, `Halves` and `Threefold` against the changes that the article gives."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from calc.article import Article
from calc.derivations.arithmetic import earlier_of
from calc.derivations.derivation import quoted
from calc.quantities.hedges import ABOVE, read_hedge
from calc.quantities.movement import is_of_a_rate
from calc.quantities.notations.multiples import find_multiples
from calc.quantities.numerals import Numeral
from calc.text.terms import terms_in
from numhg.verification.claims import Claim
from numhg.verification.findings import Finding, supported, unsupported
from numhg.verification.rules.coincidences import shares_a_subject

# How far the article's change may lie from the claimed one, as a ratio of the two.
_UNHEDGED, _MORE_THAN, _NEARLY = (0.87, 1.3), (1.0, 2.0), (0.8, 1.0)
_HALF = re.compile(r"(?i)\b(?:(?<=by )|(?<=in )|(?<=to ))half\b|\bhalf(?= (?:as|the|that|what)\b)")


class Change(NamedTuple):
    """A change that the article gives, as a ratio."""

    ratio: Fraction
    """The new amount over the old one."""
    evidence: tuple[Numeral, ...]
    is_explicit: bool
    """Whether the article itself calls it a change, or compares the two."""


def check_multiple(claim: Claim, article: Article) -> Finding | None:
    """Compare a multiple with the article's changes. Return None if none is on its subject."""
    changes = [c for c in _changes(article) if shares_a_subject(claim, c.evidence, article)]
    fitting = [change for change in changes if fits_multiple(claim, change.ratio)]
    for change in fitting:
        if is_of_a_rate(claim.before) or not is_of_a_rate(article.before(change.evidence[0], 80)):
            return supported(claim, quoted(*change.evidence))
    if fitting:
        reason = "the article says this of a rate of growth, and not of the amount"
        return unsupported(claim, reason, quoted(*fitting[0].evidence))
    words = terms_in(claim.before + claim.after)

    def shared_words(change: Change) -> int:
        return len(words & article.terms[article.sentence_of(change.evidence[0])])

    if not (explicit := max((c for c in changes if c.is_explicit), key=shared_words, default=None)):
        return None
    given = " against ".join(numeral.text for numeral in explicit.evidence)
    reason = f"the article's change is of another size: {given}"
    return unsupported(claim, reason, quoted(*explicit.evidence))


def fits_multiple(claim: Claim, ratio: Fraction) -> bool:
    """Return whether a word such as `doubles`, with its hedge, may stand for the ratio."""
    numeral = claim.numeral
    hedge = read_hedge(claim.headline, numeral.start, numeral.end)
    least, most = _MORE_THAN if hedge in ABOVE else _NEARLY if hedge == "nearly" else _UNHEDGED
    factor = numeral.figure
    return ratio > 0 and least <= (ratio / factor if factor > 1 else factor / ratio) <= most


def _changes(article: Article) -> Iterator[Change]:
    for word in find_multiples(article.text):
        yield Change(word.figure, (word,), word.text.lower().endswith(("ed", "fold")))
    for match in _HALF.finditer(article.text):
        half = Numeral(*match.span(), match[0], "implied", Fraction(1, 2))
        yield Change(half.figure, (half,), False)
    for numeral in article.numerals:
        movement = article.quantity(numeral).movement
        if numeral.unit == "times" or numeral.text.lower().endswith("fold"):
            yield Change(numeral.value, (numeral,), movement.role == "change")
        elif numeral.unit == "percent" and movement.role == "change":
            sign = -1 if movement.direction == "down" else 1
            yield Change(1 + sign * numeral.figure / 100, (numeral,), True)
    amounts = [n for n in article.numerals if n.kind == "cardinal" and n.value > 0]
    amounts = [n for n in amounts if article.sentence_of(n) not in article.cells]
    for unit in dict.fromkeys(numeral.unit for numeral in amounts):
        for one, other in pairwise(n for n in amounts if n.unit == unit):
            if article.sentence_of(other) - article.sentence_of(one) > 1:
                continue
            if old := earlier_of(one, other, article):
                yield Change((other if old is one else one).value / old.value, (one, other), True)
