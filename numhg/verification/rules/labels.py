"""Names, clock times and dates: numerals that must occur in the article."""

import calendar
import datetime
import re
from collections.abc import Callable

from calc.article import Article
from calc.derivations import rules
from calc.derivations.derivation import Derivation, derived, quoted
from calc.formulas.formula import call
from calc.quantities.notations.clock import find_times
from calc.quantities.numerals import Numeral
from calc.text.dates import MONTH
from mhnhg.text.spelling import SMALL_WORDS
from numhg.ranking.topics import words_of
from numhg.verification.claims import Claim
from numhg.verification.findings import Finding, named, supported, unsupported

_FISCAL_YEAR = re.compile(r"(?i)[FC]Y-?(?:\d\d)?(\d\d)")
_GROUP = re.compile(r"(?: \w+){0,2} (?:nations|countries|economies|powers)\b")
_TIME_OF_DAY = re.compile(r" (?:in the (?:morning|afternoon|evening)|at night|o'clock)")
_PERIODS = {"q": "quarter", "h": "half"}


def check_label(claim: Claim, article: Article) -> Finding | None:
    """Check a name, time or date. Return None for a Roman numeral that the article cannot check."""
    claimed = claim.numeral
    if claimed.kind == "roman":
        return named("Roman numeral", _check_roman(claim, article))
    if claimed.kind == "clock" and (finding := _check_time(claim, article)):
        return named("time of day", finding)
    for numeral in article.numerals:
        for name, rule in MATCH_RULES.items():
            if is_same := rule(claimed, numeral, article):
                return named(name, supported(claim, quoted(numeral)))
            if is_same is not None:
                break
    if claimed.kind == "day" and (source := _from_dateline(claimed, article)):
        return named("day of publication", supported(claim, source))
    if claimed.kind != "day" and (source := _from_words(claimed, article)):
        return named("label in words", supported(claim, source))
    return unsupported(claim, f"{claimed.text} does not occur in the article")


def _check_time(claim: Claim, article: Article) -> Finding | None:
    """Check a time of day. Return None if either side has none: `2:41` may be a duration."""
    claimed = next(find_times(claim.numeral.text + claim.after), None)
    times = [t for t in find_times(article.text) if t.numeral.start >= article.sentences[0][0]]
    if not (claimed and claimed.numeral.start == 0 and times):
        return None
    if same := next((time for time in times if time.minutes & claimed.minutes), None):
        return supported(claim, quoted(same.numeral))
    opposite = {(minute + 12 * 60) % (24 * 60) for minute in claimed.minutes}
    if other := next((time for time in times if time.minutes & opposite), None):
        reason = f"the article's {other.numeral.text} is in the other half of the day"
        return unsupported(claim, reason, quoted(other.numeral))
    return None


def _check_roman(claim: Claim, article: Article) -> Finding | None:
    def name(before: str, numeral: Numeral) -> list[str]:
        return ["war"] if numeral.text.startswith("WW") else words_of(before)[-1:]

    claimed = name(claim.before, claim.numeral)
    named = [
        n for n in article.numerals if name(article.before(n, 24), n) == claimed and not n.unit
    ]
    named += [n for n in article.numerals if claimed == ["war"] and _numbers_a_war(n, article)]
    if same := [numeral for numeral in named if numeral.figure == claim.numeral.figure]:
        return supported(claim, quoted(same[0]))
    others = [n for n in named if n.kind == "roman"]
    return (
        unsupported(claim, f"the article says {others[0].text}", quoted(others[0]))
        if others
        else None
    )


def _numbers_a_war(numeral: Numeral, article: Article) -> bool:
    return numeral.is_rank and article.after(numeral, 10).lower() == " world war"


def _plain(text: str) -> str:
    return re.sub(r"[-\s.]|:00|(?<=\d)s$", "", text.lower())


def _same_text(claimed: Numeral, numeral: Numeral, _: Article) -> bool | None:
    return _plain(numeral.text) == _plain(claimed.text) or None


def _same_date(claimed: Numeral, numeral: Numeral, _: Article) -> bool | None:
    if not (numeral.kind == "day" and numeral.month):
        return None
    date = (numeral.month, numeral.figure)
    return (claimed.month, claimed.figure) == date or claimed.text == "{}/{}".format(*date)


def _same_fiscal_year(claimed: Numeral, numeral: Numeral, _: Article) -> bool | None:
    if not (year := _FISCAL_YEAR.fullmatch(claimed.text)):
        return None
    is_year = numeral.kind == "year" or _FISCAL_YEAR.fullmatch(numeral.text)
    return bool(is_year) and numeral.figure % 100 == int(year[1])


def _same_duration(claimed: Numeral, numeral: Numeral, article: Article) -> bool | None:
    if not (claimed.kind == "clock" and numeral.part == "major"):
        return None
    minor = article.numerals[article.numerals.index(numeral) + 1]
    return claimed.text.startswith(f"{numeral.figure}:{int(minor.figure):02}")


def _other_figure(claimed: Numeral, numeral: Numeral, _: Article) -> bool | None:
    return False if numeral.figure != claimed.figure or not claimed.digits else None


