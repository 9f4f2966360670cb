"""A penalty for a sentence that shares few words with its article.

The reader learned from headlines that are about their articles, and tells true ones from wrong
ones. Shown a headline about something else, it finds nothing wrong and gives about even odds.
"""

from collections import Counter
from collections.abc import Iterable, Set

from calc.article import Article
from calc.retrieval import Index
from calc.text.terms import terms_in
from mhnhg.text.spelling import fold
from numhg.verification.settings import SETTINGS


def draft_context(sentences: Iterable[str], sources: Iterable[Index]) -> set[str]:
    """Return the terms of all a draft's sources, and those that several of its sentences share.

    A sentence in running prose leans on its neighbours, and may name what only another source does.
    """
    counts = Counter(term for sentence in set(sentences) for term in terms_in(sentence))
    repeated = {term for term, count in counts.items() if count > 1}
    return repeated.union(*(source.postings for source in sources))


def unrelated_penalty(words: str, articles: Iterable[Article], context: Set[str]) -> float:
    """Return what `words` lose in log odds, where the articles and the context have few of them."""
    given = {fold(term) for article in articles for terms in article.terms for term in terms}
    claimed = list(filter(str.isalpha, terms_in(words)))
    shared = sum(term in context or fold(term) in given for term in claimed)
    counted = len(claimed) - 1  # One unknown word may be a mere synonym, and costs nothing.
    shortfall = max(0.0, counted - shared / SETTINGS.min_word_overlap)
    return SETTINGS.unrelated_penalty * shortfall / max(counted, 2)
