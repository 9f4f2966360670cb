"""How well the words that describe an article's figures fit a claim."""

import math
import re
from collections import Counter

from calc.article import Article
from calc.quantities.numerals import Numeral
from calc.text.terms import terms_in
from numhg.verification.claims import Claim

_CLAUSE_BREAK = re.compile(r"[;—]|,\s(?!\d{4})|\s(?:and|but|while)\s")
# What a claim's word counts for: in the figure's clause, in its sentence, or in the one before.
_IN_CLAUSE, _IN_SENTENCE, _NEARBY = 1.0, 0.7, 0.3
_SHORTEST_PREFIX = 4
_FEW_WORDS = 4  # In so short a claim, one shared word is enough to name its subject.
_OF_A_DATE = re.compile(r"(?:fiscal|year|end|jan|feb|march|apr|june|juli|aug|sep|oct|nov|decemb)")
_POINTS_BACK = re.compile(r"(?:That|This|It)(?:['’]s| [a-z]+s\b| would| will)")


class Relevance:
    """Scores an article's numerals against one claim. A rare word counts for more.

    `preceding` is the sentence before the claim's. Its words count where the claim names no subject
    of its own, as in `That is a rise of 5%`.
    """

    def __init__(self, claim: Claim, article: Article, preceding: str = "") -> None:
        self._article, sentences = article, article.terms
        claimed = terms_in(f"{claim.before} {claim.after}")
        self._names = set() if _POINTS_BACK.match(claim.before) else set(filter(is_a_name, claimed))
        counts = Counter(term for terms in sentences for term in sorted(terms))
        if self._names.isdisjoint(counts):
            claimed |= terms_in(preceding)
        self._meaning = {
            term: claim_term
            for claim_term in sorted(claimed)
            for term in counts
            if _is_prefix_match(claim_term, term)
        }
        self._meaning |= {term: term for term in sorted(claimed)}
        self._weights = {
            claim_term: min(2.0, 0.5 + math.log(len(sentences) / counts[term]) / 2)
            for term, claim_term in self._meaning.items()
            if counts[term]
        }
        self._matches: dict[Numeral, dict[str, float]] = {}

    def matches(self, numeral: Numeral) -> dict[str, float]:
        """Return the claim's terms that describe a numeral, each with how near it stands."""
        if numeral not in self._matches:
            self._matches[numeral] = {
                self._meaning[term]: nearness
                for terms, nearness in self._surroundings(numeral)
                for term in terms & self._meaning.keys()
                if self._meaning[term] in self._weights
            }
        return self._matches[numeral]

    def of(self, *numerals: Numeral) -> float:
        """Return the weight of the claim's words that the numerals cover, together and each."""
        matches = list(map(self.matches, numerals))
        score = 0.0
        for term, weight in self._weights.items():
            nearness = [match.get(term, 0) for match in matches]
            score += weight * (max(nearness) + sum(nearness) / len(nearness) / 2)
        return score

    def is_the_subject(self, *numerals: Numeral) -> bool:
        """Return whether the claim names what the numerals are of. `That is 5% more` does not."""
        named = self._names.intersection(term for n in numerals for term in self.matches(n))
        return bool(named) and (len(named) > 1 or len(self._names) <= _FEW_WORDS)

    def _surroundings(self, numeral: Numeral) -> list[tuple[set[str], float]]:
        """Return the terms around a numeral, the nearest last. A cell has only its labels."""
        article = self._article
        if not numeral.end:
            return []
        if cell := article.cell_of(numeral):
            return [(terms_in(cell.name), _IN_CLAUSE)]
        at = article.sentence_of(numeral)
        before = _CLAUSE_BREAK.split(article.before(numeral, 200))[-1]
        after = _CLAUSE_BREAK.split(article.after(numeral, 200))[0]
        return [
            (article.terms[at - 1] if at else set(), _NEARBY),
            (article.terms[at], _IN_SENTENCE),
            (terms_in(f"{before} {after}"), _IN_CLAUSE),
        ]


def is_a_name(term: str) -> bool:
    """Return whether a term can name a thing, which a number or a month cannot."""
    return term.isalpha() and not _OF_A_DATE.match(term)


def _is_prefix_match(one: str, other: str) -> bool:
    """Return whether one stem begins the other, as `hydro` begins `hydroelectr`."""
    shorter, longer = sorted((one, other), key=len)
    return len(shorter) >= _SHORTEST_PREFIX and shorter.isalpha() and longer.startswith(shorter)
