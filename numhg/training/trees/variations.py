"""Data augmentation for the ranker: kinds of blank that users have and NumHG lacks."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tqdm import tqdm

from calc.article import Article
from calc.derivations.listing import derivations
from calc.formulas.decimals import spell
from calc.quantities.numerals import Numeral
from numhg.ranking.features.context import Context
from numhg.ranking.slot import BLANK, Slot

_WITH_SECOND_NUMERAL = 0.2
_WITH_WRONG_ARTICLE = 0.03
# A headline's word for the dead, and what may stand in its place to count others.
_OF_THE_DEAD = re.compile(
    rf"(?i)(?P<verb>\bkills)(?= (?:at least )?{BLANK})|(?<={BLANK} )(?P<state>dead|killed|die)\b"
)
_WORDINGS: dict[str, dict[str, tuple[str, ...]]] = {
    "injured": {"verb": ("Injures", "Wounds"), "state": ("Hurt", "Injured", "Wounded")},
    "missing": {"state": ("Missing",)},
    "rescued": {"state": ("Rescued", "Saved")},
    "arrested": {"state": ("Arrested",)},
    "sick": {"verb": ("Sickens",), "state": ("Sick", "Infected")},
    "evacuated": {"state": ("Evacuated", "Displaced")},
}


@dataclass(frozen=True)
class Labelled:
    """A blank with its article and its answer."""

    article: Article
    slot: Slot
    answer: str


def varied(rows: Sequence[Labelled], rng: random.Random) -> Iterator[Labelled]:
    """Yield the rows, of which some gain a second numeral, and some a wrong article."""
    for row in tqdm(rows, desc="Listing derivations", disable=None):
        slot = row.slot
        if not slot.others and rng.random() < _WITH_SECOND_NUMERAL:
            slot = _with_second_numeral(row, rng)
        yield Labelled(row.article, slot, row.answer)
        if rng.random() < _WITH_WRONG_ARTICLE and (other := rng.choice(rows)) is not row:
            yield Labelled(other.article, row.slot, "")
        yield from other_fates(row, rng)


def other_fates(row: Labelled, rng: random.Random) -> Iterator[Labelled]:
    """Yield a death toll's headline, reworded to count the injured or the missing.

    Editors lead with the dead, so real headlines alone teach that every count is of the dead.
    """
    headline = row.slot.filled(BLANK)
    if not (word := _OF_THE_DEAD.search(headline)):
        return

    def reworded(words: str, answer: str) -> Labelled:
        sides = (headline[: word.start()] + words + headline[word.end() :]).split(BLANK)
        return Labelled(row.article, Slot(*sides), answer)

    article, counted = row.article, _counted(row)
    toll = next((n for n in counted.get("dead", ()) if spell(n.value) == row.answer), None)
    for fate, forms in _WORDINGS.items():
        counts, wordings = counted.get(fate, []), forms.get(str(word.lastgroup))
        if not wordings or len({n.value for n in counts}) != 1 or row.slot.shape.scale != 1:
            continue
        yield reworded(rng.choice(wordings), _written(counts[0]))
        if toll and fate in ("injured", "missing"):
            if article.sentence_of(toll) == article.sentence_of(counts[0]):
                both = [f"{word[0]} or {other}" for other in wordings]
                if fate == "injured" and word["state"]:
                    both += ["Casualties"] * 2
                yield reworded(rng.choice(both), spell(toll.value + counts[0].value))


def _counted(row: Labelled) -> dict[str | None, list[Numeral]]:
    """Group the article's counts by the fate of the people counted."""
    context = Context(row.article, row.slot)
    counted: dict[str | None, list[Numeral]] = {}
    for numeral in row.article.numerals:
        mention = context.mention(numeral)
        if numeral.kind == "cardinal" and not (numeral.unit or mention.features["is_age"]):
            counted.setdefault(mention.fate, []).append(numeral)
    return counted


def _written(numeral: Numeral) -> str:
    return numeral.digits or spell(numeral.value)


def _with_second_numeral(row: Labelled, rng: random.Random) -> Slot:
    slot = row.slot
    giving = [d for d in derivations(row.article) if d.text == row.answer]
    answers = {d.origin.value for d in giving if d.is_stated}
    others = [
        numeral
        for numeral in row.article.numerals
        if numeral.kind in ("cardinal", "year", "name")
        and (numeral.value not in answers or rng.random() < 0.05)  # `2 Dead, 2 Hurt`
    ]
    if not others:
        return slot
    numeral = rng.choice(others[:4])
    noun = re.match(r"(?:[- ][A-Za-z]{4,})?", row.article.after(numeral, 20))
    phrase = (numeral.text if numeral.digits else str(numeral.value)) + (noun[0] if noun else "")
    if rng.random() < 0.5:
        return Slot(f"{phrase}; {slot.before}", slot.after)
    return Slot(slot.before, f"{slot.after}; {phrase}")
