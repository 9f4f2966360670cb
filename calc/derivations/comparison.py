"""Comparing a claimed quantity with a derived one, part by part.

A part that either side leaves unsaid is no disagreement.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace

from calc.article import Article
from calc.derivations.arithmetic import earlier_cell_of, earlier_of, is_comparable
from calc.derivations.derivation import Derivation
from calc.derivations.matching import restated
from calc.derivations.portions import is_spread_over_years, portion_of
from calc.quantities.currencies import CURRENCIES
from calc.quantities.directions import Direction
from calc.quantities.hedges import ABOVE
from calc.quantities.movement import OPPOSITES, Movement, names_a_rate, says_growth_slowed, trends
from calc.quantities.notations.decades import find_decades
from calc.quantities.numerals import BEFORE_A_RANK
from calc.quantities.quantity import Quantity
from calc.quantities.units import EXPLICIT_UNITS, SHARES, TEMPERATURES, read_unit, same_unit

_SURELY_A_HEDGE = re.compile(
    r"(?i)(?:^|\b(?:than|costs?|at|to|of|by|for|worth|is|are|with|just|well|pays?|kills|raises)\s)"
    r"(?:(?:over|under) )?\W?$"
)
_SAYS_BELOW_ZERO = re.compile(
    r"(?i)\b(?:below|minus|negative|sub-?zero|loss(?:es)?|los[te]s?|deficit|deflation|contraction)\b"
)
_OF_A_COST = re.compile(
    r"(?i)\b(?:expens|cost|charg|used\b|paid|pay|spen[dt]|outflow|tax|provision)"
)
_OF_A_GAIN = re.compile(r"(?i)\b(?:profit|income|earn|gain|surplus|provided|generated|inflow)")
_MAY_BE_A_SHARE = re.compile(
    r"(?i)\b(?:rate|share|margin|change|ratio|yield|growth|turnout|inflation)"
)
_SLOWS = re.compile("slow|eas|weaken")
_CLOSE = 0.02
_DATING = re.compile(r"(?i)\b(?:in|since|until|from|during) $")


@dataclass(frozen=True)
class Objection:
    """A part of a quantity, such as its unit, on which a claim and the article disagree."""

    part: str
    """The name of the part that disagrees, as in `_PARTS`."""
    reason: str


def quantity_of(source: Derivation, article: Article) -> Quantity:
    """Return what the article says about a derivation's value."""
    read = article.quantity(source.origin)
    if source.is_stated and read.unit == source.unit:
        return read
    amount = abs(source.quantity)
    if source.is_given:
        return replace(read, amount=amount, unit=source.unit, noun=None)
    derived = Quantity(source.origin, read.before, read.after, amount, source.unit)
    if source.rule.is_change and (old := earlier_of(source.origin, source.evidence[-1], article)):
        is_rise = old.value == min(numeral.value for numeral in source.evidence)
        moved = Movement("change", "up", "rose") if is_rise else Movement("change", "down", "fell")
        return replace(derived, movement=moved, per=read.per)
    return replace(derived, per=read.per, noun=read.noun) if source.rule.is_total else derived


def objection(claim: Quantity, source: Derivation, article: Article) -> Objection | None:
    """Return what keeps a value of the right size from supporting the claim, if anything does."""
    given = quantity_of(source, article)
    if claim.movement.role == "level" and not given.movement.role and source.is_stated:
        given = _beside_its_former(given, article)
    for part, compare in _PARTS.items():
        if reason := compare(claim, given, source):
            return Objection(part, reason)
    return None


def _beside_its_former(given: Quantity, article: Article) -> Quantity:
    """Infer a direction from the figures themselves, as in `143 against 120 last year`."""
    new = given.numeral
    if given.is_in_a_table:
        return _beside_the_earlier_cell(given, article)
    at = bisect_right(article.numerals, new.start, key=lambda numeral: numeral.start)
    for old in article.numerals[at : at + 1]:
        is_alike = old.kind == "cardinal" and is_comparable(new, old) and old.value != new.value
        is_close = old.start - new.end < 60 and article.sentence_of(old) == article.sentence_of(new)
        if is_alike and is_close and earlier_of(new, old, article) is old:
            if article.quantity(old).outcome in (None, given.outcome) and given.outcome != "loss":
                way: Direction = "up" if new.value > old.value else "down"
                moved = Movement("level", way, f"{way} from {old.text}", is_firm=False)
                return replace(given, movement=moved)
    return given


