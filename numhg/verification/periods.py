"""The year that a figure is for, where the words beside it say."""

import re

from calc.article import Article
from calc.numerals import Numeral
from numhg.verification.claims import Claim

CLAUSE_BREAK = re.compile(r"[;—]|,\s(?!\d)|\s(?:and|but|while|from|to|than|versus|compared)\s")
_PERIOD = re.compile(
    r"(?i)\b(this|last|next) (?:year|month|week|quarter|season)\b"
    r"|\ba (?:year|month) (?:ago|earlier)|\bin ((?:19|20)\d\d)\b"
)


def clause_of(numeral: Numeral, article: Article) -> str:
    after = CLAUSE_BREAK.split(article.after(numeral, 80))[0]
    before = re.sub(r"(?i)^((?:this|last|next) \w+|in \d{4}),", r"\1", article.before(numeral, 80))
    return f"{after} {CLAUSE_BREAK.split(before)[-1]}"


def claimed_period(claim: Claim, article: Article) -> str | None:
    """With two figures in a headline, its `last year` may belong to either."""
    is_alone = all(numeral.kind == "year" for numeral in claim.slot.others)
    return period_in(claim.slot.filled(""), article) if is_alone else None


def period_in(text: str, article: Article) -> str | None:
    """`this year`, `last year`, `next year` or a year further off. A month or week counts alike."""
    if not (match := _PERIOD.search(text)):
        return None
    if not match[2]:
        return match[0].lower() if match[1] else f"last {match[0].lower().split()[1]}"
    nearby = {0: "this year", -1: "last year", 1: "next year"}
    return nearby.get(int(match[2]) - article.date.year, match[2]) if article.date else match[2]
