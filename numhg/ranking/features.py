"""How well each derivation fits a blank, as numbers for the ranker.

Trained rankers depend on every feature's meaning. To change one, add it under a new name: a
ranker picks its columns by name.
"""

import math
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from calc.article import Article
from calc.derivation import Derivation, Rounding, Rule
from calc.numerals import Hedge, Kind, Numeral
from calc.units import CURRENCIES, PERIODS, same_unit
from numhg.ranking.context import MENTION_FEATURES, Context
from numhg.ranking.slot import Slot, ordinal_suffix
from numhg.ranking.topics import TOPICS, topics_in, words_of

_RULES, _KINDS, _HEDGES = get_args(Rule), get_args(Kind), (None, *get_args(Hedge))
_ROUNDINGS = get_args(Rounding)

_SLOT = (
    *("slot_kind", "slot_scale", "slot_unit", "slot_hedge", "slot_topic", "slot_previous"),
    *("slot_next", "slot_words_before", "slot_words_after", "slot_is_age", "slot_counts"),
    *("slot_is_dated", "slot_is_list"),
    *("slot_is_plural", "slot_is_decade", "slot_is_rank", "slot_others", "numerals"),
)
_FIT = (
    *("rule", "rounding", "rounding_error", "kind", "in_words", "rescaled", "unit", "size"),
    *("decimals", "zeros", "grouped", "from_this_year", "operands", "unit_fit", "scale_fit"),
    *("suffix_fit", "article_fit", "hedge_fit", "token_in_article", "left_in_article"),
    *("right_in_article", "already_used", "evidence_used", "times_stated", "times_derived"),
    *("is_first_mention", "is_largest", "same_unit_before", "same_unit_total", "fits"),
)
_PAIR = ("gap", "sentence_gap", "same_noun", "same_fate", "operand_ratio")
_OTHER = ("near", "sentence_overlap", "next_match", "fate_fit", "adds", "includes", "order")
_RELATIVE = (
    "near",
    "wide",
    "sentence_overlap",
    "next_match",
    "previous_match",
    "own_left",
    "own_right",
    "order",
)
FEATURES = (
    *_SLOT,
    *_FIT,
    *MENTION_FEATURES,
    *_PAIR,
    *(f"other_{name}" for name in _OTHER),
    *(f"behind_{name}" for name in _RELATIVE),
    *(f"value_{name}" for name in _RELATIVE),
    "rivals",
)
CATEGORICAL = (
    "rule",
    "kind",
    "slot_kind",
    "slot_unit",
    "unit",
    "slot_topic",
    "unit_fit",
    "slot_previous",
    "slot_next",
)
_COLUMN = {name: index for index, name in enumerate(FEATURES)}
_OTHER_COLUMNS = [MENTION_FEATURES.index(name) for name in _OTHER]
_NO_PAIR = [math.nan] * (len(_PAIR) + len(_OTHER))
_COMPARISONS = [0.0] * (2 * len(_RELATIVE) + 1)  # Filled in once every row is known.
_UNIT_CLASSES = ("percent", "year", "month", "week", "day", "hour", "minute", "times", "point")
_WORD_CLASSES = (
    *("", "in", "of", "at", "to", "for", "by", "on", "after", "with", "since", "from", "and", "as"),
    *("a", "the", "top", "no", "age", "just", "only", "first", "next", "last", "more", "all"),
)


