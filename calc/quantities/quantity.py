"""A quantity: a numeral with all that its sentence says of it, in an article or a headline."""

import re
from dataclasses import dataclass
from fractions import Fraction

from calc.quantities.currencies import CURRENCIES
from calc.quantities.hedges import Hedge
from calc.quantities.movement import Movement, read_movement, read_outcome
from calc.quantities.nouns import counted
from calc.quantities.numerals import Numeral
from calc.quantities.units import PERIODS, SHARES, read_unit

_ADVERBS = {"hourly": "hour", "daily": "day", "nightly": "day", "weekly": "week"}
_ADVERBS |= {"monthly": "month", "quarterly": "quarter", "yearly": "year", "annually": "year"}
_ADVERBS |= {"annual": "year", "annum": "year", "bpd": "day"}
_PER = re.compile(
    r"(?i)[a-z]?(?:[- ](?!(?:in|for|after|over|from|to|than|within|and|at|on|by|with|as)\b)"
    r"[\w.]+){0,4}?(?:[- ](?:an?|per|each|every)[- ]|/)(?=([a-z]+))"
)
_NO_RATE = re.compile(
    r"(?i)[- ](?:ago|earlier|later|before|after|early|old|on(?! average)|and a half)\b"
)
_ADVERB_AFTER = re.compile(rf"(?i)(?:[- ][\w.]+){{0,2}}?[- ]({'|'.join(_ADVERBS)})\b", re.ASCII)
_ADVERB_BEFORE = re.compile(
    rf"(?i)\b({'|'.join(_ADVERBS)}) (?:\w+ ){{1,2}}(?:of|to|is|at) $", re.ASCII
)
_HEADS = {"share": "share", "shr": "share", "person": "person", "head": "person"}
_HEADS |= {"household": "household", "family": "household", "quarter": "quarter"}
_LOW_END = re.compile(r"(?i)(?:between )?\S+(?: [a-z]+)?(?: (?:to|and|or|-) |[-–—])$")
# `Sued Over $10M Deal`, `Trapped Under 5 Feet of Snow`
_PREPOSITION = re.compile(
    r"(?i)\b(?:su(?:e[ds]|ing|it)|\w*suit|fights?|feuds?|battles?|row|dispute|fur(?:y|or|ore)|\w*rage"
    r"|uproar|\w*fire[ds]?|arrest(?:s|ed)?|charged|jailed|quits|resigns|probed?|protests?|clash(?:es)?"
    r"|sorry|apolog\w+|trapped|buried|takes?|hands|turns|pull(?:s|ed)|anger|fears?|concerns?|doubts?"
    r"|talks|warning|fined|held|questions?|split|inquiry|court|trial|criticis\w+)"
    r"\b.*\b(?:over|under) $"
)


@dataclass(frozen=True, slots=True)
class Quantity:
    """A numeral with what its sentence says about it. Anything left unsaid is None.

    The examples below are for `pay fell to under $15 an hour`.
    """

    numeral: Numeral
    """Where it is read from, with its kind and its spelling."""
    before: str
    after: str
    """The rest of its sentence."""
    amount: Fraction
    """15, never negative."""
    unit: str | None
    """`dollar`"""
    hedge: Hedge | None = None
    """`under`"""
    per: str | None = None
    """`hour`"""
    movement: Movement = Movement()  # noqa: RUF009
    """A level, and down."""
    outcome: str | None = None
    """Such as `profit` or `low`."""
    noun: str | None = None
    """What it counts, if it has no unit."""
    is_in_a_table: bool = False


def read_quantity(numeral: Numeral, before: str, after: str, in_headline: bool = False) -> Quantity:
    """Read a numeral's quantity from the rest of its sentence."""
    unit, amount = numeral.unit, abs(numeral.value)
    lead = _LOW_END.sub("", before[-200:]) if numeral.range_end == "high" else before
    lead = lead.removesuffix("between ")
    is_money, is_share = unit in CURRENCIES, unit in SHARES or unit == "point"
    outcome = read_outcome(lead, after, is_money)
    if not (numeral.is_amount or numeral.kind == "vague") or numeral.is_rank:
        return Quantity(numeral, before, after, amount, unit, outcome=outcome)
    hedge = None if in_headline and _PREPOSITION.search(before) else numeral.hedge
    is_share = is_share or (numeral.kind == "fraction" and not unit and amount < 1)
    movement = read_movement(lead, after, is_share, is_money or is_share)
    if unit in PERIODS and outcome:  # `fell to a five-year low` moves no period.
        movement, hedge = Movement(), None if hedge == "nearly" else hedge
    noun = (
        None
        if unit or ("-" in numeral.text and numeral.ceiling)
        else counted(after.removeprefix(" of") if numeral.ceiling else after)
    )
    per = _per(lead, after) if unit not in PERIODS or not outcome else None
    return Quantity(numeral, before, after, amount, unit, hedge, per, movement, outcome, noun)


def _per(before: str, after: str) -> str | None:
    if (match := _PER.match(after)) and not _NO_RATE.match(after, match.end(1)):
        word = match[1].lower()
        unit = read_unit(after, match.end())
        if per := _ADVERBS.get(word) or _HEADS.get(word) or (unit and unit[0]):
            return per
    adverb = _ADVERB_AFTER.match(after) or _ADVERB_BEFORE.search(before[-40:])
    return _ADVERBS[adverb[1].lower()] if adverb else None
