"""The ranker's features: how well each derivation fits a blank.

A feature is a number or a category's name. Trained trees find both by name, so a changed feature
must get a new name.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from calc.article import Article
from calc.derivations.comparison import quantity_of
from calc.derivations.derivation import Derivation
from calc.quantities.currencies import CURRENCIES
from calc.quantities.hedges import Hedge
from calc.quantities.numerals import BEFORE_A_RANK, Numeral
from calc.quantities.quantity import Quantity
from calc.quantities.units import PERIODS, same_unit
from numhg.ranking.features.context import Context, Mention
from numhg.ranking.features.tables import Row, Table, columns, vote
from numhg.ranking.features.totals import totals
from numhg.ranking.slot import Slot, ordinal_suffix
from numhg.ranking.topics import TOPICS, topics_in, words_of


class _Pair(NamedTuple):
    """A derivation's first and last numeral, where it has two, and the mention of each."""

    first: Numeral
    last: Numeral
    one: Mention
    other: Mention


_PAIRED: dict[str, Callable[[_Pair], float]] = {
    "gap": lambda p: p.last.start - p.first.end,
    "sentence_gap": lambda p: p.other.sentence - p.one.sentence,
    "same_noun": lambda p: bool(set(p.one.following[:2]) & set(p.other.following[:2])),
    "same_fate": lambda p: vote(p.one.fate == p.other.fate) if p.one.fate and p.other.fate else 0,
    "operand_ratio": lambda p: float(p.first.value / p.last.value) if p.last.value else math.nan,
}
# Features of the first numeral that are also taken of the last, and that are compared with rivals'.
_OF_THE_LAST = "near sentence_overlap next_match fate_fit adds includes order".split()
_COMPARED = "near wide sentence_overlap next_match previous_match own_left own_right order".split()
_PARTS = "role direction per outcome currency".split()
_NAMED_UNITS = frozenset("percent year month week day hour minute times point".split())
_NAMED_WORDS = frozenset(
    "in of at to for by on after with since from and as a the top no age just only first next last "
    "more all".split()
)


def features(article: Article, slot: Slot, listed: Sequence[Derivation]) -> Table:
    """Return the features of each derivation for a blank."""
    context, fit = Context(article, slot), _Fit(article, slot, listed)
    table = {name: [value] * len(listed) for name, value in _of_slot(article, slot).items()}
    table |= columns([fit.of(d) for d in listed])
    table |= columns([context.mention(d.origin).features for d in listed])
    return (
        table
        | _of_parts(article, slot, listed)
        | _of_pairs(context, listed)
        | _beside_rivals(table, listed)
        | rounding(slot, listed)
        | totals(article, slot, listed, context)
    )


def _of_parts(article: Article, slot: Slot, listed: Sequence[Derivation]) -> Table:
    """Compare the quantities' roles, directions and so on: 1 if they agree, and -1 if not."""
    wanted = _parts(slot.quantity)
    is_said = any(wanted)  # Most slots say none of them, and the article need not be read again.
    given = [_parts(quantity_of(d, article)) if is_said else wanted for d in listed]
    parts = dict(zip(_PARTS, zip(*given, strict=True), strict=True))
    table: Table = {"role": [role or "none" for role in parts["role"]]}
    for (name, column), in_slot in zip(parts.items(), wanted, strict=True):
        table[f"{name}_agrees"] = [
            vote(its == in_slot, 1) if its and in_slot else 0 for its in column
        ]
    return table


def _parts(quantity: Quantity) -> tuple[str | None, ...]:
    moved, code = quantity.movement, quantity.numeral.currency
    return moved.role, moved.direction, quantity.per, quantity.outcome, code


def _of_pairs(context: Context, listed: Sequence[Derivation]) -> Table:
    pairs = [
        _Pair(d.origin, last, context.mention(d.origin), context.mention(last))
        if (last := d.evidence[-1]) is not d.origin and last.kind != "dateline"
        else None
        for d in listed
    ]
    table = {name: [of(p) if p else math.nan for p in pairs] for name, of in _PAIRED.items()}
    for name in _OF_THE_LAST:
        table[f"other_{name}"] = [p.other.features[name] if p else math.nan for p in pairs]
    return table


def _beside_rivals(table: Table, listed: Sequence[Derivation]) -> Table:
    """Return how far each derivation, and its value's best mention, trail the best that fits."""
    compared = np.array([table[name] for name in _COMPARED], np.float32).T
    compared[:, _COMPARED.index("order")] *= -1  # Earlier is better.
    stated = np.array([d.is_stated for d in listed])
    rivals = stated & np.array(table["fits"])
    best = compared[rivals].max(axis=0) if rivals.any() else np.nan
    places: dict[str, int] = {}
    value = np.array([places.setdefault(d.text, len(places)) for d in listed])
    of_value = np.full((len(places), len(_COMPARED)), np.nan, np.float32)
    np.fmax.at(of_value, value[stated], compared[stated])
    return {
        f"{prefix}_{name}": column
        for prefix, values in (("behind", compared), ("value", of_value[value]))
        for name, column in zip(_COMPARED, (values - best).T.tolist(), strict=True)
    } | {"rivals": [len(set(value[rivals]))] * len(listed)}


