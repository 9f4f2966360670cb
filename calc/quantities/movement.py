"""Whether a figure is a level or a change, which way it went, and whether it is good or bad."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from calc.quantities.directions import (
    COMPARATIVES,
    DIRECTION_OF,
    LOOSE,
    MOVES,
    NOUNS,
    VERBS,
    Direction,
)

Role = Literal["level", "change", "former"]


_REVISIONS = frozenset("revision change swing difference gap adjustment".split())
_ARRIVALS = frozenset("hit hits reach reaches reached".split())
_CROSSINGS = frozenset("above below under past beyond through near towards toward".split())
_FILLERS = frozenset(
    """a an about around nearly almost roughly approximately some just only estimated revised
    further record provisional preliminary seasonally adjusted another massive whopping sharp
    sharply slightly real net over minus final total average
    unexpected surprise annual annualised annualized""".split()
)
_HEDGE_PHRASE = re.compile(r"\b(?:(?:more|less|fewer) than|at least|as (?:much|many) as) $")
_TO_OF_ANOTHER_KIND = frozenset(
    """leading led lead leads according due compared next close sentenced equal equivalent amounting
    amounted amount amounts thanks owing prior related linked relative year months weeks quarter
    subject access up""".split()
)
# These subjects are themselves a rate of change: `inflation rose to 5%` is `prices rose 5%`.
_RATES = frozenset("inflation growth cpi rpi deflation pace".split())
_A_RATE = "|".join(sorted(_RATES))
_OF_A_RATE = re.compile(rf"(?i)\b(?:{_A_RATE}|rate|rises?|gains?|increases?)\b")
_REAL_TERMS = re.compile(
    r"\b(?:for|after|excluding|(?:impact|effects?) of) inflation|inflation[- ]adjusted"
)
_RATE_MOVES = re.compile(
    rf"\b(?:{_A_RATE})(?: rate)?(?: in(?: \w+){{1,2}}?)?(?: has| had| also)? "
    rf"({'|'.join(MOVES)})(?: (?:\w+ly|again|back|by|to|for|an?|the))* $"
)
_BREAKS = frozenset("; : — ( ) but while after as despite although though because when".split())
_LINKS = frozenset("in of on at to for from by with and or as than , ; : ( ) — . #".split())
_TOKEN = re.compile(r"[a-z]+(?:['’]s)?|\d[\d,./]*(?<![,.])[a-z]*|[,;:()—]")
_MEASURE = frozenset(
    """pct per cent percent pc percentage basis bps point points dlr dlrs dollar dollars stg
    euros""".split()
)
_AFTER_A_LEVEL = re.compile(r"(?: [\w%]+){0,5}(?:,| -+| ?—) (up|down) (?:from|by|on|\W?\d)")
# A verb that `up`, `down` or `off` makes into another.
_PHRASAL = re.compile(
    r"(?:sets?|tak|took|giv|gav|mak|mad|pick|sign|round|lock|hold|held|line|snap|buy|bought|shut"
    r"|turn|hand|lay|laid|writ|wrot|pay|paid|put|rack|run|ran|step|gun|knock|burn|blow|blew|dig|dug"
    r"|clean|open|draw|drew|call|track|mow|shoot|shot|tear|tor|sell|sold|free|eat|tie|cough|add|pull|bring|brought)"
    r"(?:e|e?s|e?d|n|en|\w?ing|\wed)?"
)
_AFTER_A_TREND = frozenset(["", *"# from sharply slightly in during by again".split()])
_OUTCOMES = {
    word: outcome
    for outcome, words in {
        "profit": "profit profits earnings earned earns gain gains gained",
        "loss": "loss losses lost loses lose losing",
        "surplus": "surplus",
        "deficit": "deficit shortfall",
    }.items()
    for word in words.split()
}
OPPOSITES = [{"profit", "loss"}, {"surplus", "deficit"}, {"high", "low"}]
_EXTREMES = {"high": "high", "highs": "high", "highest": "high", "peak": "high"}
_EXTREMES |= {"low": "low", "lows": "low", "lowest": "low", "trough": "low"}
_EXTREME_AFTER = re.compile(r"(?:[- ][a-z]+)?[- ](highs?|lows?|peak|trough)\b(?!-| school| court)")
_EXTREME_BEFORE = re.compile(
    r"\b(?:(high|low|peak) of|(highest|lowest)\b(?: \w+){0,3} (?:in|for|since))(?: \w+){0,2} $"
)


@dataclass(frozen=True, slots=True)
class Movement:
    role: Role | None = None
    direction: Direction | None = None
    word: str = ""
    """The text's own word for the direction: `fell`."""
    is_firm: bool = True
    """False for the role in `hits 5%` and `Inflation Rises 5%`, which writers use loosely."""
    of_a_rate: bool = False


