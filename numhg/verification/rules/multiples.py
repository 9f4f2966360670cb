"""`Doubles`, `Halves`, `Threefold`: the article must give a change of about that size."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from calc.article import Article
from calc.derivations.arithmetic import earlier_of
from calc.derivations.derivation import quoted
from calc.quantities.numerals import Numeral
from numhg.verification.claims import Claim
from numhg.verification.findings import Finding, supported, unsupported

_WORDS = re.compile(r"(?i)\b(?:doubl|tripl|trebl|quadrupl|halv)(?:e[sd]?|ing)\b|\b(?:twice|half)\b")
_FACTORS: dict[str, int | Fraction] = {
    "dou": 2,
    "twi": 2,
    "tri": 3,
    "tre": 3,
    "qua": 4,
    "hal": Fraction(1, 2),
}
_LEAST, _MOST = 0.87, 1.3
_BEYOND = re.compile(r"(?i)\b(?:more than|over|at least) $")


def check_multiple(claim: Claim, article: Article) -> Finding | None:
    """None, if the article gives no change at all."""
    factor, changes = claim.numeral.figure, list(_changes(article))
    most = 2 if _BEYOND.search(claim.before) else _MOST
    for ratio, evidence, _ in changes:
        if ratio and _LEAST <= (ratio / factor if factor > 1 else factor / ratio) <= most:
            return supported(claim, quoted(*evidence))
    if not (told := [evidence for _, evidence, is_told in changes if is_told]):
        return None
    given = " against ".join(numeral.text for numeral in told[0])
    reason = f"the article's change is of another size: {given}"
    return unsupported(claim, reason, quoted(*told[0]))


def _changes(article: Article) -> Iterator[tuple[Fraction, tuple[Numeral, ...], bool]]:
    """Each new amount over its old one, its evidence, and whether the article calls it a change."""
    for match in _WORDS.finditer(article.text):
        factor = Fraction(_FACTORS[match[0][:3].casefold()] if match[0].isascii() else 1)
        word = Numeral(*match.span(), match[0], "implied", factor)
        yield factor, (word,), match[0].lower().endswith("ed")
    for numeral in article.numerals:
        movement = article.quantity(numeral).movement
        if numeral.unit == "times" or numeral.text.lower().endswith("fold"):
            yield numeral.value, (numeral,), movement.role == "change"
        elif numeral.unit == "percent" and movement.role == "change":
            sign = -1 if movement.direction == "down" else 1
            yield 1 + sign * numeral.figure / 100, (numeral,), True
    amounts = [n for n in article.numerals if n.kind == "cardinal" and n.value > 0]
    for unit in dict.fromkeys(numeral.unit for numeral in amounts):
        for one, other in pairwise(n for n in amounts if n.unit == unit):
            if article.sentence_of(other) - article.sentence_of(one) > 1:
                continue
            if old := earlier_of(one, other, article):
                yield (other if old is one else one).value / old.value, (one, other), True
            else:
                yield one.value / other.value, (one, other), False
                yield other.value / one.value, (one, other), False
