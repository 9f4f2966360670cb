"""A headline's one rise or fall, against the sentence that its numeral comes from."""

import re

from calc.article import Article
from calc.derivation import Derivation
from calc.movement import trends
from numhg.ranking.context import stems
from numhg.verification.claims import Claim

_BREAK = re.compile(r"(?i)[,;:] | (?:as|after|but|while|despite|and|amid|-) ")


def opposite_trend(claim: Claim, source: Derivation, article: Article) -> str | None:
    """The article's word, if all that the sentence says of the same subject goes the other way."""
    clause = _BREAK.split(claim.before)[-1] + claim.numeral.text + _BREAK.split(claim.after)[0]
    own = list(trends(clause))
    if len(own) != 1 or not source.is_given or source.origin.kind == "dateline":
        return None
    (_, direction, leading), given = own[0], article.quantity(source.origin)
    if claim.quantity.movement.direction and given.movement.direction:
        return None  # The figures' own directions have been compared.
    subject = set(stems(leading)[-2:])
    theirs = list(trends(given.before + given.numeral.text + given.after))
    if any(way == direction for _, way, _ in theirs):
        return None
    return next((word for word, _, before in theirs if subject & set(stems(before))), None)
