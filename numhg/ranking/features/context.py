"""Features that compare the words around an article's numeral with those around a blank."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from calc.article import Article
from calc.quantities.numerals import Numeral
from calc.text.words import CARDINALS
from numhg.ranking.features.tables import vote
from numhg.ranking.slot import Slot
from numhg.ranking.topics import fate, topics_in, words_of

_COMMON = frozenset(
    "a an the of in on at to for by with and or but as is are was were be been has have had it its "
    "s t that this from he she his her they their who which will would not than st nd rd th k m b "
    "says said reports per".split()
)
# (words before a numeral, how many others may come between, the text after it). Either may match.
_CUES = {
    "is_former": (r"from|compared (?:to|with)|previous(?:ly)?|versus", 2, ""),
    "is_target": (r"to|at|hit|reached", 0, ""),
    "is_total": (r"total(?:ing|ed)?|all|toll|combined", 3, r".{0,20}\b(?:in all|total)"),
    "adds": (r"another|additional|further|other|plus", 0, r"\W(?:\w+ )?(?:others?|more)\b"),
    "includes": (r"includ\w+|among them", 1, r"\W(?:\w+ )?of (?:the|whom|those|which)"),
    "is_whole": (r"(?:of|among)(?: the| its| their)?", 0, r".{0,24}\bincluding"),
    "is_past": (r"last (?:year|month),?", 5, r".{0,30}\b(?:last \w+|ago|earlier|in \d{4})\b"),
    "is_rate": ("", 0, r".{0,10}\b(?:each|apiece|per|an? (?:day|week|month|year|hour))\b"),
    "follows_in": (r"in|since", 0, ""),
    "follows_for": (r"for|after", 0, ""),
    "follows_the": (r"the|his|her|its|their", 0, ""),
    "follows_only": (r"just|only", 0, ""),
    "follows_and": (r"and", 0, ""),
    "before_of": ("", 0, r" (?:of|in|out of)\b"),
    "counts_people": ("", 0, r" (?:\w+ )?(?:people|men|women|victims|passengers|members)\b"),
}
_CUE_PATTERNS = {
    name: (
        re.compile(rf"\b(?:{before})(?: \w+){{0,{gap}}}\W{{0,3}}$") if before else None,
        re.compile(after) if after else None,
    )
    for name, (before, gap, after) in _CUES.items()
}
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_ASCII_TOKEN = re.compile(r"[a-z]+|[0-9]+")  # The same, with no Unicode table to look in.
_AFTER_CAPITAL, _BEFORE_CAPITAL = re.compile(r"\s[A-Z]\w*\.? $"), re.compile(r"[- ][A-Z]")
_OLD = re.compile(r"\W(?:(?:year|month|week|day)s?\W)?old")
_AGED = re.compile(r"\b(?:age[ds]?(?: of)?|he was|turn(?:s|ed|ing)) (?:just |only )?$")


@dataclass(frozen=True)
class Mention:
    """A numeral's context in the article, and its features."""

    sentence: int
    following: list[str]
    fate: str | None
    """What happened to the people that it counts, such as `dead` or `injured`."""
    features: dict[str, float]


