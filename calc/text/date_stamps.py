"""The lines that say when a story was published, and when it was updated."""

import datetime
import re

from calc.errors import InputError
from calc.text.dates import MONTH, find_dateline, read_date
from calc.text.titles_and_teasers import blanked

_HEAD, _FOOT = 600, 250  # The characters at either end of a story where a stamp may start.
_BYLINE = re.compile(
    r"^(?:By|BY|Reporting by|Words by) (?:[A-Z][\w.'’-]*,? ?|and |for |staff |writer )+"
)
_LENGTH = re.compile(r"(?i)\d+[- ]min(?:ute)?s? read|word count:? [\d,]+|^[\d,]+ words$")
_HEADING_LINES = 4
_ISSUED = re.compile(r"(?i)^(?:for immediate release|released|issued|dated?)(?: on)?[:,]? ")
_DAY = rf"""(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*\.?,?\s+)?
    (?P<day> {MONTH}\s+\d\d?(?:st|nd|rd|th)?,?\s+\d{{4}}
      | \d\d?(?:st|nd|rd|th)?\s+{MONTH},?\s+\d{{4}}
      | \d{{4}}-\d\d-\d\d | \d\d?[./]\d\d?[./]\d{{4}} | (?:{MONTH}\s+)?(?:19|20)\d\d\b )"""
_TIME = r"\d\d?[:.]\d\d(?::\d\d)?(?:\s*[ap]\.?m\b\.?)?(?:\ ?(?-i:[A-Z]{1,4})\b)?"
_STAMP = re.compile(
    rf"""\b(?P<label> (?:(?:first|originally)\ )?(?:published|posted)
          | (?P<update>(?:last\ )?(?:updated?|modified|revised|edited)) )
        (?:\ on|\ at|\ in)?\s*:?\s*(?:{_TIME},?\s+)? {_DAY} (?:[,\sT]+(?:at\s+)?{_TIME})?
        (?!,?\ (?!and\b|by\b|last\b|updated\b|published\b|first\b)(?-i:[a-z]))""",
    re.VERBOSE | re.IGNORECASE,
)


def _stamps(text: str) -> list[re.Match[str]]:
    """Return the stamps at either end of a story, without prose like `a report published May 3`."""
    foot = max(_HEAD, len(text) - _FOOT)
    return [
        stamp
        for start, end in ((0, _HEAD), (foot, len(text)))
        for stamp in _STAMP.finditer(text, start, end + _FOOT)
        if stamp.start() < end
        if stamp[0][0].isupper() or _is_set_off(text[max(0, stamp.start() - 30) : stamp.start()])
    ]


def _is_set_off(before: str) -> bool:
    line = before.rpartition("\n")[2]
    is_of_the_story = re.search(r"(?i)\bthis (?:article|story|post) was $", line)
    return bool(is_of_the_story or re.search(r"(?:^|[|•·(]|\d[,.;]?(?: and)?)\s*$", line))


def stamped_day(text: str, of_update: bool = False) -> datetime.date | None:
    """Return the earliest day in a stamp of publication or, with `of_update`, of an update."""
    days = []
    for stamp in _stamps(text):
        try:
            days += [read_date(stamp["day"])] if bool(stamp["update"]) == of_update else []
        except InputError:
            continue
    return min(filter(None, days), default=None)


def says_published(text: str) -> bool:
    """Return whether the text has a stamp of publication."""
    return any(not stamp["update"] for stamp in _stamps(text))


def without_updates(text: str) -> str:
    """Replace the stamps of updates with spaces, so that no year is counted from one."""
    for stamp in _stamps(text):
        if stamp["update"]:
            text = blanked(text, *stamp.span())
    return text


def bare_day(line: str) -> datetime.date | None:
    """Return a line's date, if the line has nothing else but perhaps an update."""
    rest = without_updates(line).strip(" ()|•·,.")
    return stamped_day(f"Published {rest}") if _STAMP.fullmatch(f"Published {rest}") else None


def headed_day(text: str) -> datetime.date | None:
    """Return the day that heads a release or a report, on one of its first lines."""
    lines = (line.strip("#*_ ") for line in text[:_HEAD].splitlines())
    for line in list(filter(None, lines))[:_HEADING_LINES]:
        if day := bare_day(_ISSUED.sub("", line)) or (
            (dated := find_dateline(line)) and dated.date
        ):
            return day
    return None


def is_a_credit(line: str) -> bool:
    """Return whether a line only says who wrote a story, or when, and so claims nothing."""
    rest = _STAMP.sub("", _BYLINE.sub("", line.strip("#*_ ")))
    rest = _STAMP.sub("", f"Published {rest.strip(' ,|•·–—-')}").removeprefix("Published ")
    return not re.search(r"\w", _LENGTH.sub("", rest))
