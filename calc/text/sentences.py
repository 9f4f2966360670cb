"""Sentence boundaries in news text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from anyascii import anyascii
from sentencex import get_sentence_boundaries

_BLANK_LINE = re.compile(r"\n\s*\n\s*(?=\S)")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_OPENING = re.compile(r"""(?<=\s)["'“‘(]?[A-Z0-9$£€]""")


def sentence_spans(text: str, start: int = 0) -> list[tuple[int, int]]:
    """Return adjacent spans that cover `text[start:]`. A paragraph's end also ends a sentence."""
    breaks = [blank.end() for blank in _BLANK_LINE.finditer(text, start)]
    paragraphs = pairwise([start, *breaks, len(text)])
    starts = [at for paragraph in paragraphs for at in _sentence_starts(text, *paragraph)]
    return list(pairwise([*starts, len(text)]))


def _sentence_starts(text: str, start: int, end: int) -> Iterator[int]:
    yield start
    # The splitter crashes on some other characters, such as a no-break space beside an initial.
    paragraph = _BEYOND_ASCII.sub(lambda match: anyascii(match[0])[:1] or " ", text[start:end])
    for sentence in get_sentence_boundaries("en", paragraph)[1:]:
        at = start + sentence["end_index"] - len(sentence["text"].lstrip())
        if _OPENING.match(text, at, end):  # The splitter also parts `"Why?" she asked`.
            yield at
