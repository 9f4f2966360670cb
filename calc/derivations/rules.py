"""The kinds of derivation. Other modules test a kind's properties, and seldom its name."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rule:
    """A way to derive a value, with the properties of the values that it gives."""

    name: str
    """Trained rankers identify the rule by this name, so it must never change."""
    is_stated: bool = False
    """The article gives the value itself, with no arithmetic."""
    is_verbatim: bool = False
    """The digits are the article's own."""
    is_amount: bool = True
    """The value can be rounded and scaled, as a year, a date or a name cannot."""
    converts: bool = False
    """The value is also listed in other units."""
    restates: bool = False
    """The value is one that the article gives, put another way."""
    is_an_age: bool = False
    adds_one: bool = False
    is_total: bool = False
    is_exact: bool = False
    """The value has no more decimal places than its operands, so it needs no rounding."""
    is_change: bool = False
    """The value is how far one of the article's amounts lies from another."""
    compares: bool = False
    """The value is a change, a ratio or a product, which any pair of figures has."""
    recasts_year: bool = False
    """The value is another name for a year in the article, or for its decade or century."""
    shifts_year: bool = False
    """The value is a year, counted from the dateline's."""


COPY = Rule("copy", is_stated=True, is_verbatim=True, converts=True)
WORDS = Rule("words", is_stated=True, converts=True)
PIECE = Rule("piece", is_verbatim=True, is_amount=False)
SPAN = Rule("span")
VAGUE = Rule("vague", is_amount=False)
DATE = Rule("date", is_amount=False)
SHORT_YEAR = Rule("short year", is_amount=False, recasts_year=True)
ERA = Rule("era", is_amount=False, recasts_year=True)
YEARS_SINCE = Rule("years since")
YEARS_BETWEEN = Rule("years between")
YEAR_OFFSET = Rule("year offset", is_amount=False, shifts_year=True)
TIME_SINCE = Rule("time since", converts=True)
CONVERSION = Rule("conversion", restates=True)
MEASURE = Rule("measure", restates=True)
PERCENTAGE = Rule("percentage", restates=True)
ONE_IN = Rule("one in", restates=True)
COMPLEMENT = Rule("complement")
SUM = Rule("sum", is_total=True, is_exact=True)
ONE_MORE = Rule("one more", adds_one=True)
ONE_FEWER = Rule("one fewer")
BIRTHDAY = Rule("birthday", restates=True, is_an_age=True)
DIFFERENCE = Rule("difference", is_change=True, is_exact=True, compares=True)
PRODUCT = Rule("product", compares=True)
QUOTIENT = Rule("quotient")
PER_PERIOD = {period: Rule(f"per {period}") for period in ("day", "week", "month")}
RANK = Rule("rank", is_amount=False)  # A cell's place in the order of its column.
SHARE = Rule("share")
RATIO = Rule("ratio", compares=True)
CHANGE = Rule("change", is_change=True, compares=True)
PROPOSED = Rule("proposed")  # By a model.