def _tokens(text: str) -> list[str]:
    return ["#" if token[0].isdigit() else token for token in _TOKEN.findall(text)]


def _leading(before: str) -> list[str]:
    """The words of the clause before a figure, less those that only hedge or colour it."""
    words = _tokens(_HEDGE_PHRASE.sub("", _REAL_TERMS.sub("", before[-160:].lower())))
    while words and (
        words[-1] in _FILLERS or (words[-1] == "," and words[-2:-1] and words[-2] in _FILLERS)
    ):
        words.pop()
    if words[-2:] == ["up", "to"] and words[-3:-2] and (words[-3] in VERBS or words[-3] == "by"):
        del words[-2:]  # `cut up to 300 jobs`
    start = max((i + 1 for i, word in enumerate(words) if word in _BREAKS), default=0)
    return words[start:]


def _following(after: str, count: int) -> list[str]:
    """The words that a figure qualifies: `pay cut`, for ` pct pay cut in May`."""
    kept = []
    for word in _tokens(after[:60].lower()):
        if word in _LINKS or word in _BREAKS:
            break
        if word not in _MEASURE:
            kept.append(word)
    return kept[:count]


def _mover(words: list[str], reach: int) -> str | None:
    """The nearest word of movement, other than the `up` of `set up`."""
    for at in range(len(words) - 1, max(-1, len(words) - 1 - reach), -1):
        word = words[at]
        if word in VERBS and (word not in ("up", "down", "off") or _is_a_move(words, at)):
            return word
    return None


def _is_a_move(words: list[str], at: int) -> bool:
    is_phrasal = at and _PHRASAL.fullmatch(words[at - 1])
    return not is_phrasal and words[at + 1 : at + 2] in (
        [],
        ["#"],
        ["by"],
        ["from"],
        ["to"],
        ["at"],
    )


def is_of_a_rate(before: str) -> bool:
    """Whether the clause that `before` ends in speaks of a rate of change, such as inflation."""
    return not _RATES.isdisjoint(_leading(before))


def announces_change(before: str, is_far: bool) -> bool:
    """Whether the `X to Y` that follows is a move, and no range. `is_far`: Y is over twice X."""
    words = _leading(before)
    if words[-1:] == ["from"]:
        return not re.search(r"\b(?:rang|var[yi]|anywhere|age[ds])", " ".join(words[-5:]))
    return is_far and bool(_mover(words, 10 if words[-1:] == ["by"] else 1))


