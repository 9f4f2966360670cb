"""Stems, and the content words of a text."""

import re
from functools import lru_cache

from Stemmer import Stemmer


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Return a lower-case word's Snowball stem. A stemmer is made each time, to be thread-safe."""
    return str(Stemmer("english", 0).stemWord(word))


_TERM = re.compile(r"[^\W\d_]{2,}|\d[\d,.]*\d|\d")
_STOP_WORDS = frozenset(
    """a about after all also an and any are as at be been but by can could did do for from had has
    have he her his if in into is it its just more nearly not of on or our per cent percent said she
    so some than that the their there these they this those to was we were what when which while who
    will with would thousand million billion""".split()
)


def terms_in(text: str) -> set[str]:
    """Return the stems of a text's content words, and its numbers without their commas."""
    words = _TERM.findall(text.lower())
    return {stem(word).replace(",", "") for word in words if word not in _STOP_WORDS}
