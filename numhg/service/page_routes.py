"""What the editor's page needs beside the jobs: reading a file, and finding figures."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from calc.arguments import check_choice, expect
from calc.article import Article
from calc.intake import take_article
from calc.quantities.numerals import Numeral
from numhg.records.fields import PAGES, SPREADSHEETS
from numhg.service import schemas
from numhg.service.files import FileReader
from numhg.service.guards import json_response
from numhg.service.parsing import object_with
from numhg.service.queue import Batching
from numhg.service.waiting import queued, unless_gone
from numhg.verification.claims import claims

router = APIRouter(prefix="/v1")

_FORMATS = [ending.removeprefix(".") for ending in (".txt", *PAGES, *SPREADSHEETS)]
_FIGURES = Batching(at_once=2)
_CONTEXT = 40  # Characters on each side of a number word.


@router.post("/read", **schemas.described(None, schemas.Read))
async def read(
    request: Request,
    format: Annotated[str, Query(description=", ".join(_FORMATS))],
    draft: Annotated[bool, Query(description="Keep teasers, so that all is checked.")] = False,
) -> Response:
    """Read the article or the tables in a file, whose bytes are the body."""
    check_choice("format", format.lower(), _FORMATS)
    files: FileReader = request.app.state.files
    content = await request.body()
    reading = files.read(content, f".{format.lower()}", whole=draft)
    return json_response(await unless_gone(request, reading))


@router.post("/figures", **schemas.described(schemas.Story, list[schemas.Figure]))
async def figures(request: Request) -> Response:
    """List the figures in a story that a headline could be written around."""
    story = await object_with(request, "news")
    (listed,) = await queued(
        request, "figures", lambda news: list(map(_figures_in, news)), _FIGURES, [story["news"]]
    )
    return json_response(listed)


def _figures_in(news: str) -> list[dict[str, Any]]:
    expect("'news'", news, str)
    article, _ = take_article(news)
    spans = {
        article.source.span(numeral.start, numeral.end): None
        for numeral in article.numerals
        if numeral.kind in ("cardinal", "ordinal", "year") and _is_a_figure(numeral, article)
    }
    return [{"text": text, "start": start, "end": end} for text, start, end in spans]


def _is_a_figure(numeral: Numeral, article: Article) -> bool:
    """Return False for a word that `verify` would pass over, such as the pronoun `one`."""
    if numeral.digits:
        return True
    before, after = article.before(numeral, _CONTEXT), article.after(numeral, _CONTEXT)
    read = (claim.numeral for claim in claims(before + numeral.text + after))
    return any(len(before) in range(other.start, other.end) for other in read)