def features(article: Article, slot: Slot, listed: Sequence[Derivation]) -> NDArray[np.float32]:
    """One row a derivation, with the columns `FEATURES`."""
    context = Context(article, slot)
    fit = _Fit(article, slot, listed)
    head = _slot_features(article, slot)
    cells = array("f")  # It takes a mixed list several times faster than numpy does.
    for d in listed:
        mention = context.mention(d.evidence[0]).features
        cells.fromlist([*head, *fit.of(d), *mention, *_pair(context, d), *_COMPARISONS])
    table = np.frombuffer(cells, np.float32).reshape(len(listed), len(FEATURES))

    # A derivation beside its rivals, and beside the other mentions of its own value.
    own = table[:, [_COLUMN[name] for name in _RELATIVE]]
    own[:, -1] *= -1  # Earlier is better.
    stated = np.array([d.is_stated for d in listed])
    rivals = stated & (table[:, _COLUMN["fits"]] > 0)
    best = own[rivals].max(axis=0) if rivals.any() else np.nan
    places: dict[str, int] = {}
    value = np.array([places.setdefault(d.text, len(places)) for d in listed])
    of_value = np.full((len(places), len(_RELATIVE)), np.nan, np.float32)
    np.fmax.at(of_value, value[stated], own[stated])
    table[:, -len(_COMPARISONS) : -1] = np.hstack([own - best, of_value[value] - best])
    table[:, -1] = len(set(value[rivals]))
    return table


def _slot_features(article: Article, slot: Slot) -> list[float]:
    before, after, shape = words_of(slot.before), words_of(slot.after), slot.shape
    if slot.after[:1].isalpha():
        after = after[1:]
    topics = topics_in(after[:2]) or topics_in(before[-2:])
    counts = slot.counts_things
    dated = before[-1:] in (["in"], ["since"], ["by"], ["until"], ["of"], ["for"], ["from"])
    return [
        _KINDS.index(shape.kind),
        math.log10(shape.scale),
        _unit_class(shape.unit),
        _HEDGES.index(shape.hedge),
        min(map(TOPICS.index, topics), default=len(TOPICS)),
        _word_class(before[-1:]),
        _word_class(after[:1]),
        len(before),
        len(after),
        slot.is_age,
        counts,
        dated and not counts and shape.unit is None and slot.after[:1] in ("", " ", ",", ":", "?"),
        bool(re.search(r"(?i)\b(?:best|worst|most|things|ways|reasons|top)\b", slot.filled(""))),
        any(word.endswith("s") for word in after[:2]),
        bool(re.match(r"s\b", slot.after)),
        bool(re.search(r"(?i)(?:\bno\. ?|#)$", slot.before)),
        len(slot.others),
        len(article.numerals),
    ]


def _word_class(words: list[str]) -> int:
    word = words[0] if words else ""
    return _WORD_CLASSES.index(word) if word in _WORD_CLASSES else len(_WORD_CLASSES)


@lru_cache(maxsize=1000)
def _unit_class(unit: str | None) -> int:
    if unit in _UNIT_CLASSES:
        return _UNIT_CLASSES.index(unit)
    return len(_UNIT_CLASSES) + (unit is not None) + (unit in CURRENCIES) + 2 * (unit in PERIODS)


@lru_cache(maxsize=10_000)
def _squeezed(text: str) -> str:
    return re.sub(r"[-\s.]+", "", text.lower())


