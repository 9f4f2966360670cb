"""Whether a headline's numeral says what a derivation does: amount, hedge, sign and unit."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from calc.article import Article
from calc.decimals import rounded
from calc.derivation import Derivation
from calc.numerals import Numeral
from calc.units import CURRENCIES, TEMPERATURES, same_unit
from numhg.ranking.slot import Slot, counts_things, slot_for

_ABOVE = ("over", "at least")
# How far the true amount may lie from a hedged figure, as a share of that figure.
_REACH = {"about": 0.15, "nearly": 0.2, "under": 0.5, "up to": 0.1, "over": 0.3, "at least": 0.2}
_ROUND_NUMBER_REACH = Fraction(6, 100)
# `Sued Over $10M Deal`, `Trapped Under 5 Feet of Snow`
_PREPOSITION = re.compile(
    r"(?i)\b(?:su(?:e[ds]|ing|it)|\w*suit|fights?|feuds?|battles?|row|dispute|fur(?:y|or)|\w*rage"
    r"|uproar|\w*fire[ds]?|arrest(?:s|ed)?|charged|jailed|quits|resigns|probed?|protests?|clash(?:es)?"
    r"|sorry|apolog\w+|trapped|buried|takes|hands|turns|pull(?:s|ed))"
    r"\b.*\b(?:over|under) \W?$"
)
_SURELY_A_HEDGE = re.compile(
    r"(?i)(?:^|\b(?:than|costs?|at|to|of|by|for|worth|is|are|with|just|well|pays?|kills|raises)\s)"
    r"(?:(?:over|under) )?\W?$"
)
_SAYS_BELOW_ZERO = re.compile(r"(?i)\b(?:below|minus|negative|sub-?zero)\b")
_TELLING_UNITS = frozenset({"percent", "percentage point", *CURRENCIES})


@dataclass(frozen=True)
class Claim:
    """A numeral in a headline, with the words round it."""

    headline: str
    numeral: Numeral

    @cached_property
    def slot(self) -> Slot:
        return slot_for(self.headline, self.numeral)

    @cached_property
    def hedge(self) -> str | None:
        return None if _PREPOSITION.search(self.slot.before) else self.numeral.hedge

    @cached_property
    def amount(self) -> Fraction:
        return abs(self.numeral.value)

    @cached_property
    def size(self) -> float:
        return float(self.amount)

    @property
    def places(self) -> int:
        return len(self.numeral.digits.partition(".")[2])

    def restate(self, source: Derivation) -> Derivation | None:
        """`source`, scaled and rounded into this numeral's own figure, if that can be done."""
        numeral = self.numeral
        if not source.is_amount or numeral.kind == "year":
            return source if abs(source.quantity) == self.amount else None
        scaled = source.in_scale(numeral.scale)
        whole = str(numeral.figure) if numeral.figure.denominator == 1 and not self.places else ""
        for zeros in range(len(whole) - len(whole.rstrip("0")) + 1):
            if zeros and not self.hedge and not self._may_be_round(abs(source.quantity)):
                break
            for truncate in (False, True):
                places = self.places - zeros
                if rounded(abs(scaled.figure), places, truncate) == numeral.figure != 0:
                    return scaled.to_places(places, truncate)
        return scaled if abs(scaled.figure) == numeral.figure else None

    def _may_be_round(self, amount: Fraction) -> bool:
        """`200K` may stand for 212,000, but `10` may not stand for 11."""
        return self.amount >= 100 and abs(amount - self.amount) <= _ROUND_NUMBER_REACH * self.amount

    def is_near(self, source: Derivation) -> bool:
        """Whether the figure could be meant for this quantity, whatever else is wrong with it."""
        size = abs(float(source.quantity))
        if not self.size / 2 <= size <= 2 * self.size:
            return self._is_same_year(source)
        if self.restate(source):
            return True
        reach = _REACH.get(self.hedge or "", 0)
        return source.is_amount and abs(size - self.size) <= reach * self.size

    def _is_same_year(self, source: Derivation) -> bool:
        """`1980s` for the article's `'80s`."""
        is_year = self.numeral.kind == source.origin.kind == "year" and source.is_stated
        return is_year and self.amount % 100 == source.quantity

    def objection(self, source: Derivation, article: Article) -> str | None:
        """What keeps a quantity that is near from supporting this numeral."""
        return (
            self._wrong_kind(source)
            or self._wrong_unit(source, article)
            or self._wrong_sign(source)
            or self._wrong_hedge(source)
        )

    def _wrong_kind(self, source: Derivation) -> str | None:
        origin, numeral = source.origin, self.numeral
        is_quantity = numeral.unit or numeral.scale > 1 or self.slot.counts_things
        if source.is_label and numeral.kind == "cardinal":
            if is_quantity or not self.slot.before.strip():
                return f"{origin.text} is a name, date or time in the article, and no quantity"
        return None

    def _wrong_unit(self, source: Derivation, article: Article) -> str | None:
        own, theirs = self.numeral.unit, source.unit
        origin = source.origin
        if own in _TELLING_UNITS and not theirs and origin.kind in ("ordinal", "implied", "year"):
            return f"the article's {origin.text!r} is not in the unit {own}"
        if same_unit(own, theirs) or self.numeral.is_rank or origin.is_rank:
            return None
        if own and theirs:
            return f"the article's unit is {theirs}, not {own}"
        if own in _TELLING_UNITS and counts_things(article.after(origin, 40)):
            return f"the article's figure is a count, not in the unit {own}"
        if theirs in _TELLING_UNITS and self.slot.counts_things:
            return f"the article's figure is in the unit {theirs}, and is no count"
        return None

    def _wrong_sign(self, source: Derivation) -> str | None:
        origin, own = source.origin, self.numeral.negative
        if not source.is_stated or own == origin.negative:
            return None
        # `Down 5%` and `-5%` say the same. A temperature's sign has no such other form.
        if own and origin.unit not in TEMPERATURES and origin.unit in ("percent", "point", None):
            return None
        words = self.slot.filled("")
        if not own and (origin.unit not in TEMPERATURES or _SAYS_BELOW_ZERO.search(words)):
            return None
        return f"the sign differs from the article's {origin.text}"

    def _wrong_hedge(self, source: Derivation) -> str | None:
        hedge, origin, amount = self.hedge, source.origin, abs(source.quantity)
        if hedge in (None, "about") or not source.is_amount:
            return None
        stated = origin.hedge if source.is_stated else None
        if source.is_stated and origin.range_end and not stated:
            stated = "at least" if origin.range_end == "low" else "up to"
        if amount != self.amount:
            holds = (amount > self.amount) == (hedge in _ABOVE) or bool(
                hedge in ("at least", "up to") and self.restate(source)
            )
        elif stated and stated != "about":
            holds = (stated in _ABOVE) == (hedge in _ABOVE)
        else:
            is_strict = hedge == "nearly" or (
                hedge in ("over", "under") and _SURELY_A_HEDGE.search(self.slot.before)
            )
            holds = not is_strict or stated == "about" or not source.is_stated
        if holds:
            return None
        given = origin.text if source.is_stated else source.text
        said = f"{stated} {given}" if stated else given
        return f"the article gives {said}, which is not {hedge} {self.numeral.text}"
