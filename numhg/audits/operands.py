"""Where in its article each operand of a formula stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from calc.article import Article
from calc.formula import ARITHMETIC, Formula, Operand, calls
from calc.numerals import Numeral
from calc.scanning import find_numerals
from numhg.audits.causes import Case
from numhg.ranking.context import stems
from numhg.ranking.topics import words_of

Span = tuple[int, int]


@dataclass
class Located:
    spans: list[Span] = field(default_factory=list)
    """In the article as it was given."""
    missing: list[str] = field(default_factory=list)


def locate(case: Case, number: str, formula: Formula | None, headline: str) -> Located:
    """Of an operand's mentions, the one nearest to the headline's words and the other operands.

    With no formula, the number stands for the article's own figure, in whatever scale.
    """
    article, wanted, found = case.article, set(stems(words_of(headline))), Located()
    chosen: list[Span] = []

    def closeness(span: Span) -> tuple[bool, int, int, int]:
        near, far = (
            len(wanted & set(stems(words_of(article.text[max(0, span[0] - n) : span[1] + n]))))
            for n in (25, 100)
        )
        gap = min((abs(span[0] - other[0]) for other in chosen), default=span[0])
        return span not in chosen, near + far + 2 * (bool(chosen) and gap < 80), -gap, -span[0]

    if formula:
        options = [(text, _mentions(text, article)) for text in _operands(formula)]
    else:
        stated = [d for d in case.giving(number, headline) if d.is_stated]
        exact = [d for d in stated if d.rounding == "exact"] or stated
        options = [(number, [(d.origin.start, d.origin.end) for d in exact])]
    for text, spans in sorted(options, key=lambda option: len(option[1])):
        if spans:
            chosen.append(max(spans, key=closeness))
        else:
            found.missing.append(text)
    found.spans = sorted({article.source.span(*span)[1:] for span in chosen})
    return found


def _operands(formula: Formula) -> Iterator[str]:
    """A scale, or a count of decimals, is none."""
    for node in calls(formula):
        arguments = node.arguments if node.operation in ARITHMETIC else node.arguments[:1]
        yield from (argument.text for argument in arguments if isinstance(argument, Operand))


def _mentions(text: str, article: Article) -> list[Span]:
    """As it is spelled; or else as the same figure or day, spelled otherwise."""
    numerals = [*filter(None, [article.year]), *article.numerals]
    if alike := [n for n in numerals if text.lower() in (n.digits, n.text.lower())]:
        return [(n.start, n.end) for n in alike]
    is_bare = not any(map(str.isalpha, text))  # The dateline's clock time is no evidence.
    words = re.compile(rf"(?i)(?<!\w)(?<!\d[,.:]){re.escape(text)}(?!\w|[,.:]\d)")
    if spans := [m.span() for m in words.finditer(article.text, is_bare * article.sentences[0][0])]:
        return spans
    own = find_numerals(text)[:1]
    return [(n.start, n.end) for n in numerals if own and _is_the_same(own[0], n)]


def _is_the_same(one: Numeral, other: Numeral) -> bool:
    """`1` is more often a constant than the article's `one`."""
    is_alike = one.month == other.month and one.value in (other.figure, other.value)
    return is_alike and other.kind != "implied" and one.figure != 1
