"""The terms of the final choice among an article's candidates. A planner holds their weights."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from calc.article import Article
from calc.text.stems import stem
from numhg.headlines.candidates.candidate import Candidate
from numhg.ranking.ranker import Option

Terms = dict[str, NDArray[np.float64]]
# Where training starts from, and stays if there are too few rows to move it.
PRIOR = {"plan": 1.0, "mean": 6.0, "words": -0.12}
_UNPLANNED = 0.002
_SUPPORT = 20.0  # Nats, for having just the words of every node.
_WORD = re.compile(r"[^\W_]+")


def terms(
    candidates: Sequence[Candidate],
    figures: Sequence[Sequence[str]],
    plans: Sequence[Option],
    article: Article,
    nodes: Sequence[tuple[str, float]] = (),
) -> Terms:
    """`figures` are each candidate's numerals, spelled as plans spell them. What a candidate
    shares with MH-NHG's weighted `nodes` counts as likelihood."""
    planned = {plan.text: plan.probability for plan in plans}
    # Trees that learned from headlines which all have a number must not force one on the rest.
    unnumbered = max([1 - sum(planned.values()), *planned.values()])
    belief = [
        max((planned.get(f, 0) for f in of_candidate), default=unnumbered)
        for of_candidate in figures
    ]
    total = np.array([candidate.hypothesis.log_probability for candidate in candidates])
    words = [_words(candidate.text) for candidate in candidates]
    if nodes:
        texts, weights = zip(*nodes, strict=True)
        total = total + _SUPPORT * _overlaps(words, list(map(_words, texts))) @ weights
    share = np.exp(total - total.max()) + 1e-9
    share /= share.sum()
    pairs = [list(pairwise(stems)) for stems in words]
    story, lead = set(_words(article.text)), set(_words(article.text[: article.sentences[0][1]]))
    return {
        # Nodes that have more say in the wording must not gain more in the figure.
        "plan": np.log(np.array(belief) + _UNPLANNED) * max(1, sum(w for _, w in nodes)),
        "likelihood": total,
        "mean": total / [candidate.hypothesis.tokens for candidate in candidates],
        "agreement": _overlaps(words, words) @ share,
        "pair_agreement": _overlaps(pairs, pairs) @ share,
        "words": np.array([len(candidate.text.split()) for candidate in candidates], float),
        "in_article": np.array([len(story & set(stems)) / max(1, len(stems)) for stems in words]),
        "in_lead": np.array([len(lead & set(stems)) / max(1, len(stems)) for stems in words]),
    }


def _words(text: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(text.lower())]


def _overlaps(
    texts: Sequence[Sequence[object]], others: Sequence[Sequence[object]]
) -> NDArray[np.float64]:
    """[texts, others]: the F1 of each pair's parts."""
    ours, theirs = list(map(set, texts)), list(map(set, others))
    return np.array([[2 * len(a & b) / max(1, len(a) + len(b)) for b in theirs] for a in ours])
