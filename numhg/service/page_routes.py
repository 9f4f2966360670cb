"""What the editor's page needs beside the jobs: reading a file, and finding figures."""

import io
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from calc.errors import InputError, expect
from calc.intake import take_article
from numhg.options import check_choice
from numhg.records.articles import article_in, without_nul
from numhg.records.fields import PAGES, SPREADSHEETS, ReadOptions
from numhg.records.formats.rows import BadRow, WarnedRow
from numhg.records.sources import spreadsheet_sources
from numhg.service import schemas
from numhg.service.bodies import alone, object_with
from numhg.service.guards import json_response

router = APIRouter(prefix="/v1")

_FORMATS = [ending.removeprefix(".") for ending in (".txt", *PAGES, *SPREADSHEETS)]


@router.post("/read", **schemas.described(None, schemas.Read))
async def read(
    request: Request,
    format: Annotated[str, Query(description=", ".join(_FORMATS))],
    draft: Annotated[bool, Query(description="Keep teasers, so that all is checked.")] = False,
) -> Response:
    """Read the article or the tables in a file, whose bytes are the body."""
    check_choice("format", format.lower(), _FORMATS)
    file = await request.body(), f".{format.lower()}", draft
    return json_response(await alone(request, "read", _read_file, file))


@router.post("/figures", **schemas.described(schemas.Story, list[schemas.Figure]))
async def figures(request: Request) -> Response:
    """The figures in a story that a headline could be written round."""
    story = await object_with(request, "news")
    return json_response(await alone(request, "figures", _figures_in, story["news"]))


def _read_file(file: tuple[bytes, str, bool]) -> dict[str, Any]:
    content, ending, whole = file
    try:
        if ending == ".txt":
            return {"news": without_nul(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read())}
        if ending in SPREADSHEETS:
            return _read_spreadsheet(content, ending)
        row = article_in(content, ending, whole=whole)
    except UnicodeError:
        raise InputError("the file is not UTF-8 text: save it as that, or paste it") from None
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


def _figures_in(news: str) -> list[dict[str, Any]]:
    expect("'news'", news, str)
    article, _ = take_article(news)
    spans = {
        article.source.span(numeral.start, numeral.end): None
        for numeral in article.numerals
        if numeral.kind in ("cardinal", "ordinal", "year")
    }
    return [{"text": text, "start": start, "end": end} for text, start, end in spans]
