"""The labels of rows and columns: tidying them, and reading the period that they name."""

import re

from calc.rewriting import Piece
from calc.tables.figures import FOOTNOTE_MARK, SCALE_NOTE, scale_in
from calc.text.dates import MONTH, month_number

Period = tuple[int, int]
"""A year and a month, for putting columns in order. Either is 0 where it is not named."""

_ORDINALS = ("first", "second", "third", "fourth")
_YEAR = re.compile(r"(?<![\d,.$])(?:19|20)\d\d(?![\d,]\d|\d)")
FISCAL_YEAR = re.compile(r"\b(?:FY ?['’]?|F)((?:19|20)?\d\d)\b")
_QUARTER = re.compile(r"\bQ([1-4])\b|\b([1-4])Q\b")
_MONTH = re.compile(rf"\b{MONTH}")
_ISO_MONTH = re.compile(r"\b\d{4}-(0[1-9]|1[0-2])\b")
_RELATIVE = re.compile(r"(?i)\b(?:(last|prior|previous)|this|current) (?:year|quarter|month|week)")
_DATE = re.compile(
    rf"(?:(?:19|20)\d\d(?:[-/–]\d\d){{0,2}}|\d\d? {MONTH}|\d\d? (?i:weeks|months)(?i: ended)?)"
    rf"(?: [A-Z][a-z]+| ?[$£€]\w*| %)?{FOOTNOTE_MARK}*"
)
_OF_A_PERIOD = re.compile(
    rf"{MONTH}|\bQ[1-4]\b|[\d\W]|(?i:\b(?:{'|'.join(_ORDINALS)}|quarter|year|month|weeks|fiscal"
    r"|this|last|prior|previous|current|actual|adopted|proposed|budget(?:ed)?|estimated?|forecast"
    r"|projected|restated|revised)\b)"
)
_MARKS = re.compile(rf"(?:{FOOTNOTE_MARK}|(?<=[a-z]{{3}})\d(?:,\d)*)+(?=:?$)")
_BRACKETS = re.compile(r"\s*\([^()]*\)")
_EXCEPTION = re.compile(r"(?i),? ?except.*")
_TOTAL = re.compile(r"(?i)^(?:all|overall|combined)\b|\b(?:sub)?totals?\b|\b\w+wide\b|^national$")


def tidied(label: Piece) -> Piece:
    """Drop footnote marks and notes of scale, and spell out `FY25` and `Q2`."""
    text = _BRACKETS.sub(lambda part: "" if scale_in(part[0]) else part[0], label.text)
    text = _MARKS.sub("", text.strip())
    text = _EXCEPTION.sub("", SCALE_NOTE.sub("", text)) if scale_in(text) else text
    text = FISCAL_YEAR.sub(lambda year: f"fiscal {('20' + year[1])[-4:]}", text)
    text = _QUARTER.sub(lambda q: f"{q[0]} ({_ORDINALS[int(q[1] or q[2]) - 1]} quarter)", text)
    return label._replace(text=" ".join(text.split()).strip(" :,.$£€"))


def is_a_date(text: str) -> bool:
    """Return whether a cell that looks like a figure names a time, as `2019` and `52 weeks` do."""
    return bool(_DATE.fullmatch(text))


def is_a_total(label: str) -> bool:
    """Return whether a row's label says that it sums up other rows."""
    return bool(_TOTAL.search(label))


def without_period(label: str) -> str:
    """Return what a label is of, without its date and without `actual` or `proposed`."""
    return " ".join(_OF_A_PERIOD.sub(" ", label).lower().split())


def period_in(text: str) -> Period | None:
    """Return the period that a label names. `This year` comes after `Last year`."""
    year, month = _YEAR.search(text), 0
    if quarter := _QUARTER.search(text):
        month = 3 * int(quarter[1] or quarter[2])
    elif name := _MONTH.search(text):
        month = month_number(name[0])
    elif number := _ISO_MONTH.search(text):
        month = int(number[1])
    if year or month:
        return int(year[0]) if year else 0, month
    relative = _RELATIVE.search(text)
    return (0, -1 if relative[1] else 0) if relative else None
