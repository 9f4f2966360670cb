"""Text in a CSV cell, kept from becoming a spreadsheet formula."""

import re
from typing import Any

from numhg.records.formats.json_text import to_json

_ACTIVE = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_NUMBER = re.compile(r"'*[-+]?\d[\d,]*(?:\.\d+)?")


def to_cell(value: Any) -> str:
    """An apostrophe goes before what a spreadsheet would run. `from_cell` takes it off."""
    if isinstance(value, list | tuple | dict):
        value = to_json(value)
    text = "" if value is None else str(value)
    return "'" + text if _needs_guard(text) else text


def from_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and _needs_guard(text) else text


def _needs_guard(text: str) -> bool:
    return bool(_ACTIVE.match(text)) and not _NUMBER.fullmatch(text)
