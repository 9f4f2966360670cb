"""Fitting an article into a model's window."""

import re
from collections.abc import Sequence

from calc.text.dates import find_dateline
from calc.text.normalizing import visible_text
from calc.text.sentences import sentence_spans
from calc.text.terms import stem
from calc.text.titles_and_teasers import without_teasers
from mhnhg.text.spelling import fold
from mhnhg.text.tokenizer import Tokenizer

WINDOW = 512
_DATE_TOKENS = 7


def excerpt(
    article: str,
    tokenizer: Tokenizer,
    tokens: int = WINDOW,
    about: str = "",
    anchors: Sequence[int] = (),
) -> str:
    """Return the date and whole sentences of `article`, in order, within about `tokens` tokens.

    The lead is chosen first, then the sentences at the offsets `anchors`, then those that add the
    most words of `about` (by default, of the lead), and then the earliest.
    """
    article = without_teasers(visible_text(article).text)
    dateline = find_dateline(article)
    date = f"({dateline.date:%b} {dateline.date.day}, {dateline.date.year}) " if dateline else ""
    spans = sentence_spans(article, dateline.end if dateline else 0)
    sentences = [fold(article[start:end]) for start, end in spans]
    pieces = tokenizer(sentences, add_special_tokens=False, verbose=False)["input_ids"]
    room = tokens - (_DATE_TOKENS if date else 0)
    if sum(map(len, pieces)) <= room:
        return date + " ".join(sentences)
    if len(pieces[0]) >= room:
        return date + tokenizer.decode(pieces[0][:room])

    stems = [_stems(sentence) for sentence in sentences]
    wanted = _stems(fold(about)) if about else stems[0]
    anchored = [i for at in anchors for i, (start, end) in enumerate(spans) if start <= at < end]
    first = {index: rank for rank, index in enumerate(dict.fromkeys([0, *anchored]))}
    kept: list[int] = []
    while fitting := [i for i, p in enumerate(pieces) if 0 < len(p) <= room and i not in kept]:
        best = min(fitting, key=lambda i: (first.get(i, len(first)), -len(wanted & stems[i]), i))
        kept.append(best)
        room -= len(pieces[best])
        if about:
            wanted = wanted - stems[best]
    return date + " ".join(sentences[i] for i in sorted(kept))


def _stems(text: str) -> set[str]:
    return {stem(word) for word in re.findall(r"[a-z]{3,}|\d[\d,.]*\d|\d", text.lower())}
