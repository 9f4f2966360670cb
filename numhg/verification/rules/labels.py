"""Names, clock times and dates: numerals that must occur in the article."""

import calendar
import datetime
import re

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
from numhg.verification.findings import Finding, supported, unsupported

_FISCAL_YEAR = re.compile(r"(?i)[FC]Y-?(?:\d\d)?(\d\d)")
_GROUP = re.compile(r"(?: \w+){0,2} (?:nations|countries|economies|powers)\b")
_TIME_OF_DAY = re.compile(r" (?:in the (?:morning|afternoon|evening)|at night|o'clock)")
_PERIODS = {"q": "quarter", "h": "half"}


def check_label(claim: Claim, article: Article) -> Finding | None:
    """None for a Roman numeral, unless the article numbers the same name."""
    claimed = claim.numeral
    if claimed.kind == "roman":
        return _check_roman(claim, article)
    if claimed.kind == "clock" and (finding := _check_time(claim, article)):
        return finding
    wanted = _plain(claimed.text)
    for numeral in article.numerals:
        if _plain(numeral.text) == wanted or _is_same(claimed, numeral, article):
            return supported(claim, quoted(numeral))
    source = (
        _from_dateline(claimed, article) if claimed.kind == "day" else _from_words(claimed, article)
    )
    if source:
        return supported(claim, source)
    return unsupported(claim, f"{claimed.text} does not occur in the article")


def _check_time(claim: Claim, article: Article) -> Finding | None:
    """None, where either side has no time of day: `2:41` may be how long a race took."""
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


def _is_same(claim: Numeral, numeral: Numeral, article: Article) -> bool:
    if numeral.kind == "day" and numeral.month:
        date = (numeral.month, numeral.figure)
        return (claim.month, claim.figure) == date or claim.text == "{}/{}".format(*date)
    if year := _FISCAL_YEAR.fullmatch(claim.text):
        is_year = numeral.kind == "year" or _FISCAL_YEAR.fullmatch(numeral.text)
        return bool(is_year) and numeral.figure % 100 == int(year[1])
    if claim.kind == "clock" and numeral.part == "major":  # `2:41` for 2 hours 41 minutes.
        minor = article.numerals[article.numerals.index(numeral) + 1]
        return claim.text.startswith(f"{numeral.figure}:{int(minor.figure):02}")
    if numeral.figure != claim.figure or not claim.digits:
        return False
    before, after = article.before(numeral, 30), article.after(numeral, 50)
    if claim.month:  # `the Fourth of July`, `7 and 8 March`
        month = re.match(rf"(?: of| (?:and|to) \d\d?|[-–]\d\d?)? ({MONTH})", after)
        return bool(month and month[1][:3].title() == calendar.month_abbr[claim.month])
    claimed, sourced = _plain(claim.text), _plain(numeral.text)
    if claim.kind == "clock":  # `5am` for `5 in the morning`, but not for `5pm`.
        is_time = numeral.kind == "clock" or before.endswith(" at ") or _TIME_OF_DAY.match(after)
        return bool(is_time) and not numeral.unit and sourced in (claimed, claimed.rstrip("apm"))
    if numeral.kind == "name":  # `Post-9/11` will do for `9/11`, but not `iPhone4` for `iPhone 4S`.
        is_a_variant = "-" in claim.text and sourced.startswith(claimed) and sourced[-1].isalpha()
        return (
            is_a_variant
            or _ends_with_name(claim.text, numeral.text)
            or _ends_with_name(numeral.text, claim.text)
            or sourced.startswith(claimed + "/")
        )
    return "/" not in claimed and _is_short_for(
        re.sub(r"[^a-z]", "", claimed), numeral, before, after
    )


def _ends_with_name(longer: str, name: str) -> bool:
    """`Post-9/11` ends with `9/11`, but `PS5` does not end with the name `S5`."""
    return any(_plain(longer[gap.end() :]) == _plain(name) for gap in re.finditer("[- ]", longer))


def _is_short_for(letters: str, numeral: Numeral, before: str, after: str) -> bool:
    """`Q3` for `third quarter`, `G20` for `Group of 20`, `3D` for `three-dimensional`."""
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
    """`H1` for `first half`, whose words the article's numerals leave out, and the like."""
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