class Context:
    """Compares an article's numerals with one blank."""

    def __init__(self, article: Article, slot: Slot) -> None:
        self.article = article
        self._mentions: dict[tuple[int, int], Mention] = {}
        self._order = {numeral.start: index for index, numeral in enumerate(article.numerals)}
        self._first_in: dict[int, int] = {}
        for index, numeral in enumerate(article.numerals):
            self._first_in.setdefault(article.sentence_of(numeral), index)
        before, after = _tokens(slot.before), _tokens(slot.after)
        self.left, self.right = stems(before)[::-1], stems(after)
        self.previous = "".join(before[-1:])
        self.is_age = slot.is_age
        self.fate = fate(slot.before, slot.after)
        self.topics = topics_in(before[-3:] + after[:3])

        sentences = [_tokens(article.text[start:end]) for start, end in article.sentences]
        self._sentence_topics = [
            len(self.topics & topics_in(words)) for words in (sentences if self.topics else ())
        ]
        in_headline = {*self.left, *self.right}
        shared = [in_headline.intersection(map(_stem, words)) for words in sentences]
        spread = Counter(stem for in_sentence in shared for stem in in_sentence)
        # A headline word says more the nearer it is to the blank, and the rarer in the article.
        self.weight = {
            stem: (1 + distance) ** -0.5 * spread[stem] ** -0.5
            for side in (self.left, self.right)
            for distance, stem in enumerate(side)
            if stem in spread
        }
        whole = sum(self.weight.values()) or 1
        self._overlap = [
            sum(self.weight[s] for s in sorted(in_sentence)) / whole for in_sentence in shared
        ]

    def mention(self, numeral: Numeral) -> Mention:
        """Return a numeral's context, which is computed once."""
        key = (numeral.start, numeral.end)
        if key not in self._mentions:
            self._mentions[key] = self._read(numeral)
        return self._mentions[key]

    def _share(self, shared: set[str]) -> float:
        return sum([self.weight[stem] for stem in sorted(shared & self.weight.keys())])

    def _read(self, numeral: Numeral) -> Mention:
        article, sentence = self.article, self.article.sentence_of(numeral)
        before, after = article.before(numeral, 120), article.after(numeral, 120)
        words_before, words_after = _tokens(before), _tokens(after)
        left, right = stems(words_before)[::-1], stems(words_after)
        if numeral.kind == "name":
            left = stems(words_of(numeral.text)) + left
        hits = [
            (self.weight[stem], distance)
            for side in (left, right)
            for distance, stem in enumerate(side)
            if stem in self.weight
        ]
        stated_fate = fate(before[-50:], after)
        order = self._order.get(numeral.start, 0)
        close, nearby = before[-40:], words_before[-4:] + words_after[:5]
        # The words that are nearer to this numeral than to the one before or after it.
        earlier = article.numerals[order - 1].end if order else 0
        later = article.numerals[order + 1].start if order + 1 < len(article.numerals) else None
        own_left = set(stems(_tokens(article.before(numeral, min(200, numeral.start - earlier)))))
        own_right = set(stems(_tokens(after[: later and max(0, later - numeral.end)])))
        between_commas = before.endswith(", ") and after[:1] in (",", ".")
        is_age = between_commas or bool(_OLD.match(after) or _AGED.search(close))
        fate_fit = vote(stated_fate == self.fate) if stated_fate else 0
        features: dict[str, float] = {
            "order": order,
            "sentence": sentence,
            "sentences_left": len(article.sentences) - sentence,
            "order_in_sentence": order - self._first_in.get(sentence, order),
            "near": sum(weight * 0.6**distance for weight, distance in hits),
            "wide": sum(weight * 0.9**distance for weight, distance in hits),
            "sentence_overlap": self._overlap[sentence],
            "neighbour_overlap": self._overlap[sentence - 1] if sentence else -1,
            "next_match": _alignment(self.right, right),
            "previous_match": _alignment(self.left, left),
            "crossed_match": max(_alignment(self.right, left), _alignment(self.left, right)),
            "fate_fit": fate_fit if self.fate else -1,
            "topic_near": len(self.topics & topics_in(nearby)) if self.topics else -1,
            "topic_sentence": self._sentence_topics[sentence] if self.topics else -1,
            "hedged": numeral.hedge is not None,
            "range_end": {None: 0, "low": 1, "high": 2}[numeral.range_end],
            "in_brackets": before.count("(") > before.count(")"),
            "own_left": self._share(own_left),
            "own_right": self._share(own_right),
            "passed_left": self._share(set(left) - own_left),
            "passed_right": self._share(set(right) - own_right),
            "glued_left": bool(self.previous) and self.previous in words_before[-2:],
            "is_age": is_age,
            "age_fit": vote(is_age) if self.is_age else 0,
            "after_capital": bool(_AFTER_CAPITAL.search(close)),
            "before_capital": bool(_BEFORE_CAPITAL.match(after)),
            "between_commas": between_commas,
            "hyphenated": after[:1] == "-",
            "before_plural": any(word.endswith("s") for word in words_after[:2]),
        }
        close = close.lower()
        features |= {
            name: bool((leading and leading.search(close)) or (trailing and trailing.match(after)))
            for name, (leading, trailing) in _CUE_PATTERNS.items()
        }
        return Mention(sentence, right, stated_fate, features)


def _alignment(headline: list[str], article: list[str]) -> float:
    """Return 1 if the nearest words match, and less the further out the first match is."""
    return max(
        (
            1 / (1 + i + article.index(stem))
            for i, stem in enumerate(headline[:3])
            if stem in article[:6]
        ),
        default=0,
    )


def _tokens(text: str) -> list[str]:
    """Split text into words and digits, so that `1 in ____` can match `one in five`."""
    return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text.lower())


def stems(words: list[str]) -> list[str]:
    """Return the words' stems, without stop words."""
    return list(filter(None, map(_stem, words)))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    """Return a crude stem, by which `dead` matches `killed` and `kids` matches `children`.

    Stored trees depend on this function, so it must not follow changes to `calc.text.terms.stem`.
    """
    if word in _COMMON:
        return ""
    for topic in topics_in([word]) & {"dead", "injured", "children", "police", "troops"}:
        return topic.upper()
    if word in CARDINALS:
        return str(CARDINALS[word])
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", word)[:5]
