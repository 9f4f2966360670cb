"""A number as a spreadsheet shows it."""

import decimal
import operator
import re

from babel.numbers import format_decimal

_LAYOUT = r"[_*].|\[(?!\$)[^]]*\]"  # Padding, colours and conditions.
_PART = re.compile(
    rf"""{_LAYOUT} | "(?P<quoted>[^"]*)" | \\(?P<escaped>.) | \[\$(?P<currency>[^]-]*)[^]]*\]
      | (?P<digits>[\#0](?:[\#0,]*[\#0])?(?:\.[0\#]+)?)(?P<thousands>,*) | (?P<other>.)""",
    re.VERBOSE,
)
_CONDITION = re.compile(r"\[(<>|[<>]=?|=)\s*(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def as_shown(value: float, number_format: str, with_minus: bool = False) -> str | float:
    """Apply a format of digits, whose patterns are CLDR's too. Any other gives the bare value.

    `with_minus` writes a negative number with a minus sign, even where its format has brackets.
    """
    parts = _section_for(abs(value) if with_minus else value, number_format)
    symbols = "".join(part["other"] or "" for part in parts)
    if sum(bool(part["digits"]) for part in parts) != 1 or re.search(r"[?@/.eE]", symbols):
        return value

    def text(part: re.Match[str]) -> str:
        if not part["digits"]:
            return part[part.lastindex] if part.lastindex else ""
        with decimal.localcontext(rounding=decimal.ROUND_HALF_UP, prec=400):
            powers = 2 * symbols.count("%") - 3 * len(part["thousands"])
            scaled = decimal.Decimal(str(abs(value))).scaleb(powers)
            return format_decimal(scaled, part["digits"], locale="en")

    shown = "".join(map(text, parts)).strip()
    # A format may show a negative number by its colour alone, which text cannot.
    has_sign = re.match(r"[^\w]*[-−–(]", shown) or shown.endswith("-")
    return f"-{shown}" if value < 0 and not has_sign else shown


def _section_for(value: float, number_format: str) -> list[re.Match[str]]:
    """Choose a format's section: by its conditions, or else for positive, negative and zero."""
    sections: list[list[re.Match[str]]] = [[]]
    for part in _PART.finditer(number_format):
        if part["other"] == ";":
            sections.append([])
        else:
            sections[-1].append(part)
    conditions = [_CONDITION.search("".join(part[0] for part in parts)) for parts in sections]
    if not any(conditions):
        at = 0 if value > 0 else 1 if value < 0 else 2
        return sections[at if at < len(sections) else 0]
    for parts, condition in zip(sections, conditions, strict=True):
        if not condition or _COMPARISONS[condition[1]](value, float(condition[2])):
            return parts
    return []