def read_movement(before: str, after: str, is_share: bool, is_measured: bool) -> Movement:
    """`is_share`: the figure is in percent or points. `is_measured`: it is that, or money."""
    words, following = _leading(before), _following(after, 3)
    last, rest = "".join(words[-1:]), words[:-1]

    def moved(role: Role, word: str | None, is_firm: bool = True) -> Movement:
        direction = DIRECTION_OF.get(word or "")
        return Movement(role, direction, word or "", is_firm, not _RATES.isdisjoint(rest))

    if before.endswith("+"):
        return Movement("change", "up", "+")
    if last in ("from", "versus", "vs") or words[-2:] in (["compared", "to"], ["compared", "with"]):
        is_former = last != "from" or _mover(rest, 14) or re.match(r"(?: \S+){0,3} to \W?\d", after)
        return Movement("former") if is_former else Movement()
    if last == "to" and rest and rest[-1] not in _TO_OF_ANOTHER_KIND:
        if word := _mover(rest, 12):
            return moved("level", word)
        if "from" in rest[-5:] or re.match(r"(?: \S+){0,5},? from \W?\d", after):
            return moved("level", None)
    if words[-2:] in (["rate", "of"], ["average", "of"]) and is_share and (word := _mover(rest, 7)):
        if "to" not in rest[-6:] and word in MOVES:
            return moved("change", word, is_firm=False)
    if last == "or" and is_share and (word := _mover(rest, 8)) and "to" not in rest[-6:]:
        return moved("change", word)  # `rose $8 billion, or 4.3%`
    if last == "at" and (word := _mover([w for w in rest if w not in _FILLERS], 1)) in (
        "up",
        "down",
    ):
        return moved("level", word, is_firm=False)
    if last in _CROSSINGS and (word := _mover(rest, 2)):
        return moved("level", word)
    if last == "by" and (word := _mover(rest, 10)):
        return moved("change", word)
    if last == "of" and rest[-1:] and rest[-1] in NOUNS and (is_share or rest[-1] not in _OUTCOMES):
        return moved("change", rest[-1])
    if following[:1] and following[0] in COMPARATIVES and not re.match(r" \w+-", after):
        return moved("change", following[0], is_firm=is_measured or following[0] == "fewer")
    if is_measured:
        for word in following:
            if (word in NOUNS and (is_share or word not in _OUTCOMES)) or word in _REVISIONS:
                return moved("change", word)
        if is_share and following[:1] in (["up"], ["down"]):
            return moved("change", following[0])
    if _mover(words, 1) and (last not in LOOSE or is_share):
        return moved("change", last, is_firm=_RATES.isdisjoint(rest))
    if last.startswith(("los", "add")) and last in LOOSE and not is_measured:
        return moved("change", last, is_firm=False)
    if (
        is_share
        and last not in _LINKS
        and (word := _mover(words, 4))
        and _LINKS.isdisjoint(words[-2:])
    ):
        return moved("change", word, is_firm=False)  # `raises prices 5%`
    if trend := _AFTER_A_LEVEL.match(after):
        return moved("level", trend[1], is_firm=False)
    return moved("level", None, is_firm=False) if last in _ARRIVALS else Movement()


class Trend(NamedTuple):
    word: str
    direction: Direction
    leading: list[str]
    following: list[str]
    """Only after `in`."""


def trends(sentence: str) -> Iterator[Trend]:
    """Each plain word for rising or falling, with the words that may say what moved."""
    words = _tokens(sentence.lower())
    for at, word in enumerate(words):
        leading, following = words[max(0, at - 30) : at], words[at + 1 : at + 5]
        if word in ("up", "down"):
            is_phrasal = at and _PHRASAL.fullmatch(words[at - 1])
            if is_phrasal or "".join(following[:1]) not in _AFTER_A_TREND:
                continue
        if word in NOUNS and word not in _OUTCOMES and following[:1] == ["in"]:
            # `a leap in profit` has its subject after it, and `sales fall in May` before.
            yield Trend(word, NOUNS[word], leading, following[1:])
        elif word in MOVES:
            yield Trend(word, MOVES[word], leading, [])


def names_a_rate(text: str) -> bool:
    """Return whether a text has a word for a rate of change, such as `inflation` or `rise`."""
    return bool(_OF_A_RATE.search(text))


def says_growth_slowed(before: str) -> bool:
    """Whether the words before a figure end as `house price growth in Lorne fell for a` does."""
    match = _RATE_MOVES.search(before[-120:].lower())
    return bool(match and MOVES.get(match[1]) == "down")


def read_outcome(before: str, after: str, is_money: bool) -> str | None:
    """`profit`, `loss`, `surplus` or `deficit` for money, and `high` or `low` for anything."""
    before, after = before[-120:].lower(), after[:60].lower()
    if extreme := _EXTREME_AFTER.match(after) or _EXTREME_BEFORE.search(before[-60:]):
        return _EXTREMES[extreme[extreme.lastindex or 0]]
    if not is_money:
        return None
    for word in _following(after, 3):
        if word in _OUTCOMES:
            return _OUTCOMES[word]
    for word in reversed(_leading(before)[-7:]):
        if word in _OUTCOMES:
            return _OUTCOMES[word]
        if word in ("on", "and", ",", "from", "with", "against", "sales", "revenue", "revenues"):
            break
    return None
