"""Words without their endings, so that `killed` meets `kills`."""

from functools import lru_cache

from Stemmer import Stemmer


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Snowball's, of a word in lower case. One stemmer cannot serve two threads."""
    return str(Stemmer("english", 0).stemWord(word))
