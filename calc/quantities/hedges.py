"""The words that make a figure a bound or an estimate: `nearly`, `no more than`, `or so`."""

import re
from typing import Literal

Hedge = Literal["about", "nearly", "under", "over", "at least", "up to"]
ABOVE = ("over", "at least")

_LEADING: dict[Hedge, str] = {
    "at least": "at least|no (?:fewer|less|lower) than|minimum of",
    "up to": "up to|as (?:many|much|high|long) as|at most|no (?:more|higher) than|maximum of",
    "nearly": "nearly|almost|just (?:under|below)|(?:just )?(?:shy|short) of|near(?:s|ing|ed)"
    "|approach(?:es|ing|ed)?|clos(?:es|ing) in on",
    "under": "under|(?:less|fewer|lower) than|below",
    "over": "over|(?:more|greater|higher) than|above|upwards? of|in excess of|north of"
    "|top(?:s|ped|ping)|(?<=to )top|exceed(?:s|ed|ing)?|(?:sur)?pass(?:es|ed|ing)|surpass"
    "|cross(?:es|ed)|breach(?:es|ed)|eclips(?:es|ed)"
    "|(?:soar|surg|climb|ris|ros|jump|shoot|shot|rac|mov|push|go|went|edg|swell|rocket|sail|blow"
    r"|blew|creep|crept|zoom|balloon)\w{0,3} (?:past|beyond)",
    "about": "about|around|roughly|approximately|approx\\.|some|close to|estimated|circa",
}
_MARKS: dict[str, Hedge] = {"~": "about", "≈": "about", "<": "under", ">": "over"}
_MARKS |= {"≤": "up to", "≥": "at least"}
_TRAILING: dict[Hedge, str] = {
    "at least": "[- ]plus|or (?:more|higher|above|over|older|longer)|and (?:over|above|older)",
    "up to": "or (?:fewer|less|lower|below|under|younger)|and (?:under|younger)|at most",
    "about": "or so|-odd|-ish|-something",
}
_DENIED: dict[Hedge, Hedge] = {"over": "up to", "under": "at least"}


def _either(table: dict[Hedge, str]) -> str:
    return "|".join(f"({words})" for words in table.values())


_BEFORE = re.compile(rf"(?i)\b(?:{_either(_LEADING)}) $|([{''.join(_MARKS)}]) ?$")
_AFTER = re.compile(rf"(?i)(?: [a-z]+)?? ?(?:{_either(_TRAILING)})\b(?! than| \d)")
_DENIAL = re.compile(
    r"(?i)(?:\b(?:not|never|cannot|unlikely|fail(?:s|ed)?)|n['’]t)"
    r"(?: (?:\w+ed|likely|to|be|cost|take|last|go|pay|spend|rise|have|weigh|earn|any|much)){0,3} $"
)
# `House Passes $2T Relief Bill`
_PASSED = re.compile(
    r"(?i)(?:[- ]\w+){0,4}[- ](?:bill|budget|package|plan|law|stimulus|relief|aid|tax|deal|measure"
    r"|spending|bailout|rescue|cuts?|rise|hike|increase|raise|ban|fund|wage|limit|fine|fee|levy|program\w*|act)\b"
)
# `ticked up to 8.2%` is a move to a level, and so is `up to 8.2% from 8.1%`.
_MOVED_UP = re.compile(r"(?i)\b(?:tick|edg|inch|creep|crept|nudg|bump|add|back)(?:e?[sd]?|ing) $")
_FROM_A_LEVEL = re.compile(r"(?: percent)?,? from (?:[\w'’]+ ){0,2}\W?\d")
_LOOK_BACK = 32


def read_hedge(text: str, start: int, end: int) -> Hedge | None:
    """Return the hedge around the amount at `text[start:end]`."""
    if text[end : end + 1] == "+":
        return "at least"
    if words := _AFTER.match(text, end):
        return list(_TRAILING)[(words.lastindex or 0) - 1]
    if not (words := _BEFORE.search(text, max(0, start - _LOOK_BACK), start)):
        return None
    if mark := words[len(_LEADING) + 1]:
        return None if mark == ">" and "<" in text[max(0, start - 80) : start] else _MARKS[mark]
    if words[0].lower().startswith("pass") and _PASSED.match(text, end):
        return None
    if words[0].lower() == "up to ":
        is_moved = _MOVED_UP.search(text, max(0, words.start() - 12), words.start())
        if is_moved or _FROM_A_LEVEL.match(text, end):
            return None
    hedge = list(_LEADING)[(words.lastindex or 0) - 1]
    if hedge in _DENIED and _DENIAL.search(text, max(0, words.start() - 40), words.start()):
        return _DENIED[hedge]
    return hedge