def _same_day_of_month(claimed: Numeral, numeral: Numeral, article: Article) -> bool | None:
    if not claimed.month:
        return None
    after = article.after(numeral, 50)
    month = re.match(rf"(?: of| (?:and|to) \d\d?|[-–]\d\d?)? ({MONTH})", after)
    return bool(month and month[1][:3].title() == calendar.month_abbr[claimed.month])


def _same_hour(claimed: Numeral, numeral: Numeral, article: Article) -> bool | None:
    if claimed.kind != "clock":
        return None
    before, after = article.before(numeral, 30), article.after(numeral, 50)
    is_time = numeral.kind == "clock" or before.endswith(" at ") or _TIME_OF_DAY.match(after)
    is_its_hour = _plain(numeral.text) == _plain(claimed.text).rstrip("apm")
    return bool(is_time) and not numeral.unit and is_its_hour


def _same_name(claimed: Numeral, numeral: Numeral, _: Article) -> bool | None:
    if numeral.kind != "name":
        return None
    ours, theirs = _plain(claimed.text), _plain(numeral.text)
    return (
        ("-" in claimed.text and theirs.startswith(ours) and theirs[-1].isalpha())
        or _ends_with_name(claimed.text, numeral.text)
        or _ends_with_name(numeral.text, claimed.text)
        or theirs.startswith(ours + "/")
    )


def _abbreviation(claimed: Numeral, numeral: Numeral, article: Article) -> bool:
    letters = re.sub(r"[^a-z]", "", _plain(claimed.text))
    around = article.before(numeral, 30), article.after(numeral, 50)
    return "/" not in claimed.text and _is_short_for(letters, numeral, *around)


MATCH_RULES: dict[str, Callable[[Numeral, Numeral, Article], bool | None]] = {
    "same text": _same_text,
    "same date": _same_date,  # `7/4` for `July 4`
    "same fiscal year": _same_fiscal_year,  # `FY25` for `2025`
    "same duration": _same_duration,  # `2:41` for `2 hours 41 minutes`
    "other figure": _other_figure,  # The rules below need the same figure.
    "same day of the month": _same_day_of_month,  # `July 4` for `the Fourth of July`
    "same hour": _same_hour,  # `5am` for `5 in the morning`, but not for `5pm`
    "same name": _same_name,  # `9/11` for `Post-9/11`, but not `iPhone4` for `iPhone 4S`
    "abbreviation": _abbreviation,  # `Q3` for `third quarter`
}
"""Whether a label matches an article's numeral. The first rule that returns a bool decides."""


def _ends_with_name(longer: str, name: str) -> bool:
    """Return whether a name ends with another, as `Post-9/11` does. `PS5` does not end in `S5`."""
    return any(_plain(longer[gap.end() :]) == _plain(name) for gap in re.finditer("[- ]", longer))


def _is_short_for(letters: str, numeral: Numeral, before: str, after: str) -> bool:
    """Return whether the letters abbreviate words near the numeral, as in `Q3`, `G20` or `3D`."""
    if letters == "g" and _GROUP.match(after):
        return True
    if letters and before.endswith(" Flight "):  # `MH370`
        return True
    leading = re.findall(r"[A-Za-z]+", before)[-2:]
    if leading[-1:] and leading[-1] in SMALL_WORDS:  # `Group of 20`, but not `on sale at 5`.
        leading = [word for word in leading if word.istitle()]
    following = re.findall(r"[A-Za-z]+", after)[:2]
    is_joined = after.startswith("-") or numeral.is_rank or after[1:2].isupper()
    joined = following if is_joined else []
    near = [*leading, "".join(leading), *joined[:1], "".join(joined)]
    initials = [(word[0] + re.sub("[a-z]", "", word[1:])).lower() for word in near if word]
    return letters in initials or letters in map(str.lower, [*near, *following[:1]])


def _from_words(claim: Numeral, article: Article) -> Derivation | None:
    """Find a label that the article gives only in words, such as `first half` for `H1`."""
    letters, number = re.sub(r"[^a-z]", "", claim.text.lower()), int(claim.figure)
    if (letters, number) == ("covid", 19) and (
        virus := re.search(r"(?i)\b(?:covid|coronavirus)\b", article.text)
    ):
        return quoted(Numeral(*virus.span(), virus[0], "implied", claim.figure))
    if letters not in _PERIODS or not 1 <= number <= 4:
        return None
    rank = ("first|opening", "second", "third", "fourth|final|last")[number - 1]
    months = ("March", "June", "September", "December")[
        number * (2 if letters == "h" else 1) % 4 - 1
    ]
    length = "six" if letters == "h" else "three"
    match = re.search(
        rf"(?i)\b(?:(?:{rank})[- ](?:{_PERIODS[letters]}|{length} months)"
        rf"|{length} months (?:to|end\w+) (?:the end of |\d\d )?{months})",
        article.text,
    )
    return quoted(Numeral(*match.span(), match[0], "implied", claim.figure)) if match else None


def _from_dateline(claim: Numeral, article: Article) -> Derivation | None:
    """Derive the day of publication, or a day within a week of it whose weekday is named."""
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
