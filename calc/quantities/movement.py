"""Reading whether a figure is a level or a change, which way it went, and its outcome."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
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
# Verbs that form a phrasal verb with `up`, `down` or `off`.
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
    """How a figure moved. It is a new `level`, the size of a `change`, or a `former` level."""

    role: Role | None = None
    direction: Direction | None = None
    word: str = ""
    """The text's own word for the direction: `fell`."""
    is_firm: bool = True
    """False where writers use the role loosely, as in `hits 5%` and `Inflation Rises 5%`."""
    of_a_rate: bool = False
    rule: str = field(default="", compare=False)
    """The name of the rule that read it."""


def _tokens(text: str) -> list[str]:
    return ["#" if token[0].isdigit() else token for token in _TOKEN.findall(text)]


def _leading(before: str) -> list[str]:
    """Return the words of the clause before a figure, without hedges and fillers at its end."""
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
    """Return the words that a figure qualifies: `pay cut`, for ` pct pay cut in May`."""
    kept = []
    for word in _tokens(after[:60].lower()):
        if word in _LINKS or word in _BREAKS:
            break
        if word not in _MEASURE:
            kept.append(word)
    return kept[:count]


def _movement_word(words: list[str], reach: int) -> str | None:
    """Return the nearest word of movement, ignoring the `up` of a phrasal verb like `set up`."""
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
    """Return whether the clause that ends `before` is about a rate, such as inflation."""
    return not _RATES.isdisjoint(_leading(before))


def announces_change(before: str, is_far: bool) -> bool:
    """Return whether the `X to Y` that follows is a move, and not a range.

    `is_far` says that Y is more than twice X.
    """
    words = _leading(before)
    if words[-1:] == ["from"]:
        return not re.search(r"\b(?:rang|var[yi]|anywhere|age[ds])", " ".join(words[-5:]))
    return is_far and bool(_movement_word(words, 10 if words[-1:] == ["by"] else 1))


class _Wording(NamedTuple):
    """A figure's surroundings, as the rules of movement see them."""

    before: str
    after: str
    is_share: bool
    is_measured: bool
    words: list[str]
    """The words of the clause before the figure, which are `rest` and then `last`."""
    rest: list[str]
    last: str
    following: list[str]

    def moved(self, role: Role, word: str | None, is_firm: bool = True) -> Movement:
        direction = DIRECTION_OF.get(word or "")
        return Movement(role, direction, word or "", is_firm, not _RATES.isdisjoint(self.rest))

    def moved_if(self, role: Role, word: str | None, is_firm: bool = True) -> Movement | None:
        return self.moved(role, word, is_firm) if word else None


def _plus_sign(w: _Wording) -> Movement | None:
    return Movement("change", "up", "+") if w.before.endswith("+") else None


def _starting_point(w: _Wording) -> Movement | None:
    if w.last in ("versus", "vs") or w.words[-2:] in (["compared", "to"], ["compared", "with"]):
        return Movement("former")
    if w.last != "from":
        return None
    is_former = _movement_word(w.rest, 14) or re.match(r"(?: \S+){0,3} to \W?\d", w.after)
    return Movement("former") if is_former else Movement()


def _end_point(w: _Wording) -> Movement | None:
    if w.last != "to" or not w.rest or w.rest[-1] in _TO_OF_ANOTHER_KIND:
        return None
    word = _movement_word(w.rest, 12)
    has_a_start = "from" in w.rest[-5:] or re.match(r"(?: \S+){0,5},? from \W?\d", w.after)
    return w.moved("level", word) if word or has_a_start else None


def _rate_of(w: _Wording) -> Movement | None:
    is_a_rate = w.is_share and w.words[-2:] in (["rate", "of"], ["average", "of"])
    word = _movement_word(w.rest, 7) if is_a_rate and "to" not in w.rest[-6:] else None
    return w.moved("change", word, is_firm=False) if word in MOVES else None


def _restated_change(w: _Wording) -> Movement | None:
    applies = w.last == "or" and w.is_share and "to" not in w.rest[-6:]
    return w.moved_if("change", _movement_word(w.rest, 8)) if applies else None


def _up_at(w: _Wording) -> Movement | None:
    word = (
        _movement_word([word for word in w.rest if word not in _FILLERS], 1)
        if w.last == "at"
        else None
    )
    return w.moved("level", word, is_firm=False) if word in ("up", "down") else None


def _crossing(w: _Wording) -> Movement | None:
    return w.moved_if("level", _movement_word(w.rest, 2)) if w.last in _CROSSINGS else None


def _change_by(w: _Wording) -> Movement | None:
    return w.moved_if("change", _movement_word(w.rest, 10)) if w.last == "by" else None


