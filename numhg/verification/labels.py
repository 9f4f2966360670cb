"""Names, clock times and dates: numerals that must occur in the article."""

import calendar
import datetime
import re

from calc import rules
from calc.article import Article
from calc.derivation import Derivation, derived
from calc.formula import call
from calc.numerals import Numeral


def source_of_label(claim: Numeral, article: Article) -> Derivation | None:
    wanted = _plain(claim.text)
    for numeral in article.numerals:
        if _plain(numeral.text) == wanted or _is_same(claim, numeral, article):
            return derived(call("Copy", claim.digits or 0), claim.figure, rules.COPY, (numeral,))
    return _from_dateline(claim, article) if claim.kind == "day" else None


def _plain(text: str) -> str:
    return re.sub(r"[-\s.]|:00|(?<=\d)s$", "", text.lower())


def _is_same(claim: Numeral, numeral: Numeral, article: Article) -> bool:
    if numeral.kind == "day" and numeral.month:
        date = (numeral.month, numeral.figure)
        return (claim.month, claim.figure) == date or claim.text == "{}/{}".format(*date)
    if numeral.figure != claim.figure or not claim.digits:
        return False
    if claim.month:  # `the Fourth of July`
        return article.after(numeral, 8).startswith(f" of {calendar.month_abbr[claim.month]}")
    own, theirs = _plain(claim.text), _plain(numeral.text)
    if claim.kind == "clock":  # `5am` for `5 in the morning`, but not for `5pm`.
        return numeral.kind in ("clock", "cardinal") and not numeral.unit and own.startswith(theirs)
    if numeral.kind == "name":  # `Post-9/11` will do for `9/11`, but not `iPhone4` for `iPhone 4S`.
        return own.endswith(theirs) or theirs.endswith(own)
    # A short form: `Q3` for `third quarter`, `G20` for `Group of 20`, `3D` for `three-dimensional`.
    letters = re.sub(r"[^a-z]", "", own)
    near = re.findall(r"[A-Za-z]+", article.before(numeral, 30))[-2:]
    near += re.findall(r"[A-Za-z]+", article.after(numeral, 30))[:1]
    initials = [(word[0] + re.sub("[a-z]", "", word[1:])).lower() for word in near]
    return "/" not in own and (letters in initials or letters in map(str.lower, near))


def _from_dateline(claim: Numeral, article: Article) -> Derivation | None:
    """The day of publication, or a day in the week round it whose weekday the article names."""
    if not (article.date and article.year and 1 < article.date.year < 9999):
        return None
    for offset in range(-7, 8):
        day = article.date + datetime.timedelta(offset)
        if (day.month, day.day) != (claim.month, int(claim.figure)):
            continue
        words = {0: "", -1: "yesterday|", 1: "tomorrow|"}.get(offset)
        if words == "" or re.search(
            f"(?i){words or ''}{calendar.day_name[day.weekday()]}", article.text
        ):
            return derived(call("Copy", day.day), day.day, rules.DATE, (article.year,))
    return None