class _Fit:
    """The features that compare a derivation's value and form with the blank's."""

    def __init__(self, article: Article, slot: Slot, listed: Sequence[Derivation]) -> None:
        self.slot, self.shape = slot, slot.shape
        self.year = article.date.year if article.date else math.nan
        self.used = {numeral.value for numeral in slot.others if numeral.kind != "implied"}
        self.derived = Counter(d.text for d in listed)
        self.stated: defaultdict[str, list[int]] = defaultdict(list)
        for d in listed:
            if d.is_stated:
                self.stated[d.text].append(d.evidence[0].start)
        self.same_unit: Counter[str | None] = Counter()
        self.place: dict[int, int] = {}
        self.largest: dict[str | None, float] = {}
        self.lefts: set[tuple[str, float]] = set()
        self.rights: set[tuple[str, float]] = set()
        self.tokens: set[str] = set()
        for n in article.numerals:
            self.place[n.start] = self.same_unit[n.unit]
            self.same_unit[n.unit] += 1
            if n.kind == "cardinal":
                self.largest[n.unit] = max(self.largest.get(n.unit, 0), float(n.value))
            left, right = words_of(article.before(n, 24))[-1:], words_of(article.after(n, 24))[:1]
            self.lefts.update((word[:4], float(n.figure)) for word in left)
            self.rights.update((word[:4], float(n.figure)) for word in right)
            self.tokens.add(_squeezed(n.text))
        self.left = "".join(words_of(slot.before)[-1:])[:4]
        self.right = "".join(words_of(re.sub(r"^[A-Za-z]+", "", slot.after))[:1])[:4]
        self.suffix = ordinal[0] if (ordinal := re.match(r"(st|nd|rd|th)\b", slot.after)) else ""
        self.indefinite = "".join(re.findall(r"(?i)\b(an?) \W?$", slot.before)).lower()

    def of(self, d: Derivation) -> list[float]:
        shape, source, text = self.shape, d.evidence[0], d.text
        figure, quantity = float(d.figure), float(d.quantity)
        error = figure * d.scale / quantity - 1 if quantity and d.rounding != "exact" else 0
        unit_fit = self._unit_fit(d.unit)
        scale_fit = math.log10(d.scale / shape.scale)
        suffix_fit = (ordinal_suffix(text) == self.suffix) - 0.5 if self.suffix else 0
        starts_with_vowel = text[0] == "8" or text.split(".")[0].split(",")[0] in ("11", "18")
        token = _squeezed(shape.text.replace("17", text, 1))
        named = shape.kind in ("name", "clock", "day")
        stated_at = self.stated.get(text, ())
        return [
            _RULES.index(d.rule),
            _ROUNDINGS.index(d.rounding),
            error,
            _KINDS.index(source.kind),
            not source.digits,
            d.scale != source.scale,
            _unit_class(d.unit),
            figure,
            len(text.partition(".")[2]),
            len(text) - len(text.rstrip("0")),
            "," in text,
            figure - self.year if 1000 < figure < 2200 else math.nan,
            len(d.evidence),
            unit_fit,
            scale_fit,
            suffix_fit,
            (starts_with_vowel == (self.indefinite == "an")) - 0.5 if self.indefinite else 0,
            self._hedge_fit(source.hedge, error),
            (token in self.tokens) - 0.5 if token != _squeezed(text) else 0,
            (self.left, figure) in self.lefts,
            (self.right, figure) in self.rights,
            bool(self.used) and d.figure * d.scale in self.used,
            bool(self.used) and any(numeral.value in self.used for numeral in d.evidence),
            len(stated_at),
            self.derived[text],
            bool(stated_at) and source.start == min(stated_at),
            quantity >= self.largest.get(d.unit, math.inf),
            self.place.get(source.start, -1),
            self.same_unit[d.unit],
            unit_fit < 2
            and not scale_fit
            and suffix_fit >= 0
            and named == (source.kind in ("name", "clock", "day")),
        ]

    def _unit_fit(self, unit: str | None) -> int:
        """0 neither has a unit, 1 the same, 2 only the blank, 3 only the value, 4 they clash."""
        if unit is None or self.shape.unit is None:
            return 2 * (self.shape.unit is not None) + 3 * (unit is not None)
        return 1 if same_unit(unit, self.shape.unit) else 4

    def _hedge_fit(self, stated: Hedge | None, error: float) -> float:
        """Whether the true amount lies on the side of the figure that the headline's hedge says."""
        side = {"nearly": -1, "under": -1, "up to": -1, "over": 1, "at least": 1}
        actual = -math.copysign(1, error) if error else side.get(stated or "", 0)
        return side[self.shape.hedge] * actual if self.shape.hedge in side else math.nan


def _pair(context: Context, d: Derivation) -> list[float]:
    first, last = d.evidence[0], d.evidence[-1]
    if last is first or last.kind == "dateline":
        return _NO_PAIR
    one, other = context.mention(first), context.mention(last)
    return [
        last.start - first.end,
        other.sentence - one.sentence,
        bool(set(one.following[:2]) & set(other.following[:2])),
        (one.fate == other.fate) - 0.5 if one.fate and other.fate else 0,
        _ratio(first, last),
        *(other.features[column] for column in _OTHER_COLUMNS),
    ]


def _ratio(one: Numeral, other: Numeral) -> float:
    return float(one.value / other.value) if other.value else math.nan
