"""A penalty for a sentence that shares few words with its article.

The reader learned from headlines that are about their articles, and tells true ones from wrong
ones. Shown a headline about something else, it finds nothing wrong and gives about even odds.
"""

from collections.abc import Iterable

from calc.article import Article
from calc.text.terms import terms_in
from mhnhg.text.spelling import fold
from numhg.verification.settings import SETTINGS


def unrelated_penalty(words: str, articles: Iterable[Article]) -> float:
    """Return what `words` lose in log odds. It grows as the articles have fewer of them."""
    claimed = set(filter(str.isalpha, terms_in(fold(words))))
    given = {fold(term) for article in articles for terms in article.terms for term in terms}
    counted = len(claimed) - 1  # One unknown word may be a mere synonym, and costs nothing.
    shortfall = max(0.0, counted - len(claimed & given) / SETTINGS.min_word_overlap)
    return SETTINGS.unrelated_penalty * shortfall / max(counted, 2)
