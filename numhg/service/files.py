"""Reading an uploaded file, in a process of its own that can be stopped."""

import io
import os
from typing import Any

import anyio
from anyio import to_process

from calc.errors import InputError
from numhg.records.articles import article_in, without_nul
from numhg.records.fields import SPREADSHEETS, ReadOptions
from numhg.records.formats.rows import BadRow, WarnedRow
from numhg.records.sources import spreadsheet_sources

_AT_ONCE = 2
_NICENESS = 10  # So that reading a file does not take a core from the models.


class FileReader:
    """Reads a few files at a time, each within `seconds`."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._room = seconds, anyio.Semaphore(_AT_ONCE)

    async def read(self, content: bytes, ending: str, whole: bool) -> dict[str, Any]:
        """Return a file's text as `news`, with whatever else the file tells of itself."""
        try:
            async with self._room:
                with anyio.fail_after(self._seconds):
                    return await to_process.run_sync(
                        _read_in_the_background, content, ending, whole, cancellable=True
                    )
        except TimeoutError:
            raise InputError(
                f"the file was not read within {self._seconds:g} seconds: send it in parts"
            ) from None
        except anyio.BrokenWorkerProcess:
            raise InputError("the file cannot be read: it may be damaged") from None


def _read_in_the_background(content: bytes, ending: str, whole: bool) -> dict[str, Any]:
    if os.name == "posix":
        os.nice(max(0, _NICENESS - os.nice(0)))
    try:
        row = _read(content, ending, whole)
    except UnicodeError:
        raise InputError("the file is not UTF-8 text: save it as that, or paste it") from None
    if not row["news"].strip():
        raise InputError("the file has no text")
    return row


def _read(content: bytes, ending: str, whole: bool) -> dict[str, Any]:
    if ending == ".txt":
        return {"news": without_nul(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read())}
    if ending in SPREADSHEETS:
        return _read_spreadsheet(content, ending)
    row = article_in(content, ending, whole=whole)
    if isinstance(row, BadRow):
        raise InputError(f"the file cannot be read: {row.reason}")
    if isinstance(row, WarnedRow):
        return row.columns | ({"warnings": list(row.warnings)} if row.warnings else {})
    return row


def _read_spreadsheet(content: bytes, ending: str) -> dict[str, Any]:
    """Give all of the text as `news`, and each sheet or article apart as one of `sources`."""
    try:
        sources = spreadsheet_sources(content, "the file", ending, ReadOptions())
    except InputError as error:
        raise InputError(f"the file cannot be read: {error}") from None
    for source in sources:
        source["name"] = source["name"].partition(", ")[2] or None
        source["date"] = source["date"] and str(source["date"])
    warnings = list(dict.fromkeys(warning for one in sources for warning in one["warnings"]))
    news = "\n\n".join(source["news"] for source in sources)
    return {"news": news, "sources": sources} | ({"warnings": warnings} if warnings else {})