def _is_a_noun_of_change(word: str, is_share: bool) -> bool:
    """Return whether a word names a change. A `gain` or a `loss` of money is a level."""
    return word in NOUNS and (is_share or word not in _OUTCOMES)


def _noun_before(w: _Wording) -> Movement | None:
    applies = w.last == "of" and w.rest and _is_a_noun_of_change(w.rest[-1], w.is_share)
    return w.moved("change", w.rest[-1]) if applies else None


def _comparative_after(w: _Wording) -> Movement | None:
    word = "".join(w.following[:1])
    if word not in COMPARATIVES or re.match(r" \w+-", w.after):
        return None
    return w.moved("change", word, is_firm=w.is_measured or word == "fewer")


def _noun_after(w: _Wording) -> Movement | None:
    nouns = (n for n in w.following if _is_a_noun_of_change(n, w.is_share) or n in _REVISIONS)
    return w.moved_if("change", next(nouns, None)) if w.is_measured else None


def _up_after(w: _Wording) -> Movement | None:
    applies = w.is_measured and w.is_share and w.following[:1] in (["up"], ["down"])
    return w.moved("change", w.following[0]) if applies else None


def _verb_before(w: _Wording) -> Movement | None:
    applies = _movement_word(w.words, 1) and (w.last not in LOOSE or w.is_share)
    return w.moved("change", w.last, is_firm=_RATES.isdisjoint(w.rest)) if applies else None


def _count_lost_or_added(w: _Wording) -> Movement | None:
    applies = w.last.startswith(("los", "add")) and w.last in LOOSE and not w.is_measured
    return w.moved("change", w.last, is_firm=False) if applies else None


def _verb_and_object(w: _Wording) -> Movement | None:
    applies = w.is_share and _LINKS.isdisjoint(w.words[-2:])
    return w.moved_if("change", _movement_word(w.words, 4), is_firm=False) if applies else None


def _change_follows(w: _Wording) -> Movement | None:
    trend = _AFTER_A_LEVEL.match(w.after)
    return w.moved("level", trend[1], is_firm=False) if trend else None


def _arrival(w: _Wording) -> Movement | None:
    return w.moved("level", None, is_firm=False) if w.last in _ARRIVALS else None


MOVEMENT_RULES: dict[str, Callable[[_Wording], Movement | None]] = {
    "plus sign": _plus_sign,  # `+5%`
    "starting point": _starting_point,  # `fell from 5%`, `compared with 5%`
    "end point": _end_point,  # `rose to 5%`
    "rate of": _rate_of,  # `grew at a rate of 5%`
    "restated change": _restated_change,  # `rose $8 billion, or 5%`
    "up at": _up_at,  # `was up at 5%`
    "crossing": _crossing,  # `fell below 5%`
    "change by": _change_by,  # `cut prices by 5%`
    "noun before": _noun_before,  # `a rise of 5%`
    "comparative after": _comparative_after,  # `5% higher`
    "noun after": _noun_after,  # `a 5% pay cut`
    "up after": _up_after,  # `5% up`
    "verb before": _verb_before,  # `rose 5%`
    "count lost or added": _count_lost_or_added,  # `adds 500 jobs`
    "verb and object": _verb_and_object,  # `raises prices 5%`
    "change follows": _change_follows,  # `500 jobs, up from 400`
    "arrival": _arrival,  # `hits 5%`
}
"""The rules in order. The first that returns a movement decides.

A movement is also a feature of the ranker and the planner, so retrain both after changing a rule.
"""


def read_movement(before: str, after: str, is_share: bool, is_measured: bool) -> Movement:
    """Read a figure's movement from the text around it.

    `is_share` says that the figure is in percent or points, and `is_measured` that it is either
    such a share or money.
    """
    words, following = _leading(before), _following(after, 3)
    last = "".join(words[-1:])
    wording = _Wording(before, after, is_share, is_measured, words, words[:-1], last, following)
    for name, rule in MOVEMENT_RULES.items():
        if movement := rule(wording):
            return replace(movement, rule=name)
    return Movement()


class Trend(NamedTuple):
    """A word for rising or falling, with the words that may name what moved."""

    word: str
    direction: Direction
    leading: list[str]
    following: list[str]
    """The words after the trend, only where `in` follows it."""


def trends(sentence: str) -> Iterator[Trend]:
    """Yield each plain word for rising or falling in a sentence."""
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
    """Return whether the words before a figure end like `house price growth fell for a`."""
    match = _RATE_MOVES.search(before[-120:].lower())
    return bool(match and MOVES.get(match[1]) == "down")


def read_outcome(before: str, after: str, is_money: bool) -> str | None:
    """Return `profit`, `loss`, `surplus` or `deficit` for money, or `high` or `low`."""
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