def _beside_the_earlier_cell(given: Quantity, article: Article) -> Quantity:
    """Give a cell the direction that it has against all the earlier periods of its row."""
    new = given.numeral
    earlier = [old for old in article.numerals if earlier_cell_of(old, new, article) is old]
    rises = {abs(new.value) > abs(old.value) for old in earlier if old.negative == new.negative}
    if len(rises) != 1 or new.negative:
        return given
    way: Direction = "up" if True in rises else "down"
    return replace(given, movement=Movement("level", way, f"{way} from {earlier[0].text}", False))


def could_replace(claim: Quantity, source: Derivation, article: Article) -> bool:
    """Return whether a value is of the right kind for the claim's place, whatever its size."""
    given = quantity_of(source, article)
    is_rank = source.is_stated and source.origin.is_rank
    if is_rank and not claim.numeral.is_rank and not BEFORE_A_RANK.search(claim.before):
        return False
    return not any(compare(claim, given, source) for compare in (_kind, _unit, _currency, _per))


def affirms(claim: Quantity, source: Derivation, article: Article, part: str) -> bool:
    """Return whether the article explicitly agrees on `part`, rather than being silent on it."""
    given = quantity_of(source, article)
    said = {
        "unit": given.unit if claim.unit else not given.unit,
        "currency": given.numeral.currency,
        "per": given.per or portion_of(given.before, given.after),
        "direction": given.movement.direction,
        "role": given.movement.role,
        "outcome": given.outcome,
    }
    return bool(said.get(part, True))


def _kind(claim: Quantity, given: Quantity, source: Derivation) -> str | None:
    claimed, origin = claim.numeral, source.origin
    is_quantity = claim.unit or claimed.scale > 1 or claim.noun or claimed.ceiling
    if (
        source.is_label
        and claimed.kind in ("cardinal", "vague")
        and not _is_named_alike(claim, given)
    ):
        if is_quantity or not claim.before.strip():
            return f"{origin.text} is a name, date or time in the article, and no quantity"
    if origin.kind in ("year", "dateline") and not source.is_amount and claimed.kind != "year":
        is_grouped = "," in claimed.digits or claimed.scale > 1
        is_counted = claim.noun and source.is_stated and not _is_named_alike(claim, given)
        if is_grouped or claimed.ceiling or claim.unit in EXPLICIT_UNITS or is_counted:
            return f"{origin.text} is a year in the article, and no quantity"
    if (
        claimed.kind == "year"
        and source.is_amount
        and source.is_stated
        and _DATING.search(claim.before)
    ):
        if given.unit or given.noun or origin.digits != claimed.digits:
            return f"{origin.text} is an amount in the article, and no year"
    if source.is_stated and _is_a_decade(given) and not claim.hedge:
        if not (claimed.text.lower().endswith("s") or claim.after[:1].lower() == "s"):
            return f"the article's {origin.digits}s is a decade, and no exact figure"
    if origin.part == "minor" and source.is_stated and claim.unit and not claimed.part:
        return f"{origin.text} is only the smaller part of the article's figure"
    return None


def _is_a_decade(given: Quantity) -> bool:
    before, numeral = given.before[-16:], given.numeral
    decades = find_decades(before + numeral.text + given.after[:12])
    return any(d.kind and d.numeral.start <= len(before) < d.numeral.end for d in decades)


def _is_named_alike(claim: Quantity, given: Quantity) -> bool:
    """Return whether both are in the same name, as in `World War Two` and `World War II`."""
    name = re.findall(r"[a-z]+", given.before.lower())[-1:]
    name = re.findall(r"^[A-Za-z]+(?=-?\d)", given.numeral.text) or name
    word_before = re.findall(r"[a-z]+(?= $)", claim.before.lower())
    return (
        given.numeral.kind in ("name", "roman", "year")
        and bool(word_before)
        and word_before[0] == "".join(name).lower()
    )


