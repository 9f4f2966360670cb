"""Which operations a claim's words call for."""

import re
from dataclasses import dataclass

from calc.derivations.calculations import IN_A_YEAR, Operation
from calc.derivations.portions import is_spread_over_years, portion_of
from calc.quantities.directions import DIRECTION_OF, MOVES, Direction
from calc.quantities.units import PERIODS
from numhg.verification.claims import Claim

_AHEAD = """lead leads led ahead clear beat beats won wins longer older later above over faster
    greater tops topped edges outnumber outnumbers outspent improved improves regained recovered
    added"""
_BEHIND = """trail trails trailed trailing behind short shy shorter younger earlier sooner below
    under slower lags lagged missed misses worsened lost"""
_DIRECTION_OF: dict[str, Direction] = {
    **dict.fromkeys(_AHEAD.split(), "up"),
    **dict.fromkeys(_BEHIND.split(), "down"),
    **DIRECTION_OF,
}
_OF_TWO_THINGS = re.compile(
    r"(?i)\b(?:lead(?:s|ing)?|led|ahead|clear of|beat\w*|trail\w*|behind|short of|shy of|lag\w*|gap"
    r"|margin of|separat\w+|apart|deficit|surplus|shortfall|exceed\w*|out\w+(?:ed|ent|s)"
    r"|edge over|(?:over|under|above|below) (?:budget|capacity|target|its|the)|majority of \d"
    r"|wo?[io]ns? by)\b"
)
_THAN = re.compile(
    r"(?i)\b(?:than|as (?:many|much|\w+)(?: \w+){0,3} as|that of)\b(?! \W?\d+\b(?<!\d{4}))"
)
_A_TIME = re.compile(
    r"(?i)\b(?:(?:19|20)\d\d|ago|earlier|before|last|previous|prior|since|a year|the year)\b"
)
_TOTALLING = re.compile(
    r"(?i)\b(?:total\w*|combined|together|in all|altogether|overall|both|between them|and|plus"
    r"|with|brings?|across|sum|two|three|four|five|six)\b"
)
_IN_ALL = re.compile(
    r"(?i)\b(?:total\w*|combined|together|in all|altogether|between them|average)\b"
)
_AVERAGING = re.compile(r"(?i)\b(?:average\w*|mean|each|apiece|per|every|a head|works? out)\b")
_A_GAP = re.compile(
    r"(?i)\b(?:by|los(?:t|es?)|add(?:s|ed)?|\w*gained|another|extra)(?: [a-z]+){0,2} 0"
    r"|0(?: \w+){0,2} (?:above|below|over|under|more|fewer|less|short|left|remain\w*|\w+er than)\b"
)
_SO_MUCH_MORE = re.compile(r"(?i)(?: \w+)? (?:more|less|[a-z]{3,}er)(?: \w+){0,3} than\b")
_OF_A_WHOLE = re.compile(r"(?i)(?: per ?cent| pct)? of\b")
_AN_AGE = re.compile(r"(?i)anniversary|birthday")
_CLAUSE_BREAK = re.compile(r"[;:—]|, (?:and|but|while|as|after)\b| (?:but|while|as|after) ")


@dataclass(frozen=True)
class Operations:
    """The operations that a claim's words call for, and how the claim compares things."""

    kinds: tuple[Operation, ...]
    direction: Direction | None = None
    """Which way the claim says that its subject lies from the base."""
    is_over_time: bool = True
    is_surely_a_total: bool = False
    """The claim says `in all` or the like, where a mere `and` only allows a total."""
    is_a_gap: bool = False
    """The figure is how much more or less one thing is than another, as in `5 days longer than`."""


def operations_of(claim: Claim) -> Operations:
    """Read the operations from the claim's unit and the words around it."""
    quantity, numeral = claim.quantity, claim.numeral
    is_an_amount = numeral.kind in ("cardinal", "fraction") and not numeral.range_end
    if numeral.is_rank and _AN_AGE.search(claim.after[:30]):
        return Operations(("years between",))
    if claim.era or claim.score or not (is_an_amount or claim.is_multiple):
        return Operations(())
    before, after = _CLAUSE_BREAK.split(claim.before)[-1], _CLAUSE_BREAK.split(claim.after)[0]
    than = _THAN.search(after)
    is_of_two_things = bool(_OF_TWO_THINGS.search(f"{before}0{after}")) or bool(
        than and not _A_TIME.search(after, than.end())
    )
    is_a_change = quantity.movement.role == "change"
    direction = quantity.movement.direction if is_a_change else None
    direction = direction or _direction_in(before, after, is_of_two_things or bool(than))
    may_compare = quantity.movement.role in (None, "change") and bool(direction or than)
    compares = is_a_change or may_compare or (is_of_two_things and not quantity.movement.role)
    is_over_time = not is_of_two_things
    if claim.is_multiple or quantity.unit == "times":
        return Operations(("multiple",), "up" if numeral.figure > 1 else "down", is_over_time)
    operations: list[Operation] = []
    is_of_a_whole = bool(_OF_A_WHOLE.match(after))
    if quantity.unit in ("point", "percentage point", "basis point"):
        operations = ["difference"]
    elif quantity.unit == "percent":
        if compares:
            operations.append("percent change")
        if is_of_a_whole or not is_a_change:
            operations.append("share")
    elif compares or _A_GAP.search(f"{before}0{after}"):
        operations = ["difference"]
    if not is_a_change and "multiple" not in operations:
        operations += _sums_asked_for(claim)
    is_a_gap = bool(may_compare and _SO_MUCH_MORE.match(after))
    is_a_total = _IN_ALL.search(claim.before + claim.after) or is_spread_over_years(claim.after)
    return Operations(tuple(operations), direction, is_over_time, bool(is_a_total), is_a_gap)


def _direction_in(before: str, after: str, compares: bool) -> Direction | None:
    """Return the direction of the nearest word that has one: `longer` in `two weeks longer`."""
    following, leading = re.findall(r"[a-z]+", after.lower()), re.findall(r"[a-z]+", before.lower())
    words = _DIRECTION_OF if compares or leading[-1:] == ["by"] else MOVES
    leading = leading[-10:]
    if leading[-2:] in (["more", "than"], ["less", "than"], ["fewer", "than"]):
        del leading[-2:]  # A hedge has no direction.
    elif leading[-1:] == ["over"]:
        del leading[-1]
    nearby = [*following[:4], *reversed(leading)]
    return next((words[word] for word in nearby if word in words), None)


def _sums_asked_for(claim: Claim) -> list[Operation]:
    quantity, words = claim.quantity, f"{claim.before}0{claim.after}"
    operations: list[Operation] = []
    if quantity.unit == "year":
        operations.append("years between")
    is_each = quantity.per or portion_of(claim.before, claim.after) == "each"
    if _TOTALLING.search(words) or is_spread_over_years(claim.after):
        operations.append("total")
    if "average" in words.lower():
        operations.append("average")
    if quantity.unit in ("percent", "point", "percentage point"):
        return operations
    if quantity.unit not in PERIODS and not is_each:
        operations.append("product")
    if is_each or _AVERAGING.search(words):
        operations.append("quotient")
    if quantity.per in IN_A_YEAR:
        operations.append("part of a year")
    return operations
