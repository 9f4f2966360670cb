"""Months, the dateline that opens an article, and a date that is given apart."""

import datetime
import re
from dataclasses import dataclass
from typing import Any

from calc.errors import InputError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t(?:ember)?)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?"
)
MONTH = rf"(?:{_MONTH}|{_MONTH.upper()})\b\.?"
_DATELINE = re.compile(
    rf"""\s{{0,20}}(?:(?:Published|Updated|Posted)(?:\ on)?:?\s+|(?-i:[A-Z][A-Z\ .]{{2,30}}),\s+)?
        (?P<bracket>[(\[])?(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,?\s+)?
        (?: (?P<month>{MONTH})\s+(?P<day>\d\d?)(?:st|nd|rd|th)?,?\s+(?P<year>\d{{4}})
          | (?P<day2>\d\d?)(?:st|nd|rd|th)?\s+(?P<month2>{MONTH}),?\s+(?P<year2>\d{{4}})
          | (?P<year3>\d{{4}})-(?P<month3>\d\d)-(?P<day3>\d\d) )
        (?:[,\sT]+(?:at\s+)?\d\d?:\d\d(?::\d\d)?\s*(?:[AP]\.?M\.?)?(?:\ ?(?-i:[A-Z]{{1,4}})\b)?)?
        (?(bracket) \s*[)\]] | (?:\ \(\w+\))? [^\S\r\n]*[-–—:|\r\n] ) \s*""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Dateline:
    """The day of publication, which `article[:end]` states."""

    date: datetime.date
    end: int = 0
    year_span: tuple[int, int] = (0, 0)


def month_number(name: str) -> int:
    """Return a month's number, from 1 to 12."""
    return _MONTHS.index(name[:3].casefold()) + 1


def find_dateline(article: str) -> Dateline | None:
    """Return the dateline that opens an article, if there is one."""
    match = _DATELINE.match(article)
    if not match:
        return None
    style = next(suffix for suffix in ("", "2", "3") if match["year" + suffix])
    year, month, day = (match[part + style] for part in ("year", "month", "day"))
    try:
        date = datetime.date(
            int(year), int(month) if style == "3" else month_number(month), int(day)
        )
    except ValueError:
        return None
    return Dateline(date, match.end(), match.span("year" + style))


def read_date(given: object) -> datetime.date | None:
    """Parse a date, or return None for an empty cell. An ambiguous date is an error."""
    if isinstance(given, datetime.date):
        return given.date() if isinstance(given, datetime.datetime) else given
    if given is None or given != given or not (text := str(given).strip()):  # NaN
        return None
    from dateutil.parser import parse

    is_year_first = re.match(r"\d{4}(?:\D|\d{4})", text)
    orders: list[dict[str, Any]] = [{}] if is_year_first else [{}, {"dayfirst": True}]
    if re.match(r"\d\d[-./]?\d\d?[-./]?\d\d?(?!\d)", text) and not is_year_first:
        orders.append({"yearfirst": True})
    defaults = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)
    try:
        days, other_days = (
            {parse(text, default=default, ignoretz=True, **order).date() for order in orders}
            for default in defaults
        )
    except (ValueError, ArithmeticError):
        raise InputError(f"the date {text[:40]!r} cannot be read (write YYYY-MM-DD)") from None
    if len(days | other_days) > 1:
        fault = (
            "is incomplete"
            if days != other_days
            else "may have its year, its day or its month first"
        )
        raise InputError(f"the date {text[:40]!r} {fault} (write YYYY-MM-DD)")
    day: datetime.date = days.pop()
    return day
