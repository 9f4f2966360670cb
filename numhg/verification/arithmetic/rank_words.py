"""The words of a rank: whether a numeral is one, and from which end of a column it counts."""

import re
from typing import Literal

from calc.quantities.numerals import BEFORE_A_RANK
from calc.tables.cells import Cell
from numhg.verification.claims import Claim

Leader = Literal["highest", "lowest"]

_SUPERLATIVE = (  # Any word that ends in `est`, except nouns such as `test` and `arrest`.
    r"(?:most|least|worst|(?!(?:[tvwrnf]|gu|qu|ch|cont|prot|arr|harv|inqu|requ|inter|for)est)"
    r"[a-z]+est)\b"
)
# The words after an ordinal that make it a rank. In `third quarter` or `third title` it is not one.
_AFTER_A_RANK = re.compile(
    rf"""(?ix) \s*(?:$|[,.;:)]) | [- ](?: {_SUPERLATIVE} | last | bottom | placed? | spot
        | position | rank(?:ed|ing)? | seed(?:ed)? | overall | nationally | only | in | on | at | to
        | for | by | from | with | of | among | after | behind | ahead | and | but | as | despite
        | again | this | when | while | out )\b"""
)
_BEFORE_FIRST = re.compile(r"(?i)\b(?:came|comes?|rank\w*|finish\w*|placed) $")
_A_FRACTION = re.compile(r"(?i)\b(?:a|one)[- ]$")

_ANY_SUPERLATIVE = re.compile(rf"(?i)[- ]{_SUPERLATIVE}")
_LOWEST = re.compile(
    r"(?i)[- ](?:least|(?:low|small|few|cheap|short|light|poor|weak|cold|cool|dri|quiet|narrow"
    r"|thinn)est)\b"
)
_HIGHEST = re.compile(
    r"(?i)[- ](?:most|(?:high|larg|bigg|great|dear|prici|long|tall|heavi|rich|strong|hott|warm|wett"
    r"|busi|wid|deep|deadli)est)\b"
)
_GOOD_OR_BAD = re.compile(r"(?i)[- ](?:best|worst)\b")
_FAST_OR_SLOW = re.compile(r"(?i)[- ](?:fastest|quickest|slowest)\b")
_FROM_THE_BOTTOM = re.compile(
    r"(?i)[- ](?:slowest|worst|(?:(?:from|to)[- ](?:the )?)?"
    r"(?:bottom|last(?! (?:year|quarter|month|week|season))))\b"
)
_MEASURE = re.compile(
    r"(?i)[- ](?:highest|lowest|most|fewest) (?!(?:in|of|on|at|among|for)\b)(\w+)"
)
_AMONG_PERIODS = re.compile(rf"(?i)[- ]{_SUPERLATIVE} (?:year|quarter|month|week)\b")
_ANOTHER_TIME = re.compile(r"(?i)\b(?:from|previous\w*|earlier|ago|last|(?:19|20)\d\d)\b")

# The words in a table's labels.
_RANK_COLUMN = re.compile(r"(?i)\b(?:rank(?:ing)?|position|place|pos)\b")
_LOWEST_WINS = re.compile(r"(?i)^(?:\w+ )?time\b|\b(?:strokes|to par)\b")
_HIGHEST_WINS = re.compile(r"(?i)\b(?:votes|points|pts|score)\b")
_LOW_IS_GOOD = re.compile(
    r"(?i)\b(?:crime|death|fatal|accident|loss|lost|debt|deficit|unemploy|delay|wait|pollut|cost)"
)
_HIGH_IS_GOOD = re.compile(
    r"(?i)\b(?:sales|revenues?|profits?|income|earnings|returns?|visitors|attendance|wins|won)\b"
)


def states_a_rank(claim: Claim) -> bool:
    """Return whether the numeral is a place in an order, as in `came third` and `No. 3`."""
    if not claim.numeral.is_rank:
        return claim.numeral.kind == "cardinal" and bool(BEFORE_A_RANK.search(claim.before))
    if claim.is_tentative:  # The word `first` has too many other uses.
        return bool(_BEFORE_FIRST.search(claim.before)) or claim.after.lower()[1:6] == "place"
    return bool(_AFTER_A_RANK.match(claim.after)) and not _A_FRACTION.search(claim.before)


def names_its_order(claim: Claim) -> bool:
    """Return whether a rank is like `second-largest` or `third from last`, and not a bare place."""
    return bool(_ANY_SUPERLATIVE.match(claim.after) or _FROM_THE_BOTTOM.match(claim.after))


def counts_from_the_bottom(claim: Claim) -> bool:
    """Return whether a rank is like `second-lowest` or `third from last`."""
    return bool(_LOWEST.match(claim.after) or _FROM_THE_BOTTOM.match(claim.after))


def ranks_periods(claim: Claim) -> bool:
    """Return whether a rank compares times, as `second-busiest year` does."""
    return bool(_AMONG_PERIODS.match(claim.after))


def may_mean_the_past(claim: Claim) -> bool:
    """Return whether a rank's sentence names a year or looks back. `Second last` does not."""
    return bool(_ANOTHER_TIME.search(f"{claim.before} {_FROM_THE_BOTTOM.sub('', claim.after)}"))


def measure_of(claim: Claim) -> str:
    """Return the `fees` of `second-lowest fees`, or nothing if the rank names no measure."""
    match = _MEASURE.match(claim.after)
    return match[1] if match and not ranks_periods(claim) else ""


def leader_of(claim: Claim, cell: Cell) -> Leader | None:
    """Return which figure the claim counts as first, or None if its words do not tell."""
    after = claim.after
    if _LOWEST.match(after) or _HIGHEST.match(after):
        return "lowest" if _LOWEST.match(after) else "highest"
    lowest_wins = bool(_LOWEST_WINS.search(cell.column_name))
    if _GOOD_OR_BAD.match(after):
        lowest_wins = lowest_wins or bool(_LOW_IS_GOOD.search(cell.name))
        if not (lowest_wins or decides_a_contest(cell) or _HIGH_IS_GOOD.search(cell.name)):
            return None
    elif _ANY_SUPERLATIVE.match(after) and not _FAST_OR_SLOW.match(after):
        return None  # The `safest` has the highest rating, but the lowest crime rate.
    return "highest" if lowest_wins == bool(_FROM_THE_BOTTOM.match(after)) else "lowest"


def holds_a_rank(cell: Cell | None) -> bool:
    """Return whether a cell's labels say that its figure is a rank."""
    return bool(cell and _RANK_COLUMN.search(cell.name))


def decides_a_contest(cell: Cell) -> bool:
    """Return whether a cell is in a column of results, such as votes, points or race times."""
    return bool(_LOWEST_WINS.search(cell.column_name) or _HIGHEST_WINS.search(cell.column_name))
