"""Which words make the reader doubt a sentence, found by leaving each out in turn."""

import re
from collections.abc import Mapping, Sequence
from math import ceil

from mhnhg.text.spelling import SMALL_WORDS

Span = tuple[int, int]

_WORD = re.compile(r"[^\W_]+(?:['’.&-][^\W_]+)*")
_NEVER_IN_DOUBT = SMALL_WORDS | set("be been from his her is its that their was were with".split())
_MOST_SPANS = 8  # Each costs one pass of the reader.
# In log odds: what leaving a span out must gain, and how close to the best gain it must come.
_LEAST_GAIN, _MARGIN = 1.0, 1.0


def candidate_spans(sentence: str, numerals: Sequence[Span]) -> list[Span]:
    """Return each numeral, and each other word. A long sentence's words are taken in groups."""
    runs: list[list[Span]] = [[]]  # Of words that no numeral parts.
    for word in _WORD.finditer(sentence):
        if any(start < word.end() and word.start() < end for start, end in numerals):
            runs.append([])
        elif word[0].lower() not in _NEVER_IN_DOUBT:
            runs[-1].append(word.span())
    size = max(1, ceil(sum(map(len, runs)) / _MOST_SPANS))
    groups = (run[at : at + size] for run in runs for at in range(0, len(run), size))
    return sorted([*numerals, *((group[0][0], group[-1][1]) for group in groups)])


def without(sentence: str, *spans: Span) -> str:
    for start, end in sorted(spans, reverse=True):
        sentence = sentence[:start] + sentence[end:]
    return " ".join(sentence.split())


def most_doubted(whole: float, left_out: Mapping[Span, float]) -> list[Span]:
    """Return the spans whose removal helps most. Both arguments are in log odds."""
    least = max(whole + _LEAST_GAIN, max(left_out.values(), default=whole) - _MARGIN)
    return [span for span, log_odds in left_out.items() if log_odds >= least]
