"""The jobs' routes. Their rows are read, run and written as the commands' are."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException
from starlette.responses import StreamingResponse

from calc.errors import InputError
from numhg.model_choice import MethodOptions
from numhg.options import BlankOptions, GenerateOptions, VerifyOptions
from numhg.records.fields import ReadOptions
from numhg.records.formats.json_text import to_json
from numhg.records.formats.rows import BadRow, Row
from numhg.running.chunks import INTERNAL_ERROR, run_chunk
from numhg.running.drafts import draft_rows
from numhg.running.jobs import job_of
from numhg.service import schemas
from numhg.service.guards import UNFORESEEN, json_response
from numhg.service.jobs import Jobs
from numhg.service.parsing import json_of, object_with, read_flags
from numhg.service.queue import Batching
from numhg.service.waiting import queued, streamed

router = APIRouter(prefix="/v1")

# Rows in one batch: enough to fill the decoder's on a CPU, and few enough to let others in soon.
_SIZES = {GenerateOptions: 11, BlankOptions: 16, VerifyOptions: 16}
# Single rows have their own batches, so they never wait for a list. `verify` runs two such batches
# at once, so an editor does not wait for one slow row. The other jobs gain more from full batches.
_LISTS = {kind: Batching(size) for kind, size in _SIZES.items()}
_LONE_ROWS = {
    kind: Batching(size, at_once=2 if kind is VerifyOptions else 1) for kind, size in _SIZES.items()
}
_DRAFTS = Batching(at_once=4)


@router.post(
    "/verify", **schemas.described_rows(schemas.VerifyRow, schemas.Verified, VerifyOptions)
)
async def verify(request: Request) -> Response:
    """Check each headline against its article."""
    return await _answer_rows(request, VerifyOptions)


@router.post(
    "/generate", **schemas.described_rows(schemas.GenerateRow, schemas.Generated, GenerateOptions)
)
async def generate(request: Request) -> Response:
    """Write a headline for each article."""
    return await _answer_rows(request, GenerateOptions)


@router.post("/blank", **schemas.described_rows(schemas.BlankRow, schemas.Filled, BlankOptions))
async def blank(request: Request) -> Response:
    """Fill the number into each masked headline."""
    return await _answer_rows(request, BlankOptions)


@router.post("/verify-draft", **schemas.described_draft(VerifyOptions))
async def verify_draft(request: Request) -> Response:
    """Check each of a draft's sentences that has a numeral against the sources."""
    jobs: Jobs = request.app.state.jobs
    flags, _, _ = read_flags(VerifyOptions, request.query_params, for_rows=False)
    options = jobs.options(VerifyOptions, flags)
    body = await object_with(request, "sources", "draft")
    skipped = schemas.skipped_spans(body)

    def work() -> Iterator[Row]:
        verifier: Any = jobs.tool(options)
        checked = draft_rows(verifier, body["sources"], body["draft"], skipped=skipped)
        return (done.row() for done in checked)

    rows = streamed(request, work, _DRAFTS)
    if schemas.JSON_LINES not in request.headers.get("accept", ""):
        return json_response([row async for row in rows], headers=jobs.headers(options))
    first = await anext(rows, None)  # Until then, bad input can still get its status.
    return StreamingResponse(_lines(first, rows), 200, jobs.headers(options), schemas.JSON_LINES)


async def _lines(first: Row | None, rest: AsyncGenerator[Row]) -> AsyncIterator[str]:
    """Yield a line for each row, and a last one by which a client knows that none was cut off."""
    async with aclosing(rest):
        row = first
        try:
            while row is not None:
                yield to_json(row) + "\n"
                row = await anext(rest, None)
        except Exception:
            yield to_json({"error": UNFORESEEN}) + "\n"
            raise
    yield to_json({"done": True}) + "\n"


async def _answer_rows(request: Request, kind: type[MethodOptions]) -> Response:
    jobs: Jobs = request.app.state.jobs
    flags, read, explain = read_flags(kind, request.query_params)
    options, body = jobs.options(kind, flags), await json_of(request)
    if not isinstance(body, dict | list):
        raise InputError("the body must be a row, as a JSON object, or a list of rows")
    rows: list[Row] = [
        row if isinstance(row, dict) else BadRow({"unread": row}, "the row is not a JSON object")
        for row in (body if isinstance(body, list) else [body])
    ]
    work = partial(_run_rows, jobs, options, read, explain)
    if len(rows) > 1:
        by_row = await queued(request, work, work, _LISTS[kind], rows)
    else:  # Only rows with the same flags share a batch, so that a bad flag fails no one else's.
        by_row = await queued(request, (options, explain, repr(read)), work, _LONE_ROWS[kind], rows)
    answers = [answer for answers in by_row for answer in answers]
    is_a_list = isinstance(body, list) or len(answers) > 1
    if not is_a_list and (error := answers[0].get("error")):
        raise HTTPException(500 if error.startswith(INTERNAL_ERROR) else 422, error)
    return json_response(answers if is_a_list else answers[0], headers=jobs.headers(options))


def _run_rows(
    jobs: Jobs, options: MethodOptions, read: ReadOptions, explain: bool, rows: list[Row]
) -> list[list[dict[str, Any]]]:
    """Return a list of answers for each row, with one for each of its headline columns."""
    job = job_of(jobs.tool(options))
    by_row = [list(job.live_records([row], read)) for row in rows]
    done = iter(run_chunk(job, [record for records in by_row for record in records], explain))
    return [[next(done).row() for _ in records] for records in by_row]
