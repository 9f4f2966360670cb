"""The time that a figure is for: which year, and whether all of it."""

import re

from calc.article import Article
from calc.quantities.numerals import Numeral
from calc.text.dates import MONTH
from numhg.verification.claims import Claim

CLAUSE_BREAK = re.compile(r"[;—]|,\s(?!\d)|\s(?:and|but|while|from|to|than|versus|compared)\s")
_PERIOD = re.compile(
    r"(?i)\b(this|last|next) (?:year|month|week|quarter|season)\b"
    r"|\ba (?:year|month) (?:ago|earlier)|\bin ((?:19|20)\d\d)\b"
)
_QUARTER = re.compile(
    r"(?i)\b(?:(?:first|second|third|fourth|final|last|\d\w\w|the)[- ](?:quarter|qtr)"
    r"|quarterly|Q[1-4])\b"
)
_WHOLE_YEAR = re.compile(
    r"(?i)\b(?:(?:full|whole|calendar)[- ]year|for the year|(?:all|whole) of \d{4}|as a whole)\b"
)


def clause_of(numeral: Numeral, article: Article) -> str:
    """Return the words of a numeral's clause, those after it first."""
    after = CLAUSE_BREAK.split(article.after(numeral, 80))[0]
    before = re.sub(r"(?i)^((?:this|last|next) \w+|in \d{4}),", r"\1", article.before(numeral, 80))
    return f"{after} {CLAUSE_BREAK.split(before)[-1]}"


def claimed_length(claim: Claim) -> str | None:
    """Return whether a claim is about a quarter or a whole year. A bare year means the whole."""
    words = claim.slot.filled("")
    if _QUARTER.search(words):
        return "a quarter"
    is_yearly = _WHOLE_YEAR.search(words) or re.search(
        r"(?i)\b(?:in (?:19|20)\d\d|last year)\b", words
    )
    return "the whole year" if is_yearly and not re.search(MONTH, words) else None


def length_of(numeral: Numeral, article: Article) -> str | None:
    """Return whether an article's figure is for a quarter or a whole year, if its clause says."""
    clause = clause_of(numeral, article)
    lengths = {"a quarter": _QUARTER, "the whole year": _WHOLE_YEAR}
    named = [length for length, words in lengths.items() if words.search(clause)]
    return named[0] if len(named) == 1 else None


def claimed_period(claim: Claim, article: Article) -> str | None:
    """Return the claim's period, unless another figure in the headline could own it."""
    is_alone = all(numeral.kind == "year" for numeral in claim.slot.others)
    return period_in(claim.slot.filled(""), article) if is_alone else None


def period_in(text: str, article: Article) -> str | None:
    """Return the period that a text names, such as `last year`, `this month` or `2015`."""
    if not (match := _PERIOD.search(text)):
        return None
    if not match[2]:
        return match[0].lower() if match[1] else f"last {match[0].lower().split()[1]}"
    nearby = {0: "this year", -1: "last year", 1: "next year"}
    return nearby.get(int(match[2]) - article.date.year, match[2]) if article.date else match[2]