def _unit(claim: Quantity, given: Quantity, source: Derivation) -> str | None:
    claimed, sourced, origin = claim.unit, given.unit, source.origin
    if claimed in EXPLICIT_UNITS and not sourced and origin.kind in ("ordinal", "implied", "year"):
        return f"the article's {origin.text!r} is not in the unit {claimed}"
    if claimed == "meter" and claim.numeral.may_be_meters and not sourced:
        return f"the article's {origin.text} is no length"
    if same_unit(claimed, sourced) or claim.numeral.is_rank or origin.is_rank:
        return None
    if claimed and sourced:
        return f"the article's unit is {sourced}, not {claimed}"
    if claimed in SHARES and given.is_in_a_table and not _MAY_BE_A_SHARE.search(given.before):
        return f"the table's {origin.text} is no percentage"
    if claimed in EXPLICIT_UNITS and given.noun:
        return f"the article's figure is a count, not in the unit {claimed}"
    if claimed in SHARES and source.is_stated and origin.scale > 1:
        return f"the article's {origin.text} is no percentage"
    if sourced in EXPLICIT_UNITS and claim.noun:
        return f"the article's figure is in the unit {sourced}, and is no count"
    # `Leaves Millions` is money, but `Dozens Detained` is a count, and `48 hours` is none.
    is_vague_count = claim.numeral.ceiling and "digit" not in claim.numeral.text.lower()
    if is_vague_count and sourced and sourced not in CURRENCIES:
        named, _ = read_unit(claim.after.removeprefix(" of"), 0) or (None, 0)  # `Dozens of Hours`
        if not same_unit(named, sourced):
            return f"the article's figure is in the unit {sourced}"
    return None


def _currency(claim: Quantity, given: Quantity, _: Derivation) -> str | None:
    claimed, sourced = claim.numeral.currency, given.numeral.currency
    return (
        f"the article's currency is {sourced}, not {claimed}"
        if claimed and sourced and claimed != sourced
        else None
    )


def _sign(claim: Quantity, given: Quantity, source: Derivation) -> str | None:
    is_negative, origin = claim.numeral.negative, source.origin
    if source.unit in TEMPERATURES and not source.is_stated and source.is_given:
        is_below_zero = is_negative or bool(_SAYS_BELOW_ZERO.search(claim.before + claim.after))
        is_same = is_below_zero == (source.quantity < 0)
        return None if is_same else f"the sign differs from that of the article's {origin.text}"
    if not source.is_stated or is_negative == origin.negative:
        return None
    # `Down 5%` and `-5%` say the same. A temperature's sign has no such other form.
    unsigned = given if is_negative else claim
    if given.is_in_a_table and not is_negative and origin.unit not in (*TEMPERATURES, *SHARES):
        # Accounts print costs and outflows as negative, and prose gives them no sign.
        words = claim.before + claim.after
        is_a_gain = claim.movement.role == "change" and claim.movement.direction == "up"
        if _OF_A_COST.search(words) or not (is_a_gain or _OF_A_GAIN.search(words)):
            return None
    is_a_fall = unsigned.movement.direction == "down" and unsigned.movement.role != "level"
    if is_a_fall and origin.unit not in TEMPERATURES:
        return None
    if _SAYS_BELOW_ZERO.search(unsigned.before + unsigned.after):
        return None
    is_a_dash = origin.unit is None and claim.unit is None and (is_negative or claim.noun)
    return None if is_a_dash else f"the sign differs from the article's {origin.text}"


def _hedge(claim: Quantity, given: Quantity, source: Derivation) -> str | None:
    hedge, origin = claim.hedge, source.origin
    if hedge in (None, "about") or not source.is_amount or claim.numeral.ceiling:
        return None
    stated = given.hedge
    if source.is_stated and origin.range_end and not stated:
        stated = "at least" if origin.range_end == "low" else "up to"
    if source.is_stated and origin.part == "major":
        stated = "over"
    if given.amount != claim.amount:
        is_close = abs(given.amount - claim.amount) <= _CLOSE * claim.amount
        is_rounded = (hedge == "up to" or (hedge == "at least" and is_close)) and restated(
            claim, source
        )
        holds = (given.amount > claim.amount) == (hedge in ABOVE) or bool(is_rounded)
    elif stated and stated != "about":
        holds = (stated in ABOVE) == (hedge in ABOVE)
        may_be_a_rise = claim.before.lower().endswith(" up to ") and not claim.noun
        holds = holds or (hedge == "up to" and may_be_a_rise and not origin.range_end)
    else:
        is_strict = hedge == "nearly" or (
            hedge in ("over", "under") and _SURELY_A_HEDGE.search(claim.before)
        )
        holds = not is_strict or stated == "about" or not source.is_stated
    if holds:
        return None
    figure = origin.text if source.is_stated else source.text
    said = f"{stated} {figure}" if stated else figure
    return f"the article gives {said}, which is not {hedge} {claim.numeral.text}"


