"""Words that typesetting has changed: by a ligature, a soft hyphen, or a break across lines."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

_NUMBER = re.compile(
    r"""(?ix) (?: zero | one | two | three | four | five | six | seven | eight | nine | ten | eleven
      | twelve | (?:thir|four|fif|six|seven|eigh|nine)teen | hundred | thousand | dozen | half
      | (?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ie) | (?:m|b|tr|quadr)illion | quarter
      | first | second | third | fifth | eighth | ninth | twelfth ) (?:th)? s?"""
)
_PIECE = r"[A-Za-z\ufb00-\ufb06]"
_CHANGED = re.compile(
    r"[\ufb00-\ufb06] | \xad(?:[ \t]*[\r\n]\s*)? | -(?P<gap>[ \t]*[\r\n]\s*)", re.VERBOSE
)
_BEFORE, _AFTER = re.compile(rf"(-?)({_PIECE}+)\Z"), re.compile(rf"({_PIECE}+)(-?)")
_LONGEST_PIECE = 30
_COMPOUND = re.compile(r"(?<![a-z])(?=([a-z]+-[a-z]+))")
# With no dictionary, these lists tell a compound's own hyphen from the typesetter's.
_OPENS_A_COMPOUND = frozenset(
    "all anti cross full high ill large long low mid non part post self short small well "
    "year".split()
)
_AFTER_TEN = re.compile(r"an[tc]|de[dnr]|ding|e[mt]|nis|si[ov]|ta[ct]|u[or]")  # ten-ant, ten-sion
_CONJUNCTIONS = ("and", "or", "to")  # two- and three-bedroom homes


def repairs(text: str) -> Iterator[tuple[int, int, str]]:
    """Yield the start, the end and the replacement of each span that makes a word whole again."""

    @cache
    def compounds() -> set[str]:
        return set(_COMPOUND.findall(text.lower()))

    for match in _CHANGED.finditer(text):
        start, end = match.span()
        if match["gap"] is None:
            yield start, end, "" if match[0][0] == "\xad" else _spelled(match[0])
            continue
        before = _BEFORE.search(text, max(0, start - _LONGEST_PIECE), start)
        if not (before and (after := _AFTER.match(text, end))):
            continue
        left, right = _spelled(before[2]).lower(), _spelled(after[1]).lower()
        is_adjacent = max(map(match["gap"].count, "\r\n")) == 1
        is_new_word = after[1][0].isupper() and not before[2].isupper()
        if _NUMBER.fullmatch(left + right) and not is_new_word:
            yield start, end, ""
        elif right not in _CONJUNCTIONS and (is_adjacent or after[1].islower()):
            is_compound = is_new_word or before[1] or after[2] or _is_compound(left, right)
            yield start, end, "-" if is_compound or f"{left}-{right}" in compounds() else ""


def _spelled(letters: str) -> str:
    return unicodedata.normalize("NFKC", letters)


def _is_compound(left: str, right: str) -> bool:
    if _NUMBER.fullmatch(left):
        return not (left == "ten" and _AFTER_TEN.match(right))
    if right in ("one", "ten"):  # some-one, of-ten
        return left in ("top", "number")
    return left in _OPENS_A_COMPOUND or bool(_NUMBER.fullmatch(right))
