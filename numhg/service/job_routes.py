"""The jobs' routes. Their rows are read, run and written as the commands' are."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from calc.errors import InputError
from numhg.options import BlankOptions, GenerateOptions, VerifyOptions
from numhg.records.fields import ReadOptions
from numhg.records.formats.rows import BadRow, Row
from numhg.running.chunks import OUR_FAULT, run_chunk
from numhg.running.drafts import draft_rows
from numhg.running.jobs import job_of
from numhg.service import schemas
from numhg.service.bodies import alone, json_of, object_with, queued
from numhg.service.flags import read_flags
from numhg.service.guards import json_response
from numhg.service.jobs import AnyOptions, Jobs
from numhg.service.queue import Batching

router = APIRouter(prefix="/v1")

# Enough to fill the decoder's batch on a CPU, and the reader's twice.
_BATCHING = {
    GenerateOptions: Batching(11, gathers=True),
    BlankOptions: Batching(16),
    VerifyOptions: Batching(16),
}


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


@router.post(
    "/verify-draft",
    **schemas.described(schemas.DraftRequest, list[schemas.VerifiedSentence], VerifyOptions),
)
async def verify_draft(request: Request) -> Response:
    """Check each of a draft's sentences that has a numeral against the sources."""
    jobs: Jobs = request.app.state.jobs
    options = jobs.options(VerifyOptions, read_flags(VerifyOptions, request.query_params)[0])
    body = await object_with(request, "sources", "draft")

    def work(body: dict[str, Any]) -> list[dict[str, Any]]:
        verifier: Any = jobs.tool(options)
        return [done.row() for done in draft_rows(verifier, body["sources"], body["draft"])]

    return json_response(await alone(request, ("draft", options), work, body))


async def _answer_rows(request: Request, kind: type[AnyOptions]) -> Response:
    jobs: Jobs = request.app.state.jobs
    flags, read, explain = read_flags(kind, request.query_params)
    options, body = jobs.options(kind, flags), await json_of(request)
    if not isinstance(body, dict | list):
        raise InputError("the body must be a row, as a JSON object, or a list of rows")
    rows: list[Row] = [
        row if isinstance(row, dict) else BadRow({"unread": row}, "the row is not a JSON object")
        for row in (body if isinstance(body, list) else [body])
    ]
    # Only rows with the same flags share a batch, so that a bad flag fails no one else's.
    lane = options, explain, repr(read)
    work = partial(_run_rows, jobs, options, read, explain)
    by_row = await queued(request, lane, work, _BATCHING[kind], rows)
    answers = [answer for answers in by_row for answer in answers]
    if isinstance(body, list) or len(answers) > 1:
        return json_response(answers)
    if error := answers[0].get("error"):
        raise HTTPException(500 if error.startswith(OUR_FAULT) else 422, error)
    return json_response(answers[0])


def _run_rows(
    jobs: Jobs, options: AnyOptions, read: ReadOptions, explain: bool, rows: list[Row]
) -> list[list[dict[str, Any]]]:
    """A row with several headline columns has an answer for each."""
    job = job_of(jobs.tool(options))
    by_row = [list(job.live_records([row], read)) for row in rows]
    done = iter(run_chunk(job, [record for records in by_row for record in records], explain))
    return [[next(done).row() for _ in records] for records in by_row]
