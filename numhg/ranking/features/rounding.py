"""How editors round, as features for the trees: what a form keeps, drops and costs in length."""

import math
import re
from collections.abc import Sequence

from calc.derivations.derivation import Derivation
from numhg.ranking.features.tables import Table, columns
from numhg.ranking.slot import Slot

_MARKET = re.compile(r"(?i)\b(?:dow|stocks|nasdaq|s&p|ftse|nikkei|index|points?)\b")


def rounding(slot: Slot, listed: Sequence[Derivation]) -> Table:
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
    """The significant ones."""
    return len(re.sub(r"\D", "", text).strip("0"))
