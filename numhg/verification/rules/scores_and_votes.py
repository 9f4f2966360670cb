"""Scores and votes: the article must have the same figures, and the same winner."""

import re
from dataclasses import replace

from calc.article import Article
from calc.derivations.derivation import quoted
from calc.quantities.notations.scores import Score, find_scores, sides
from calc.quantities.numerals import Numeral
from numhg.ranking.topics import words_of
from numhg.verification.claims import Claim
from numhg.verification.findings import Finding, supported, unsupported


def check_score(claim: Claim, claimed: Score, article: Article) -> Finding | None:
    """Check a score. Return None if the figures may instead be a range or two amounts."""
    scores = list(find_scores(article.text, article.numerals))
    same = [score for score in scores if score.is_same(claimed)]
    winners, losers = sides(claimed, claim.before, claim.after)
    for score in same:
        around = article.before(score.numerals[0], 200), article.after(score.numerals[-1], 120)
        won, lost = sides(score, *around)
        if not (winners & lost or losers & won) or winners & won or losers & lost:
            return supported(claim, quoted(*score.numerals))
    if same:
        reason = "the article gives the win to the other side"
        return unsupported(claim, reason, quoted(*same[0].numerals))
    if tallies := _tallies(claim, claimed, article):
        return supported(claim, quoted(*tallies))
    played = [score for score in scores if score.figures[0] >= score.figures[1]]
    if claimed.figures[0] < claimed.figures[1] and not (played and winners):
        return None
    finding = unsupported(claim, f"the article gives no score of {claim.numeral.text}")
    return replace(finding, source=quoted(*played[0].numerals)) if played else finding


def _tallies(claim: Claim, claimed: Score, article: Article) -> tuple[Numeral, Numeral] | None:
    """Find both figures after their sides' names, as in `Wales (8) 11`, or in one sentence."""
    first, second = (
        [n for n in article.numerals if n.counts and n.value == f] for f in claimed.figures
    )
    names = words_of(claim.before)[-1:], words_of(claim.after)[:2]

    def follows(numeral: Numeral, words: list[str]) -> bool:
        before = re.sub(r"\(\d+\)", "", article.before(numeral, 40))
        return not set(words_of(before)[-2:]).isdisjoint(words)

    for one in first[:20]:
        for other in second[:20]:
            is_named = follows(one, names[0]) and follows(other, names[1])
            is_swapped = follows(one, names[1]) or follows(other, names[0])
            is_together = article.sentence_of(one) == article.sentence_of(other) and not is_swapped
            if one is not other and (is_named or (is_together and min(claimed.figures) > 9)):
                return one, other
    return None
