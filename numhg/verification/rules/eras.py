"""Decades and seasons: the article must name the same one, or a year or an age within it."""

import re
from collections.abc import Iterator
from fractions import Fraction

from calc.article import Article
from calc.derivations.derivation import Derivation, quoted
from calc.derivations.values import Forms
from calc.quantities.notations.decades import Decade, Season, find_decades, find_seasons
from calc.quantities.numerals import Numeral
from calc.quantities.units import TEMPERATURES
from numhg.verification.claims import Claim
from numhg.verification.findings import Finding, supported, unsupported

_SEASON = r"(?:season|year|term|campaign|winter)"
_BESIDE = {
    -1: re.compile(
        rf"(?i)\b(?:(?:last|previous|prior) {_SEASON}|{_SEASON} (?:before|earlier|ago))"
    ),
    1: re.compile(rf"(?i)\b(?:(?:next|following|coming) {_SEASON}|{_SEASON} (?:after|later))"),
}


def check_decade(claim: Claim, claimed: Decade, article: Article, forms: Forms) -> Finding:
    """Support a decade that the article names, or within which it has a year or an age."""
    named = list(find_decades(article.text))
    if same := next(filter(claimed.agrees_with, named), None):
        return supported(claim, quoted(same.numeral))
    points = list(_points(claimed, article, forms))
    if within := next((point for point in points if claimed.holds(point.figure)), None):
        return supported(claim, within)
    alike = [quoted(decade.numeral) for decade in named if decade.kind in (claimed.kind, None)]
    instead = next(iter(alike + [point for point in points if point.is_stated]), None)
    reason = f"the article gives nothing in the {f'{claimed.part} {claimed.numeral.text}'.strip()}"
    return unsupported(
        claim, f"{reason}, but {instead.origin.text}" if instead else reason, instead
    )


def _points(claimed: Decade, article: Article, forms: Forms) -> Iterator[Derivation]:
    """Yield the article's years, ages or temperatures, whichever the decade could hold."""
    for exact, _ in forms:
        origin = exact.origin
        if exact.is_year and exact.figure >= 1000:
            if claimed.kind != "age" and (exact.is_stated or origin.kind != "dateline"):
                yield exact
        elif exact.is_stated_cardinal and claimed.kind != "calendar" and origin.scale == 1:
            if origin.unit in TEMPERATURES and claimed.kind is None:
                yield exact
            elif origin.unit in (None, "year") and not article.quantity(origin).noun:
                if article.after(origin, 1) != "s":
                    yield exact


def check_season(claim: Claim, claimed: Season, article: Article) -> Finding | None:
    """Check a season such as `2019-20`. Return None if its years must be checked separately."""
    named = list(find_seasons(article.text))
    if same := next((season for season in named if season.years == claimed.years), None):
        return supported(claim, quoted(same.numeral))
    for step, words in _BESIDE.items():
        beside = (tuple((year + step) % 100 for year in season.years) for season in named)
        if claimed.years in beside and (match := words.search(article.text)):
            return supported(
                claim, quoted(Numeral(*match.span(), match[0], "implied", Fraction(1)))
            )
    spans = [range(season.numeral.start, season.numeral.end) for season in named]
    apart = (n for n in article.numerals if not any(n.start in span for span in spans))
    years = {numeral.figure % 100 for numeral in apart if numeral.kind == "year"}
    if (
        not named
        or (claimed.years[1] - claimed.years[0]) % 100 > 1
        or years.issuperset(claimed.years)
    ):
        return None
    reason = f"the article gives {named[0].numeral.text}, not {claimed.numeral.text}"
    return unsupported(claim, reason, quoted(named[0].numeral))