def _of_slot(article: Article, slot: Slot) -> Row:
    before, after, shape = words_of(slot.before), words_of(slot.after), slot.shape
    if slot.after[:1].isalpha():
        after = after[1:]
    topics = topics_in(after[:2]) or topics_in(before[-2:])
    is_bare = not (slot.counts_things or shape.unit) and slot.after[:1] in ("", " ", ",", ":", "?")
    is_dated = before[-1:] in (["in"], ["since"], ["by"], ["until"], ["of"], ["for"], ["from"])
    listing = re.search(r"(?i)\b(?:best|worst|most|things|ways|reasons|top)\b", slot.filled(""))
    return {
        "slot_kind": shape.kind,
        "slot_scale": math.log10(shape.scale),
        "slot_unit": _unit_class(shape.unit),
        "slot_hedge": shape.hedge or "none",
        "slot_topic": min(topics, key=TOPICS.index, default="none"),
        "slot_previous": _word_class(before[-1:]),
        "slot_next": _word_class(after[:1]),
        "slot_words_before": len(before),
        "slot_words_after": len(after),
        "slot_is_age": slot.is_age,
        "slot_counts": slot.counts_things,
        "slot_is_dated": is_dated and is_bare,
        "slot_is_list": bool(listing),
        "slot_is_plural": any(word.endswith("s") for word in after[:2]),
        "slot_is_decade": bool(re.match(r"s\b", slot.after)),
        "slot_is_rank": bool(BEFORE_A_RANK.search(slot.before)),
        "slot_role": slot.quantity.movement.role or "none",
        "slot_others": len(slot.others),
        "numerals": len(article.numerals),
    }


def _word_class(words: list[str]) -> str:
    return "none" if not words else words[0] if words[0] in _NAMED_WORDS else "other"


def _unit_class(unit: str | None) -> str:
    if unit is None or unit in _NAMED_UNITS:
        return unit or "none"
    return "currency" if unit in CURRENCIES else "period" if unit in PERIODS else "other"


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
                self.stated[d.text].append(d.origin.start)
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

    def of(self, d: Derivation) -> Row:
        shape, source, text = self.shape, d.origin, d.text
        figure, quantity = float(d.figure), float(d.quantity)
        error = figure * d.scale / quantity - 1 if quantity and d.rounding != "exact" else 0
        unit_fit = self._unit_fit(d.unit)
        scale_fit = math.log10(d.scale / shape.scale)
        suffix_fit = vote(ordinal_suffix(text) == self.suffix) if self.suffix else 0
        vowel = text[0] == "8" or text.split(".")[0].split(",")[0] in ("11", "18")
        token = _squeezed(self.slot.written(text))
        stated_at = self.stated.get(text, ())
        is_alike = unit_fit in ("neither", "same") and shape.is_label == source.is_label
        return {
            "rule": d.rule.name,
            "rounding": d.rounding,
            "rounding_error": error,
            "kind": source.kind,
            "in_words": not source.digits,
            "rescaled": d.scale != source.scale,
            "unit": _unit_class(d.unit),
            "size": figure,
            "decimals": len(text.partition(".")[2]),
            "zeros": len(text) - len(text.rstrip("0")),
            "grouped": "," in text,
            "from_this_year": figure - self.year if 1000 < figure < 2200 else math.nan,
            "operands": len(d.evidence),
            "unit_fit": unit_fit,
            "scale_fit": scale_fit,
            "suffix_fit": suffix_fit,
            "article_fit": vote(vowel == (self.indefinite == "an")) if self.indefinite else 0,
            "hedge_fit": self._hedge_fit(source.hedge, error),
            "token_in_article": vote(token in self.tokens) if token != _squeezed(text) else 0,
            "left_in_article": (self.left, figure) in self.lefts,
            "right_in_article": (self.right, figure) in self.rights,
            "already_used": bool(self.used) and d.figure * d.scale in self.used,
            "evidence_used": bool(self.used) and any(n.value in self.used for n in d.evidence),
            "times_stated": len(stated_at),
            "times_derived": self.derived[text],
            "is_first_mention": bool(stated_at) and source.start == min(stated_at),
            "is_largest": quantity >= self.largest.get(d.unit, math.inf),
            "same_unit_before": self.place.get(source.start, -1),
            "same_unit_total": self.same_unit[d.unit],
            "fits": is_alike and not scale_fit and suffix_fit >= 0,
        }

    def _unit_fit(self, unit: str | None) -> str:
        if unit and self.shape.unit:
            return "same" if same_unit(unit, self.shape.unit) else "clash"
        return "value only" if unit else "slot only" if self.shape.unit else "neither"

    def _hedge_fit(self, stated: Hedge | None, error: float) -> float:
        """Return 1 if the true amount lies where the headline's hedge says, and -1 if not."""
        side = {"nearly": -1, "under": -1, "up to": -1, "over": 1, "at least": 1}
        actual = -math.copysign(1, error) if error else side.get(stated or "", 0)
        return side[self.shape.hedge] * actual if self.shape.hedge in side else math.nan


_MARKET = re.compile(r"(?i)\b(?:dow|stocks|nasdaq|s&p|ftse|nikkei|index|points?)\b")


def rounding(slot: Slot, listed: Sequence[Derivation]) -> Table:
    """Return features of how each value was rounded: the digits that it keeps and drops."""
    words = slot.filled("")
    of_slot = {"slot_is_market": bool(_MARKET.search(words)), "slot_characters": len(words)}
    return columns([of_slot | _of(derivation) for derivation in listed])


def _of(d: Derivation) -> dict[str, float]:
    exact, places = d.size / d.scale, len(d.text.partition(".")[2])
    dropped = round(exact * 10**places % 1, 6) if d.rounding != "exact" else math.nan
    return {
        "digits": _digits(d.text),
        "exact_digits": _digits(f"{exact:.6f}"),
        "from_whole": round(abs(exact - round(exact)), 6),
        "dropped": dropped,
        "halved": 0 if dropped != 0.5 else 1 if d.text[-1] in "02468" else -1,
    }


def _digits(text: str) -> int:
    """Count the significant digits."""
    return len(re.sub(r"\D", "", text).strip("0"))
