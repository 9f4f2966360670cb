"""How closely the article's words tie a figure to a claim, however newsworthy the figure is."""

import re
from collections.abc import Iterable, Mapping

from calc.article import Article
from calc.derivation import Derivation
from calc.numerals import Numeral
from numhg.ranking.context import Context
from numhg.verification.claims import Claim

# Chosen on `stack` and `tune`. Looser ones pass many swapped figures, and few more true ones.
_NEAR, _MOST_WORDS, _CLEAR_LEAD = 0.3, 0.6, 0.35
_INDEX = re.compile(r"(?i)\b(?:S&P|FTSE|Nikkei|Nasdaq|Russell|CAC|DAX|ASX|Fortune|Indy) $")


class Ties:
    def __init__(self, claim: Claim, article: Article) -> None:
        self.claim, self.article = claim, article
        self._context = Context(article, claim.slot)

    def strength(self, source: Derivation) -> float:
        """The weight of the headline's words that stand beside the figure, the nearest most."""
        near = self._context.mention(source.origin).features
        own = near["own_left"] + near["own_right"]
        return own + near["near"] + near["next_match"] + near["previous_match"] / 2

    def is_about_the_same(self, source: Derivation, rivals: Iterable[Derivation]) -> bool:
        """Whether the article gives `source` for the claim's own thing, and no rival for it."""
        if self._shares_a_name(source.origin) or self._dates_an_event(source.origin):
            return True
        own = self._context.mention(source.origin).features
        others = [
            self._context.mention(r.origin).features
            for r in rivals
            if r.origin is not source.origin
        ]
        if own["near"] < _NEAR or own["sentence_overlap"] < _MOST_WORDS:
            return False
        return all(_outdoes(own, other) for other in others)

    def _dates_an_event(self, numeral: Numeral) -> bool:
        """The year of publication, beside a name from the article: `Film Week 2013`."""
        claim = self.claim
        if numeral.kind != "dateline" or claim.numeral.kind != "year":
            return False
        beside = re.findall(r"\b[A-Z]\w+ $", claim.before) + re.findall(r"^ [A-Z]\w+", claim.after)
        return any(re.search(rf"\w {word.strip()}\b", self.article.text) for word in beside)

    def _shares_a_name(self, numeral: Numeral) -> bool:
        """`Boeing 747`, `Six Nations`."""
        claim, article = self.claim, self.article
        if claim.numeral.unit or numeral.figure != claim.numeral.figure:
            return False
        if _INDEX.search(claim.before):
            return True
        before = re.search(r"(?<=\w )[A-Z]\w* $", article.before(numeral, 30))
        after = re.match(r" [A-Z]\w+", article.after(numeral, 30))
        is_named = numeral.text[0].isupper() and article.before(numeral, 30).strip()
        return bool(
            (before and f" {claim.before}".lower().endswith(f" {before[0]}".lower()))
            or (after and is_named and claim.after.lower().startswith(after[0].lower()))
        )


def _outdoes(own: Mapping[str, float], other: Mapping[str, float]) -> bool:
    """By its sentence's share of the headline, or in a like sentence by the words beside it."""
    lead = own["sentence_overlap"] - other["sentence_overlap"]
    if lead >= _CLEAR_LEAD:
        return own["near"] >= other["near"]
    return (
        lead >= 0
        and own["next_match"] == 1 > other["next_match"]
        and own["near"] >= other["near"] + 1
    )
