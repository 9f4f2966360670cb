"""Converting between text as people write it and text as T5 handles it best.

T5's vocabulary lacks many letters, and splits Title Case Words into pieces that it cannot copy from
an article. So a model reads and writes plain letters in the article's own case, and the accents and
capitals are restored afterwards.
"""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

_IN_VOCABULARY = "—–£€°"
_FOREIGN = re.compile(rf"[^\x00-\x7f{_IN_VOCABULARY}]")
_MISSING_ASCII = str.maketrans("", "", "<{}~^\\`")
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_NAME = re.compile(r"[\w<{}~^\\`]+")
_CACHED_ARTICLES = 16
SMALL_WORDS = frozenset("a an and as at but by for if in nor of on or per the to v via vs".split())


def fold(text: str) -> str:
    """Transliterate `text` to the characters in T5's vocabulary."""
    text = unicodedata.normalize("NFC", text)
    text = _FOREIGN.sub(lambda m: (" " if "¼" <= m[0] <= "¾" else "") + anyascii(m[0]), text)
    return " ".join(text.translate(_MISSING_ASCII).split())


def unfold(headline: str, article: str) -> str:
    """Restore the article's spelling of each word of `headline` that `fold` changed."""
    spellings = _folded_words(article)
    return _NAME.sub(lambda m: spellings.get(m[0].lower(), m[0]), headline)


@lru_cache(maxsize=_CACHED_ARTICLES)
def _folded_words(article: str) -> dict[str, str]:
    words = set(_NAME.findall(unicodedata.normalize("NFC", article)))
    plain = {word.lower() for word in words}
    return {
        fold(word).lower(): word
        for word in sorted(words)
        if not (word.isascii() and word.isalnum())
        and fold(word).lower() not in plain
        and any(letter.isalpha() for letter in word)
    }


def is_title_case(headline: str) -> bool:
    """Return whether nearly all the headline's longer words have a capital."""
    words = [word for word in _WORD.findall(headline) if len(word) > 3]
    return bool(words) and sum(not word.islower() for word in words) > 0.8 * len(words)


def article_case(headline: str, article: str) -> str:
    """Lower each Capitalised word of `headline`, unless `article` writes it as a name."""
    words = _roots(article)

    def recase(match: re.Match[str]) -> str:
        word, root = match[0], _root(match[0])
        glued = match.start() > 0 and headline[match.start() - 1].isdigit()
        is_name = root in words and root.lower() not in words and root.lower() not in SMALL_WORDS
        if glued or is_name or root != root.capitalize() or (len(root) == 1 and root != "A"):
            return word
        return word.lower()

    return _WORD.sub(recase, headline)


@lru_cache(maxsize=4096)  # `generate` styles each hypothesis again whenever it scores a pool.
def title_case(headline: str) -> str:
    """Capitalise all but the short function words, as US newsrooms do."""

    def recase(match: re.Match[str]) -> str:
        word, before = match[0], headline[: match.start()]
        if not word.islower() or re.search(r"(?:\d|[\w.]['’]|[A-Za-z]{2}\.)$", before):
            return word
        opens = re.search(r"(?:^|[:?!]\s|\w{4}\.\s|(?:^|\s)['\"‘“(])$", before)
        closes = not headline[match.end() :].strip("'\"?!.")
        is_name = headline[match.end() :][:1].isdigit()
        return (
            word
            if word in SMALL_WORDS and not (opens or closes or is_name)
            else word[0].upper() + word[1:]
        )

    return _WORD.sub(recase, headline)


@lru_cache(maxsize=_CACHED_ARTICLES)
def _roots(article: str) -> set[str]:
    return set(map(_root, set(_WORD.findall(article))))


def _root(word: str) -> str:
    return re.split("['’]", word)[0]
