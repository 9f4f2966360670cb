"""Finding the names in a headline that its article lacks."""

import re
from collections.abc import Container

from mhnhg.text.spelling import fold, is_title_case

_WORD = re.compile(r"(?<![\w'])[A-Za-z]{2,}(?!\w)")
_SHARED = 4  # Words match on this many letters, so `China` matches `Chinese`.
_SHORT = 4  # T5 knows some short words, such as `dies` and `he`, only with a capital.
_NO_NAMES = ("ok", "oks", "tv")


class Names:
    """The words and initials of an article, to look names up in."""

    def __init__(self, article: str, common: Container[str], proper: Container[str]) -> None:
        """Index an article. `common` and `proper` are the frequent words, uncapitalised and not."""
        self._common, self._proper = common, proper
        text = fold(article)
        words = re.findall("[a-z]+", f"{text} {text.replace('.', '')}".lower())
        self._prefixes = {word[:size] for word in words for size in range(2, _SHARED + 1)}
        self._words = set(words)
        capitals = re.findall(r"[A-Z][a-z]*|\bof\b|[.,;]", text)
        initials = "".join(word[0] for word in capitals)
        self._initials = f"{initials.upper()} {initials.replace('o', '')}"

    def lacking(self, hypothesis: str) -> tuple[str, ...]:
        """Return the hypothesis's names that the article lacks.

        A model writes in the article's case, so capitals mark names unless every word has one.
        """
        is_cased = not is_title_case(hypothesis)
        words = dict.fromkeys(_WORD.findall(fold(hypothesis)))
        return tuple(w for w in words if self._is_name(w, is_cased) and not self._is_given(w))

    def _is_name(self, word: str, is_cased: bool) -> bool:
        if word.lower() in _NO_NAMES or (word.lower() in self._common and not word.isupper()):
            return False
        is_proper = len(word) > _SHORT and word.title() in self._proper
        return is_proper or word.isupper() or (is_cased and not word.islower())

    def _is_given(self, word: str) -> bool:
        if word.isupper():
            return word.lower() in self._words or word in self._initials
        return word.lower()[:_SHARED] in self._prefixes
