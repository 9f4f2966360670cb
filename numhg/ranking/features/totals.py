"""Features that say whether a headline counts a total or one of its parts.

Sums are too rare for trees to learn from the separate signs, so the signs are also added up.
"""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.quantities.numerals import Numeral
from numhg.ranking.features.context import Context, stems
from numhg.ranking.features.tables import Table, columns, vote
from numhg.ranking.slot import Slot
from numhg.ranking.topics import fates_counted, words_of

_AND = r"(?:\band|\bplus|as well as|along with)"
_JOINED = re.compile(rf"(?:.{{0,60}}{_AND}(?: [a-z]+){{0,3}}|[- a-z]{{0,30}},) \W?")
_THEN_ONE = re.compile(rf"(?: [\w-]+){{1,4}},? {_AND} (?:an?|his|her|their|the) ")
_AFTER_ONE = re.compile(rf"(?:{_AND}|\bjoin(?:s|ed|ing)?)(?: at least| his| her| their)? $")
_PHRASE_END = re.compile(rf"[,.;:—\d]|{_AND}|\b(?:were|was|are|have|who)\b")
_SIGNS = ("total_joined", "total_even", "total_fate", "total_adds")


def totals(article: Article, slot: Slot, listed: Sequence[Derivation], context: Context) -> Table:
    """Return the features of each derivation that concern totals."""
    reader = _TotalSigns(article, slot, context)
    rows = [reader.signs(d) for d in listed]
    wholeness = [sum(row.values()) for row in rows]
    best: dict[int, float] = {}
    for d, score in zip(listed, wholeness, strict=True):
        if math.isnan(score):
            continue
        for numeral in d.evidence:
            best[numeral.start] = max(score, best.get(numeral.start, score))
    of_part = [best.get(d.origin.start, math.nan) if d.is_stated else math.nan for d in listed]
    return columns(rows) | {"wholeness": wholeness, "wholeness_of_its_total": of_part}


class _TotalSigns:
    def __init__(self, article: Article, slot: Slot, context: Context) -> None:
        self._article, self._context = article, context
        self._named = {*context.left[:2], *context.right[:3]}
        self._fates = fates_counted(slot.before, slot.after)

    def signs(self, d: Derivation) -> dict[str, float]:
        """Return a sum's signs. Each is positive where it favours the total."""
        if not (d.rule.is_total or d.rule.adds_one):
            return dict.fromkeys(_SIGNS, math.nan)
        article, parts = self._article, d.evidence
        mentions = list(map(self._context.mention, parts))
        named = [self._named.intersection(self._phrase(part)) for part in parts]
        if d.rule.adds_one:
            before, after = article.before(d.origin, 40), article.after(d.origin, 60)
            joined = bool(_AFTER_ONE.search(before) or _THEN_ONE.match(after))
            is_even = not (named[0] and _THEN_ONE.match(after))
        else:
            joined = all(
                _JOINED.fullmatch(article.text, a.end, b.start) for a, b in pairwise(parts)
            )
            is_even = all(named) or not any(named)
        fates = {mention.fate for mention in mentions} - {None}
        fate = 0.0
        if fates:
            fate = vote(fates <= self._fates, 1) if self._fates else 1 - len(fates)
        last = mentions[-1].features
        adds = last["adds"] - (last["includes"] or mentions[0].features["is_whole"])
        signs = 2 if joined else 0, 0 if is_even else -1, fate, adds
        return dict(zip(_SIGNS, signs, strict=True))

    def _phrase(self, numeral: Numeral) -> list[str]:
        """Return the stems of what a numeral counts."""
        after = _PHRASE_END.split(self._article.after(numeral, 60), maxsplit=1)[0]
        return stems(words_of(after))[:3]
