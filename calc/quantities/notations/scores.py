"""Scores and votes, such as `3-1`, with the words for who won."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from calc.quantities.numerals import Numeral

_LINK = re.compile(r"[-–—]|(?: (?:goals?|points|votes|runs|sets|games|frames))?[- ]to[- ]")
_NIL = re.compile(r"(?i)[- ]nil\b")
_GOALLESS = re.compile(r"(?i)\b(?:goalless|scoreless|nil-nil)\b")
_RESULT = re.compile(
    r"""(?ix)\b(?:(?P<lost>los(?:e|es|t|ing)|loss
        |(?:were|was|are|is)\ (?:\w+ly\ )?(?:beaten|defeated)
        |beaten(?=(?:\ \S+){0,2}\ by\b)|defeat(?=\ (?:to|by|at|against)\b)
        |f[ae]lls?\ to|(?:went|go)\ down)
      |beat(?:s|ing|en)?|defeat(?:s|ed|ing)?|w[io]n(?:s|ning)?|victory|triumph\w*|thrash\w*|crush\w*
      |rout(?:s|ed)?|edge[sd]?|sinks?|sank|stun(?:s|ned)?|overc[oa]mes?|downs|tops|topped)\b"""
)
_NAME = re.compile(r"\b[A-Z][^\W\d_]{2,}")
_CLAUSE_END = re.compile(r"[,;:]| (?:to (?=[a-z])|as|after|while|but|and|with|thanks) ")


@dataclass(frozen=True)
class Score:
    """A score or a vote, with the numerals that state it."""

    numerals: tuple[Numeral, ...]
    figures: tuple[Fraction, Fraction]

    @property
    def span(self) -> tuple[int, int]:
        """The score's offsets in its text."""
        return self.numerals[0].start, self.numerals[-1].end

    def is_same(self, other: "Score") -> bool:
        """Return whether two scores have the same figures, in either order."""
        return sorted(self.figures) == sorted(other.figures)


def find_scores(text: str, numerals: Sequence[Numeral]) -> Iterator[Score]:
    """Yield each possible score. One whose figures ascend may instead be a range."""
    small = [n for n in numerals if n.kind == "cardinal" and n.value < 1000]
    for first, second in pairwise(small):
        is_plain = second.unit in (None, "point") and "." not in first.digits + second.digits
        if is_plain and _LINK.fullmatch(text, first.end, second.start):
            yield Score((first, second), (first.value, second.value))
    for numeral in small:
        if _NIL.match(text, numeral.end):
            yield Score((numeral,), (numeral.value, Fraction(0)))
    for match in _GOALLESS.finditer(text):
        word = Numeral(*match.span(), match[0], "implied", Fraction(0))
        yield Score((word,), (Fraction(0), Fraction(0)))


def sides(score: Score, before: str, after: str) -> tuple[set[str], set[str]]:
    """Return the capitalised words on the winner's side and on the loser's, if the text says."""
    if score.figures[0] == score.figures[1]:
        return set(), set()
    sentence = f"{before}#{after}"
    verbs = list(_RESULT.finditer(sentence))
    if verb := min(verbs, key=lambda match: abs(match.start() - len(before)), default=None):
        left, right, has_lost = sentence[: verb.start()], sentence[verb.end() :], bool(verb["lost"])
    elif _NAME.match(after, 1) and re.search(r"\b[A-Z]\w+ $", before):  # `Eastwick 1-3 Norvale`
        left, right, has_lost = before, after, score.figures[0] < score.figures[1]
    else:
        return set(), set()
    first = {name.lower() for name in _NAME.findall(left)[-4:]}
    second = {name.lower() for name in _NAME.findall(_CLAUSE_END.split(right)[0])}
    return (second, first) if has_lost else (first, second)
