"""The planner's features: how likely each derivation is to be a headline's number.

Trained trees find each feature by its name, so a feature's meaning must never change.
"""

import math
from collections import Counter
from collections.abc import Container, Sequence

from calc.article import Article
from calc.derivations.derivation import Derivation
from calc.quantities.numerals import Numeral
from numhg.ranking.features.context import stems
from numhg.ranking.features.slot_fit import features
from numhg.ranking.features.tables import Row, Table, columns
from numhg.ranking.slot import Slot
from numhg.ranking.topics import TOPICS, fate, topics_in, words_of

NEIGHBOURS = ("second_before", "word_before", "word_after", "second_after")
_NO_HEADLINE = Slot("", "")
_LEAD_SENTENCES = 2


def salience(article: Article, listed: Sequence[Derivation], known: Container[str]) -> Table:
    """Return the features of each derivation. Each `known` neighbouring word is a category."""
    story = _Story(article, known)
    rows = {numeral: story.of(numeral) for numeral in {d.origin for d in listed}}
    scales = {"scale": [math.log10(d.scale) for d in listed]}
    sizes = {"amount": [math.log10(1 + d.size) for d in listed]}
    of_numerals = columns([rows[d.origin] for d in listed])
    return features(article, _NO_HEADLINE, listed) | of_numerals | scales | sizes


def neighbours(article: Article, numeral: Numeral) -> list[str]:
    """Return the two words on each side of a numeral, padded with empty strings."""
    before, after = words_of(article.before(numeral, 40)), words_of(article.after(numeral, 40))
    return ["", "", *before][-2:] + [*after, "", ""][:2]


class _Story:
    def __init__(self, article: Article, known: Container[str]) -> None:
        self.article, self.known = article, known
        self.sentences = [set(stems(words_of(article.text[a:b]))) for a, b in article.sentences]
        self.spread = Counter(stem for sentence in self.sentences for stem in sentence)
        self.lead = set().union(*self.sentences[:_LEAD_SENTENCES])
        self.crowd = Counter(map(article.sentence_of, article.numerals))
        amounts = [n for n in article.numerals if n.kind == "cardinal"]
        self.amounts = {n.start: at for at, n in enumerate(amounts)}
        self.last_of = {n.value: n.start for n in amounts}

    def of(self, numeral: Numeral) -> Row:
        article, at = self.article, self.article.sentence_of(numeral)
        before, after = article.before(numeral, 200), article.after(numeral, 200)
        left, right = words_of(before), words_of(after)
        sentence, noun, near = self.sentences[at], stems(right[:3]), stems(left[-6:] + right[:6])
        quantity, quoted = article.quantity(numeral), article.text[: numeral.start]
        words = (w if w in self.known else "?" for w in neighbours(article, numeral))
        return dict(zip(NEIGHBOURS, words, strict=True)) | {
            "offset": numeral.start,
            "depth": numeral.start / len(article.text),
            "amounts_before": self.amounts.get(numeral.start, -1),
            "amounts": len(self.amounts),
            "comes_again": self.last_of.get(numeral.value, 0) > numeral.start,
            "crowd": self.crowd[at],
            "words_before": len(left),
            "words_after": len(right),
            "mark_before": before.rstrip()[-1:] in (":", "—", "-"),
            "mark_after": after[:1] in (".", "!", "—", ";"),
            "in_quotation": quoted.count('"') % 2 + quoted.count("“") - quoted.count("”"),
            "noun_spread": max((self.spread[stem] for stem in noun), default=0),
            "noun_in_lead": not self.lead.isdisjoint(noun),
            "near_spread": self._centrality(set(near)),
            "near_in_lead": len(self.lead.intersection(near)),
            "sentence_spread": self._centrality(sentence),
            "sentence_in_lead": len(sentence & self.lead) / (1 + len(sentence)),
            "topic": min(topics_in(left[-4:] + right[:5]), key=TOPICS.index, default="none"),
            "fate": fate(before[-50:], after) or "none",
            "hedge": numeral.hedge or "none",
            "own_unit": numeral.unit or "none",
            "own_role": quantity.movement.role or "none",
            "moves": quantity.movement.direction is not None,
            "is_per": quantity.per is not None,
        }

    def _centrality(self, words: set[str]) -> float:
        """Return how much the rest of the article uses these words."""
        return sum(math.log(max(1, self.spread[stem])) for stem in sorted(words)) / (1 + len(words))
