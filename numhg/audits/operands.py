"""Finding where each operand of a formula is in its article."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from calc.article import Article
from calc.formulas.formula import ARITHMETIC, Call, Formula, Operand, calls
from calc.quantities.conversions import usual_ratios
from calc.quantities.numerals import Numeral
from calc.quantities.scanning import find_numerals
from calc.rewriting import Span
from numhg.audits.causes import Case
from numhg.ranking.features.context import stems
from numhg.ranking.topics import words_of

_BARE_OPERAND = re.compile(r"(?<=[(,])\s*(\d{1,3}(?:,\d{3})+(?!\d)|[^(),]{2,}+(?!\()|\d(?!\d))")


@dataclass
class Located:
    """The spans of a formula's operands, and the operands that the article lacks."""

    spans: list[Span] = field(default_factory=list)
    """Offsets into the article as it was given."""
    missing: list[str] = field(default_factory=list)


def locate(case: Case, number: str, formula: Formula | None, headline: str) -> Located:
    """Find each operand's mention: the one nearest to the headline's words and other operands.

    With no formula, the number itself is looked for, in any scale.
    """
    article, wanted, located = case.article, set(stems(words_of(headline))), Located()
    chosen: list[Span] = []

    def closeness(span: Span) -> tuple[bool, int, int, int]:
        near, far = (
            len(wanted & set(stems(words_of(article.text[max(0, span[0] - n) : span[1] + n]))))
            for n in (25, 100)
        )
        gap = min((abs(span[0] - other[0]) for other in chosen), default=span[0])
        beside_another = 2 if chosen and gap < 80 else 0
        return span not in chosen, near + far + beside_another, -gap, -span[0]

    constants: list[str] = []
    if formula:
        operands = list(_operands(formula, headline))
        constants = [text for text, is_constant in operands if is_constant]
        quoted = [text for text, is_constant in operands if not is_constant]
        if not quoted:
            quoted = _likeliest_stated(constants, article, headline)
            constants = [text for text in constants if text not in quoted]
        options = [(text, _mentions(text, article, headline)) for text in quoted]
    else:
        stated = [d for d in case.giving(number, headline) if d.is_stated]
        exact = [d for d in stated if d.rounding == "exact"] or stated
        numerals = case.mentions_as_read(number, headline) or [d.origin for d in exact]
        alike = [(n.start, n.end) for n in case.mentions_of_value(number, headline)]
        options = [(number, _spans(numerals, headline) or alike)]
    for text, spans in sorted(options, key=lambda option: len(option[1])):
        if spans:
            chosen.append(max(spans, key=closeness))
        else:
            located.missing.append(text)
    for text in constants:
        chosen += _beside(chosen, text, article)[:1]
    located.spans = sorted({article.source.span(*span)[1:] for span in chosen if span[1]})
    return located


def locate_malformed(case: Case, headline: str) -> Located:
    """Find the operands that can be recognised in a gold formula that does not parse."""
    texts = (text.strip() for text in _BARE_OPERAND.findall(case.gold.formula))
    copies = [Call("Copy", (Operand(text),)) for text in texts]
    return locate(case, "", Call("Add", tuple(copies)), headline)


def _operands(formula: Formula, headline: str) -> Iterator[tuple[str, bool]]:
    """Yield each operand, with whether it may be a constant. Scales and decimals are left out."""
    for node in calls(formula):
        is_arithmetic = node.operation in ARITHMETIC
        constants = {"1"}
        if node.operation in ("Multiply", "Divide"):
            constants |= {"100", "1000", *map(str, usual_ratios())}
        if node.operation == "Subtract" and re.search(r"['’‘](?:_|\d\d)", headline):
            constants |= {"1900", "2000"}
        if node.operation == "Subtract" and re.search(r"%|(?i:percent)", headline):
            constants.add("100")
        for argument in node.arguments if is_arithmetic else node.arguments[:1]:
            if isinstance(argument, Operand):
                yield argument.text, is_arithmetic and argument.text.replace(",", "") in constants


def _likeliest_stated(constants: list[str], article: Article, headline: str) -> list[str]:
    """Return the operand that the article states, of some that could all be constants.

    In `Subtract(100,1)` that is 1, since a round 100 is the likelier constant. If the article
    states none, all are returned, and will be reported as missing.
    """
    by_roundness = sorted(constants, key=lambda text: text.endswith("00"))
    return [text for text in by_roundness if _mentions(text, article, headline)][:1] or constants


def _beside(others: list[Span], constant: str, article: Article) -> list[Span]:
    """Return a constant's mentions as a plain count in another operand's sentence."""
    sentences = [(a, b) for a, b in article.sentences if any(a <= at < b for at, _ in others)]
    return [
        (n.start, n.end)
        for n in article.numerals
        if n.kind == "cardinal" and n.digits == constant and (n.start, n.end) not in others
        if any(start <= n.start < end for start, end in sentences)
    ]


def _mentions(text: str, article: Article, headline: str) -> list[Span]:
    """Return an operand's mentions as it is spelled or, failing that, with the same value."""
    numerals = [*filter(None, [article.year]), *article.numerals]
    if quoted := [(n.start, n.end) for n in numerals if n.kind == "clock" and n.text == text]:
        return quoted
    if spans := _spans(
        [n for n in numerals if text.lower() in (n.digits, n.text.lower())], headline
    ):
        return spans
    is_bare = not any(map(str.isalpha, text))  # The dateline's clock time is no evidence.
    clocks = [range(n.start, n.end) for n in numerals if n.kind == "clock" and is_bare]
    words = re.compile(rf"(?i)(?<!\w)(?<!\d[,.:]){re.escape(text)}(?!\w|[,.:]\d)")
    matches = words.finditer(article.text, article.sentences[0][0] if is_bare else 0)
    if spans := [m.span() for m in matches if not any(m.start() in clock for clock in clocks)]:
        return spans
    written = find_numerals(text)[:1]
    return _spans([n for n in numerals if written and _is_the_same(written[0], n)], headline)


def _spans(numerals: list[Numeral], headline: str) -> list[Span]:
    """Return the numerals' spans. A clock time counts only for a headline that tells the time."""
    tells_time = any(n.kind == "clock" for n in find_numerals(headline.replace("____", "10")))
    return [(n.start, n.end) for n in numerals if tells_time or n.kind != "clock"]


def _is_the_same(one: Numeral, other: Numeral) -> bool:
    """Return whether two numerals are equal. `1` is more often a constant than a mention."""
    is_alike = one.month == other.month and one.value in (other.figure, other.value)
    return is_alike and other.kind != "implied" and one.figure != 1
