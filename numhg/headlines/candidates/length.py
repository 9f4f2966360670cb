"""A limit on a headline's length, and cutting one down to it."""

from dataclasses import dataclass, replace

from mhnhg.text.spelling import SMALL_WORDS
from numhg.headlines.candidates.candidate import Candidate
from numhg.headlines.candidates.loose_ends import is_broken_off, without_stray_quotes
from numhg.verification.checker import Checker


@dataclass(frozen=True)
class Length:
    """The most words and characters that a headline may have."""

    words: int | None
    characters: int | None

    def __str__(self) -> str:
        return " and ".join(f"{most} {unit}" for unit, most in vars(self).items() if most)

    @property
    def is_limited(self) -> bool:
        """Whether there is any limit."""
        return bool(self.words or self.characters)

    def allows(self, headline: str) -> bool:
        """Return whether a headline is within the limits."""
        sizes = (self.words, len(headline.split())), (self.characters, len(headline))
        return all(most is None or size <= most for most, size in sizes)

    def shortened(self, candidate: Candidate, checker: Checker) -> Candidate:
        """Cut a candidate to its longest prefix that fits, and that keeps a figure's scale."""
        if self.allows(candidate.text):
            return candidate
        words = candidate.text.split()
        prefixes = [
            without_stray_quotes(" ".join(words[:count]).rstrip(",;:")) or words[0]
            for count in range(len(words), 0, -1)
            if count == 1 or not _is_open(words[count - 1].rstrip(",;:"))
        ]
        fitting = list(filter(self.allows, prefixes)) or [words[0][: self.characters]]
        cut = [replace(candidate, text=text, checks=checker.check(text)) for text in fitting]
        return next((prefix for prefix in cut if prefix.flagged <= candidate.flagged), cut[0])


def _is_open(last_word: str) -> bool:
    return last_word.lower() in SMALL_WORDS or is_broken_off(last_word)
