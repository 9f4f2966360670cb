"""A number as a spreadsheet shows it."""

import decimal
import re

from babel.numbers import format_decimal

_LAYOUT = r"[_*].|\[(?!\$)[^]]*\]"  # Padding, colours and conditions.
_PART = re.compile(
    rf"""{_LAYOUT} | "(?P<quoted>[^"]*)" | \\(?P<escaped>.) | \[\$(?P<currency>[^]-]*)[^]]*\]
      | (?P<digits>[\#0](?:[\#0,]*[\#0])?(?:\.[0\#]+)?)(?P<thousands>,*) | (?P<other>.)""",
    re.VERBOSE,
)


def as_shown(value: float, number_format: str) -> str | float:
    """Excel's patterns for digits are CLDR's too. Any other format gives the bare value."""
    parts = list(_PART.finditer(number_format))
    others = [part["other"] for part in parts]
    parts = parts[: others.index(";")] if ";" in others else parts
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

    return ("-" if value < 0 else "") + "".join(map(text, parts)).strip()
