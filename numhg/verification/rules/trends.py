"""Checking a headline's rise or fall against its numeral's sentence, or else the lead."""

import re

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.quantities.movement import trends
from numhg.ranking.features.context import stems
from numhg.verification.claims import Claim

_BREAK = re.compile(r"(?i)[,;:] | (?:as|after|but|while|despite|and|amid|-) ")


def opposite_trend(claim: Claim, source: Derivation, article: Article) -> str | None:
    """Return the article's word for a move of the same subject the other way, if it has one."""
    clause = _BREAK.split(claim.before)[-1] + claim.numeral.text + _BREAK.split(claim.after)[0]
    claimed = list(trends(clause))
    if len(claimed) != 1 or not source.is_given:
        return None
    trend, given = claimed[0], article.quantity(source.origin)
    if claim.quantity.movement.direction and given.movement.direction:
        return None  # The figures' own directions have been compared.
    subject = set(_things(trend.leading)[-2:] or _things(trend.following))
    sentences = [article.text[slice(*article.sentences[0])]]
    if source.origin.kind != "dateline":
        sentences.insert(0, given.before + given.numeral.text + given.after)
    for sentence in sentences:
        sourced = list(trends(sentence))
        if any(other.direction == trend.direction for other in sourced):
            return None
        for other in sourced:
            if subject.intersection(_things(other.leading + other.following)):
                return other.word
    return None


def _things(words: list[str]) -> list[str]:
    return stems([word for word in words if word.isalpha()])
