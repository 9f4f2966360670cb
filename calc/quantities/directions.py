"""The words for going up and going down, by how they are used."""

from typing import Literal

Direction = Literal["up", "down"]


def _directions(up: str, down: str) -> dict[str, Direction]:
    """Make a table from two word lists. A word with `+` also stands for its regular forms."""
    table: dict[str, Direction] = {}
    sides: tuple[tuple[Direction, str], ...] = (("up", up), ("down", down))
    for direction, words in sides:
        for word in words.split():
            base = word.removesuffix("+")
            table[base] = direction
            if word.endswith("+"):
                stems = base.removesuffix("e"), base + base[-1]
                forms = [stem + ending for stem in stems for ending in ("es", "ed", "ing")]
                table |= dict.fromkeys([*forms, base + "s"], direction)
    return table


# Intransitive verbs of movement. A figure directly after one is the size of the move.
MOVES = _directions(
    "up rise+ rose risen climb+ jump+ soar+ surge+ grow+ grew grown increase+ gain+ leap+ leapt "
    "rally rallies rallied spike+ swell+ rocket+ skyrocket+ expand+ widen+ advance+ accelerate+ "
    "rebound+ balloon+ strengthen+",
    "down fall+ fell fallen drop+ decline+ decrease+ slip+ slide+ slid plunge+ plummet+ tumble+ "
    "sink+ sank sunk dip+ shrink+ shrank shrunk ease+ slump+ dive+ nosedive+ narrow+ contracted "
    "slow+ retreat+ weaken+ dwindle+ sag+",
)
_CUTS = _directions("hike+", "cut+ slash+ reduce+ trim+ shed+ axe+ lower+ devalue+")
# `Raises $5M` and `lost 3 games` are no moves. `Raises Prices 5%` and `lost 3%` are.
LOOSE = _directions("raise+ boost+ lift+ add+ ups upped", "lose+ lost crash+ tank+ off")
VERBS = MOVES | _CUTS | LOOSE
NOUNS = _directions(
    "rise rises increase increases hike hikes jump surge gain gains growth leap spike raise boost "
    "upturn uptick expansion rally",
    "fall falls drop drops decline decrease cut cuts cutback reduction slump plunge slide dip "
    "contraction downturn loss devaluation",
)
COMPARATIVES = _directions(
    "more higher extra dearer bigger larger", "fewer less lower cheaper smaller"
)
DIRECTION_OF = NOUNS | VERBS | COMPARATIVES
