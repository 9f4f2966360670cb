"""Finding the words that make the reader doubt a sentence, by leaving each out in turn."""

import re
from collections.abc import Mapping, Sequence
from math import ceil

from calc.rewriting import Span
from mhnhg.text.spelling import SMALL_WORDS
from numhg.verification.settings import SETTINGS

_WORD = re.compile(r"[^\W_]+(?:['’.&-][^\W_]+)*")
_NEVER_IN_DOUBT = SMALL_WORDS | set("be been from his her is its that their was were with".split())


def candidate_spans(sentence: str, numerals: Sequence[Span]) -> list[Span]:
    """Return each numeral, and each other word. A long sentence's words are taken in groups."""
    runs: list[list[Span]] = [[]]  # Runs of words between numerals.
    for word in _WORD.finditer(sentence):
        if any(start < word.end() and word.start() < end for start, end in numerals):
            runs.append([])
        elif word[0].lower() not in _NEVER_IN_DOUBT:
            runs[-1].append(word.span())
    size = max(1, ceil(sum(map(len, runs)) / SETTINGS.spans_omitted))
    groups = (run[at : at + size] for run in runs for at in range(0, len(run), size))
    return sorted([*numerals, *((group[0][0], group[-1][1]) for group in groups)])


def without(sentence: str, *spans: Span) -> str:
    """Return the sentence with the spans removed."""
    kept = (c for at, c in enumerate(sentence) if not any(s <= at < e for s, e in spans))
    return " ".join("".join(kept).split())


def most_doubted(whole: float, left_out: Mapping[Span, float]) -> list[Span]:
    """Return the spans whose removal helps most. Both arguments are in log odds."""
    least = max(
        whole + SETTINGS.min_omission_gain,
        max(left_out.values(), default=whole) - SETTINGS.omission_margin,
    )
    return [span for span, log_odds in left_out.items() if log_odds >= least]