def _per(claim: Quantity, given: Quantity, source: Derivation) -> str | None:
    claimed, said = (portion_of(side.before, side.after) for side in (claim, given))
    if source.is_stated and claimed and said and claimed != said:
        return f"the article's {source.origin.text} is {said}, not {claimed}"
    if claim.per and given.per and claim.per != given.per:
        if _dimension(claim.per) == _dimension(given.per):
            return f"the article says per {given.per}, not per {claim.per}"
    if source.is_stated and {claim.per, given.per} == {"year", None}:
        if given.per and is_spread_over_years(claim.after):
            return f"the article's {source.origin.text} is for each year, and is not the total"
        if claim.per and is_spread_over_years(given.after):
            return f"the article's {source.origin.text} is the total for several years"
    return None


def _dimension(per: str) -> str:
    if per in "second minute hour day week fortnight month quarter year decade century".split():
        return "time"
    return "head" if per in ("person", "household", "share") else "measure"


def _direction(claim: Quantity, given: Quantity, _: Derivation) -> str | None:
    claimed, sourced = claim.movement, given.movement
    if claimed.word == "down" and claimed.role == "level" and sourced.direction != "down":
        if given.hedge == "up to" or given.before.lower().endswith(" up to "):
            return "the article says up to"
        if given.numeral.range_end == "high" and not sourced.role:
            return f"{given.numeral.text} is the top of the article's range"
    if not (claimed.direction and sourced.direction) or claimed.direction == sourced.direction:
        return None
    if claimed.of_a_rate != sourced.of_a_rate or given.numeral.negative:
        return None
    return f"the article says {sourced.word}"


def _rate(claim: Quantity, given: Quantity, _: Derivation) -> str | None:
    """Object to a fall where only growth slowed: at 3% inflation, prices still rise."""
    if not says_growth_slowed(given.before) or given.numeral.negative:
        return None
    words = f"{claim.before}0{claim.after}"
    falls = any(t.direction == "down" and not _SLOWS.match(t.word) for t in trends(words))
    if falls and claim.movement.role != "level" and not names_a_rate(words):
        return "the article says that growth slowed, and not that the amount fell"
    return None


def _role(claim: Quantity, given: Quantity, source: Derivation) -> str | None:
    claimed, sourced = claim.movement, given.movement
    if {claimed.role, sourced.role} != {
        "level",
        "change",
    } or claimed.of_a_rate != sourced.of_a_rate:
        return None
    figure = source.origin.text if source.is_stated else source.text
    if claimed.role == "change":
        is_clear = sourced.is_firm and (claimed.is_firm or not claimed.of_a_rate)
        return (
            f"{figure} is the article's new level, not the size of the change" if is_clear else None
        )
    has_a_level = not source.is_stated or re.match(r"(?: \w+){0,4},? to \W{0,3}\d", given.after)
    if (claimed.is_firm and sourced.is_firm) or (has_a_level and claim.unit not in SHARES):
        return f"{figure} is the size of the article's change, not the new level"
    return None


def _outcome(claim: Quantity, given: Quantity, _: Derivation) -> str | None:
    if {claim.outcome, given.outcome} in OPPOSITES:
        return f"the article says {given.outcome}, not {claim.outcome}"
    is_a_loss = given.numeral.negative and claim.unit in CURRENCIES and claim.outcome == "profit"
    return "the article's figure is negative" if is_a_loss and not claim.numeral.negative else None


_PARTS: dict[str, Callable[[Quantity, Quantity, Derivation], str | None]] = {
    "kind": _kind,
    "unit": _unit,
    "currency": _currency,
    "sign": _sign,
    "hedge": _hedge,
    "per": _per,
    "direction": _direction,
    "rate": _rate,
    "role": _role,
    "outcome": _outcome,
}
